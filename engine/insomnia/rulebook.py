"""Insomnia as the daily loop sees it."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date

from engine.chance import Chance
from engine.diary import Page, Scores, Step
from engine.events import Refusal
from engine.grammar import Command, Reading, Verb
from engine.insomnia import creation, night, options, play
from engine.insomnia.character import Character, InsomniaDiary, scores
from engine.insomnia.conflict import CHOICES
from engine.insomnia.night import InsomniaStep

CAST_LIMIT = 20


class Insomnia:
    character_type = Character
    questions = creation.QUESTIONS
    verbs: tuple[Verb, ...] = (
        *(Verb(word, on_page=True) for word in ("auto", "undo", *CHOICES)),
        Verb("hope", ":? (discipline)", on_page=True),
        Verb("hope", "(?::? (exhaustion|response|[1-9])s?)?"),
    )

    def create(self, answers: Mapping[str, str]) -> Character:
        return creation.create(answers)

    def scores(self, character: Character) -> Scores:
        return scores(character)

    def cast_limit(self, character: Character, kind: str) -> int:
        return CAST_LIMIT

    def as_of(self, diary: InsomniaDiary, today: date) -> InsomniaStep:
        """Nothing here goes by the calendar: a Crash is counted in prompts."""
        return Step(diary)

    def deal(self, diary: InsomniaDiary, chance: Chance) -> InsomniaStep:
        return night.deal(diary, chance)

    def read(self, text: str, page: Page) -> Reading:
        return play.read(text, page)

    def act(self, diary: InsomniaDiary, command: Command, today: date, chance: Chance) -> InsomniaStep:
        match command.word, *command.args:
            case "play", card, typed:
                return night.face(diary, card, options.read(typed), chance)
            case ["auto"]:
                return night.face_lowest(diary, chance)
            case ["undo"]:
                raise Refusal("insomnia.no_undo")
            case [choice] if choice in CHOICES:
                return night.choose(diary, choice, chance)
            case "hope", on if on.isalpha():
                return night.mend(diary, on.lower())
            case "hope", _:
                raise Refusal("insomnia.hope.how", held=diary.character.pot.hope)
        raise ValueError(f"not an Insomnia command: {command.word}")

    def play_unanswered(self, diary: InsomniaDiary, chance: Chance) -> InsomniaStep:
        step = night.face_lowest(diary, chance)
        return Step(step.diary, tuple(replace(told, kind="insomnia.played_unasked") for told in step.events))
