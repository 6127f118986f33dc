"""Pages and the daily loop, which every rulebook shares."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Generic, Protocol, TypeVar

from engine import cast
from engine.cards import Card
from engine.cast import Cast
from engine.chance import Chance
from engine.events import Event, Refusal, event
from engine.grammar import Command, Reading, Verb

C = TypeVar("C")
"""A rulebook's character: a frozen dataclass of all that its rules keep."""

Scores = dict[str, tuple[int, ...]]
"""By name: (permanent, current) for a reserve, or one number."""

DRAWS_A_DAY = 3


@dataclass(frozen=True, slots=True)
class Page:
    """A page, less its story, which the rules never read."""

    number: int
    date: date
    opening: Scores
    scores: Scores
    cards: tuple[Card, ...] = ()
    parts: dict[str, Card] = field(default_factory=dict)
    """What the player made of the cards, such as {"positive": "QS"}."""
    played: bool = False
    """It needs no play, or no further one."""
    events: tuple[Event, ...] = ()
    """What the play did."""
    scenes: tuple[Event, ...] = ()
    """What happened with other people. The fact `theirs` marks the words of another, which are never passed on."""
    written: int = 0
    """Characters of story."""
    mood: str = ""
    final: bool = False
    questions: tuple[str, ...] = ()
    """What its player was answering, as it was worded for them."""
    reflection: tuple[str, str] | None = None
    """On the last page of a week: the digest's question about that week, and the answer."""


@dataclass(frozen=True, slots=True)
class Diary(Generic[C]):
    name: str
    began: date
    character: C
    page: Page
    """The newest page."""
    cast: Cast = ()
    ended: bool = False
    draws: int = 0
    """Further hands taken since the last prompt."""
    tidings: tuple[Event, ...] = ()
    """News that waits for the next prompt."""
    title: str = ""
    """The player's name for the book."""
    dread: str = ""
    """The player's name for what is wrong."""


@dataclass(frozen=True, slots=True)
class Step(Generic[C]):
    diary: Diary[C]
    events: tuple[Event, ...] = ()


@dataclass(frozen=True, slots=True)
class Question:
    """One question of a rulebook's set-up."""

    key: str
    read: Callable[[str], str]
    """The answer in the form that `Rulebook.create` takes. Raises `Refusal`."""
    pick: Callable[[Chance], str] | None = None
    """What AUTO answers."""


class Rulebook(Protocol[C]):
    """A game that runs on the daily loop. A method that takes a command raises `Refusal` if it cannot be obeyed."""

    @property
    def character_type(self) -> type[C]: ...

    @property
    def questions(self) -> tuple[Question, ...]: ...

    @property
    def verbs(self) -> tuple[Verb, ...]:
        """The commands that `act` takes, besides the plays that `read` finds."""

    def create(self, answers: Mapping[str, str]) -> C: ...

    def scores(self, character: C) -> Scores: ...

    def cast_limit(self, character: C, kind: str) -> int: ...

    def as_of(self, diary: Diary[C], today: date) -> Step[C]:
        """The diary once all that ends or returns by this date has done so."""

    def deal(self, diary: Diary[C], chance: Chance) -> Step[C]:
        """Fill the blank page that the diary has just turned to."""

    def read(self, text: str, page: Page) -> Reading:
        """Find the play, if any, in a message for this page."""

    def act(self, diary: Diary[C], command: Command, today: date, chance: Chance) -> Step[C]: ...

    def play_unanswered(self, diary: Diary[C], chance: Chance) -> Step[C]:
        """Play a page that has story but no play."""


def begin(rules: Rulebook[C], name: str, character: C, members: Cast, today: date, chance: Chance) -> Step[C]:
    scores = rules.scores(character)
    return rules.deal(Diary(name, today, character, Page(1, today, scores, scores), members), chance)


def morning(rules: Rulebook[C], diary: Diary[C], today: date, chance: Chance) -> tuple[Step[C] | None, Step[C] | None]:
    """What a prompt does to a live diary.

    First the play made for the player, if they wrote but did not play. Then today's hand, unless that play ended it.
    """
    played = None
    if diary.page.written and not diary.page.played:
        played = rules.play_unanswered(diary, chance)
        diary = played.diary
    if diary.ended:
        return played, None
    tidings = diary.tidings
    if diary.draws or tidings:
        diary = replace(diary, draws=0, tidings=())
    step = _turn_page(rules, diary, today, chance) if diary.page.played else _carry(rules, diary, today)
    return played, Step(step.diary, (*step.events, *tidings))


def draw(rules: Rulebook[C], diary: Diary[C], today: date, chance: Chance) -> Step[C]:
    require_live(diary)
    if not diary.page.played:
        raise Refusal("draw.unplayed")
    if diary.draws >= DRAWS_A_DAY:
        raise Refusal("draw.enough", most=DRAWS_A_DAY)
    return _turn_page(rules, replace(diary, draws=diary.draws + 1), today, chance)


def _carry(rules: Rulebook[C], diary: Diary[C], today: date) -> Step[C]:
    woken = rules.as_of(diary, today)
    page = replace(diary.page, date=today, scores=rules.scores(woken.diary.character))
    return Step(replace(woken.diary, page=page), (*woken.events, event("carried")))


def _turn_page(rules: Rulebook[C], diary: Diary[C], today: date, chance: Chance) -> Step[C]:
    woken = rules.as_of(diary, today)
    page = Page(diary.page.number + 1, today, diary.page.scores, rules.scores(woken.diary.character))
    dealt = rules.deal(replace(woken.diary, page=page), chance)
    return Step(dealt.diary, (*woken.events, *dealt.events))


def final_page(diary: Diary[C], today: date) -> Diary[C]:
    """Turn to the final page of a diary that a play has ended. Until then, that play can still be taken back."""
    last = diary.page
    if not diary.ended or last.final:
        return diary
    page = Page(last.number + 1, today, last.scores, last.scores, played=True, mood=last.mood, final=True)
    return replace(diary, page=page)


def with_scene(diary: Diary[C], *scenes: Event) -> Diary[C]:
    return replace(diary, page=replace(diary.page, scenes=(*diary.page.scenes, *scenes)))


def change_cast(rules: Rulebook[C], diary: Diary[C], command: Command) -> Step[C]:
    if command.word == "forget":
        members, told = cast.forget(diary.cast, command.args[0])
    else:
        members, told = cast.add(
            diary.cast, command.word, command.args[0], rules.cast_limit(diary.character, command.word)
        )
    return Step(replace(diary, cast=members), (told,))


def require_live(diary: Diary[C]) -> None:
    if diary.ended:
        raise Refusal("diary.ended")
