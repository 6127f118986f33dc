"""What a player's message is. Each kind is tried in turn: noise, an opt-out, commands, a question, and last story.

A play is found later, in the story, by the page's own rulebook.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from engine.diary import Page
from engine.grammar import Command, Vocabulary
from service.conversation import recognise
from service.conversation.recognise import Asks, Enquiry
from service.games import Game

MOST_COMMANDS = 20
_LONGEST_PLAY_AND_QUESTION = 100
_CLOSED = re.compile(r"[.!?,;…。！？]$")
_LAST_SENTENCE = re.compile(r"(?:(?<=[.!?])[^\S\n]+|\n)(?=[^.!?\n]{1,200}[?!.]*$)")


@dataclass(frozen=True, slots=True)
class Parts:
    """A message, taken apart in the order in which it is acted on."""

    before: Sequence[Command] = ()
    story: str = ""
    after: Sequence[Command] = ()
    enquiry: Enquiry | None = None
    keepable: str = ""
    """The words that were not taken as story, and might have been meant so."""
    is_noise: bool = False


def take_apart(vocabulary: Vocabulary, rulebook: str, text: str) -> Parts:
    if recognise.is_noise(text):
        return Parts(is_noise=True)
    commands = vocabulary.commands(text) or _with_courtesy(vocabulary, text)
    if not commands and recognise.is_opt_out(text):
        return Parts(before=[Command("stop")], keepable=text)
    if 0 < len(commands) <= MOST_COMMANDS:
        return Parts(before=commands)
    if enquiry := recognise.enquiry(rulebook, text):
        return Parts(enquiry=enquiry, keepable=text)

    lines = text.split("\n")
    first = _at_edge(vocabulary, lines)
    last = _at_edge(vocabulary, lines[len(first) :][::-1])[::-1]
    story = "\n".join(lines[len(first) : len(lines) - len(last)]).strip("\n")
    story, asked, enquiry = _less_closing_question(rulebook, story)
    return Parts(
        before=vocabulary.commands("\n".join(first)),
        story=story,
        after=vocabulary.commands("\n".join(last)),
        enquiry=enquiry,
        keepable="\n".join(filter(str.strip, [*first, asked, *last])),
    )


def with_question_after_play(parts: Parts, game: Game, page: Page) -> Parts:
    """`7H QS what does exhaust mean` is a play and a question, and has no story."""
    if len(parts.story) > _LONGEST_PLAY_AND_QUESTION or not recognise.is_surely_to_us(parts.story):
        return parts
    found = game.rules.read(parts.story, page)
    is_at_the_start = found.play and found.story and parts.story.endswith(found.story)
    enquiry = recognise.enquiry(game.key, found.story) if is_at_the_start else None
    if not enquiry or not (enquiry.asks is Asks.ABOUT_A_WORD and recognise.is_surely_to_us(found.story)):
        return parts
    return replace(parts, story=parts.story.removesuffix(found.story).rstrip(), enquiry=enquiry, keepable=found.story)


def _with_courtesy(vocabulary: Vocabulary, text: str) -> list[Command]:
    shorter = recognise.without_courtesy(text) if "\n" not in text and ":" not in text else text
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


def _less_closing_question(rulebook: str, story: str) -> tuple[str, str, Enquiry | None]:
    """A story may end by asking us what a game word means. Gives the story, those words, and what they ask."""
    if not (split := _LAST_SENTENCE.search(story, max(0, len(story) - 220))):
        return story, "", None
    asked = story[split.end() :]
    enquiry = recognise.enquiry(rulebook, asked)
    if enquiry and enquiry.asks is Asks.ABOUT_A_WORD and recognise.is_surely_to_us(asked):
        return story[: split.start()].rstrip(), asked, enquiry
    return story, "", None
