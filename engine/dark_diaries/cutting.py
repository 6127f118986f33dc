"""Taking the words of a pick out of the story.

They go if the story reads whole without them: they are a sentence of their own, or a label at the head of a clause.
If either pick is woven into what is told, both stay.
"""

import re
from collections.abc import Sequence

from engine import grammar
from engine.cards import Card
from engine.dark_diaries import labels
from engine.dark_diaries.labels import JOINT, NEARBY, SUBJECT, Pick
from engine.dark_diaries.mentions import SEARCHED

SENTENCE = re.compile(r"[^.!?\n\s][^.!?\n]*[.!?]*")
_LINK = (
    r"bec[aou]\w*s\w*|cause|cuz|cos|bc|since|as|which|that|who|for|and|but|so|when|tho|though|like|not|of|with|if"
    r"|is|was|were"
)
"""It ties the words on one side of it to those on the other."""
_BEFORE_MORE = re.compile(rf"(?P<pause> ?[,:;–—-]+)? *+(?!(?:{_LINK})\b)(?=[^\s.!?])", re.IGNORECASE)
_A_CLAUSE = re.compile(r"(?:good|bad) is ", re.IGNORECASE)
_LEADS_ON = re.compile(rf"\b(?:{_LINK}|what['’]?s|it|only|very|more|less|\w+ly|went|felt|feels?) $", re.IGNORECASE)
_A_NAME = re.compile(r" [A-Z][a-z]")

_Span = tuple[int, int]


def story(text: str, hand: Sequence[Card], pair: Sequence[Pick]) -> str:
    first, second = sorted(pair, key=lambda pick: pick.start)
    are_together = JOINT.fullmatch(text, first.end, second.start)
    if are_together and not text[grammar.lead_in(text) : first.start].strip('*"“ '):
        return grammar.story_after_play(text, second.end + (text[second.end : second.end + 1] in tuple('*"”')))
    spans = {span for pick in pair if (span := own_sentence(text, hand, pick.start))}
    others = [pick for pick in (first, second) if not any(start <= pick.start < end for start, end in spans)]
    is_one_run = others and are_together and not {*are_together[0]} & {*".\n"}
    runs = [others] if is_one_run else [[pick] for pick in others]
    headings = [span for run in runs if (span := _heading(text, run))]
    if len(headings) == len(runs):
        text = _without(text, [*spans, *headings])
    return text if grammar.lead_in(text) < len(text) else ""


def without_sentences(text: str, hand: Sequence[Card], places: Sequence[int]) -> str:
    """The text, less each sentence at one of these places that does nothing but pick."""
    text = _without(text, list({span for at in places if (span := own_sentence(text, hand, at))}))
    return text if grammar.lead_in(text) < len(text) else ""


def _without(text: str, spans: Sequence[_Span]) -> str:
    for start, end in sorted(spans, reverse=True):
        text = grammar.cut(text, start, end)
    return text


def own_sentence(text: str, hand: Sequence[Card], at: int) -> _Span | None:
    sentence = next((one for one in SENTENCE.finditer(text, 0, SEARCHED) if one.start() <= at < one.end()), None)
    return sentence.span() if sentence and labels.is_all_play(sentence[0], hand) else None


def _heading(text: str, run: Sequence[Pick]) -> _Span | None:
    """Where `4H for good,` or `queen good ten bad` starts and ends, if it only heads a clause that reads whole."""
    start = _start(text, run[0])
    last = run[-1]
    more = _BEFORE_MORE.match(text, last.end)
    if start is None or not (more and all(pick.is_labelled for pick in run)):
        return None
    # In `7H good news from home`, the label is the story's word too.
    may_be_shared = len(run) == 1 and last.end > last.mention.end and not more["pause"]
    is_a_new_clause = SUBJECT.match(text, last.end) or _A_NAME.match(text, last.end)
    return None if may_be_shared and not is_a_new_clause else (start, more.end())


def _start(text: str, pick: Pick) -> int | None:
    """Dictation has no full stops, but `bad is the four of spades` is a clause wherever nothing leads on to it."""
    if (start := labels.clause_start(text, pick.start)) is not None:
        return start
    is_a_clause = pick.mention.is_whole and _A_CLAUSE.match(text, pick.start)
    return pick.start if is_a_clause and not _LEADS_ON.search(text, max(0, pick.start - NEARBY), pick.start) else None
