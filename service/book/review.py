"""Looking back over a week: what changed, who has gone quiet, and one question. The same week gives the same words."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from functools import cache
from typing import NamedTuple

from engine.diary import Scores
from service.book import mentions
from service.book.model import Volume
from templates.wording import phrase, phrases

_MOST_QUIET = 3
_QUIET_AFTER = timedelta(days=5)


class Review(NamedTuple):
    changes: tuple[str, ...]
    question: str


def of(week: Volume, earlier: str, before: Scores, after: Scores, mood: str, minor: Sequence[str]) -> Review:
    """`week` holds only the week's pages. `earlier` and `mood` are from before them, and `minor` scores go unremarked.

    Only people whom a story had named by then are spoken of, so a week's link tells nothing of later ones.
    """
    seen, quiet = _seen_and_quiet(week, earlier)
    changes = [*_moods(week, mood.capitalize()), *_scores(before, after, minor)] or [phrase("week.unchanged")]
    if quiet:
        changes.append(phrase("week.quiet", names=tuple(quiet[:_MOST_QUIET]), more=len(quiet[_MOST_QUIET:])))
    return Review(tuple(changes), _question(week, seen, quiet))


def _seen_and_quiet(week: Volume, earlier: str) -> tuple[list[str], list[str]]:
    """The people who were named lately, and those who were named only before that."""
    written = [leaf for leaf in week.leaves if leaf.typed]
    people = [one for one in week.cast if one.kind == "person" and not (one.lost or one.gone or one.doubted)]
    if not (written and people):
        return [], []
    since = written[-1].date - _QUIET_AFTER
    lately = "\n".join([leaf.typed for leaf in written if leaf.date > since]).casefold()
    formerly = "\n".join([earlier, *(leaf.typed for leaf in written if leaf.date <= since)]).casefold()
    seen = [one.name for one in people if mentions.names(lately, one)]
    return seen, [one.name for one in people if one.name not in seen and mentions.names(formerly, one)]


def _moods(week: Volume, mood: str) -> Iterator[str]:
    for leaf in week.leaves:
        if leaf.mood != mood:
            yield phrase("week.mood", day=f"{leaf.date:%A}", name=week.name, mood=leaf.mood, was=mood)
            mood = leaf.mood


def _scores(before: Scores, after: Scores, minor: Sequence[str]) -> Iterator[str]:
    for name, now in after.items():
        was = before[name]
        if was == now or name in minor:
            continue
        if was[0] != now[0]:
            yield phrase("week.moved", score=name.capitalize(), was=was[0], now=now[0], left=now[-1])
        else:
            yield phrase("week.worn", score=name.capitalize(), whole=now[0], was=was[-1], left=now[-1])


def _question(week: Volume, seen: Sequence[str], quiet: Sequence[str]) -> str:
    """The kinds take turns, so that no two weeks running ask alike."""
    last = week.leaves[-1]
    if last.final:
        return phrase("week.ask.ended")
    number = (last.date - week.began).days // 7
    kind, names = (("plain", ()), ("quiet", quiet), ("seen", seen))[number % 3]
    if not names:
        return phrase(f"week.ask.plain.{number % _count('plain') + 1}")
    turn = number // 3
    return phrase(f"week.ask.{kind}.{turn % _count(kind) + 1}", name=names[turn % len(names)])


@cache
def _count(kind: str) -> int:
    return sum(key.startswith(f"week.ask.{kind}.") for key in phrases())
