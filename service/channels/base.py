"""What passes between a channel and the rest of the service."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, NamedTuple, Protocol

from service.errors import PlainError, Unavailable
from templates.letter import Letter

NAMELESS = "unknown@sender.invalid"
"""Stands for a sender who gave no address. An empty one would pass for a mail system's notice."""
LARGEST_MESSAGE = 20_000_000
"""Bytes, as it is sent. A provider that would take more may yet be refused by the player's."""


class Address(NamedTuple):
    """The same text on two channels is two addresses."""

    channel: str
    address: str


@dataclass(frozen=True, slots=True)
class Arrival:
    """A message exactly as it came."""

    channel: str
    key: str
    """Equal for two deliveries of one message, and otherwise unique. At most 200 characters."""
    sender: str
    """The normalised address that it claims to be from; empty if it has none."""
    raw: bytes
    recipient: str = ""
    """The envelope's recipient, where the provider gives one."""
    received_at: float | None = None
    """When it reached the provider, if that is known apart from the message."""

    @property
    def source(self) -> Address:
        return Address(self.channel, self.sender)


@dataclass(frozen=True, slots=True)
class File:
    name: str
    media_type: str
    data: bytes
    inline: bool = False
    """A picture that the letter shows, by its name."""


@dataclass(frozen=True, slots=True)
class Sent:
    """Something that we sent earlier."""

    id: int
    to: str
    token: str
    letter: Letter
    lost_at: float | None = None
    """When it was written, if a restore has lost it. Its token still proves `to`; it has no id, words or page."""
    written_at: float | None = None
    """When it was written, if we still have it."""
    place: tuple[int, int] | None = None
    """The diary and page to which a reply to it belongs."""


@dataclass(frozen=True, slots=True)
class Incoming:
    """What a person said in an arrival."""

    text: str
    proven: bool = False
    """It is certainly from the arrival's sender. For mail: it answers a mail that went to that address."""
    answers: Sent | None = None
    """Our message whose token it carries, whoever that was sent to."""
    thread: str = ""
    """The id under which a reply should be threaded."""
    files: tuple[File, ...] = ()
    utc_offset: int | None = None
    """The writer's clock, in minutes east of UTC."""
    habits: str | None = None
    """What the channel now knows of this sender, to be kept for `Records.habits`. None leaves it as it is."""
    answered: bool = False
    """The carrier has already replied to this, so we must not."""
    title: str = ""
    """What they typed above the text, such as a new mail's subject. It matters only if the text is story."""
    received_at: float | None = None
    """When it reached us or our provider, if it is read later than that."""
    is_new: bool = False
    """It is no reply, though it went to the reply address of `answers`. It is for the current page."""
    stamp: str = ""
    """That of the `Button` that sent it."""
    edits: str = ""
    """The key of an earlier arrival, whose text it replaces."""
    album: Literal["first", "more"] | None = None
    """Its photo is one of several that were sent together, and come one by one."""
    turned_away: str = ""
    """It comes from where nobody can play, such as a group. This names the phrase that says so."""


class Fate(StrEnum):
    """What became of a message that we tried to send."""

    SENT = "sent"
    DELIVERED = "delivered"
    LATER = "later"
    """Certainly not sent, for a passing reason."""
    UNKNOWN = "unknown"
    """Cut off: it may have been sent."""
    OUR_FAULT = "our fault"
    """Nothing will go by this channel until the operator fixes something. The address is not to blame."""
    BARRED = "barred"
    """As `OUR_FAULT`, but messages to other places may go."""
    UNREACHABLE = "unreachable"
    """Worth a few more tries."""
    REFUSED = "refused"
    """This message will never go, though others may."""
    TOO_LARGE = "too large"
    """Nothing was sent, and a smaller message may go."""
    SUSPECT = "suspect"
    """Refused, and the address is stopped if it keeps happening."""
    DEAD = "dead"
    """The address cannot be written to."""
    OPTED_OUT = "opted out"


@dataclass(frozen=True, slots=True)
class Outcome:
    fate: Fate
    reason: str = ""
    """For the operator, in plain words. It is logged, so it holds no address, token or story."""
    provider_id: str | None = None
    """Of a letter that goes as several messages: the ids of those that have gone, with spaces between."""
    retry_after: float = 0
    """The seconds for which the provider asks to be left alone."""


@dataclass(frozen=True, slots=True)
class Bounce:
    """An arrival that reports on one of our messages."""

    about: Sent
    outcome: Outcome


@dataclass(frozen=True, slots=True)
class Ignored:
    """An arrival that is not a move and gets no answer."""

    why: str


