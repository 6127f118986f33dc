"""The real service with nothing behind it: messages are kept instead of sent, and the clock can be moved."""

import asyncio
import threading
import time
from dataclasses import dataclass
from functools import partial
from random import SystemRandom

from engine.chance import Stacked
from service.channels.base import Arrival, Fate, Outcome, Outgoing, Sender
from service.channels.registry import CHANNELS
from service.inbox.receive import Receiver
from service.outbox.send import SendLoop
from service.schedule import daily
from service.settings import Settings
from service.store import notes, roster
from service.store.context import Context
from service.store.counters import DAY
from service.store.work import Work

Delivered = list[tuple[str, Outgoing]]
"""Each message with its channel, in the order written."""


class _Collector(Sender):
    def __init__(self, channel: str, kept: Delivered) -> None:
        self._channel = channel
        self._kept = kept

    async def send(self, message: Outgoing) -> Outcome:
        self._kept.append((self._channel, message))
        return Outcome(Fate.SENT)

    async def largest(self) -> int:
        return CHANNELS[self._channel].largest_message

    async def close(self) -> None:
        """It holds nothing open."""


@dataclass
class Clock:
    """It runs, some way ahead of the real one, until it is set to a time. From then on it stands between moves."""

    ahead: float = 0
    set_to: float | None = None

    def __call__(self) -> float:
        return self.set_to or time.time() + self.ahead

    def load(self, work: Work) -> None:
        self.ahead = float(notes.get(work, "clock ahead") or 0)
        self.set_to = float(notes.get(work, "clock") or 0) or None

    def save(self, work: Work) -> None:
        notes.put(work, "clock ahead", str(self.ahead))
        notes.put(work, "clock", str(self.set_to or 0))


class Practice:
    """Each call returns once its work is done, with what that sent."""

    def __init__(self, settings: Settings, name: str = "practice") -> None:
        self._clock = Clock()
        self._lock = threading.Lock()
        self.chance = Stacked(SystemRandom())
        self.context = Context(settings, name, self._clock, self.chance)
        self.receiver = Receiver(self.context)
        with self.context.read() as work:
            self._clock.load(work)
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
            if (self._clock.set_to or self._clock.ahead) and to < self._clock():
                raise ValueError("The clock only moves forward.")
            delivered = self._pass_time(to, asleep=asleep)
            self.context.write(self._clock.save)
            return delivered

    def next_day(self) -> Delivered:
        """Move on until everyone has had their next prompt. A clock that was running goes on from there."""
        with self._lock:
            with self.context.read() as work:
                to = max(roster.latest_due(work, work.now + 2 * DAY) or work.now + DAY, work.now)
            was_running = not self._clock.set_to
            delivered = self._pass_time(to, asleep=False)
            if was_running:
                self._clock.ahead = to - time.time()
                self._clock.set_to = None
            self.context.write(self._clock.save)
            return delivered

    def _pass_time(self, to: float, *, asleep: bool) -> Delivered:
        delivered: Delivered = []
        while not asleep and (upcoming := self._next_due()) and upcoming <= to:
            self._clock.set_to = max(upcoming, self._clock())
            delivered += self._settle()
        self._clock.set_to = to
        return delivered + self._settle()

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
