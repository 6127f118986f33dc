"""Times of day and places, as people write them."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from anyascii import anyascii

from service.places import zones
from service.places.zones import guess, place

__all__ = ["Unclear", "When", "guess", "half_of_day", "is_whole", "place", "place_within", "read", "show", "within"]


@dataclass(frozen=True)
class When:
    """Minutes after midnight and an IANA zone. At least one is given."""

    minute: int | None
    zone: str | None


@dataclass(frozen=True)
class Unclear:
    """Why there is no single reading, and the replies that would each settle it."""

    cause: Literal["unreadable", "am_or_pm", "which_zone", "unknown_place"]
    options: tuple[str, ...] = ()


_DAY = 24 * 60
# Anything longer is story, which also bounds the work that the patterns do.
_LONGEST = 120

_ONES = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_NUMBERS = {word: value for value, word in enumerate(_ONES.split(), 1)}
_NUMBERS |= {"oh": 0, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50}
_SPELLED = re.compile(
    rf"\b(?:(oh|twenty|thirty|forty|fifty)[ -]({'|'.join(_ONES.split()[:9])})|(?!oh)({'|'.join(_NUMBERS)}))\b"
)
_CLOCK = r"""
    (?:(?:at|around|about)\ )*
    (?:(?:a\ )?(?P<shift>half|quarter|[0-5]?\d)[ -](?P<way>past|after|to)[ -]|(?P<half_past>half)\ )?
    (?:
        (?:12(?::00)?\ ?)?(?P<named>noon|midday|midnight)
    |
        (?P<hour>\d\d?)(?:(?P<mark>\ ?[:.h]\ ?|[ -])?(?P<minute>[0-5]\d)(?::00)?)?
        (?:\ ?(?:(?P<military>h|hrs)|(?P<oclock>uhr|o['\ ]?clock)))?
        (?:\ ?(?P<half>[ap])\.?\ ?m|(?<=\d)(?P<letter>[ap]))?
        (?:[ -]?ish)?
        (?:,?\ (?:(?:in\ the|at|every|each|this)\ |to)?(?P<part>morning|afternoon|evening|night)s?)?
    )
"""
_TIME_FIRST = re.compile(rf"{_CLOCK}\b(?P<place>.*)", re.VERBOSE)
_TIME_LAST = re.compile(rf"(?P<place>.*?[ ,]){_CLOCK}\b(?P<after>\D*)", re.VERBOSE)
_ANY_TIME = re.compile(rf"\b{_CLOCK}\b", re.VERBOSE)
_EARLY = re.compile(
    r"\b(?:morn\w*|before (?:i (?:go to|leave for|start) )?(?:work|school|class)|breakfast|(?:wake|get) up"
    r"|first thing|before the (?:school run|(?:kids|children) (?:are up|wake)))\b"
)
_LATE = re.compile(
    r"\b(?:eve?n[ig]\w*|eve|arvo|lunch\w*|(?:to)?ni(?:ght|te)s?|afternoons?"
    r"|after (?:i|ive|we|my|the|work|shift|school|class|dinner|tea)"
    r"|(?:kids?|children|baby|little ones?|everyones?)(?:'s| are| is| have| has)? (?:(?:gone |go |goes )?down|asleep)"
    r"|dinner|supper|bed|bedtime|later?|(?:get|clock) (?:off|home|in|out))\b"
)
_A_REASON = re.compile(
    r"\b(?:till?|until|not|of|before"
    r"|(?:work|line|shift|class|gym|church|off|finish|done|home|up|starts?|ends?|bed|dinner|tea|eat) (?:at|by)"
    r"|stop \w+(?: me| them| it)? at)"
    r"(?: like| about| around| half)? $"
)
_NO_HOUR = re.compile(
    r"\b(?:the|that|this|next|last|first|\w+(?:day|night|morrow)['’]?s) one\b"
    r"(?![ -]?(?:[ap]\.?m|o'?clock|thirty))"
    r"|\b\w+[ -]a[ -]side\b",
    re.IGNORECASE,
)
_AN_HOUR = r"\d\d?(?:[:.]\d\d)?(?: ?[ap]m)?"
_THE_OLD_TIME = re.compile(
    rf"\b(?:move|change|switch|push|shift)(?:(?: [a-z']+){{0,4}} (?:from|it at))? {_AN_HOUR} to (?=\d)"
)
_A_SPAN = re.compile(rf"\b(?:from|work|working) {_AN_HOUR} to {_AN_HOUR}\b")
"""Neither this nor the one above is so many minutes to an hour."""
_TURNED_DOWN = re.compile(r" ?(?:is|s) (?:no good|too|bad|when)\b| ?(?:does ?n.?t|won.?t) (?:work|suit)\b")
_CORRECTION = re.compile(r"\b(?:actually|no wait|wait no|sorry|i meant?)\b")
_WHERE = re.compile(
    r"(?<!not )\b(?:in|from|near|outside(?: of)?|close to|same as|i said) (?!the )([a-z]+(?: [a-z]+){0,2})"
)
_AT_HOME = re.compile(
    r"\b(?:i'?m|i am|we'?re|we are|live|living|based|here|over)(?: here| over| out| up| down)? (?:in|on) (?:the )?+"
    r"(?:(?:upstate|rural|downtown|(?:north|south|east|west)+(?:ern)?)(?: coast of| of)? (?!coast))*+"
    r"(?!central|mountain|pacific|atlantic)([a-z]+(?: [a-z]+){0,2})"
)
"""`I'm in the UK`, or `we live in upstate New York`. Without such a lead, `in the` is seldom before a place."""
_SET_APART = re.compile(
    r"(?:^|[.,!(] ?|\b(?:to|on|its|thats|im|but) )([a-z]{2,}(?: [a-z]+)?)(?= time\b| lol\b|[.,!?)]|$)"
)
_SOMEWHERES_TIME = re.compile(r"(?<!not )\b([a-z]{4,}) time\b")
_ONE_NOT_ANOTHER = re.compile(r"\b([a-z]{4,}),? not ([a-z]+)")
_NEXT_WORDS = re.compile(r"^,? ([a-z/_]{2,}(?: [a-z]+){0,2})")


def read(text: str, hint: str | None = None) -> When | Unclear:
    """A time, a place, or both in either order. `hint` is the player's zone, which settles names such as IST."""
    text = " ".join(text.split())
    if len(text) > _LONGEST:
        return Unclear("unreadable")
    text = _plain(text)
    if found := zones.find(text, hint, timed=False):
        return _settle([None], found)

    match = _TIME_FIRST.fullmatch(text) or _TIME_LAST.fullmatch(text)
    if not match or zones.bare(match.groupdict().get("after", "")) or not (minutes := _minutes(match)):
        return Unclear("unreadable")
    where = match["place"]
    if not zones.bare(where):
        return _settle(minutes, [None])
    if found := zones.find(where, hint):
        return _settle(minutes, found)
    # A bare number before other words is a count: "20 men came".
    marked = any(match[group] for group in ("named", "mark", "military", "oclock", "half", "letter", "part"))
    if match.re is _TIME_FIRST and marked and len(minutes) == 1 and zones.could_be_place(where):
        return Unclear("unknown_place")
    return Unclear("unreadable")


def is_whole(text: str, hint: str | None = None) -> bool:
    """Whether it reads as both a time and a place, with no doubt of either."""
    when = read(text, hint)
    return isinstance(when, When) and when.zone is not None and when.minute is not None


def within(text: str) -> str:
    """The time and place in a sentence such as `after work, like 7, I'm in Ohio`, as `7pm ohio`. Empty with no time."""
    text = _plain(_NO_HOUR.sub("it", text[: 4 * _LONGEST]))
    text = _A_SPAN.sub("then", _THE_OLD_TIME.sub("make it ", text))
    clocks = [found for found in _ANY_TIME.finditer(text) if _minutes(found)]
    if not clocks:
        return ""
    corrections = [found.end() for found in _CORRECTION.finditer(text, 0, clocks[-1].start())]
    clocks = [found for found in clocks if not corrections or found.start() >= corrections[-1]]
    # In `I'm at work at 8, so 5pm`, the one that is meant is no reason for another, or else is said in full.
    clock = min(
        clocks,
        key=lambda found: (
            bool(_TURNED_DOWN.match(text, found.end())),
            bool(_A_REASON.search(text, 0, max(found.start("hour"), found.start()))),
            len(_minutes(found)),
        ),
    )
    minutes = _minutes(clock)
    if len(minutes) > 1 and (half := half_of_day(text)):
        minutes = minutes[:1] if half == "am" else minutes[1:]
    time = show(minutes[0]) if len(minutes) == 1 else show(minutes[0]).removesuffix("am")
    return f"{time} {place_within(text, text[clock.end() :])}".strip()


def place_within(text: str, after_the_time: str = "") -> str:
    """The place in a sentence such as `no, not Chicago, I'm in Denver`. Empty if it has none."""
    text = _plain(text[: 4 * _LONGEST])
    named = [*_WHERE.findall(text), *_NEXT_WORDS.findall(after_the_time)]
    keeping_time = [name for name in _SOMEWHERES_TIME.findall(text) if zones.is_region(name)]
    rather = [one for one, other in _ONE_NOT_ANOTHER.findall(text) if zones.is_region(one) and zones.find(other)]
    candidates = [*_AT_HOME.findall(text), *named, *_SET_APART.findall(text), *keeping_time, *rather]
    names = (" ".join(words.split()[:count]) for words in candidates for count in (3, 2, 1))
    known = next((name for name in names if zones.find(name, None)), "")
    return known or next(filter(None, (zones.respelt(words.split()[0]) for words in named)), "")


def half_of_day(text: str) -> str:
    """`am` or `pm`, if words in lower case say just one of them, in any way."""
    is_early = bool(_EARLY.search(text) or re.search(r"(?:^|\d ?)am\b", text))
    is_late = bool(_LATE.search(text) or re.search(r"(?<![a-z])pm\b", text))
    return "" if is_early == is_late else "am" if is_early else "pm"


def show(minute: int) -> str:
    """8pm, 7:30am."""
    hour, past = divmod(minute % _DAY, 60)
    return f"{hour % 12 or 12}{f':{past:02}' if past else ''}{'am' if hour < 12 else 'pm'}"


def _plain(text: str) -> str:
    """Lower-case ASCII with single spaces, numbers in digits, and no emoji or opening punctuation."""
    text = "".join(" " if unicodedata.category(char) == "So" else char for char in text)
    text = " ".join(anyascii(text).lower().split()).lstrip(" \"'`*(<[:=@")
    text = re.sub(r"(?<=\d);(?=\d\d)", ":", text)
    return _SPELLED.sub(_digits, text)


def _digits(number: re.Match[str]) -> str:
    value = sum(_NUMBERS[word] for word in number.groups() if word)
    return f"{value:02}" if number[1] else str(value)


def _minutes(clock: re.Match[str]) -> list[int]:
    """Every minute of the day that this could be: none, one, or morning and evening."""
    shift = {None: 0, "quarter": 15, "half": 30}.get(clock["shift"])
    if clock["half_past"]:
        shift = 30
    elif shift is None:
        shift = int(clock["shift"])
    # "5 past 8:30" is no time, and "3 hrs" is a length of it.
    if (shift and clock["minute"]) or (clock["military"] == "hrs" and not clock["minute"]):
        return []
    past = int(clock["minute"] or 0) + (-shift if clock["way"] == "to" else shift)
    return sorted((hour * 60 + past) % _DAY for hour in _hours(clock))


def _hours(clock: re.Match[str]) -> list[int]:
    if clock["named"]:
        return [0 if clock["named"] == "midnight" else 12]
    hour = int(clock["hour"])
    half = clock["half"] or clock["letter"]
    if clock["part"] and not half:
        small_hours = clock["part"] == "night" and (hour < 6 or hour == 12)
        half = "a" if clock["part"] == "morning" or small_hours else "p"
    if hour == 24 and not half:
        return [0]
    if hour > 23 or (half == "a" and hour > 12) or (half == "p" and hour == 0):
        return []
    if half:
        return [hour % 12 + (12 if half == "p" else 0)]
    if hour > 12 or clock["hour"].startswith("0") or clock["military"] or "h" in (clock["mark"] or ""):
        return [hour]
    return [hour % 12, hour % 12 + 12]


def _settle(minutes: Sequence[int | None], found: Sequence[str | None]) -> When | Unclear:
    if len(minutes) == len(found) == 1:
        return When(minutes[0], found[0])
    options = tuple(
        f"{'' if minute is None else show(minute)} {zones.spelling(zone) if zone else ''}".strip()
        for zone in found
        for minute in minutes
    )
    return Unclear("am_or_pm" if len(minutes) > 1 else "which_zone", options)
