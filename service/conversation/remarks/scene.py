"""What a message is read against."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum

from engine.grammar import Reading


class Mood(Enum):
    """What the player is in the middle of. The classifier reads its value before the message."""

    WRITING = "cards"
    ANSWERING = "question"
    """We have just asked them something, so `ignoring it?` is likelier to be their answer."""
    OFFERED = "yes"
    """We have asked for a yes or a no."""
    DONE = "done"
    """Today's cards are played, and its story is written."""
    TALKING = "help"
    """Their last message was a remark, so this is likelier to be one."""
    SETTING_UP = "name"
    """Whatever answers our question counts as story."""
    PLAYING_A_PART = "story"
    """At a table or on a final page, `Can I run?` and `Thank you for it all` are story. Only stock phrases count."""


@dataclass(frozen=True, slots=True)
class Scene:
    rulebook: str
    read: Callable[[str], Reading] = Reading
    """Finds the play or command in some words."""
    mood: Mood = Mood.WRITING
    asked: Sequence[str] = ()
    """Our questions for the open page."""
