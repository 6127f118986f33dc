"""The numbers behind `darkdiaries status` and /metrics."""

from dataclasses import dataclass

from sqlalchemy import case, exists, func, select

from service.ops import beats, health
from service.store import counters
from service.store.counters import DAY
from service.store.tables import contacts, inbox, outbox, players
from service.store.work import Work

STATES = ("active", "paused", "stopped", "joining")
STATE = case(
    (~exists().where(contacts.c.player_id == players.c.id, contacts.c.stopped.is_(None)).correlate(players), "stopped"),
    (players.c.diary_id.is_(None), "joining"),
    (players.c.paused.is_not(None), "paused"),
    else_="active",
).label("state")
RECENT_DAYS = 7
"""Older failures are not listed, nor tried again unless they are asked for by id."""
SET_ASIDE = inbox.c.problem.is_not(None) & (inbox.c.state == "aside")


@dataclass(frozen=True)
class Owed:
    count: int = 0
    oldest: float = 0
    """Its age in seconds."""


@dataclass(frozen=True)
class Figures:
    now: float
    problems: dict[str, str]
    beats: dict[str, beats.Beat | None]
    players: dict[str, int]
    outbox: dict[str, Owed]
    failed: dict[str, int]
    """Of the messages written in the last day, those given up on, by channel."""
    unread: int
    set_aside: int
    segments: int


def gather(work: Work) -> Figures:
    run, channels = work.connection.execute, health.channels(work.settings)
    states = select(STATE).select_from(players).subquery()
    by_state = select(states.c.state, func.count()).group_by(states.c.state)
    by_channel = select(outbox.c.channel, func.count()).group_by(outbox.c.channel)
    owed = by_channel.add_columns(func.min(outbox.c.written_at)).where(outbox.c.due_at.is_not(None))
    failed = by_channel.where(
        outbox.c.problem.is_not(None), outbox.c.written_at > work.now - DAY, outbox.c.due_at.is_(None)
    )
    return Figures(
        now=work.now,
        problems=health.problems(work),
        beats={job: beats.latest(work, job) for job in beats.intervals(work.settings)},
        players=dict.fromkeys(STATES, 0) | {row[0]: row[1] for row in run(by_state)},
        outbox=dict.fromkeys(channels, Owed()) | {name: Owed(count, work.now - at) for name, count, at in run(owed)},
        failed=dict.fromkeys(channels, 0) | {row[0]: row[1] for row in run(failed)},
        unread=run(select(func.count()).where(inbox.c.due_at.is_not(None))).scalar_one(),
        set_aside=run(select(func.count()).where(SET_ASIDE)).scalar_one(),
        segments=counters.totals(work, "segments", [""])[""],
    )
