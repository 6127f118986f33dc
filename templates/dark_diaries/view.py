"""Dark Diaries' receipts, sheets and pages."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from engine import cast
from engine.cards import JOKER, SUIT, SUITS
from engine.dark_diaries import day
from engine.dark_diaries.day import DarkDiary
from engine.dark_diaries.sheet import CAST_SUIT, KINDS, RESERVE, Character
from engine.diary import Page
from engine.events import Event
from templates.dark_diaries import ledger, outlook, prompt, receipt, setup, sparks, suggestions
from templates.letter import Block, Letter
from templates.view import Facts, Suggestion, View, score_facts, speech
from templates.wording import phrase, say

_CHANGE_THE_SCORES = {"boosted", "offer.paid", "offer.helped"}
_AFTER_A_MEETING = {
    "meet.echo": "meet.lend",
    "meet.bonus": "meet.use_bonus",
    "meet.asked": "meet.decide",
    "meet.asking": "meet.wait",
}
"""What the player can do about each outcome. It goes in the message, and not on the page."""


class DarkDiariesView(View[Character]):
    title = "Dark Diaries"

    def question(self, key: str, brief: bool) -> list[Block]:
        return setup.question(key, brief)

    def ask(self, diary: DarkDiary, news: Sequence[Event]) -> DarkDiary:
        return sparks.ask(diary, news)

    def answering(self, diary: DarkDiary, brief: bool) -> tuple[str, ...]:
        return sparks.answering(diary, brief)

    def cast_wanted(self, diary: DarkDiary) -> tuple[str, ...]:
        suits = [SUIT[card] for part, card in diary.page.parts.items() if part != "discard"]
        return tuple(kind for kind, suit in CAST_SUIT.items() if suit in suits and not cast.present(diary.cast, kind))

    def prompt(self, diary: DarkDiary, news: Sequence[Event], brief: bool) -> Letter:
        return prompt.letter(diary, news, brief)

    def tell(self, diary: DarkDiary, told: Event, brief: bool) -> list[Block]:
        if told.kind == "played":
            return receipt.blocks(sparks.ask(diary, ()), told, brief)
        if told.kind == "dealt":
            return list(prompt.letter(sparks.ask(diary, ()), (), brief).blocks)
        if "line" in told.facts:
            return [speech(told, brief, is_own=not told.facts.get("theirs"))]
        if told.kind == "met":
            return _meeting(diary, told, brief)
        blocks = [Block("text", say(told, brief))]
        if told.kind in _CHANGE_THE_SCORES:
            blocks += [*_scene_question(diary, told), Block("note", ledger.whole(diary.page.scores))]
        return blocks

    def opening(self, diary: DarkDiary) -> list[Block]:
        return [Block("text", ledger.whole(day.scores(diary.character.sheet)))]

    def needed(self, diary: DarkDiary, brief: bool) -> str:
        if diary.page.played:
            return ""
        if not diary.page.cards:
            return prompt.own_cards(diary, brief)
        hand = tuple(card for card in diary.page.cards if card != JOKER)
        return phrase("play.needed", brief, hand=hand, example=prompt.example(diary.page))

    def how_to_play(self, brief: bool) -> str:
        return phrase("how_to_play", brief)

    def suggestions(self, diary: DarkDiary) -> list[Suggestion]:
        return suggestions.of(diary)

    def cards(self, diary: DarkDiary, brief: bool) -> list[Block]:
        page = diary.page
        if page.played and not (diary.character.undo and page.parts):
            return [Block("text", phrase("diary.ended" if diary.ended else "page.closed", brief))]
        if not page.cards:
            return [Block("text", prompt.own_cards(diary, brief))]
        blocks = []
        if page.played:
            picked = phrase("play.already", brief, positive=page.parts["positive"], negative=page.parts["negative"])
            blocks.append(Block("text", picked))
        if not brief:
            return [*blocks, *prompt.hand(diary, sparks.chosen(diary))]
        plays = day.plays(diary)
        lines = (f"{play.positive} {play.negative}: {outlook.outcome(play)}" for play in plays)
        shown = filter(None, (phrase("play.hand", hand=page.cards), *lines, outlook.pair(plays[0])))
        return [Block("text", "\n".join(shown)), *blocks]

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
            for until, points in Counter(reserve.exhausted).items():
                lines.append(phrase("sheet.back", brief, suit=suit, points=points, until=until.isoformat()))
            lines += [phrase("sheet.boost", brief, suit=suit, until=until.isoformat()) for until in reserve.boosts]
        lines += [phrase("sheet.bonus", brief, suit=b.suit, until=b.until.isoformat()) for b in sheet.bonuses]
        if brief:
            return [Block("text", "\n".join((who, ledger.whole(day.scores(sheet)), *lines)))]
        rows = ((name.capitalize(), str(now), str(rested)) for name, (rested, now) in day.scores(sheet).items())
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
        meanings = ((kind.capitalize(), phrase(f"sub_rule.{kind}")) for kind in KINDS)
        return [
            Block("text", phrase("mark.intro")),
            Block("table", rows=(("Suit", *map(str.capitalize, KINDS)), *rows)),
            Block("note", phrase("mark.key")),
            Block("table", rows=(tuple(phrase("sub_rule.columns").split("|")), *meanings)),
        ]

    def changes(self, page: Page) -> tuple[str, ...]:
        return super().changes(page) or ((phrase("no_change"),) if page.parts else ())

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


def _scene_question(diary: DarkDiary, told: Event) -> list[Block]:
    question = sparks.chosen(sparks.ask(diary, ())).questions.get(sparks.slot_of(told))
    return [Block("spark", question)] if question else []


def _meeting(diary: DarkDiary, met: Event, brief: bool) -> list[Block]:
    (outcome,) = met.parts
    blocks = [] if brief else [Block("cards", rows=((str(met.facts["card"]), phrase("meet.card")),))]
    blocks += [Block("text", say(met, brief)), *_scene_question(diary, met)]
    if next_step := _AFTER_A_MEETING.get(outcome.kind):
        blocks.append(Block("text", phrase(next_step, brief, **outcome.facts)))
    if outcome.kind != "meet.echo":
        blocks.append(Block("note", phrase("meet.hint", brief, name=met.facts["name"])))
    return blocks