class Unreadable(PlainError):
    """An arrival that no second try will read. It is set aside, and its sender is told."""

    def __init__(self, why: str, answers: Sent | None = None) -> None:
        super().__init__(why)
        self.answers = answers


class FilesMissing(Unavailable):
    """A later try may fetch more of a message's files. `files` has those that came, and an empty one for each other."""

    def __init__(self, why: str, files: tuple[File, ...]) -> None:
        super().__init__(why)
        self.files = files


class AskedToWait(Unavailable):
    """A provider will give nothing more for so many seconds."""

    def __init__(self, why: str, seconds: float) -> None:
        super().__init__(why)
        self.seconds = seconds


Decoded = Incoming | Bounce | Ignored


@dataclass(frozen=True, slots=True)
class Outgoing:
    id: int
    to: str
    letter: Letter
    token: str
    """The reply token: 24 lower-case hexadecimal digits."""
    written_at: float
    is_reply: bool
    thread: str = ""
    files: tuple[File, ...] = ()
    """The letter's enclosures."""
    unsubscribe_url: str | None = None
    in_doubt_since: float | None = None
    """An attempt begun at this time was cut off, and may have gone."""
    other_ids: frozenset[str] = frozenset()
    """The provider's ids of earlier messages to this address, none of which is the one in doubt."""
    provider_id: str = ""
    """From the outcome of an earlier attempt."""


class Sender(Protocol):
    """A way out. It is called concurrently, up to the number of connections allowed, on one event loop."""

    async def send(self, message: Outgoing) -> Outcome:
        """Try once. Whatever the provider or the network does is an outcome, not an exception."""

    async def largest(self) -> int:
        """The most bytes that one message may come to, once encoded. Raises `ProviderError`."""
        return LARGEST_MESSAGE

    async def close(self) -> None: ...


class Records(Protocol):
    """What a channel may ask while it reads an arrival: of its own addresses and messages, and of the grammar."""

    def by_token(self, tokens: Sequence[str]) -> list[Sent]:
        """Our messages that bear these tokens, in the order given."""

    def by_provider_id(self, address: str, provider_id: str, sent_at: float) -> Sent | None:
        """Our letter that went under this id. If the id was never recorded, the time says which it was."""

    def signed(self, tokens: Sequence[str], sender: str) -> list[Sent]:
        """For tokens that no stored message bears: a player's saved address, or a message that a restore has lost."""

    def writes_for(self, sender: str, address: str) -> bool:
        """Whether a sender is this address, another spelling of it, or an alias that its player has confirmed."""

    def address_of(self, sender: str) -> str:
        """The address of the player for whom a sender writes. Empty for a stranger."""

    def latest(self, address: str, count: int) -> list[Sent]:
        """Our last messages to an address, newest first."""

    def is_player(self, address: str) -> bool: ...

    def was_player(self, address: str) -> bool:
        """Whether a player had this address until another took its place."""

    def is_join(self, line: str) -> bool:
        """Whether a line can only be meant as a JOIN."""

    def join_in(self, text: str) -> str:
        """The JOIN line that a stranger's words amount to, if any."""

    def holds_code(self, text: str) -> bool:
        """Whether these words hold a code that can be redeemed."""

    def is_stop(self, line: str) -> bool: ...

    def keyword(self, text: str) -> str:
        """The STOP, HELP or LINK that these words amount to, if any."""

    def command(self, word: str, rest: str) -> str:
        """The command that this word names, as it is typed with the rest. Empty if it names none."""

    def is_joining(self, address: str) -> bool:
        """Whether this address owes us the short answer to a set-up question."""

    def habits(self, address: str) -> str:
        """The last `Incoming.habits` of a proven message from this address, or an empty string."""


class Inbox(Protocol):
    """Where a channel hands things in. Each call blocks, is durable once it returns, and may raise `Unavailable`."""

    def records(self, channel: str) -> Records: ...

    def receive(self, arrival: Arrival) -> None:
        """Store a message to be read in the background. A repeat is dropped."""

    def receive_now(self, arrival: Arrival) -> None:
        """Store a message and take its turn, in one commit. For what is quick to read."""

    def report(self, outbox_id: int, outcome: Outcome) -> None:
        """Record later news of a message. Repeated, stale and unknown reports change nothing."""

    def looked(self, channel: str, kept_seconds: float) -> None:
        """Note a look at a provider that keeps messages only so long. If the last was longer ago, players are told."""

    def recall(self, key: str) -> str | None:
        """A note left by `remember`, such as a position in a mailbox."""

    def remember(self, key: str, value: str) -> None: ...
