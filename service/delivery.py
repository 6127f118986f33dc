"""The outbox's bookkeeping: claiming messages to send, and recording what became of them."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Row, bindparam, delete, select, update

from service import post
from service.channels.base import Fate, Outcome
from service.settings import variable
from service.store import counters, notes
from service.store.tables import contacts, outbox
from service.store.work import Work
from templates.letter import Block, Letter
from templates.wording import phrase

log = logging.getLogger(__name__)

STRIKES = 3
"""Tries for an unreachable phone; copies of a mail whose sending keeps being cut off; refusals that stop an address."""
_LONGEST_WAIT = 900

_OWED = (
    select(outbox)
    .where(outbox.c.channel == bindparam("channel"), outbox.c.due_at.is_not(None), outbox.c.due_at <= bindparam("now"))
    .order_by(outbox.c.priority, outbox.c.id)
    .limit(bindparam("most"))
)
_THIS = update(outbox).where(outbox.c.id == bindparam("this"))
_AS_CLAIMED = _THIS.where(outbox.c.state == "sending", outbox.c.attempts == bindparam("attempt"))


@dataclass(frozen=True, slots=True)
class Claim:
    row: Row[Any]
    """As it was before it was claimed."""
    letter: str
    at: float


def lease(work: Work) -> float:
    """How long a claim lasts. After that its sender is taken for dead, and the message is in doubt."""
    return 4 * work.settings.provider_timeout


def claim(work: Work, channel: str, most: int, per_second: float | None) -> tuple[list[Claim], float | None]:
    """Take the next messages to send, replies first. Also says how soon to ask again, if the pace held any back.

    With no `per_second` there is no pace, and no cap.
    """
    # Holding the pace keeps other processes out, so the pace and the caps are exact however many there are.
    free_at = max(work.now, float(notes.hold(work, f"pace:{channel}", "0")))
    rows = work.connection.execute(_OWED, {"channel": channel, "now": work.now, "most": most}).all()
    caps = _Caps(work, rows) if per_second and channel == "sms" else None
    claims, dropped, wait = [], [], None
    for row in rows:
        if free_at > work.now + 0.5:
            wait = free_at - work.now - 0.4
            break
        try:
            if row.attempts and row.kind != "farewell" and _is_stopped(work, row):
                raise _Dropped("its address was stopped while it was being tried")
            if row.expires_at and row.expires_at <= work.now:
                raise _Dropped("it could not be sent before the next prompt was due")
            claims.append(Claim(row, caps.charge(row) if caps else row.letter, work.now))
            free_at += (row.segments or 1) / per_second if per_second else 0
        except _Dropped as why:
            log.warning("%s %d for player %s was not sent: %s", row.kind, row.id, row.player_id, why)
            dropped.append({"this": row.id, "state": "dropped", "due_at": None, "problem": str(why)})
    if dropped:
        work.connection.execute(_THIS, dropped)
        wait = wait or 0.001
    if claims:
        work.connection.execute(_THIS, [_claimed(work, one.row) for one in claims])
        notes.put(work, f"pace:{channel}", str(free_at))
    if caps:
        caps.save()
    return claims, wait


def _is_stopped(work: Work, row: Row[Any]) -> bool:
    """Stopping an address drops what is waiting for it, but cannot reach a message in flight that then fails."""
    stopped = select(contacts.c.stopped).where(contacts.c.address == row.address)
    return row.kind != "reply" and bool(work.connection.scalar(stopped))


def _claimed(work: Work, row: Row[Any]) -> dict[str, object]:
    held = {"state": "sending", "due_at": work.now + lease(work), "attempts": row.attempts + 1}
    return held | {"this": row.id, "in_doubt_since": row.in_doubt_since or work.now}


class _Dropped(Exception):
    """Why a message will not be sent."""


class _Caps:
    """Today's SMS segments, for each phone and in all."""

    def __init__(self, work: Work, rows: Sequence[Row[Any]]) -> None:
        self._work, self._spent = work, Counter[str]()
        self._before = counters.totals(work, "segments", ["", *(row.address for row in rows)]) if rows else {}

    def _left(self, subject: str, cap: int) -> int:
        return cap - self._before[subject] - self._spent[subject]

    def charge(self, row: Row[Any]) -> str:
        """The letter to send. A phone's last segment of the day is kept for telling it so."""
        if row.attempts:
            return str(row.letter)
        settings, letter, cost = self._work.settings, row.letter, row.segments
        left = self._left(row.address, settings.sms_player_cap)
        if left <= 0:
            raise _Dropped(f"the player has had the day's {variable('sms_player_cap')} segments")
        if is_last := cost >= left:
            letter, cost = post.LETTER.dump_json(Letter("", (Block("text", phrase("trouble.capped")),))).decode(), 1
        if cost > self._left("", settings.sms_daily_cap):
            raise _Dropped(f"the day's {variable('sms_daily_cap')} segments are used up")
        if is_last:
            log.warning("player %s has reached the day's %s", row.player_id, variable("sms_player_cap"))
            self._work.connection.execute(_THIS, {"this": row.id, "letter": letter, "segments": 1})
        self._spent[""] += cost
        self._spent[row.address] += left if is_last else cost
        return str(letter)

    def save(self) -> None:
        counters.add(self._work, "segments", self._spent)


