"""Candle: a third game, made by the recipe in docs/architecture.md. Each night's one card is kept or burned."""

from dataclasses import dataclass, replace

from engine.diary import Question, Step
from engine.events import Refusal, event
from engine.grammar import Command, Reading
from service.games import Game
from templates.letter import Block, Letter
from templates.view import View

WORDS = {"candle.burned": "It burns. {{ wax }} wax is left.", "candle.out": "Tonight's card is already burned."}


@dataclass(frozen=True)
class Keeper:
    room: str
    wax: int = 9


class CandleRules:
    character_type = Keeper
    questions = (Question("room", str.strip),)
    verbs = ()

    def create(self, answers):
        return Keeper(answers["room"])

    def scores(self, character):
        return {"wax": (character.wax,)}

    def cast_limit(self, character, kind):
        return 3

    def as_of(self, diary, today):
        return Step(diary)

    def deal(self, diary, chance):
        return Step(replace(diary, page=replace(diary.page, cards=("AH",))))

    def read(self, text, page):
        word, _, story = text.partition(":")
        return Reading(story.strip(), Command("burn")) if word.lower() == "burn" else Reading(text)

    def act(self, diary, command, today, chance):
        if diary.page.played:
            raise Refusal("candle.out")
        keeper = replace(diary.character, wax=diary.character.wax - 1)
        told = (event("candle.burned", wax=keeper.wax),)
        page = replace(diary.page, played=True, events=told, scores=self.scores(keeper))
        return Step(replace(diary, character=keeper, page=page, ended=not keeper.wax), told)

    def play_unanswered(self, diary, chance):
        return self.act(diary, Command("burn"), diary.page.date, chance)


class CandleView(View):
    title = "Candle"

    def question(self, key, brief):
        return [Block("text", "Which room?")]

    def prompt(self, diary, news, brief):
        return Letter(self.heading(diary.page), (Block("text", self.heading(diary.page)), *self.cards(diary, brief)))

    def needed(self, diary, brief):
        return "" if diary.page.played else self.how_to_play(brief)

    def how_to_play(self, brief):
        return "Reply BURN: and your story."

    def cards(self, diary, brief):
        return [Block("text", f"Will you burn {diary.page.cards[0]}?")]


CANDLE = Game("candle", CandleRules(), CandleView())
