"""What a play would do, or did, in words. Every prompt of a burst comes through here, so it is kept lean."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache

from engine.cards import JOKER, Card
from engine.dark_diaries.resolve import Resolution
from engine.events import Event, Fact
from templates.wording import phrase

EXACT = 3
"""It tells a point that comes back from one that is gained."""
FULL_DETAIL = 2
BAREST = -1
"""For the rare hand whose every effect would not fit a text: only the good and the bad, and where to see the rest."""

Effect = tuple[str, Fact, Fact, Fact, Fact]
"""An event's kind, suit, points, mark and sub-rule. Without card and date, they are few enough to word only once."""
Effects = tuple[Effect, ...]
Told = tuple[str, str, dict[str, Fact]]
"""An event's source, kind and facts."""
Results = tuple[tuple[Effects, Card], ...]
"""The different things that a card may do in one part, each with a good card that leads to it."""


def _effects(told: Iterable[Told], for_a_newcomer: bool) -> dict[str, Effects]:
    """By source, leaving out those with nothing to act on. A newcomer hears only whether a mark helps or hurts."""
    return {
        source: (
            ("later", None, None, facts["how"], facts["rule"])
            if kind == "marked" and for_a_newcomer
            else (kind, facts.get("suit"), facts.get("points"), facts.get("how"), facts.get("rule")),
        )
        for source, kind, facts in told
        if not kind.startswith("no")
    }


@cache
def _worded(effects: Effects, detail: int) -> str:
    """A card and Advantage that raise the same reserve read as one effect."""
    match effects:
        case ("refreshed", suit, int(points), _, _), ("refreshed", same, _, _, _) if suit == same:
            return _worded((("refreshed", suit, points + 1, None, None),), detail)
        case ("gained", suit, _, _, _), ("refreshed", same, _, _, _) if suit == same:
            return _worded((("gained", suit, 2, None, None),), detail)
        case [(kind, suit, points, how, rule)]:
            return phrase(f"ahead.{kind}", detail=detail, suit=suit, points=points, how=how, rule=rule)
    rules_last = sorted(effects, key=lambda effect: effect[0] in ("marked", "later"))
    return (", and " if detail > 0 else ", ").join(_worded((effect,), detail) for effect in rules_last)


def _by_cause(effects: Mapping[str, Effects], parts: Mapping[str, Card], detail: int) -> list[str]:
    """A sentence for the pair and for each card, if it does anything. Advantage counts as the good card's doing."""
    causes = {
        "acquisition": effects.get("acquisition", ()),
        "positive": effects.get(parts["positive"], ()) + effects.get("advantage", ()),
        "negative": _cost_only(effects.get(parts["negative"], ())),
        "discard": effects.get("sacrifice", ()),
    }
    return [_caused(cause, parts.get(cause, ""), caused, detail) for cause, caused in causes.items() if caused]


@lru_cache(maxsize=8192)
def _caused(cause: str, card: Card, effects: Effects, detail: int) -> str:
    return phrase(f"cause.{cause}", card=card, suit=effects[0][1], effects=_worded(effects, detail))


def outcome(play: Resolution, detail: int = EXACT, *, with_pair: bool = False) -> str:
    """All that one play would do. A pair's gain is the same for every play, so a list of them says it once."""
    effects = _effects(play.effects, detail < EXACT)
    is_pair_left_out = not with_pair and bool(effects.pop("acquisition", ()))
    parts = {"positive": play.positive, "negative": play.negative, "discard": play.discard}
    sentences = _by_cause(effects, parts, detail)
    return " ".join(sentences) or phrase("ahead.no_more" if is_pair_left_out else "ahead.no_change")


def done(events: Iterable[Event], parts: Mapping[str, Card], detail: int) -> list[str]:
    """What a play did, in the words that its prompt used. Each of the events has a source."""
    effects = _effects(((str(told.facts["source"]), told.kind, told.facts) for told in events), detail < EXACT)
    return _by_cause(effects, parts, detail)


def pair(play: Resolution, detail: int = FULL_DETAIL) -> str:
    source, _, facts = play.effects[0]
    return phrase("ahead.pair", suit=facts["suit"], detail=detail) if source == "acquisition" else ""


class ByCard:
    """For each card, what it does as the good one, as the bad one and left unused."""

    def __init__(self, cards: Sequence[Card], plays: Sequence[Resolution], for_a_newcomer: bool = False) -> None:
        found: dict[Card, tuple[dict[Effects, Card], ...]] = {card: ({}, {}, {}) for card in cards if card != JOKER}
        for play in plays:
            effects = _effects(play.effects, for_a_newcomer)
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
            bare = [_line(card, good, bad, (), BAREST) for card, good, bad, _ in self._cards]
            return "\n".join((*bare, phrase("ahead.more")))
        lines = [_line(*card, detail) for card in self._cards]
        kinds = self._kinds_of_cost() if detail < FULL_DETAIL else set()
        week = phrase("ahead.week", any_forever="lost" in kinds) if "exhausted" in kinds else ""
        if closing := f"{week} {pair(self._play, detail)}".strip():
            lines.append(closing)
        return "\n".join(lines)

    def _kinds_of_cost(self) -> set[str]:
        costs = [effects for _, _, bad, unused in self._cards for effects in (*dict(bad), *unused)]
        return {effects[0][0] for effects in costs if effects}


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
        cost = phrase("ahead.perhaps", cost=cost, detail=detail)
    as_good = _worded(good, detail) or nothing
    return phrase("ahead.card", card=card, good=as_good, bad=as_bad, cost=cost, detail=detail)
