"""Giving messages another try, once whatever stopped them has been mended. With no ids, all that can be tried."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Table, exists, select, update

from service.ops import Refused
from service.ops.figures import RECENT_DAYS, SET_ASIDE
from service.store.counters import DAY
from service.store.tables import contacts, inbox, outbox
from service.store.work import Work


def failed(work: Work, ids: Sequence[int]) -> int:
    willing = exists().where(contacts.c.address == outbox.c.address, contacts.c.stopped.is_(None))
    chosen = _chosen(
        work,
        outbox,
        ids,
        {
            "it has not failed": outbox.c.problem.is_not(None),
            "it is being sent now": outbox.c.state != "sending",
            "its address is stopped, or is not a player's": willing,
            "the next prompt has taken its place": outbox.c.expires_at.is_(None) | (outbox.c.expires_at > work.now),
        },
    )
    if not ids:
        chosen.append(outbox.c.written_at > work.now - RECENT_DAYS * DAY)
    hurried = work.connection.execute(
        update(outbox).where(*chosen, outbox.c.state == "waiting").values(due_at=work.now)
    )
    # With no attempts to its name, a text is charged to the day's caps again.
    afresh = {"state": "waiting", "due_at": work.now, "attempts": 0, "strikes": 0, "problem": None}
    given_up = update(outbox).where(*chosen, outbox.c.state.in_(("failed", "dropped")))
    return hurried.rowcount + work.connection.execute(given_up.values(afresh)).rowcount


def set_aside(work: Work, ids: Sequence[int]) -> int:
    chosen = _chosen(work, inbox, ids, {"it is not set aside": SET_ASIDE})
    again = update(inbox).where(*chosen).values(state="new", due_at=work.now, attempts=0, problem=None)
    return work.connection.execute(again).rowcount


def _chosen(
    work: Work, table: Table, ids: Sequence[int], needs: dict[str, ColumnElement[bool]]
) -> list[ColumnElement[bool]]:
    """`needs` holds each condition under the reason to give when it is not met."""
    for one in ids:
        if not (met := work.connection.execute(select(table.c.id, *needs.values()).where(table.c.id == one)).first()):
            raise Refused(f"There is no message {one}. `darkdiaries status` lists those that can be tried again.")
        for why, is_met in zip(needs, met[1:], strict=True):
            if not is_met:
                raise Refused(f"Message {one} cannot be tried again: {why}. Nothing has been changed.")
    return [*needs.values(), *([table.c.id.in_(ids)] if ids else [])]
