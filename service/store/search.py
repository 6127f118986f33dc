"""Finding words in stories.

The matching is done here because SQLite folds the case of ASCII alone, and PostgreSQL as its locale says.
"""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from sqlalchemy import select

from service.store.tables import passages
from service.store.work import Work

_ACCENTS = re.compile("[\u0300-\u036f]")
_BEFORE = 80
_AFTER = 160


@dataclass(frozen=True, slots=True)
class Hit:
    diary_id: int
    number: int
    story: str


def _fold(text: str) -> str:
    """The text without case, accents or curly apostrophes."""
    if text.isascii():
        return text.lower()
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()).replace("’", "'")


def _words(query: str) -> list[str]:
    return [bare for word in _fold(query).split() if (bare := word.strip('"“”'))]


def find(work: Work, diary_ids: Iterable[int], query: str) -> list[Hit]:
    """The pages that hold every word, newest first."""
    if not (words := _words(query)):
        return []
    live = (
        select(passages.c.diary_id, passages.c.number, passages.c.text)
        .where(passages.c.diary_id.in_(diary_ids), passages.c.struck_by.is_(None))
        .order_by(passages.c.diary_id.desc(), passages.c.number.desc(), passages.c.id)
    )
    hits = []
    for (diary_id, number), rows in groupby(work.connection.execute(live).all(), itemgetter(0, 1)):
        story = "\n".join(map(itemgetter(2), rows))
        if all(map(_fold(story).__contains__, words)):
            hits.append(Hit(diary_id, number, story))
    return hits


def excerpt(story: str, query: str) -> tuple[str, str, str]:
    """What was found in a hit's story, as it is written there, between the words before and after it."""
    folded = _fold(story)
    words = _words(query)
    sought = whole if (whole := " ".join(words)) in folded else max(words, key=len)
    at = folded.index(sought)
    places = range(len(story) + 1)

    def folded_length(place: int) -> int:
        return len(_fold(story[:place]))

    start = bisect_right(places, at, key=folded_length) - 1
    end = bisect_left(places, at + len(sought), key=folded_length)
    while _ACCENTS.match(story, end):
        end += 1
    before = story[:start]
    after = story[end:]
    if len(before) > _BEFORE:
        before = "…" + before[-_BEFORE:].split(" ", 1)[-1]
    if len(after) > _AFTER:
        after = after[:_AFTER].rsplit(" ", 1)[0] + "…"
    return before, story[start:end], after
