"""`darkdiaries status`. It names players only by number, so that it can be pasted anywhere."""

from collections.abc import Iterator

from sqlalchemy import func, select

from service.ops import beats, health
from service.ops.figures import RECENT_DAYS, SET_ASIDE, Figures
from service.ops.health import span
from service.store.counters import DAY
from service.store.tables import inbox, outbox
from service.store.work import Work

_SHOWN = 10
_JOBS = {beats.SCHEDULE: "Last tick", beats.MAILBOX: "Mailbox read", beats.CATCH_UP: "Missed texts sought"}


def lines(work: Work, found: Figures) -> Iterator[str]:
    settings = work.settings
    yield from (f"PROBLEM  {problem}" for problem in found.problems.values())
    if not found.problems:
        yield "No SMS or mail is set up, so nothing real is sent." if settings.practice else "All is well."
    yield ""
    for job, beat in found.beats.items():
        when = f"{span(work.now - beat.at)} ago" if beat else "never"
        yield row(_JOBS[job], f"{when}. Since then: {beat.trouble}" if beat and beat.trouble else when)
    yield row("Players", ", ".join(f"{count:,} {state}" for state, count in found.players.items()))
    for channel, owed in found.outbox.items():
        if owed.count or settings.practice or health.channels(settings).get(channel):
            depth = f"{owed.count:,} waiting, the oldest for {span(owed.oldest)}" if owed.count else "empty"
            yield row(f"Outbox, {channel}", depth)
    yield row("Inbox", f"{found.unread:,} unread, {found.set_aside:,} set aside")
    if settings.sms_from:
        yield row("SMS segments today", f"{found.segments:,} of {settings.sms_daily_cap:,}")
    yield from _section(
        f"Failures in the last {RECENT_DAYS} days (darkdiaries retry failed ID):", list(_failures(work))
    )
    yield from _section("Set aside, newest first (darkdiaries retry aside ID):", list(_set_aside(work)))


def row(label: str, value: str) -> str:
    return f"{label:<21}{value}"


def _section(heading: str, entries: list[str]) -> list[str]:
    return ["", heading, *(f"  {entry}" for entry in entries)] if entries else []


def _failures(work: Work) -> Iterator[str]:
    """One line for each cause."""
    causes = select(func.max(outbox.c.id).label("id"), func.count().label("alike")).where(
        outbox.c.problem.is_not(None), outbox.c.written_at > work.now - RECENT_DAYS * DAY
    )
    newest = causes.group_by(outbox.c.problem).subquery()
    found = select(outbox, newest.c.alike).join(newest, newest.c.id == outbox.c.id).order_by(outbox.c.id.desc())
    for one in work.connection.execute(found.limit(_SHOWN)):
        whom = f"player {one.player_id}" if one.player_id else "a stranger"
        fate = "still being tried" if one.due_at else "given up"
        more = f", and {one.alike - 1:,} more like it" if one.alike > 1 else ""
        yield f"{one.kind} {one.id} to {whom}, {span(work.now - one.written_at)} ago, {fate}{more}: {one.problem}"


def _set_aside(work: Work) -> Iterator[str]:
    found = select(*inbox.c["id", "channel", "received_at", "problem"]).where(SET_ASIDE)
    for one in work.connection.execute(found.order_by(inbox.c.received_at.desc()).limit(_SHOWN)):
        yield f"message {one.id} by {one.channel}, {span(work.now - one.received_at)} ago: {one.problem}"
