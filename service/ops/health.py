"""Whether players are being served. It is judged from the database alone, so every process gives the same answer."""

from collections.abc import Iterator

from service.channels import registry
from service.channels.channel import Channel
from service.outbox import backoff, pace
from service.schedule import heartbeats
from service.settings import Settings, variable
from service.store import inbox, outbox, roster
from service.store.counters import DAY
from service.store.outbox import OutboxEntry, OutboxState
from service.store.work import Work

_HOUR = 3600
_FAILURES_IN_A_ROW = 3
"""This many are not the addresses' fault."""
_FAILURES_LOOKED_AT = 50
_IS_SERVING = "Is `darkdiaries serve` running?"


def parts(settings: Settings) -> list[str]:
    return [*heartbeats.intervals(settings), "prompts", "inbox", *(one.key for one in registry.with_providers())]


def span(seconds: float) -> str:
    for unit, size in (("days", DAY), ("h", _HOUR), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds // size:.0f} {unit}"
    return f"{max(seconds, 0):.0f} s"


def problems(work: Work) -> dict[str, str]:
    """What is wrong, in plain words, for each of the `parts` that is failing."""
    if registry.is_practice(work.settings):
        return {}
    found = {heartbeats.SCHEDULE: _late(work), **dict(_jobs(work)), "prompts": _prompts(work), "inbox": _inbox(work)}
    for channel in registry.with_providers():
        found[channel.key] = _backed_off(work, channel) or _stalled(work, channel) or _failing(work, channel)
    return {part: problem for part, problem in found.items() if problem}


def _who_works(settings: Settings) -> str:
    if settings.broker_url:
        return "Are `darkdiaries serve`, `darkdiaries worker` and the broker all running?"
    return _IS_SERVING


def _jobs(work: Work) -> Iterator[tuple[str, str]]:
    settings = work.settings
    overdue = {poller.name: poller.overdue for poller in registry.pollers(settings)}
    overdue[heartbeats.SCHEDULE] = "The schedule has not run"
    for job, seconds in heartbeats.intervals(settings).items():
        beat = heartbeats.latest(work, job)
        if beat and beat.is_ahead(work.now):
            yield job, f"{overdue[job]} since the clock was put back. {_IS_SERVING}"
        elif not beat or work.now - beat.at > max(settings.patience, 3 * seconds):
            when = f"for {span(work.now - beat.at)}" if beat else "yet"
            ask = _who_works(settings) if job == heartbeats.SCHEDULE else _IS_SERVING
            yield job, f"{overdue[job]} {when}. {(beat and beat.trouble) or ask}"


def _late(work: Work) -> str | None:
    """The schedule may tick and yet not deal. A large burst is given time."""
    oldest = roster.earliest_due(work)
    if oldest and work.now - oldest > 10 * work.settings.patience:
        return f"Prompts are being dealt {span(work.now - oldest)} late."
    return None


def _prompts(work: Work) -> str | None:
    # A prompt that cannot be made is tried again within the hour, so the index of due times finds these.
    if not (put_off := roster.first_put_off(work, work.now + _HOUR)):
        return None
    player_id, problem = put_off
    return f"The prompt for player {player_id} cannot be made: {problem}."


def _inbox(work: Work) -> str | None:
    oldest = inbox.oldest_due(work)
    if oldest and work.now - oldest > work.settings.patience:
        return f"A message has waited {span(work.now - oldest)} to be read."
    return None


def _backed_off(work: Work, channel: Channel) -> str | None:
    if not channel.is_configured(work.settings) or not (found := backoff.of(work, channel.key)):
        return None
    left = span(found.seconds_left(work.now))
    then = f"One has been taken, and the rest follow in {left}" if found.is_ending else f"The next try is in {left}"
    return f"Nothing is going by {channel.key}: {found.reason} Its messages are kept. {then}."


def _stalled(work: Work, channel: Channel) -> str | None:
    """Something is overdue, and it is not held back by the pace, or by another message to its address."""
    settings = work.settings
    long_ago = work.now - settings.patience
    if pace.taken_until(work, channel.key) > long_ago or not outbox.has_overdue(work, channel.key, long_ago):
        return None
    why = _who_works(settings) if channel.is_configured(settings) else f"{variable(channel.setting or '')} is not set."
    return f"Messages are waiting to go by {channel.key}, and nothing is sending them. {why}"


def _failing(work: Work, channel: Channel) -> str | None:
    """Messages have failed and none has gone since."""
    written = (work.now - DAY - _HOUR, work.now - work.settings.patience)
    for priority in (outbox.SCHEDULED, outbox.URGENT):
        troubled = outbox.troubled_since_last_success(work, channel.key, priority, written, _FAILURES_LOOKED_AT)
        failed = [entry for entry in troubled if entry.state is OutboxState.FAILED]
        telling = list(filter(_is_ours, troubled))
        if not telling and len(failed) >= _FAILURES_IN_A_ROW:
            telling = failed
        if telling:
            return f"Messages by {channel.key} are failing: {telling[0].problem}"
    return None


def _is_ours(entry: OutboxEntry) -> bool:
    """The provider will not take it, or the operator has something to fix. A phone that is off earns strikes."""
    is_not_taken = entry.due_at is not None and not entry.strikes
    return is_not_taken or bool(entry.failure and entry.failure.is_operators)
