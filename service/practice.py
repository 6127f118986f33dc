"""The real service with nothing behind it: messages are kept instead of sent, and the clock can be moved."""

import asyncio
import threading
import time
from functools import partial
from random import SystemRandom

from sqlalchemy import select

from engine.chance import Stacked
from service import schedule
from service.channels.base import Arrival, Fate, Outcome, Outgoing
from service.channels.registry import CHANNELS
from service.core import Core
from service.courier import Courier
from service.intake import Intake
from service.settings import Settings
from service.store import notes
from service.store.counters import DAY
from service.store.tables import players

Delivered = list[tuple[str, Outgoing]]
"""Each message with its channel, in the order written."""


class _Keeper:
    def __init__(self, channel: str, kept: Delivered) -> None:
        self._channel, self._kept = channel, kept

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
        self.core = Core(settings, name, lambda: self._set_to or time.time(), self.chance)
        self.intake = Intake(self.core)
        self._set_to = float(self.intake.recall("clock") or 0) or None
        self._rung = set(CHANNELS)
        self.core.bells |= {channel: partial(self._rung.add, channel) for channel in CHANNELS}

    def receive(self, *arrivals: Arrival) -> Delivered:
        with self._lock:
            delivered = self._settle()
            for arrival in arrivals:
                self.intake.receive(arrival)
            return delivered + self._settle()

    def move_clock(self, to: float, *, asleep: bool = False) -> Delivered:
        """Everything due on the way happens at its time, unless the service is `asleep` until then."""
        with self._lock:
            if self._set_to and to < self._set_to:
                raise ValueError("The clock only moves forward.")
            delivered: Delivered = []
            while not asleep and (upcoming := self._next_due()) and upcoming <= to:
                self._set_to = max(upcoming, self.core.clock())
                delivered += self._settle()
            self._set_to = to
            self.core.write(lambda work: notes.put(work, "clock", str(to)))
            return delivered + self._settle()

    def next_day(self) -> Delivered:
        """Move on until everyone has had their next prompt."""
        with self.core.read() as work:
            soon = select(players.c.due_at).where(players.c.due_at <= work.now + 2 * DAY)
            to = max(work.connection.scalars(soon), default=work.now + DAY)
        return self.move_clock(max(to, work.now))

    def _next_due(self) -> float | None:
        with self.core.read() as work:
            return schedule.next_due(work)

    def _settle(self) -> Delivered:
        while schedule.run_some(self.core) or self.intake.read_some():
            pass
        kept: Delivered = []
        while self._rung:
            channel = self._rung.pop()
            asyncio.run(Courier(self.core, channel, _Keeper(channel, kept), None).run(until_empty=True))
        return sorted(kept, key=lambda pair: pair[1].id)
