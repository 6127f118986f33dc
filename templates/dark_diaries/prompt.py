"""The day's prompt: what each card would really do to this sheet."""

from collections.abc import Iterator, Sequence

from engine.cards import JOKER, Card
from engine.dark_diaries import day
from engine.dark_diaries.day import Notebook
from engine.dark_diaries.resolve import Resolution
from engine.diary import Page
from engine.events import Event
from templates import gsm
from templates.dark_diaries import sparks
from templates.letter import Block, Letter
from templates.view import masthead, score_line
from templates.wording import card_name, phrase, say

_LEARNING_DAYS = 3
"""For so many pages, a text spells out how to reply."""


def heading(page: Page) -> str:
    return phrase("page.final") if page.final else phrase("page.day", number=page.number)


def letter(diary: Notebook, news: Sequence[Event], earlier: Block | None, brief: bool) -> Letter:
    if brief:
        return Letter("", (Block("text", _text(diary, news)),))
    page = diary.page
    subject, blocks = masthead(heading(page), diary)
    if news:
        blocks.append(Block("text", "\n".join(say(told) for told in news)))
    if diary.ended:
        faces = Block("cards", rows=tuple((card, card_name(card)) for card in page.cards))
        blocks += [faces, Block("spark", sparks.about("final", "sparks", page)), Block("text", phrase("final.ask"))]
        return Letter(subject, tuple(blocks))
    if diary.character.sheet.state == "strained":
        blocks.append(Block("spark", phrase("prompt.strained", turn=sparks.sinister(diary))))
    if page.cards:
        blocks += [*hand(diary), Block("text", phrase("prompt.reply", example=example(page)))]
    else:
        blocks.append(Block("text", phrase("drew.needed")))
    if earlier:
        blocks.append(earlier)
    blocks.append(Block("note", score_line(page.scores, False) + _bonus_hint(diary, False)))
    return Letter(subject, tuple(blocks))


def example(page: Page) -> str:
    return " ".join([card for card in page.cards if card != JOKER][:2])


def hand(diary: Notebook) -> list[Block]:
    """The cards with their sparks, and every play with its exact outcome."""
    faces = tuple(_face(diary, place, card) for place, card in enumerate(diary.page.cards, 1))
    return [
        Block("cards", rows=faces),
        Block("table", rows=(tuple(phrase("prompt.columns").split("|")), *plays(diary))),
    ]


def plays(diary: Notebook) -> list[tuple[str, str, str]]:
    """For each play: its cards, what happens, and the reserves that would then read differently."""
    now = diary.page.scores.items()
    return [
        (
            f"{play.positive} {play.negative}",
            outcome(play.events),
            score_line({name: n for name, n in day.scores(play.sheet).items() if (name, n) not in now}, True) or "-",
        )
        for play in day.plays(diary)
    ]


def outcome(events: Sequence[Event]) -> str:
    return " ".join(filter(None, (say(told, False, "ahead.") for told in events))) or phrase("ahead.no_change")


def _face(diary: Notebook, place: int, card: Card) -> tuple[str, ...]:
    caption = f"{place}. {card_name(card)}"
    if card == JOKER:
        return card, caption, phrase("prompt.joker")
    good, bad = sparks.for_card(diary, card, "positive"), sparks.for_card(diary, card, "negative")
    return card, caption, phrase("prompt.good", spark=good), phrase("prompt.bad", spark=bad)


def _bonus_hint(diary: Notebook, brief: bool) -> str:
    return "\n" + phrase("prompt.bonus", brief) if diary.character.sheet.bonuses else ""


def _text(diary: Notebook, news: Sequence[Event]) -> str:
    """The fullest wording that fits two segments, or else the barest."""
    for text in map(gsm.transliterate, _wordings(diary, news)):
        if gsm.units(text) <= gsm.TWO_SEGMENTS:
            break
    return text


