"""Finding words in stories.

The matching is done here because SQLite folds the case of ASCII alone, and PostgreSQL as its locale says.
"""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass

from anyascii import anyascii
from sqlalchemy import select

from engine.events import Event
from service.store import outline
from service.store.tables import PASSAGE_ORDER, passages
from service.store.work import Work

_ACCENTS = re.compile("[\u0300-\u036f]")
_OTHER_LATIN = re.compile("[\u00e6-\u024f\u1e00-\u1eff]")
"""Once accents are off, the letters such as ł, ø and œ, which are not built from plain ones."""
_BETWEEN_WORDS = re.compile(r"[\s,;，、]+")
_AROUND_A_WORD = "\"'‘“”„«»()[].:!?¿¡。！？-–—"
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
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()).replace("’", "'")
    return _OTHER_LATIN.sub(lambda letter: anyascii(letter[0]).lower(), bare)


def _words(query: str) -> list[str]:
    return [bare for word in _BETWEEN_WORDS.split(_fold(query)) if (bare := word.strip(_AROUND_A_WORD))]


def find(work: Work, diary_ids: Collection[int], query: str, say: Callable[[Event], str]) -> list[Hit]:
    """The pages whose story and scenes hold every word, newest first. `say` words a scene as the page shows it."""
    if not (words := _words(query)):
        return []
    live = (
        select(passages.c.diary_id, passages.c.number, passages.c.text)
        .where(passages.c.diary_id.in_(diary_ids), passages.c.struck_by.is_(None))
        .order_by(PASSAGE_ORDER)
    )
    texts = defaultdict(list)
    for diary_id, number, text in work.connection.execute(live).all():
        texts[diary_id, number].append(text)
    for diary_id, edge in outline.with_scenes(work, diary_ids):
        texts[diary_id, edge.number] += map(say, edge.scenes)
    hits = []
    for diary_id, number in sorted(texts, reverse=True):
        story = "\n".join(texts[diary_id, number])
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
