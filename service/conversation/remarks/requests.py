"""The command that a remark asks for, when it says all that the command needs."""

import re
from collections.abc import Callable
from math import prod

from service.conversation import phrases
from service.conversation.remarks import classifier
from service.places import days, times

_DAY = re.compile(rf"\b(?!sat |sun |wed |mon )(?:(?P<day>{days.DAY})|(?P<owned>tomorrow|today|tonight)s)\b")
_UNTIL = re.compile(rf"\b(?:until|till?|back(?: on)?) (?:next )?({days.DAY})\b")


def _has(key: str, words: str) -> bool:
    return bool(phrases.somewhere("requests", key).search(words))


def leaves_every_pick_to_us(words: str) -> bool:
    return _has("you pick", words) and _has("from now on", words)


def is_a_plain_pause(sentence: str) -> bool:
    words = phrases.words(sentence)
    return ":" not in sentence and _has("plain pause", words) and not phrases.is_narration(words)


def new_name(sentence: str, old: str = "") -> str:
    """The name that it asks to be called by, or "" if it asks no such thing. A correction of the `old` one does."""
    named = (pattern.search(phrases.bare(sentence)) for pattern in phrases.each("requests", "name"))
    name = next((found["name"] for found in named if found), "")
    as_typed = r"\.? ".join(map(re.escape, name.split()))
    typed = re.findall(rf"(?<!\w){as_typed}(?!\w)", sentence, re.IGNORECASE) if name else []
    denies_the_old = old and re.search(rf"\bnot (?:just )?{re.escape(phrases.words(old))}\b", phrases.words(sentence))
    kinds = ("name", "fix") if denies_the_old else ("name",)
    if not typed or classifier.as_one(sentence).kind not in kinds:
        return ""
    return str(typed[-1].title() if typed[-1].islower() else typed[-1])


def _time(sentence: str, words: str) -> str:
    """A sentence that names a day may mean only that one. The answer then tells how to make it every day."""
    if not (when := times.within(sentence)):
        place = times.place_within(sentence)
        return f"TIME {place}" if place else ""
    if _has("some days", words) or not _has("asking", words):
        return ""
    day = _DAY.search(words)
    if day and not _has("from now on", words):
        return f"TIME {when} {day['day'] or day['owned']}"
    return "" if _has("one day", words) else f"TIME {when}"


def _pause(_: str, words: str) -> str:
    if _has("later", words) or not _has("asking", words):
        return ""
    if until := _UNTIL.search(words):
        return f"PAUSE UNTIL {until[1]}"
    if not (length := phrases.each("requests", "length")[0].search(words)):
        return ""
    lengths = phrases.data()["lengths"]
    each = length[0].split()
    return (
        f"PAUSE {prod(int(word[:3]) if word.isdecimal() else lengths.get(word.removesuffix('s'), 1) for word in each)}"
    )


_ALWAYS_OBEYED = {"longer": "PACE LONG", "sheet": "SHEET", "cast": "CAST"}
_READERS: dict[str, Callable[[str, str], str]] = {
    "time": _time,
    "pause": _pause,
    "auto": lambda *_: "AUTO",
    "read": lambda _, words: "EXPORT" if _has("a copy", words) else "LINK",
}


def command(kind: str, sentence: str) -> str:
    """As it could have been typed; or "" if the sentence only wonders, or leaves something out."""
    words = phrases.bare(sentence)
    if kind in _ALWAYS_OBEYED:
        return _ALWAYS_OBEYED[kind]
    if kind == "name":
        return f"NAME: {name}" if (name := new_name(sentence)) else ""
    if kind not in _READERS or not _has(kind, words) or _has("elsewhere", words):
        return ""
    return "" if phrases.somewhere("requests", "wondering").match(words) else _READERS[kind](sentence, words)
