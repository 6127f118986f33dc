"""What a sentence that is said to us asks for."""

import re
from dataclasses import dataclass, field
from functools import cache

from engine import grammar
from service.conversation import phrases, recognise
from service.conversation.remarks import classifier, requests
from service.conversation.remarks.classifier import CHAT, Stretch
from service.places import times
from templates import glossary
from templates.glossary import Entry

LOST = "lost"
WORD = "word"

_CLEAR_KIND = 0.3
"""An answer to a remark whose kind is less likely than this would probably be about something else."""
_SURE_TO_STOP = 0.9
_UNLIKELY = 0.3
_BRIEF = 5
_MOST_TERMS = 2
_CARD = re.compile(grammar.CARD, re.IGNORECASE)
_SHOUTED = re.compile(r"\b[A-Z]{3,}\b")


@dataclass(frozen=True, slots=True)
class Enquiry:
    kind: str
    entries: tuple[Entry, ...] = ()
    """What the glossary has on it."""
    command: str = ""
    """The command that it asks for, as it could have been typed."""
    is_about_today: bool = False
    """It asks why the last play went as it did."""
    is_doubtful: bool = False
    """It may have been story, and so is both filed and answered."""
    words: str = field(default="", compare=False)
    """As they were typed."""

    @property
    def is_particular(self) -> bool:
        """Whether the glossary answers it, and not just with a general account of the scores."""
        return bool(self.entries) and not (self.kind == WORD and "result" in self.entries[0].also)

    @property
    def is_vague(self) -> bool:
        return self.kind in (WORD, LOST, "other") and not (self.is_particular or self.is_about_today)


@cache
def _plain_request() -> re.Pattern[str]:
    """It has a group for each kind."""
    kinds = "|".join(
        f"(?P<{kind}>{phrases.any_of('plain_requests', kind)})" for kind in phrases.data()["plain_requests"]
    )
    return re.compile(rf"\b(?:{kinds})\b")


def certain(rulebook: str, sentence: str) -> Enquiry | None:
    """For a sentence whose very wording shows that it is meant for us."""
    words = phrases.bare(sentence)
    if request := _plain_request().search(words):
        is_reported = phrases.is_narration(words[: request.start()])
        return None if is_reported else of_kind(rulebook, str(request.lastgroup), sentence)
    for pattern in phrases.each("question", "meaning") if "wh" in words else ():
        if (asked := pattern.search(words)) and (entries := _terms(rulebook, asked["word"], sentence)):
            return None if phrases.is_narration(words) or _is_by_accident(sentence) else Enquiry(WORD, entries)
    return None


def stock(rulebook: str, text: str) -> Enquiry | None:
    """For a whole message that is one of the phrases that people most often send."""
    words = phrases.words(text)
    bare = phrases.bare(text)
    is_marked = "?" in text
    if recognise.is_courtesy(text):
        return Enquiry(CHAT)
    if not words:
        return Enquiry(LOST) if is_marked else None
    denied = next(filter(None, (pattern.match(words) for pattern in phrases.each("requests", "wrong place"))), None)
    if denied and times.place_within(denied["place"]) and (place := times.place_within(text)):
        return Enquiry("time", command=f"TIME {place}")
    for kind in phrases.data()["topics"]:
        if phrases.whole("topics", kind).fullmatch(bare):
            return of_kind(rulebook, kind, text)
    if (entry := _defined(rulebook, bare, is_marked)) and not _is_by_accident(text):
        return Enquiry(WORD, (_terms(rulebook, bare, text) if _SHOUTED.search(text) else ()) or (entry,))
    if (bare or is_marked) and any(map(phrases.whole("question", "confusion").fullmatch, (bare, words))):
        return Enquiry(LOST)
    return None


def likely(rulebook: str, remark: Stretch) -> Enquiry:
    """For words that are taken to be meant for us."""
    sentence = remark.text.strip()
    if remark.kind == CHAT:
        return Enquiry(CHAT, words=sentence)
    if found := certain(rulebook, sentence) or stock(rulebook, sentence):
        return found
    if (
        remark.kind == "stop"
        and remark.clarity * remark.chance >= _SURE_TO_STOP
        and recognise.asks_us_to_stop(sentence)
    ):
        return Enquiry(remark.kind, command="STOP")
    return of_kind(rulebook, remark.kind if remark.clarity >= _CLEAR_KIND else "other", sentence)


