"""`darkdiaries worker`: dealing, sending, books and players' files, whenever the broker asks."""

import asyncio
import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial

from service import logs
from service.book import handover
from service.channels import registry
from service.channels.base import Sender
from service.channels.registry import CHANNELS, is_practice
from service.inbox import file_readers
from service.inbox.receive import Receiver
from service.outbox.send import SendLoop, run_loop
from service.schedule import broker, daily, heartbeats
from service.server.dealer import Dealer
from service.server.gc_tuning import freeze_startup_objects
from service.settings import Settings, SettingsError, variable
from service.store.context import Context

log = logging.getLogger(__name__)


def deal(context: Context, stopping: threading.Event, dealer: Dealer | None = None) -> None:
    """Do all that is due. After each batch other workers, if there are any, are asked to help."""
    with closing(dealer.batches() if dealer else daily.batches(context)) as batches:
        heartbeats.watch(context, heartbeats.SCHEDULE, partial(_deal, context, stopping, batches))


def _deal(context: Context, stopping: threading.Event, batches: Iterator[int]) -> None:
    beaten = context.clock()
    while not stopping.is_set() and next(batches, 0):
        if wake := context.wake_ups.get(broker.DEAL):
            wake()
        if context.clock() - beaten > context.settings.poll_seconds:
            heartbeats.beat(context, heartbeats.SCHEDULE)
            beaten = context.clock()


class Jobs:
    """Each job runs once at a time in a process, so a long one never keeps another waiting."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.stopping = threading.Event()
        self.file_readers = file_readers.FileReaders(Receiver(context), self.stopping)
        self._jobs: dict[str, Callable[[], None]] = {
            broker.DEAL: partial(deal, context, self.stopping),
            handover.JOB: self._make_downloads,
            file_readers.JOB: self.file_readers.start_some,
        }
        for channel in registry.configured(context.settings):
            self._jobs[channel.key] = partial(self._send, channel.key, channel.sender(context.settings))
        self._running = {job: threading.Lock() for job in self._jobs}
        self._wanted: set[str] = set()

    def do_some(self, job: str) -> None:
        """If the job is under way it goes round once more, since it may have looked already."""
        self._wanted.add(job)
        while job in self._wanted and not self.stopping.is_set() and self._running[job].acquire(blocking=False):
            self._wanted.discard(job)
            logs.guarded(job, self._jobs[job])
            self._running[job].release()

    def _make_downloads(self) -> None:
        while not self.stopping.is_set() and handover.make_some(self._context):
            pass

    def _send(self, channel: str, sender: Sender) -> None:
        async def send() -> None:
            send_loop = SendLoop(self._context, channel, sender, CHANNELS[channel].per_second(self._context.settings))
            running = asyncio.create_task(send_loop.run(until_empty=True))
            while not running.done():
                await asyncio.wait([running], timeout=0.2)
                if self.stopping.is_set():
                    send_loop.stop()
            await running

        run_loop(send())


def work(settings: Settings) -> None:
    if not settings.broker_url:
        raise SettingsError(f"{variable('broker_url')} is not set. Without it, `darkdiaries serve` does all the work.")
    if is_practice(settings):
        raise SettingsError("No channel is set up. Give a worker the same settings as `darkdiaries serve`.")
    app = broker.celery(settings)
    from celery import signals

    # A worker on another machine must not make an SQLite file of its own, and find nothing to do in it.
    shared = str(settings.database_url).startswith("postgres")
    with closing(Context(settings, create=shared)) as context:
        jobs = Jobs(context)
        waker = broker.BrokerWaker(context)
        names = broker.jobs(settings)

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
        freeze_startup_objects()
        waker.start()
        # This only connects, so that the log says plainly if the broker cannot be reached.
        waker.wake()
        try:
            worker.start()
        finally:
            jobs.stopping.set()
            jobs.file_readers.join()
            waker.stop()
    if worker.exitcode:
        raise SystemExit(worker.exitcode)
    log.info("Stopped.")
