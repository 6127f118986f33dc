"""Text to commands, and the spellings of a card. What is not understood here is story."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from typing import Protocol, runtime_checkable

from engine.cards import JOKER, RANKS, Card
from engine.chat import HEMMING
from engine.events import Event


@dataclass(frozen=True, slots=True)
class Command:
    word: str
    args: tuple[str, ...] = ()
    """The groups of its verb's pattern, as typed; empty where a group took no part."""
    on_page: bool = False
    line: str = field(default="", compare=False)
    """The whole line, if the verb takes free words, which must not be lost."""


@dataclass(frozen=True, slots=True)
class Reading:
    """A message that is not all commands: story, perhaps with a play in it."""

    story: str
    play: Command | None = None
    problem: Event | None = None
    """Why something that looked like a play is not one."""
    offer: str = ""
    """The play that was probably meant, as it could be typed. A yes makes it."""
    half: str = ""
    """Half of a play, which the next message may complete. Joined by a comma, two halves read as the whole."""


@runtime_checkable
class ReadsHalves(Protocol):
    """A rulebook whose play may come in two messages."""

    def complete(self, half: str, text: str, hand: Sequence[Card]) -> Reading | None:
        """The text as the rest of a `Reading.half`, or None if it is not that."""


CLOSING = r"[\s.!?,;:…。！？]*+"


@dataclass(frozen=True)
class Verb:
    """A command's first word, and a pattern for all that may follow it. A space stands for any run of spaces."""

    word: str
    rest: str = ""
    inline: bool = False
    """It also works as one line of a story."""
    on_page: bool = False
    """It acts on today's page, so it is refused in a reply to an older one."""
    accepts: Callable[[str], bool] | None = None
    """A last test of the whole line, where a pattern cannot tell the command from story."""

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(self.word + self.rest.replace(" ", r"(?:\s++)") + CLOSING, re.IGNORECASE)


SAYING = r"\s*+:\s*+(.+)"
"""The rest of a verb such as `SHARE: any words`."""

_FIRST_WORD = re.compile(r"[a-z]+", re.IGNORECASE)
_NO_COLON = re.compile(r"([a-z]+)(?: ?[=–—-] ?| )((?:[\w'’]+,? ){0,11}[\w'’]+)[ .]*", re.IGNORECASE)
_ABOUT_THEM = re.compile(r"(?<=\w) (?=(?:the|my|our|who|from|s?he['’]?s)\b)", re.IGNORECASE)
_UNSEEN = "\u200b\u200e\u200f\u2060\ufeff\ufffc"
_TYPED = {code + 0xFEE0: code for code in range(0x21, 0x7F)} | {0x2212: ord("-")} | {ord(c): ord(" ") for c in _UNSEEN}
_UNUSUAL = re.compile(f"[{re.escape(''.join(map(chr, _TYPED)))}]")


def plain(text: str) -> str:
    """Full-width and invisible characters made ordinary, one for one, so that positions still hold."""
    return text if text.isascii() or not _UNUSUAL.search(text) else text.translate(_TYPED)


def tidy(text: str) -> str:
    """One kind of line break, no blank edges, and nothing that a database or an encoder would refuse."""
    text = "\n".join(text.replace("\0", "").splitlines()).encode(errors="replace").decode()
    return text.strip().strip(_UNSEEN).strip()


