"""Sending what the outbox owes on one channel."""

import asyncio
import logging
import sys
import time
from contextlib import suppress
from functools import partial

from service import errors
from service.channels.base import Fate, Outcome, Sender
from service.channels.errors import ProviderError
from service.errors import Unavailable
from service.outbox import backoff, claims, outcomes
from service.outbox.attempt import Attempts
from service.outbox.claims import Claim
from service.store.context import Context
from service.store.outbox import Failure
from service.store.work import Work

if sys.platform == "win32":
    from asyncio import run as run_loop
else:
    from uvloop import run as run_loop

__all__ = ["SendLoop", "run_loop"]

log = logging.getLogger(__name__)

_GATHER = 0.025
"""The fewest seconds between small commits while replies come close together, so that they share one."""
_LOOK_WHILE_SENDING = 0.25
_GIVE_WAY = 0.002
"""Seconds for the threads that waited on the same commit. A busy event loop lets go of the GIL too briefly for them."""

Finished = list[tuple[Claim, Outcome]]


class SendLoop:
    """Claims a window of messages, sends them concurrently, and records them in the commit that claims the next.

    The window is the most that a crash can leave in doubt.
    """

    def __init__(self, context: Context, channel: str, sender: Sender, per_second: float | None) -> None:
        connections = context.settings.connections
        self._context = context
        self._channel = channel
        self._sender = sender
        self._per_second = per_second
        self._window = min(8 * connections, max(256, 2 * connections))
        self._stopping = asyncio.Event()
        self._woken = asyncio.Event()
        self._attempts = Attempts(context, sender, self._stopping)
        self._in_flight: set[asyncio.Task[None]] = set()
        self._finished: Finished = []
        self._is_busy = False
        self._may_be_mended = False

    def wake(self) -> None:
        """There may be more to send. Call it on the event loop."""
        self._woken.set()

    @property
    def is_woken(self) -> bool:
        return self._woken.is_set()

    def stop(self) -> None:
        """Claim nothing more. `run` returns once what is in flight has been recorded."""
        self._stopping.set()
        self.wake()

    async def run(self, *, until_empty: bool = False) -> None:
        # A mended setting takes a restart, which starts the lasting loop anew.
        self._may_be_mended = not until_empty
        try:
            while await self._step(until_empty):
                pass
        finally:
            await asyncio.gather(*self._in_flight)
            await self._sender.close()

    async def _step(self, until_empty: bool) -> bool:
        """One commit, and the wait for the next. False when there is to be no next."""
        poll = self._context.settings.poll_seconds
        began = time.monotonic()
        self._woken.clear()
        try:
            wait = await self._record_and_claim()
        except Exception as error:
            log.error("%s cannot be sent just now: %s", self._channel, errors.explain(error))
            if self._stopping.is_set() or until_empty:
                return False
            await asyncio.sleep(min(poll, 1))
            return True

        is_idle = not (self._in_flight or self._finished)
        if is_idle and (self._stopping.is_set() or (until_empty and wait is None)):
            return False
        usual_wait = min(poll, _LOOK_WHILE_SENDING) if self._in_flight else poll
        with suppress(TimeoutError):
            async with asyncio.timeout(wait or usual_wait):
                await self._woken.wait()
        if not until_empty and self._is_busy and not self._has_much_to_record:
            await asyncio.sleep(began + _GATHER - time.monotonic())
        return True

    @property
    def _has_much_to_record(self) -> bool:
        return len(self._finished) >= self._window // 2

    async def _record_and_claim(self) -> float | None:
        finished = list(self._finished)
        room = 0 if self._stopping.is_set() else self._window - len(self._in_flight)

        def job(work: Work) -> tuple[list[Claim], float | None]:
            if self._may_be_mended:
                backoff.hurry(work, self._channel)
            claims.record(work, finished)
            return claims.claim(work, self._channel, room, self._per_second) if room else ([], None)

        try:
            claimed, wait = await asyncio.to_thread(self._context.write, job)
        except Exception as error:
            if isinstance(error, Unavailable) or not finished:
                raise
            log.warning("attempts by %s are recorded one by one: %s", self._channel, errors.describe(error))
            await asyncio.to_thread(self._record_singly, finished)
            claimed = []
            wait = claims.AT_ONCE
        self._may_be_mended = False
        self._is_busy = len(finished) + len(claimed) > 2
        del self._finished[: len(finished)]
        if len(claimed) > self._window // 4 and not self._in_flight:
            await asyncio.sleep(_GIVE_WAY)
        self._in_flight |= {asyncio.create_task(self._send(claim)) for claim in claimed}
        return wait

    def _record_singly(self, finished: Finished) -> None:
        """One that cannot be recorded, perhaps because its player's row is damaged, must not hold up the rest."""
        for claim, outcome in finished:
            try:
                self._context.write(partial(claims.record, finished=[(claim, outcome)]))
            except Unavailable:
                raise
            except Exception as error:
                why = f"{outcome.reason} This could not be recorded: {errors.describe(error)}".strip()
                self._context.write(partial(outcomes.give_up, entry=claim.entry, failure=Failure.MESSAGE, why=why))

    async def _send(self, claim: Claim) -> None:
        try:
            outcome = await self._attempts.make(claim)
        except Unavailable as error:
            outcome = Outcome(Fate.LATER, str(error))
        except ProviderError as error:
            outcome = error.outcome
        except Exception as error:
            outcome = Outcome(Fate.REFUSED, f"it could not be put together: {errors.describe(error)}")
        self._finished.append((claim, outcome))
        self._in_flight -= {asyncio.current_task()}
        if self._has_much_to_record or not self._in_flight:
            self.wake()
