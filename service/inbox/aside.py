"""A message that cannot be read is kept for the operator, and its sender is told."""

import logging
from functools import partial

from service import errors, limits
from service.channels.base import Arrival, Unreadable
from service.channels.registry import CHANNELS
from service.errors import Unavailable
from service.inbox import quota
from service.inbox.lookups import Lookups
from service.outbox import enqueue
from service.store import counters, inbox, roster
from service.store.context import Context
from service.store.inbox import InboxEntry
from service.store.outbox import LetterKind
from service.store.work import Work
from templates.letter import Block, Letter
from templates.wording import phrase

log = logging.getLogger(__name__)

_NOTICES_A_DAY = 3
_UNPROVEN_NOTICES_A_DAY = 1
"""Counted apart, so that a forger cannot use up the notices for a player's own messages."""


def set_aside(context: Context, entry: InboxEntry, arrival: Arrival, error: Exception) -> None:
    problem = errors.explain(error)
    log.error("message %d was set aside: %s", entry.id, problem)
    try:
        records = Lookups(context, arrival.channel)
        is_proven = bool(entry.player_id) or CHANNELS[arrival.channel].is_proven(arrival, records)
        context.write(partial(_set_aside_and_tell, entry, arrival, error, is_proven))
    except Unavailable:
        raise
    except Exception as further:
        log.error("the sender of message %d could not be told: %s", entry.id, errors.describe(further))
        context.write(lambda work: inbox.set_aside(work, entry.id, problem))


def _set_aside_and_tell(entry: InboxEntry, arrival: Arrival, error: Exception, is_proven: bool, work: Work) -> None:
    if not inbox.set_aside(work, entry.id, errors.explain(error)):
        return
    if not is_proven and not quota.charge(work, entry.id, arrival.raw):
        return
    # Their diary may be the very thing that is broken, so it is not loaded.
    contact = roster.contact(work, arrival.source)
    if not contact or not contact.confirmed or contact.stopped:
        return
    counter, most = ("aside", _NOTICES_A_DAY) if is_proven else ("aside, unproven", _UNPROVEN_NOTICES_A_DAY)
    if counters.count(work, counter, contact.address) <= most:
        enqueue.send(work, contact, _notice(arrival, error), LetterKind.NOTICE)


def _notice(arrival: Arrival, error: Exception) -> Letter:
    kind = "trouble.unreadable" if isinstance(error, Unreadable) else "trouble.fault"
    if len(arrival.raw) > limits.MAIL_BYTES:
        kind = "trouble.too_large"
    subject = phrase("mail.subject", title=enqueue.title(None), about=phrase("trouble.subject"))
    return Letter(subject, (Block("text", phrase(kind, megabytes=limits.MAIL_BYTES // 1_000_000)),))
