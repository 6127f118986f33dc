"""A player as a transaction holds them. Change a field, and `Work` writes it."""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, Literal
from zoneinfo import ZoneInfo

from engine.diary import Diary, Page
from service.games import GAMES, Game

SUNDAY = 6


@dataclass(slots=True, eq=False)
class Contact:
    address: str
    channel: str
    player_id: int | None = None
    """None for a stranger."""
    confirmed: bool = True
    """False until a mailbox has answered us, and so shown that it wants to hear from us."""
    stopped: str | None = None
    """Why nothing is sent here."""
    failures: int = 0
    """Suspect refusals since it last wrote to us."""
    habits: str = ""

    @property
    def brief(self) -> bool:
        return self.channel == "sms"


@dataclass(slots=True, eq=False)
class Notebook:
    """A stored diary."""

    id: int
    player_id: int
    rulebook: str
    line: str | None
    """A line from the latest story, for a later prompt to echo."""
    line_page: int | None
    book_owed: bool
    passed: bool
    inherited: Literal["open", "sealed"] | None
    """Set on a copy of an earlier keeper's diary."""
    heir_id: int | None
    """The diary that such a copy comes before; None until its new keeper has made a character."""
    diary: Diary[Any]
    changed_pages: dict[int, Page] = field(default_factory=dict)

    @property
    def game(self) -> Game:
        return GAMES[self.rulebook]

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
    paused: Literal["asked", "silence"] | None = None
    resume_on: date | None = None
    unanswered: int = 0
    via: str = "both"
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
    contacts: list[Contact] = field(default_factory=list)
    notebook: Notebook | None = None

    def today(self, now: float) -> date:
        return datetime.fromtimestamp(now, ZoneInfo(self.zone)).date()

    def contact(self, address: str) -> Contact | None:
        return next((contact for contact in self.contacts if contact.address == address), None)

    @property
    def reachable(self) -> list[Contact]:
        return [contact for contact in self.contacts if contact.confirmed and not contact.stopped]

    @property
    def prompted_at(self) -> list[Contact]:
        """Where prompts go: the channel that they chose, or any other while that one is stopped."""
        reachable = self.reachable
        return [contact for contact in reachable if contact.channel == self.via] or reachable

    @property
    def status(self) -> str:
        if all(contact.stopped for contact in self.contacts):
            return "stopped"
        return "paused" if self.paused else "active"
