"""Telling players of a time in which what they wrote was lost, because their provider keeps it only so long."""

import logging
from datetime import datetime
from zoneinfo import ZoneInfo

from service.outbox import enqueue
from service.places import times
from service.store import notes, roster
from service.store.outbox import LetterKind
from service.store.work import Work
from templates.letter import Block, Letter
from templates.wording import phrase, short_date

log = logging.getLogger(__name__)


def note_look(channel: str, kept_seconds: float, work: Work) -> None:
    key = f"looked:{channel}"
    since = float(notes.hold(work, key, str(work.now)))
    notes.put(work, key, str(work.now))
    if (until := work.now - kept_seconds) <= since:
        return
    log.warning("%.1f hours of messages by %s were not fetched in time", (until - since) / 3600, channel)
    for contact, zone in roster.reachable_on(work, channel):
        said = phrase("trouble.gap", since=_moment(since, zone), until=_moment(until, zone))
        enqueue.send(work, contact, Letter(enqueue.title(None), (Block("text", said),)), LetterKind.NOTICE)


def _moment(at: float, zone: str) -> str:
    local = datetime.fromtimestamp(at, ZoneInfo(zone))
    return phrase("trouble.moment", time=times.show(local.hour * 60 + local.minute), day=short_date(local.date()))
