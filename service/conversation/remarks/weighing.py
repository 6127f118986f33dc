"""How likely one sentence is to be a remark to us: the classifier's guess, less what is known to mislead it."""

import re

from engine import grammar
from service.conversation import phrases, recognise
from service.conversation.remarks import classifier, enquiry
from service.conversation.remarks.classifier import CHAT
from service.conversation.remarks.enquiry import WORD

UNLIKELY = 0.3
LIKELY = 0.7
VERY_LIKELY = 0.85
SURE = 0.93
ALL_BUT_CERTAIN = 0.98

_PLAIN_REQUEST = 0.94
_DOUBT = 0.68
"""One doubt brings any chance below `LIKELY`."""
_CUT_FROM_A_SENTENCE = 0.9
_PLAIN_KIND = 0.9
_FEW_WORDS = 3
_MOST_WORDS = 45
_LONGEST_RUN_ON = 160
_NEARBY = 30
_QUOTED = re.compile(r"[\"“”«»]")
_COMMAND_LINE = re.compile(r"[A-Z]{4,}\s*:")


def chance(rulebook: str, sentence: str) -> float:
    """From 0, for story, to 1."""
    words = phrases.words(sentence)
    if not words:
        return UNLIKELY
    if _is_never_a_remark(sentence, words):
        return 0
    if found := enquiry.certain(rulebook, sentence):
        # In the middle of a story, `You choose.` is someone's line.
        return 1 if found.kind == WORD else _PLAIN_REQUEST
    guess = classifier.to_us(sentence)
    if guess < UNLIKELY:
        return guess
    kind, clarity = classifier.kind(sentence)
    is_our_stop = phrases.somewhere("opt_out", "of us").search(words) and recognise.is_meant_for_us(words)
    tells_of_a_card = kind == "suit" and "<card>" in classifier.tokens(sentence) and not _wonders(sentence, words)
    if tells_of_a_card or (kind == "stop" and not is_our_stop):
        return UNLIKELY
    # `Sun.` may be a whole entry, so one word is chat only if it is a stock one.
    is_one_word = " " not in words and bool(phrases.bare(words)) and not enquiry.stock(rulebook, sentence)
    if (kind == CHAT and (guess < VERY_LIKELY or is_one_word)) or (
        kind == WORD and enquiry.is_about_nothing(rulebook, sentence)
    ):
        return min(guess, LIKELY * _DOUBT)
    if clarity > _PLAIN_KIND and kind != CHAT and enquiry.stock(rulebook, sentence):
        return max(guess, LIKELY)
    # There is little to go on in a few words that ask nothing, or in a remark of no clear kind.
    count = len(words.split())
    is_slight = count <= _FEW_WORDS and kind != CHAT and not recognise.is_asking(sentence)
    is_vague = clarity < enquiry.CLEAR_KIND
    is_sure = guess >= SURE and (not is_vague or (guess >= ALL_BUT_CERTAIN and count > _FEW_WORDS + 1))
    return guess if is_sure else guess * _DOUBT ** (is_slight + is_vague)


def _wonders(sentence: str, words: str) -> bool:
    return recognise.is_asking(sentence) or bool(phrases.somewhere("question", "puzzled").search(words))


def _is_never_a_remark(sentence: str, words: str) -> bool:
    is_quoted = _QUOTED.match(sentence.lstrip()) or len(_QUOTED.findall(sentence)) == 1
    if is_quoted or _COMMAND_LINE.match(sentence) or words.count(" ") >= _MOST_WORDS:
        return True
    return grammar.opens_with_cards(sentence) or bool(phrases.somewhere("question", "reported").search(words))


def run_on_at(rulebook: str, sentence: str) -> int:
    """Where a question has been run on to something else, as in `long day btw what is a joker`; or 0."""
    if _QUOTED.search(sentence) or _COMMAND_LINE.match(sentence):
        return 0
    openings = phrases.somewhere("question", "run_on")
    for found in openings.finditer(sentence.lower(), max(1, len(sentence) - _LONGEST_RUN_ON)):
        at = found.start()
        is_told = phrases.whole("question", "telling").search(phrases.words(sentence[max(0, at - _NEARBY) : at]))
        bar = _CUT_FROM_A_SENTENCE if recognise.is_asking(sentence[at:]) else ALL_BUT_CERTAIN
        if not is_told and chance(rulebook, sentence[at:]) >= bar:
            return at
    return 0
