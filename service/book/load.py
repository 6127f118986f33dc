"""From the database to the model of the pages."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import cache, partial
from typing import Any

from engine import cast
from engine.diary import Diary, Page
from service.book import mentions, review
from service.book.model import Book, CastEntry, CastFate, Leaf, Photo, Volume, Week
from service.store import inbox, pages
from service.store import leaves as stored
from service.store.inbox import InboxEntry, InboxState
from service.store.records import SUNDAY, Notebook, Player
from service.store.work import Work
from templates.view import score_facts
from templates.wording import phrase, phrases, say

WEEK_LINE = re.compile(r"^ *week *: *", re.IGNORECASE | re.MULTILINE)
"""How an answer about a week may begin."""


def present(work: Work, player: Player, notebook: Notebook) -> Diary[Any]:
    """The diary as it stands today. Points come back by the calendar, even while no prompts are sent."""
    if notebook is not player.notebook or notebook.diary.ended:
        return notebook.diary
    return notebook.game.rules.as_of(notebook.diary, player.today(work.now)).diary


def title(diaries: Sequence[Diary[Any]]) -> str:
    """Of a book that holds these."""
    if len(diaries) == 1 and diaries[0].title:
        return diaries[0].title
    return phrase("book.title", names=tuple(dict.fromkeys(diary.name for diary in diaries)))


def leaves(work: Work, notebook: Notebook, found: Sequence[Page]) -> tuple[Leaf, ...]:
    """Photos are fetched on demand, so use the leaves before the work ends."""
    if not found:
        return ()
    contents = stored.on(work, notebook, found[0].number, found[-1].number)
    return tuple(_leaf(work, notebook, page, contents) for page in found)


def _leaf(work: Work, notebook: Notebook, page: Page, contents: stored.Contents) -> Leaf:
    view = notebook.game.view
    parts = {card: _part(part) for part, card in page.parts.items()}
    typed = "\n\n".join(contents.passages[page.number])
    return Leaf(
        number=page.number,
        date=page.date,
        heading=view.heading(page),
        mood=page.mood.capitalize(),
        cards=tuple((card, parts.get(card, "")) for card in page.cards),
        story=_prose(notebook, typed),
        typed=typed,
        scenes=tuple(filter(None, map(say, page.scenes))),
        changes=view.changes(page),
        scores=score_facts(page.scores),
        dice=view.dice(page),
        final=page.final,
        questions=page.questions,
        photos=tuple(
            Photo(photo_id, width, height, partial(pages.jpeg, work, photo_id), size)
            for photo_id, width, height, size in contents.photos[page.number]
        ),
    )


@cache
def _part(name: str) -> str:
    """What a card was played as, in the words of the receipt."""
    return phrase(f"play.{name}").lower() if f"play.{name}" in phrases() else name


def _prose(notebook: Notebook, typed: str) -> str:
    return cast.prose(typed, notebook.diary.cast, notebook.diary.dread)


def _outline(notebook: Notebook, shown: tuple[Leaf, ...]) -> Volume:
    """A diary without its sheet."""
    diary = notebook.diary
    view = notebook.game.view
    outside = notebook.id, diary.name, view.title, diary.began, diary.page.date, (), ()
    if notebook.inherited == "sealed":
        return Volume(*outside, (), (), sealed=True)
    members = tuple(CastEntry(one.kind, one.name, one.about, one.lost, one.gone, one.doubted) for one in diary.cast)
    return Volume(*outside, members, shown, scenes_heading=view.scenes_heading, title=diary.title, ended=diary.ended)


def volume(work: Work, player: Player, notebook: Notebook, found: Sequence[Page]) -> Volume:
    """One diary with just these pages."""
    outline = _outline(notebook, leaves(work, notebook, found))
    if outline.sealed:
        return outline
    diary = present(work, player, notebook)
    return replace(outline, character=notebook.game.view.facts(diary), marks=notebook.game.view.marks(diary))


def lines_of_keepers(work: Work, player: Player) -> list[tuple[Notebook, list[Notebook]]]:
    """Each of the player's own diaries, with those inherited before it."""
    notebooks = work.notebooks(player)
    return [(own, [n for n in notebooks if n.heir_id == own.id]) for own in notebooks if not own.inherited]


def unfiled(work: Work, player: Player, diary_id: int | None) -> list[InboxEntry]:
    """Words that could not go on a page. A diary has those sent from its first day to the next diary's."""
    found = [one for one in inbox.of_player(work, player.id, InboxState.REFUSED) if one.text is not None]
    if not (found and diary_id):
        return found
    own = [notebook for notebook, _ in lines_of_keepers(work, player)]
    began = [notebook.diary.began for notebook in own if notebook.id >= diary_id]
    first = began[0] if own[0].id < diary_id else date.min
    last = began[1] if len(began) > 1 else date.max
    return [one for one in found if first <= player.today(one.received_at) <= last]


def book(work: Work, player: Player, diary_id: int | None = None) -> Book:
    lines = [line for line in lines_of_keepers(work, player) if diary_id in (None, line[0].id)]
    whole = partial(_whole, work, player)
    return Book(
        title([own.diary for own, _ in lines]),
        tuple(replace(whole(own), inherited=tuple(map(whole, earlier))) for own, earlier in lines),
        SUNDAY if player.digest_day is None else player.digest_day,
        tuple((player.today(one.received_at), one.text or "") for one in unfiled(work, player, diary_id)),
    )


