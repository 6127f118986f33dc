"""Whose a message is: a player's, a stranger's, or not yet known."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from engine import grammar
from service import limits
from service.channels.base import Address, Incoming
from service.channels.registry import CHANNELS
from service.conversation import dating, held_mail, keywords, redeemable, story, tapping
from service.conversation.commands import addresses, joining, setup
from service.conversation.dispatch import Result, finish, is_command, respond
from service.conversation.turn import Reply, Turn
from service.photos import CleanPhoto
from service.players import consent, tokens
from service.store import aliases, codes, counters, notes, roster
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
    if heard.turned_away:
        return _turn_away(work, message)
    if message.vouched_by:
        return _take_vouched(work, message, text)
    if (confirming := held_mail.asked_with(heard)) and keywords.is_yes(text):
        text = confirming
    # Proof is of the address that our letter went to, for which an alias or another spelling may have answered.
    proven = Address(message.sender.channel, heard.answers.to) if heard.answers else message.sender
    if heard.proven and (player := work.player_at(proven)) and (contact := player.contact(proven)):
        return _take_own(Turn(work, player, contact, message.id, heard, message.answers), message, text)
    player = work.player_at(message.sender)
    contact = player.contact(message.sender) if player else None
    if not player or not contact:
        return _take_unknown(work, message, text)
    if contact.confirmed:
        return _hold(work, player, message, text)
    if not _as_join(work, text) or counters.total(work, "unasked", contact.address):
        return Result(InboxState.IGNORED)
    _start_over(work, player, contact)
    return _take_unknown(work, message, text)


def _turn_away(work: Work, message: Received) -> Result:
    reply = Reply(work, Contact(message.sender.address, message.sender.channel), message.id, message.heard)
    if joining.may_answer(reply):
        reply.say(message.heard.turned_away)
        reply.send()
    return Result(InboxState.DONE)


def _as_join(work: Work, text: str) -> str:
    """A stranger's JOIN, however they put it, in its plain form."""
    if request := keywords.strangers_join(text, partial(redeemable.find, work)):
        return request.line
    return text if keywords.join_request(text) else ""


def _start_over(work: Work, player: Player, contact: Contact) -> None:
    """Nobody has answered for this address, so whoever first named it has no hold on it."""
    consent.remove_address(work, player, contact)
    if not player.contacts:
        work.remove_player(player)


def _take_unknown(work: Work, message: Received, text: str) -> Result:
    """From an address that is no player's. A friend may send a JOIN from a forwarded prompt."""
    heard = message.heard
    sender = message.sender
    player = _claimed_player(work, message)
    # Where it may be a player's story, `Can I join?` is not enough.
    joins = _as_join(work, text) if not player or keywords.join_request(text) or keywords.codes_in(text) else ""
    joins = "" if held_mail.code_in(work, joins) else joins
    if not player and heard.answers and (joins == "JOIN" or keywords.is_yes(text.partition("\n")[0])):
        # The plain answer to an invitation leaves its code in the quotation.
        invitation = " ".join(block.text for block in heard.answers.letter.blocks)
        joins = next((f"JOIN {code}" for code in keywords.codes_in(invitation)), joins)
    if player and not joins:
        return _hold(work, player, message, text)
    lost_at = None if joins or not heard.answers else heard.answers.lost_at
    if lost_at and not _lost_by_restore(work, lost_at):
        return Result(InboxState.ERASED)
    if not sender.address or counters.count(work, "messages", sender.address) > limits.MESSAGES_A_DAY:
        return Result(InboxState.ERASED)

    reply = Reply(work, Contact(sender.address, sender.channel, habits=heard.habits or ""), message.id, heard)
    if not joins and (former := work.player(roster.former_owner(work, sender) or 0)):
        return _take_from_replaced(reply, former, message, text)
    if lost_at:
        if not keywords.is_stop(text) and joining.may_answer(reply):
            reply.say("held.no_diary")
            reply.send()
        return Result(InboxState.DONE)
    turn = joining.greet(reply, joins or _keyword(message, text)[0] or text)
    if turn:
        tapping.offer(turn)
        turn.send()
    return Result(InboxState.DONE, turn.player if turn else None)


