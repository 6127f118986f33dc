"""Reading the moves of a table's GM and players."""

import re
from collections.abc import Callable
from functools import partial
from itertools import pairwise, takewhile

from engine import grammar
from engine.events import Refusal
from engine.grammar import Command, Reading, Vocabulary
from engine.insomnia import options
from engine.insomnia.character import Character
from engine.insomnia.conflict import CHOICES
from engine.insomnia.dice import POOLS
from service.conversation import story
from service.conversation.multiplayer.table import talk
from service.conversation.multiplayer.table.stored import KIND, StoredTable
from service.conversation.names import as_typed
from service.conversation.turn import Commands, Turn
from service.store import codes, pages
from templates.insomnia import sparks

commands = Commands()

_HEAD_AND_WORDS = r"([^:]*+)(?::(.*))?"
_JUST_WORDS = r"()(?:\s*+:|(?=\s)|$)\s*+(.*)"
"""For a move that has no form, and so can do without its colon when it is in capitals."""
_CLOSING = " .!?,;…。"
_MARGINS = range(50, 81)
_ENDS_A_SENTENCE = re.compile(r"[.!?…。！？][\"'”’»」)]*$")
_LABELLED = re.compile(r"\w+ ?:|[A-Z]{3,}\b")

Move = Callable[..., None]
"""Takes the turn, the table, the words after the colon, then the groups of its form."""


def _move(
    word: str, form: str = "", *, speaks: bool = False, aloud: bool = False, names: bool = False
) -> Callable[[Move], Move]:
    """Declare a move whose line is the word, then `form`, then if it `speaks` a colon and any words.

    The table hears those words only if they are `aloud`.
    A line that is not in that form is story, unless the word is in capitals or the form is begun, as in
    `roll push I ran`. Then the answer shows the form.
    A refused move keeps its words on the sender's page. So does one that `names` somebody: `Wake up` may be story.
    """
    pattern = re.compile(form, re.IGNORECASE)

    def read(head: str, words: str) -> re.Match[str] | None:
        return pattern.fullmatch(" ".join((head if speaks else f"{head} {words}").split()).rstrip(_CLOSING))

    def is_meant(line: str) -> bool:
        head, _, words = line[len(word) :].partition(":")
        begun = None if names else pattern.match(head.strip())
        return line.startswith(word.upper()) or bool(read(head, words) or (begun and begun[0]))

    def declare(move: Move) -> Move:
        @commands.on(word, _HEAD_AND_WORDS if form else _JUST_WORDS, inline=speaks, accepts=is_meant)
        def obey(turn: Turn, head: str, words: str) -> None:
            line = _line(turn, word, head, words)
            match = read(head, words)
            is_part = aloud and _is_filed(turn, line)
            lines = grammar.tidy(turn.heard.text).splitlines()
            wrapped = _wrapped_after(line, lines) if is_part else []
            if words or not match or (names and match[0]):
                turn.if_refused(partial(_keep, turn, line))
            if word == "roll" and not turn.player.table_id and not turn.notebook.diary.page.played:
                raise Refusal("insomnia.play.roll", hand=turn.notebook.diary.page.cards)
            stored = StoredTable.of(turn.work, turn.player)
            if not match:
                raise Refusal("table.usage", word=word)
            move(turn, stored, " ".join([line[len(line) - len(words) :], *wrapped]).strip(), *match.groups(""))
            if is_part:
                _say_last(turn, "table.heard_all" if len(lines) == 1 + len(wrapped) else "table.heard_part")

        return move

    return declare


def _line(turn: Turn, word: str, head: str, words: str) -> str:
    """The move's line as it was typed. A command's arguments have had their full-width characters made plain."""
    for line in map(str.strip, grammar.tidy(turn.heard.text).splitlines()):
        typed = grammar.plain(line)
        if typed.lstrip().lower().startswith(word) and head in typed and typed.rstrip().endswith(words):
            return line[: len(typed.rstrip())]
    return f"{word.upper()} {head}: {words}"


def _wrapped_after(first: str, lines: list[str]) -> list[str]:
    """The lines that carry this one on, broken only by a margin. One that could be a new thought stays private."""
    lines = [line.strip() for line in lines]
    paragraph = list(takewhile(bool, lines[lines.index(first) :])) if first in lines else [first]
    margin = max(map(len, paragraph))
    breaks = list(
        takewhile(
            lambda pair: len(f"{pair[0]} {pair[1].split()[0]}") > margin and not _LABELLED.match(pair[1]),
            pairwise(paragraph),
        )
    )
    while breaks and _ENDS_A_SENTENCE.search(breaks[-1][0]):
        breaks.pop()
    is_wrapped = margin in _MARGINS and any(
        below[0].islower() and not _ENDS_A_SENTENCE.search(above) for above, below in breaks
    )
    return [below for _, below in breaks] if is_wrapped else []


def _say_last(turn: Turn, kind: str) -> None:
    """Say it once, under every line that the table heard."""
    turn.say(kind)
    last = turn.blocks[-1]
    turn.blocks[:] = [*(block for block in turn.blocks if block != last), last]


def _is_filed(turn: Turn, text: str) -> bool:
    """Whether it went on its writer's page as part of a longer message."""
    return any(text in passage for passage in pages.filed_by(turn.work, turn.notebook, turn.message_id))


