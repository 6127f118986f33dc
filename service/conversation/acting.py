"""Obeying commands, and filing a story with the commands that stand in it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from engine.events import Refusal
from engine.grammar import Command, Reading, Vocabulary
from service.conversation import (
    awaiting,
    complaints,
    dating,
    story,
)
from service.conversation.commands import cast, safety, timing
from service.conversation.commands.registry import ALWAYS, SHARED
from service.conversation.multiplayer.registry import GATHERING_KINDS
from service.conversation.reading import MOST_COMMANDS
from service.conversation.turn import Commands, Turn
from service.games import GAMES
from service.photos import CleanPhoto
from service.store.records import Player


@cache
def grammar_of(rulebook: str | None, seated: bool) -> tuple[Vocabulary, Commands]:
    for_anyone = Commands(ALWAYS, *(kind.for_anyone for kind in GATHERING_KINDS.values()))
    if not rulebook:
        return Vocabulary(for_anyone.verbs), for_anyone
    theirs = [c.commands for c in GATHERING_KINDS.values() if c.rulebook == rulebook or (seated and c.news)]
    commands = Commands(for_anyone, SHARED, *theirs)
    return Vocabulary([*commands.verbs, *GAMES[rulebook].rules.verbs]), commands


def grammar_for(player: Player) -> tuple[Vocabulary, Commands]:
    return grammar_of(player.notebook.rulebook if player.notebook and not player.setup else None, bool(player.table_id))


def write(turn: Turn, text: str, photos: Sequence[CleanPhoto], *, play_follows: bool = False) -> None:
    vocabulary, commands = grammar_for(turn.player)
    if not turn.player.notebook:
        turn.player.offer_to_keep(text)
        turn.say("help.no_page")
        return
    notebook = turn.notebook
    head, _, last = text.rpartition("\n")
    before = vocabulary.commands(head)[:MOST_COMMANDS]
    if before and all(command.on_page for command in before):
        # UNDO or BONUS on one line, and just the play on the next.
        reading = notebook.game.rules.read(last, notebook.diary.page)
        if reading.play and not reading.story:
            obey(turn, commands, before)
            text = last
    if word := vocabulary.near_miss(text):
        turn.say("page.near_miss", word=word)
    elif line := vocabulary.without_colon(text):
        turn.say("page.no_colon", line=line)
        awaiting.offer(turn, line)
    story.write(turn, text, photos, play_follows=play_follows)
    if not turn.refused:
        # These lines are on the page already, whatever becomes of them as commands.
        obey(turn, commands, [replace(command, line="") for command in vocabulary.within(text)[:MOST_COMMANDS]])
        overhear(turn, text)


def overhear(turn: Turn, text: str) -> None:
    if complaints.withholds(turn, text):
        return
    for kind in GATHERING_KINDS.values():
        if turn.player.table_id and kind.overhear:
            kind.overhear(turn, text)


def obey(turn: Turn, commands: Commands, found: Sequence[Command]) -> None:
    for command in found:
        if turn.erased:
            return
        further = cast.further_story(turn, command)
        try:
            with turn.all_or_nothing():
                _run(turn, commands, command)
        except Refusal as refusal:
            turn.tell([refusal.event])
            timing.await_the_rest(turn, refusal)
            if _is_story_after_all(command, refusal):
                further = command.line
        if further:
            story.write(turn, further, (), Reading(further))


def _run(turn: Turn, commands: Commands, command: Command) -> None:
    safety.require_allowed(turn, command.word)
    if command.on_page:
        dating.require_hand(turn)
    if handler := commands.handlers.get(command.word):
        handler(turn, *command.args)
    else:
        turn.apply(turn.notebook.game.rules.act(turn.notebook.diary, command, turn.today, turn.work.chance))


def _is_story_after_all(command: Command, refusal: Refusal) -> bool:
    """`Forget: that is all I want` goes on the page when it is refused. So do words that were too many to take."""
    too_many = refusal.event.kind in ("cast.unnamed", "dread.unnamed", "share.too_long")
    return bool(command.line) and (too_many or not command.line.startswith(command.word.upper()))
