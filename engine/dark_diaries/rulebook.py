"""Dark Diaries as the daily loop sees it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date

from engine.cards import Card
from engine.chance import Chance
from engine.dark_diaries import assignment, completing, creation, day, names
from engine.dark_diaries.day import DarkDiary, DarkStep
from engine.dark_diaries.sheet import CAST_SUIT, Character
from engine.diary import Page, Scores, Step
from engine.grammar import CARD, Command, Reading, Verb

_MARKS = ("pen", "pencil", "erase", "highlight")


class DarkDiaries:
    character_type = Character
    questions = creation.QUESTIONS
    verbs: tuple[Verb, ...] = (
        Verb("auto", on_page=True),
        Verb("undo", on_page=True),
        *(Verb(word, rf":? ({names.SUB_RULE_NAME}|{names.KIND_NAME})", on_page=True) for word in _MARKS),
        *(Verb(word, rf":? ({names.SUIT_NAME})", on_page=True) for word in ("refresh", "use")),
        *(Verb(word, rf"(?: ({names.SUIT_NAME}))?", on_page=word == "bonus") for word in ("bonus", "boost")),
        Verb("deck", " (own|auto)"),
        Verb("pace", " (long|usual|paper)"),
        Verb("drew", r":?((?:[\s,]++(?:and\s)?" + CARD.replace(" ", r"\s") + "){1,9})", on_page=True),
    )

    def create(self, answers: Mapping[str, str]) -> Character:
        return creation.create(answers)

    def scores(self, character: Character) -> Scores:
        return day.scores(character.sheet)

    def cast_limit(self, character: Character, kind: str) -> int:
        return character.sheet.reserves[CAST_SUIT[kind]].permanent

    def as_of(self, diary: DarkDiary, today: date) -> DarkStep:
        return day.as_of(diary, today)

    def deal(self, diary: DarkDiary, chance: Chance) -> DarkStep:
        return day.deal(diary, chance)

    def read(self, text: str, page: Page) -> Reading:
        return Reading(text) if page.final else assignment.read(text, page.cards, page.played)

    def complete(self, half: str, text: str, hand: Sequence[Card]) -> Reading | None:
        return completing.read(half, text, hand)

    def act(self, diary: DarkDiary, command: Command, today: date, chance: Chance) -> DarkStep:
        match command.word, *command.args:
            case "play", positive, negative:
                return day.play(diary, positive, negative)
            case ["auto"]:
                return day.auto(diary)
            case ["undo"]:
                return day.undo(diary)
            case "pen" | "pencil" | "erase" | "highlight", name:
                return day.choose(diary, command.word, names.sub_rules(name))
            case "refresh" | "use", name:
                return day.choose(diary, command.word, [names.suit(name) or ""])
            case "bonus", name:
                return day.spend_bonus(diary, name, today)
            case "boost", name:
                return day.boost(diary, name, today)
            case "deck", whose:
                return day.set_deck(diary, whose.lower() == "own", chance)
            case "pace", pace:
                return day.set_pace(diary, pace.lower())
            case "drew", cards:
                return day.drew(diary, cards)
        raise ValueError(f"not a Dark Diaries command: {command.word}")

    def play_unanswered(self, diary: DarkDiary, chance: Chance) -> DarkStep:
        if diary.page.cards:
            return day.auto(diary)
        return Step(replace(diary, page=replace(diary.page, played=True)))
