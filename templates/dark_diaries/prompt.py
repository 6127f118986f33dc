"""The day's prompt: its questions, and what each card would really do to this sheet."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from textwrap import shorten

from engine.cards import JOKER, Card
from engine.dark_diaries import day
from engine.dark_diaries.day import DarkDiary
from engine.dark_diaries.resolve import Resolution
from engine.diary import Page
from engine.events import Event
from engine.memory import Asking
from templates import asking, gsm
from templates.dark_diaries import ledger, outlook, sparks
from templates.letter import Block, Letter
from templates.view import masthead
from templates.wording import card_name, phrase, say

_LEARNING_DAYS = 3
"""For so many days, a text spells out how to reply, and may take a segment more. The first two may take two."""
_FIRST_WEEK = 7
_SEGMENTS = 3
_SEGMENT = gsm.TWO_SEGMENTS // 2
_TRIMMINGS = ((2, 2), (1, 2), (1, 1), (0, 1), (0, 0))
"""The detail of the cards, and how much is kept of the news."""
_SHORT_QUOTE = 60
_SPAN_HAND = 2
"""The hand whose prompt says how a diary goes, and what ends it."""
_HANDS_TO_NAME_IT = 3
"""For so many hands from the joker, a prompt asks for a name."""
_AFTER_THE_QUESTION = ("returned", "carried", "offer.lapsed", "meet.nobody_came")
"""News that is no part of the story."""


def heading(page: Page) -> str:
    return phrase("page.final") if page.final else phrase("page.day", number=page.number)


def is_first_week(page: Page) -> bool:
    """A newcomer is spared the sub-rules, unless they ask with CARDS or COMMANDS."""
    return page.hand <= _FIRST_WEEK


def is_learning(page: Page) -> bool:
    return page.number <= _LEARNING_DAYS


def usual_detail(page: Page) -> int:
    """How fully a mail or a receipt words an effect."""
    return outlook.FULL_DETAIL if is_first_week(page) else outlook.EXACT


def letter(diary: DarkDiary, news: Sequence[Event], brief: bool) -> Letter:
    chosen = sparks.chosen(diary)
    if brief:
        return Letter("", _final_text(diary, news, chosen) if diary.ended else _text(diary, news, chosen))
    page = diary.page
    subject, blocks = masthead(heading(page), diary)
    scene = [told for told in news if told.kind not in _AFTER_THE_QUESTION and "line" not in told.facts]
    blocks.append(Block("text", _told(diary, (replace(told, parts=()) for told in scene), False)))
    if diary.ended:
        blocks += [*ending(diary, chosen), Block("cards", rows=tuple((card, card_name(card)) for card in page.cards))]
    else:
        blocks += _lead(diary, news, chosen)
        blocks.append(Block("text", _lines(say(told) for told in news if told.kind in _AFTER_THE_QUESTION[1:])))
        blocks.append(Block("text", _span(diary)))
        blocks += _daily_hand(diary, chosen) if page.cards else [Block("text", own_cards(diary, False))]
        blocks.append(Block("note", _lines((*map(_outcome, scene), _bonus_hint(diary, False)))))
        state = [phrase("prompt.strained")] if _is_strained(diary) else []
        back = (say(told) for told in news if told.kind == "returned")
        blocks.append(Block("note", " ".join((*state, *back, ledger.whole(page.scores)))))
    return Letter(subject, tuple(block for block in blocks if block.text or block.rows))


def _told(diary: DarkDiary, news: Iterable[Event], brief: bool) -> str:
    has_respite = not diary.character.paper_pace and JOKER in diary.page.cards
    return _lines(
        f"{say(told, brief)} {phrase('joker.respite', brief)}"
        if told.kind == "joker.strained" and has_respite
        else say(told, brief)
        for told in news
    )


def _outcome(told: Event) -> str:
    """What another player's cards did to them, which is small print."""
    effects = tuple(filter(None, map(say, told.parts)))
    return phrase("echo.outcome", name=told.facts["name"], effects=effects) if effects else ""


def _lead(diary: DarkDiary, news: Sequence[Event], chosen: Asking) -> list[Block]:
    """The page's first question, under the words that it is about."""
    slot = sparks.lead(diary, chosen.questions)
    blocks = [
        Block("quote", str(told.facts["line"]), ((phrase("echo.lent", name=told.facts["name"]),),))
        for told in news
        if "line" in told.facts
    ]
    if chosen.quote and (slot.endswith(sparks.ECHO) or diary.page.hand == 1):
        blocks.append(asking.quoted(diary, chosen.quote, heading))
    blocks.append(Block("spark", _leading(diary, chosen, slot)))
    if _wants_a_name(diary):
        blocks.append(Block("text", phrase("prompt.name_it")))
    return blocks


