"""Days that are near, as people name them: `tomorrow`, `Friday`, `the 15th`, `March 10`."""

import calendar
import re
from datetime import date, timedelta

WEEKDAYS = [name.lower() for name in calendar.day_name]
_MONTHS = [name.lower() for name in calendar.month_name if name]
WEEKDAY = f"(?a:{'|'.join((*WEEKDAYS, 'weds', 'thurs', *(f'{name[:4]}?' for name in WEEKDAYS)))})"
_MONTH = f"(?:{'|'.join((*_MONTHS, 'sept', *(name[:3] for name in _MONTHS)))})"
_NUMBER = r"(?:[123]0|31|[12]?[1-9])"
_TH = "(?:st|nd|rd|th)"
DAY = (
    rf"(?a:today|tonight|tomorrow|tmrw|{WEEKDAY}|{_MONTH} (?:the )?{_NUMBER}{_TH}?"
    rf"|(?:the )?{_NUMBER}(?:{_TH}? (?:of )?{_MONTH}|{_TH}))"
)
"""Match these two ignoring case."""

_TIME = r"(?!.*\b(?:from|starting|until|till?|every)\b)[^,]*?(?:\d|noon|midnight)[^,]*?"
_DAY_LAST = re.compile(rf"(?P<time>{_TIME}) (?:(?:just|only|for|on|this) )*(?P<day>{DAY})(?: only)?", re.IGNORECASE)
_DAY_FIRST = re.compile(rf"(?P<day>{DAY}) (?:at )?(?P<time>\d.*|noon|midnight)", re.IGNORECASE)
_A_YEAR = 366


def apart(typed: str) -> tuple[str, str]:
    """`9pm just tomorrow` as its time and the one day that it is for. With no such day, the words and nothing."""
    found = _DAY_LAST.fullmatch(typed) or _DAY_FIRST.fullmatch(typed)
    return (found["time"], found["day"]) if found else (typed, "")


def weekday(typed: str) -> int | None:
    """Monday is 0."""
    return next((n for n, name in enumerate(WEEKDAYS) if name.startswith(typed[:3].lower())), None)


def date_of(typed: str, today: date, earliest: date) -> date | None:
    """For words that match `DAY`. A weekday or a date is the first such within a year from `earliest`."""
    typed = typed.lower()
    if typed in ("today", "tonight"):
        return today
    if typed in ("tomorrow", "tmrw"):
        return today + timedelta(days=1)
    coming = (earliest + timedelta(days=ahead) for ahead in range(_A_YEAR))
    if not (number := re.search(r"\d+", typed)):
        return next(day for day in coming if day.weekday() == weekday(typed))
    months = [n for n, name in enumerate(_MONTHS, 1) if name[:3] in typed] or range(1, len(_MONTHS) + 1)
    return next((day for day in coming if day.day == int(number[0]) and day.month in months), None)
