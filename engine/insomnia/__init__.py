"""Insomnia: pools of dice against Pain, alone or at a table."""
