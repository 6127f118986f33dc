"""The answer in a reply to a yes-or-no question, however it is put, and whatever else the reply says."""

from dataclasses import dataclass

from engine.chat import without_filler
from service.conversation import phrases, recognise
from service.conversation.remarks import classifier, sorting, taking
from service.conversation.remarks.classifier import CHAT, NO, YES, Stretch
from service.conversation.remarks.scene import Mood
from service.conversation.wrapping import unwrapped, without_address

DOUBTFUL = "doubtful"

_PERHAPS = 0.4
_SURE = {YES: 0.6, NO: 0.5}
_SIGNS = {"👍": YES, "👎": NO, "n": NO}
_QUALIFYING = (CHAT, "spooky", "stop", "undo", "edit", "fix", "other")
"""A remark of these kinds may take back the yes before it."""
_FEW_WORDS = 3
_LONGEST = 2000


@dataclass(frozen=True, slots=True)
class Answer:
    kind: str = ""
    """YES, NO or DOUBTFUL. There is none if the reply is about something else."""
    words: str = ""
    rest: str = ""


def read(text: str) -> Answer:
    text = without_address(text)
    inside = unwrapped(text)
    if kind := YES if recognise.is_yes(inside) else _SIGNS.get(inside.lower()):
        return Answer(kind, inside)
    if len(text) > _LONGEST or recognise.is_opt_out(text):
        return Answer()
    parts = classifier.stretches(text, Mood.OFFERED)
    said = {at: part for at, part in enumerate(parts) if part.kind in _SURE and part.chance >= _PERHAPS}
    sure = {part.kind for part in said.values() if _is_sure(part)}
    kinds = [part.kind for part in said.values()]
    if not said:
        return Answer(DOUBTFUL if _opens_with("words", inside) else "")
    # `Yes. No wait` is a no, but `No. Oh go on then` must be asked again.
    if kinds[-1] not in sure or (kinds[-1] == YES and NO in kinds):
        return Answer(DOUBTFUL)
    words = "".join(part.text for part in said.values()).strip()
    if _has("never only a no", phrases.words(words)):
        return Answer()
    near = [part.text for at, part in enumerate(parts) if at - 1 in said and _may_qualify(part)]
    if kinds[-1] == YES and (not _is_consent(words) or is_qualified(" ".join((words, *near)))):
        return Answer(DOUBTFUL)
    return Answer(kinds[-1], words, sorting.without(text, parts, list(said)))


def is_qualified(text: str) -> bool:
    """Whether it may take back a yes. The classifier is too deaf to `not` to be trusted with `Yeah, please don't`."""
    return _has("second thoughts", phrases.somewhere("yes", "willing").sub("", phrases.words(text)))


def _may_qualify(part: Stretch) -> bool:
    return part.kind in _QUALIFYING or len(part.text.split()) <= _FEW_WORDS


def _has(key: str, words: str) -> bool:
    return bool(phrases.somewhere("yes", key).search(words))


def _opens_with(key: str, text: str) -> bool:
    return bool(phrases.somewhere("yes", key).match(phrases.words(without_filler(text[:_LONGEST]))))


def _is_consent(text: str) -> bool:
    """`Dale is fine` and `Yeah he died last year` may sound like it."""
    words = phrases.words(text)
    is_given = _opens_with("words", text) or _opens_with("agreeing", text)
    return (is_given and not taking.has_happened(text)) or _has("willing", words) or _has("allowing", words)


def _is_sure(part: Stretch) -> bool:
    return part.chance * part.clarity >= _SURE[part.kind]