def _claimed_player(work: Work, message: Received) -> Player | None:
    """The one whose token it bears, or whose alias or other spelling it is from."""
    channel = message.sender.channel
    if message.heard.answers and (player := work.player_at(Address(channel, message.heard.answers.to))):
        return player
    theirs = aliases.written_for(work, message.sender) if CHANNELS[channel].needs_proof else []
    player = work.player_at(Address(channel, theirs[0])) if theirs else None
    return player if player and any(contact.confirmed for contact in player.contacts) else None


def _lost_by_restore(work: Work, written_at: float) -> bool:
    """Otherwise a letter with no row and no player went to someone who has since left."""
    restored = notes.dated(work, notes.RESTORED)
    return bool(restored and float(restored.value) - tokens.GRAIN <= written_at <= restored.noted_at)


def _take_from_replaced(reply: Reply, player: Player, message: Received, text: str) -> Result:
    """The address may be in other hands now, so its words wait until the player confirms them at the new one."""
    if keywords.is_stop(text):
        return Result(InboxState.DONE)
    can_ask = held_mail.where_to_ask(player)
    if joining.may_answer(reply):
        reply.say("connect.replaced", held=bool(can_ask and reply.contact.medium.needs_proof))
        reply.send()
    if not reply.contact.medium.needs_proof:
        return Result(InboxState.DONE)
    return _hold(reply.work, player, message, text, obey=False)


def _keyword(message: Received, text: str) -> tuple[str, str]:
    """The STOP, HELP or LINK that a message is, is titled or opens with; and whatever else it says."""
    if word := keywords.keyword(text):
        return word, ""
    first, _, rest = text.partition("\n")
    if first.isupper() and (word := keywords.keyword(first)):
        return word, rest.strip()
    word = keywords.keyword(message.heard.title)
    return ("", text) if word == "STOP" else (word, text)


def _hold(work: Work, player: Player, message: Received, text: str, *, obey: bool = True) -> Result:
    if not (own := held_mail.own_address(player, message.sender.channel)):
        return Result(InboxState.IGNORED)
    word, rest = _keyword(message, text) if obey else ("", text)
    if counters.count(work, "held", own.address) > held_mail.A_DAY and word != "STOP":
        return Result(InboxState.ERASED)
    code = held_mail.code_in(work, _as_join(work, text))
    if code and code.player_id == player.id and not code.expired:
        # The code went only to their own address, so it is proof enough even from an alias.
        codes.spend(work, code)
        held_mail.release(Turn(work, player, own, message.id, message.heard), code)
        return Result(InboxState.DONE, player)
    if word and own.confirmed and is_command(player, word):
        # Whoever sent it, only the player's own address hears the answer.
        result = respond(Turn(work, player, own, message.id, Incoming(word, thread=message.heard.thread)), word)
        if not rest:
            return result
    return Result(InboxState.HELD, player, text)


def _take_vouched(work: Work, message: Received, text: str) -> Result:
    player = work.player(message.vouched_by or 0)
    if not player or not (own := held_mail.own_address(player, message.sender.channel)):
        return Result(InboxState.ERASED)
    answered = message.heard.answers
    theirs = answered if answered and answered.to == own.address else None
    heard = replace(message.heard, answers=theirs)
    turn = Turn(work, player, own, message.id, heard, message.answers if theirs else None)
    if making := setup.of(player):
        turn.say("held.again")
        setup.ask(turn, making)
    elif is_command(player, text):
        turn.say("held.commands")
    else:
        dating.place(turn, text)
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
    if (line := held_mail.asked_with(turn.heard)) and (more := held_mail.take_reply(turn, line, text)) != text:
        result = respond(turn, more, message.photos) if more or message.photos else finish(turn, text)
        return replace(result, text=result.text and text)
    if request := keywords.players_join(text, partial(redeemable.find, work)):
        text = request.line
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