def _keep(turn: Turn, text: str, *, says_so: bool = True) -> None:
    """Put words on their writer's own page."""
    if text and not _is_filed(turn, text):
        said = len(turn.blocks)
        story.write(turn, text, (), Reading(text))
        if not turn.refused:
            # The usual receipt may be held back, and here it must be plain that the table did not hear them.
            del turn.blocks[said:]
            if says_so:
                turn.say("table.kept")


def _tell_story(turn: Turn, stored: StoredTable, words: str) -> None:
    """The words after a move's colon are story like any other. If there is more, the whole is overheard later."""
    if words and not _is_filed(turn, words):
        is_heard = turn.player.id in stored.table.talkers
        _keep(turn, words, says_so=not is_heard)
        if is_heard:
            talk.pass_on(turn, words)


def overhear(turn: Turn, text: str) -> None:
    """A member has written story. If it has a SAY or PAIN line, that line is all that they meant to be heard."""
    if not any(command.word in ("say", "pain") for command in Vocabulary(commands.verbs).within(text)):
        talk.overhear(turn, text)


def _named(stored: StoredTable, typed: str, *, whole: bool = False) -> int:
    """The player with this name, or else the only one whose name has a word that is, or unless `whole` begins, so."""
    names = {who: as_typed(name) for who, name in stored.table.names.items()}
    wanted = as_typed(typed)
    found = [who for who, name in names.items() if name == wanted]
    found = found or [who for who, name in names.items() if f" {wanted}{' ' * whole}" in f" {name} "]
    if len(found) != 1:
        raise Refusal("table.who", names=tuple(stored.table.names.values()))
    return found[0]


@_move("say", speaks=True, aloud=True)
def say(turn: Turn, stored: StoredTable, words: str) -> None:
    if not words:
        raise Refusal("table.usage", word="say")
    talk.speak(turn, stored, words)


@_move("pain", r"(\d{1,9})\b,? ?(.{0,50})|(\S.{0,49}) (\d{1,9})", speaks=True, aloud=True, names=True)
def pain(turn: Turn, stored: StoredTable, words: str, dice: str, name: str, name_first: str, dice_last: str) -> None:
    stored.sitting.require_gm(turn.player.id)
    player = _named(stored, name or name_first)
    if stored.members[player].status != "active":
        raise Refusal("table.away", name=stored.table.names[player])
    count = int(dice or dice_last)
    if words.strip(_CLOSING).lower() == "auto":
        words = sparks.offered(stored.table, player, count)
    stored.sitting.pain(turn.player.id, player, count, words)
    stored.commit(turn)


@_move("despair", rf"([+–—-]) ?({'|'.join(POOLS)})")
def despair(turn: Turn, stored: StoredTable, words: str, sign: str, pool: str) -> None:
    stored.sitting.despair(turn.player.id, "+" if sign == "+" else "-", pool.lower())
    stored.commit(turn)


@_move("settle", "(exhaustion|response)?")
def settle(turn: Turn, stored: StoredTable, words: str, penalty: str) -> None:
    stored.sitting.settle(turn.player.id, penalty.lower())
    stored.commit(turn)


@_move("wake", r"((?:\S+ ){0,3}\S*)", names=True)
def wake(turn: Turn, stored: StoredTable, words: str, name: str) -> None:
    stored.sitting.require_gm(turn.player.id)
    stored.sitting.wake(turn.player.id, _named(stored, name))
    stored.commit(turn)


@_move("remove", r"((?:\S+ ){0,3}\S*)", names=True)
def remove(turn: Turn, stored: StoredTable, words: str, name: str) -> None:
    stored.sitting.require_gm(turn.player.id)
    stored.sitting.remove(turn.player.id, _named(stored, name, whole=True))
    codes.revoke(turn.work, turn.player, KIND)
    stored.commit(turn)
    turn.say("table.code_ended")


@_move("aid", r"(\S*)", speaks=True, names=True)
def aid(turn: Turn, stored: StoredTable, words: str, name: str) -> None:
    if name and stored.table.conflict and _named(stored, name) != stored.table.conflict.player:
        raise Refusal("table.not_yours", name=stored.table.names[stored.table.conflict.player])
    stored.sitting.aid(turn.player.id)
    stored.commit(turn)
    _tell_story(turn, stored, words)


@_move("roll", f"({options.RUN})?", speaks=True)
def roll(turn: Turn, stored: StoredTable, words: str, typed: str) -> None:
    if re.match(rf"{options.RUN}\s*(:|[.!]*$)", words, re.IGNORECASE):
        raise Refusal("table.usage", word="roll")
    stored.sitting.roll(turn.player.id, options.read(typed))
    stored.commit(turn)
    _tell_story(turn, stored, words)


def _alone_or_seated(word: str, turn: Turn, *args: str) -> None:
    """The rulebook's own commands, which at a table draw on its pot and are seen by everyone."""
    notebook = turn.notebook
    who = turn.player.id
    if not (isinstance(notebook.diary.character, Character) and notebook.diary.character.seated):
        turn.apply(notebook.game.rules.act(notebook.diary, Command(word, args), turn.today, turn.work.chance))
        return
    stored = StoredTable.of(turn.work, turn.player)
    if word != "hope":
        talk.ration(turn, "table choice")
        if not stored.sitting.choose(who, word):
            turn.say("table.noted", choice=word)
    elif args[0].isalpha():
        stored.sitting.mend(who, args[0].lower())
    else:
        stored.sitting.hope(who, int(args[0] or 1))
    stored.commit(turn)


commands.handlers |= {word: partial(_alone_or_seated, word) for word in ("hope", *CHOICES)}
