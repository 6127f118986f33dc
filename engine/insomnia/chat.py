"""What people add to a message out of habit, which says nothing."""

FILLER = r"(?:l+o+l+(?:ol)*z?|lmf?ao+|rofl|a?(?:ha){2,}h?|(?:he){2,}|omf?g+|tbh|idk|ngl|smh)"
"""One such word. Match it ignoring case."""
