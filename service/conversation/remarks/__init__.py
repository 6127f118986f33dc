"""Telling a sentence that is said to us from one that is meant for the page."""
