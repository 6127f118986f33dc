"""What a diary remembers of its own story, so that a prompt can call on it without reading a page.

It is stored with the diary and loaded for every prompt, so each part is bounded.
"""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Excerpt:
    """Words from a page, exactly as they were written."""

    text: str
    page: int
    worth: int = 0
    keeper: str = ""
    """Who wrote it, if that was an earlier keeper of the notebook."""


@dataclass(frozen=True, slots=True)
class Asking:
    """The questions chosen for one hand. They stay with it for as long as it waits."""

    hand: int = 0
    questions: dict[str, str] = field(default_factory=dict)
    """As they were worded, each under a slot that the game names."""
    put: dict[str, int] = field(default_factory=dict)
    """The slots that even a text has carried, each with how much was written on the page by then."""
    quote: Excerpt | None = None
    quote_slot: str = ""
    """The slot whose question is about that line."""


@dataclass(frozen=True, slots=True)
class Memory:
    asking: Asking = field(default_factory=Asking)
    asked: str = ""
    """A short fingerprint of each recent question, oldest first."""
    called: dict[str, int] = field(default_factory=dict)
    """The last page on which a question named each of the cast."""
    lines: tuple[Excerpt, ...] = ()
    """Those that wait to be quoted."""
    opening: Excerpt | None = None
    """From the first page, kept for the last."""
    quoted: str = ""
    """A fingerprint of each line that has been quoted."""
    quoted_on: int = 0
    names: dict[str, tuple[int, ...]] = field(default_factory=dict)
    """Names in the story that are not in the cast, each with the last pages that had it."""
    offered: tuple[str, ...] = ()
    """Names that the player has been offered for the cast."""
    spared: tuple[str, ...] = ()
    """Names that the player has had us forget. No line that has one is quoted."""
    invited_on: int = 0
    """The last page on which they were invited to add to the cast, or did so within the story."""
    wanted: str = ""
    """The kind of the cast that they were last asked for, until they answer."""
    keeper: str = ""
    """The notebook's last keeper, if it was passed on."""
