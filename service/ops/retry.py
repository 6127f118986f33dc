"""Giving messages another try, once whatever stopped them has been fixed. With no ids, all that can be tried."""

from collections.abc import Sequence

from service.channels import registry
from service.ops.metrics import RECENT_DAYS
from service.outbox import backoff
from service.store import inbox, outbox
from service.store.counters import DAY
from service.store.work import Work


def failed(work: Work, ids: Sequence[int]) -> int:
    for channel in registry.with_providers():
        backoff.hurry(work, channel.key)
    return outbox.retry(work, ids, work.now - RECENT_DAYS * DAY)


def set_aside(work: Work, ids: Sequence[int]) -> int:
    return inbox.retry(work, ids)
