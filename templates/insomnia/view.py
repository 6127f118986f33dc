"""Insomnia's receipts, sheets and pages."""

from collections.abc import Sequence
from typing import Any

from engine.diary import Page
from engine.events import Event
from engine.insomnia import night
from engine.insomnia.character import Character, InsomniaDiary, scores
from engine.insomnia.conflict import RESPONSE_KINDS
from templates.insomnia import conflict, prompt, suggestions
from templates.letter import Block, Letter
from templates.view import Facts, Suggestion, View
from templates.wording import phrase, say


class InsomniaView(View[Character]):
    title = "Insomnia"
    play_form = "plays/insomnia.html"
    scenes_heading = "At the table"
    uncharted = ("discipline", "responses", "despair", "hope")

    def question(self, key: str, brief: bool) -> list[Block]:
        return [Block("text", phrase(f"insomnia.ask.{key}", brief))]

    def prompt(self, diary: InsomniaDiary, news: Sequence[Event], earlier: Block | None, brief: bool) -> Letter:
        return prompt.letter(diary, news, earlier, brief)

    def tell(self, diary: InsomniaDiary, told: Event, brief: bool) -> list[Block]:
        blocks = conflict.account(told, brief)
        if told.kind == "insomnia.played_unasked" and not diary.ended:
            # The next prompt follows at once, and closes this page's choices.
            return blocks + conflict.episodes(diary, told)
        if told.kind in ("insomnia.played", "insomnia.played_unasked", "insomnia.changed"):
            return blocks + conflict.aftermath(diary, told, brief)
        if told.kind == "insomnia.hope.spent":
            blocks.append(Block("text", conflict.score_line(diary.character, brief)))
        return blocks

    def needed(self, diary: InsomniaDiary, brief: bool) -> str:
        if diary.character.seated:
            return phrase("insomnia.private", brief)
        return "" if diary.page.played else phrase("insomnia.play.needed", brief, hand=diary.page.cards)

    def how_to_play(self, brief: bool) -> str:
        return phrase("insomnia.how_to_play", brief)

    def suggestions(self, diary: InsomniaDiary) -> list[Suggestion]:
        return list(suggestions.own(diary))

    def commands(self, brief: bool) -> str:
        return phrase("help.insomnia", brief)

    def cards(self, diary: InsomniaDiary, brief: bool) -> list[Block]:
        if diary.page.played:
            return [Block("text", say(night.why_closed(diary).event, brief))]
        if brief:
            return [Block("text", prompt.chances_text(diary)), Block("note", prompt.reply(diary, True))]
        return [*prompt.hand(diary), Block("text", prompt.reply(diary, False))]

    def rules(self, diary: InsomniaDiary, brief: bool) -> list[Block]:
        text = Block("text", phrase("insomnia.rules.text", brief, goal=night.DAWN))
        return [text] if brief else [text, prompt.glossary(diary)]

    def heading(self, page: Page) -> str:
        return prompt.heading(page)

    def changes(self, page: Page) -> tuple[str, ...]:
        return tuple(say(told) for told in page.events if told.kind != conflict.DICE)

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
        sheet = diary.character.sheet
        boxes = (f"{kind.title()} {sheet.checked.count(kind)}/{sheet.boxes(kind)}" for kind in RESPONSE_KINDS)
        return (
            ("State", character.state.title()),
            ("Kept awake by", character.kept_awake_by),
            ("Exhaustion talent", character.exhaustion_talent),
            ("Madness talent", character.madness_talent),
            ("Responses", ", ".join(boxes)),
            *((name.title(), str(number)) for name, (number,) in scores(character).items() if name != "responses"),
        )

    def data(self, diary: InsomniaDiary) -> dict[str, Any]:
        character = diary.character
        sheet = diary.character.sheet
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
        }
