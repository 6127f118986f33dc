"""Dealing in a child process, so that a second core deals while the first sends.

The child holds nothing between batches, and a batch is one transaction. If it fails, this process deals instead.
"""

import logging
import os
from collections.abc import Collection, Generator
from functools import cache, partial

from service import logs
from service.channels import registry
from service.errors import PlainError
from service.isolation import Child, Isolated
from service.schedule import daily
from service.server.gc_tuning import freeze_startup_objects
from service.settings import Settings
from service.store.context import Context

log = logging.getLogger(__name__)

_FAST_PACE = 300
"""Messages a second. One core keeps up with less, and then the child would only take memory."""


def is_worthwhile(settings: Settings) -> bool:
    is_fast = any(channel.per_second(settings) >= _FAST_PACE for channel in registry.configured(settings))
    return is_fast and (os.cpu_count() or 1) > 1


class Dealer:
    def __init__(self, context: Context) -> None:
        self._context = context
        outlasts_a_poll = 2 * context.settings.poll_seconds + 30
        # It is not made nicer, since replies wait for its batch.
        self._children = Isolated(at_once=1, megabytes=500, seconds=60, idle_seconds=outlasts_a_poll, niceness=0)

    def batches(self) -> Generator[int, None, None]:
        """As `daily.batches`."""
        try:
            with self._children.child() as child:
                # The other writers must not wait while a child starts.
                if child.run(_is_any_due, self._context.settings):
                    yield from daily.batches(self._context, partial(_in_child, child))
        except PlainError as error:
            log.warning("what is due is dealt without the child process: %s", error)
            yield from daily.batches(self._context)

    def close(self) -> None:
        self._children.close()


def _in_child(child: Child, context: Context, most: int) -> int:
    with context.db.left_to_another():
        size, woken = child.run(_run_some, context.settings, most, set(context.wake_ups))
    for name in woken:
        context.wake_ups[name]()
    return size


# What follows runs in the child.


@cache
def _opened(settings: Settings) -> Context:
    logs.start()
    context = Context(settings, create=False)
    freeze_startup_objects()
    return context


def _is_any_due(settings: Settings) -> bool:
    with _opened(settings).read() as work:
        due_at = daily.next_due(work)
        return due_at is not None and due_at <= work.now


def _run_some(settings: Settings, most: int, wake_ups: Collection[str]) -> tuple[int, set[str]]:
    """The batch's size, and which of the parent's wake-ups it calls for."""
    context = _opened(settings)
    woken: set[str] = set()
    context.wake_ups |= {name: partial(woken.add, name) for name in wake_ups}
    return daily.run_some(context, most), woken
