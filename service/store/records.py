"""A player as a transaction holds them. Change a field, and `Work` writes it.

Whether and when they are written to is changed only by `service.players.consent`.
"""

from dataclasses import dataclass, field
from datetime import date, datetime
from enum import StrEnum
from functools import cache
from typing import TYPE_CHECKING, Any, Literal
from zoneinfo import ZoneInfo

from engine.diary import Diary, Page
from service.channels.base import Address
from service.channels.channel import Channel
from service.channels.registry import CHANNELS

if TYPE_CHECKING:
    from service.games import Game

SUNDAY = 6

Place = tuple[int, int]
"""A diary's id and a page's number."""

_zone = cache(ZoneInfo)
"""`ZoneInfo` itself keeps only eight, and would read the others from their files each time."""


@cache
def game_of(rulebook: str) -> "Game":
    """The rulebooks and their views are slow to import, and a command such as `status` opens no diary."""
    import service.games

    return service.games.GAMES[rulebook]


class Pause(StrEnum):
    ASKED = "asked"
    """By the player, or the operator."""
    SILENCE = "silence"
    """Too many prompts went unanswered. Any message ends it."""


@dataclass(slots=True, eq=False)
class Contact:
    address: str
    channel: str
    player_id: int | None = None
    """None for a stranger."""
    confirmed: bool = True
    """False until an address that needs proof has answered us, and so shown that it wants to hear from us."""
    stopped: str | None = None
    """Why nothing is sent here."""
    failures: int = 0
    """Suspect refusals since it last wrote to us."""
    habits: str = ""

    @property
    def at(self) -> Address:
        return Address(self.channel, self.address)

    @property
    def medium(self) -> Channel:
        return CHANNELS[self.channel]

    @property
    def brief(self) -> bool:
        return self.medium.brief


@dataclass(slots=True, eq=False)
class Notebook:
    """A stored diary."""

    id: int
    player_id: int
    rulebook: str
    book_owed: bool
    passed: bool
    inherited: Literal["open", "sealed"] | None
    """Set on a copy of an earlier keeper's diary."""
    heir_id: int | None
    """The diary that such a copy comes before; None until its new keeper has made a character."""
    diary: Diary[Any]
    changed_pages: dict[int, Page] = field(default_factory=dict)

    @property
    def game(self) -> "Game":
        return game_of(self.rulebook)

    @property
    def open_place(self) -> Place:
        """Where more story belongs. Once a play has ended the diary, that is the final page, yet to be opened."""
        page = self.diary.page
        return self.id, page.number + (self.diary.ended and not page.final)

    def update(self, diary: Diary[Any]) -> None:
        if diary.page is not self.diary.page:
            self.changed_pages[diary.page.number] = diary.page
        if diary.ended != self.diary.ended:
            self.book_owed = diary.ended
        self.diary = diary


@dataclass(slots=True, eq=False)
class Player:
    id: int
    zone: str
    minute: int
    """The prompt's time, in minutes after midnight."""
    joined_at: float
    due_at: float | None = None
    prompted_on: date | None = None
    digest_day: int | None = SUNDAY
    digested_on: date | None = None
    """No digest is owed for this date or any before it."""
    digest_from: date | None = None
    """Once the digest's day has been moved: the first date that no digest has covered."""
    paused: Pause | None = None
    resume_on: date | None = None
    blocked_at: float | None = None
    """When the operator shut them out."""
    unanswered: int = 0
    via: str = ""
    """The channels chosen for prompts, with spaces between."""
    acked_at: float | None = None
    acked_page: int | None = None
    confirming: str | None = None
    """A request that goes ahead if the next message repeats it."""
    setup: str | None = None
    """The character being made, as JSON."""
    held: bool = False
    """Mail is held that they have not been asked about."""
    seeking_until: float | None = None
    """They are waiting to meet anyone."""
    table_id: int | None = None
    diary_id: int | None = None
    problem: str | None = None
    """Why their last prompt could not be made."""
    counted_on: int = 0
    messages: int = 0
    """How many they have sent on the UTC day `counted_on`."""
    taught: str = ""
    """The glossary's words that have been explained to them, with bars between."""
    to_teach: str = ""
    """Those that have come up, and wait for a letter with room."""
    kept_words: str | None = None
    kept_on: date | None = None
    """Words that were not taken as story, and the date of the prompt that they followed."""
    once_on: date | None = None
    once_minute: int | None = None
    """One date on which the prompt comes at another time, and that time."""
    contacts: list[Contact] = field(default_factory=list)
    notebook: Notebook | None = None

    def today(self, now: float) -> date:
        return datetime.fromtimestamp(now, _zone(self.zone)).date()

    def minute_on(self, day: date) -> int:
        return self.once_minute if day == self.once_on and self.once_minute is not None else self.minute

    def learn(self, word: str) -> None:
        if word not in self.taught.split("|"):
            self.taught = "|".join(sorted([*filter(None, self.taught.split("|")), word]))

    def offer_to_keep(self, words: str | None) -> None:
        self.kept_words = words or None
        self.kept_on = self.prompted_on if words else None

    @property
    def keepable(self) -> str | None:
        """What KEEP would file. It lapses at the next prompt, under whose date it would be untrue."""
        return self.kept_words if self.kept_on == self.prompted_on else None

    def contact(self, at: Address) -> Contact | None:
        return next((contact for contact in self.contacts if contact.at == at), None)

    @property
    def reachable(self) -> list[Contact]:
        return [contact for contact in self.contacts if contact.confirmed and not contact.stopped]

    @property
    def prompted_at(self) -> list[Contact]:
        """Where prompts go: the channels that they chose, or any other while those are stopped."""
        reachable = [] if self.blocked_at else self.reachable
        return [contact for contact in reachable if contact.channel in self.via.split()] or reachable

    @property
    def status(self) -> str:
        if all(contact.stopped for contact in self.contacts):
            return "stopped"
        return "paused" if self.paused or self.blocked_at else "active"
