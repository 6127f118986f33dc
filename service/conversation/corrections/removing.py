"""Which words a player wants taken out of the diary."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from service.conversation import phrases, recognise
from service.conversation.corrections.respelling import opens_a_sentence, whole_words
from service.store.pages import Passage

_QUOTED = re.compile(r"[\"“](\w[^\"”]*)[\"”]")
_CLAUSE_END = re.compile(r"[.,;!?\n]")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|(?<!s)s|e)$")
_DETAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@\w[\w.-]*\w|\+?\(?\d(?:[ ().-]{0,2}\d){8,14}")
_SIGNATURE = re.compile(rf"(?<=\n\n)(?=(?:.|\n(?!\n)){{0,400}}?(?:{_DETAIL.pattern}))(?:.|\n(?!\n)){{1,500}}\Z")
_WORD = re.compile(r"\w+(?:['’]\w+)*")
_CLOSING_MARKS = re.compile(r"[.!?]*")
_TELLING = 3
"""So many words in a row are a quotation, and fewer only say what something is about."""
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
        verb = _search("take out", words)
        quoting = _search("quoting", words)
        if verb and quoting and verb.start() < quoting.start() and not _search("leave in", words[: quoting.start()]):
            return words
        if verb and not _search("leave in", words):
            reasons = _search("reasons", words[verb.end() :])
            return words[: verb.end() + reasons.start()].strip() if reasons else words
    return ""


def is_plain(request: str) -> bool:
    """Whether it says no more than `delete that`."""
    return bool(phrases.whole("corrections", "plain").fullmatch(phrases.bare(clause(request)))) and not _cited(request)


def says_which(request: str) -> bool:
    """Whether it quotes the unwanted words, or says what they were about."""
    words = clause(request)
    return bool(words and (_QUOTED.search(request) or _cited(request) or _topic(words.partition(" about ")[2])))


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
    cited = _cited(request)
    topic = _topic(words)
    if spans := _opening_with(cited, _TELLING if topic else min(_TELLING, len(cited)), passages):
        return spans
    if is_about_details(request):
        return _details(request, passages)
    if topic:
        return _about(topic, passages)
    if cited:
        return []
    passages = passages if of_the_day is None else of_the_day
    count = _search("count", words)
    most = (_COUNTS.get(count["count"]) or int(count["count"])) if count else 1
    if _search("last sentence", words):
        return [span for passage in passages[:1] for span in _sentences(passage)[-most:]]
    if count or _search("last message", words):
        return [_whole(passage) for passage in reversed(passages[:most])]
    return [_whole(passage) for passage in reversed(of_the_day or ())]


def _cited(request: str) -> list[str]:
    """The words of a sentence after `where it says`."""
    for sentence in map(phrases.words, recognise.sentences(request)):
        if found := _search("quoting", sentence):
            return sentence[found.end() :].split()
    return []


def _opening_with(cited: Sequence[str], least: int, passages: Sequence[Passage]) -> list[Span]:
    """The longest run that has the cited words from their start, whatever its marks and capitals."""
    best: list[Span] = []
    most = max(least, 1) - 1
    for passage in passages if cited else ():
        words = [(word, found) for found in _WORD.finditer(passage.text) for word in phrases.words(found[0]).split()]
        for at in range(len(words)):
            pairs = zip(cited, words[at : at + len(cited)], strict=False)
            run = [found for _, (_, found) in takewhile(lambda pair: pair[0] == pair[1][0], pairs)]
            if len(run) > most:
                most = len(run)
                best = [_with_its_marks(passage, run[0], run[-1])]
    return best


def _with_its_marks(passage: Passage, first: re.Match[str], last: re.Match[str]) -> Span:
    """A whole sentence takes its full stop with it."""
    marks = _CLOSING_MARKS.match(passage.text, last.end())
    return Span(passage, first.start(), marks.end() if marks and opens_a_sentence(first) else last.end())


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


def _topic(words: str) -> set[str]:
    return _stems(phrases.somewhere("corrections", "day").sub("", words))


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
