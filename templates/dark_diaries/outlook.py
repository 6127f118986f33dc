"""What each play of a hand would do, in words. Every prompt of a burst comes through here, so it is kept lean."""

from collections.abc import Sequence
from functools import cache, lru_cache

from engine.cards import JOKER, Card
from engine.dark_diaries.resolve import Resolution
from engine.events import Fact
from templates.wording import phrase

EXACT = 3
"""It spells out a change to a sub-rule, which is otherwise only better or worse luck with a suit."""
FULL_DETAIL = 2
BAREST = -1
"""For the rare hand whose every effect would not fit a text: only the good and the bad, and where to see the rest."""

Effect = tuple[str, Fact, Fact, Fact, Fact]
"""An event's kind, suit, points, mark and sub-rule. Without card and date, they are few enough to word only once."""
Effects = tuple[Effect, ...]
Results = tuple[tuple[Effects, Card], ...]
"""The different things that a card may do in one part, each with a good card that leads to it."""


def _effects(play: Resolution) -> dict[str, Effects]:
    """By source, leaving out those with nothing to act on."""
    return {
        source: ((kind, facts.get("suit"), facts.get("points"), facts.get("how"), facts.get("rule")),)
        for source, kind, facts in play.effects
        if not kind.startswith("no")
    }


@cache
def _worded(effects: Effects, detail: int) -> str:
    """A card and Advantage that refresh the same reserve read as one effect."""
    match effects:
        case ("refreshed", suit, int(points), _, _), ("refreshed", same, _, _, _) if suit == same:
            return _worded((("refreshed", suit, points + 1, None, None),), detail)
        case [(kind, suit, points, how, rule)]:
            return phrase(f"ahead.{kind}", detail=detail, suit=suit, points=points, how=how, rule=rule)
    rules_last = sorted(effects, key=lambda effect: effect[0] == "marked")
    return ", and ".join(_worded((effect,), detail) for effect in rules_last)


def _sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."


def outcome(play: Resolution, detail: int = EXACT, *, with_pair: bool = False) -> str:
    """All that one play does. A pair's gain is the same for every play, so a list of them says it once."""
    effects = _effects(play)
    good = effects.get(play.positive, ()) + effects.get("advantage", ())
    bad = _cost_only(effects.get(play.negative, ()))
    sentences = [_sentence(_worded(part, detail)) for part in (good, bad) if part]
    if cost := effects.get("sacrifice"):
        sentences.append(_sentence(phrase("ahead.unused", card=play.discard, cost=_worded(cost, detail))))
    if with_pair and "acquisition" in effects:
        sentences.insert(0, pair(play, 1))
    return " ".join(sentences) or phrase("ahead.no_more" if "acquisition" in effects else "ahead.no_change")


def pair(play: Resolution, detail: int = FULL_DETAIL) -> str:
    source, _, facts = play.effects[0]
    return phrase("ahead.pair", suit=facts["suit"], detail=detail) if source == "acquisition" else ""


class ByCard:
    """For each card, what it does as the good one, as the bad one and left unused."""

    def __init__(self, cards: Sequence[Card], plays: Sequence[Resolution]) -> None:
        found: dict[Card, tuple[dict[Effects, Card], ...]] = {card: ({}, {}, {}) for card in cards if card != JOKER}
        for play in plays:
            effects = _effects(play)
            good = play.positive
            found[good][0][effects.get(good, ()) + effects.get("advantage", ())] = good
            found[play.negative][1][_cost_only(effects.get(play.negative, ()))] = good
            if play.discard != JOKER:
                found[play.discard][2][effects.get("sacrifice", ())] = good
        self._cards = [
            (card, next(iter(good)), _results(bad), tuple(unused)) for card, (good, bad, unused) in found.items()
        ]
        self._play = plays[0]

    def lines(self, detail: int) -> str:
        if detail == BAREST:
            bare = [_line(card, good, bad, (), 0) for card, good, bad, _ in self._cards]
            return "\n".join((*bare, phrase("ahead.more")))
        lines = [_line(*card, detail) for card in self._cards]
        week = phrase("ahead.week") if detail < FULL_DETAIL and self._exhausts() else ""
        if closing := f"{week} {pair(self._play, detail)}".strip():
            lines.append(closing)
        return "\n".join(lines)

    def _exhausts(self) -> bool:
        costs = [effects for _, _, bad, unused in self._cards for effects in (*dict(bad), *unused)]
        return any(effects[0][0] == "exhausted" for effects in costs if effects)


def _cost_only(effects: Effects) -> Effects:
    """To someone choosing a card, a dodge is only what it costs."""
    return (("exhausted", effects[0][1], 1, None, None),) if effects and effects[0][0] == "avoided" else effects


def _results(found: dict[Effects, Card]) -> Results:
    return tuple(found.items()) if len(found) > 1 else ((next(iter(found)), ""),)


@lru_cache(maxsize=16384)
def _line(card: Card, good: Effects, bad: Results, unused: tuple[Effects, ...], detail: int) -> str:
    nothing = phrase("ahead.nothing")
    as_bad = _worded(bad[0][0], detail) or nothing
    if (other := _worded(bad[-1][0], detail) or nothing) != as_bad:
        as_bad = phrase("ahead.unless", usual=as_bad, card=bad[-1][1], other=other, detail=detail)
    cost = _worded(max(unused, default=()), detail)
    if cost and len(unused) > 1:
        cost = phrase("ahead.perhaps", cost=cost)
    return phrase("ahead.card", card=card, good=_worded(good, detail) or nothing, bad=as_bad, cost=cost)
