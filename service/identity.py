"""Whose a message is: a player's, a stranger's, or not yet known."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine import grammar
from service import held, limits, post, story
from service.channels.base import Incoming
from service.commands import addresses, joining
from service.conversation import Result, finish, is_command, respond
from service.photos import Developed
from service.store import codes, counters
from service.store.records import Contact, Player
from service.store.work import Work
from service.turn import Reply, Turn

_LONGEST_YES = 4
"""Words in a mail that only confirms an address. More than that is story too."""


@dataclass(frozen=True, slots=True)
class Message:
    id: int
    channel: str
    sender: str
    heard: Incoming
    photos: Sequence[Developed] = ()
    answers: post.Place | None = None
    vouched_by: int | None = None
    """The player who has confirmed that this held mail is theirs."""


def take(work: Work, message: Message) -> Result:
    text, heard = grammar.tidy(message.heard.text), message.heard
    if message.vouched_by:
        return _take_vouched(work, message, text)
    player = work.player_at(message.sender)
    contact = player and player.contact(message.sender)
    if player and contact and not contact.confirmed and not heard.proven and joining.request(text):
        if counters.totals(work, "unasked", [contact.address])[contact.address]:
            return Result("ignored")
        _start_over(work, player, contact)
        player = contact = None
    if player and contact and heard.proven:
        return _take_own(Turn(work, player, contact, message.id, heard, message.answers), message, text)
    if not player and heard.answers and not _is_joining(work, text):
        player = work.player_at(heard.answers.to)
    if player:
        return _hold(work, player, message, text)

    reply = Reply(work, Contact(message.sender, message.channel, habits=heard.habits or ""), message.id, heard)
    if not message.sender or counters.count(work, "messages", message.sender) > limits.MESSAGES_A_DAY:
        return Result("erased")
    if turn := joining.greet(reply, text):
        turn.send()
    return Result("done", turn.player if turn else None)


def _start_over(work: Work, player: Player, contact: Contact) -> None:
    """Nobody has answered for this mailbox, so whoever first named it has no hold on it."""
    work.remove_contact(player, contact)
    if not player.contacts:
        work.remove_player(player)


def _is_joining(work: Work, text: str) -> bool:
    """Whether it is a JOIN, other than the confirmation of held mail. A friend may send one from a forwarded prompt."""
    return bool(joining.request(text)) and not _held_code(work, text)


def _held_code(work: Work, text: str) -> codes.Code | None:
    asked = joining.request(text)
    return codes.find(work, asked[1].upper(), "held") if asked else None


def _mailbox(player: Player) -> Contact | None:
    return next((contact for contact in player.contacts if contact.channel == "email" and contact.confirmed), None)


def _hold(work: Work, player: Player, message: Message, text: str) -> Result:
    if not (mailbox := _mailbox(player)):
        return Result("ignored")
    if counters.count(work, "held", mailbox.address) > held.A_DAY:
        return Result("erased")
    if (code := _held_code(work, text)) and code.player_id == player.id and not code.expired:
        # The code went only to their own address, so it is proof enough even from an alias.
        turn = Turn(work, player, mailbox, message.id, message.heard)
        codes.spend(work, code)
        held.release(turn, code)
        return Result("done", player)
    return Result("held", player, text)


def _take_vouched(work: Work, message: Message, text: str) -> Result:
    player = work.player(message.vouched_by or 0)
    if not player or not (mailbox := _mailbox(player)):
        return Result("erased")
    answered = message.heard.answers
    theirs = answered if answered and answered.to == mailbox.address else None
    heard = replace(message.heard, answers=theirs)
    turn = Turn(work, player, mailbox, message.id, heard, message.answers if theirs else None)
    if player.setup or is_command(player, text):
        turn.say("held.commands")
    else:
        story.write(turn, text, message.photos)
    return finish(turn, text)


def _take_own(turn: Turn, message: Message, text: str) -> Result:
    contact = turn.contact
    contact.failures, contact.habits = 0, message.heard.habits or contact.habits
    if contact.stopped and contact.stopped != "asked":
        # It bounced or was refused, and yet here it is writing to us.
        contact.stopped = None
    player, today = turn.player, counters.today(turn.work)
    count = player.messages + 1 if player.counted_on == today else 1
    player.counted_on, player.messages = today, count
    if count > limits.MESSAGES_A_DAY and text.strip(".!").upper() != "STOP":
        if count == limits.MESSAGES_A_DAY + 1:
            turn.say("trouble.too_many", most=limits.MESSAGES_A_DAY)
            turn.send()
        return Result("refused", turn.player, text) if count <= 2 * limits.MESSAGES_A_DAY else Result("erased")
    if contact.stopped and contact.brief and text.upper() == "YES":
        turn.heard, text = replace(turn.heard, answered=True), "START"
    if not contact.confirmed and turn.player.notebook and text.strip(".!").upper() != "STOP":
        addresses.connected(turn)
        if len(text.split()) <= _LONGEST_YES and not message.photos:
            return finish(turn, text)
    contact.confirmed = contact.confirmed or not turn.player.notebook
    return respond(turn, text, message.photos)
