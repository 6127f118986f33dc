"""Knowing a message by its phrases, which are in `phrases.toml`. Only a short message is ever matched."""

import re
import tomllib
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, lru_cache
from importlib.resources import files
from math import prod
from typing import Any

from anyascii import anyascii

from engine import grammar
from service.conversation.wrapping import unwrapped
from service.places import times
from templates import glossary
from templates.glossary import Entry

_LONGEST = 240
_MOST_WORDS = 28
_SENTENCE_BREAK = re.compile(r"[.,;:!?\n…]+|\s[-–—]+\s")
_QUOTED = re.compile(r"[\"“”«»]")
_NOT_A_LETTER = re.compile(r"[^\w\s]|_")
_CARD = re.compile(rf"{grammar.CARD}|[123]\b", re.IGNORECASE)
_SENTENCE = re.compile(r"(?:[^.!?\n]|[.!?](?=\w))+[.!?]*[\"”’)]*\s*|[.!?\s]+")
_LONGEST_WITH_ASIDES = 2000
_HINT_OF_AN_ASIDE = re.compile(
    r"\?|\b(?:mean|wh?at|wdym|how|why|when d|did|can|could|would|may|like to|please|pls|help|pause|time)", re.IGNORECASE
)
_TOPICS_IN_ANY_PLACE = {"time", "pause", "name", "undo", "link", "joker"}
_ANYONES = {"play", "Shatter", "meet", "deck", "say", "talk", "leave", "rest", "use", "give", "class"}
_APOSTROPHE = re.compile(r"['’‘`]")


class Asks(Enum):
    WHAT_TO_DO = auto()
    ABOUT_A_WORD = auto()
    FOR_A_COMMAND = auto()
    IF_IT_ARRIVED = auto()
    ABOUT_OUR_QUESTION = auto()
    THE_IMPOSSIBLE = auto()
    NOTHING = auto()
    """It is only thanks, or a greeting."""


@dataclass(frozen=True, slots=True)
class Enquiry:
    """A message to us, and not to the page."""

    asks: Asks
    entry: Entry | None = None
    command: str = ""
    """The command that it asks for, as it could have been typed."""


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "phrases.toml").read_text("utf-8"))


def _any(table: str, key: str) -> str:
    return _expanded(table, f"(?:{'|'.join(_data()[table][key])})")


def _expanded(table: str, pattern: str) -> str:
    """`<name>` stands for another list, of the same table or of its own name."""
    return re.sub(
        r"(?<!P)<([a-z ]+)>", lambda name: _any(table if name[1] in _data()[table] else name[1], name[1]), pattern
    )


@cache
def _whole(table: str, key: str) -> re.Pattern[str]:
    return re.compile(_any(table, key))


@cache
def _run_of(*lists: tuple[str, str]) -> re.Pattern[str]:
    """Any number of these, each followed by a space."""
    return re.compile(f"(?:(?:{'|'.join(_any(*one) for one in lists)}) )*")


@cache
def _somewhere(table: str, key: str) -> re.Pattern[str]:
    return re.compile(rf"\b{_any(table, key)}\b")


@cache
def _each(table: str, key: str) -> list[re.Pattern[str]]:
    """For patterns that capture, and so cannot be joined."""
    return [re.compile(_expanded(table, pattern)) for pattern in _data()[table][key]]


@lru_cache(maxsize=64)
def _words(text: str) -> str:
    plain = anyascii(_NOT_A_LETTER.sub(" ", _APOSTROPHE.sub("", text))).lower()
    spellings = _data()["spellings"]
    return " ".join([spellings.get(word, word) for word in plain.split()])


def _is_short(text: str) -> bool:
    return len(text) <= _LONGEST and len(text.split()) <= _MOST_WORDS


@cache
def _filler_at_the_edges() -> re.Pattern[str]:
    filler = _any("common", "filler")
    return re.compile(rf"^(?:{filler}(?: |$))++|(?: {filler}\b)++$")


def _bare(words: str) -> str:
    return _filler_at_the_edges().sub("", words)


def _is_narration(words: str) -> bool:
    return bool(_somewhere("common", "narration").search(words))


def is_noise(text: str) -> bool:
    """Whether a phone sent this by itself."""
    return len(text) <= 2 * _LONGEST and bool(_whole("noise", "starts").match(_words(text)))


@cache
def _opt_out(*keys: str) -> re.Pattern[str]:
    core = "|".join(_any("opt_out", key) for key in keys)
    around = _run_of(("common", "filler"), *(("opt_out", key) for key in ("before", "after", "reasons"))).pattern
    return re.compile(f"{around}(?:(?:{core}) {around}){{1,4}}")


