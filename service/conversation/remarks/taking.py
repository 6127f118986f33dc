"""Which of a message's remarks are left off the page.

Story that is left off its page is the worse mistake. So the more story a message has, the surer we must be of a remark
in it.
"""

import re
from collections.abc import Sequence

from service.conversation import phrases, recognise
from service.conversation.remarks.classifier import CHAT, Stretch

_BESIDE_A_REMARK = 0.4
_ALONE = 0.6
_AT_THE_EDGE = 0.75
_RUN_ON = 0.85
_MERE_CHAT = 0.92
_IN_THE_MIDDLE = 0.95
"""How likely a stretch must be to be a remark, in each place."""
_FEW_WORDS = 3
_ROOM_FOR_BOTH = 12
_LONGEST_REASONS = 16
"""In words."""
_HAVE_REASONS = ("time", "pause", "missed", "daily", "edit", "undo", "privacy", "read")
_AN_AFTERTHOUGHT = re.compile(r"which (?!one|card|do|does|should|of)", re.IGNORECASE)
_TO_ANOTHER = re.compile(r"dear (?!dark|sir|madam|team)", re.IGNORECASE)


def taken(parts: Sequence[Stretch]) -> list[int]:
    """Their places."""
    parts = [Stretch(part.text) if _is_story_after_all(parts, at) else part for at, part in enumerate(parts)]
    told = [at for at, part in enumerate(parts) if not part.kind]
    sure = {at for at, part in enumerate(parts) if part.kind and part.chance >= _bar(part, at, told)}
    asking = {at for at in sure if parts[at].kind != CHAT}
    reasons = {near for at in asking for near in _reasons(parts, at, told)}
    for at in [*range(len(parts)), *reversed(range(len(parts)))]:
        if {at - 1, at + 1} & asking and parts[at].chance >= _BESIDE_A_REMARK:
            asking.add(at)
    return sorted(sure | asking | reasons)


def has_happened(text: str) -> bool:
    """Whether it tells of an event, which is story whatever it leads to."""
    words = phrases.words(text)
    return bool(
        phrases.somewhere("chat", "past").search(words) and not phrases.somewhere("chat", "of us").search(words)
    )


def is_a_chatty_answer(parts: Sequence[Stretch]) -> bool:
    """`ya like every month end lmao` sounds like chat, but says too much to be only that, and nothing of us."""
    words = phrases.bare("".join(part.text for part in parts))
    is_chat = all(part.kind == CHAT for part in parts) and not recognise.is_courtesy(words)
    return is_chat and len(words.split()) >= _FEW_WORDS and not phrases.somewhere("chat", "of us").search(words)


def _is_story_after_all(parts: Sequence[Stretch], at: int) -> bool:
    """A letter to someone else keeps its greeting and its farewell, and a story its afterthought."""
    if at and not parts[at - 1].kind and _AN_AFTERTHOUGHT.match(parts[at].text) and "?" not in parts[at].text:
        return True
    if parts[at].kind != CHAT:
        return False
    is_introduced = any(one.text.rstrip().endswith(":") for one in parts[max(0, at - 2) : at])
    goes_on = any(not one.kind and one.text[0].islower() for one in parts[at + 1 : at + 2])
    leads_in = goes_on and parts[at].text.rstrip().endswith(",")
    return bool(_TO_ANOTHER.match(parts[0].text)) or is_introduced or leads_in or has_happened(parts[at].text)


def _bar(part: Stretch, at: int, told: Sequence[int]) -> float:
    if not told and len(part.text.split()) >= _ROOM_FOR_BOTH:
        return _MERE_CHAT if part.kind == CHAT else _RUN_ON
    if not told:
        is_slight = len(part.text.split()) <= _FEW_WORDS and not recognise.is_asking(part.text)
        return (_ALONE, _AT_THE_EDGE, _MERE_CHAT)[is_slight + (part.kind == CHAT)]
    if part.kind == "stop":
        return 1
    if told[0] < at < told[-1]:
        return _IN_THE_MIDDLE
    return _MERE_CHAT if part.kind == CHAT else _AT_THE_EDGE


def _reasons(parts: Sequence[Stretch], at: int, told: Sequence[int]) -> list[int]:
    """Under a story, a short paragraph that is there for a request's sake goes with it."""
    starts = [0, *(n for n, part in enumerate(parts, 1) if "\n" in part.text), len(parts)]
    first = max(n for n in starts if n <= at)
    others = [n for n in range(first, min(n for n in starts if n > at)) if not parts[n].is_asking]
    words = "".join(parts[n].text for n in others)
    is_under_story = bool(told) and told[0] < first and parts[at].kind in _HAVE_REASONS
    count = sum(len(parts[n].text.split()) > 1 for n in others)
    is_a_reason = count == 1 and len(words.split()) <= _LONGEST_REASONS and not has_happened(words)
    return others if is_under_story and is_a_reason else []
