"""`doctor`'s checks: what one finds, and what a channel's may use."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Literal, Protocol

from service.channels.base import Inbox, Outgoing


@dataclass(frozen=True)
class Finding:
    verdict: Literal["ok", "note", "FAIL"]
    text: str
    """A failure names its setting and the remedy."""


Check = tuple[str, Callable[[], Finding]]
"""A subject, with its check. A check must be run before the next is asked for, which may depend on it."""


class PublicCall(Protocol):
    def __call__(self, path: str, fields: dict[str, str], headers: dict[str, str]) -> int:
        """Post a form to our public address, and give the HTTP status."""


class Prober(Protocol):
    """Follows a message that we send to ourselves."""

    @property
    def inbox(self) -> Inbox: ...

    @property
    def wait(self) -> float:
        """The seconds that it has to come back in."""

    def polling(self, name: str) -> str | None:
        """None if no process of ours runs this long poller. Otherwise why its last poll failed, if it did."""

    def expecting(self, channel: str, message: Outgoing) -> AbstractContextManager[Callable[[], list[bytes]]]:
        """Inside the block, any process keeps what bears its token. The function gives all that has come."""


def ok(text: str) -> Finding:
    return Finding("ok", text)


def note(text: str) -> Finding:
    return Finding("note", text)


def fail(text: str) -> Finding:
    return Finding("FAIL", text)