def _wordings(diary: Notebook, news: Sequence[Event]) -> Iterator[str]:
    page = diary.page
    title = heading(page)
    named = f"{title}, {diary.name}"
    needed = [say(told, True) for told in news if told.kind not in ("returned", "carried")]
    strained = diary.character.sheet.state == "strained"
    if diary.ended:
        ending = [sparks.about("final", "sparks", page), phrase("final.ask", True)]
        yield _lines(f"{named}: {' '.join(page.cards)}.", *needed, *ending)
        return
    if strained:
        asks = [phrase("prompt.strained", True, turn=sparks.sinister(diary)), phrase("prompt.sinister", True)]
    else:
        asks = [*_sparks_in_turn(diary), ""]
    if not page.cards:
        yield _lines(f"{named}.", *needed, asks[0], phrase("drew.needed", True))
        return

    every, key = day.plays(diary), phrase("prompt.key", True)
    bare_reply = phrase("prompt.reply_bare", True)
    replies = [phrase("prompt.reply", True, example=example(page))] if page.number <= _LEARNING_DAYS else []
    returned = _lines(*(say(told, True) for told in news if told.kind == "returned"))
    extras = (returned + _bonus_hint(diary, True)).strip()
    for detail in (2, 1, 0):
        head = _lines(f"{named if detail else title}. {key}", *_card_lines(page.cards, every, detail), *needed)
        if extras:
            yield _lines(head, extras, asks[0], *replies or [bare_reply])
        for ask in asks[:-1]:
            for reply in (*replies, bare_reply):
                yield _lines(head, ask, reply)
    yield _lines(head, asks[-1], bare_reply)
    yield _lines(head, asks[-1])


def _sparks_in_turn(diary: Notebook) -> list[str]:
    """The hand's sparks, those that name the cast first."""
    page = diary.page
    parts = ("positive", "negative")[:: 1 if page.number % 2 else -1]
    found = [sparks.for_card(diary, card, part) for card in page.cards if card != JOKER for part in parts]
    return sorted(found, key=lambda spark: not any(member.name in spark for member in diary.cast))


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))


def _card_lines(cards: Sequence[Card], every: list[Resolution], detail: int) -> Iterator[str]:
    """For each card, what it does as the good one, the bad one and the discard.

    The good card is resolved first and may change what the others do. Then both results are given.
    """
    good: dict[Card, dict[str, None]] = {card: {} for card in cards}
    bad: dict[Card, dict[str, None]] = {card: {} for card in cards}
    unused: dict[Card, dict[str, None]] = {card: {} for card in cards}
    for play in every:
        by_source = {told.facts["source"]: say(told, True, "ahead.", detail=detail) for told in _summed(play.events)}
        good[play.positive][", ".join(filter(None, (by_source[play.positive], by_source.get("advantage"))))] = None
        bad[play.negative][by_source[play.negative]] = None
        unused[play.discard][by_source.get("sacrifice", "")] = None
    nothing = phrase("ahead.no_change", True)
    for place, card in enumerate(cards, 1):
        if card == JOKER:
            yield f"{place}) {card}"
            continue
        as_good, as_bad = (" or ".join(result or nothing for result in part[card]) for part in (good, bad))
        cost = " or ".join(result or nothing for result in unused[card]) if any(unused[card]) else ""
        yield f"{place}) {card} {as_good} / {as_bad}" + (" " + phrase("prompt.unused", True, cost=cost) if cost else "")
    if pair := by_source.get("acquisition"):
        yield phrase("prompt.pair", True, gain=pair)


def _summed(events: list[Event]) -> list[Event]:
    """A card and Advantage that refresh the same reserve read as one effect."""
    refreshes = [told for told in events if told.kind == "refreshed"]
    if len(refreshes) < 2 or refreshes[0].facts["suit"] != refreshes[1].facts["suit"]:
        return events
    card, advantage = refreshes
    both = Event(card.kind, card.facts | {"points": int(str(card.facts["points"])) + 1})
    return [both if told is card else told for told in events if told is not advantage]