class Vocabulary:
    def __init__(self, verbs: Iterable[Verb]) -> None:
        self._verbs: dict[str, list[Verb]] = {}
        for verb in verbs:
            self._verbs.setdefault(verb.word, []).append(verb)

    @property
    def words(self) -> list[str]:
        return list(self._verbs)

    def commands(self, text: str) -> list[Command]:
        """The message's commands if all of it is commands, one a line; otherwise none."""
        found = []
        for line in filter(str.strip, text.splitlines()):
            if not (command := self._line(line, inline=False)):
                return []
            found.append(command)
        return found

    def within(self, story: str) -> list[Command]:
        """The commands that stand as lines of a story."""
        return [command for line in story.splitlines() if ":" in line and (command := self._line(line, inline=True))]

    def near_miss(self, story: str) -> str | None:
        """The command that a story's first line may have been meant as, such as `pause til friday`."""
        line = story.partition("\n")[0]
        first = _FIRST_WORD.match(line)
        verbs = self._verbs.get(first[0].lower()) if first else None
        if first and verbs and not verbs[0].inline and (first[0].isupper() or len(line.split(maxsplit=3)) <= 3):
            return verbs[0].word
        return None

    def without_colon(self, story: str) -> str | None:
        """`DREAD: the cellar`, if a story's first line is that but for the colon."""
        found = _NO_COLON.fullmatch(story.partition("\n")[0])
        if not found or found[2].lower().startswith(("i ", "is ")):
            return None
        is_a_person = found[1].lower() == "person" and "," not in found[2]
        line = f"{found[1].upper()}: {_ABOUT_THEM.sub(', ', found[2], 1) if is_a_person else found[2]}"
        return line if self.within(line) and not line.startswith("GONE") else None

    def misspelt(self, text: str) -> str | None:
        """The command that a message of one bare word nearly is, or of a command's word and a slip: `pace usaul`."""
        word, _, slip = text.lower().partition(" ")
        if slip.isalpha():
            known = re.findall(r"[a-z]{4,}", " ".join(verb.rest for verb in self._verbs.get(word, ())))
            return next((f"{word} {meant}" for meant in get_close_matches(slip, known, 1, 0.8) if meant != slip), None)
        if not (text.isalpha() and 3 < len(text) < 12 and (text.isupper() or text.islower())):
            return None
        return next(iter(get_close_matches(text.lower(), self._verbs, 1, 0.82)), None)

    def _line(self, line: str, *, inline: bool) -> Command | None:
        typed = plain(line)
        if not (first := _FIRST_WORD.match(typed, len(typed) - len(typed.lstrip()))):
            return None
        for verb in self._verbs.get(first[0].lower(), ()):
            match = verb.pattern.fullmatch(typed, first.start()) if verb.inline or not inline else None
            if match and (not verb.accepts or verb.accepts(typed.strip())):
                source = line if verb.rest == SAYING else typed
                args = tuple(source[start:end].strip() for start, end in match.regs[1:])
                return Command(verb.word, args, verb.on_page, line.strip() if verb.rest == SAYING else "")
        return None


