"""What each play of a hand would do, in words. Every prompt of a burst comes through here, so it is kept lean."""

from collections.abc import Sequence
from functools import cache, lru_cache

from engine.cards import JOKER, RANK, Card
from engine.dark_diaries.resolve import Resolution
from engine.dark_diaries.sheet import RESERVE, Sheet
from engine.events import Fact
from templates.wording import phrase, short_score

FULL_DETAIL = 2

EffectKey = tuple[str, bool, Fact, Fact, Fact, Fact]
"""An event less its card and its date, which leaves few enough that each is worded only once."""


def _effects(play: Resolution) -> dict[str, EffectKey]:
    """By source."""
    return {
        source: (kind, source in RANK, facts.get("suit"), facts.get("points"), facts.get("how"), facts.get("rule"))
        for source, kind, facts in play.effects
    }


@cache
def _worded(effect: EffectKey, brief: bool, detail: int) -> str:
    facts = dict(zip(("by_card", "suit", "points", "how", "rule"), effect[1:], strict=True))
    return phrase(f"ahead.{effect[0]}", brief, detail=detail, **facts)


def outcome(play: Resolution, brief: bool) -> str:
    effects = filter(None, [_worded(effect, brief, FULL_DETAIL) for effect in _effects(play).values()])
    return (", " if brief else " ").join(effects) or phrase("ahead.no_change", brief)


def leaves(play: Resolution, before: Sheet) -> str:
    """The reserves that would then read differently."""
    changed = [
        f"{short_score(RESERVE[suit])} {reserve.permanent}/{reserve.current}"
        for suit, reserve in play.reserves.items()
        if reserve is not (was := before.reserves[suit])
        and (reserve.permanent, reserve.current) != (was.permanent, was.current)
    ]
    return " ".join(changed) or "-"


Results = tuple[tuple[EffectKey, ...], ...]
"""The different things that a card may do in one part: the good card is resolved first, and can change the others."""


class ByCard:
    """For each card, what it does as the good one, as the bad one and as the discard."""

    def __init__(self, cards: Sequence[Card], plays: Sequence[Resolution]) -> None:
        found: dict[Card, tuple[dict[tuple[EffectKey, ...], None], ...]] = {card: ({}, {}, {}) for card in cards}
        for play in plays:
            effects = _effects(play)
            good = effects[play.positive]
            advantage = effects.get("advantage")
            cost = effects.get("sacrifice")
            found[play.positive][0][(good, advantage) if advantage else (good,)] = None
            found[play.negative][1][effects[play.negative],] = None
            found[play.discard][2][(cost,) if cost else ()] = None
        self._cards = [(card, *map(tuple, found[card])) for card in cards]
        self._pair = effects.get("acquisition")

    def lines(self, detail: int) -> str:
        lines = []
        for place, (card, good, bad, unused) in enumerate(self._cards, 1):
            does = "" if card == JOKER else f" {_either(good, detail)} / {_either(bad, detail)}{_cost(unused, detail)}"
            lines.append(f"{place}) {card}{does}")
        if self._pair:
            lines.append(phrase("prompt.pair", True, gain=_worded(self._pair, True, detail)))
        return "\n".join(lines)


@lru_cache(maxsize=8192)
def _either(results: Results, detail: int) -> str:
    worded = (", ".join(filter(None, (_worded(one, True, detail) for one in _summed(result)))) for result in results)
    return " or ".join(dict.fromkeys(words or phrase("ahead.no_change", True) for words in worded))


@cache
def _cost(results: Results, detail: int) -> str:
    cost = _either(results, detail)
    return "" if cost in ("", phrase("ahead.no_change", True)) else " " + phrase("prompt.unused", True, cost=cost)


def _summed(effects: tuple[EffectKey, ...]) -> tuple[EffectKey, ...]:
    """A card and Advantage that refresh the same reserve read as one effect."""
    match effects:
        case ("refreshed", _, suit, int(points), _, _), ("refreshed", _, same, _, _, _) if suit == same:
            return (("refreshed", True, suit, points + 1, None, None),)
    return effects
