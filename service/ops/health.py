"""Whether players are being served. It is judged from the database alone, so every process gives the same answer."""

import re
from collections.abc import Iterator
from typing import Any

from sqlalchemy import Row, exists, func, select

from service.ops import beats
from service.settings import Settings, variable
from service.store import notes
from service.store.counters import DAY
from service.store.tables import inbox, outbox, players
from service.store.work import Work

PARTS = (beats.SCHEDULE, beats.MAILBOX, beats.CATCH_UP, "prompts", "inbox", "sms", "email")
WENT = ("sent", "delivered")
_RUN = 3
"""This many failures in a row are not the addresses' fault."""
_NAMES_A_SETTING = re.compile(r"TWILIO_|DARKDIARIES_(?!SMTP_URL|SMS_PLAYER_CAP)")
"""The mail server is named in any refusal of its own, and one player's cap is no fault of the service."""


def channels(settings: Settings) -> dict[str, bool]:
    """Whether each is set up."""
    return {"sms": bool(settings.sms_from), "email": bool(settings.smtp_url)}


def span(seconds: float) -> str:
    for unit, size in (("days", DAY), ("h", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds // size:.0f} {unit}"
    return f"{max(seconds, 0):.0f} s"


def problems(work: Work) -> dict[str, str]:
    """What is wrong, in plain words, for each of the `PARTS` that is failing."""
    if work.settings.practice:
        return {}
    found = {beats.SCHEDULE: _late(work)} | dict(_jobs(work)) | {"prompts": _prompts(work), "inbox": _inbox(work)}
    found |= {channel: _stalled(work, channel) or _failing(work, channel) for channel in channels(work.settings)}
    return {part: problem for part, problem in found.items() if problem}


def _who_works(settings: Settings) -> str:
    if settings.broker_url:
        return "Are `darkdiaries serve`, `darkdiaries worker` and the broker all running?"
    return "Is `darkdiaries serve` running?"


def _jobs(work: Work) -> Iterator[tuple[str, str]]:
    settings = work.settings
    what = {
        beats.SCHEDULE: "The schedule has not run",
        beats.MAILBOX: "The mailbox has not been read",
        beats.CATCH_UP: "Twilio has not been asked for missed texts",
    }
    for job, seconds in beats.intervals(settings).items():
        beat = beats.latest(work, job)
        if not beat or work.now - beat.at > max(settings.patience, 3 * seconds):
            when = f"for {span(work.now - beat.at)}" if beat else "yet"
            ask = _who_works(settings) if job == beats.SCHEDULE else "Is `darkdiaries serve` running?"
            yield job, f"{what[job]} {when}. {(beat and beat.trouble) or ask}"


def _late(work: Work) -> str | None:
    """The schedule may tick and yet not deal. A large burst is given time."""
    oldest = work.connection.scalar(select(func.min(players.c.due_at)).where(players.c.due_at.is_not(None)))
    if oldest and work.now - oldest > 10 * work.settings.patience:
        return f"Prompts are being dealt {span(work.now - oldest)} late."
    return None


def _prompts(work: Work) -> str | None:
    # A prompt that cannot be made is tried again within the hour, so the index of due times finds these.
    put_off = select(players.c.id, players.c.problem).where(
        players.c.due_at <= work.now + 3600, players.c.problem.is_not(None)
    )
    row = work.connection.execute(put_off.limit(1)).first()
    return f"The prompt for player {row.id} cannot be made: {row.problem}." if row else None


def _inbox(work: Work) -> str | None:
    oldest = work.connection.scalar(select(func.min(inbox.c.due_at)).where(inbox.c.due_at.is_not(None)))
    if oldest and work.now - oldest > work.settings.patience:
        return f"A message has waited {span(work.now - oldest)} to be read."
    return None


def _stalled(work: Work, channel: str) -> str | None:
    """Something is overdue, and it is not held back by the pace, or by another message to its address."""
    long_ago = work.now - work.settings.patience
    if float(notes.get(work, f"pace:{channel}") or 0) > long_ago:
        return None
    other = outbox.alias()
    behind = exists().where(other.c.address == outbox.c.address, other.c.attempts > 0, other.c.due_at >= long_ago)
    owed = select(outbox.c.id).where(outbox.c.channel == channel, outbox.c.due_at.is_not(None))
    if not work.connection.scalar(owed.where(outbox.c.due_at < long_ago, ~behind).limit(1)):
        return None
    setting = variable("sms_from" if channel == "sms" else "smtp_url")
    why = _who_works(work.settings) if channels(work.settings)[channel] else f"{setting} is not set."
    return f"Messages are waiting to go by {channel}, and nothing is sending them. {why}"


def _failing(work: Work, channel: str) -> str | None:
    """Messages have failed and none has gone since. A reply that goes does not vouch for prompts that do not."""
    troubled = select(*outbox.c["id", "state", "strikes", "problem"]).where(
        outbox.c.problem.is_not(None),
        outbox.c.written_at.between(work.now - DAY - 3600, work.now - work.settings.patience),
        outbox.c.channel == channel,
        outbox.c.player_id.is_not(None),
    )
    for priority in (1, 0):
        newest = troubled.where(outbox.c.priority == priority).order_by(outbox.c.written_at.desc(), outbox.c.id.desc())
        if not (rows := work.connection.execute(newest.limit(50)).all()):
            continue
        went = select(func.max(outbox.c.id)).where(
            outbox.c.id > min(row.id for row in rows),
            outbox.c.channel == channel,
            outbox.c.priority >= priority,
            outbox.c.state.in_(WENT),
        )
        last_went = work.connection.scalar(went) or 0
        since = [row for row in rows if row.id > last_went]
        failed = [row for row in since if row.state == "failed"]
        if telling := list(filter(_is_ours, since)) or (failed if len(failed) >= _RUN else []):
            return f"Messages by {channel} are failing: {telling[0].problem}"
    return None


def _is_ours(row: Row[Any]) -> bool:
    """The provider will not take it, or the operator has something to mend. A phone that is off earns strikes."""
    return (row.state in ("waiting", "sending") and not row.strikes) or bool(_NAMES_A_SETTING.search(row.problem))