_RANK_WORDS = ("ace", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king")
_RANKS = dict(zip(_RANK_WORDS, RANKS, strict=True)) | {rank.lower(): rank for rank in RANKS} | {"t": "10"}
RANK_NAMES = tuple(_RANKS)
_SYMBOLS = dict(zip("♠♤♦♢♥♡❤♣♧", "SSDDHHHCC", strict=True))
_RANK = "(?:" + "|".join(sorted(_RANKS, key=len, reverse=True)) + ")"
_SHORT_RANK = "(?:10|[2-9atjqk])"
_SUIT_WORD = "(?:spai?de|spad|di?a?mond|daimond|diamon|h(?:ea|ae|a)rt|club)s?"
_SYMBOL = f"[{''.join(_SYMBOLS)}][\ufe0e\ufe0f]?"
_END = rf"(?:(?![\w'’])|(?={_SHORT_RANK}[sdhc]\b))"

CARD = (
    rf"(?:(?:joker|jk|🃏){_END}|{_RANK} ?(?:of )?(?:{_SUIT_WORD}{_END}|{_SYMBOL})"
    rf"|{_SUIT_WORD} {_RANK}(?![\w'’]| ?(?:of )?{_SUIT_WORD})|[sdhc](?:10|[2-9jqk])(?![\w'’])"
    rf"|(?:{_SHORT_RANK}|(?:10|[2-9jqk])[\x20'’])[sdhc]{_END}|{_SYMBOL}{_SHORT_RANK}(?![\w'’]))"
)
"""Any one card as people write it: 7H, 7 h, Q's, TH, 7♥️, ♥7, 7 of hearts, seven hearts, hearts 7, H7.

Match it ignoring case.
"""

ALSO_WORDS = {"as", "As", "ah", "Ah", "ad", "Ad"}
"""These match `CARD`, but are more often words."""

_SUIT = rf"{_SUIT_WORD}|{_SYMBOL}|[sdhc]"
_RANK_FIRST = re.compile(rf"(?P<rank>{_RANK})[ '’]?(?:of )?(?P<suit>{_SUIT})", re.IGNORECASE)
_SUIT_FIRST = re.compile(rf"(?P<suit>{_SUIT}) ?(?P<rank>{_RANK})", re.IGNORECASE)


def card(text: str) -> Card:
    """The card meant by text that matches `CARD`."""
    if not (parts := _RANK_FIRST.fullmatch(text) or _SUIT_FIRST.fullmatch(text)):
        return JOKER
    suit = parts["suit"][0]
    return _RANKS[parts["rank"].casefold()] + _SYMBOLS.get(suit, suit.upper())


PART_OF_A_CARD = rf"(?:{'|'.join(_RANK_WORDS)}|10|[4-9]|{_SUIT_WORD})"
"""A rank or a suit by itself. 1, 2 and 3 are left out, since they are places in the hand."""


def has_part(whole: Card, part: str) -> bool:
    part = part.casefold()
    return whole != JOKER and (whole[:-1] == _RANKS[part] if part in _RANKS else whole[-1] == part[0].upper())


_LEAD_IN = re.compile(
    r"(?:(?:[(\[]\d{1,2} ?(?:/|of) ?\d{1,2}[)\]]|\d/\d(?:\)|(?=[\s:.]))|\d of \d(?=:)|part \d(?: of \d)?"
    rf"|right you are|{HEMMING}|then|today|tonight"
    r"|(?:but )?(?:i|a|ah) (?:already |just |literally )?(?:said(?: yes)?|did say|told (?:you|u))"
    r"|(?:(?:i )?forgot(?: (?:the|my) cards)?|that['’]?s a lot)(?=[,.!])|blimey"
    r"|(?:like|as) i said|i did(?= lol|\?\?)"
    r"|(?:but )?i (?:already|just|thought i) (?:did|had|have|picked)(?: already)?"
    r"|hello again|(?:good )?(?:morning|afternoon|evening)(?=[,.!]?\n|[,.!] )|dear [a-z ]{1,30}(?=,)"
    r"|how about|gimme|give me|(?:let['’]?s|lemme|(?:i['’]?m )?gonna|we['’]?ll) (?:do|go with|go|try|say|pick|see)"
    r"|(?:i['’]?m )?(?:going|go) with|i(?:['’]?ll| will) (?:have|go|try)"
    r"|i(?:['’]?d| would) like|i (?:want|like)|put me down for|can i (?:have|do)"
    r"|i(?:['’]?ll| will)? (?:pick|choose|play|take|do|go with|go for|say|meant?)|pick|play"
    r"|(?:my )?(?:cards?|picks?)(?: are)?"
    rf"|(?:day|night) \d{{1,3}})(?![\w'’])[\s,.:;!?…–—🃏\U0001f600-\U0001f64f\U0001f480-]*+"
    rf"|🃏+ *+(?=(?:{CARD})[ ,]+(?:{CARD}))){{1,6}}",
    re.IGNORECASE,
)


def lead_in(text: str) -> int:
    """The length of what people put in front of a play: `ok`, `(1/2)`, `um, I'll pick`. It is 0 if there is none."""
    found = _LEAD_IN.match(plain(text[:100]))
    return found.end() if found else 0


_OPENING_CARD = re.compile(rf"(?!(?:as|ah|ad) )(?:{CARD})|[123][ ,]+[123]\b", re.IGNORECASE)


def opens_with_cards(text: str) -> bool:
    return bool(_OPENING_CARD.match(text, lead_in(text)))


_SEPARATOR = re.compile(r"(?:[^\S\n]*+(?:--|!+|[:;,.|/–—。、-])(?=\s|$)|[:;,.–—。、-](?![.-]))?[^\S\n]*+(?:\s*\n)?")


def story_after(text: str, end: int) -> str:
    """What follows a play that ends at `end`, less one separator."""
    separator = _SEPARATOR.match(plain(text), end)
    return text[separator.end() if separator else end :]


_COURTESY = re.compile(r",? (?:please|pls|i guess|i think|then)(?=[.!]?(?:$|\n)|\. )", re.IGNORECASE)


def story_after_play(text: str, end: int) -> str:
    """As `story_after`, and less a `please` that closes the play."""
    courtesy = _COURTESY.match(text, end)
    return story_after(text, courtesy.end() if courtesy else end)


def cut(text: str, start: int, end: int) -> str:
    """The text with a piece taken out, and the gap closed as the wider of the two that were round it."""
    before = text[:start].rstrip()
    after = text[end:].lstrip()
    gaps = (text[len(before) : start], text[end : len(text) - len(after)])
    gap = max(gaps, key=lambda one: one.count("\n")) or " "
    return f"{before}{gap}{after}" if before and after else before + after
