"""Finding the answer to a set-up question among the other words that people put round it."""

import re

from engine.chat import FILLER, HEMMING
from service.conversation import phrases, recognise
from service.conversation.remarks import classifier, requests
from service.conversation.remarks.scene import Mood
from service.places import times

LONGEST_NAME = 40
_MOST_WORDS_IN_A_NAME = 4
_LONGEST_ANSWER = 600
_LIKELY = 0.5
_SURE = 0.95
_ASKED_IN_SET_UP = ("lost", "word", "whom", "who", "cost", "privacy", "question")
_FEWEST_WORDS_OF_STORY = 12
_ANOTHER_QUESTION = re.compile(r"(?<= )(?=and (?:is|does|do|will|can) (?:it|this|i)\b.*\?)", re.IGNORECASE)
_ABOUT_A_TIME = re.compile(r"why|what (?!about)|how (?!about)|does|do i")
_HEDGES = re.compile(rf"^(?:{HEMMING}[,. ]+(?<!right )(?<!well ))+|\s+(?:{FILLER}|ig|i guess)\W*$", re.IGNORECASE)
_A_YES = re.compile(
    r"(?:^|[.!,] ?)(?:ok(?:ay|ie)?|yes|yeah?|yep|ya|aye|sure|fine)\b(?! ?[?])"
    r"|\b(?:good|suggested) set\b|\busual\b|\bsounds (?:good|fine)\b",
    re.IGNORECASE,
)


def without_questions(text: str, *, wants_a_time: bool) -> tuple[str, list[str]]:
    """What is left once anything that it asks is taken out, and what it asks."""
    if len(text) > _LONGEST_ANSWER:
        return text, []
    clauses = _clauses(text)
    asked = [one for one in clauses if is_question(one) and not (wants_a_time and _proposes_a_time(one))]
    return "".join(one for one in clauses if one not in asked).strip(), asked


def _clauses(text: str) -> list[str]:
    """Its sentences, each cut where it turns from answering to asking, or back."""
    parts = classifier.stretches(text, Mood.SETTING_UP)
    sentences = [sentence for part in parts for sentence in recognise.sentences(part.text)]
    return [clause for sentence in sentences for clause in _ANOTHER_QUESTION.split(sentence)]


def is_question(sentence: str) -> bool:
    """Whatever it is about. `Mara?` is only an answer that is unsure of itself."""
    bare = phrases.bare(sentence)
    guess = classifier.as_one(sentence, Mood.SETTING_UP)
    # `What I did to my brother` may be what keeps them awake.
    is_shaped = recognise.opens_as_a_question(sentence) and ("?" in sentence or guess.chance > _LIKELY)
    if is_shaped or phrases.somewhere("setup", "asks").search(bare):
        return True
    # `like a superpower?` has little besides filler.
    if "??" in sentence or ("?" in sentence and " " in bare and len(sentence.split()) > 2):
        return True
    is_long_enough = len(bare.split()) > _MOST_WORDS_IN_A_NAME and guess.chance > _SURE
    return is_long_enough and guess.kind in _ASKED_IN_SET_UP


def _proposes_a_time(sentence: str) -> bool:
    return bool(times.within(sentence)) and not _ABOUT_A_TIME.match(phrases.bare(sentence))


def renaming(text: str, old: str) -> tuple[str, str] | None:
    """The name, if the text asks to change theirs; and what it says besides."""
    for clause in _clauses(text[:_LONGEST_ANSWER]):
        if name := requests.new_name(clause, old):
            return name, text.replace(clause, "").strip()
    return None


def without_hedges(text: str) -> str:
    return _HEDGES.sub("", text) or text


def says_yes(text: str) -> bool:
    """Whether it takes what was offered, and names nothing else in its place."""
    if recognise.is_agreement(text.partition("\n")[0]):
        return True
    return bool(_A_YES.search(text[:_LONGEST_ANSWER])) and not re.search(r"\d|\b(?:but|not|no)\b", text, re.IGNORECASE)


def keeps_the_usual(text: str) -> bool:
    """Asked whether they would change something, `no thanks` and `OK` both leave it as it is."""
    return says_yes(text) or bool(phrases.somewhere("setup", "no_thanks").match(phrases.bare(text)))


def gives_a_time(line: str) -> bool:
    steers = any(recognise.means_in_setup(word, line) for word in ("go", "auto"))
    return steers or says_yes(line) or bool(times.within(line))


def is_story(text: str) -> bool:
    """Whether words that answer nothing are too many to be a slip or a signature."""
    return len(text.split()) >= _FEWEST_WORDS_OF_STORY
