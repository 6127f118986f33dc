"""A Dark Diaries character, from an export that has no `engine`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from itertools import pairwise
from typing import Any

from engine.cards import JOKER
from engine.dark_diaries.sheet import RESERVE, SUB_RULES, WEEK, Bonus, Character, Mark, Reserve, Sheet
from engine.diary import Page
from templates.restoring import Restorer, whole

_SUIT = {name: suit for suit, name in RESERVE.items()}


class DarkDiariesRestorer(Restorer[Character]):
    scores = frozenset(_SUIT)

    def character(self, fields: Mapping[str, Any], pages: Sequence[Page]) -> Character:
        numbers = {name: fields["reserves"][name] for name in _SUIT}
        reserves = {
            _SUIT[name]: _reserve(name, whole(score["permanent"]), whole(score["current"]), pages)
            for name, score in numbers.items()
        }
        marks = {rule: fields["rules"][rule] for rule in SUB_RULES}
        bonuses = tuple(Bonus(_SUIT[one["reserve"]], date.fromisoformat(one["until"])) for one in fields["bonuses"])
        return Character(
            fields["class"],
            fields["capital"],
            Sheet(reserves, marks, bonuses, fields["state"]),
            strained_on=max((page.date for page in pages if JOKER in page.cards), default=None),
            own_deck=not (pages[-1].cards or pages[-1].final),
        )

    def keeper(self, pages: Sequence[Page]) -> Character:
        last = pages[-1].scores
        reserves = {suit: _reserve(name, last[name][0], last[name][1], pages) for name, suit in _SUIT.items()}
        marks: dict[str, Mark] = dict.fromkeys(SUB_RULES, "clear")
        return Character("", "", Sheet(reserves, marks, (), "shattered" if pages[-1].final else "steady"))

    def has_ended(self, character: Character) -> bool:
        return character.sheet.state == "shattered"

    def pages(self, character: Character, pages: Sequence[Page]) -> list[Page]:
        """A meeting can lift a strain on a day that is not recorded. So only the last strain is known to have held."""
        state = character.sheet.state
        jokers = [page.number for page in pages if JOKER in page.cards and not page.final]
        strained_from = jokers[-1] if jokers and state != "steady" else pages[-1].number + 1
        found = []
        for page in pages:
            is_last = page is pages[-1]
            mood = "strained" if page.number in jokers or page.number > strained_from else ""
            mood = "shattered" if page.final or (is_last and state == "shattered") else mood
            found.append(replace(page, mood=mood, played=bool(page.parts) or page.final or not is_last))
        return found


def _reserve(name: str, permanent: int, current: int, pages: Sequence[Page]) -> Reserve:
    """Each exhausted point is back a week after the page on which the shortfall last grew."""
    last = pages[-1].date
    shortfalls = [0, *(page.scores[name][0] - page.scores[name][1] for page in pages)]
    grown = zip(pages, pairwise(shortfalls), strict=True)
    back = [
        page.date + WEEK for page, (before, after) in grown for _ in range(after - before) if page.date + WEEK > last
    ]
    points = max(0, permanent - current)
    exhausted = sorted([*reversed(back), *[last + WEEK] * points][:points])
    return Reserve(permanent, tuple(exhausted), (last + WEEK,) * max(0, current - permanent))
