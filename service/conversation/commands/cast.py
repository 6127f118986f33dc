"""The people and things that a diary names."""

from functools import partial

from engine import cast, diary
from engine.events import Refusal
from engine.grammar import SAYING, Command
from service.conversation.turn import Commands, Turn
from templates.letter import Block
from templates.wording import phrase

commands = Commands()


@commands.on("cast")
def show_cast(turn: Turn) -> None:
    members = turn.notebook.diary.cast
    if not members:
        raise Refusal("cast.empty")
    entries = (phrase("cast.entry", turn.brief, kind=m.kind, name=m.name, about=m.about, lost=m.lost) for m in members)
    turn.blocks.append(Block("text", "\n".join(entries)))


def _change_cast(word: str, turn: Turn, text: str) -> None:
    turn.apply(diary.change_cast(turn.notebook.game.rules, turn.notebook.diary, Command(word, (text,))))


for _word in (*cast.KINDS, "forget"):
    commands.on(_word, SAYING, inline=_word in cast.KINDS)(partial(_change_cast, _word))
