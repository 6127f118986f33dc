"""Knowing a message by its phrases, which are in `phrases.toml`. Only a short message is ever matched."""

import re
import tomllib
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from anyascii import anyascii

from engine import grammar
from templates import glossary
from templates.glossary import Entry

_LONGEST = 240
_MOST_WORDS = 28
_SENTENCE_BREAK = re.compile(r"[.,;:!?\n…]+|\s[-–—]+\s")
_QUOTED = re.compile(r"[\"“”«»]")
_NOT_A_LETTER = re.compile(r"[^\w\s]|_")
_CARD = re.compile(rf"{grammar.CARD}|[123]\b", re.IGNORECASE)
_APOSTROPHE = re.compile(r"['’‘`]")


class Asks(Enum):
    WHAT_TO_DO = auto()
    ABOUT_A_WORD = auto()
    NOTHING = auto()
    """It is only thanks, or a greeting."""


@dataclass(frozen=True, slots=True)
class Enquiry:
    """A message to us, and not to the page."""

    asks: Asks
    entry: Entry | None = None


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "phrases.toml").read_text("utf-8"))


def _any(table: str, key: str) -> str:
    """One pattern for a list of them. `<name>` stands for another list, of that table or of its own name."""
    either = f"(?:{'|'.join(_data()[table][key])})"
    return re.sub(
        r"(?<!P)<([a-z ]+)>", lambda name: _any(table if name[1] in _data()[table] else name[1], name[1]), either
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
def _definitions() -> list[re.Pattern[str]]:
    return list(map(re.compile, _data()["question"]["definition"]))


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


def is_opt_out(text: str) -> bool:
    """Whether all of a message plainly asks us to stop."""
    if not _is_short(text) or _QUOTED.search(text):
        return False
    words = _words(text)
    if _opt_out("plain", "alone").fullmatch(words + " "):
        return not words.endswith("i said")
    has_plain_sentence = any(_opt_out("plain").fullmatch(_words(one) + " ") for one in _SENTENCE_BREAK.split(text))
    return has_plain_sentence and not _is_narration(words)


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
    sentences = [one for one in re.split(r"(?<=[.!?,])\s+|\n", text) if _bare(_words(one))]
    each = [_one_enquiry(rulebook, one) for one in sentences] if len(sentences) > 1 else []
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
    if entry := _topic(rulebook, bare) or _defined(rulebook, bare, is_marked):
        return Enquiry(Asks.ABOUT_A_WORD, entry)
    if (bare or is_marked) and any(map(_whole("question", "confusion").fullmatch, (bare, words))):
        return Enquiry(Asks.WHAT_TO_DO)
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
    for pattern in _definitions():
        if asked := pattern.fullmatch(words):
            says_mean = "mean" in words
            return _entry_for(rulebook, asked["word"], loosely=says_mean)
    entry = glossary.exact(rulebook, words) if is_marked else None
    return entry if entry and (entry.teach or entry.usage) else None


def _entry_for(rulebook: str, words: str, *, loosely: bool) -> Entry | None:
    """`What is time?` may be anyone's question, but `what does 2 wealth for a week mean` can only be ours."""
    if entry := glossary.exact(rulebook, words):
        return entry
    if not loosely:
        return glossary.find(rulebook, words) if len(words) > 6 else None
    each = (glossary.find(rulebook, word) for word in words.split() if len(word) > 3 and word != "this")
    return next(filter(None, each), None)


def is_question(text: str) -> bool:
    """Whether it is shaped as one, whatever it is about. `Mara?` is only an answer that is unsure of itself."""
    line = text.partition("\n")[0][:_LONGEST]
    bare = _bare(_words(line))
    return bool(_somewhere("question", "openings").match(bare)) or ("?" in line and len(bare.split()) > 2)


def means_in_setup(word: str, line: str) -> bool:
    """Whether a line is GO, BACK or AUTO, in any of their wordings."""
    return _is_short(line) and bool(_whole("setup", word).fullmatch(_bare(_words(line))))


def is_agreement(line: str) -> bool:
    words = _words(line.replace("👍", " ok ")) if _is_short(line) else ""
    return bool(words) and "?" not in line and bool(_run_of(("setup", "agree")).fullmatch(words + " "))


def is_surely_to_us(question: str) -> bool:
    """Whether an enquiry is ours even at the end of a story, where `Who is this?` is not."""
    words = _words(question)
    return bool(_somewhere("question", "game_words").search(words) or _somewhere("question", "asides").search(words))
