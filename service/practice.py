"""The real service with nothing behind it: messages are kept instead of sent, and the clock can be moved."""

import asyncio
import threading
import time
from functools import partial
from random import SystemRandom

from engine.chance import Stacked
from service.channels.base import Arrival, Fate, Outcome, Outgoing
from service.channels.registry import CHANNELS
from service.inbox.receive import Receiver
from service.outbox.send import SendLoop
from service.schedule import daily
from service.settings import Settings
from service.store import notes, roster
from service.store.context import Context
from service.store.counters import DAY

Delivered = list[tuple[str, Outgoing]]
"""Each message with its channel, in the order written."""


class _Collector:
    def __init__(self, channel: str, kept: Delivered) -> None:
        self._channel = channel
        self._kept = kept

    async def send(self, message: Outgoing) -> Outcome:
        self._kept.append((self._channel, message))
        return Outcome(Fate.SENT)

    async def close(self) -> None:
        """It holds nothing open."""


class Practice:
    """Each call returns once its work is done, with what that sent."""

    def __init__(self, settings: Settings, name: str = "practice") -> None:
        self._set_to: float | None = None
        self._lock = threading.Lock()
        self.chance = Stacked(SystemRandom())
        self.context = Context(settings, name, lambda: self._set_to or time.time(), self.chance)
        self.receiver = Receiver(self.context)
        self._set_to = float(self.receiver.recall("clock") or 0) or None
        self._woken = set(CHANNELS)
        self.context.wake_ups |= {channel: partial(self._woken.add, channel) for channel in CHANNELS}

    def receive(self, *arrivals: Arrival) -> Delivered:
        with self._lock:
            delivered = self._settle()
            for arrival in arrivals:
                self.receiver.receive(arrival)
            return delivered + self._settle()

    def move_clock(self, to: float, *, asleep: bool = False) -> Delivered:
        """Everything due on the way happens at its time, unless the service is `asleep` until then."""
        with self._lock:
            if self._set_to and to < self._set_to:
                raise ValueError("The clock only moves forward.")
            delivered: Delivered = []
            while not asleep and (upcoming := self._next_due()) and upcoming <= to:
                self._set_to = max(upcoming, self.context.clock())
                delivered += self._settle()
            self._set_to = to
            self.context.write(lambda work: notes.put(work, "clock", str(to)))
            return delivered + self._settle()

    def next_day(self) -> Delivered:
        """Move on until everyone has had their next prompt."""
        with self.context.read() as work:
            to = roster.latest_due(work, work.now + 2 * DAY) or work.now + DAY
        return self.move_clock(max(to, work.now))

    def _next_due(self) -> float | None:
        with self.context.read() as work:
            return daily.next_due(work)

    def _settle(self) -> Delivered:
        while daily.run_some(self.context) or self.receiver.read_some():
            pass
        kept: Delivered = []
        while self._woken:
            channel = self._woken.pop()
            asyncio.run(SendLoop(self.context, channel, _Collector(channel, kept), None).run(until_empty=True))
        return sorted(kept, key=lambda pair: pair[1].id)