def _leading(diary: DarkDiary, chosen: Asking, slot: str) -> str:
    """While life is Strained, even a page that is built on another's line must be sinister."""
    question = chosen.questions.get(slot, "")
    return f"{question} {phrase('prompt.sinister')}" if slot == sparks.LENT and _is_strained(diary) else question


def ending(diary: DarkDiary, chosen: Asking) -> list[Block]:
    """What asks for the final page, by mail."""
    opening = diary.memory.opening
    return [
        *([asking.quoted(diary, opening, heading)] if opening else []),
        Block("spark", chosen.questions.get(sparks.FINAL, "")),
        Block("spark", chosen.questions.get(sparks.PARTING, "")),
        Block("text", phrase("final.ask")),
    ]


def texted_endings(diary: DarkDiary, chosen: Asking) -> list[str]:
    """The same by text, the fullest first."""
    asked = _lines((chosen.questions.get(sparks.FINAL, ""), phrase("final.ask", True)))
    opening = diary.memory.opening
    if opening and gsm.survives(opening.text):
        return [_lines((_inline(asking.quoted(diary, opening, heading)), asked)), asked]
    return [asked]


def example(page: Page) -> str:
    return " ".join([card for card in page.cards if card != JOKER][:2])


def own_cards(diary: DarkDiary, brief: bool) -> str:
    return phrase("drew.needed_calm" if day.in_respite(diary) else "drew.needed", brief)


def hand(diary: DarkDiary, chosen: Asking) -> list[Block]:
    """The cards with their questions, and exactly what every play would do."""
    return [*_faces(diary.page, chosen), _choices(day.plays(diary), outlook.EXACT)]


def _daily_hand(diary: DarkDiary, chosen: Asking) -> list[Block]:
    """Plain text has no links to offer, so there a line for each card stands in for the plays."""
    page = diary.page
    plays = day.plays(diary)
    detail = usual_detail(page)
    by_card = _lines((phrase("prompt.by_card"), outlook.ByCard(page.cards, plays, is_first_week(page)).lines(detail)))
    return [*_faces(page, chosen), replace(_choices(plays, detail), plain=by_card)]


def _faces(page: Page, chosen: Asking) -> list[Block]:
    return [
        Block("text", _pick(page, False)),
        Block("cards", rows=tuple(_face(card, chosen) for card in page.cards)),
        Block("text", phrase("prompt.how", example=example(page))),
    ]


def _choices(plays: Sequence[Resolution], detail: int) -> Block:
    rows = tuple((f"{play.positive} {play.negative}", outlook.outcome(play, detail)) for play in plays)
    return Block("choices", _lines((outlook.pair(plays[0]), phrase("prompt.plays"))), rows)


def _pick(page: Page, brief: bool) -> str:
    is_new_to_it = page.hand == 1 and (is_learning(page) or not brief)
    return phrase("prompt.first", brief, card=example(page).split()[0]) if is_new_to_it else phrase("prompt.pick")


def _face(card: Card, chosen: Asking) -> tuple[str, ...]:
    if card == JOKER:
        return card, card_name(card), phrase("prompt.joker")
    asked = ((way, chosen.questions.get(sparks.card_slot(card, way))) for way in (sparks.GOOD, sparks.BAD))
    return card, card_name(card), *(f"{phrase(f'prompt.{way}')} {question}" for way, question in asked if question)


def _is_strained(diary: DarkDiary) -> bool:
    return diary.character.sheet.state == "strained"


def _wants_a_name(diary: DarkDiary) -> bool:
    is_new = (day.hands_since_joker(diary) or 0) < _HANDS_TO_NAME_IT
    return _is_strained(diary) and is_new and not diary.dread


def _span(diary: DarkDiary) -> str:
    character = diary.character
    is_usual = not (character.long_pace or character.paper_pace or character.strained_on)
    return phrase("prompt.span") if diary.page.hand == _SPAN_HAND and is_usual else ""


def _bonus_hint(diary: DarkDiary, brief: bool) -> str:
    return phrase("prompt.bonus", brief) if diary.character.sheet.bonuses else ""


def _final_text(diary: DarkDiary, news: Sequence[Event], chosen: Asking) -> tuple[Block, ...]:
    page = diary.page
    told = _told(diary, _texted_news(news, 0), True)
    head = f"{heading(page)}, {diary.name}: {' '.join(page.cards)}. {told}"
    texts = [gsm.transliterate(f"{head}\n{asked}") for asked in texted_endings(diary, chosen)]
    return (Block("text", next((text for text in texts if gsm.segments(text) <= _SEGMENTS), texts[-1])),)