@cache
def _addressed_opt_out() -> re.Pattern[str]:
    return re.compile(rf"\b{_any('opt_out', 'addressed')} {_any('opt_out', 'plain')}\b")


def is_opt_out(text: str) -> bool:
    """Whether all of a message plainly asks us to stop."""
    text = unwrapped(text)
    if not _is_short(text) or _QUOTED.search(text):
        return False
    words = _words(text)
    if _opt_out("plain", "alone").fullmatch(words + " "):
        return not words.endswith("i said")
    has_plain_sentence = any(_opt_out("plain").fullmatch(_words(one) + " ") for one in _SENTENCE_BREAK.split(text))
    return (has_plain_sentence or bool(_addressed_opt_out().search(words))) and not _is_narration(words)


def without_courtesy(text: str) -> str:
    """`pause please` as `pause`."""
    return re.sub(
        r"^(?:please|pls|plz|ok(?:ay)?),? |,? (?:please|pls|plz|thanks|thx)[.!]*$", "", text, flags=re.IGNORECASE
    )


def enquiry(rulebook: str, text: str) -> Enquiry | None:
    """What a whole message asks of us. A question about the writer's own world is not one."""
    if not text or not _is_short(text):
        return None
    if found := _one_enquiry(rulebook, text):
        return found
    if _somewhere("aside", "cannot").match(_bare(_words(text))) and not _is_narration(_words(text)):
        return Enquiry(Asks.THE_IMPOSSIBLE)
    clauses = [one for one in re.split(r"(?<=[.!?,])\s+|\n", text) if _bare(_words(one))]
    each = [_one_enquiry(rulebook, one) for one in clauses] if len(clauses) > 1 else []
    asked = [one for one in each if one]
    if not asked or len(asked) < len(each):
        return None
    return next((one for one in asked if one.entry), asked[-1])


def _one_enquiry(rulebook: str, text: str) -> Enquiry | None:
    words = _words(text)
    bare = _bare(words)
    is_marked = "?" in text
    if not words:
        return Enquiry(Asks.WHAT_TO_DO) if is_marked else None
    if not is_marked and _run_of(("question", "courtesy")).fullmatch(words + " "):
        return Enquiry(Asks.NOTHING)
    is_one_sentence = len(sentences(text)) == 1
    if command := _request(bare) if is_one_sentence and not _is_narration(bare) else "":
        return Enquiry(Asks.FOR_A_COMMAND, command=command)
    if entry := _topic(rulebook, bare) or _defined(rulebook, bare, is_marked):
        return Enquiry(Asks.ABOUT_A_WORD, entry)
    if (bare or is_marked) and any(map(_whole("question", "confusion").fullmatch, (bare, words))):
        return Enquiry(Asks.WHAT_TO_DO)
    if is_one_sentence and (found := aside(rulebook, text)) and found.entry:
        return found
    is_question = is_marked or _somewhere("question", "openings").match(bare)
    game_word = _somewhere("question", "game_words").search(bare)
    if not is_question or not game_word or _begins_with_cards(text) or _is_narration(bare) or _has_statement(text):
        return None
    entry = glossary.exact(rulebook, game_word[0]) or glossary.exact(rulebook, game_word[0].split()[-1])
    is_about_the_hand = not entry or entry.word in ("cards", "play")
    return Enquiry(Asks.WHAT_TO_DO) if is_about_the_hand else Enquiry(Asks.ABOUT_A_WORD, entry)


def _begins_with_cards(text: str) -> bool:
    """Then it is a play, whatever follows."""
    return bool(_CARD.match(text, grammar.lead_in(text)))


def _has_statement(text: str) -> bool:
    return any(_bare(_words(one)) for one in re.findall(r"[^.!?\n]+[.!\n](?=\s*\S)", text))


def _topic(rulebook: str, words: str) -> Entry | None:
    for word in _data()["topics"]:
        if _whole("topics", word).fullmatch(words):
            return glossary.exact(rulebook, word.lower()) or glossary.exact(rulebook, "game")
    return None


def _defined(rulebook: str, words: str, is_marked: bool) -> Entry | None:
    for pattern in _each("question", "definition"):
        if asked := pattern.fullmatch(words):
            says_mean = "mean" in words
            return _entry_for(rulebook, asked["word"], loosely=says_mean)
    entry = glossary.exact(rulebook, words) if is_marked else None
    return entry if entry and (entry.teach or entry.usage or entry.word.istitle()) else None


