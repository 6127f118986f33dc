"""What a notebook's next keeper begins with: the last one's last words, one object, and lines for later prompts."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from engine import cast, introducing, noticing, recall
from engine.diary import Diary, Step
from engine.events import Refusal, event
from engine.memory import Asking, Excerpt, Memory
from service.games import Game
from service.store import pages
from service.store.records import Notebook
from service.store.work import Work
from templates import naming
from templates.wording import phrase

_LAST_WORDS = 240
"""Characters."""
_LINES = 6
_PAGES_READ = 60


def bequeath(work: Work, game: Game, step: Step[Any], inherited: Sequence[Notebook]) -> Step[Any]:
    """A new diary's first step, given the diaries that come before it. Of a sealed one it gets only the name."""
    if not inherited:
        return step
    last = inherited[-1]
    keeper = last.diary.name
    if last.inherited == "sealed":
        return replace(step, diary=replace(step.diary, memory=Memory(keeper=keeper)))

    end = last.diary.page.number
    written = pages.stories(work, last, max(1, end - _PAGES_READ), end)
    stories = {
        n: story for n, text in written.items() if (story := cast.prose(text, last.diary.cast, last.diary.dread))
    }
    quote = None
    if stories:
        number = max(stories)
        quote = Excerpt(_ending(stories.pop(number)), number, keeper=keeper)
    memory = Memory(Asking(1, quote=quote), lines=_best_lines(stories, keeper), quoted_on=1, keeper=keeper)
    diary = replace(step.diary, memory=memory)

    heirloom = _heirloom(last.diary)
    with suppress(Refusal):  # A game may have no room for objects.
        members, _ = cast.add(diary.cast, "object", heirloom, game.rules.cast_limit(diary.character, "object"))
        told = event("pass.heirloom", name=members[-1].name)
        return Step(replace(diary, cast=members), (told, *step.events))
    return replace(step, diary=diary)


def _ending(story: str) -> str:
    """As many of its last sentences as fit."""
    if len(story) <= _LAST_WORDS:
        return story
    tail = story[-_LAST_WORDS:]
    whole = noticing.sentences(tail)[1:]
    return tail[tail.index(whole[0], 1) :] if whole else "..." + tail.split(" ", 1)[-1]


def _best_lines(stories: dict[int, str], keeper: str) -> tuple[Excerpt, ...]:
    """In the order in which they were written, so that the heir follows the last keeper down."""
    found = ((number, *noticing.best_line(story[: recall.READ_AT_MOST])) for number, story in stories.items())
    lines = [Excerpt(text, number, worth, keeper) for number, worth, text in found if worth >= noticing.WORTH_QUOTING]
    return tuple(sorted(sorted(lines, key=lambda line: -line.worth)[:_LINES], key=lambda line: line.page))


def _heirloom(last: Diary[Any]) -> str:
    """The oldest object that its keeper still had, as `OBJECT:` would be given it."""
    kept = [member.name for member in cast.present(last.cast, "object") if not member.doubted]
    name = kept[0] if kept else phrase("pass.plain_heirloom")
    owned = naming.handed_down(name, last.name.partition(",")[0])
    return f"{owned if len(owned) <= introducing.LONGEST_NAME else name}, {phrase('pass.came_with')}"
