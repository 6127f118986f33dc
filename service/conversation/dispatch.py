"""What a player's message does: commands, an answer in set-up, or story."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from engine.events import Refusal
from engine.grammar import Command, Reading, Vocabulary
from service.conversation import story
from service.conversation.commands import setup
from service.conversation.commands.registry import ALWAYS, SHARED
from service.conversation.multiplayer.registry import GATHERING_KINDS
from service.conversation.turn import Commands, Turn
from service.games import GAMES
from service.photos import CleanPhoto
from service.players import consent
from service.store.inbox import InboxState
from service.store.records import Player

_MOST_COMMANDS = 20


@dataclass(frozen=True, slots=True)
class Result:
    """What to record on the message's inbox row."""

    state: InboxState
    player: Player | None = None
    text: str | None = None


@cache
def _grammar_of(rulebook: str | None, seated: bool) -> tuple[Vocabulary, Commands]:
    if not rulebook:
        return Vocabulary(ALWAYS.verbs), ALWAYS
    theirs = [c.commands for c in GATHERING_KINDS.values() if c.rulebook == rulebook or (seated and c.news)]
    commands = Commands(SHARED, *(kind.for_anyone for kind in GATHERING_KINDS.values()), *theirs)
    return Vocabulary([*commands.verbs, *GAMES[rulebook].rules.verbs]), commands


def _grammar(player: Player) -> tuple[Vocabulary, Commands]:
    return _grammar_of(
        player.notebook.rulebook if player.notebook and not player.setup else None, bool(player.table_id)
    )


def is_command(player: Player, text: str) -> bool:
    return bool(_grammar(player)[0].commands(text))


def respond(turn: Turn, text: str, photos: Sequence[CleanPhoto] = (), reading: Reading | None = None) -> Result:
    """Take the turn of a player who is known to have written this. A form gives its own `reading` of the text."""
    player = turn.player
    vocabulary, commands = _grammar(player)
    consent.heard_from(turn.work, player, turn.contact)
    if reading:
        story.write(turn, text, photos, reading)
        return finish(turn, text)
    found = vocabulary.commands(text)
    making = setup.of(player)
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
            _obey(turn, ALWAYS, [Command("join", (making.then,))])
        # Under a mail's answer there is only a signature.
        if turn.brief and rest.strip():
            _write(turn, rest.strip(), ())


def _write(turn: Turn, text: str, photos: Sequence[CleanPhoto]) -> None:
    vocabulary, commands = _grammar(turn.player)
    notebook = turn.notebook
    head, _, last = text.rpartition("\n")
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
            with turn.all_or_nothing():
                _run(turn, commands, command)
        except Refusal as refusal:
            turn.tell([refusal.event])
            if _is_story_after_all(command, refusal):
                story.write(turn, command.line, (), Reading(command.line))


def _run(turn: Turn, commands: Commands, command: Command) -> None:
    if command.on_page and turn.is_late:
        raise Refusal("page.closed")
    if handler := commands.handlers.get(command.word):
        handler(turn, *command.args)
    else:
        turn.apply(turn.notebook.game.rules.act(turn.notebook.diary, command, turn.today, turn.work.chance))


def _is_story_after_all(command: Command, refusal: Refusal) -> bool:
    """`Forget: that is all I want` goes on the page when it is refused. So do words that were too many to take."""
    too_many = refusal.event.kind in ("cast.unnamed", "share.too_long")
    return bool(command.line) and (too_many or not command.line.startswith(command.word.upper()))


def finish(turn: Turn, text: str) -> Result:
    if turn.erased:
        return Result(InboxState.ERASED)
    turn.send()
    consent.keep_scheduled(turn.work, turn.player)
    return Result(InboxState.REFUSED, turn.player, text) if turn.refused else Result(InboxState.DONE, turn.player)
