"""What a game needs in order to take a diary back from its JSON export: the other side of `View.data`."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Generic

from engine.diary import C, Page
from engine.events import Event


class Restorer(ABC, Generic[C]):
    """The first release's export has only what a reader sees, so the rest is worked out from the pages."""

    scores: frozenset[str]
    """Their names, by which a page is known for this game's."""

    @abstractmethod
    def character(self, fields: Mapping[str, Any], pages: Sequence[Page]) -> C:
        """From the fields of `View.data`. Raises `KeyError`, `TypeError` or `ValueError` if they are damaged."""

    @abstractmethod
    def keeper(self, pages: Sequence[Page]) -> C:
        """An earlier keeper of the notebook, of whom there are only pages."""

    @abstractmethod
    def has_ended(self, character: C) -> bool: ...

    @abstractmethod
    def pages(self, character: C, pages: Sequence[Page]) -> list[Page]:
        """With their moods, and whether each still needs a play."""

    def rolls(self, dice: Mapping[str, str]) -> tuple[Event, ...]:
        """The events behind a page's dice."""
        return ()

    def alone(self, character: C) -> C:
        """Away from any other players, who do not come along."""
        return character


def whole(value: object, most: int = 1000) -> int:
    if type(value) is not int or not 0 <= value <= most:
        raise ValueError(f"a whole number from 0 to {most} is expected")
    return value
