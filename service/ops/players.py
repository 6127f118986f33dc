"""Players, as an operator sees them. Looking and pausing do not open a diary, which may be what is broken."""

from collections.abc import Iterator
from datetime import UTC, datetime

from service import addresses
from service.channels.base import Address
from service.errors import RequestRefused
from service.ops.status import row
from service.players import consent
from service.store import inbox, outbox, reasons, roster, summaries
from service.store.inbox import InboxEntry, InboxState
from service.store.outbox import Failure
from service.store.records import Contact, Pause, Player
from service.store.work import Work

_SHOWN = 10
_LONGEST_ID = 15


def find(work: Work, typed: str) -> int:
    """The id of the player who has this address, or this number in the log."""
    typed = typed.strip()
    found = roster.owners(work, [typed, *addresses.spellings(typed)])
    if len(found) > 1:
        raise RequestRefused(f"{typed} fits more than one player. Give the number with its country code, or their ID.")
    if found:
        return found[0]
    if typed.isdecimal() and len(typed) <= _LONGEST_ID and roster.has(work, int(typed)):
        return int(typed)
    raise RequestRefused(f"No player has the address {typed}. `darkdiaries players list` shows who plays.")


def _unopened(work: Work, player_id: int) -> Player:
    if not (player := work.player_without_diary(player_id)):
        raise RequestRefused(f"There is no player {player_id}.")
    return player


def contacts_of(work: Work, player_id: int) -> list[Contact]:
    return sorted(_unopened(work, player_id).contacts, key=lambda contact: contact.channel)


def _time(at: float) -> str:
    return f"{datetime.fromtimestamp(at, UTC):%Y-%m-%d %H:%M} UTC"


def prompt_time(player: Player) -> str:
    return f"{player.minute // 60:02}:{player.minute % 60:02} {player.zone}"


def account(work: Work, player_id: int) -> Iterator[str]:
    """What has come and gone for a player, and why nothing is coming if nothing is. None of their words is shown."""
    player = _unopened(work, player_id)
    yield row(f"Player {player_id}", roster.state_of(work, player_id))
    for contact in contacts_of(work, player_id):
        yield row(contact.channel, contact.address + _standing(player, contact))
    summary = summaries.of(work, [player_id])[player_id]
    yield row("Character", f"{summary.character}, on day {summary.day}" if summary.character else "none yet")
    yield row("Last reply", _time(summary.replied_at) if summary.replied_at else "never")
    yield row("Prompt time", prompt_time(player))
    yield row("Last prompt day", str(player.prompted_on or "never"))
    yield row("Next prompt", next_prompt(work, player_id))

    known = [contact.at for contact in player.contacts]
    sent = [entry for at in known for entry in outbox.latest(work, at, _SHOWN)]
    yield ""
    yield "Latest messages to them:"
    for one in sorted(sent, key=lambda entry: entry.id, reverse=True)[:_SHOWN]:
        why = one.problem or ("its address was stopped" if one.failure is Failure.STOPPED else None)
        yield f"  {_time(one.written_at)}  {one.kind} {one.id} by {one.channel}: {_with(one.state, why)}"
    yield ""
    yield "Latest messages from them:"
    received = inbox.latest(work, player_id, known, _SHOWN)
    noted = reasons.of(work, [came.id for came in received])
    for came in received:
        why = came.problem or noted.get(came.id) or _why(player, came)
        yield f"  {_time(came.received_at)}  message {came.id} by {came.channel}: {_with(came.state, why)}"


def _why(player: Player, came: InboxEntry) -> str | None:
    """What follows from a message's state and sender, where no reason was noted."""
    contact = player.contact(Address(came.channel, came.sender))
    if came.state in (InboxState.HELD, InboxState.ASKED):
        doubt = "it answers no mail of ours, so anyone could have sent it" if contact else f"it came from {came.sender}"
        asked = "They have been asked" if came.state is InboxState.ASKED else "They will be asked"
        return f"{doubt}. {asked} whether it is theirs"
    if came.state is InboxState.IGNORED and contact and not contact.confirmed:
        return "that address has yet to answer our first message"
    if came.state is InboxState.REFUSED:
        return "it could not go on a page, being too long or one too many. It is kept for their export"
    return None


def _with(state: str, why: str | None) -> str:
    return f"{state}: {why}" if why else state


def _standing(player: Player, contact: Contact) -> str:
    if contact.stopped:
        return f" (stopped: {'they said STOP' if contact.stopped == consent.SAID_STOP else contact.stopped})"
    if not contact.confirmed:
        return " (has yet to confirm)"
    return "" if contact in player.prompted_at else f" (they chose prompts by {' and '.join(player.via.split())})"


def next_prompt(work: Work, player_id: int) -> str:
    player = _unopened(work, player_id)
    if player.problem and player.due_at:
        return f"it could not be made ({player.problem}), and is tried again at {_time(player.due_at)}"
    if player.due_at and player.due_at < work.now - work.settings.patience:
        return f"overdue since {_time(player.due_at)}: see `darkdiaries status`"
    if player.due_at:
        return _time(player.due_at) + (", when their pause ends" if player.paused else "")
    if player.blocked_at:
        return f"none: you blocked them at {_time(player.blocked_at)}. `darkdiaries players unblock` undoes that"
    if player.status == "stopped":
        return "none: every address is stopped. START from one of them brings it back"
    if not player.reachable:
        return "none until they answer our first mail"
    if not player.diary_id:
        return "none until they have made a character"
    if player.paused == Pause.SILENCE:
        return f"none: paused after {player.unanswered} unanswered prompts. Any message from them resumes"
    return "none: paused, until they say RESUME" if player.paused else "none: their diary has ended. NEW starts another"


def pause(work: Work, player_id: int) -> None:
    consent.pause(work, _unopened(work, player_id))


def resume(work: Work, player_id: int) -> None:
    for player in work.players([player_id]):
        consent.resume(work, player)


def remove(work: Work, player_id: int) -> None:
    from service.conversation.commands import leaving  # The whole game, which the other commands do without.

    for player in work.players([player_id]):
        leaving.erase(work, player)
