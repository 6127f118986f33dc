"""Everything that `serve` does besides answering HTTP: the clock, the inbox's reader and the couriers.

With a broker, it leaves dealing and sending to the workers, and rings for them at every tick.
"""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from datetime import UTC, datetime, timedelta
from functools import partial

from apscheduler.schedulers.background import BackgroundScheduler

from service import broker, housekeeping, worker
from service.channels.mail import listener
from service.channels.mail.imap import ImapReader
from service.channels.registry import CHANNELS
from service.channels.sms.catchup import catch_up
from service.core import Core
from service.courier import Courier, run_loop
from service.intake import Intake
from service.logs import guarded
from service.ops import beats

_SWEEP_SECONDS = 6 * 3600


class Runtime:
    def __init__(self, core: Core, intake: Intake) -> None:
        self._core, self._intake = core, intake
        self._stopping, self._mail_bell = threading.Event(), threading.Event()
        self._scheduler = BackgroundScheduler(
            timezone=UTC, job_defaults={"misfire_grace_time": None, "coalesce": True, "max_instances": 1}
        )
        self._threads: list[threading.Thread] = []
        self._stop_couriers: Callable[[], object] = lambda: None
        self._imap = ImapReader(core.settings, intake) if core.settings.imap_url else None
        self._bells = broker.Bells(core) if core.settings.broker_url else None
        self.couriers: dict[str, Courier] = {}

    def start(self) -> None:
        """Raises `ProviderError` if mail cannot be listened for."""
        core = self._core
        core.write(beats.begin)
        listening: Future[None] = Future()
        self._thread("couriers", lambda: run_loop(self._run_loop(listening)))
        listening.result()
        core.bells["inbox"] = self._mail_bell.set
        if self._bells:
            self._bells.start()
        self._scheduler.start()
        self._thread("inbox", self._catch_up_and_go_on)

    def stop(self) -> None:
        """Finish what is in flight, and start nothing more."""
        self._stopping.set()
        self._mail_bell.set()
        self._stop_couriers()
        if self._scheduler.running:
            self._scheduler.shutdown()
        for thread in self._threads:
            thread.join()
        if self._bells:
            self._bells.stop()
        if self._imap:
            self._imap.close()

    def _thread(self, name: str, target: Callable[[], None]) -> None:
        self._threads.append(threading.Thread(target=target, name=name, daemon=True))
        self._threads[-1].start()

    def _every(self, seconds: float, name: str, job: Callable[[], object], *, at_once: bool = True) -> None:
        first = datetime.now(UTC) + timedelta(seconds=0 if at_once else seconds)
        self._scheduler.add_job(guarded, "interval", (name, job), seconds=seconds, next_run_time=first)

    def _catch_up_and_go_on(self) -> None:
        """What was written while we were down is read before the first deal, which would close its page."""
        core, settings = self._core, self._core.settings
        fetching: dict[str, Callable[[], None]] = {beats.MAILBOX: self._imap.poll} if self._imap else {}
        if settings.sms_from:
            fetching[beats.CATCH_UP] = partial(catch_up, settings, self._intake)
        for name, fetch in fetching.items():
            guarded(name, job := partial(beats.watch, core, name, fetch))
            self._every(beats.intervals(settings)[name], name, job, at_once=False)
        while not self._stopping.is_set() and guarded("the inbox", self._intake.read_some):
            pass

        tick = partial(worker.deal, core, self._stopping)
        if self._bells:
            tick = partial(self._bells.ring, *broker.jobs(settings))
        self._every(settings.poll_seconds, beats.SCHEDULE, tick)
        self._every(_SWEEP_SECONDS, "housekeeping", partial(core.write, housekeeping.sweep))
        self._read_inbox()

    def _read_inbox(self) -> None:
        while not self._stopping.is_set():
            self._mail_bell.clear()
            if not guarded("the inbox", self._intake.read_some):
                self._mail_bell.wait(self._core.settings.poll_seconds)

    async def _run_loop(self, listening: Future[None]) -> None:
        core, settings, loop = self._core, self._core.settings, asyncio.get_running_loop()
        try:
            server = await listener.listen(settings, self._intake) if settings.smtp_listen else None
            for name, channel in CHANNELS.items():
                if not self._bells and (sender := channel.sender(settings)):
                    self.couriers[name] = Courier(core, name, sender, channel.per_second(settings))
        except Exception as error:
            listening.set_exception(error)
            return

        def ring(courier: Courier) -> None:
            if not (self._stopping.is_set() or courier.is_rung):
                loop.call_soon_threadsafe(courier.ring)

        core.bells |= {name: partial(ring, courier) for name, courier in self.couriers.items()}
        stopped = asyncio.Event()
        self._stop_couriers = partial(loop.call_soon_threadsafe, stopped.set)
        running = asyncio.gather(*(courier.run() for courier in self.couriers.values()))
        listening.set_result(None)
        await stopped.wait()
        if server:
            server.close()
        for courier in self.couriers.values():
            courier.stop()
        await running
