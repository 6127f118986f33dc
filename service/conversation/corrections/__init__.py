"""Correcting a diary as its player asks: a word, a name in the cast, or words to take out."""
