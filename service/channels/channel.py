"""What a channel declares about itself. The rest of the service asks these, and never which channel it is."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from service.channels.base import Arrival, Decoded, File, Inbox, Incoming, Records, Sender
from service.channels.findings import Check, Finding, Prober, PublicCall
from service.channels.setup import InitQuestions
from service.settings import Settings

if TYPE_CHECKING:
    from flask import Blueprint


class Closable(Protocol):
    def close(self) -> None: ...


class Fetcher(Closable, Protocol):
    def poll(self) -> None:
        """Hand in whatever is new. Raises `ProviderError` or `Unavailable`."""


class Waiter(Closable, Protocol):
    def poll(self, wait: int = 0) -> bool:
        """As a fetcher's, but it waits so many seconds for something to come. Gives whether anything did."""

    def interrupt(self) -> None:
        """End the wait, and any later one. It is called from another thread."""


@dataclass(frozen=True)
class _Job:
    name: str
    """Its part in /healthz."""
    seconds: float
    label: str
    """Its line in `status`, such as "Mailbox read"."""
    overdue: str
    """How to say that it is late, such as "The mailbox has not been read"."""


@dataclass(frozen=True)
class Poller(_Job):
    """A recurring job that fetches a channel's messages."""

    open: Callable[[Inbox], Fetcher]


@dataclass(frozen=True)
class LongPoller(_Job):
    """One whose polls follow each other at once, and wait at the provider. One process at a time runs it."""

    open: Callable[[Inbox], Waiter]


class Channel:
    """Each default is the cautious one.

    Every command loads the channels, so import a provider's library in the method that needs it.
    """

    key: str
    """Stored with its addresses and messages. Its words are under `channel.<key>` in `templates/words`."""
    setting: str | None = None
    """The field of `Settings` that switches it on. Without one, it has no provider."""
    via_words: tuple[str, ...] = ()
    """What may follow VIA to choose it."""

    brief = False
    """Its letters are short plain text, counted in SMS segments, and no prompt goes late at night."""
    rings = False
    """Its messages sound on a phone, so one that nobody is waiting for is kept until the morning."""
    has_buttons = False
    """Its letters carry `buttons`."""
    metered = False
    """Its segments are paid for, and count against the daily caps."""
    needs_proof = True
    """Anyone can claim any address, so one must answer us before it is written to again."""
    carries_files = False
    largest_message = 10_000_000
    """In bytes, as it travels."""
    file_growth = 1.0
    """What a byte of a file comes to as it travels."""
    book_formats: tuple[str, ...] = ("md", "pdf")
    """The files in which a finished diary is sent."""
    shows_documents = False
    """A whole digest can be a message's body, with its photos. Otherwise it is only a file."""
    has_reply_tokens = False
    """A reply says which of our messages it answers. Otherwise it answers the newest."""
    has_footer = False
    """Each prompt ends by saying how to stop them."""
    finds_sent = False
    """The provider can be asked whether a message went, so a second try risks no copy."""
    blocks_after_stop = False
    """After STOP the provider carries nothing to that address, even an answer that was asked for."""
    takes_invitations = False
    """An invitation may be sent to someone who has never written to us."""
    restart_words: tuple[str, ...] = ()
    """Words that the provider takes for START from a stopped address, and answers itself."""

    def is_configured(self, settings: Settings) -> bool:
        return bool(self.setting and getattr(settings, self.setting))

    def own_address(self, settings: Settings) -> str | None:
        """Where players write to. It is asked within transactions, so it must not wait for the provider."""
        return None

    def join_link(self, settings: Settings, text: str) -> str | None:
        """A link that opens a message to us with this text, such as `JOIN 7KQ4M2XWCD`, ready to send."""
        return None

    def read_address(self, typed: str) -> str | None:
        """An address as the operator typed it, in its stored form. None if it is not one of this channel's."""
        return None

    def init_questions(self) -> InitQuestions | None:
        """What `init` asks."""
        return None

    def reply_address(self, settings: Settings, token: str) -> str | None:
        """An address of ours that bears this token, where the channel can have one."""
        return None

    def phone_number(self, address: str) -> str | None:
        """The number behind an address, from which a time zone can be guessed."""
        return None

    def read(self, arrival: Arrival, records: Records) -> Decoded:
        """Raises `Unreadable`."""
        return Incoming(self.whole_text(arrival))

    def whole_text(self, arrival: Arrival) -> str:
        """All that a message says, with any quotation and signature."""
        return arrival.raw.decode()

    def without_pictures(self, raw: bytes) -> bytes:
        """What is kept for good of a message whose turn has been taken."""
        return raw

    def is_proven(self, arrival: Arrival, records: Records) -> bool:
        """Whether a message that cannot be read whole is its sender's own."""
        return not self.needs_proof

    def sent_at(self, arrival: Arrival) -> float | None:
        """When a message that was fetched later reached the provider."""
        return None

    def points_to_files(self, arrival: Arrival) -> bool:
        """Whether `fetch_files` has anything to fetch."""
        return False

    def fetch_files(self, settings: Settings, arrival: Arrival) -> tuple[File, ...]:
        """The files that an arrival only points to. Raises `Unavailable` if a later try may get more."""
        return ()

    def sender(self, settings: Settings) -> Sender:
        raise NotImplementedError(f"nothing is sent by {self.key}")

    def per_second(self, settings: Settings) -> float:
        """Its pace, in segments if it is brief and otherwise in messages."""
        return 1

    def add_routes(self, hooks: "Blueprint", settings: Settings, inbox: Inbox) -> None:
        """Add its webhooks, which are served under /hooks."""

    def pollers(self, settings: Settings) -> Iterable[Poller | LongPoller]:
        return ()

    async def listen(self, settings: Settings, inbox: Inbox) -> Closable | None:
        """Start a server of its own on the running loop. Raises `ProviderError`."""
        return None

    def checks(self, settings: Settings, prober: Prober | None) -> Iterable[Check]:
        """What `doctor` tries. There is no prober if the database could not be opened."""
        return ()

    def check_routes(self, settings: Settings, call: PublicCall) -> Finding | None:
        """A failure, if its webhooks cannot be reached at the public address."""
        return None
