"""`darkdiaries worker`: dealing and sending, whenever the broker rings."""

import asyncio
import logging
import threading
from collections.abc import Callable
from contextlib import closing
from functools import partial

from service import broker, logs, schedule
from service.channels.base import Sender
from service.channels.registry import CHANNELS
from service.core import Core
from service.courier import Courier, run_loop
from service.interpreter import settle_in
from service.ops import beats
from service.settings import Settings, SettingsError, variable

log = logging.getLogger(__name__)


def deal(core: Core, stopping: threading.Event) -> None:
    """Do all that is due. After each batch other workers, if there are any, are asked to help."""
    beats.watch(core, beats.SCHEDULE, partial(_deal, core, stopping))


def _deal(core: Core, stopping: threading.Event) -> None:
    beaten = core.clock()
    while not stopping.is_set() and schedule.run_some(core):
        if ring := core.bells.get(broker.DEAL):
            ring()
        if core.clock() - beaten > core.settings.poll_seconds:
            beats.beat(core, beats.SCHEDULE)
            beaten = core.clock()


class Jobs:
    """Each job runs once at a time in a process, so a long one never keeps another waiting."""

    def __init__(self, core: Core) -> None:
        self._core, self.stopping = core, threading.Event()
        self._jobs: dict[str, Callable[[], None]] = {broker.DEAL: partial(deal, core, self.stopping)}
        for name, channel in CHANNELS.items():
            if sender := channel.sender(core.settings):
                self._jobs[name] = partial(self._send, name, sender)
        self._running = {job: threading.Lock() for job in self._jobs}
        self._wanted: set[str] = set()

    def do_some(self, job: str) -> None:
        """If the job is under way it goes round once more, since it may have looked already."""
        self._wanted.add(job)
        while job in self._wanted and not self.stopping.is_set() and self._running[job].acquire(blocking=False):
            self._wanted.discard(job)
            logs.guarded(job, self._jobs[job])
            self._running[job].release()

    def _send(self, channel: str, sender: Sender) -> None:
        async def send() -> None:
            courier = Courier(self._core, channel, sender, CHANNELS[channel].per_second(self._core.settings))
            running = asyncio.create_task(courier.run(until_empty=True))
            while not running.done():
                await asyncio.wait([running], timeout=0.2)
                if self.stopping.is_set():
                    courier.stop()
            await running

        run_loop(send())


def work(settings: Settings) -> None:
    if not settings.broker_url:
        raise SettingsError(f"{variable('broker_url')} is not set. Without it, `darkdiaries serve` does all the work.")
    if settings.practice:
        raise SettingsError("No SMS or mail is set up. Give a worker the same settings as `darkdiaries serve`.")
    app = broker.celery(settings)
    from celery import signals

    # A worker on another machine must not make an SQLite file of its own, and find nothing to do in it.
    shared = str(settings.database_url).startswith("postgres")
    with closing(Core(settings, create=shared)) as core:
        jobs, bells, names = Jobs(core), broker.Bells(core), broker.jobs(settings)

        def do_some(job: str) -> None:
            jobs.do_some(job)

        app.task(do_some, name=broker.TASK, shared=False)
        # With anything connected to this signal, Celery leaves logging as it is.
        signals.setup_logging.connect(lambda **_: None, weak=False)
        signals.worker_ready.connect(lambda **_: log.info("The worker is ready."), weak=False)
        signals.worker_shutting_down.connect(lambda **_: jobs.stopping.set(), weak=False)
        worker = app.Worker(
            pool="threads",
            concurrency=len(names) + 1,
            queues=list(map(broker.queue, names)),
            quiet=True,
            redirect_stdouts=False,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        )
        settle_in()
        bells.start()
        # This only connects, so that the log says plainly if the broker cannot be reached.
        bells.ring()
        try:
            worker.start()
        finally:
            jobs.stopping.set()
            bells.stop()
    if worker.exitcode:
        raise SystemExit(worker.exitcode)
    log.info("Stopped.")
