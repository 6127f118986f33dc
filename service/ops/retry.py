"""Giving messages another try, once whatever stopped them has been fixed. With no ids, all that can be tried."""

from collections.abc import Sequence

from service.ops.metrics import RECENT_DAYS
from service.store import inbox, outbox
from service.store.counters import DAY
from service.store.work import Work


def failed(work: Work, ids: Sequence[int]) -> int:
    return outbox.retry(work, ids, work.now - RECENT_DAYS * DAY)


def set_aside(work: Work, ids: Sequence[int]) -> int:
    return inbox.retry(work, ids)
