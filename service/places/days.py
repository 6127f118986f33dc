"""Days that are near, as people name them: `tomorrow`, `Friday`, `the 15th`."""

import calendar
from datetime import date, timedelta

WEEKDAYS = [name.lower() for name in calendar.day_name]
WEEKDAY = "|".join((*WEEKDAYS, "tues", "weds", "thurs?", *(name[:3] for name in WEEKDAYS)))
DAY = rf"today|tonight|tomorrow|{WEEKDAY}|(?:the )?(?:[12]?[1-9]|[123]0|31)(?:st|nd|rd|th)"
"""Match these ignoring case."""

_TWO_MONTHS = 62


def weekday(typed: str) -> int | None:
    """Monday is 0."""
    return next((n for n, name in enumerate(WEEKDAYS) if name.startswith(typed[:3].lower())), None)


def date_of(typed: str, today: date, earliest: date) -> date:
    """For words that match `DAY`. A weekday or a day of the month is the first such from `earliest` on."""
    typed = typed.lower()
    if typed in ("today", "tonight", "tomorrow"):
        return today + timedelta(days=typed == "tomorrow")
    number = "".join(filter(str.isdecimal, typed))
    coming = (earliest + timedelta(days=ahead) for ahead in range(_TWO_MONTHS))
    return next(day for day in coming if (day.day == int(number) if number else day.weekday() == weekday(typed)))
