"""A message that has been read: whose it is, and what it does."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from engine import grammar
from engine.events import Refusal
from engine.grammar import Command, Reading, Vocabulary
from service import due, held, limits, post, story
from service.channels.base import Incoming
from service.commands import account, addresses, day, endings, joining, setup
from service.commands.company import COMPANIES
from service.games import GAMES
from service.photos import Developed
from service.store import codes, counters
from service.store.records import Contact, Player
from service.store.work import Work
from service.turn import Commands, Reply, Turn

_ALWAYS = Commands(account.always, addresses.always, joining.always)
_SHARED = Commands(_ALWAYS, account.commands, addresses.commands, day.commands, endings.commands)

_MOST_COMMANDS = 20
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


@dataclass(frozen=True, slots=True)
class Result:
    """What to record on the message's inbox row."""

    state: str
    player: Player | None = None
    text: str | None = None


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
    if player.setup or _grammar(player)[0].commands(text):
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
    count = counters.count(turn.work, "messages", contact.address)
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


@cache
def _grammar_of(rulebook: str | None, seated: bool) -> tuple[Vocabulary, Commands]:
    if not rulebook:
        return Vocabulary(_ALWAYS.verbs), _ALWAYS
    theirs = [c.commands for c in COMPANIES.values() if c.rulebook == rulebook or (seated and c.news)]
    commands = Commands(_SHARED, *(company.for_anyone for company in COMPANIES.values()), *theirs)
    return Vocabulary([*commands.verbs, *GAMES[rulebook].rules.verbs]), commands


def _grammar(player: Player) -> tuple[Vocabulary, Commands]:
    return _grammar_of(
        player.notebook.rulebook if player.notebook and not player.setup else None, bool(player.table_id)
    )


def respond(turn: Turn, text: str, photos: Sequence[Developed] = (), reading: Reading | None = None) -> Result:
    """Take the turn of a player who is known to have written this. A form gives its own `reading` of the text."""
    player, (vocabulary, commands) = turn.player, _grammar(turn.player)
    player.unanswered = 0
    if player.paused == "silence":
        player.paused = None
    if reading:
        story.write(turn, text, photos, reading)
        return finish(turn, text)
    found, making = vocabulary.commands(text), setup.of(player)
    if found and len(found) <= _MOST_COMMANDS:
        _obey(turn, commands, found)
        if photos and not making and not turn.erased:
            story.write(turn, "", photos)
    elif making and not turn.answers:
        _set_up(turn, making, text)
    elif text or photos:
        _write(turn, text, photos)
    elif not turn.heard.files:
        turn.say("page.empty_message")
    if others := len(turn.heard.files) - len(photos):
        turn.say("page.not_photos", count=others)
    return finish(turn, text)


def _set_up(turn: Turn, making: setup.Setup, text: str) -> None:
    line, _, rest = text.partition("\n")
    if line.isupper() and line.strip(".!") != "AUTO" and _grammar_of(making.rulebook, False)[0].commands(line):
        turn.say("join.finish_first")
        setup.ask(turn, making)
    elif turn.player.notebook and making.question == "name" and len(line) > setup.LONGEST_NAME:
        story.write(turn, text, ())
        setup.ask(turn, making)
    elif setup.answer(turn, making, text):
        if making.then:
            _obey(turn, _ALWAYS, [Command("join", ("", making.then, ""))])
        # Under a mail's answer there is only a signature.
        if turn.brief and rest.strip():
            _write(turn, rest.strip(), ())


def _write(turn: Turn, text: str, photos: Sequence[Developed]) -> None:
    vocabulary, commands = _grammar(turn.player)
    notebook, (head, _, last) = turn.notebook, text.rpartition("\n")
    before = vocabulary.commands(head)[:_MOST_COMMANDS]
    if before and all(command.on_page for command in before):
        # UNDO or BONUS on one line, and just the play on the next.
        reading = notebook.game.rules.read(last, notebook.diary.page)
        if reading.play and not reading.story:
            _obey(turn, commands, before)
            text = last
    if word := vocabulary.near_miss(text):
        turn.say("page.near_miss", word=word)
    story.write(turn, text, photos)
    if not turn.refused:
        # These lines are on the page already, whatever becomes of them as commands.
        _obey(turn, commands, [replace(command, line="") for command in vocabulary.within(text)[:_MOST_COMMANDS]])


def _obey(turn: Turn, commands: Commands, found: Sequence[Command]) -> None:
    for command in found:
        if turn.erased:
            return
        try:
            if command.on_page and turn.is_late:
                raise Refusal("page.closed")
            if handler := commands.handlers.get(command.word):
                handler(turn, *command.args)
            else:
                turn.apply(turn.notebook.game.rules.act(turn.notebook.diary, command, turn.today, turn.work.chance))
        except Refusal as refusal:
            turn.tell([refusal.event])
            if _is_story_after_all(command, refusal):
                story.write(turn, command.line, (), Reading(command.line))


def _is_story_after_all(command: Command, refusal: Refusal) -> bool:
    """`Forget: that is all I want` goes on the page when it is refused. So do words that were too many to take."""
    too_many = refusal.event.kind in ("cast.unnamed", "share.too_long")
    return bool(command.line) and (too_many or not command.line.startswith(command.word.upper()))


def finish(turn: Turn, text: str) -> Result:
    if turn.erased:
        return Result("erased")
    turn.send()
    due.wake(turn.player, turn.work.now)
    return Result("refused", turn.player, text) if turn.refused else Result("done", turn.player)
