"""The numbers behind `darkdiaries status` and /metrics."""

from dataclasses import dataclass

from service.channels import registry
from service.ops import health
from service.outbox import caps
from service.schedule import heartbeats
from service.store import blocks, inbox, outbox, roster
from service.store.counters import DAY
from service.store.outbox import Backlog
from service.store.work import Work

RECENT_DAYS = 7
"""Older failures are not listed, nor tried again unless they are asked for by id."""


@dataclass(frozen=True)
class Metrics:
    now: float
    problems: dict[str, str]
    warnings: list[str]
    """What needs the operator, though messages are going."""
    beats: dict[str, heartbeats.Heartbeat | None]
    players: dict[str, int]
    outbox: dict[str, Backlog]
    failed: dict[str, int]
    """Of the messages written in the last day, those given up on, by channel."""
    unread: int
    set_aside: int
    segments: int


def gather(work: Work) -> Metrics:
    channels = [channel.key for channel in registry.with_providers()]
    return Metrics(
        now=work.now,
        problems=health.problems(work),
        warnings=list(filter(None, [caps.shortfall(work), _reports(work)])),
        beats={job: heartbeats.latest(work, job) for job in heartbeats.intervals(work.settings)},
        players=roster.count_by_state(work),
        outbox=dict.fromkeys(channels, Backlog()) | outbox.backlogs(work),
        failed=dict.fromkeys(channels, 0) | outbox.count_given_up(work, work.now - DAY),
        unread=inbox.count_unread(work),
        set_aside=inbox.count_set_aside(work),
        segments=caps.spent_today(work),
    )


def _reports(work: Work) -> str | None:
    reported = {heard.speaker_id for heard in blocks.reported(work)}
    if not reported:
        return None
    return f"{len(reported):,} of your players reported by another: see `darkdiaries players reports`"
