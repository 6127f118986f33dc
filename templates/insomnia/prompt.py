"""The night's prompt: three troubles, and the exact chance of beating each."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from engine.cards import SUIT, Card
from engine.diary import Page
from engine.events import Event
from engine.insomnia import conflict, night, options
from engine.insomnia.character import InsomniaDiary
from engine.insomnia.sheet import Sheet
from templates import gsm
from templates.insomnia import sparks
from templates.insomnia.conflict import score_line
from templates.letter import Block, Letter
from templates.view import masthead
from templates.wording import phrase, say

_LEARNING_NIGHTS = 3
"""For so many pages, a prompt spells out how to reply."""


def heading(page: Page) -> str:
    return phrase("page.final") if page.final else phrase("insomnia.night", number=page.number)


def letter(diary: InsomniaDiary, news: Sequence[Event], earlier: Block | None, brief: bool) -> Letter:
    if brief:
        return Letter("", (Block("text", _text(diary, news)),))
    page = diary.page
    subject, blocks = masthead(heading(page), diary)
    if lines := [*map(say, news), *_sleeper(diary, news, False)]:
        blocks.append(Block("text", "\n".join(lines)))
    if page.cards:
        blocks += [*hand(diary), Block("text", reply(diary, False))]
        if page.number <= _LEARNING_NIGHTS:
            blocks.append(glossary(diary))
    else:
        blocks += _without_cards(diary, False)
    if earlier:
        blocks.append(earlier)
    return Letter(subject, (*blocks, Block("note", score_line(diary.character, False))))


def reply(diary: InsomniaDiary, brief: bool) -> str:
    return phrase("insomnia.prompt.reply", brief, card=diary.page.cards[0], awake=not diary.character.sheet.sleeper)


def _sleeper(diary: InsomniaDiary, news: Sequence[Event], brief: bool) -> list[str]:
    is_news = any(told.kind == "insomnia.woke" for told in news)
    is_owed = diary.character.sheet.sleeper and diary.page.cards and not is_news
    return [phrase("insomnia.prompt.sleeper", brief)] if is_owed else []


def _without_cards(diary: InsomniaDiary, brief: bool) -> list[Block]:
    sheet = diary.character.sheet
    page = diary.page
    if not sheet.crashed:
        return [Block("spark", sparks.after("table", page))]
    told = phrase("insomnia.prompt.crashed", brief, nights=sheet.out)
    return [Block("spark", sparks.after("crashed", page)), Block("text", told)]


def _pains(diary: InsomniaDiary) -> tuple[int, ...]:
    return tuple(night.pain(card, diary.character.dawn) for card in diary.page.cards)


@lru_cache(maxsize=16384)
def _chances(sheet: Sheet, hope: int, pain: int) -> dict[str, str]:
    """By the options as they are typed, the plain roll first. One that could not matter is left out."""
    ways = [""] if sheet.sleeper else ["", "push", "mad 2", *["minor"] * bool(sheet.exhaustion), "major", "major mad 2"]
    found = {way: conflict.odds(sheet, pain, options.read(way), hope) for way in ways + ["hope"] * bool(hope)}
    # Only what is certain reads as 100%.
    return {way: f"{100 if odds == 1 else min(99, max(1, round(odds * 100)))}%" for way, odds in found.items()}


def _columns(diary: InsomniaDiary) -> list[dict[str, str]]:
    return [_chances(diary.character.sheet, diary.character.pot.hope, pain) for pain in _pains(diary)]


def stakes(diary: InsomniaDiary) -> list[tuple[Card, int, str]]:
    """Each card, with its Pain and the chance of beating that on a plain roll."""
    chances = (column[""] for column in _columns(diary))
    return list(zip(diary.page.cards, _pains(diary), chances, strict=True))


def hand(diary: InsomniaDiary) -> list[Block]:
    """The troubles, and a table of chances."""
    cards = diary.page.cards
    columns = _columns(diary)
    faces = tuple(
        (
            card,
            f"{place}. {phrase('insomnia.prompt.frame', suit=SUIT[card])}",
            sparks.trouble(diary, card),
            phrase("insomnia.prompt.trouble", pain=pain, odds=column[""]),
        )
        for place, (card, pain, column) in enumerate(zip(cards, _pains(diary), columns, strict=True), 1)
    )
    rows = [(way or phrase("insomnia.prompt.plain"), *(column[way] for column in columns)) for way in columns[0]]
    return [Block("cards", rows=faces), Block("table", rows=((phrase("insomnia.prompt.chance"), *cards), *rows))]


def chances_text(diary: InsomniaDiary) -> str:
    lines = (
        f"{place}) {card} Pain {pain}: " + ", ".join(f"{way} {odds}".strip() for way, odds in column.items())
        for place, (card, pain, column) in enumerate(
            zip(diary.page.cards, _pains(diary), _columns(diary), strict=True), 1
        )
    )
    return "\n".join((phrase("insomnia.prompt.odds"), *lines))


def glossary(diary: InsomniaDiary) -> Block:
    character = diary.character
    talents = dict.fromkeys(("minor", "major"), character.exhaustion_talent) | {"power": character.madness_talent}
    rows = (
        (way, phrase(f"insomnia.rules.{way.split()[0]}", talent=talents.get(way)))
        for way in ("push", "mad 2", "minor", "major", "power", "hope")
    )
    return Block("table", rows=(tuple(phrase("insomnia.rules.columns").split("|")), *rows))


def _text(diary: InsomniaDiary, news: Sequence[Event]) -> str:
    """The fullest wording that fits two segments, or else the barest. The first night takes a third, to teach."""
    for text in map(gsm.transliterate, _wordings(diary, news)):
        if gsm.units(text) <= gsm.TWO_SEGMENTS:
            break
    is_first = diary.page.number == 1 and not news
    return f"{text}\n{phrase('insomnia.prompt.first_night')}" if is_first else text


def _wordings(diary: InsomniaDiary, news: Sequence[Event]) -> Iterator[str]:
    page = diary.page
    scores = score_line(diary.character, True)
    named = f"{heading(page)}, {diary.name}. {scores}"
    unnamed = f"{heading(page)}. {scores}"
    told = [*(say(one, True) for one in news if one.kind != "carried"), *_sleeper(diary, news, True)]
    if not page.cards:
        yield "\n".join((named, *told, *(block.text for block in _without_cards(diary, True))))
        if diary.character.seated:
            yield "\n".join((unnamed, *told))
        return

    def troubles(with_sparks: bool) -> Iterator[str]:
        for place, (card, pain) in enumerate(zip(page.cards, _pains(diary), strict=True), 1):
            spark = sparks.trouble(diary, card) if with_sparks else ""
            yield phrase("insomnia.prompt.trouble", True, place=place, card=card, pain=pain, spark=spark)

    full = [*told, *troubles(True)]
    bare_reply = phrase("insomnia.prompt.reply_bare")
    for ask in (reply(diary, True), bare_reply):
        yield "\n".join((named, *full, ask))
        yield "\n".join((unnamed, *full, ask))
    yield "\n".join((unnamed, *troubles(False), *told, bare_reply))
