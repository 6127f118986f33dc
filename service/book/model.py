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
    size: int = 0
    """In bytes."""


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
    """Each card ("10H", "JK") with its part ("good", "bad", "unused", "faced"; empty if it has none)."""
    story: str
    """To be read: a blank line between paragraphs, single line breaks that matter, and no lines such as PERSON:."""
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
    typed: str = ""
    """The story with all its lines."""
    reflection: tuple[str, str] | None = None
    """In a book, on a week's last page: the digest's question about that week, and the answer."""

    @property
    def is_written(self) -> bool:
        return bool(self.story or self.photos or self.scenes)

    @property
    def is_blank(self) -> bool:
        """Nothing has been played, written or pasted on it."""
        return not (self.is_written or self.changes or self.final or self.reflection)


@dataclass(frozen=True, slots=True)
class CastEntry:
    kind: str
    name: str
    about: str
    lost: bool
    gone: bool = False
    doubted: bool = False


@dataclass(frozen=True, slots=True)
class CastFate:
    """What became of the character, or of one of the cast."""

    name: str
    about: str
    fate: str
    last_words: str = ""
    """The last sentence that names them."""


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
    """Labelled facts as they now stand, such as ("Class", "Working") and ("Skills", "7/7")."""
    marks: tuple[tuple[str, str], ...]
    """Each sub-rule ("spades avoid") with its mark: clear, highlight, pencil or pen. Empty in Insomnia."""
    cast: tuple[CastEntry, ...]
    leaves: tuple[Leaf, ...]
    sealed: bool = False
    """An inherited diary of which only the name and dates may be read."""
    inherited: tuple["Volume", ...] = ()
    """The notebook's earlier keepers, oldest first."""
    scenes_heading: str = wording.MEETINGS
    title: str = ""
    """The player's own, if they gave one."""
    ended: bool = False
    opening: tuple[tuple[str, str], ...] = ()
    """In a book: the facts that were true on the first page, which give nothing away."""
    fates: tuple[CastFate, ...] = ()
    """In a book that goes on to the diary's last page."""

    @property
    def sheet(self) -> tuple[tuple[str, str], ...]:
        """The facts that the story has changed."""
        return tuple(fact for fact in self.character if fact not in self.opening)


@dataclass(frozen=True, slots=True)
class Book:
    title: str
    volumes: tuple[Volume, ...]
    week_starts: int = 6
    """The weekday on which a chapter begins, with Monday as 0."""
    unfiled: tuple[tuple[date, str], ...] = ()
    """Messages that could not go on a page."""


@dataclass(frozen=True, slots=True)
class Week:
    """A digest. Its volumes hold only the week's leaves; there are two if a new diary began in the week."""

    title: str
    first: date
    last: date
    volumes: tuple[Volume, ...]
    shifts: tuple[tuple[tuple[str, str, str], ...], ...]
    """For each volume, rows of (score, at the week's start, at its end)."""
    changes: tuple[str, ...] = ()
    """Sentences that say what changed, and who has gone quiet."""
    question: str = ""
