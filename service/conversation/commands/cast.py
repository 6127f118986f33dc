"""The people and things that a diary names."""

from functools import partial
from typing import Any

from engine import cast, diary, recall
from engine.diary import Step
from engine.grammar import SAYING, Command
from service.conversation import remembering
from service.conversation.turn import Commands, Turn
from templates.letter import Block
from templates.wording import phrase

commands = Commands()


@commands.on("cast")
def show_cast(turn: Turn) -> None:
    shown = turn.notebook.diary
    lines = [
        phrase("cast.entry", turn.brief, kind=m.kind, name=m.name, about=m.about, lost=m.lost, gone=m.gone)
        for m in shown.cast
    ] or [phrase("cast.empty", turn.brief)]
    if shown.dread:
        lines.append(phrase("dread.entry", turn.brief, name=shown.dread))
    turn.blocks.append(Block("text", "\n".join(lines)))


def _apply(turn: Turn, step: Step[Any]) -> None:
    """These commands often come as lines of a story, so their answers join its receipt."""
    receipt = turn.blocks
    turn.blocks = []
    turn.apply(step)
    turn.blocks = remembering.above_small_print(receipt, turn.blocks)


@commands.on("forget", SAYING)
def forget(turn: Turn, text: str) -> None:
    _apply(turn, recall.forget(turn.notebook.diary, text))


@commands.on("gone", SAYING, inline=True)
def mark_gone(turn: Turn, text: str) -> None:
    _apply(turn, recall.mark_gone(turn.notebook.diary, text))


@commands.on("dread", SAYING, inline=True)
def name_dread(turn: Turn, text: str) -> None:
    _apply(turn, recall.name_dread(turn.notebook.diary, text))


def further_story(turn: Turn, command: Command) -> str:
    """The sentences after the one that names somebody, unless the whole line is on the page already."""
    if not command.line or command.word not in (*cast.KINDS, "thing"):
        return ""
    return cast.introduced(turn.notebook.diary.cast, command.word, command.args[0]).story


def _change_cast(word: str, turn: Turn, text: str) -> None:
    _apply(turn, diary.change_cast(turn.notebook.game.rules, turn.notebook.diary, Command(word, (text,))))


for _word in cast.KINDS:
    commands.on(_word, SAYING, inline=True)(partial(_change_cast, _word))
commands.on("thing", SAYING, inline=True, accepts=lambda line: line.startswith("THING"))(
    partial(_change_cast, "object")
)
