"""Choosing a page's questions, for any game: none twice, the cast in turn, and now and then an older line.

A pool is a list of questions in a `sparks.toml`. A question may hold these placeholders, and any that its caller fills:

    {person} {object} {ability}   one of the cast who is still there
    {gone}  {missing}             a person, and an object or ability, that the player has marked GONE
    {dread}                       the player's name for what is wrong
    {keeper}                      the notebook's last keeper

A question whose placeholders cannot all be filled is passed over. Every prompt of a burst comes through here.
"""

import re
import tomllib
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from importlib.resources import files
from string import ascii_lowercase, ascii_uppercase, digits
from typing import Any, Generic

from engine.cast import Member
from engine.diary import C, Diary, Page
from engine.events import Fact
from engine.memory import Asking, Excerpt
from templates import naming
from templates.letter import Block
from templates.own import with_own_questions
from templates.wording import phrase

USUAL_REST = 3
"""Pages from one question that names a member of the cast to the next."""
_REMEMBERED = 300
"""Questions: about six weeks of mail."""
_PAGES_BETWEEN_QUOTES = 3
_AGE_TO_QUOTE = 3

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_SENTENCE_START = re.compile(r"(?:^|[.?!] )$")
_TAIL = ascii_lowercase + digits + "-_+=*#@!$%&~"
_FINGERPRINT_LENGTH = 3


@cache
def pools(package: str = "templates") -> dict[str, Any]:
    """A package's `sparks.toml`. That of `templates` itself has the questions that every game may ask."""
    return with_own_questions(package, tomllib.loads((files(package) / "sparks.toml").read_text("utf-8")))


def _fingerprint(text: str) -> str:
    """A capital and two other characters, so that a run of them can be searched. A clash only delays a question."""
    number, first = divmod(zlib.crc32(text.encode()), len(ascii_uppercase))
    third, second = divmod(number, len(_TAIL))
    return ascii_uppercase[first] + _TAIL[second] + _TAIL[third % len(_TAIL)]


@cache
def _parsed(question: str) -> tuple[str, frozenset[str]]:
    return _fingerprint(question), frozenset(_PLACEHOLDER.findall(question))


def _placeholder(member: Member) -> str:
    if member.gone:
        return "gone" if member.kind == "person" else "missing"
    return "" if member.lost or member.doubted else member.kind


def asking(diary: Diary[C]) -> Asking:
    """What has been chosen for the open page's hand."""
    found = diary.memory.asking
    return found if found.hand == diary.page.hand else Asking(diary.page.hand)


