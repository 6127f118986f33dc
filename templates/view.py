"""How a rulebook is shown. `brief` is true for SMS, where every character is paid for."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Generic, NamedTuple

from engine.diary import C, Diary, Page, Scores
from engine.events import Event
from engine.grammar import Reading
from templates import gsm
from templates.book.wording import MEETINGS
from templates.letter import Block, Letter
from templates.wording import long_date, phrase, say

Facts = tuple[tuple[str, str], ...]


class Suggestion(NamedTuple):
    """Something that a player could send now."""

    send: str
    """The words, such as "7H QS" or "UNDO". If they end in a colon or a space, the player adds their own."""
    does: str
    is_play: bool = False
    """It plays the open hand, and a story may follow it."""
    about: str = ""
    """What it would act on, if not the open hand. Once that changes, a button for it is void."""
    is_harmless: bool = True
    """It may be offered as a button unasked."""


class View(ABC, Generic[C]):
    """All that the service knows of how one game looks. A game gives the abstract methods, and may give the rest."""

    title: str
    premise = "join.premise"
    """The phrase that tells a newcomer what the game is, in two sentences."""
    scenes_heading = MEETINGS
    """Above what happened with other people."""
    prompt_segments = 3
    receipt_segments = 2
    """Once the first days are over, a text explains a new word only within these sizes."""
    uncharted: tuple[str, ...] = ()
    """Scores that would only bury the others in a chart."""

    @abstractmethod
    def question(self, key: str, brief: bool) -> list[Block]:
        """One of the rulebook's set-up questions."""

    def ask(self, diary: Diary[C], news: Sequence[Event]) -> Diary[C]:
        """Choose, with an `asking.Asker`, whatever questions the open page lacks. Called before a prompt or receipt."""
        return diary

    def answering(self, diary: Diary[C], brief: bool) -> tuple[str, ...]:
        """The questions that the open page's story answers."""
        return diary.page.questions

    def cast_wanted(self, diary: Diary[C]) -> tuple[str, ...]:
        """The kinds of cast that the open page's play suggests."""
        return ()

    @abstractmethod
    def prompt(self, diary: Diary[C], news: Sequence[Event], brief: bool) -> Letter:
        """A day's prompt."""

    def tell(self, diary: Diary[C], told: Event, brief: bool) -> list[Block]:
        """An event, given the diary as it left it. By SMS, a note is sent only if it adds no segment."""
        return [Block("text", say(told, brief))]

    def opening(self, diary: Diary[C]) -> list[Block]:
        """What a new character starts with, for a channel whose prompts have no room to show it."""
        return []

    def reread(self, diary: Diary[C], text: str, reading: Reading) -> Reading:
        """The rulebook's reading of a message for the open hand, in the light of how that hand was worded."""
        return reading

    @abstractmethod
    def needed(self, diary: Diary[C], brief: bool) -> str:
        """What the open page still needs; empty if nothing."""

    @abstractmethod
    def how_to_play(self, brief: bool) -> str: ...

    def suggestions(self, diary: Diary[C]) -> list[Suggestion]:
        """The game's own moves that would work just now, most useful first."""
        return []

    def options(self, diary: Diary[C]) -> list[Suggestion]:
        """Words that may be added to a play just now. Those that share a first word exclude each other."""
        return []

    @abstractmethod
    def cards(self, diary: Diary[C], brief: bool) -> list[Block]:
        """The answer to CARDS."""

    def sheet(self, diary: Diary[C], brief: bool) -> list[Block]:
        lines = (diary.name, *(f"{label}: {fact}" for label, fact in self.facts(diary)))
        return [Block("text", "\n".join(lines))]

    def rules(self, diary: Diary[C], brief: bool) -> list[Block]:
        return [Block("text", self.how_to_play(brief))]

    def heading(self, page: Page) -> str:
        return phrase("page.final") if page.final else phrase("page.day", number=page.number)

    def changes(self, page: Page) -> tuple[str, ...]:
        """The page's bottom edge."""
        return tuple(filter(None, map(say, page.events)))

    def dice(self, page: Page) -> tuple[tuple[str, ...], ...]:
        return ()

    def facts(self, diary: Diary[C]) -> Facts:
        """The character, for a book's first page."""
        return score_facts(diary.page.scores)

    def marks(self, diary: Diary[C]) -> Facts:
        return ()

    def data(self, diary: Diary[C]) -> dict[str, Any]:
        """The character's fields in the JSON export, `state` among them."""
        return {"state": "ended" if diary.ended else "live"}


def score_facts(scores: Scores) -> Facts:
    return tuple((name.capitalize(), "/".join(map(str, numbers))) for name, numbers in scores.items())


def masthead(heading: str, diary: Diary[C]) -> tuple[str, list[Block]]:
    """A prompt's subject and opening blocks. The date keeps each day's mail out of the last one's thread."""
    when = long_date(diary.page.date)
    subject = phrase("prompt.subject", heading=heading, name=diary.name, date=when)
    return subject, [Block("title", heading), Block("note", phrase("prompt.byline", name=diary.name, date=when))]


def speech(told: Event, brief: bool, *, is_own: bool) -> Block:
    """An event that holds a player's `line`. Others get it as typed, even by text. Its writer need not pay for that."""
    line = str(told.facts["line"])
    if not brief or gsm.transliterate(line) == line:
        return Block("text", say(told, brief))
    if not is_own:
        return Block("quote", say(told, brief))
    return Block("text", say(told if gsm.survives(line) else replace(told, facts=told.facts | {"line": ""}), brief))
