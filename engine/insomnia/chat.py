"""What people add to a message out of habit, which says nothing."""

import re

FILLER = r"(?:l+o+l+(?:ol)*z?|lmf?ao+|rofl|a?(?:ha){2,}h?|(?:he){2,}|omf?g+|tbh|idk|ngl|smh)"
"""One such word. Match it ignoring case."""

_FILLERS = re.compile(rf"[ ,]*(?<![\w'’-]){FILLER}(?![\w'’-])", re.IGNORECASE)


def without_filler(text: str) -> str:
    """`night shifts lol` as `night shifts`. The text itself, if nothing else would be left."""
    left, count = _FILLERS.subn("", text)
    return left.lstrip(" ,.;:!?-") if count and any(map(str.isalnum, left)) else text
