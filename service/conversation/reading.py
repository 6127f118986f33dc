"""What a player's message is. Each kind is tried in turn: noise, an opt-out, commands, a question, and last story.

A play is found later, in the story, by the page's own rulebook.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from engine.diary import Page
from engine.grammar import CARD, Command, Vocabulary
from service.conversation import recognise
from service.conversation.recognise import Asks, Enquiry
from service.conversation.wrapping import unwrapped
from service.games import Game

MOST_COMMANDS = 20
_LONGEST_PLAY_AND_QUESTION = 100
_CLOSED = re.compile(r"[.!?,;…。！？]$")
_MOST_WORDS_BESIDE = 7
_MOST_WORDS_OF_EXCUSE = 20
"""So few words beside a question, or beside a request, are part of it and no story."""
_HOLDS_A_PLAY = re.compile(rf"^\W*[123]\b|(?<![\w'’])(?!(?:as|ah|ad) )(?:{CARD})", re.IGNORECASE)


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
    inside = unwrapped(text)
    commands = vocabulary.commands(text) or _with_courtesy(vocabulary, text, inside)
    if not commands and recognise.is_opt_out(text):
        return Parts(before=[Command("stop")], keepable=text)
    if 0 < len(commands) <= MOST_COMMANDS:
        return Parts(before=commands)
    if enquiry := recognise.enquiry(rulebook, inside):
        return _asking(vocabulary, Parts(keepable=text), [enquiry])

    lines = text.split("\n")
    first = _at_edge(vocabulary, lines)
    last = _at_edge(vocabulary, lines[len(first) :][::-1])[::-1]
    story = "\n".join(lines[len(first) : len(lines) - len(last)]).strip("\n")
    story, asked, enquiries = _less_asides(rulebook, story)
    parts = Parts(
        before=vocabulary.commands("\n".join(first)),
        story=story,
        after=vocabulary.commands("\n".join(last)),
        keepable="\n".join(filter(str.strip, [*first, asked, *last])),
    )
    return _asking(vocabulary, parts, enquiries)


def _asking(vocabulary: Vocabulary, parts: Parts, enquiries: Sequence[Enquiry]) -> Parts:
    """A request becomes its command, and of the questions the first is answered."""
    requested = [command for one in enquiries for command in vocabulary.commands(one.command)]
    questions = [one for one in enquiries if not one.command]
    return replace(parts, after=[*parts.after, *requested], enquiry=questions[0] if questions else None)


def with_question_after_play(parts: Parts, game: Game, page: Page) -> Parts:
    """`7H QS what does exhaust mean` is a play and a question, and has no story. `AH` is a card before it is a sigh."""
    if parts.enquiry:
        is_courtesy = parts.enquiry.asks is Asks.NOTHING and not page.played
        return Parts(story=parts.keepable) if is_courtesy and game.rules.read(parts.keepable, page).play else parts
    if len(parts.story) > _LONGEST_PLAY_AND_QUESTION or not recognise.may_hold_asides(parts.story):
        return parts
    found = game.rules.read(parts.story, page)
    is_at_the_start = found.play and found.story and parts.story.endswith(found.story)
    enquiry = recognise.aside(game.key, found.story) if is_at_the_start else None
    if not enquiry or enquiry.asks is not Asks.ABOUT_A_WORD or len(found.story.split()) > _MOST_WORDS_BESIDE:
        return parts
    return replace(parts, story=parts.story.removesuffix(found.story).rstrip(), enquiry=enquiry, keepable=found.story)


def _with_courtesy(vocabulary: Vocabulary, text: str, inside: str) -> list[Command]:
    """`pause please`, or `Hello, PAUSE` above a name. A lone word under a command may be story, so it takes more."""
    if "\n" in inside or ":" in inside or (inside != text and not inside[:3].isupper()):
        return []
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


def _less_asides(rulebook: str, text: str) -> tuple[str, str, list[Enquiry]]:
    """Takes out the sentences that are meant for us. Gives the story, those words, and what they ask."""
    if not recognise.may_hold_asides(text):
        return text, "", []
    each = [(sentence, recognise.aside(rulebook, sentence)) for sentence in recognise.sentences(text)]
    enquiries = [enquiry for _, enquiry in each if enquiry]
    # In a story, `For what?` is the writer's own. Only as a message's opening does it answer our question.
    if not enquiries or (enquiries[0].asks is Asks.ABOUT_OUR_QUESTION and not _opens(text, each)):
        return text, "", []
    story = "".join(sentence for sentence, enquiry in each if not enquiry).strip()
    asked = "".join(sentence for sentence, enquiry in each if enquiry).strip()
    is_excuse = any(one.command for one in enquiries) and recognise.is_an_excuse(story)
    most = _MOST_WORDS_OF_EXCUSE if is_excuse else _MOST_WORDS_BESIDE
    rest = unwrapped(story) if unwrapped(text) != asked else ""
    if len(rest.split()) <= most and not _HOLDS_A_PLAY.search(story):
        return "", text, enquiries
    return story, asked, enquiries


def _opens(text: str, each: Sequence[tuple[str, Enquiry | None]]) -> bool:
    return unwrapped(text).startswith(next(sentence for sentence, enquiry in each if enquiry).strip())
