"""From a place as someone writes it, a phone number or a mail's date to a time zone, and back to a short name."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from difflib import get_close_matches
from zoneinfo import ZoneInfo

import phonenumbers
from phonenumbers.timezone import time_zones_for_number

from service.places import gazetteer
from service.places.gazetteer import Meaning, key

_OFFSET = re.compile(r"(etc/)?\b(?:utc|gmt) ?([+-]) ?(\d\d?)(?:[:.]?(\d\d))?\b")
_PADDING = (
    r"(?:at|in|the|im|i am|i live|my|local|standard|daylight|savings?|summer|time|zone|timezone|"
    r"every day|each day|daily|sharp|ish|please|pls|thanks|thank you|ok|okay|is fine|is good|works)"
)
_LEADING = re.compile(rf"^(?:{_PADDING}(?: |$))+")
_TRAILING = re.compile(rf"(?: {_PADDING})+$")
# Words that show a phrase to be prose. Some are also states, and count as such only after a town.
_PROSE = re.compile(
    "a|again|already|an|and|are|as|at|but|by|came|for|from|had|has|he|here|hi|i|in|is|it|me|my|no|not|now|oh|ok|on|or|"
    "she|so|still|that|then|there|they|this|to|until|was|we|went|were|when|with|yet|you"
)
_AFTER_STATE = re.compile(r" (?:usa?|united states|canada|australia|uk)$")
_LONGEST_NAME = 3
_SHORTEST_MISSPELT = 6
_CLOSE_ENOUGH = 0.92


def bare(text: str) -> str:
    """A place's key without the polite words around it. Empty if there was nothing else."""
    return _TRAILING.sub("", _LEADING.sub("", key(text)))


def is_region(name: str) -> bool:
    """Whether it is a state or a country, and no everyday word."""
    known = gazetteer.load()
    return name in known.regions and name not in known.everyday


def could_be_place(text: str) -> bool:
    words = bare(text).split()
    return 0 < len(words) <= _LONGEST_NAME and all(word.isalpha() and not _PROSE.fullmatch(word) for word in words)


def find(text: str, hint: str | None = None, *, timed: bool = True) -> list[str]:
    """The zones that this lower-case ASCII text may mean, likeliest first, no two keeping the same time.

    Unless a time stood beside it (`timed`), whatever might as well be prose means nothing.
    """
    if offset := _OFFSET.search(text):
        return [] if bare(text.replace(offset[0], " ", 1)) else _at_offset(*offset.groups())
    known = gazetteer.load()
    name = bare(text)
    if _PROSE.fullmatch(name) or (name in known.everyday and not timed):
        return []
    if meaning := known.abbreviations.get(name.removesuffix(" us")):
        return [hint] if hint and _goes_by(hint, name, meaning) else list(meaning.usual)
    if meaning := known.cities.get(key(text)) or known.cities.get(name) or known.regions.get(name):
        return _distinct(_at_home(meaning.usual, hint))
    # In "Gary, IN" what looks like padding is the state.
    return _qualified(_LEADING.sub("", key(text)), text, timed) or _qualified(name, text, timed)


def _at_home(found: tuple[str, ...], hint: str | None) -> list[str]:
    """To someone whose phone is American, Georgia is a state."""
    if not hint or len(found) == 1:
        return list(found)
    home = next((one for one in gazetteer.load().countries.values() if hint in one.usual + one.rare), Meaning())
    return [zone for zone in found if zone in home.usual + home.rare] or list(found)


def respelt(word: str) -> str:
    """The place that a word is but for a slip of the finger: `pheonix`, `virgina`. Or nothing."""
    if len(word) < _SHORTEST_MISSPELT:
        return ""
    known = gazetteer.load()
    swapped = [word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(1, len(word) - 1)]
    names = [name for name in (*known.cities, *known.regions) if name[0] == word[0]]
    close = [slip for slip in swapped if slip in names] or get_close_matches(word, names, 1, _CLOSE_ENOUGH)
    return close[0] if close else ""


