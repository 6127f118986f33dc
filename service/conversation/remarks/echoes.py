"""Whether a sentence takes up one of our own questions."""

from collections.abc import Sequence

from service.conversation import phrases
from service.conversation.remarks import network

_TURNED_ROUND = frozenset(("you", "your", "yourself", "are", "were"))
_MOST_OF_IT = 0.75
_FEWEST_WORDS = 3
_MOST_WORDS_OF_A_QUERY = 10
_USUAL = 400
"""The network's vocabulary begins with the commonest words, and so many of them could be about anything."""


def repeats(asked: Sequence[str], sentence: str) -> bool:
    """`What would I do differently, I'd have took that course` says our question back, and goes on to answer it."""
    words = phrases.words(sentence)
    if phrases.somewhere("question", "about_our_question").search(words):
        return False
    said = words.split()
    for question in asked:
        ours = set(phrases.words(question).split()) - _TURNED_ROUND
        is_repeated = len(ours) >= _FEWEST_WORDS and len(ours.intersection(said)) >= _MOST_OF_IT * len(ours)
        if is_repeated and len(said) > len(question.split()) + 2:
            return True
    return False


def mentions(asked: Sequence[str], sentence: str) -> bool:
    ranks = network.load().speller.numbers
    ours = {word for question in asked for word in phrases.words(question).split()}
    return any(word in ours and ranks.get(word, _USUAL) >= _USUAL for word in phrases.words(sentence).split())


def queries(asked: Sequence[str], sentences: Sequence[str]) -> bool:
    """`wait what mark`, when we have asked where the mark is."""
    if not asked or not 0 < sum(len(one.split()) for one in sentences) <= _MOST_WORDS_OF_A_QUERY:
        return False
    querying = phrases.whole("question", "querying")
    return any(querying.fullmatch(phrases.bare(one)) and mentions(asked, one) for one in sentences)
