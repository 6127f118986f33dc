"""The day's prompt: what each card would really do to this sheet."""

from collections.abc import Iterator, Sequence

from engine.cards import JOKER, Card
from engine.dark_diaries import day
from engine.dark_diaries.day import DarkDiary
from engine.diary import Page
from engine.events import Event
from templates import gsm
from templates.dark_diaries import outlook, sparks
from templates.letter import Block, Letter
from templates.view import masthead, score_line
from templates.wording import card_name, phrase, say

_LEARNING_DAYS = 3
"""For so many pages, a text spells out how to reply."""


def heading(page: Page) -> str:
    return phrase("page.final") if page.final else phrase("page.day", number=page.number)


def letter(diary: DarkDiary, news: Sequence[Event], earlier: Block | None, brief: bool) -> Letter:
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
        blocks.append(Block("spark", f"{phrase('prompt.strained')} {sparks.sinister(diary)}"))
    if page.cards:
        blocks += [*hand(diary), Block("text", how_to_reply(page, False))]
    else:
        blocks.append(Block("text", phrase("drew.needed")))
    if earlier:
        blocks.append(earlier)
    blocks.append(Block("note", score_line(page.scores, False) + _bonus_hint(diary, False)))
    return Letter(subject, tuple(blocks))


def example(page: Page) -> str:
    return " ".join([card for card in page.cards if card != JOKER][:2])


def how_to_reply(page: Page, brief: bool) -> str:
    return f"{phrase('prompt.reply', brief)} {example(page)} {phrase('prompt.sample', brief)}"


def hand(diary: DarkDiary) -> list[Block]:
    """The cards with their sparks, and every play with its exact outcome."""
    faces = tuple(_face(diary, place, card) for place, card in enumerate(diary.page.cards, 1))
    return [
        Block("cards", rows=faces),
        Block("table", rows=(tuple(phrase("prompt.columns").split("|")), *_plays(diary))),
    ]


def _plays(diary: DarkDiary) -> list[tuple[str, str, str]]:
    sheet = diary.character.sheet
    return [
        (f"{play.positive} {play.negative}", outlook.outcome(play, False), outlook.leaves(play, sheet))
        for play in day.plays(diary)
    ]


def _face(diary: DarkDiary, place: int, card: Card) -> tuple[str, ...]:
    caption = f"{place}. {card_name(card)}"
    if card == JOKER:
        return card, caption, phrase("prompt.joker")
    good = sparks.for_card(diary, card, "positive")
    bad = sparks.for_card(diary, card, "negative")
    return card, caption, phrase("prompt.good", spark=good), phrase("prompt.bad", spark=bad)


def _bonus_hint(diary: DarkDiary, brief: bool) -> str:
    return "\n" + phrase("prompt.bonus", brief) if diary.character.sheet.bonuses else ""


def _text(diary: DarkDiary, news: Sequence[Event]) -> str:
    page = diary.page
    title = heading(page)
    named = f"{title}, {gsm.transliterate(diary.name)}"
    needed = gsm.transliterate(_lines(*(say(told, True) for told in news if told.kind not in ("returned", "carried"))))
    if diary.ended:
        ending = sparks.about("final", "sparks", page), phrase("final.ask", True)
        return _lines(f"{named}: {' '.join(page.cards)}.", needed, *ending)
    if not page.cards:
        return _lines(f"{named}.", needed, *_asks(diary), phrase("drew.needed", True))

    cards = outlook.ByCard(page.cards, day.plays(diary))
    key = phrase("prompt.key", True)
    extras = _lines(*(say(told, True) for told in news if told.kind == "returned")) + _bonus_hint(diary, True)
    replies = [phrase("prompt.reply_bare", True)]
    if page.number <= _LEARNING_DAYS:
        replies.insert(0, how_to_reply(page, True))
    # The fullest wording that fits two segments. Detail is given up before the question is.
    for detail in range(outlook.FULL_DETAIL, -1, -1):
        head = _lines(f"{named if detail else title}. {key}", cards.lines(detail), needed)
        room = gsm.TWO_SEGMENTS - gsm.units(head)
        if room > len(replies[-1]):
            for ask in _asks(diary):
                for tail in (_lines(extras.strip(), ask, replies[0]), *(f"{ask}\n{reply}" for reply in replies)):
                    if len(tail) < room and gsm.units(tail) < room:
                        return f"{head}\n{tail}"
    if any(told.facts.get("theirs") for told in news):
        # A shared line was texted when it was shared, so it can be left out here.
        return _text(diary, [told for told in news if not told.facts.get("theirs")])
    barest = _lines(head, phrase("prompt.sinister", True) if diary.character.sheet.state == "strained" else "")
    return _lines(barest, replies[-1]) if gsm.units(barest) + len(replies[-1]) < gsm.TWO_SEGMENTS else barest


def _asks(diary: DarkDiary) -> Iterator[str]:
    """What a text may ask, best first: while Strained something sinister, or else a spark that names the cast."""
    page = diary.page
    if diary.character.sheet.state == "strained":
        yield f"{phrase('prompt.strained', True)} {sparks.sinister(diary)}"
        return
    parts = ("positive", "negative")[:: 1 if page.number % 2 else -1]
    found = (sparks.for_card(diary, card, part) for card in page.cards if card != JOKER for part in parts)
    if diary.cast:
        named_first = sorted(found, key=lambda spark: not any(member.name in spark for member in diary.cast))
        found = (gsm.transliterate(spark) for spark in named_first)
    yield from found


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))
