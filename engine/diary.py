"""Pages and the daily loop, which every rulebook shares.

Page numbers follow the calendar: each date takes one, and so does each further hand on a date. A page that stays blank
is not kept, and its date is known by counting back from the next that is. So a number names one date for good.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from typing import Generic, Protocol, TypeVar

from engine import cast
from engine.cards import Card
from engine.cast import Cast
from engine.chance import Chance
from engine.events import Event, Refusal, event
from engine.grammar import Command, Reading, Verb
from engine.memory import Memory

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
    carried: int = 0
    """For how many days its hand has been waiting."""
    skipped: int = 0
    """How many of the numbers up to its own had no new hand."""
    handless: bool = False
    """It only holds what was written on its date. Any hand that was waiting has moved on."""

    @property
    def dealt_on(self) -> int:
        """The number of the first page that offered its hand."""
        return self.number - self.carried

    @property
    def hand(self) -> int:
        """How many hands have been dealt, with its own."""
        return self.number - self.skipped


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
    memory: Memory = field(default_factory=Memory)
    seen: int = 0
    """The newest page that is known to have reached its player."""
    news: tuple[Event, ...] = ()
    """What the last prompt told, to be told again if it never reached them."""
    rested_after: int = 0
    """The last page before, or within, the latest rest. A prompt up to this one is too old to be answered unnamed."""

    @property
    def hand_is_seen(self) -> bool:
        return self.seen >= self.page.dealt_on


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

    First the play made for the player, if they saw the hand and wrote but did not play. Then today's hand, unless that
    play ended the diary.
    """
    played = None
    if diary.page.written and not diary.page.played and diary.hand_is_seen:
        played = rules.play_unanswered(diary, chance)
        diary = played.diary
    if diary.ended:
        return played, None
    step = _turn_page(rules, diary, today, chance) if diary.page.played else _carry(rules, diary, today)
    untold = diary.news if diary.seen < diary.page.number else ()
    news = (*untold, *step.events, *diary.tidings)
    rested_after = min(diary.rested_after, step.diary.page.number - 1)
    again = (event("carried"),) if not diary.page.played and diary.hand_is_seen else ()
    return played, Step(replace(step.diary, draws=0, tidings=(), news=news, rested_after=rested_after), (*news, *again))


def retell_ending(diary: Diary[C], today: date) -> Step[C]:
    """A hand has ended the diary, and its prompt never went. The final page waits for the day on which one does."""
    return Step(replace(diary, page=_moved(diary.page, today)), diary.news)


def draw(rules: Rulebook[C], diary: Diary[C], today: date, chance: Chance) -> Step[C]:
    require_live(diary)
    if not diary.page.played:
        raise Refusal("draw.unplayed")
    if diary.draws >= DRAWS_A_DAY:
        raise Refusal("draw.enough", most=DRAWS_A_DAY)
    step = _turn_page(rules, replace(diary, draws=diary.draws + 1), today, chance)
    return Step(replace(step.diary, news=step.events), step.events)


def turn_to(rules: Rulebook[C], diary: Diary[C], day: date) -> Diary[C]:
    """Turn to a later date that has had no prompt. A waiting hand comes along, and nothing is dealt or played."""
    if diary.ended or day <= diary.page.date:
        return diary
    if diary.page.played:
        woken = rules.as_of(diary, day).diary
        page = _next_page(rules, woken, day)
        page = replace(page, skipped=page.skipped + 1, played=True, handless=True, mood=diary.page.mood)
        return replace(woken, page=page, draws=0)
    return replace(_carry(rules, diary, day).diary, draws=0)


def without_hand(page: Page) -> Page:
    """What stays behind when a page's hand moves on to a later date."""
    return replace(page, cards=(), played=True, final=False, handless=True)


def blank_before(page: Page, number: int) -> Page:
    """The page of a number that was passed over, given the next page that was kept."""
    day = page.date - timedelta(days=page.number - number)
    mood = page.mood if number >= page.dealt_on and not page.final else ""
    skipped = max(0, number - page.hand)
    return Page(number, day, page.opening, page.opening, played=True, mood=mood, skipped=skipped, handless=True)


def _moved(page: Page, today: date) -> Page:
    """The page to which a waiting hand moves. All that was written or done stays under its own date."""
    days = (today - page.date).days
    if days <= 0:
        return page
    return Page(
        page.number + days,
        today,
        page.scores if page.scenes or page.events else page.opening,
        page.scores,
        page.cards,
        played=page.played,
        mood=page.mood,
        final=page.final,
        carried=page.carried + days,
        skipped=page.skipped + days,
    )


def _carry(rules: Rulebook[C], diary: Diary[C], today: date) -> Step[C]:
    woken = rules.as_of(diary, today)
    page = replace(_moved(diary.page, today), scores=rules.scores(woken.diary.character))
    return Step(replace(woken.diary, page=page), woken.events)


def _next_page(rules: Rulebook[C], diary: Diary[C], today: date) -> Page:
    last = diary.page
    days = max(1, (today - last.date).days)
    return Page(last.number + days, today, last.scores, rules.scores(diary.character), skipped=last.skipped + days - 1)


def _turn_page(rules: Rulebook[C], diary: Diary[C], today: date, chance: Chance) -> Step[C]:
    woken = rules.as_of(diary, today)
    dealt = rules.deal(replace(woken.diary, page=_next_page(rules, woken.diary, today)), chance)
    return Step(dealt.diary, (*woken.events, *dealt.events))


def final_page(diary: Diary[C], today: date) -> Diary[C]:
    """Turn to the final page of a diary that a play has ended. Until then, that play can still be taken back."""
    last = diary.page
    if not diary.ended or last.final:
        return diary
    page = Page(last.number + 1, today, last.scores, last.scores, played=True, mood=last.mood, final=True)
    return replace(diary, page=replace(page, skipped=last.skipped + 1))


def with_scene(diary: Diary[C], *scenes: Event) -> Diary[C]:
    return replace(diary, page=replace(diary.page, scenes=(*diary.page.scenes, *scenes)))


def change_cast(rules: Rulebook[C], diary: Diary[C], command: Command) -> Step[C]:
    members, told = cast.add(diary.cast, command.word, command.args[0], rules.cast_limit(diary.character, command.word))
    return Step(replace(diary, cast=members), (told,))


def require_live(diary: Diary[C]) -> None:
    if diary.ended:
        raise Refusal("diary.ended")
