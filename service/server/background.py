"""Everything that `serve` does besides answering HTTP: the clock, the inbox's reader and the send loops.

With a broker, it leaves dealing, sending, books and players' files to the workers,
and wakes them at every tick.
"""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from datetime import UTC, datetime, timedelta
from functools import partial

from apscheduler.schedulers.background import BackgroundScheduler

from service.channels import registry
from service.channels.channel import LongPoller, Poller
from service.inbox import file_readers
from service.inbox.receive import Receiver
from service.logs import guarded
from service.outbox.send import SendLoop, run_loop
from service.schedule import broker, bundling, cleanup, clock, heartbeats
from service.server import dealer, worker
from service.server.long_polls import LongPoll
from service.store import inbox
from service.store.context import Context

_SWEEP_SECONDS = 6 * 3600
_FILES_BEFORE_DEALING = 10
"""Seconds."""


class Background:
    def __init__(self, context: Context, receiver: Receiver) -> None:
        self._context = context
        self._receiver = receiver
        self._stopping = threading.Event()
        self._inbox_woken = threading.Event()
        self._scheduler = BackgroundScheduler(
            timezone=UTC, job_defaults={"misfire_grace_time": None, "coalesce": True, "max_instances": 1}
        )
        self._threads: list[threading.Thread] = []
        self._stop_sending: Callable[[], object] = lambda: None
        pollers = registry.pollers(context.settings)
        self._fetchers = {poller: poller.open(receiver) for poller in pollers if isinstance(poller, Poller)}
        self._long_polls = [
            LongPoll(context, poller, receiver, self._stopping) for poller in pollers if isinstance(poller, LongPoller)
        ]
        self._waker = broker.BrokerWaker(context) if context.settings.broker_url else None
        self._dealer = dealer.Dealer(context) if not self._waker and dealer.is_worthwhile(context.settings) else None
        self._file_readers = file_readers.FileReaders(receiver, self._stopping)

    def start(self) -> None:
        """Raises `ProviderError` if a channel cannot listen."""
        clock.check(self._context)
        self._context.write(heartbeats.begin)
        listening: Future[None] = Future()
        self._thread("senders", lambda: run_loop(self._listen_and_send(listening)))
        listening.result()
        self._context.wake_ups["inbox"] = self._inbox_woken.set
        if self._waker:
            self._waker.start()
        self._scheduler.start()
        for long_poll in self._long_polls:
            long_poll.start()
        self._thread("inbox", self._catch_up_and_go_on)
        self._thread("clock", self._watch_the_clock)

    def stop(self) -> None:
        """Finish what is in flight, and start nothing more."""
        self._stopping.set()
        self._inbox_woken.set()
        for long_poll in self._long_polls:
            long_poll.stop()
        self._stop_sending()
        if self._scheduler.running:
            self._scheduler.shutdown()
        for thread in self._threads:
            thread.join()
        self._file_readers.join()
        if self._dealer:
            self._dealer.close()
        if self._waker:
            self._waker.stop()
        for fetcher in self._fetchers.values():
            fetcher.close()

    def _thread(self, name: str, target: Callable[[], None]) -> None:
        self._threads.append(threading.Thread(target=target, name=name, daemon=True))
        self._threads[-1].start()

    def _every(self, seconds: float, name: str, job: Callable[[], object], *, at_once: bool = True) -> None:
        first = datetime.now(UTC) + timedelta(seconds=0 if at_once else seconds)
        self._scheduler.add_job(guarded, "interval", (name, job), seconds=seconds, next_run_time=first)

    def _watch_the_clock(self) -> None:
        """APScheduler goes by the wall clock, so when that is put back it would run nothing until it caught up."""
        while not self._stopping.wait(self._context.settings.poll_seconds):
            now = datetime.now(UTC)
            jobs = self._scheduler.get_jobs()
            ahead = {job.id: (job.next_run_time - job.trigger.interval - now).total_seconds() for job in jobs}
            guarded("the clock", partial(clock.check, self._context, max(ahead.values(), default=0)))
            for job in jobs:
                if ahead[job.id] > 1:
                    guarded("the clock", partial(job.modify, next_run_time=now))

    def _catch_up_and_go_on(self) -> None:
        """What was written while we were down is read before the first deal, which would close its page."""
        context = self._context
        for poller, fetcher in self._fetchers.items():
            poll = partial(heartbeats.watch, context, poller.name, fetcher.poll)
            guarded(poller.name, poll)
            self._every(poller.seconds, poller.name, poll, at_once=False)
        for long_poll in self._long_polls:
            long_poll.caught_up.wait()
        give_up = time.monotonic() + _FILES_BEFORE_DEALING
        while not self._stopping.is_set():
            if guarded("the inbox", self._read_some):
                continue
            if time.monotonic() > give_up or not guarded("the inbox", self._has_unread_files):
                break
            self._stopping.wait(0.1)

        tick = partial(worker.deal, context, self._stopping, self._dealer)
        if self._waker:
            tick = partial(self._waker.wake, *broker.jobs(context.settings))
        self._every(context.settings.poll_seconds, heartbeats.SCHEDULE, tick)
        self._every(_SWEEP_SECONDS, "cleanup", partial(context.write, cleanup.sweep))
        self._every(_SWEEP_SECONDS, "bundling", partial(bundling.run, context, self._stopping))
        self._read_inbox()

    def _read_inbox(self) -> None:
        while not self._stopping.is_set():
            self._inbox_woken.clear()
            if not guarded("the inbox", self._read_some):
                self._inbox_woken.wait(self._context.settings.poll_seconds)

    def _read_some(self) -> int:
        count = self._receiver.read_words()
        if not self._waker:
            self._file_readers.start_some()
        elif self._receiver.waiting(with_files=True):
            self._waker.wake(file_readers.JOB)
        return count

    def _has_unread_files(self) -> bool:
        with self._context.read() as work:
            return inbox.has_unread_files(work)

    def _send_loops(self) -> dict[str, SendLoop]:
        settings = self._context.settings
        return {
            channel.key: SendLoop(self._context, channel.key, channel.sender(settings), channel.per_second(settings))
            for channel in registry.configured(settings)
        }

    async def _listen_and_send(self, listening: Future[None]) -> None:
        settings = self._context.settings
        loop = asyncio.get_running_loop()
        try:
            servers = [await channel.listen(settings, self._receiver) for channel in registry.configured(settings)]
            send_loops = {} if self._waker else self._send_loops()
        except Exception as error:
            listening.set_exception(error)
            return

        def wake(send_loop: SendLoop) -> None:
            if not (self._stopping.is_set() or send_loop.is_woken):
                loop.call_soon_threadsafe(send_loop.wake)

        self._context.wake_ups |= {name: partial(wake, send_loop) for name, send_loop in send_loops.items()}
        stopped = asyncio.Event()
        self._stop_sending = partial(loop.call_soon_threadsafe, stopped.set)
        running = asyncio.gather(*(send_loop.run() for send_loop in send_loops.values()))
        listening.set_result(None)
        await stopped.wait()
        for server in filter(None, servers):
            server.close()
        for send_loop in send_loops.values():
            send_loop.stop()
        await running
