"""A message that nobody is waiting for does not ring a phone at night, however long it has been held up."""

from collections.abc import Sequence

from service.channels.registry import CHANNELS
from service.players import prompt_times
from service.store import outbox, roster
from service.store.outbox import LetterKind, OutboxEntry
from service.store.work import Work

_STILL_AWAITED = 600
"""Seconds for which news of what someone has just done is as welcome as an answer."""


def put_off(work: Work, entries: Sequence[OutboxEntry]) -> list[OutboxEntry]:
    """Make those wait for the morning that should, and give the rest."""
    unawaited = [entry for entry in entries if _can_wait(entry, work.now)]
    hours = roster.hours(work, {entry.player_id or 0 for entry in unawaited}) if unawaited else {}
    waiting = set()
    for entry in unawaited:
        theirs = hours.get(entry.player_id or 0)
        if theirs and (morning := prompt_times.next_texting_time(*theirs, work.now)) > work.now:
            outbox.put_off(work, entry, morning)
            waiting.add(entry.id)
    return [entry for entry in entries if entry.id not in waiting]


def _can_wait(entry: OutboxEntry, now: float) -> bool:
    """A prompt expires instead."""
    if not CHANNELS[entry.channel].rings or entry.kind in (LetterKind.PROMPT, LetterKind.REPLY, LetterKind.FAREWELL):
        return False
    return bool(entry.by_clock) or now - entry.written_at > _STILL_AWAITED
