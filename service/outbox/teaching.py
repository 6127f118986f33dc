"""Each game word is explained once, under the first letter that uses it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache

from service.store.outbox import LetterKind
from service.store.records import Contact
from service.store.work import Work
from templates import glossary, gsm
from templates.glossary import Entry
from templates.letter import Block, Letter

_OUR_OWN_WORDS = ("text", "table", "cards", "choices")
"""The kinds of block that hold the game's terms, and not a question or a player's story."""
_MOST_AT_ONCE = 4
_MOST_TEXTED = 3
_TEACHING = (LetterKind.PROMPT, LetterKind.REPLY, LetterKind.NOTICE)
_FIRST_DAYS = 3


@lru_cache(maxsize=1024)
def _untaught(rulebook: str, taught: str) -> tuple[Entry, ...]:
    known = taught.split("|")
    return tuple(entry for entry in glossary.entries(rulebook) if entry.teach and entry.word not in known)


def with_lessons(
    work: Work, to: Contact, letter: Letter, kind: LetterKind, as_text: Callable[[Sequence[Block]], str]
) -> Letter:
    """A lesson for which there is no room waits for the next letter that has some."""
    player = work.loaded_player(to.player_id or 0)
    if kind not in _TEACHING or not player or not player.notebook or player.setup:
        return letter
    brief = to.brief
    is_early = player.notebook.diary.page.hand <= _FIRST_DAYS
    view = player.notebook.game.view
    room = view.prompt_segments if kind is LetterKind.PROMPT else view.receipt_segments

    def fits(blocks: Sequence[Block]) -> bool:
        return not brief or is_early or gsm.segments(as_text(blocks)) <= room

    untaught = _untaught(player.notebook.rulebook, player.taught)
    kinds = _OUR_OWN_WORDS if brief else (*_OUR_OWN_WORDS, "note")
    ours = [block for block in letter.blocks if block.kind in kinds] if untaught else []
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
