"""Insomnia's receipts, sheets and pages."""

from collections.abc import Sequence
from typing import Any

from engine import cast
from engine.cards import SUIT
from engine.diary import Page
from engine.events import Event
from engine.grammar import Reading
from engine.insomnia import choosing, night
from engine.insomnia.character import Character, InsomniaDiary, scores
from engine.insomnia.conflict import RESPONSE_KINDS
from templates.insomnia import conflict, prompt, sparks, suggestions
from templates.letter import Block, Letter
from templates.view import Facts, Suggestion, View
from templates.wording import phrase, say

_CAST_KIND = {"hearts": "person", "spades": "object", "diamonds": "ability"}


class InsomniaView(View[Character]):
    title = "Insomnia"
    premise = "insomnia.premise"
    scenes_heading = "At the table"
    prompt_segments = 2
    receipt_segments = 3
    uncharted = ("discipline", "responses", "despair", "hope")

    def question(self, key: str, brief: bool) -> list[Block]:
        blocks = [Block("text", phrase(f"insomnia.ask.{key}", brief))]
        if key == "responses" and not brief:
            rows = tuple((kind.upper(), phrase(f"insomnia.ask.{kind}")) for kind in RESPONSE_KINDS)
            blocks.append(Block("choices", rows=rows))
        if key == "awake":
            blocks.append(Block("note", phrase("insomnia.ask.gm")))
        return blocks

    def ask(self, diary: InsomniaDiary, news: Sequence[Event]) -> InsomniaDiary:
        return sparks.ask(diary)

    def answering(self, diary: InsomniaDiary, brief: bool) -> tuple[str, ...]:
        return sparks.answering(diary, brief)

    def cast_wanted(self, diary: InsomniaDiary) -> tuple[str, ...]:
        kind = _CAST_KIND.get(SUIT.get(diary.page.parts.get("faced", ""), ""))
        return (kind,) if kind and not cast.present(diary.cast, kind) else ()

    def prompt(self, diary: InsomniaDiary, news: Sequence[Event], brief: bool) -> Letter:
        return prompt.letter(diary, news, brief)

    def tell(self, diary: InsomniaDiary, told: Event, brief: bool) -> list[Block]:
        if told.kind == "insomnia.played":
            return conflict.receipt(diary, told, brief)
        if told.kind == "insomnia.played_unasked":
            # The next prompt follows at once, and closes this page to its choices and its question.
            return conflict.receipt(diary, told, brief, asks=diary.ended)
        blocks = conflict.account(told, brief)
        if told.kind == "insomnia.changed":
            return blocks + conflict.aftermath(diary, told, brief)
        if told.kind == "insomnia.hope.spent":
            blocks.append(Block("text", conflict.score_line(diary.character, brief)))
            if told.facts["on"] == "discipline":
                blocks.append(Block("spark", sparks.chosen(diary).get("after reflection", "")))
        return blocks

    def reread(self, diary: InsomniaDiary, text: str, reading: Reading) -> Reading:
        if not (diary.page.cards and diary.hand_is_seen):
            return reading
        troubles = {card: trouble for card, (_, trouble) in sparks.troubles(diary).items()}
        return choosing.read(text, diary.page, troubles, reading)

    def needed(self, diary: InsomniaDiary, brief: bool) -> str:
        return "" if diary.page.played else phrase("insomnia.play.needed", brief, hand=diary.page.cards)

    def how_to_play(self, brief: bool) -> str:
        return phrase("insomnia.how_to_play", brief)

    def suggestions(self, diary: InsomniaDiary) -> list[Suggestion]:
        return list(suggestions.own(diary))

    def options(self, diary: InsomniaDiary) -> list[Suggestion]:
        return list(suggestions.extras(diary))

    def cards(self, diary: InsomniaDiary, brief: bool) -> list[Block]:
        if diary.page.played:
            return [Block("text", say(night.why_closed(diary).event, brief))]
        if brief:
            return [Block("text", prompt.chances_text(diary)), Block("note", prompt.reply(diary, True))]
        return [prompt.troubles(diary), prompt.chances(diary), Block("text", prompt.reply(diary, False))]

    def rules(self, diary: InsomniaDiary, brief: bool) -> list[Block]:
        text = Block("text", phrase("insomnia.rules.text", brief, goal=night.DAWN))
        return [text] if brief or diary.character.is_gm else [text, prompt.extras(diary)]

    def heading(self, page: Page) -> str:
        return sparks.heading(page)

    def changes(self, page: Page) -> tuple[str, ...]:
        return tuple(filter(None, (say(told) for told in page.events if told.kind != conflict.DICE)))

    def dice(self, page: Page) -> tuple[tuple[str, ...], ...]:
        """A night at a table may hold several rolls. Those after the first are numbered."""
        rolls = (conflict.dice_rows(told) for told in page.events if told.kind == conflict.DICE)
        return tuple(
            (label if number == 1 else f"{label} ({number})", *rest)
            for number, rows in enumerate(rolls, 1)
            for label, *rest in rows
        )

    def facts(self, diary: InsomniaDiary) -> Facts:
        character = diary.character
        sheet = character.sheet
        numbers = [(name.title(), str(number)) for name, (number,) in scores(character).items() if name != "responses"]
        if character.is_gm:
            return tuple(numbers)
        boxes = (
            phrase("insomnia.sheet.boxes", kind=kind, used=sheet.checked.count(kind), boxes=sheet.boxes(kind))
            for kind in RESPONSE_KINDS
            if sheet.boxes(kind)
        )
        found = {
            "state": character.state.title(),
            "awake": character.kept_awake_by,
            "talent": character.exhaustion_talent,
            "power": character.madness_talent,
            "nightmare": sparks.nightmare_name(diary) if character.bouts else "",
            "responses": ", ".join(boxes),
        }
        return (*((phrase(f"insomnia.sheet.{key}"), fact) for key, fact in found.items() if fact), *numbers)

    def data(self, diary: InsomniaDiary) -> dict[str, Any]:
        character = diary.character
        sheet = character.sheet
        return {
            "state": character.state,
            **{name: number for name, (number,) in scores(character).items() if name != "responses"},
            "checked": len(sheet.checked),
            "responses": {
                kind: {"boxes": sheet.boxes(kind), "checked": sheet.checked.count(kind)} for kind in RESPONSE_KINDS
            },
            "kept_awake_by": character.kept_awake_by,
            "talents": {"exhaustion": character.exhaustion_talent, "madness": character.madness_talent},
            "at_table": character.seated,
            "gm": character.is_gm,
        }