def record(work: Work, finished: Sequence[tuple[Claim, Outcome]]) -> None:
    """Record attempts. One whose row has moved on since it was claimed changes nothing."""
    rows = []
    for claimed, outcome in finished:
        row = claimed.row
        doubt = row.in_doubt_since or (claimed.at if outcome.fate is Fate.UNKNOWN else None)
        after = _after(work, row, outcome, row.attempts + 1, doubt)
        if row.kind == "farewell" and not after["due_at"]:
            work.connection.execute(delete(outbox).where(outbox.c.id == row.id))
        else:
            rows.append(after | {"attempt": row.attempts + 1})
    if rows:
        work.connection.execute(_AS_CLAIMED, rows)


def report(work: Work, outbox_id: int, outcome: Outcome) -> None:
    """Record later news: a delivery status or a bounce. A message's state only moves forward."""
    row = work.connection.execute(select(outbox).where(outbox.c.id == outbox_id).with_for_update()).first()
    if not row or not (row.state in ("sending", "sent") or (row.state == "waiting" and row.in_doubt_since)):
        return
    if row.state == "sent" and outcome.provider_id and row.provider_id not in (None, outcome.provider_id):
        return  # News of an earlier try.
    if row.state == "sending" and outcome.provider_id and outcome.provider_id == row.provider_id:
        return  # The same news again, which has already led to this try.
    after = _after(work, row, outcome, row.attempts, None, accepted=True)
    if row.kind == "farewell" and not after["due_at"]:
        work.connection.execute(delete(outbox).where(outbox.c.id == row.id))
    else:
        work.connection.execute(_THIS, after)


def _after(
    work: Work, row: Row[Any], outcome: Outcome, attempts: int, doubt: float | None, accepted: bool = False
) -> dict[str, object]:
    """A row's next state. Each try that was `accepted` has been paid for, so those are never repeated without end."""
    fate, went = outcome.fate, outcome.fate in (Fate.SENT, Fate.DELIVERED)
    # Twilio can be asked whether a text went. Nobody can be asked about a mail, so each doubt risks a copy.
    counts = accepted or fate is Fate.UNREACHABLE or (fate is Fate.UNKNOWN and row.channel != "sms")
    strikes = row.strikes + (counts and not went)
    again = fate in (Fate.LATER, Fate.UNKNOWN, Fate.OUR_FAULT, Fate.UNREACHABLE) and strikes < STRIKES
    if not went:
        log.warning("%s %d for player %s: %s (%s)", row.kind, row.id, row.player_id, outcome.reason, fate)
    if fate in (Fate.DEAD, Fate.OPTED_OUT, Fate.SUSPECT):
        _blame_address(work, row.address, outcome)
    first_wait = work.settings.poll_seconds * (6 if fate is Fate.UNREACHABLE else 0.5)
    return {
        "this": row.id,
        "state": fate.value if went else "waiting" if again else "failed",
        "due_at": work.now + min(first_wait * 2 ** min(attempts - 1, 16), _LONGEST_WAIT) if again else None,
        "strikes": strikes,
        "in_doubt_since": doubt if again and fate is not Fate.UNREACHABLE else None,
        "provider_id": outcome.provider_id or row.provider_id,
        "problem": None if went else outcome.reason,
    }


def _blame_address(work: Work, address: str, outcome: Outcome) -> None:
    player = work.player_at(address)
    if player and (contact := player.contact(address)) and not contact.stopped:
        contact.failures += 1
        if outcome.fate is not Fate.SUSPECT or contact.failures >= STRIKES:
            post.stop(work, player, contact, "asked" if outcome.fate is Fate.OPTED_OUT else outcome.reason)
