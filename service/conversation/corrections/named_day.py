"""Which day's pages a request names."""

import re
from datetime import date, timedelta

from service.conversation import phrases
from service.conversation.turn import Turn
from service.store import pages

_DAYS_IN_A_YEAR = 366


def numbers(turn: Turn, request: str) -> list[int] | None:
    """None if it names no day, and empty if that day has no page."""
    if not (found := phrases.somewhere("corrections", "day").search(phrases.words(request))):
        return None
    words = found[0]
    if phrases.whole("corrections", "numbered day").fullmatch(words):
        return [_number(words)]
    day = _date(words, turn.today)
    return [page.number for page in pages.dated(turn.work, turn.notebook, day, day)] if day else []


def _number(words: str) -> int:
    """It is 0 if they have none."""
    if digits := re.search(r"\d+", words):
        return int(digits[0])
    lists = (phrases.data()["corrections"][key] for key in ("cardinals", "ordinals"))
    return next((names.index(word) + 1 for names in lists for word in words.split() if word in names), 0)


def _date(words: str, today: date) -> date | None:
    """The latest that fits."""
    number = _number(words)
    if words.endswith("ago"):
        return today - timedelta(days=number)
    if re.search("yesterday|last night|today", words):
        return today - timedelta(days=("today" not in words) + ("before" in words))
    past = (today - timedelta(days=ago) for ago in range(words.startswith("last"), _DAYS_IN_A_YEAR))
    if not number:
        return next((day for day in past if f"{day:%A}".lower() in words), None)
    month = phrases.somewhere("corrections", "months").search(words)
    return next((day for day in past if day.day == number and (not month or f"{day:%b}".lower() == month[0][:3])), None)