def _text(diary: DarkDiary, news: Sequence[Event], chosen: Asking) -> tuple[Block, ...]:
    """The fullest wording that fits. Detail is given up before the question is, and small print goes only if free."""
    page = diary.page
    may_teach = is_learning(page)
    is_first = page.number == 1
    mood = f" {phrase('prompt.mood')}" if _is_strained(diary) and JOKER not in page.cards else ""
    before = []
    if chosen.quote and page.hand == 1 and may_teach:
        # An heir's first text opens with the last keeper's last words, whatever they cost.
        quote = asking.quoted(diary, chosen.quote, heading)
        before = [Block("quote" if not gsm.survives(quote.text) else "text", _inline(quote))]
    asks = [phrase("prompt.name_it", True) if _wants_a_name(diary) else ""]
    small = [_bonus_hint(diary, True), *(say(told, True) for told in news if told.kind == "returned")]
    cards = outlook.ByCard(page.cards, day.plays(diary), is_first_week(page)) if page.cards else None
    if cards:
        (asks if may_teach else small).append(phrase("prompt.reply", example=example(page)))
    span = _span(diary)
    (asks if may_teach else small).append(span)
    key = [Block("text", phrase("prompt.letters"))] if cards and is_first else []
    day_name = heading(page)
    pick = _pick(page, True) if cards else own_cards(diary, True)
    most = _SEGMENTS + may_teach + (is_first or (may_teach and bool(span)))

    text = ""
    for question, detail, kept in _attempts(diary, chosen):
        told = f"{_told(diary, _texted_news(news, kept), True)}\n".lstrip() if news else ""
        head = f"{day_name}, {diary.name}{mood}." if kept else f"{day_name}{mood}."
        how = pick if detail > 0 or not cards else phrase("prompt.pick_bare")
        text = _lines((f"{head} {told}{how}", cards.lines(detail) if cards else "", question, *asks))
        # Counting segments is dear, so a text that is plainly too long is not counted.
        if len(text) <= most * _SEGMENT and gsm.segments(text := gsm.transliterate(text)) <= most:
            return *before, Block("text", text), *key, *(Block("note", line) for line in small if line)
    return *before, Block("text", gsm.transliterate(text)), *key


def _attempts(diary: DarkDiary, chosen: Asking) -> Iterator[tuple[str, int, int]]:
    """Ever shorter texts. What a card costs is the very last thing to go."""
    question = ""
    for question in _texted_questions(diary, chosen):
        for detail, kept in _TRIMMINGS:
            yield question, detail, kept
    yield question, outlook.BAREST, 0


def _texted_news(news: Sequence[Event], kept: int) -> list[Event]:
    """At 2, all of it; at 1, without another's scores; at 0, only the latest word of the jokers."""
    if not kept:
        return [told for told in news if told.kind.startswith("joker")][-1:]
    return [told if kept == 2 else replace(told, parts=()) for told in news if told.kind != "returned"]


def _texted_questions(diary: DarkDiary, chosen: Asking) -> Iterator[str]:
    """The text's one question, and then shorter ones for the rare hand that leaves it no room."""
    quote = chosen.quote
    slot = sparks.texted(diary, chosen.questions, not quote or gsm.survives(quote.text))
    question = _leading(diary, chosen, slot)
    if quote and slot == chosen.quote_slot and diary.page.hand > 1:
        for text in (quote.text, shorten(quote.text, _SHORT_QUOTE, placeholder="...")):
            yield f"{_inline(asking.quoted(diary, replace(quote, text=text), heading))} {question}"
    else:
        if is_learning(diary.page):
            yield _with_its_card(slot, question, "prompt.an_idea" if diary.page.number == 1 else "prompt.another_idea")
        yield _with_its_card(slot, question)
    of_cards = [_with_its_card(*asked) for asked in chosen.questions.items() if sparks.is_of_a_card(asked[0])]
    yield phrase("prompt.wrong") if _is_strained(diary) else min(of_cards, key=len, default="")


def _with_its_card(slot: str, question: str, lead: str = "prompt.if_card") -> str:
    if not (question and sparks.is_of_a_card(slot)):
        return question
    card, way = slot.split()
    return f"{phrase(lead, card=card, way=way)} {question}"


def _inline(quote: Block) -> str:
    return f'{quote.rows[0][0]}: "{quote.text}"'


def _lines(lines: Iterable[str]) -> str:
    return "\n".join(filter(None, lines))
