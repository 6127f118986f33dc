"""Players, as an operator sees them. Looking and pausing do not open a diary, which may be what is broken."""

from collections.abc import Generator, Iterator, Sequence
from datetime import UTC, datetime
from itertools import groupby
from typing import Any

from sqlalchemy import Row, select, update

from service import addresses, due
from service.commands.addresses import erase
from service.ops import Refused
from service.ops.figures import STATE
from service.ops.status import row
from service.store.tables import contacts, inbox, outbox, players
from service.store.work import Work

_SHOWN = 10


def find(work: Work, typed: str) -> int:
    """The id of the player who has this address, or this number in the log."""
    typed = typed.strip()
    at = select(contacts.c.player_id).where(contacts.c.address.in_(addresses.spellings(typed))).distinct()
    found = work.connection.scalars(at).all()
    if not found and typed.isdecimal() and len(typed) < 16:
        found = work.connection.scalars(select(players.c.id).where(players.c.id == int(typed))).all()
    if len(found) > 1:
        raise Refused(f"{typed} fits more than one player. Give the number with its country code.")
    if not found:
        raise Refused(f"No player has the address {typed}. `darkdiaries players list` shows who plays.")
    return int(found[0])


def _player(work: Work, player_id: int) -> Row[Any]:
    return work.connection.execute(select(players, STATE).where(players.c.id == player_id)).one()


def contacts_of(work: Work, player_id: int) -> Sequence[Row[Any]]:
    theirs = select(contacts).where(contacts.c.player_id == player_id)
    return work.connection.execute(theirs.order_by(contacts.c.channel)).all()


def _time(at: float) -> str:
    return f"{datetime.fromtimestamp(at, UTC):%Y-%m-%d %H:%M} UTC"


def listing(work: Work, state: str | None) -> Generator[str]:
    everyone = select(players.c.id, STATE, players.c.due_at, (known := contacts.alias()).c.address)
    everyone = everyone.join_from(players, known).order_by(players.c.id, known.c.channel)
    found = everyone.where(STATE.in_([state])) if state else everyone
    yield f"{'ID':>6}  {'STATE':<8} {'NEXT DUE':<21} ADDRESSES"
    with work.connection.execute(found.execution_options(yield_per=1000)) as rows:
        for (number, is_in, due_at), theirs in groupby(rows, lambda one: one[:3]):
            written = " ".join(one.address for one in theirs)
            yield f"{number:>6}  {is_in:<8} {_time(due_at) if due_at else '-':<21} {written}"


def account(work: Work, player_id: int) -> Iterator[str]:
    """What has come and gone for a player, and why nothing is coming if nothing is. None of their words is shown."""
    run = work.connection.execute
    player, theirs = _player(work, player_id), contacts_of(work, player_id)
    yield row(f"Player {player_id}", player.state)
    for contact in theirs:
        yield row(contact.channel, contact.address + _standing(contact, player.via))
    yield row("Prompt time", f"{player.minute // 60:02}:{player.minute % 60:02} {player.zone}")
    yield row("Last prompt day", str(player.prompted_on or "never"))
    yield row("Next prompt", next_prompt(work, player_id))

    known = [contact.address for contact in theirs]
    sent = select(outbox).where(outbox.c.address.in_(known)).order_by(outbox.c.id.desc())
    yield "\nLatest messages to them:"
    for one in run(sent.limit(_SHOWN)):
        why = one.problem or ("its address was stopped" if one.state == "dropped" else None)
        yield f"  {_time(one.written_at)}  {one.kind} {one.id} by {one.channel}: {_with(one.state, why)}"
    unread = inbox.c.player_id.is_(None) & inbox.c.sender.in_(known)
    came = select(*inbox.c["id", "channel", "received_at", "state", "problem"]).order_by(inbox.c.id.desc())
    yield "\nLatest messages from them:"
    for one in run(came.where((inbox.c.player_id == player_id) | unread).limit(_SHOWN)):
        yield f"  {_time(one.received_at)}  message {one.id} by {one.channel}: {_with(one.state, one.problem)}"


def _with(state: str, why: str | None) -> str:
    return f"{state}: {why}" if why else state


def _standing(contact: Row[Any], via: str) -> str:
    if contact.stopped:
        return f" (stopped: {'they said STOP' if contact.stopped == 'asked' else contact.stopped})"
    if not contact.confirmed:
        return " (has not answered our first mail)"
    return "" if via in ("both", contact.channel) else f" (they chose prompts by {via})"


def next_prompt(work: Work, player_id: int) -> str:
    player, theirs = _player(work, player_id), contacts_of(work, player_id)
    if player.problem and player.due_at:
        return f"it could not be made ({player.problem}), and is tried again at {_time(player.due_at)}"
    if player.due_at and player.due_at < work.now - work.settings.patience:
        return f"overdue since {_time(player.due_at)}: see `darkdiaries status`"
    if player.due_at:
        return _time(player.due_at) + (", when their pause ends" if player.paused else "")
    if player.state == "stopped":
        return "none: every address is stopped. START from one of them mends that"
    if not any(contact.confirmed and not contact.stopped for contact in theirs):
        return "none until they answer our first mail"
    if player.state == "joining":
        return "none until they have made a character"
    if player.paused == "silence":
        return f"none: paused after {player.unanswered} unanswered prompts. Any message from them resumes"
    return "none: paused, until they say RESUME" if player.paused else "none: their diary has ended. NEW starts another"


def pause(work: Work, player_id: int) -> None:
    paused = {"paused": "asked", "resume_on": None, "due_at": None, "problem": None}
    work.connection.execute(update(players).where(players.c.id == player_id).values(paused))


def resume(work: Work, player_id: int) -> None:
    """An address that has been stopped stays stopped: only its owner can undo that."""
    for player in work.players([player_id]):
        if player.paused:
            player.paused = player.resume_on = player.due_at = None
            player.unanswered = 0
        due.wake(player, work.now)


def remove(work: Work, player_id: int) -> None:
    for player in work.players([player_id]):
        erase(work, player)
