"""Dark Diaries' receipts, sheets and pages."""

from collections.abc import Sequence
from typing import Any

from engine.cards import SUITS
from engine.dark_diaries import day
from engine.dark_diaries.day import DarkDiary
from engine.dark_diaries.sheet import KINDS, RESERVE, Character
from engine.diary import Page
from engine.events import Event
from templates.dark_diaries import outlook, prompt, setup, sparks
from templates.letter import Block, Letter
from templates.view import Facts, View, score_facts, score_line, speech
from templates.wording import phrase, say, short_date

_ROOM = 160 - len("Filed.\n\n")
"""What a receipt and its spark may take of one segment."""
_CHANGE_THE_SCORES = {"boosted", "offer.paid", "offer.helped"}


class DarkDiariesView(View[Character]):
    title = "Dark Diaries"
    play_form = "plays/dark-diaries.html"

    def question(self, key: str, brief: bool) -> list[Block]:
        return setup.question(key, brief)

    def prompt(self, diary: DarkDiary, news: Sequence[Event], earlier: Block | None, brief: bool) -> Letter:
        return prompt.letter(diary, news, earlier, brief)

    def tell(self, diary: DarkDiary, told: Event, brief: bool) -> list[Block]:
        if told.kind == "played":
            return _receipt(diary, told, brief)
        if told.kind == "dealt":
            return list(prompt.letter(diary, (), None, brief).blocks)
        if "line" in told.facts:
            return [speech(told, brief, is_own=not told.facts.get("theirs"))]
        blocks = [Block("text", say(told, brief))]
        if told.kind == "met":
            scene = sparks.about("meeting", str(told.facts["row"]), diary.page, str(told.facts["name"]))
            card = [] if brief else [Block("cards", rows=((str(told.facts["card"]), phrase("meet.card")),))]
            return [*card, *blocks, Block("spark", scene), Block("note", phrase("meet.hint", brief))]
        if told.kind in _CHANGE_THE_SCORES:
            blocks.append(Block("text", score_line(diary.page.scores, brief)))
        return blocks

    def needed(self, diary: DarkDiary, brief: bool) -> str:
        if diary.page.played:
            return ""
        if not diary.page.cards:
            return phrase("drew.needed", brief)
        return phrase("play.needed", brief, hand=diary.page.cards, example=prompt.example(diary.page))

    def how_to_play(self, brief: bool) -> str:
        return phrase("how_to_play", brief)

    def cards(self, diary: DarkDiary, brief: bool) -> list[Block]:
        page = diary.page
        if page.played and not (diary.character.undo and page.parts):
            return [Block("text", phrase("diary.ended" if diary.ended else "page.closed", brief))]
        if not page.cards:
            return [Block("text", phrase("drew.needed", brief))]
        if page.played:
            now = phrase("play.already", brief, positive=page.parts["positive"], negative=page.parts["negative"])
        else:
            now = prompt.how_to_reply(page, brief)
        if not brief:
            return [*prompt.hand(diary), Block("text", now)]
        lines = (f"{play.positive} {play.negative}: {outlook.outcome(play, True)}" for play in day.plays(diary))
        return [Block("text", "\n".join((phrase("play.hand", hand=page.cards), *lines))), Block("note", now)]

    def sheet(self, diary: DarkDiary, brief: bool) -> list[Block]:
        character = diary.character
        sheet = diary.character.sheet
        who = phrase(
            "sheet.who",
            name=diary.name,
            social_class=character.social_class,
            capital=character.capital,
            state=sheet.state,
        )
        lines = []
        for suit, reserve in sheet.reserves.items():
            if reserve.exhausted:
                lines.append(phrase("sheet.back", brief, suit=suit, days=tuple(map(short_date, reserve.exhausted))))
            lines += [phrase("sheet.boost", brief, suit=suit, until=until.isoformat()) for until in reserve.boosts]
        lines += [phrase("sheet.bonus", brief, suit=b.suit, until=b.until.isoformat()) for b in sheet.bonuses]
        if brief:
            return [Block("text", "\n".join((who, score_line(day.scores(sheet), True), *lines)))]
        rows = ((name.capitalize(), *map(str, numbers)) for name, numbers in day.scores(sheet).items())
        table = Block("table", rows=(tuple(phrase("sheet.columns").split("|")), *rows))
        return [Block("heading", who), table, Block("text", "\n".join(lines))]

    def rules(self, diary: DarkDiary, brief: bool) -> list[Block]:
        marks = diary.character.sheet.marks
        if brief:
            marked = {
                mark: tuple(rule for rule in marks if marks[rule] == mark) for mark in ("highlight", "pencil", "pen")
            }
            return [Block("text", phrase("sheet.marks", True, **marked))]
        rows = [(suit.capitalize(), *(phrase(f"mark.{marks[f'{suit} {kind}']}") for kind in KINDS)) for suit in SUITS]
        table = Block("table", rows=(("Suit", *map(str.capitalize, KINDS)), *rows))
        return [table, Block("note", phrase("mark.key")), _glossary()]

    def heading(self, page: Page) -> str:
        return prompt.heading(page)

    def facts(self, diary: DarkDiary) -> Facts:
        character = diary.character
        return (
            ("Class", character.social_class.title()),
            ("Capital", character.capital.title()),
            ("Life", character.sheet.state.title()),
            *score_facts(day.scores(character.sheet)),
        )

    def marks(self, diary: DarkDiary) -> Facts:
        return tuple(diary.character.sheet.marks.items())

    def data(self, diary: DarkDiary) -> dict[str, Any]:
        character = diary.character
        sheet = diary.character.sheet
        return {
            "state": sheet.state,
            "class": character.social_class,
            "capital": character.capital,
            "reserves": {name: {"permanent": n[0], "current": n[1]} for name, n in day.scores(sheet).items()},
            "rules": sheet.marks,
            "bonuses": [{"reserve": RESERVE[b.suit], "until": b.until.isoformat()} for b in sheet.bonuses],
        }


def _glossary() -> Block:
    rows = ((kind.capitalize(), phrase(f"sub_rule.{kind}")) for kind in KINDS)
    return Block("table", rows=(tuple(phrase("sub_rule.columns").split("|")), *rows))


def _receipt(diary: DarkDiary, played: Event, brief: bool) -> list[Block]:
    page = diary.page
    blocks = (
        []
        if brief
        else [Block("cards", rows=tuple((card, phrase(f"play.{part}")) for part, card in page.parts.items()))]
    )
    lines = [*filter(None, (say(told, brief) for told in played.parts)), score_line(page.scores, brief)]
    blocks.append(Block("text", (" " if brief else "\n").join(lines)))
    for told in played.parts:
        if told.kind == "avoided":
            spark = sparks.about("avoid", str(told.facts["suit"]), page)
            is_tight = brief and len(blocks[0].text) + len(spark) > _ROOM
            blocks.append(Block("spark", phrase("play.avoided") if is_tight else spark))
        elif told.kind == "cast.lost":
            blocks.append(Block("spark", sparks.about("lost", str(told.facts["kind"]), page, str(told.facts["name"]))))
    if diary.ended:
        blocks += [Block("spark", sparks.about("final", "sparks", page)), Block("text", phrase("final.ask", brief))]
    blocks.append(Block("note", phrase("play.change", brief, choices=played.facts["choices"])))
    if brief and (until := next((told.facts["until"] for told in played.parts if "until" in told.facts), None)):
        blocks.insert(1, Block("note", phrase("play.back", until=until)))
    return blocks
