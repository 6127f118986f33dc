"""Reading `change X to Y`, which says outright what is to be written."""

import re
from dataclasses import dataclass
from difflib import get_close_matches

from engine.chat import without_filler
from service.conversation import phrases

STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")

_QUOTED = re.compile(r"[^\"]*\"([^\"]*[^\"\s][^\"]*)\".*|'(\S.*)'.*")
_JOINS = (re.compile(r" (?:in)?to(?= )", re.IGNORECASE), re.compile(r" (?:with|for)(?= )", re.IGNORECASE))
_SAME_WORD = 0.75


@dataclass(frozen=True, slots=True)
class Order:
    old: str
    new: str


def read(request: str) -> list[Order]:
    """Every way to read it, the longest old words first, since they may have a `to` of their own."""
    request = request.translate(STRAIGHT_QUOTES)
    found = phrases.whole("corrections", "order").search(request)
    if not found or _is_reported(phrases.words(found["before"])):
        return []
    both = " ".join(found["both"].split())
    unquoted = ([join for join in one.finditer(both) if both.count('"', 0, join.start()) % 2 == 0] for one in _JOINS)
    joins: list[re.Match[str]] = next(filter(None, unquoted), [])
    orders = (_order(both[: join.start()], both[join.end() + 1 :]) for join in reversed(joins))
    return [order for order in orders if order]


def _is_reported(before: str) -> bool:
    return phrases.is_narration(before) and not phrases.somewhere("corrections", "said to us").search(before)


def _order(before: str, after: str) -> Order | None:
    old = _quoted(before) or _less("before the old", _less("after the old", _less("where", before)))
    new = _quoted(after) or _new(old, after)
    if (_is("no words", old) and not _quoted(before)) or (_is("no words", new) and not _quoted(after)):
        return None
    return Order(old, new) if old and new and old != new else None


def _new(old: str, typed: str) -> str:
    """All that follows, unless its start is so like the old words that the rest must be said to us."""
    whole = _less("before the new", _less("aside", _less("where", without_filler(typed))))
    if whole.istitle():
        return whole
    head = _less("trail", whole)
    length = len(old.split())
    if head.istitle() or len(head.split()) == length:
        return head
    start = " ".join(whole.split()[:length])
    is_respelt = start.casefold() != old.casefold() and get_close_matches(start.lower(), [old.lower()], 1, _SAME_WORD)
    return start if is_respelt else whole


def _quoted(typed: str) -> str:
    found = _QUOTED.fullmatch(typed)
    return (found[1] or found[2]).strip() if found else ""


def _less(key: str, typed: str) -> str:
    return phrases.whole("corrections", key).sub("", typed)


def _is(key: str, typed: str) -> bool:
    return bool(phrases.whole("corrections", key).fullmatch(phrases.words(typed)))