class Asker(Generic[C]):
    """Chooses questions for a diary's open page. A slot is filled once, so asking again changes nothing."""

    def __init__(self, diary: Diary[C]) -> None:
        self._diary = diary
        self._before = before = asking(diary)
        self.questions = dict(before.questions)
        self.quote = before.quote
        self._quote_slot = before.quote_slot
        self._put = dict(before.put)
        self._memory = memory = diary.memory
        self._asked = memory.asked
        self._called = dict(memory.called)
        self._fillable_by_rest: dict[int, frozenset[str]] = {}
        self._turn = diary.began.toordinal() + sum(map(ord, diary.name))
        """Where in each pool this diary starts, so that two diaries do not run alike."""

    def ask(self, slot: str, pool: Sequence[str], *, rest: int = USUAL_REST, **facts: str) -> str:
        """Fill a slot, if anything in the pool can be asked.

        A question not yet asked comes first, and of those the one that names most; then the one asked longest ago.
        """
        if slot in self.questions:
            return self.questions[slot]
        asked = self._asked
        fillable = self._fillable(rest).union(facts) if facts else self._fillable(rest)
        size = len(pool)
        ranked = [
            (asked.rfind(fingerprint), -len(wanted), at % size)
            for at, (fingerprint, wanted) in enumerate(map(_parsed, pool), self._turn)
            if wanted <= fillable
        ]
        if not ranked:
            return ""
        was_asked, _, at = min(ranked)
        question = pool[(at - self._turn) % size]
        fingerprint, wanted = _parsed(question)
        self._asked = (asked.replace(fingerprint, "") if was_asked >= 0 else asked) + fingerprint
        self.questions[slot] = self._worded(question, wanted, rest, facts) if wanted else question
        return self.questions[slot]

    def has_fresh(self, pool: Sequence[str], *, rest: int = USUAL_REST) -> bool:
        """Whether the pool has a question that can be asked and would not be a repeat."""
        fillable = self._fillable(rest)
        return any(wanted <= fillable and fingerprint not in self._asked for fingerprint, wanted in map(_parsed, pool))

    def _fillable(self, rest: int) -> frozenset[str]:
        """The placeholders that the diary can fill just now."""
        if rest not in self._fillable_by_rest:
            diary = self._diary
            latest = diary.page.number - rest
            found = [_placeholder(member) for member in diary.cast if self._called.get(member.name, -rest) <= latest]
            named = (("dread", diary.dread), ("keeper", self._memory.keeper))
            self._fillable_by_rest[rest] = frozenset(found + [placeholder for placeholder, name in named if name])
        return self._fillable_by_rest[rest]

    def _member(self, placeholder: str, rest: int) -> Member | None:
        """Whoever has waited longest, if they have rested."""
        latest = self._diary.page.number - rest
        found = None
        for member in self._diary.cast:
            if _placeholder(member) == placeholder and (called := self._called.get(member.name, -rest)) <= latest:
                found = member
                latest = called - 1
        return found

    def _value(self, placeholder: str, rest: int) -> str:
        if placeholder == "dread":
            return self._diary.dread and naming.spoken("dread", self._diary.dread)
        if placeholder == "keeper":
            return self._memory.keeper
        member = self._member(placeholder, rest)
        return naming.spoken(member.kind, member.name) if member else ""

    def _worded(self, question: str, wanted: frozenset[str], rest: int, facts: dict[str, str]) -> str:
        values = {name: facts[name] if name in facts else self._value(name, rest) for name in wanted}
        for name in values.keys() - facts.keys():
            if member := self._member(name, rest):
                self._called[member.name] = self._diary.page.number
                self._fillable_by_rest.clear()

        def fill(found: re.Match[str]) -> str:
            value = values[found[1]]
            return value[:1].upper() + value[1:] if _SENTENCE_START.search(question, 0, found.start()) else value

        return _PLACEHOLDER.sub(fill, question)

    def recall(self, room: Callable[[], int] | None = None) -> Excerpt | None:
        """Give the page an older line to quote, if it is time and one is worth it. No line is ever given twice.

        `room` says how long a line today's text could carry. A longer one waits for another day.
        """
        memory = self._memory
        number = self._diary.page.number
        if self.quote or self._diary.page.hand == 1 or number - memory.quoted_on < _PAGES_BETWEEN_QUOTES:
            return self.quote
        fresh = [line for line in memory.lines if _fingerprint(line.text) not in memory.quoted]
        due = [line for line in fresh if line.keeper or number - line.page >= _AGE_TO_QUOTE]
        if due and room:
            longest = room()
            due = [line for line in due if len(line.text) + len(line.keeper) <= longest]
        own = [line for line in due if not line.keeper]
        inherited = [line for line in due if line.keeper]
        is_own_turn = len(memory.quoted) // _FINGERPRINT_LENGTH % 2
        if ready := (own or inherited) if is_own_turn else (inherited or own):
            self.quote = line = ready[0]
            left = tuple(other for other in fresh if other is not line)
            self._memory = replace(memory, lines=left, quoted=memory.quoted + _fingerprint(line.text), quoted_on=number)
        return self.quote

    def echo(self, slot: str, pool: Sequence[str] = (), room: Callable[[], int] | None = None) -> str:
        """Ask about the line that `recall` gives, if it gives one. `pool` is for the player's own lines."""
        line = self.recall(room)
        if not line:
            return ""
        self._quote_slot = slot
        if line.keeper:
            is_first = self._diary.page.hand == 1
            return self.ask(slot, pools()["heir"]["first" if is_first else "later"], keeper=line.keeper)
        return self.ask(slot, pool or pools()["echo"]["own"])

    def drop(self, slot: str) -> None:
        """Withdraw a question that no longer makes sense."""
        self.questions.pop(slot, None)
        self._put.pop(slot, None)

    def put(self, *slots: str) -> None:
        """Note that these questions go to the player on every channel, as a text's one question or in a receipt."""
        for slot in slots:
            self._put.setdefault(slot, self._diary.page.written)

    @property
    def diary(self) -> Diary[C]:
        """The diary, remembering what has been chosen."""
        diary = self._diary
        before = self._before
        if (self.questions, self._put, self.quote) == (before.questions, before.put, before.quote):
            return diary
        names = {member.name for member in diary.cast}
        memory = replace(
            self._memory,
            asking=Asking(diary.page.hand, self.questions, self._put, self.quote, self._quote_slot),
            asked=self._asked[-_REMEMBERED * _FINGERPRINT_LENGTH :],
            called={name: page for name, page in self._called.items() if name in names},
        )
        return replace(diary, memory=memory)


def _day(page: Page) -> str:
    return phrase("page.day", number=page.number)


def answered(
    diary: Diary[C], slots: Iterable[str], brief: bool, heading: Callable[[Page], str] = _day
) -> tuple[str, ...]:
    """Of these slots' questions, those that the player had seen before they last wrote on the page.

    One about an older line says which page that was, and does not copy it: the line may yet be taken off that page.
    """
    chosen = asking(diary)
    page = diary.page
    found = []
    for slot in filter(chosen.questions.__contains__, slots):
        question = chosen.questions[slot]
        if slot == chosen.quote_slot and chosen.quote:
            question = phrase("prompt.about_a_line", question=question, **_source(diary, chosen.quote, heading))
        if slot in chosen.put:
            was_seen = not chosen.put[slot] or page.written > chosen.put[slot]
        else:
            was_seen = not brief or question in page.questions
        if was_seen:
            found.append(question)
    return tuple(found)


def quoted(diary: Diary[C], line: Excerpt, heading: Callable[[Page], str]) -> Block:
    return Block("quote", line.text, ((phrase("prompt.quoted", **_source(diary, line, heading)),),))


def _source(diary: Diary[C], line: Excerpt, heading: Callable[[Page], str]) -> dict[str, Fact]:
    when = heading(replace(diary.page, number=line.page, final=False))
    return {"keeper": line.keeper, "heading": when, "is_last": bool(line.keeper) and diary.page.hand == 1}