def _entry_for(rulebook: str, words: str, *, loosely: bool) -> Entry | None:
    """`What is time?` may be anyone's question, but `what does 2 wealth for a week mean` can only be ours."""
    if entry := glossary.exact(rulebook, words):
        return entry
    if not loosely:
        return glossary.find(rulebook, words) if len(words) > 6 else None
    each = (glossary.find(rulebook, word) for word in words.split() if len(word) > 3 and word != "this")
    return next(filter(None, each), None)


def is_question(rulebook: str, sentence: str) -> bool:
    """Whether it is shaped as one, whatever it is about. `Mara?` is only an answer that is unsure of itself."""
    bare = _bare(_words(sentence[:_LONGEST]))
    if _somewhere("question", "openings").match(bare) or _somewhere("setup", "asks").search(bare):
        return True
    return "??" in sentence or ("?" in sentence and len(bare.split()) > 2) or bool(aside(rulebook, sentence))


def means_in_setup(word: str, line: str) -> bool:
    """Whether a line is GO, BACK or AUTO, in any of their wordings."""
    return _is_short(line) and bool(_whole("setup", word).fullmatch(_bare(_words(line))))


def is_agreement(line: str) -> bool:
    words = _words(line.replace("👍", " ok ")) if _is_short(line) else ""
    return bool(words) and "?" not in line and bool(_run_of(("setup", "agree")).fullmatch(words + " "))


def is_an_excuse(text: str) -> bool:
    return bool(_somewhere("excuse", "excuse").search(_words(text)))


def sentences(text: str) -> list[str]:
    """Each with the space that follows it, so that they join up again."""
    return _SENTENCE.findall(text)


def may_hold_asides(text: str) -> bool:
    """A quick look, which spares nearly every story a slower one."""
    return len(text) <= _LONGEST_WITH_ASIDES and bool(_HINT_OF_AN_ASIDE.search(text))


def aside(rulebook: str, sentence: str) -> Enquiry | None:
    """What one sentence asks of us, if it can only be meant for us, wherever in a message it stands."""
    words = _bare(_words(sentence))
    if _begins_with_cards(sentence) or _is_narration(words.partition(" i had ")[0]) or _is_quoted(sentence):
        return None
    if command := _request(words):
        return Enquiry(Asks.FOR_A_COMMAND, command=command)
    for pattern in _each("aside", "meaning"):
        if (asked := pattern.search(words)) and (entry := _term_in(rulebook, asked["word"])):
            return Enquiry(Asks.ABOUT_A_WORD, entry)
    if _somewhere("aside", "result").search(words):
        return Enquiry(Asks.ABOUT_A_WORD, glossary.exact(rulebook, "result"))
    if "?" in sentence and " " in words and _somewhere("aside", "puzzled").search(words):
        return Enquiry(Asks.ABOUT_OUR_QUESTION)
    entry = _topic(rulebook, words)
    if entry and entry.word in _TOPICS_IN_ANY_PLACE and words.startswith(("how", "can", "could", "when d")):
        return Enquiry(Asks.ABOUT_A_WORD, entry)
    for key, asks in (("arrived", Asks.IF_IT_ARRIVED), ("confusion", Asks.WHAT_TO_DO)):
        if _somewhere("aside", key).search(words):
            return Enquiry(asks)
    return None


def _is_quoted(sentence: str) -> bool:
    return bool(_QUOTED.match(sentence.lstrip())) or len(_QUOTED.findall(sentence)) == 1


def _term_in(rulebook: str, words: str) -> Entry | None:
    """The first of the game's own terms among these words. `time` or `story` is anyone's word."""
    for word in (words, *words.split()):
        entry = glossary.exact(rulebook, "suit" if _CARD.fullmatch(word) and not word.isdecimal() else word)
        if entry and (entry in glossary.section(rulebook) or entry.word == "suit") and entry.word not in _ANYONES:
            return entry
    return None


def _request(words: str) -> str:
    for pattern in _each("requests", "time"):
        if asked := pattern.search(words):
            return f"TIME {times.within(asked['when'])}".strip()
    for pattern in _each("requests", "pause"):
        if asked := pattern.search(words):
            lengths = _data()["lengths"]
            factors = [
                int(word[:3]) if word.isdecimal() else lengths.get(word.removesuffix("s"), 1)
                for word in asked["when"].split()
            ]
            return f"PAUSE {prod(factors)}"
    return ""
