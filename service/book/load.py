"""From the database to the model of the pages."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any

from engine.diary import Diary, Page
from service.book.model import Book, CastEntry, Leaf, Photo, Volume, Week
from service.store import pages
from service.store.records import Notebook, Player
from service.store.work import Work
from templates.view import score_facts
from templates.wording import phrase, say


def present(work: Work, player: Player, notebook: Notebook) -> Diary[Any]:
    """The diary as it stands today. Points come back by the calendar, even while no prompts are sent."""
    if notebook is not player.notebook or notebook.diary.ended:
        return notebook.diary
    return notebook.game.rules.as_of(notebook.diary, player.today(work.now)).diary


def leaves(work: Work, notebook: Notebook, found: Sequence[Page]) -> tuple[Leaf, ...]:
    """Photos are fetched on demand, so use the leaves before the work ends."""
    if not found:
        return ()
    view = notebook.game.view
    first = found[0].number
    last = found[-1].number
    stories = pages.stories(work, notebook, first, last)
    photos = defaultdict(list)
    for number, photo_id, width, height in pages.photo_sizes(work, notebook, first, last):
        photos[number].append(Photo(photo_id, width, height, partial(pages.jpeg, work, photo_id)))
    return tuple(
        Leaf(
            number=page.number,
            date=page.date,
            heading=view.heading(page),
            mood=page.mood.capitalize(),
            cards=_cards(page),
            story=stories.get(page.number, ""),
            scenes=tuple(map(say, page.scenes)),
            changes=view.changes(page),
            scores=score_facts(page.scores),
            dice=view.dice(page),
            final=page.final,
            questions=page.questions,
            photos=tuple(photos.get(page.number, ())),
        )
        for page in found
    )


def _cards(page: Page) -> tuple[tuple[str, str], ...]:
    parts = {card: part for part, card in page.parts.items()}
    return tuple((card, parts.get(card, "")) for card in page.cards)


def is_blank(leaf: Leaf) -> bool:
    """Nothing has been played, written or pasted on it."""
    return not (leaf.story or leaf.changes or leaf.scenes or leaf.photos or leaf.final)


def volume(work: Work, player: Player, notebook: Notebook, found: Sequence[Page]) -> Volume:
    """One diary with just these pages."""
    diary = present(work, player, notebook)
    view = notebook.game.view
    outside = Volume(notebook.id, diary.name, view.title, diary.began, diary.page.date, (), (), (), (), sealed=True)
    if notebook.inherited == "sealed":
        return outside
    return replace(
        outside,
        sealed=False,
        scenes_heading=view.scenes_heading,
        character=view.facts(diary),
        marks=view.marks(diary),
        cast=tuple(CastEntry(one.kind, one.name, one.about, one.lost, one.gone) for one in diary.cast),
        leaves=leaves(work, notebook, found),
    )


def lines_of_keepers(work: Work, player: Player) -> list[tuple[Notebook, list[Notebook]]]:
    """Each of the player's own diaries, with those inherited before it."""
    notebooks = work.notebooks(player)
    return [(own, [n for n in notebooks if n.heir_id == own.id]) for own in notebooks if not own.inherited]


def book(work: Work, player: Player, diary_id: int | None = None) -> Book:
    def whole(notebook: Notebook) -> Volume:
        return volume(work, player, notebook, pages.every(work, notebook))

    volumes = tuple(
        replace(whole(own), inherited=tuple(map(whole, earlier)))
        for own, earlier in lines_of_keepers(work, player)
        if diary_id in (None, own.id)
    )
    names = tuple(dict.fromkeys(volume.name for volume in volumes))
    return Book(phrase("book.title", names=names), volumes)


def week(work: Work, player: Player, first: date, last: date) -> Week | None:
    """None if those days have no pages."""
    volumes = []
    shifts = []
    for notebook in work.notebooks(player):
        if notebook.inherited or notebook.diary.page.date < first:
            continue
        found = pages.dated(work, notebook, first, last)
        part = volume(work, player, notebook, found)
        if kept := tuple(leaf for leaf in part.leaves if not is_blank(leaf)):
            volumes.append(replace(part, leaves=kept))
            ends = zip(score_facts(found[0].opening), kept[-1].scores, strict=True)
            shifts.append(tuple((name, before, after) for (name, before), (_, after) in ends))
    if not volumes:
        return None
    title = phrase("digest.title", name=volumes[-1].name)
    return Week(title, first, last, tuple(volumes), tuple(shifts))
