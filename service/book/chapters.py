"""The order of a book and the pictures in it, the same in every format."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import groupby

from service.book.model import Book, Leaf, Photo, Volume
from templates.book import faces, wording
from templates.markup import one_line


@dataclass(frozen=True, slots=True)
class Chapter:
    """A week."""

    key: str
    title: str
    dates: str
    reflections: tuple[tuple[str, str], ...]
    """The questions about the week that were answered, each with its answer."""
    leaves: tuple[Leaf, ...]


@dataclass(frozen=True, slots=True)
class Part:
    """A character and their pages or, if it has `keepers`, the list of those who have kept the notebook."""

    key: str
    title: str
    volume: Volume
    chapters: tuple[Chapter, ...] = ()
    keepers: tuple[Volume, ...] = ()

    @property
    def byline(self) -> str:
        """Whose it is, where the title does not say."""
        return wording.kept_by(self.volume.name) if self.title == one_line(self.volume.title) else ""

    @property
    def dates(self) -> str:
        """Of the pages that it holds."""
        volume = self.volume
        return _span(volume.leaves) or wording.span(volume.began, volume.last)


def parts(book: Book) -> list[Part]:
    def part(key: str, name: str, volume: Volume) -> Part:
        return Part(key, name, volume, tuple(_chapters(key, volume, book.week_starts)))

    found = []
    for number, volume in enumerate(book.volumes, 1):
        key = f"diary-{number}"
        found.append(part(key, one_line(volume.title) or _told_apart(volume, book), volume))
        if volume.inherited:
            found.append(Part(f"{key}-keepers", wording.KEEPERS, volume, keepers=(*volume.inherited, volume)))
        found += (
            part(f"{key}-keeper-{place}", wording.inherited_from(title(keeper.name)), keeper)
            for place, keeper in enumerate(volume.inherited, 1)
            if not keeper.sealed
        )
    return found


def _chapters(key: str, volume: Volume, week_starts: int) -> Iterator[Chapter]:
    start = volume.began - timedelta((volume.began.weekday() - week_starts) % 7)
    by_date = sorted(() if volume.sealed else volume.leaves, key=lambda leaf: leaf.date)
    for number, week in groupby(by_date, lambda leaf: max(0, (leaf.date - start).days // 7) + 1):
        leaves = tuple(week)
        reflections = tuple(leaf.reflection for leaf in leaves if leaf.reflection)
        yield Chapter(f"{key}-week-{number}", wording.week(number), _span(leaves), reflections, leaves)


def _span(shown: Sequence[Leaf]) -> str:
    days = [leaf.date for leaf in shown]
    return wording.span(min(days), max(days)) if days else ""


def _told_apart(volume: Volume, book: Book) -> str:
    """A character's name, with as much more as it takes to tell their diary from another of that name."""
    name = title(volume.name)
    games = [other.game for other in book.volumes if title(other.name) == name]
    if games.count(volume.game) > 1:
        return f"{name} ({volume.game}, {wording.day(volume.began)})"
    return f"{name} ({volume.game})" if len(games) > 1 else name


def title(text: str) -> str:
    return one_line(text) or wording.UNTITLED


def dates(book: Book) -> str:
    return _span([leaf for volume in book.volumes for leaf in volume.leaves])


def marks(volume: Volume) -> dict[str, list[tuple[str, str]]]:
    """For each suit, its sub-rules with their marks."""
    suits: dict[str, list[tuple[str, str]]] = {}
    for rule, mark in volume.marks:
        suit, _, name = rule.partition(" ")
        suits.setdefault(suit, []).append((name, mark))
    return suits


def drawings(book: Book) -> dict[str, str]:
    """The SVG of each card and die in the book, named like card-10H and die-red-6. The joker is on the title page."""
    found = list(leaves(book))
    cards = {"JK"} | {card for leaf in found for card, _ in leaf.cards}
    dice = {(colour, face) for leaf in found for _, colour, rolled in leaf.dice for face in rolled.split()}
    return {f"card-{card}": faces.card(card) for card in sorted(cards)} | {
        f"die-{colour}-{face}": faces.die(colour, face) for colour, face in sorted(dice)
    }


def photos(book: Book) -> dict[str, Photo]:
    return {photo_file(photo.id): photo for leaf in leaves(book) for photo in leaf.photos}


def photo_file(photo_id: int) -> str:
    return f"photo-{photo_id}.jpg"


def leaves(book: Book) -> Iterator[Leaf]:
    volumes = (one for volume in book.volumes for one in (volume, *volume.inherited) if not one.sealed)
    return (leaf for volume in volumes for leaf in volume.leaves)


def with_photos(book: Book, change: Callable[[Photo], Photo]) -> Book:
    def changed(volume: Volume) -> Volume:
        shown = tuple(replace(leaf, photos=tuple(map(change, leaf.photos))) for leaf in volume.leaves)
        return replace(volume, leaves=shown, inherited=tuple(map(changed, volume.inherited)))

    return replace(book, volumes=tuple(map(changed, book.volumes)))


def between(book: Book, first: date, last: date) -> Book:
    """The pages of these days. How a diary ends is told only with its last page."""

    def cut(volume: Volume) -> Volume:
        shown = tuple(leaf for leaf in volume.leaves if first <= leaf.date <= last)
        inherited = tuple(one for one in map(cut, volume.inherited) if one.leaves or one.sealed)
        fates = volume.fates if shown[-1:] == volume.leaves[-1:] else ()
        return replace(volume, leaves=shown, inherited=inherited, fates=fates)

    volumes = tuple(volume for volume in map(cut, book.volumes) if volume.leaves or volume.inherited)
    unfiled = tuple(message for message in book.unfiled if first <= message[0] <= last)
    return replace(book, volumes=volumes, unfiled=unfiled)
