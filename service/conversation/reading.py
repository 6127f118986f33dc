"""What a player's message is. Each kind is tried in turn: noise, an opt-out, commands, remarks to us, and last story.

A play is found later, in the story, by the page's own rulebook.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile

from engine import cast
from engine.chat import without_hemming
from engine.grammar import Command, Reading, Vocabulary
from service.conversation import phrases, recognise
from service.conversation.remarks import sorting
from service.conversation.remarks.classifier import CHAT
from service.conversation.remarks.enquiry import Enquiry
from service.conversation.remarks.scene import Scene
from service.conversation.wrapping import unwrapped, without_address

MOST_COMMANDS = 20
_FEW_WORDS = 2
_RUN_ON_COMMAND = re.compile(
    r"(?:(?i:(?:^|(?<=[.!?,]) )(?:oh and|(?:oh )?also|btw),? (?=person: my ))"
    r"|(?<=[.!?]) (?=(?:PERSON|OBJECT|ABILITY|DREAD): )"
    r"|(?:(?<=but)|(?<=then)|(?<=[.!?,])) (?=FORGET: ))(?=[^.!?\n]{1,50}\.?$)",
    re.MULTILINE,
)
"""What joins a closing `also person: my sister` to the sentence before it."""
_CLOSED = re.compile(r"[.!?,;…。！？]$")


@dataclass(frozen=True, slots=True)
class Parts:
    """A message, taken apart in the order in which it is acted on."""

    before: Sequence[Command] = ()
    story: str = ""
    after: Sequence[Command] = ()
    requests: Sequence[Command] = ()
    """Those that were asked for in other words."""
    enquiries: Sequence[Enquiry] = ()
    keepable: str = ""
    """The words that were not taken as story, and might have been meant so."""
    left_out: str = ""
    """Those of them that the player would want to be told of: `TIME 9pm` and `oh oops` are plainly no story."""
    may_be_story: bool = False
    """However few are `left_out`, they must be told of."""
    keeps: bool = False
    """It opened with KEEP, which is about the message before it."""
    is_noise: bool = False
    answer: str = ""
    """The words that answered a yes-or-no question of ours."""
    offer: Command | None = None
    """One for the cast, about whom we must ask again."""


def take_apart(vocabulary: Vocabulary, scene: Scene, text: str) -> Parts:
    if recognise.is_noise(text):
        return Parts(is_noise=True)
    text = _RUN_ON_COMMAND.sub("\n", without_address(text)).lstrip("\n")
    inside = unwrapped(text)
    commands = vocabulary.commands(text) or _with_courtesy(vocabulary, text, inside)
    if not commands and recognise.is_opt_out(text):
        return Parts(before=[Command("stop")], keepable=text)
    scene = replace(scene, read=partial(_move_in, vocabulary, scene.read))
    if 0 < len(commands) <= MOST_COMMANDS and not _goes_on_to_ask(scene, commands, text):
        return Parts(before=commands)

    lines = text.split("\n")
    first = _at_edge(vocabulary, lines)
    last = _at_edge(vocabulary, lines[len(first) :][::-1])[::-1]
    story = "\n".join(lines[len(first) : len(lines) - len(last)]).strip("\n")
    found = sorting.sort(scene, story)
    # With the remarks gone, what is left may be a command.
    left = vocabulary.commands(found.story) if found.remarks else []
    requested = [command for one in found.enquiries for command in vocabulary.commands(one.command)]
    doubtful = [line for line in (*first, *last) if len(line.split()) == 1]
    is_slight = len(phrases.bare(found.remarks).split()) <= _FEW_WORDS
    is_small_talk = is_slight and all(one.kind == CHAT for one in found.enquiries)
    # Beside a command or a play that has been sent again, `I did ask before` needs no answer.
    is_repeated = first or last or (found.remarks and scene.read(found.story).play)
    unanswered = ("already",) if is_repeated else ()
    typed = {command.word for command in left}
    return Parts(
        before=vocabulary.commands("\n".join(first)),
        story="" if left else found.story,
        after=[*left, *vocabulary.commands("\n".join(last))][:MOST_COMMANDS],
        requests=[command for command in dict.fromkeys(requested) if command.word not in typed],
        enquiries=[one for one in found.enquiries if not one.command and one.kind not in unanswered],
        keepable="\n".join(filter(str.strip, [*first, story if left else found.remarks, *last])),
        left_out=" ".join([*doubtful, "" if is_small_talk else found.remarks]).strip(),
    )


def _goes_on_to_ask(scene: Scene, commands: Sequence[Command], text: str) -> bool:
    """`Person: Tasha. You won't kill her off, will you?`"""
    is_naming = len(commands) == 1 and commands[0].word in (*cast.KINDS, "dread")
    return is_naming and bool((found := sorting.sort(scene, text)).story and found.enquiries)


def _move_in(vocabulary: Vocabulary, read_play: Callable[[str], Reading], words: str) -> Reading:
    commands = vocabulary.commands(words) if not words.endswith("?") else []
    return Reading("", commands[0]) if commands else read_play(words)


def _with_courtesy(vocabulary: Vocabulary, text: str, inside: str) -> list[Command]:
    """`pause please`, `oh ok dread: the damp`, or `Hello, PAUSE` above a name. Under a command, a word may be story."""
    if "\n" in inside or (inside != text and not inside[:3].isupper()):
        return []
    if ":" in inside:
        return vocabulary.within(without_hemming(inside))
    shorter = recognise.without_courtesy(inside)
    return vocabulary.commands(shorter) if shorter != text else []


def _at_edge(vocabulary: Vocabulary, lines: list[str]) -> list[str]:
    """The opening lines that are each a command in capitals, with no closing punctuation."""

    def belongs(line: str) -> bool:
        line = line.strip()
        if not line:
            return True
        if not line[:2].isupper() or vocabulary.within(line):
            return False
        found = vocabulary.commands(line)
        return (
            bool(found) and line.startswith(found[0].word.upper()) and bool(found[0].line or not _CLOSED.search(line))
        )

    return list(takewhile(belongs, lines[:MOST_COMMANDS]))
