"""The outbox's bookkeeping: claiming messages to send, and recording what became of them."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Row, bindparam, delete, exists, func, select, tuple_, update

from service import faults, post
from service.caps import Caps, Dropped, charge_again
from service.channels.base import Fate, Outcome
from service.store import notes
from service.store.tables import contacts, outbox
from service.store.work import Work

log = logging.getLogger(__name__)

STRIKES = 3
"""Tries for an unreachable phone; copies of a mail whose sending keeps being cut off; refusals that stop an address."""
HOLDS_FOR = 8
"""Failed attempts during which a message keeps back the later ones to its address."""
_LONGEST_WAIT = 900

_OTHER = outbox.alias("other")
_BEHIND = exists().where(
    _OTHER.c.address == outbox.c.address,
    _OTHER.c.id >= bindparam("oldest"),  # This spares reading the address's whole past.
    _OTHER.c.due_at.is_not(None),
    ((_OTHER.c.state == "sending") & (_OTHER.c.due_at > bindparam("now")))
    | (_OTHER.c.attempts.between(1, HOLDS_FOR - 1) & ((outbox.c.attempts == 0) | (_OTHER.c.id < outbox.c.id))),
)
_OUTDATED = exists().where(
    _OTHER.c.address == outbox.c.address,
    _OTHER.c.id > outbox.c.id,
    _OTHER.c.state.in_(("sent", "delivered")),
    tuple_(_OTHER.c.diary_id, _OTHER.c.page) > tuple_(outbox.c.diary_id, outbox.c.page),
)
_UNSENT = (outbox.c.channel == bindparam("channel")) & outbox.c.due_at.is_not(None)
_OLDEST = select(
    *(select(func.min(outbox.c.id)).where(_UNSENT, outbox.c.priority == n).scalar_subquery() for n in (0, 1))
)
_OWED = (
    select(outbox, _OUTDATED.label("outdated"))
    .where(_UNSENT, outbox.c.due_at <= bindparam("now"), ~_BEHIND)
    .order_by(outbox.c.priority, outbox.c.id)
    .limit(bindparam("most"))
    .with_for_update(skip_locked=True, of=outbox)
)
_THIS = update(outbox).where(outbox.c.id == bindparam("this"))
_AS_CLAIMED = _THIS.where(outbox.c.state == "sending", outbox.c.attempts == bindparam("attempt"))


@dataclass(frozen=True, slots=True)
class Claim:
    row: Row[Any]
    """As it was before it was claimed."""
    letter: str
    at: float
    other_ids: frozenset[str]


def lease(work: Work) -> float:
    """How long a claim lasts. After that its sender is taken for dead, and the message is in doubt."""
    return 4 * work.settings.provider_timeout


def claim(work: Work, channel: str, most: int, per_second: float | None) -> tuple[list[Claim], float | None]:
    """Take the next messages to send, replies first. Also says how soon to ask again, if the pace held any back.

    An address has one message in flight at most, so its messages keep their order and only one can be in doubt.
    With no `per_second` there is no pace, and no cap.
    """
    # Holding the pace keeps other processes out, so the pace and the caps are exact however many there are.
    free_at = max(work.now, float(notes.hold(work, f"pace:{channel}", "0")))
    if not (oldest := min(filter(None, work.connection.execute(_OLDEST, {"channel": channel}).one()), default=None)):
        return [], None
    rows = work.connection.execute(_OWED, {"channel": channel, "now": work.now, "most": most, "oldest": oldest}).all()
    caps = Caps(work, rows) if per_second and channel == "sms" else None
    claims: dict[str, Claim] = {}
    changes, wait = [], None
    for row in rows:
        if free_at > work.now + 0.5:
            wait = free_at - work.now - 0.4
            break
        if row.address in claims:
            continue
        try:
            _check(work, row)
            change, takes = _claimed(work, row), (row.segments or 1) / per_second if per_second else 0
            letter = caps.charge(row) if caps else row.letter
            claims[row.address] = Claim(row, letter, work.now, _other_ids(work, row))
            changes.append(change)
            free_at += takes
        except Dropped as why:
            give_up(work, row, str(why), "dropped")
        except TypeError as error:
            give_up(work, row, f"its row is damaged: {faults.describe(error)}")
    if claims:
        work.connection.execute(_THIS, changes)
        notes.put(work, f"pace:{channel}", str(free_at))
    if caps:
        caps.save()
    # Rows that were passed over took the places of others that could go.
    return list(claims.values()), wait or (0.001 if len(claims) < len(rows) else None)


def _check(work: Work, row: Row[Any]) -> None:
    if row.attempts and row.kind != "farewell" and _is_stopped(work, row):
        raise Dropped("its address was stopped while it was being tried")
    if row.expires_at and row.expires_at <= work.now:
        raise Dropped("it could not be sent before the next prompt was due")
    # A text is always answered on the newest page, so an old one's cards would be played on the wrong hand.
    if row.outdated and (row.kind == "prompt" or (row.attempts and row.channel == "sms")):
        raise Dropped("a newer page was sent before it")
    if row.strikes >= STRIKES:
        raise Dropped(f"its sending was cut off {STRIKES} times, and it may have gone")


def give_up(work: Work, row: Row[Any], why: str, state: str = "failed") -> None:
    log.warning("%s %d for player %s was not sent: %s", row.kind, row.id, row.player_id, why)
    _store(work, row, {"this": row.id, "state": state, "due_at": None, "problem": why})


def _store(work: Work, row: Row[Any], change: dict[str, object]) -> None:
    """A farewell is all that is left of its player, so it goes once it is settled."""
    if row.kind == "farewell" and not change["due_at"]:
        work.connection.execute(delete(outbox).where(outbox.c.id == row.id))
        work.wakes.add("scrub")
    else:
        work.connection.execute(_THIS, change)


def _is_stopped(work: Work, row: Row[Any]) -> bool:
    """Stopping an address drops what is waiting for it, but cannot reach a message in flight that then fails."""
    stopped = select(contacts.c.stopped).where(contacts.c.address == row.address)
    return row.kind != "reply" and bool(work.connection.scalar(stopped))


def _strikes(row: Row[Any]) -> int:
    """A mail whose sender died may have gone. Its first such attempt is counted here, and later ones by `renew`."""
    return int(row.strikes or (row.state == "sending" and row.channel != "sms"))


def _claimed(work: Work, row: Row[Any]) -> dict[str, object]:
    held = {"state": "sending", "due_at": work.now + lease(work), "attempts": row.attempts + 1}
    return held | {"this": row.id, "strikes": _strikes(row), "in_doubt_since": row.in_doubt_since or work.now}


def _other_ids(work: Work, row: Row[Any]) -> frozenset[str]:
    """A text in doubt is looked for by its words, which these may share."""
    if not row.in_doubt_since:
        return frozenset()
    known = select(outbox.c.provider_id).where(outbox.c.address == row.address, outbox.c.provider_id.is_not(None))
    return frozenset(work.connection.scalars(known))


def risks_a_copy(claimed: Claim) -> bool:
    """Whether the attempt must be counted before it is made, lest a process that keeps dying repeat it without end."""
    return claimed.row.channel != "sms" and _strikes(claimed.row) > 0


def renew(work: Work, claimed: Claim, *, begun: bool) -> float | None:
    """Start a claim's lease again, and give the time. None if it has been lost. `record` corrects the count."""
    row, strikes = claimed.row, _strikes(claimed.row) + (begun and risks_a_copy(claimed))
    change = {"this": row.id, "attempt": row.attempts + 1, "due_at": work.now + lease(work), "strikes": strikes}
    return work.now if work.connection.execute(_AS_CLAIMED, change).rowcount else None


