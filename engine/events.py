"""What the engine reports. An event has no wording: its kind names a phrase in `templates`."""

from dataclasses import dataclass, field

Fact = bool | int | str | tuple[str, ...] | None
"""Dates are ISO strings, so that an event is stored and read back unchanged."""


@dataclass(frozen=True, slots=True)
class Event:
    kind: str
    facts: dict[str, Fact] = field(default_factory=dict)
    parts: tuple["Event", ...] = ()
    """Events that this one tells of."""


def event(kind: str, /, **facts: Fact) -> Event:
    return Event(kind, facts)


class Refusal(Exception):
    """A move that cannot be made. Nothing has changed, and the event says why."""

    def __init__(self, kind: str, /, **facts: Fact) -> None:
        super().__init__(kind)
        self.event = Event(kind, facts)
