"""Sending what the outbox owes on one channel."""

import asyncio
import logging
import math
import sys
import time
from contextlib import suppress
from functools import partial

from service import delivery, faults
from service.book import export
from service.channels.base import Fate, File, Outcome, Outgoing, Sender, Unavailable
from service.core import Core
from service.delivery import Claim
from service.links import Unsubscribing
from service.post import LETTER
from service.store.work import Work
from templates.letter import Enclosure, Letter

if sys.platform == "win32":
    from asyncio import run as run_loop
else:
    from uvloop import run as run_loop

__all__ = ["Courier", "run_loop"]

log = logging.getLogger(__name__)

_GATHER = 0.025
"""The fewest seconds between small exchanges, so that replies which come close together share one commit."""
_SLOW_PROVIDER = 0.02
"""Seconds for its quickest answer. With a quicker one we are never idle, and staggering the sends gains nothing."""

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
        self._press, self._turnstile = asyncio.Lock(), asyncio.Lock()
        self._quickest = math.inf
        self._finished: Finished = []
        self._bell = asyncio.Event()
        self._stopping = False

    def ring(self) -> None:
        """There may be more to send. Call it on the event loop."""
        self._bell.set()

    @property
    def is_rung(self) -> bool:
        return self._bell.is_set()

    def stop(self) -> None:
        """Claim nothing more. `run` returns once what is in flight has been recorded."""
        self._stopping = True
        self.ring()

    async def run(self, *, until_empty: bool = False) -> None:
        poll = self._core.settings.poll_seconds
        try:
            while not self._stopping or self._flying or self._finished:
                self._bell.clear()
                began = time.monotonic()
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
                if not until_empty and len(self._finished) < self._window // 2:
                    await asyncio.sleep(began + _GATHER - time.monotonic())
        finally:
            await asyncio.gather(*self._flying)
            await self._sender.close()

    async def _exchange(self) -> float | None:
        finished, room = self._finished[:], 0 if self._stopping else self._window - len(self._flying)

        def exchange(work: Work) -> tuple[list[Claim], float | None]:
            delivery.record(work, finished)
            return delivery.claim(work, self._channel, room, self._per_second) if room else ([], None)

        try:
            claims, wait = await asyncio.to_thread(self._core.write, exchange)
        except Unavailable:
            raise
        except Exception:
            if not finished:
                raise
            await asyncio.to_thread(self._record_singly, finished)
            claims, wait = [], 0.001
        del self._finished[: len(finished)]
        self._flying |= {asyncio.create_task(self._send(claim)) for claim in claims}
        return wait

    def _record_singly(self, finished: Finished) -> None:
        """One that cannot be recorded, perhaps because its player's row is damaged, must not hold up the rest."""
        for claim, outcome in finished:
            try:
                self._core.write(partial(delivery.record, finished=[(claim, outcome)]))
            except Unavailable:
                raise
            except Exception as error:
                why = f"{outcome.reason} This could not be recorded: {faults.describe(error)}".strip()
                self._core.write(partial(delivery.give_up, row=claim.row, why=why))

    async def _send(self, claim: Claim) -> None:
        try:
            outcome = await self._attempt(claim)
        except Unavailable as error:
            outcome = Outcome(Fate.LATER, str(error))
        except Exception as error:
            outcome = Outcome(Fate.REFUSED, f"it could not be put together: {faults.describe(error)}")
        self._finished.append((claim, outcome))
        self._flying -= {asyncio.current_task()}
        if len(self._finished) >= self._window // 2 or not self._flying:
            self.ring()

    async def _attempt(self, claim: Claim) -> Outcome:
        timeout, letter = self._core.settings.provider_timeout, LETTER.validate_json(claim.letter)
        if has_books := any(enclosure.text is None for enclosure in letter.enclosures):
            files = await self._print(claim, letter)
        else:
            files = self._files(claim, letter)
        async with self._connections:
            if self._quickest > _SLOW_PROVIDER:
                # One start for each turn of the loop. Connections that move in step all wait for each other's work.
                async with self._turnstile:
                    await asyncio.sleep(0)
            held_at: float | None = claim.at
            if not self._stopping and (has_books or delivery.risks_a_copy(claim)):
                held_at = await self._renew(claim, begun=True)
            # An attempt must end while the claim still holds, or another sender could make one beside it.
            if self._stopping or not held_at or self._core.clock() > held_at + 1.5 * timeout:
                return Outcome(Fate.LATER, "the messages ahead of it were slow to go")
            message, began = self._outgoing(claim, letter, files), time.monotonic()
            try:
                async with asyncio.timeout(2.25 * timeout):
                    return await self._sender.send(message)
            except Exception as error:
                return Outcome(Fate.UNKNOWN, f"the attempt was cut off: {faults.describe(error)}")
            finally:
                self._quickest = min(self._quickest, time.monotonic() - began)

    async def _renew(self, claim: Claim, *, begun: bool) -> float | None:
        return await asyncio.to_thread(self._core.write, partial(delivery.renew, claimed=claim, begun=begun))

    async def _print(self, claim: Claim, letter: Letter) -> tuple[File, ...]:
        """A book may take minutes and much memory. So one is made at a time, off the connections, keeping its claim."""
        begun = False

        async def in_turn() -> tuple[File, ...]:
            nonlocal begun
            async with self._press:
                begun = not self._stopping
                if not (begun and await self._renew(claim, begun=True)):
                    raise Unavailable("the books ahead of it were slow to make")
                return await asyncio.to_thread(self._files, claim, letter)

        printing = asyncio.create_task(in_turn())
        while not (await asyncio.wait([printing], timeout=self._core.settings.provider_timeout))[0]:
            with suppress(Unavailable):
                await self._renew(claim, begun=begun)
        return printing.result()

    def _files(self, claim: Claim, letter: Letter) -> tuple[File, ...]:
        def make(enclosure: Enclosure) -> bytes:
            if enclosure.text is not None:
                return enclosure.text.encode()
            with self._core.read() as work:
                (player,) = work.players([claim.row.player_id])
                return export.render(work, player, enclosure.format, enclosure.diary_id)

        return tuple(File(one.name, export.MEDIA_TYPES[one.format], make(one)) for one in letter.enclosures)

    def _outgoing(self, claim: Claim, letter: Letter, files: tuple[File, ...]) -> Outgoing:
        row = claim.row
        return Outgoing(
            id=row.id,
            to=row.address,
            letter=letter,
            token=row.token or "",
            written_at=row.written_at,
            is_reply=row.kind in ("reply", "farewell"),
            thread=row.thread,
            files=files,
            unsubscribe_url=self._unsubscribing.url(row.id) if row.token and row.player_id else None,
            in_doubt_since=row.in_doubt_since,
            other_ids=claim.other_ids,
        )
