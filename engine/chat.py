"""What people add to a message out of habit, which says nothing. Match these patterns ignoring case."""

import re

FILLER = r"(?:l+o+l+(?:ol)*z?|lmf?ao+|rofl|a?(?:ha){2,}h?|(?:he){2,}|omf?g+|tbh|obvs?|obviously|idk|ngl|smh|ffs)"
"""A word that can be taken out of any sentence."""

HEMMING = (
    rf"(?:{FILLER}|ah+(?=,? (?:o?k|okay|right)\b)"
    r"|o+k+(?:ay|ey)?|k|u+m+|u+h+|h+m+|e+r+m*|eh|o+h+|oo+|aw+|wow|huh|ugh+|so|well|right|alright|a?ight|alr|sure|fine"
    r"|yeah?|ye[hp]|yes+|ya|yup|aye|bet|oof|wait|sorry|oops|hi|hiya|hey|hello|yo|nvm|anyways?|actually|honestly|maybe|prob(?:ably)?"
    r"|i (?:guess|think|suppose|spose|reckon)|ig|go on|got it|gotcha|thanks|thx|(?-i:ty)(?=[.!])|soz"
    r"|(?:my )?gosh|my goodness|golly|[gj]eez|cool|very well|damn|bruh|hang on|whatever)"
)
"""A word or two with which people start, before they say anything."""

NOT_A_TITLE = r"(?<!\b[DMm]r)(?<!\bM[sx])(?<!\b[Mm]rs)(?<!\bProf)"
"""Before a full stop, lest `Ms. Calloway` be cut in two."""

_HEMMING = re.compile(rf"^(?:{HEMMING}[ ,.]+)+", re.IGNORECASE)
_FILLERS = re.compile(rf"[ ,]*(?<![\w'’-]){FILLER}(?![\w'’-])", re.IGNORECASE)


def without_filler(text: str) -> str:
    """`night shifts lol` as `night shifts`. The text itself, if nothing else would be left."""
    left, count = _FILLERS.subn("", text)
    return left.lstrip(" ,.;:!?-") if count and any(map(str.isalnum, left)) else text


def without_hemming(text: str) -> str:
    """`oh ok, the cellar` as `the cellar`."""
    return _HEMMING.sub("", text)
