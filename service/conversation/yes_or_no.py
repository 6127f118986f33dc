"""The answer in a reply to a yes-or-no question, however it is put, and whatever else the reply says."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from engine.chat import without_filler
from service.conversation import phrases, recognise
from service.conversation.remarks import classifier, sorting
from service.conversation.remarks.classifier import CHAT, NO, YES, Stretch
from service.conversation.remarks.scene import Mood
from service.conversation.wrapping import unwrapped, without_address

DOUBTFUL = "doubtful"

_PERHAPS = 0.4
_SURE = {YES: 0.9, NO: 0.5}
"""A yes gives consent, so it must be the surer."""
_SURE_OF_THE_WORD = 0.6
"""That will do for one that opens with a word for yes."""
_SIGNS = {"👍": YES, "👎": NO, "n": NO}
_QUALIFYING = (CHAT, "spooky", "stop", "undo", "edit", "fix", "other")
"""A remark of these kinds may take back the yes before it."""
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
        return Answer(DOUBTFUL if _opens_with_yes(inside) else "")
    # `Yes. No wait` is a no, but `No. Oh go on then` must be asked again.
    if kinds[-1] not in sure or (kinds[-1] == YES and NO in kinds):
        return Answer(DOUBTFUL)
    if kinds[-1] == YES and _has_second_thoughts(parts, said):
        return Answer(DOUBTFUL)
    words = "".join(part.text for part in said.values()).strip()
    return Answer(kinds[-1], words, sorting.without(text, parts, list(said)))


def _has_second_thoughts(parts: Sequence[Stretch], said: Collection[int]) -> bool:
    """The classifier is too deaf to `not` to be trusted with `Yeah, please don't`."""
    near = [part.text for at, part in enumerate(parts) if at in said or (at - 1 in said and part.kind in _QUALIFYING)]
    words = phrases.somewhere("yes", "willing").sub("", phrases.words(" ".join(near)))
    return bool(phrases.somewhere("yes", "second thoughts").search(words))


def _opens_with_yes(text: str) -> bool:
    return bool(phrases.somewhere("yes", "words").match(phrases.words(without_filler(text[:_LONGEST]))))


def _is_sure(part: Stretch) -> bool:
    bar = _SURE_OF_THE_WORD if part.kind == YES and _opens_with_yes(part.text) else _SURE[part.kind]
    return part.chance * part.clarity >= bar
