"""Which words a player wants taken out of the diary."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from service.conversation import phrases, recognise
from service.conversation.corrections.respelling import whole_words
from service.store.pages import Passage

_QUOTED = re.compile(r"[\"“](\w[^\"”]*)[\"”]")
_CLAUSE_END = re.compile(r"[.,;!?\n]")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|(?<!s)s|e)$")
_DETAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@\w[\w.-]*\w|\+?\(?\d(?:[ ().-]{0,2}\d){8,14}")
_SIGNATURE = re.compile(rf"(?<=\n\n)(?=(?:.|\n(?!\n)){{0,400}}?(?:{_DETAIL.pattern}))(?:.|\n(?!\n)){{1,500}}\Z")
_COUNTS = {"two": 2, "both": 2, "couple": 2, "three": 3, "four": 4, "five": 5}


@dataclass(frozen=True, slots=True)
class Span:
    passage: Passage
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.passage.text[self.start : self.end]


def _search(key: str, words: str) -> re.Match[str] | None:
    return phrases.somewhere("corrections", key).search(words)


def clause(request: str) -> str:
    """The part of a request that asks to take something out, less its reasons. It is "" if none does."""
    for words in map(phrases.words, _CLAUSE_END.split(request)):
        if (verb := _search("take out", words)) and not _search("leave in", words):
            reasons = _search("reasons", words[verb.end() :])
            return words[: verb.end() + reasons.start()].strip() if reasons else words
    return ""


def is_plain(request: str) -> bool:
    """Whether it says no more than `delete that`."""
    return bool(phrases.whole("corrections", "plain").fullmatch(phrases.bare(clause(request))))


def is_decided(request: str) -> bool:
    """`Can you delete that?` is, and `delete that?` is not."""
    return "?" not in request or recognise.opens_as_a_question(request)


def find(request: str, passages: Sequence[Passage], of_the_day: Sequence[Passage] | None = None) -> list[Span]:
    """`passages` are recent ones, the likeliest first. If the request names a day, `of_the_day` are those on it."""
    words = clause(request)
    if not (words and passages):
        return []
    if quoted := _QUOTED.search(request):
        for passage in passages:
            if found := whole_words(quoted[1]).search(passage.text):
                return [Span(passage, *found.span())]
    if is_about_details(request):
        return _details(request, passages)
    if topic := _stems(words):
        return _about(topic, passages)
    passages = passages if of_the_day is None else of_the_day
    count = _search("count", words)
    most = (_COUNTS.get(count["count"]) or int(count["count"])) if count else 1
    if _search("last sentence", words):
        return [span for passage in passages[:1] for span in _sentences(passage)[-most:]]
    if count or _search("last message", words):
        return [_whole(passage) for passage in reversed(passages[:most])]
    return [_whole(passage) for passage in reversed(of_the_day or ())]


def is_about_details(request: str) -> bool:
    """Whether it speaks of their signature, number or address."""
    return any(_search(key, phrases.words(request)) for key in ("signature", "details"))


def _details(request: str, passages: Sequence[Passage]) -> list[Span]:
    """Every phone number and mail address; or every last paragraph that has one, and so may be a signature."""
    pattern = _SIGNATURE if _search("signature", phrases.words(request)) else _DETAIL
    return [Span(passage, *found.span()) for passage in passages for found in pattern.finditer(passage.text)]


def _whole(passage: Passage) -> Span:
    return Span(passage, 0, len(passage.text))


def _sentences(passage: Passage) -> list[Span]:
    spans = []
    start = 0
    for sentence in recognise.sentences(passage.text):
        spans.append(Span(passage, start, start + len(sentence.rstrip())))
        start += len(sentence)
    return spans


def _stems(text: str) -> set[str]:
    """Of the words that say what something is about."""
    empty = [phrases.whole("corrections", key) for key in ("common", "of the diary")]
    words = (word for word in phrases.words(text).split() if not any(one.fullmatch(word) for one in empty))
    return {_ENDING.sub("", word) for word in words}


def _about(topic: set[str], passages: Sequence[Passage]) -> list[Span]:
    """The sentences of one message that have most of these words, with any that go on about the same person."""

    def shared(span: Span) -> int:
        return len(topic & _stems(span.text))

    sentences = max(map(_sentences, passages), key=lambda spans: max(map(shared, spans), default=0))
    most = max(map(shared, sentences), default=0)
    if 2 * most < len(topic):
        return []
    found: list[Span] = []
    is_taking = False
    for span in sentences:
        goes_on = is_taking and phrases.somewhere("corrections", "goes on").match(phrases.words(span.text))
        was_taking = is_taking
        is_taking = bool(goes_on) or shared(span) == most
        if is_taking:
            found.append(Span(span.passage, found.pop().start, span.end) if was_taking else span)
    return found
