"""The order of an illustrated book and the pictures in it, the same in HTML, EPUB and PDF."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from service.book.model import Book, Leaf, Photo, Volume
from templates.book import faces, wording
from templates.markup import one_line


@dataclass(frozen=True, slots=True)
class Chapter:
    """A character and their pages or, if it has `keepers`, the list of those who have kept the notebook."""

    key: str
    title: str
    volume: Volume
    keepers: tuple[Volume, ...] = ()

    @property
    def leaves(self) -> tuple[Leaf, ...]:
        return () if self.keepers or self.volume.sealed else self.volume.leaves


def chapters(book: Book) -> list[Chapter]:
    found = []
    for number, volume in enumerate(book.volumes, 1):
        key = f"diary-{number}"
        found.append(Chapter(key, _told_apart(volume, book), volume))
        if volume.inherited:
            found.append(Chapter(f"{key}-keepers", wording.KEEPERS, volume, (*volume.inherited, volume)))
        found += (
            Chapter(f"{key}-keeper-{place}", wording.inherited_from(title(keeper.name)), keeper)
            for place, keeper in enumerate(volume.inherited, 1)
            if not keeper.sealed
        )
    return found


def _told_apart(volume: Volume, book: Book) -> str:
    """A character's name, with as much more as it takes to tell their diary from another of that name."""
    name = title(volume.name)
    games = [other.game for other in book.volumes if title(other.name) == name]
    if games.count(volume.game) > 1:
        return f"{name} ({volume.game}, {wording.day(volume.began)})"
    return f"{name} ({volume.game})" if len(games) > 1 else name


def runs_right_to_left(text: str) -> bool:
    return next((way for way in map(unicodedata.bidirectional, text) if way in ("L", "R", "AL")), "L") != "L"


def title(text: str) -> str:
    return one_line(text) or wording.UNTITLED


def dates(book: Book) -> str:
    if not book.volumes:
        return ""
    return wording.span(min(volume.began for volume in book.volumes), max(volume.last for volume in book.volumes))


def marks(volume: Volume) -> dict[str, list[tuple[str, str]]]:
    """For each suit, its sub-rules with their marks."""
    suits: dict[str, list[tuple[str, str]]] = {}
    for rule, mark in volume.marks:
        suit, _, name = rule.partition(" ")
        suits.setdefault(suit, []).append((name, mark))
    return suits


def drawings(book: Book) -> dict[str, str]:
    """The SVG of each card and die in the book, named like card-10H and die-red-6. The joker is on the title page."""
    leaves = list(_leaves(book))
    cards = {"JK"} | {card for leaf in leaves for card, _ in leaf.cards}
    dice = {(colour, face) for leaf in leaves for _, colour, rolled in leaf.dice for face in rolled.split()}
    return {f"card-{card}": faces.card(card) for card in sorted(cards)} | {
        f"die-{colour}-{face}": faces.die(colour, face) for colour, face in sorted(dice)
    }


def photos(book: Book) -> dict[str, Photo]:
    return {photo_file(photo): photo for leaf in _leaves(book) for photo in leaf.photos}


def photo_file(photo: Photo) -> str:
    return f"photo-{photo.id}.jpg"


def _leaves(book: Book) -> Iterator[Leaf]:
    return (leaf for chapter in chapters(book) for leaf in chapter.leaves)
