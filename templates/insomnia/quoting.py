"""A set-up answer, tidied to stand inside quotation marks in a trouble or a question."""

import re
from functools import lru_cache
from textwrap import shorten

from engine.chat import without_filler

_LONGEST_ANSWER = 40
_FEWEST_WORDS = 3
"""A first sentence with fewer may say little without the next: `work. trucks that are late`."""

_HEDGE = r"mostly|mainly|prob(?:ably|a?ly|s)|i guess|i suppose|lowkey|highkey|bruh"
_LEADING = re.compile(
    rf"^(?:(?:{_HEDGE}|u+m+|u+h+|h+m+|ok(?:ay)?|honestly|basically|(?:it is|it['’]?s)(?= (?:{_HEDGE})))(?:[ ,]+|$))+",
    re.IGNORECASE,
)
_TRAILING = re.compile(
    rf"(?:(?<!\bmy)(?<!\bon)[ ,]+(?:{_HEDGE}|(?:fr)+|ig|rn|for real|no cap"
    r"|or (?:whatever|something|smth)|(?:and|n) stuff)"
    r"|, *(?:i think|honestly|really|basically|maybe|bro|man|dude))+[^\w'’)]*$",
    re.IGNORECASE,
)
_SHORTHAND = ((re.compile(r" n (?!roll)"), " and "), (re.compile(r"(?:^|(?<=and )|(?<=, ))like (?=\d)"), ""))
_SENTENCE_END = re.compile(r"(?<!\b[A-Z])(?<!\b[DMS][rst])(?<!\bMrs)[.!?;](?:\s|$)|[。！？]")
_JOINED_ON = re.compile(r"(?:and|but|or|n|plus)\b", re.IGNORECASE)
_DANGLING = re.compile(r"(?:,? (?:and|or|but))? (?:(?:the|an?|my)(?: \w+)?|of|that|when|and|to|with)\.\.\.$")
_INNER_QUOTES = str.maketrans('"“”', "'''")


@lru_cache(maxsize=4096)
def clipped(answer: str, most: int = _LONGEST_ANSWER) -> str:
    """As much of its start as means something, without the chat round it."""
    start = _start(without_filler(answer).translate(_INNER_QUOTES), most) or answer
    for shorthand, written_out in _SHORTHAND:
        start = shorthand.sub(written_out, start)
    short = shorten(start, most, placeholder="...")
    if short != start and short.count(" ") > 4:
        ended = _DANGLING.sub("...", short)
        short = ended if ended.count(" ") + 1 >= _FEWEST_WORDS else short
    return start[: most - 3] + "..." if short == "..." else short.replace(",...", "...")


def _start(answer: str, most: int) -> str:
    """A second sentence joins a short first one, unless it would have to be cut."""
    start = ""
    for typed in _SENTENCE_END.split(answer):
        sentence = _TRAILING.sub("", _LEADING.sub("", typed.strip(" .!,")))
        if any(map(str.isalnum, sentence)):
            gap = " " if _JOINED_ON.match(sentence) else ", "
            if " " in start and gap == ", " and len(start) + len(gap + sentence) > most:
                break
            start = f"{start}{gap}{sentence}" if start else sentence
        if len(start.split()) >= _FEWEST_WORDS or not start.isascii():
            break
    return start
