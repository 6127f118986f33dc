"""Knowing a short message by its phrases: a phone's own reply, an opt-out, a yes, or a move in set-up."""

import re
from functools import cache

from engine.chat import NOT_A_TITLE
from service.conversation import phrases
from service.conversation.wrapping import unwrapped

_LONGEST = 240
_MOST_WORDS = 28
_SENTENCE_BREAK = re.compile(r"[.,;:!?\n…]+|\s[-–—]+\s")
_QUOTED = re.compile(r"[\"“”«»]")
_RUN_ON_QUESTION = re.compile(r", (?:can|could) (?:u|you) |\bwhy (?:am|did|do|have) i\b", re.IGNORECASE)
_EMOJI = "\U0001f300-\U0001faff"
_SENTENCE = re.compile(
    rf"(?:[^.!?\n{_EMOJI}]|[.!?](?=\w)|(?!{NOT_A_TITLE})\.(?= (?!I\b|Can|How|Wh[aeoy]|Please)\w))+"
    rf"[.!?]*[\"”’)]*(?: ?[{_EMOJI}][{_EMOJI}\u200d\ufe0f]*)*\s*|[.!?\s{_EMOJI}]+"
)
"""In a text, an emoji is often the only full stop."""


def is_short(text: str) -> bool:
    return len(text) <= _LONGEST and len(text.split()) <= _MOST_WORDS


def is_noise(text: str) -> bool:
    """Whether a phone sent this by itself."""
    return len(text) <= 2 * _LONGEST and bool(phrases.whole("noise", "starts").match(phrases.words(text)))


@cache
def _opt_out(*keys: str) -> re.Pattern[str]:
    core = "|".join(phrases.any_of("opt_out", key) for key in keys)
    around = phrases.run_of(("common", "filler"), *(("opt_out", key) for key in ("before", "after", "reasons"))).pattern
    return re.compile(f"{around}(?:(?:{core}) {around}){{1,4}}")


@cache
def _addressed_opt_out() -> re.Pattern[str]:
    return re.compile(rf"\b{phrases.any_of('opt_out', 'addressed')} {phrases.any_of('opt_out', 'plain')}\b")


def is_opt_out(text: str) -> bool:
    """Whether all of a message plainly asks us to stop."""
    text = unwrapped(text)
    if not is_short(text) or _QUOTED.search(text.strip('"“”«»')):
        return False
    words = phrases.words(text)
    if _opt_out("plain", "alone").fullmatch(words + " "):
        return not words.endswith("i said")
    clauses = map(phrases.words, _SENTENCE_BREAK.split(text))
    is_asked = any(_opt_out("plain").fullmatch(one + " ") for one in clauses) or _addressed_opt_out().search(words)
    return bool(is_asked) and is_meant_for_us(words)


def is_meant_for_us(words: str) -> bool:
    """Whether a wish that messages would stop is the writer's own, and has no condition."""
    return not (phrases.somewhere("opt_out", "reporting").search(words) or _conditional_opt_out().search(words))


def asks_us_to_stop(sentence: str) -> bool:
    """For one that the classifier takes for an opt-out."""
    words = phrases.words(sentence)
    return bool(phrases.somewhere("opt_out", "of us").search(words)) and is_meant_for_us(words)


@cache
def _conditional_opt_out() -> re.Pattern[str]:
    return re.compile(rf"\b{phrases.any_of('opt_out', 'plain')} {phrases.any_of('opt_out', 'conditions')}\b")


def without_courtesy(text: str) -> str:
    """`pause please` as `pause`."""
    return re.sub(
        r"^(?:please|pls|plz|ok(?:ay)?),? |,? (?:please|pls|plz|thanks|thx)[.!]*$", "", text, flags=re.IGNORECASE
    )


def is_courtesy(text: str) -> bool:
    """Whether it is only such words as `ok thanks`."""
    is_all = phrases.run_of(("question", "courtesy")).fullmatch(phrases.words(text.replace("👍", " ok ")) + " ")
    return bool(is_all) and "?" not in text


def opens_as_a_question(sentence: str) -> bool:
    return bool(phrases.somewhere("question", "openings").match(phrases.bare(sentence[:_LONGEST])))


def is_asking(sentence: str) -> bool:
    return "?" in sentence or opens_as_a_question(sentence) or bool(_RUN_ON_QUESTION.search(sentence))


def means_in_setup(word: str, line: str) -> bool:
    """Whether a line is GO, BACK or AUTO, in any of their wordings."""
    return is_short(line) and bool(phrases.whole("setup", word).fullmatch(phrases.bare(line)))


def is_agreement(line: str) -> bool:
    words = phrases.words(line.replace("👍", " ok ")) if is_short(line) else ""
    return bool(words) and "?" not in line and bool(phrases.run_of(("setup", "agree")).fullmatch(words + " "))


def is_yes(text: str) -> bool:
    """Stricter than agreement, since it may roll dice: `thanks` is none."""
    words = phrases.words(text) if is_short(text) and "?" not in text else ""
    is_all_yes = phrases.run_of(("yes", "words"), ("yes", "padding")).fullmatch(words + " ")
    return (
        words == "okay"
        or text.strip(" .!").lower() == "y"
        or bool(is_all_yes and phrases.somewhere("yes", "words").search(words))
    )


def sentences(text: str) -> list[str]:
    """Each with the space that follows it, so that they join up again."""
    return _SENTENCE.findall(text)
