"""Whose a message is: a player's, a stranger's, or not yet known."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine import grammar
from service import limits
from service.channels.base import Address, Incoming
from service.conversation import held_mail, keywords, story
from service.conversation.commands import addresses, joining
from service.conversation.dispatch import Result, finish, is_command, respond
from service.conversation.turn import Reply, Turn
from service.photos import CleanPhoto
from service.players import consent
from service.store import codes, counters, roster
from service.store.inbox import InboxState
from service.store.records import Contact, Place, Player
from service.store.work import Work


@dataclass(frozen=True, slots=True)
class Received:
    id: int
    sender: Address
    heard: Incoming
    photos: Sequence[CleanPhoto] = ()
    answers: Place | None = None
    vouched_by: int | None = None
    """The player who has confirmed that this held message is theirs."""


def take(work: Work, message: Received) -> Result:
    heard = message.heard
    text = grammar.tidy(heard.text)
    if message.vouched_by:
        return _take_vouched(work, message, text)
    player = work.player_at(message.sender)
    contact = player and player.contact(message.sender)
    if player and contact and heard.proven:
        return _take_own(Turn(work, player, contact, message.id, heard, message.answers), message, text)
    if player and contact and not contact.confirmed and keywords.join_request(text):
        if counters.total(work, "unasked", contact.address):
            return Result(InboxState.IGNORED)
        _start_over(work, player, contact)
        player = None
    if player:
        return _hold(work, player, message, text)
    return _take_unknown(work, message, text)


def _start_over(work: Work, player: Player, contact: Contact) -> None:
    """Nobody has answered for this address, so whoever first named it has no hold on it."""
    consent.remove_address(work, player, contact)
    if not player.contacts:
        work.remove_player(player)


def _take_unknown(work: Work, message: Received, text: str) -> Result:
    """From an address that is no player's. A friend may send a JOIN from a forwarded prompt."""
    heard = message.heard
    sender = message.sender
    is_joining = keywords.join_request(text) and not _held_code(work, text)
    if heard.answers and not is_joining and (player := work.player_at(Address(sender.channel, heard.answers.to))):
        return _hold(work, player, message, text)
    if not sender.address or counters.count(work, "messages", sender.address) > limits.MESSAGES_A_DAY:
        return Result(InboxState.ERASED)

    reply = Reply(work, Contact(sender.address, sender.channel, habits=heard.habits or ""), message.id, heard)
    if not is_joining and (former := work.player(roster.former_owner(work, sender) or 0)):
        return _take_from_replaced(reply, former, message, text)
    turn = joining.greet(reply, text)
    if turn:
        turn.send()
    return Result(InboxState.DONE, turn.player if turn else None)


def _take_from_replaced(reply: Reply, player: Player, message: Received, text: str) -> Result:
    """The address may be in other hands now, so its words wait until the player confirms them at the new one."""
    if keywords.is_stop(text):
        return Result(InboxState.DONE)
    can_ask = held_mail.where_to_ask(player)
    if joining.may_answer(reply):
        reply.say("connect.replaced", held=bool(can_ask and reply.contact.medium.needs_proof))
        reply.send()
    return _hold(reply.work, player, message, text) if reply.contact.medium.needs_proof else Result(InboxState.DONE)


def _held_code(work: Work, text: str) -> codes.Code | None:
    request = keywords.join_request(text)
    return codes.find(work, request.code, "held") if request else None


def _own_address(player: Player, channel: str) -> Contact | None:
    return next((contact for contact in player.contacts if contact.channel == channel and contact.confirmed), None)


def _hold(work: Work, player: Player, message: Received, text: str) -> Result:
    if not (own := _own_address(player, message.sender.channel)):
        return Result(InboxState.IGNORED)
    if counters.count(work, "held", own.address) > held_mail.A_DAY:
        return Result(InboxState.ERASED)
    if (code := _held_code(work, text)) and code.player_id == player.id and not code.expired:
        # The code went only to their own address, so it is proof enough even from an alias.
        codes.spend(work, code)
        held_mail.release(Turn(work, player, own, message.id, message.heard), code)
        return Result(InboxState.DONE, player)
    return Result(InboxState.HELD, player, text)


def _take_vouched(work: Work, message: Received, text: str) -> Result:
    player = work.player(message.vouched_by or 0)
    if not player or not (own := _own_address(player, message.sender.channel)):
        return Result(InboxState.ERASED)
    answered = message.heard.answers
    theirs = answered if answered and answered.to == own.address else None
    heard = replace(message.heard, answers=theirs)
    turn = Turn(work, player, own, message.id, heard, message.answers if theirs else None)
    if player.setup or is_command(player, text):
        turn.say("held.commands")
    else:
        story.write(turn, text, message.photos)
    return finish(turn, text)


def _take_own(turn: Turn, message: Received, text: str) -> Result:
    work = turn.work
    player = turn.player
    contact = turn.contact
    contact.habits = message.heard.habits or contact.habits
    count = _count_message(work, player)
    if count > limits.MESSAGES_A_DAY and not keywords.is_stop(text):
        return _refuse_excess(turn, count, text)
    if contact.stopped == consent.SAID_STOP and text.upper() in contact.medium.restart_words:
        turn.heard = replace(turn.heard, answered=True)
        text = "START"
    if not contact.confirmed and not player.notebook:
        consent.confirm(work, player, contact)
    elif not contact.confirmed:
        rest = addresses.take_confirmation(turn, text)
        if rest is None or not (rest or message.photos):
            return finish(turn, text)
        text = rest
    return respond(turn, text, message.photos)


def _count_message(work: Work, player: Player) -> int:
    today = counters.today(work)
    player.messages = player.messages + 1 if player.counted_on == today else 1
    player.counted_on = today
    return player.messages


def _refuse_excess(turn: Turn, count: int, text: str) -> Result:
    if count == limits.MESSAGES_A_DAY + 1:
        turn.say("trouble.too_many", most=limits.MESSAGES_A_DAY)
        turn.send()
    if count > 2 * limits.MESSAGES_A_DAY:
        return Result(InboxState.ERASED)
    return Result(InboxState.REFUSED, turn.player, text)
