"""Resting a whole channel while the operator has something to fix.

Its messages are kept. One is tried after each wait, the waits double, and the first that goes sets the rest free.
"""

import logging
from dataclasses import dataclass, replace

from pydantic import TypeAdapter

from service.store import notes
from service.store.work import Work

log = logging.getLogger(__name__)

LONGEST_WAIT = 900
_POLLS_FOR_BAD_NEWS = 12


@dataclass(frozen=True, slots=True)
class Backoff:
    reason: str
    failed_at: float
    wait: float
    """From `noted_at`. A clock that is put back then cannot make it longer."""
    noted_at: float
    trials: int = 0
    is_told_late: bool = False
    """The provider takes a message and only afterwards refuses it, so being taken proves nothing."""
    is_ending: bool = False
    """A trial was taken, and the channel is free if the wait brings no bad news."""

    def seconds_left(self, now: float) -> float:
        return 0 if self.noted_at > now + notes.CLOCK_SLACK else max(self.noted_at + self.wait - now, 0)


_BACKOFF = TypeAdapter(Backoff)


def _key(channel: str) -> str:
    return f"backoff:{channel}"


def _put(work: Work, channel: str, backoff: Backoff | None) -> None:
    notes.put(work, _key(channel), _BACKOFF.dump_json(backoff).decode() if backoff else "")


def _wait(work: Work, trials: int) -> float:
    return min(work.settings.poll_seconds * 2.0 ** min(trials, 16), LONGEST_WAIT)


def of(work: Work, channel: str) -> Backoff | None:
    if not (note := notes.get(work, _key(channel))):
        return None
    backoff = _BACKOFF.validate_json(note)
    return None if backoff.is_ending and not backoff.seconds_left(work.now) else backoff


def fault(work: Work, channel: str, reason: str, *, is_told_late: bool) -> None:
    """Messages that fail together count as one."""
    earlier = of(work, channel)
    if not earlier:
        log.error("nothing more is sent by %s for now: %s", channel, reason)
    trials = earlier.trials if earlier else 0
    _put(work, channel, Backoff(reason, work.now, _wait(work, trials), work.now, trials, is_told_late))


def begin_trial(work: Work, channel: str, backoff: Backoff) -> None:
    trials = backoff.trials + 1
    failed_at = min(backoff.failed_at, work.now - 1)
    tried = replace(backoff, trials=trials, wait=_wait(work, trials), noted_at=work.now, failed_at=failed_at)
    _put(work, channel, tried)


def trial_went(work: Work, channel: str, began: float) -> None:
    backoff = of(work, channel)
    if not backoff or backoff.failed_at >= began:
        return
    log.info("a message has gone by %s again", channel)
    wait = _POLLS_FOR_BAD_NEWS * work.settings.poll_seconds
    _put(
        work, channel, replace(backoff, wait=wait, noted_at=work.now, is_ending=True) if backoff.is_told_late else None
    )


def hurry(work: Work, channel: str) -> None:
    """The operator may have mended it, so try now."""
    if (backoff := of(work, channel)) and not backoff.is_ending:
        _put(work, channel, replace(backoff, wait=0, trials=0))
