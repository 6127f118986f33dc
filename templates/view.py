"""How a rulebook is shown. `brief` is true for SMS, where every character is paid for."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Protocol

from engine.diary import C, Diary, Page, Scores
from engine.events import Event
from templates import gsm
from templates.letter import Block, Letter
from templates.wording import long_date, phrase, say, short_score

Facts = tuple[tuple[str, str], ...]


class View(Protocol[C]):
    @property
    def title(self) -> str: ...

    def question(self, key: str, brief: bool) -> list[Block]: ...

    def prompt(self, diary: Diary[C], news: Sequence[Event], earlier: Block | None, brief: bool) -> Letter:
        """A day's prompt. `earlier` quotes a line from an earlier page."""

    def tell(self, diary: Diary[C], told: Event, brief: bool) -> list[Block]:
        """An event, given the diary as it left it. By SMS, a note is sent only if it adds no segment."""

    def needed(self, diary: Diary[C], brief: bool) -> str:
        """What the open page still needs; empty if nothing."""

    def how_to_play(self, brief: bool) -> str: ...

    def cards(self, diary: Diary[C], brief: bool) -> list[Block]:
        """The answer to CARDS."""

    def sheet(self, diary: Diary[C], brief: bool) -> list[Block]: ...

    def rules(self, diary: Diary[C], brief: bool) -> list[Block]: ...

    def heading(self, page: Page) -> str: ...

    def changes(self, page: Page) -> tuple[str, ...]:
        """The page's bottom edge."""

    def dice(self, page: Page) -> tuple[tuple[str, ...], ...]: ...

    def facts(self, diary: Diary[C]) -> Facts:
        """The character, for a book's first page."""

    def marks(self, diary: Diary[C]) -> Facts: ...

    def data(self, diary: Diary[C]) -> dict[str, Any]:
        """The character's fields in the JSON export, `state` among them."""


def score_facts(scores: Scores) -> Facts:
    return tuple((name.capitalize(), "/".join(map(str, numbers))) for name, numbers in scores.items())


def score_line(scores: Scores, brief: bool) -> str:
    if brief:
        return " ".join(f"{short_score(name)} {'/'.join(map(str, numbers))}" for name, numbers in scores.items())
    return " · ".join(" ".join(fact) for fact in score_facts(scores))


def masthead(heading: str, diary: Diary[C]) -> tuple[str, list[Block]]:
    """A prompt's subject and opening blocks. The date keeps each day's mail out of the last one's thread."""
    when = long_date(diary.page.date)
    subject = phrase("prompt.subject", heading=heading, name=diary.name, date=when)
    return subject, [Block("title", heading), Block("note", phrase("prompt.byline", name=diary.name, date=when))]


def pick(options: Sequence[str], page: Page) -> str:
    """One of several wordings: always the same for a page, and another for the next."""
    return options[(page.date.toordinal() + page.number // 2) % len(options)]


def speech(told: Event, brief: bool, *, is_own: bool) -> Block:
    """An event that holds a player's `line`. Others get it as typed, even by text. Its writer need not pay for that."""
    line = str(told.facts["line"])
    if not brief or gsm.transliterate(line) == line:
        return Block("text", say(told, brief))
    if not is_own:
        return Block("quote", say(told, brief))
    return Block("text", say(told if gsm.survives(line) else replace(told, facts=told.facts | {"line": ""}), brief))
