"""Following a message that `doctor` sends to the service itself."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from service.channels.base import Address, Outgoing
from service.inbox.receive import Receiver
from service.schedule import heartbeats, leases
from service.store import inbox, outbox
from service.store.context import Context
from service.store.outbox import LetterKind
from service.store.work import Work


class StoreProber:
    """The message is in the outbox while it travels, so that any process knows it and keeps it."""

    def __init__(self, context: Context, wait: float) -> None:
        self._context = context
        self.inbox = Receiver(context)
        self.wait = wait

    def polling(self, name: str) -> str | None:
        with self._context.read() as work:
            beat = heartbeats.latest(work, name)
            return beat.trouble if beat and leases.current(work, name) else None

    @contextmanager
    def expecting(self, channel: str, message: Outgoing) -> Iterator[Callable[[], list[bytes]]]:
        def enter(work: Work) -> int:
            to = Address(channel, message.to)
            outbox.add(work, to, message.letter, LetterKind.NOTICE, token=message.token, already_sent=True)
            return inbox.last_id(work)

        def bearing_token(work: Work) -> dict[int, bytes]:
            since = inbox.raw_since(work, channel, last_before)
            return {message_id: raw for message_id, raw in since.items() if message.token.encode() in raw}

        def arrived() -> list[bytes]:
            with self._context.read() as work:
                return list(bearing_token(work).values())

        def forget(work: Work) -> None:
            inbox.remove(work, bearing_token(work))
            outbox.remove(work, message.token)

        last_before = self._context.write(enter)
        try:
            yield arrived
        finally:
            self._context.write(forget)
