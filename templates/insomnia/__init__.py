"""Insomnia in words."""
