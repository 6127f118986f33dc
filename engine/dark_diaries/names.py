"""Reserves and sub-rules, as people name them."""

import re

from engine.cards import SUITS, Suit
from engine.dark_diaries.sheet import KINDS, SUB_RULES

_SUITS = {
    "spades": "spades?|♠\ufe0f?|possessions?|poss|travell?er",
    "diamonds": "diamonds?|♦\ufe0f?|skills?|visionary",
    "hearts": "hearts?|[♥❤]\ufe0f?|connections?|conn|speaker",
    "clubs": "clubs?|♣\ufe0f?|wealth|aggressor",
}
_KINDS = {
    "avoid": r"avoid(?:\sthe\sworst)?",
    "advantage": r"(?:taking\s)?advantage",
    "sacrifice": "sacrifice",
    "acquisition": "ac?quisition",
}
SUIT_NAME = f"(?:{'|'.join(_SUITS.values())})"
KIND_NAME = f"(?:{'|'.join(_KINDS.values())})"
SUB_RULE_NAME = rf"(?:{SUIT_NAME}[\s-]*{KIND_NAME}|{KIND_NAME}\s+(?:of\s|in\s)?{SUIT_NAME}|(?<!\w)[2-5][a-d](?!\w))"


def _among(spellings: dict[str, str], text: str) -> str | None:
    return next((name for name, pattern in spellings.items() if re.search(pattern, text, re.IGNORECASE)), None)


def suit(text: str) -> Suit | None:
    return _among(_SUITS, text)


def sub_rules(text: str) -> list[str]:
    """The sub-rules that a name fits: one, or all four of a kind if it gives no suit."""
    if text[0].isdecimal():
        return [f"{SUITS[int(text[0]) - 2]} {KINDS['abcd'.index(text[1].lower())]}"]
    named_suit = suit(text)
    kind = _among(_KINDS, text)
    return [rule for rule in SUB_RULES if rule.endswith(f" {kind}") and rule.startswith(named_suit or "")]