def _qualified(name: str, text: str, timed: bool) -> list[str]:
    """A town and then its state, country or abbreviation."""
    known = gazetteer.load()
    words = name.split()
    for cut in range(1, len(words)):
        town = " ".join(words[:cut])
        rest = " ".join(words[cut:])
        city = known.cities.get(town) or known.regions.get(town)
        region = known.regions.get(rest) or known.regions.get(_AFTER_STATE.sub("", rest))
        # CA is California after San Jose, and Canada after Toronto.
        country = known.countries.get(rest.upper(), Meaning())
        for around in (region, known.abbreviations.get(rest), Meaning(rare=country.usual + country.rare)):
            if city and around and (inside := [zone for zone in city.usual if _within(zone, around)]):
                return _distinct(inside)
        # Paris, Texas, or a town that we have never heard of. The comma tells the latter from "leaving Texas".
        set_off = any(bare(part) == town for part in text.split(",")[:-1])
        if region and (set_off or (city and not _PROSE.fullmatch(rest))) and (city or (timed and could_be_place(town))):
            return _distinct(region.usual)
    return []


def _within(zone: str, region: Meaning) -> bool:
    return zone in region.rare or _clocks(zone) in map(_clocks, region.usual)


def _at_offset(etc: str | None, sign: str, hours: str, minutes: str | None) -> list[str]:
    # The database's Etc/GMT+5 is what everyone else calls UTC-5.
    east = (sign == "+") != bool(etc)
    offset = timedelta(hours=int(hours), minutes=int(minutes or 0)) * (1 if east else -1)
    if not int(minutes or 0):
        if int(hours) > (14 if east else 12):
            return []
        return [f"Etc/GMT{'-' if east else '+'}{int(hours)}" if offset else "UTC"]
    # Only whole hours have zones of their own, so take a place, if possible one that never changes its clocks.
    places = [zone for zone in gazetteer.load().populous if offset in _clocks(zone)]
    return sorted(places, key=lambda zone: len(set(_clocks(zone))))[:1] if int(minutes or 0) < 60 else []


def _seasons(zone: str) -> list[datetime]:
    year = datetime.now(UTC).year
    return [datetime(year, month, 15, tzinfo=ZoneInfo(zone)) for month in (1, 7)]


def _clocks(zone: str) -> tuple[timedelta | None, ...]:
    return tuple(moment.utcoffset() for moment in _seasons(zone))


def _distinct(zones: Iterable[str]) -> list[str]:
    first: dict[object, str] = {}
    for zone in gazetteer.load().ranked(zones):
        first.setdefault(_clocks(zone), zone)
    return list(first.values())


def _goes_by(zone: str, abbreviation: str, meaning: Meaning) -> bool:
    return zone in meaning.usual + meaning.rare or (
        zone in gazetteer.load().current and abbreviation.upper() in {moment.tzname() for moment in _seasons(zone)}
    )


def guess(*, phone: str | None = None, utc_offset: int | None = None, at: datetime) -> str:
    """The likeliest zone for an E.164 number, or for a mail whose date was this many minutes ahead of UTC."""
    dialled = _dialled(phone) if phone else []
    for zone in dialled or gazetteer.load().populous:
        offset = at.astimezone(ZoneInfo(zone)).utcoffset()
        if offset is not None and offset.total_seconds() / 60 == utc_offset:
            return zone
    if dialled:
        return dialled[0]
    hours, minutes = divmod(utc_offset or 0, 60)
    return f"Etc/GMT{-hours:+}" if hours and not minutes and -12 <= hours <= 14 else "UTC"


def _dialled(phone: str) -> list[str]:
    try:
        number = phonenumbers.parse(phone)
    except phonenumbers.NumberParseException:
        return []
    known = gazetteer.load()
    code = phonenumbers.region_code_for_number(number) or phonenumbers.region_code_for_country_code(
        number.country_code or 0
    )
    country = known.countries.get(code, Meaning())
    zones = [known.current[zone] for zone in time_zones_for_number(number) if zone in known.current]
    # A mobile number is given every zone that shares its country code.
    return known.ranked([zone for zone in zones if zone in country.usual + country.rare] or zones or country.usual)


def place(zone: str) -> str:
    """A zone as people say it: Chicago, New York, UTC+2."""
    if fixed := re.fullmatch(r"Etc/GMT([+-])([1-9]\d?)", zone):
        return f"UTC{'-' if fixed[1] == '+' else '+'}{fixed[2]}"
    return zone.rpartition("/")[2].replace("_", " ")


def spelling(zone: str) -> str:
    """The shortest way to write this zone that `find` takes for it and no other."""
    return place(zone) if find(place(zone).lower(), timed=False) == [zone] else zone
