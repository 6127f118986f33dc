"""`darkdiaries status`. It names players only by number, so that it can be pasted anywhere."""

from collections.abc import Iterator

from service.channels import registry
from service.channels.registry import is_practice
from service.ops.health import span
from service.ops.metrics import RECENT_DAYS, Metrics
from service.schedule import heartbeats
from service.store import inbox, outbox
from service.store.counters import DAY
from service.store.work import Work

_SHOWN = 10


def lines(work: Work, found: Metrics) -> Iterator[str]:
    settings = work.settings
    yield from (f"PROBLEM  {problem}" for problem in found.problems.values())
    yield from (f"WARNING  {warning}" for warning in found.warnings)
    if not found.problems and not found.warnings:
        yield "No channel is set up, so nothing real is sent." if is_practice(settings) else "All is well."
    yield ""
    labels = {heartbeats.SCHEDULE: "Last tick"} | {poller.name: poller.label for poller in registry.pollers(settings)}
    for job, beat in found.beats.items():
        when = f"{span(work.now - beat.at)} ago" if beat else "never"
        yield row(labels[job], f"{when}. Since then: {beat.trouble}" if beat and beat.trouble else when)
    yield row("Players", ", ".join(f"{count:,} {state}" for state, count in found.players.items()))
    for channel, owed in found.outbox.items():
        if owed.size or is_practice(settings) or registry.CHANNELS[channel].is_configured(settings):
            depth = f"{owed.size:,} waiting, the oldest for {span(owed.age)}" if owed.size else "empty"
            yield row(f"Outbox, {channel}", depth)
    yield row("Inbox", f"{found.unread:,} unread, {found.set_aside:,} set aside")
    if any(channel.metered for channel in registry.configured(settings)):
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
    for one, alike in outbox.latest_problems(work, work.now - RECENT_DAYS * DAY, _SHOWN):
        whom = f"player {one.player_id}" if one.player_id else "a stranger"
        fate = "still being tried" if one.due_at else "given up"
        more = f", and {alike - 1:,} more like it" if alike > 1 else ""
        yield f"{one.kind} {one.id} to {whom}, {span(work.now - one.written_at)} ago, {fate}{more}: {one.problem}"


def _set_aside(work: Work) -> Iterator[str]:
    for one in inbox.latest_set_aside(work, _SHOWN):
        yield f"message {one.id} by {one.channel}, {span(work.now - one.received_at)} ago: {one.problem}"
