"""Sending what the outbox owes on one channel."""

import asyncio
import logging
from contextlib import suppress

from service import delivery, faults
from service.book import export
from service.channels.base import Fate, File, Outcome, Outgoing, Sender, Unavailable
from service.core import Core
from service.delivery import Claim
from service.links import Unsubscribing
from service.post import LETTER
from service.store.work import Work
from templates.letter import Enclosure

log = logging.getLogger(__name__)

Finished = list[tuple[Claim, Outcome]]


class Courier:
    """Claims a window of messages, sends them concurrently, and records them in the commit that claims the next.

    The window is the most that a crash can leave in doubt.
    """

    def __init__(self, core: Core, channel: str, sender: Sender, per_second: float | None) -> None:
        self._core, self._channel, self._sender, self._per_second = core, channel, sender, per_second
        self._window = min(8 * core.settings.connections, max(256, 2 * core.settings.connections))
        self._connections = asyncio.Semaphore(core.settings.connections)
        self._unsubscribing = Unsubscribing(core.settings, core.secret)
        self._flying: set[asyncio.Task[None]] = set()
        self._last_to: dict[str, asyncio.Task[None]] = {}
        self._finished: Finished = []
        self._bell = asyncio.Event()
        self._stopping = False
        self.ran_at = core.clock()

    def ring(self) -> None:
        """There may be more to send. Call it on the event loop."""
        self._bell.set()

    def stop(self) -> None:
        """Claim nothing more. `run` returns once what is in flight has been recorded."""
        self._stopping = True
        self.ring()

    async def run(self, *, until_empty: bool = False) -> None:
        poll = self._core.settings.poll_seconds
        try:
            while not self._stopping or self._flying or self._finished:
                self._bell.clear()
                try:
                    wait = await self._exchange()
                except Exception as error:
                    cause = error if isinstance(error, Unavailable) else faults.describe(error)
                    log.error("%s cannot be sent just now: %s", self._channel, cause)
                    if self._stopping or until_empty:
                        return
                    await asyncio.sleep(min(poll, 1))
                    continue
                if not (self._flying or self._finished) and (self._stopping or (until_empty and wait is None)):
                    return
                with suppress(TimeoutError):
                    async with asyncio.timeout(wait or (min(poll, 0.25) if self._flying else poll)):
                        await self._bell.wait()
        finally:
            await asyncio.gather(*self._flying)
            await self._sender.close()

    async def _exchange(self) -> float | None:
        finished, room = self._finished[:], 0 if self._stopping else self._window - len(self._flying)

        def exchange(work: Work) -> tuple[list[Claim], float | None]:
            delivery.record(work, finished)
            return delivery.claim(work, self._channel, room, self._per_second) if room else ([], None)

        claims, wait = await asyncio.to_thread(self._core.write, exchange)
        del self._finished[: len(finished)]
        self.ran_at = self._core.clock()
        for claim in claims:
            address = claim.row.address
            task = self._last_to[address] = asyncio.create_task(self._send(claim, self._last_to.get(address)))
            self._flying.add(task)
        return wait

    async def _send(self, claim: Claim, before: asyncio.Task[None] | None) -> None:
        """Messages to one address go one after another, in the order written."""
        if before:
            await before
        async with self._connections:
            self._finished.append((claim, await self._attempt(claim)))
        task = asyncio.current_task()
        self._flying -= {task}
        if self._last_to.get(claim.row.address) is task:
            del self._last_to[claim.row.address]
        if len(self._finished) >= self._window // 2 or not self._flying:
            self.ring()

    async def _attempt(self, claim: Claim) -> Outcome:
        timeout = self._core.settings.provider_timeout
        try:
            message = await self._outgoing(claim)
        except Unavailable as error:
            return Outcome(Fate.LATER, str(error))
        except Exception as error:
            return Outcome(Fate.REFUSED, f"it could not be put together: {faults.describe(error)}")
        # An attempt must end while the claim still holds, or another sender could make one beside it.
        if self._stopping or self._core.clock() > claim.at + 1.5 * timeout:
            return Outcome(Fate.LATER, "the messages ahead of it were slow to go")
        try:
            async with asyncio.timeout(2.25 * timeout):
                return await self._sender.send(message)
        except Exception as error:
            return Outcome(Fate.UNKNOWN, f"the attempt was cut off: {faults.describe(error)}")

    async def _outgoing(self, claim: Claim) -> Outgoing:
        row, letter = claim.row, LETTER.validate_json(claim.letter)
        return Outgoing(
            id=row.id,
            to=row.address,
            letter=letter,
            token=row.token or "",
            written_at=row.written_at,
            is_reply=row.kind in ("reply", "farewell"),
            thread=row.thread,
            files=tuple([await self._file(row.player_id, enclosure) for enclosure in letter.enclosures]),
            unsubscribe_url=self._unsubscribing.url(row.id) if row.token and row.player_id else None,
            in_doubt_since=row.in_doubt_since,
        )

    async def _file(self, player_id: int, enclosure: Enclosure) -> File:
        def make() -> bytes:
            with self._core.read() as work:
                (player,) = work.players([player_id])
                return export.render(work, player, enclosure.format, enclosure.diary_id)

        data = await asyncio.to_thread(make) if enclosure.text is None else enclosure.text.encode()
        return File(enclosure.name, export.MEDIA_TYPES[enclosure.format], data)
