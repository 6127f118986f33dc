"""The people and things that a diary names."""

import re
from difflib import get_close_matches
from functools import partial
from typing import Any

from engine import cast, diary, introducing, recall
from engine.diary import Diary, Step
from engine.events import event
from engine.grammar import SAYING, Command
from service.conversation import awaiting, phrases, remembering
from service.conversation.turn import Commands, Turn
from templates.letter import Block
from templates.wording import phrase

commands = Commands()

_A_SLIP = 0.8


@commands.on("cast")
def show_cast(turn: Turn) -> None:
    shown = turn.notebook.diary
    lines = [
        phrase("cast.entry", turn.brief, kind=m.kind, name=m.name, about=m.about, lost=m.lost, gone=m.gone)
        for m in shown.cast
    ] or [phrase("cast.empty", turn.brief)]
    if shown.dread:
        lines.append(phrase("dread.entry", turn.brief, name=shown.dread))
    elif shown.page.mood:
        lines.append(phrase("dread.none", turn.brief))
    turn.blocks.append(Block("text", "\n".join(lines)))


def _apply(turn: Turn, step: Step[Any]) -> None:
    """These commands often come as lines of a story, so their answers join its receipt."""
    receipt = turn.blocks
    turn.blocks = []
    turn.apply(step)
    turn.blocks = remembering.above_small_print(receipt, turn.blocks)


@commands.on("forget", SAYING)
def forget(turn: Turn, text: str) -> None:
    unheard_of = _unheard_of(turn.notebook.diary, text)
    for name in _related(turn.notebook.diary.cast, text) or [text]:
        _apply(turn, recall.forget(turn.notebook.diary, name, unheard_of))
    # They may be in the cast by another name.
    if unheard_of and (names := tuple(one.name for one in cast.present(turn.notebook.diary.cast, "person"))):
        _apply(turn, Step(turn.notebook.diary, (event("cast.still", names=names),)))


def can_forget(now: Diary[Any], name: str) -> bool:
    return bool(cast.partly_named(recall.strangers(now), name) or _unheard_of(now, name))


def _related(members: cast.Cast, text: str) -> list[str]:
    """`my kids` are Mateo, my son, and Ana, my daughter."""
    words = "|".join(introducing.other_words_for(introducing.as_typed(text)))
    is_so = re.compile(rf"(?:my |our |me )?(?:(?!ex |\w+s )\w+ )?(?:{words})(?: who .*)?").fullmatch
    people = [one for one in members if words and one.kind == "person" and not one.lost]
    return [
        one.name
        for one in people
        if is_so(phrases.words(one.name)) or is_so(phrases.words(introducing.as_typed(one.about)))
    ]


def _unheard_of(now: Diary[Any], text: str) -> cast.Cast:
    """Anyone can be kept out of our questions. But `Adda` may be a slip for one of the cast, and `it all` is nobody."""
    name = introducing.as_typed(text)
    words = phrases.words(name).split()
    known = set(phrases.words(" ".join((now.dread or "", *(one.name for one in now.cast)))).split()) - {"my", "our"}
    is_a_slip = any(get_close_matches(word, known, cutoff=_A_SLIP) for word in words)
    is_a_name = 0 < len(words) <= 2 and not (is_a_slip or set(words) & phrases.common_words())
    return (cast.Member("person", name),) if introducing.is_kin(name) or is_a_name else ()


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
    for one in introducing.each_person(text) if word == "person" else (text,):
        step = diary.change_cast(turn.notebook.game.rules, turn.notebook.diary, Command(word, (one,)))
        _apply(turn, step)
    awaiting.added(turn, str(step.events[0].facts["name"]))


for _word in cast.KINDS:
    commands.on(_word, SAYING, inline=True)(partial(_change_cast, _word))
commands.on("thing", SAYING, inline=True, accepts=lambda line: line.startswith("THING"))(
    partial(_change_cast, "object")
)
