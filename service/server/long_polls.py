"""Running a `LongPoller`: one poll after another, in whichever process holds its lease."""

import logging
import secrets
import threading
from functools import partial

from service import errors
from service.channels.base import Inbox
from service.channels.channel import LongPoller
from service.channels.errors import ProviderError
from service.logs import guarded
from service.schedule import heartbeats, leases
from service.store.context import Context

log = logging.getLogger(__name__)

_MOST_TO_CATCH_UP = 100
"""Polls before the first deal. Messages that never stop coming must not put it off for ever."""
_RENEWALS = 3


class LongPoll:
    def __init__(self, context: Context, poller: LongPoller, inbox: Inbox, stopping: threading.Event) -> None:
        self._context = context
        self._poller = poller
        self._waiter = poller.open(inbox)
        self._stopping = stopping
        self._holder = secrets.token_hex(8)
        self._is_ours = threading.Event()
        self._seconds = leases.seconds(context.settings) / _RENEWALS
        self._threads = [
            threading.Thread(target=job, name=poller.name, daemon=True) for job in (self._keep_lease, self._poll)
        ]
        self.caught_up = threading.Event()
        """What was waiting has been fetched, or cannot be, or is another process's to fetch."""

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        """Call it once `stopping` is set."""
        self._waiter.interrupt()
        self.caught_up.set()
        for thread in self._threads:
            if thread.is_alive():
                thread.join()
        if self._is_ours.is_set():
            guarded(self._poller.name, partial(self._context.write, partial(leases.release, *self._names)))
        self._waiter.close()

    @property
    def _names(self) -> tuple[str, str]:
        return self._poller.name, self._holder

    def _keep_lease(self) -> None:
        first_seen = None
        while not self._stopping.is_set():
            try:
                lease = self._context.write(partial(leases.take, *self._names))
            except Exception as error:
                log.error("%s: %s", self._poller.name, errors.explain(error))
                self._is_ours.clear()
            else:
                first_seen = first_seen or lease
                if lease.value == self._holder:
                    self._is_ours.set()
                else:
                    self._is_ours.clear()
                    # Only a renewal shows that its holder is alive, and not this service before a crash.
                    if lease != first_seen:
                        self.caught_up.set()
            self._stopping.wait(self._seconds)

    def _poll(self) -> None:
        while not self._stopping.is_set():
            if not self._is_ours.wait(0.1):
                continue
            pause = 0.0
            try:
                heartbeats.watch(self._context, self._poller.name, self._fetch)
            except Exception as error:
                log.error("%s: %s", self._poller.name, errors.explain(error))
                asked = error.outcome.retry_after if isinstance(error, ProviderError) else 0
                pause = max(asked, self._seconds)
            self.caught_up.set()
            self._stopping.wait(pause)

    def _fetch(self) -> None:
        if self.caught_up.is_set():
            self._waiter.poll(int(self._poller.seconds))
            return
        for _ in range(_MOST_TO_CATCH_UP):
            if not self._waiter.poll():
                return