def record(work: Work, finished: Sequence[tuple[Claim, Outcome]]) -> None:
    """Record attempts. One whose row has moved on since it was claimed changes nothing."""
    rows = []
    for claimed, outcome in finished:
        row = claimed.row
        doubt = row.in_doubt_since or (claimed.at if outcome.fate is Fate.UNKNOWN else None)
        after = _after(work, row, outcome, row.attempts + 1, _strikes(row), doubt)
        if row.kind == "farewell" and not after["due_at"]:
            _store(work, row, after)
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
    if row.state != "sent" and outcome.provider_id and outcome.provider_id == row.provider_id:
        return  # The same news again, which has already led to this try.
    _store(work, row, _after(work, row, outcome, row.attempts, row.strikes, None, accepted=True))


def _after(
    work: Work,
    row: Row[Any],
    outcome: Outcome,
    attempts: int,
    strikes: int,
    doubt: float | None,
    accepted: bool = False,
) -> dict[str, object]:
    """A row's next state. Each try that was `accepted` has been paid for, so those are never repeated without end."""
    fate, went = outcome.fate, outcome.fate in (Fate.SENT, Fate.DELIVERED)
    # Twilio can be asked whether a text went. Nobody can be asked about a mail, so each doubt risks a copy.
    counts = accepted or fate is Fate.UNREACHABLE or (fate is Fate.UNKNOWN and row.channel != "sms")
    strikes += counts and not went
    again = fate in (Fate.LATER, Fate.UNKNOWN, Fate.OUR_FAULT, Fate.UNREACHABLE) and strikes < STRIKES
    if again and counts and row.channel == "sms":
        again = charge_again(work, row)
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