def _whole(work: Work, player: Player, notebook: Notebook) -> Volume:
    found = pages.every(work, notebook)
    plain = volume(work, player, notebook, found)
    if plain.sealed:
        return plain
    shown = tuple(leaf for leaf in _with_reflections(notebook, list(plain.leaves), found) if not leaf.is_blank)
    data = notebook.game.view.data(notebook.diary)
    state = str(data.pop("state")).capitalize()
    # Of a keeper from an old export, only the pages are known.
    facts = tuple((label, fact) for label, fact in plain.character if fact)
    marks = plain.marks if len({mark for _, mark in plain.marks}) > 1 else ()
    # Play changes a character's state and numbers. Their other words were chosen at the start.
    chosen = set(_texts(data))
    lasting = tuple((label, fact) for label, fact in facts if fact.casefold() in chosen)
    fates = tuple(_fates(plain, state, notebook.diary.dread))
    return replace(plain, character=facts, marks=marks, leaves=shown, opening=lasting, fates=fates)


def _texts(data: Mapping[str, object]) -> Iterator[str]:
    for value in data.values():
        if isinstance(value, str):
            yield value.casefold()
        elif isinstance(value, Mapping):
            yield from _texts(value)


def _with_reflections(notebook: Notebook, shown: list[Leaf], found: Sequence[Page]) -> list[Leaf]:
    """An answer about a week is filed on a page, and moves to that week's chapter. If it was struck, it is gone."""
    for at, page in enumerate(found):
        if page.reflection and _take_out(notebook, page.reflection[1], shown, at):
            question, answer = page.reflection
            shown[at] = replace(shown[at], reflection=(question, _prose(notebook, WEEK_LINE.sub("", answer, 1))))
    return shown


def _take_out(notebook: Notebook, words: str, shown: list[Leaf], start: int) -> bool:
    """Take these lines off the first page that has them. False if none does."""
    for at in range(start, len(shown)):
        before, filed, after = f"\n{shown[at].typed}\n".partition(f"\n{words}\n")
        if filed:
            rest = "\n\n".join(filter(None, (before.strip("\n"), after.strip("\n"))))
            shown[at] = replace(shown[at], story=_prose(notebook, rest), typed=rest)
            return True
    return False


def _fates(whole: Volume, state: str, dread: str) -> Iterator[CastFate]:
    written = sum(leaf.is_written for leaf in whole.leaves)
    yield CastFate(whole.name, "", phrase("fate.keeper", state=state, ended=whole.ended, pages=written))
    quoted = set()
    for entry in (*whole.cast, *[CastEntry("dread", dread, "", lost=False)] * bool(dread)):
        leaf, said = mentions.last(whole.leaves, entry) or (None, "")
        seen = (leaf.heading.lower() if leaf.final else leaf.heading) if leaf else ""
        if entry.kind == "dread":
            fate = phrase("fate.dread", keeper=whole.name, ended=whole.ended)
        else:
            fate = phrase("fate.cast", kind=entry.kind, lost=entry.lost, gone=entry.gone, ended=whole.ended, seen=seen)
        yield CastFate(_as_heading(entry.name), entry.about, fate, "" if said in quoted else said)
        quoted.add(said)


def _as_heading(name: str) -> str:
    return name[:1].upper() + name[1:] if name.partition(" ")[0].islower() else name


def week(work: Work, player: Player, first: date, last: date) -> Week | None:
    """None if those days have no pages."""
    only = player.notebook if player.notebook and player.notebook.diary.began < first else None
    volumes = []
    shifts = []
    changes: list[str] = []
    question = ""
    for notebook in [only] if only else work.notebooks(player):
        if notebook.inherited or notebook.diary.page.date < first:
            continue
        contents = stored.since(work, notebook, first)
        found = [page for _, page in sorted(contents.pages.items())]
        previous = next((page for page in reversed(found) if page.date < first), None)
        found = [page for page in found if first <= page.date <= last]
        shown = [_leaf(work, notebook, page, contents) for page in found]
        if previous and previous.reflection:
            _take_out(notebook, previous.reflection[1], shown, 0)
        if kept := tuple(leaf for leaf in shown if not leaf.is_blank):
            volumes.append(_outline(notebook, kept))
            opening = found[0].opening
            closing = contents.pages[kept[-1].number].scores
            mood = previous.mood if previous else ""
            earlier = [text for number, texts in contents.passages.items() if number < kept[0].number for text in texts]
            looked = review.of(volumes[-1], "\n".join(earlier), opening, closing, mood, notebook.game.view.uncharted)
            ends = zip(score_facts(opening), kept[-1].scores, strict=True)
            shifts.append(tuple((name, before, after) for (name, before), (_, after) in ends))
            changes += looked.changes
            question = looked.question
    if not volumes:
        return None
    heading = phrase("digest.title", name=volumes[-1].name)
    return Week(heading, first, last, tuple(volumes), tuple(shifts), tuple(changes), question)
