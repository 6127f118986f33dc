"""The people, objects and abilities that a diary describes."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from engine.events import Event, Refusal, event

KINDS = ("person", "object", "ability")
LONGEST_NAME = 40
LONGEST_DESCRIPTION = 500


@dataclass(frozen=True, slots=True)
class Member:
    kind: str
    name: str
    about: str = ""
    lost: bool = False
    gone: bool = False
    """The player has marked them dead or missing."""


Cast = tuple[Member, ...]


def present(cast: Cast, kind: str) -> list[Member]:
    """Those of one kind who are not lost, oldest first."""
    return [member for member in cast if member.kind == kind and not member.lost]


def _split(text: str) -> tuple[str, str]:
    name, *about = re.split(r"[,;:—，、]|\s[-–]\s", text, maxsplit=1)
    return " ".join(name.split()).rstrip(".!"), "".join(about).strip()


def add(cast: Cast, kind: str, text: str, limit: int) -> tuple[Cast, Event]:
    """Add `Ada, my landlady`. A name that is already there is described afresh, or found again if it was lost."""
    name, about = _split(text)
    if not name or len(name) > LONGEST_NAME or len(about) > LONGEST_DESCRIPTION:
        raise Refusal("cast.unnamed", kind=kind, name=LONGEST_NAME, about=LONGEST_DESCRIPTION)
    known = next((member for member in cast if (member.kind, member.name.casefold()) == (kind, name.casefold())), None)
    member = Member(kind, name, about or (known.about if known else ""))
    if known and not known.lost:
        return tuple(member if other is known else other for other in cast), event("cast.described", name=name)
    names = tuple(other.name for other in present(cast, kind))
    if len(names) >= limit:
        raise Refusal("cast.full", kind=kind, limit=limit, names=names)
    added = event("cast.added", kind=kind, name=name, count=len(names) + 1, limit=limit)
    return (*(other for other in cast if other is not known), member), added


def forget(cast: Cast, text: str) -> tuple[Cast, Event]:
    name, _ = _split(text)
    for member in reversed(cast):
        if member.name.casefold() == name.casefold() and not member.lost:
            return tuple(other for other in cast if other is not member), event("cast.forgotten", name=member.name)
    raise Refusal("cast.unknown", name=name[:LONGEST_NAME])


def fit(cast: Cast, limits: Mapping[str, int]) -> tuple[Cast, tuple[Member, ...]]:
    """Mark as lost the newest of any kind that is over its limit. Returns the cast, and those just lost."""
    over = [member for kind, limit in limits.items() for member in present(cast, kind)[limit:]]
    marked = {member: replace(member, lost=True) for member in over}
    return tuple(marked.get(member, member) for member in cast), tuple(marked.values())


def restore(cast: Cast, lost: tuple[Member, ...]) -> Cast:
    return tuple(replace(member, lost=False) if member in lost else member for member in cast)
