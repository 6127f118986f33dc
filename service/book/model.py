"""The pages of a diary, worded and ready to lay out. Every string is plain text, and any may come from a player."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from templates.book import wording


@dataclass(frozen=True, slots=True)
class Photo:
    id: int
    width: int
    height: int
    jpeg: Callable[[], bytes]


@dataclass(frozen=True, slots=True)
class Leaf:
    """One page: cards along the top edge, the story, then changes and scores along the bottom edge."""

    number: int
    date: date
    heading: str
    """Such as "Day 3", "Night 12" or "The final page"."""
    mood: str
    """Such as "Strained"; usually empty."""
    cards: tuple[tuple[str, str], ...]
    """Each card ("10H", "JK") with its part ("positive", "negative", "discard", "faced"; empty if it has none)."""
    story: str
    """As typed: a blank line between paragraphs, and single line breaks that matter."""
    scenes: tuple[str, ...]
    """What happened with other people: meetings, shared lines, talk at a table."""
    changes: tuple[str, ...]
    scores: tuple[tuple[str, str], ...]
    """Such as ("Connections", "5/3")."""
    dice: tuple[tuple[str, ...], ...] = ()
    """Rows of (label, colour: white, grey, red or purple, faces such as "6 4 4")."""
    photos: tuple[Photo, ...] = ()
    final: bool = False
    questions: tuple[str, ...] = ()
    """What the story answers. Old pages have none."""


@dataclass(frozen=True, slots=True)
class CastEntry:
    kind: str
    name: str
    about: str
    lost: bool
    gone: bool = False


@dataclass(frozen=True, slots=True)
class Volume:
    """One character's diary."""

    id: int
    name: str
    game: str
    """The rulebook's title."""
    began: date
    last: date
    character: tuple[tuple[str, str], ...]
    """Labelled facts, such as ("Class", "Working") and ("Skills", "7/7")."""
    marks: tuple[tuple[str, str], ...]
    """Each sub-rule ("spades avoid") with its mark: clear, highlight, pencil or pen. Empty in Insomnia."""
    cast: tuple[CastEntry, ...]
    leaves: tuple[Leaf, ...]
    sealed: bool = False
    """An inherited diary of which only the name and dates may be read."""
    inherited: tuple["Volume", ...] = ()
    """The notebook's earlier keepers, oldest first."""
    scenes_heading: str = wording.MEETINGS


@dataclass(frozen=True, slots=True)
class Book:
    title: str
    volumes: tuple[Volume, ...]


@dataclass(frozen=True, slots=True)
class Week:
    """A digest. Its volumes hold only the week's leaves; there are two if a new diary began in the week."""

    title: str
    first: date
    last: date
    volumes: tuple[Volume, ...]
    shifts: tuple[tuple[tuple[str, str, str], ...], ...]
    """For each volume, rows of (score, at the week's start, at its end)."""
