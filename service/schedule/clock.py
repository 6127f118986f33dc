"""Carrying on at once when a clock that was fast is put right."""

import logging
from datetime import UTC, datetime

from service.channels import registry, timeouts
from service.players import consent
from service.store import clock, notes
from service.store.context import Context
from service.store.counters import DAY
from service.store.work import Work

log = logging.getLogger(__name__)


def check(context: Context, gone_back: float = 0) -> None:
    """Mend the stored times if any is in the future, or if this process has seen its clock go back by these seconds."""
    with context.read() as work:
        if max(gone_back, _ahead(work)) <= notes.CLOCK_SLACK:
            return
    seconds = context.write(lambda work: _mend(work, max(gone_back, _ahead(work))))
    log.warning(
        "The clock has gone back by %.0f s, or another machine's is fast. Stored times were moved back.", seconds
    )


def _ahead(work: Work) -> float:
    return max(0, clock.latest_note(work) - work.now)


def _mend(work: Work, seconds: float) -> float:
    clock.pull_back(work, seconds, lease=timeouts.CLAIM * work.settings.provider_timeout)
    # No zone is more than a day ahead of UTC.
    latest_date = datetime.fromtimestamp(work.now + DAY, UTC).date()
    for player in work.players(clock.scheduled_beyond(work, latest_date, work.now + 2 * DAY)):
        consent.forget_the_future(work, player)
    work.wakes |= {"inbox", *registry.CHANNELS}
    return seconds