def explained(rulebook: str, asked: Enquiry) -> Enquiry:
    """With how to do it, in the place of doing it."""
    return of_kind(rulebook, asked.kind, "") if asked.command else asked


def of_kind(rulebook: str, kind: str, sentence: str) -> Enquiry:
    words = phrases.bare(sentence)
    if kind in ("auto", "daily", "repeat") and requests.leaves_every_pick_to_us(words):
        return Enquiry("always_auto", words=sentence)
    if command := requests.command(kind, sentence):
        return Enquiry(kind, command=command)
    entries = _terms(rulebook, words, sentence) if kind in (WORD, LOST, "other") else ()
    if kind == WORD and not entries:
        entries = tuple(entry for entry in glossary.entries(rulebook) if entry.usage and entry.word in words.split())[
            :1
        ]
    is_about_picking = kind in (WORD, "suit") and phrases.somewhere("question", "about picking").search(words)
    word = "play" if is_about_picking else phrases.data()["explained_by"].get(kind, "")
    if not entries and (entry := glossary.exact(rulebook, word)):
        entries = (entry,)
    is_about_today = kind in (WORD, "losing", "arrived") and bool(
        phrases.somewhere("question", "about_today").search(words)
    )
    return Enquiry(kind, entries, is_about_today=is_about_today, words=sentence)


def _is_by_accident(sentence: str) -> bool:
    """`What do the chalk marks on my step mean?` has one of our terms, but is not about it."""
    if phrases.somewhere("question", "in their world").search(phrases.words(sentence)):
        return True
    return len(sentence.split()) > _BRIEF and classifier.as_one(sentence).chance < _UNLIKELY


def _defined(rulebook: str, words: str, is_marked: bool) -> Entry | None:
    for pattern in phrases.each("question", "definition"):
        if asked := pattern.fullmatch(words):
            return _entry_for(rulebook, asked["word"], loosely="mean" in words)
    entry = glossary.exact(rulebook, words) if is_marked else None
    return entry if entry and (entry.teach or entry.usage or entry.word.istitle()) else None


def _entry_for(rulebook: str, words: str, *, loosely: bool) -> Entry | None:
    """`What is time?` may be anyone's question, but `what does 2 wealth for a week mean` can only be ours."""
    if entry := glossary.exact(rulebook, words):
        return entry
    if not loosely:
        return glossary.find(rulebook, words) if len(words) > 6 else None
    each = (glossary.find(rulebook, word) for word in words.split() if len(word) > 3 and word != "this")
    return next(filter(None, each), None)


@cache
def _own_terms(rulebook: str) -> frozenset[Entry]:
    """`time` or `story` is anyone's word, and `joker` is the game's."""
    listed = phrases.data()["terms"]
    shared = [entry for entry in glossary.section(glossary.SHARED) if entry.word in listed["also_ours"]]
    return frozenset(entry for entry in (*glossary.section(rulebook), *shared) if entry.word not in listed["anyones"])


def _terms(rulebook: str, words: str, sentence: str) -> tuple[Entry, ...]:
    """The game's own terms among these words, with any command in capitals, and the longest phrases first."""
    each = words.split()
    shouted = (
        [] if sentence.isupper() else [word.lower() for word in _SHOUTED.findall(sentence) if word.lower() in each]
    )
    found = [glossary.names(rulebook).get(word) for word in shouted]
    for length in (3, 2, 1):
        for at in range(len(each) - length + 1):
            term = " ".join(each[at : at + length])
            is_a_card = term not in (*grammar.ALSO_WORDS, "joker") and length == 1 and _CARD.fullmatch(term)
            entry = glossary.exact(rulebook, "suit" if is_a_card else term)
            if entry in _own_terms(rulebook) or is_a_card:
                found.append(entry)
                each[at : at + length] = ["-"] * length
    entries = [entry for entry in dict.fromkeys(found) if entry]
    # Whoever names a card beside another term is asking about that term.
    entries = [entry for entry in entries if entry.word != "suit"] or entries
    return tuple(entries[:_MOST_TERMS])
