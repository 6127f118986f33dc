"""A polite message without its greeting and its signature, so that what it asks or answers can be read."""

import re

_GREETING = re.compile(
    r"(?:(?:hi|hey|hiya|hello|greetings|(?:good )?(?:morning|afternoon|evening))(?: (?:again|there|all|dark diaries))?"
    r"(?: and thanks?\b[^\n.!]{0,50})?(?:[^\S\n]*[,.!]+\s*|[^\S\n]*\n\s*)|dear [^\n,.!]{1,30},?\n\s*)",
    re.IGNORECASE,
)
_CLOSINGS = (
    r"(?:(?:kind|best|warm|with|many) )?(?:regards|wishes|thanks)|thank you|thanks again|all the best|best|cheers|ta"
    r"|(?:yours )?(?:sincerely|faithfully|truly)|yours|love|take care|warmly|fondly|good ?night(?: now)?|until tomorrow"
)
_NAME = r"(?-i:[A-ZÀ-Þ][a-zß-ÿ'’.-]*(?: [A-ZÀ-Þ][\w'’.-]*){0,2})(?: x+)?"
_SIGNATURE = re.compile(rf"\n\s*(?:(?:{_CLOSINGS})[,.!]*(?:\s+(?:{_NAME}|\w+))?|{_NAME}(?<!\.))\s*$", re.IGNORECASE)
_LONGEST_SIGNATURE = 80
_TO_US = re.compile(
    r"(?:(?:dear|hi|hello|good (?:morning|afternoon|evening)),? (?:(?:dark )?diaries|sir or madam|sirs)[,:!.]?"
    r"|(?:hi|hello|good (?:morning|afternoon|evening))(?: again| there)?,)[^\S\n]*\n\s*+(?-i:(?![a-z]))",
    re.IGNORECASE,
)
_FAREWELLS = rf"(?i:{_CLOSINGS}|yours \w+ly|thanks a \w+|have a \w+ (?:day|evening|night|week|weekend))"
_SIGN_OFF = re.compile(
    rf"(?<![:\s])\s*\n\n{_FAREWELLS},(?:\n{_NAME}(?: \([\w ]{{1,30}}\))?)?[^\S\n]*(?=$|\n\s*P\.? ?S\b)"
)
"""Its name may be gone already, as a known signature."""


def unwrapped(text: str) -> str:
    """The text itself, if nothing else would be left."""
    greeting = _GREETING.match(text)
    inside = text[greeting.end() :] if greeting else text
    if signature := _SIGNATURE.search(inside, max(0, len(inside) - _LONGEST_SIGNATURE)):
        inside = inside[: signature.start()]
    return inside.strip() or text


def without_address(text: str) -> str:
    """`Dear Dark Diaries,` or `Hello,` and the farewell of such a letter are to us. `Dear diary,` is story."""
    greeting = _TO_US.match(text)
    return _SIGN_OFF.sub("", text[greeting.end() :]) or text if greeting else text
