"""Each game word is explained once, under the first letter that uses it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache

from service.store.records import Player
from templates import glossary
from templates.glossary import Entry
from templates.letter import Block, Letter

_OUR_OWN_WORDS = ("text", "table", "cards", "choices")
"""The kinds of block that hold the game's terms, and not a question or a player's story."""
_MOST_AT_ONCE = 4
_MOST_TEXTED = 2


@lru_cache(maxsize=1024)
def _untaught(rulebook: str, taught: str) -> tuple[Entry, ...]:
    known = taught.split("|")
    return tuple(entry for entry in glossary.entries(rulebook) if entry.teach and entry.word not in known)


def with_lessons(player: Player, letter: Letter, brief: bool, fits: Callable[[Sequence[Block]], bool]) -> Letter:
    """A lesson for which there is no room waits for the next letter that has some."""
    if not player.notebook or player.setup:
        return letter
    untaught = _untaught(player.notebook.rulebook, player.taught)
    ours = [block for block in letter.blocks if block.kind in _OUR_OWN_WORDS] if untaught else []
    text = "\n".join([block.text for block in ours] + [cell for block in ours for row in block.rows for cell in row])
    waiting = player.to_teach.split("|")
    wanted = [entry for entry in untaught if entry.word in waiting or entry.comes_up_in(text)]
    if not wanted:
        return letter
    lessons: list[Entry] = []
    for entry in wanted:
        if len(lessons) < (_MOST_TEXTED if brief else _MOST_AT_ONCE) and fits(_with(letter, [*lessons, entry], brief)):
            lessons.append(entry)
            player.learn(entry.word)
    player.to_teach = "|".join(entry.word for entry in wanted if entry not in lessons)
    return replace(letter, blocks=_with(letter, lessons, brief)) if lessons else letter


def _with(letter: Letter, lessons: Sequence[Entry], brief: bool) -> tuple[Block, ...]:
    text = " ".join(entry.teach for entry in lessons)
    return (*letter.blocks, Block("text", f"({text})") if brief else Block("note", text))
