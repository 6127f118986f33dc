"""Everything that `serve` does besides answering HTTP: the clock, the inbox's reader and the couriers."""

import asyncio
import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future
from datetime import UTC, datetime
from functools import partial

from apscheduler.schedulers.background import BackgroundScheduler

from service import faults, housekeeping, schedule
from service.channels.base import Unavailable
from service.channels.errors import ProviderError
from service.channels.mail import listener
from service.channels.mail.imap import ImapReader
from service.channels.registry import CHANNELS
from service.channels.sms.catchup import catch_up
from service.core import Core
from service.courier import Courier
from service.intake import Intake
from service.store import notes

log = logging.getLogger(__name__)

_CATCH_UP_POLLS = 30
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
        self.couriers: dict[str, Courier] = {}

    def start(self) -> None:
        """Raises `ProviderError` if mail cannot be listened for."""
        core, poll = self._core, self._core.settings.poll_seconds
        listening: Future[None] = Future()
        self._thread("couriers", lambda: asyncio.run(self._run_loop(listening)))
        listening.result()
        core.bells["inbox"] = self._mail_bell.set
        self._thread("inbox", self._read_inbox)
        self._every(poll, "the schedule", self._tick)
        self._every(_SWEEP_SECONDS, "housekeeping", partial(core.write, housekeeping.sweep))
        if self._imap:
            self._every(poll, "the mailbox", self._imap.poll)
        if core.settings.sms_from:
            self._every(poll * _CATCH_UP_POLLS, "missed texts", partial(catch_up, core.settings, self._intake))
        self._scheduler.start()

    def stop(self) -> None:
        """Finish what is in flight, and start nothing more."""
        self._stopping.set()
        self._mail_bell.set()
        if self._scheduler.running:
            self._scheduler.shutdown()
        self._stop_couriers()
        for thread in self._threads:
            thread.join()
        if self._imap:
            self._imap.close()

    def _thread(self, name: str, target: Callable[[], None]) -> None:
        self._threads.append(threading.Thread(target=target, name=name, daemon=True))
        self._threads[-1].start()

    def _every(self, seconds: float, name: str, job: Callable[[], object]) -> None:
        self._scheduler.add_job(_guarded, "interval", (name, job), seconds=seconds, next_run_time=datetime.now(UTC))

    def _tick(self) -> None:
        while not self._stopping.is_set() and schedule.run_some(self._core):
            pass
        self._core.write(lambda work: notes.put(work, "tick", str(work.now)))

    def _read_inbox(self) -> None:
        while not self._stopping.is_set():
            self._mail_bell.clear()
            if not _guarded("the inbox", self._intake.read_some):
                self._mail_bell.wait(self._core.settings.poll_seconds)

    async def _run_loop(self, listening: Future[None]) -> None:
        core, settings, loop = self._core, self._core.settings, asyncio.get_running_loop()
        try:
            server = await listener.listen(settings, self._intake) if settings.smtp_listen else None
            for name, channel in CHANNELS.items():
                if sender := channel.sender(settings):
                    self.couriers[name] = Courier(core, name, sender, channel.per_second(settings))
        except Exception as error:
            listening.set_exception(error)
            return

        def soon(call: Callable[[], None]) -> None:
            if not self._stopping.is_set():
                loop.call_soon_threadsafe(call)

        core.bells |= {name: partial(soon, courier.ring) for name, courier in self.couriers.items()}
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


def _guarded(name: str, job: Callable[[], object]) -> object:
    """Run a recurring job. It will be called again, so a failure is only logged."""
    try:
        return job()
    except (ProviderError, Unavailable) as error:
        log.error("%s: %s", name, error)
    except Exception as error:
        log.error("%s: %s", name, faults.describe(error))
    return None
