"""The people, objects and abilities that a diary describes."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from engine import introducing
from engine.events import Event, Refusal, event
from engine.introducing import LONGEST_NAME, Introduction

KINDS = ("person", "object", "ability")
LONGEST_DESCRIPTION = 500
LONGEST_DREAD = 60
MOST_GONE = 20

_LINE = re.compile(
    rf"^[^\S\n]*+({'|'.join(KINDS)}|thing|gone|dread)[^\S\n]*+[:：](.++)\n?", re.IGNORECASE | re.MULTILINE
)
_DEAD = re.compile(r"\b(?:my late \w|(?:s?he|who) (?:died|passed away)|deceased)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Member:
    kind: str
    name: str
    about: str = ""
    lost: bool = False
    gone: bool = False
    """The player has marked them dead or missing."""
    doubted: bool = False
    """The story reads as if they were gone, so no question names them until the player says which."""


Cast = tuple[Member, ...]


def present(cast: Cast, kind: str) -> list[Member]:
    """Those of one kind who are neither lost nor gone, oldest first. Only they take up room."""
    return [member for member in cast if member.kind == kind and not (member.lost or member.gone)]


def introduced(cast: Cast, word: str, text: str) -> Introduction:
    """What follows `PERSON:` or another such word. A name that the cast already has is never taken apart."""
    typed = introducing.as_typed(text)
    if any(member.name.casefold() == typed.casefold() for member in cast):
        rest = introducing.read("", "name" + " ".join(text.split())[len(typed) :])
        return replace(rest, name=typed)
    return introducing.read(word, text)


def _fits(one: Introduction) -> bool:
    return 0 < len(one.name) <= LONGEST_NAME and len(one.about) <= LONGEST_DESCRIPTION


def _names_in(cast: Cast, text: str) -> list[str]:
    """`my sister Deb` as it is typed, and as each kind of command would have taken it."""
    return [introduced(cast, kind, text).name for kind in ("", *KINDS)]


def _words(name: str) -> set[str]:
    return set(re.findall(r"\w+", name.casefold())) - {"the", "a", "an", "my", "our"}


def partly_named(cast: Sequence[Member], name: str) -> list[Member]:
    words = _words(name)
    return [member for member in cast if words and words <= _words(member.name)]


def find(cast: Cast, name: str) -> Member | None:
    """The one who is meant: by the whole name, or else the only one that `key` or `Ada died` can mean."""
    if same := [member for member in cast if member.name.casefold() == name.casefold()]:
        return same[-1]
    near = partly_named(cast, name)
    near = near or [member for member in cast if name.casefold().startswith(member.name.casefold() + " ")]
    return near[0] if len(near) == 1 else None


def add(cast: Cast, kind: str, text: str, limit: int) -> tuple[Cast, Event]:
    """Add `Ada, my landlady`. A name that is already there is described afresh, or found again if lost or gone."""
    one = introduced(cast, kind, text)
    if not _fits(one):
        raise Refusal("cast.unnamed", kind=kind)
    name = one.name
    about = one.about
    known = next((member for member in cast if (member.kind, member.name.casefold()) == (kind, name.casefold())), None)
    is_doubted = kind == "person" and bool(_DEAD.search(f"{about} {one.story}"))
    member = Member(kind, name, about or (known.about if known else ""), doubted=is_doubted)
    if known and not (known.lost or known.gone):
        return tuple(member if other is known else other for other in cast), event(
            "cast.described", kind=kind, name=name
        )
    names = tuple(other.name for other in present(cast, kind))
    if len(names) >= limit:
        raise Refusal("cast.full", kind=kind, limit=limit, names=names)
    how = "cast.returned" if known else "cast.added"
    added = event(how, kind=kind, name=name, about=about.rstrip(".!"), count=len(names) + 1, limit=limit)
    return (*(other for other in cast if other is not known), member), added


def forget(cast: Cast, text: str, strangers: Cast = ()) -> tuple[Cast, Event]:
    names = _names_in(cast, text)
    known = [member for member in (*reversed(cast), *strangers) if not member.lost]
    same = [member for name in names for member in known if member.name.casefold() == name.casefold()]
    near = partly_named(known, names[0])
    if not same and len(near) != 1:
        raise Refusal("cast.unknown", name=names[0][:LONGEST_NAME])
    member, *_ = same or near
    return tuple(other for other in cast if other is not member), event(
        "cast.forgotten", kind=member.kind, name=member.name
    )


def _find_any(cast: Cast, names: list[str]) -> Member | None:
    return next(filter(None, (find(cast, name) for name in names)), None)


def mark_gone(cast: Cast, text: str, strangers: Cast) -> tuple[Cast, Event]:
    """Mark `Ada, found by the canal` as dead or missing. `strangers` are in the story, though not yet in the cast."""
    one = introduced(cast, "gone", text)
    how = ". ".join(filter(None, (one.about, one.story)))
    names = _names_in(cast, text)
    known = _find_any(cast, names)
    member = known or _find_any(strangers, names)
    if not member:
        raise Refusal("cast.unknown", name=one.name[:LONGEST_NAME])
    about = "; ".join(dict.fromkeys(filter(None, (member.about, how))))
    if len(about) > LONGEST_DESCRIPTION:
        raise Refusal("cast.unnamed", kind="gone")
    gone = [other.name for other in cast if other.gone and other is not known]
    if len(gone) >= MOST_GONE:
        raise Refusal("cast.too_many_gone", most=MOST_GONE, name=gone[0])
    marked = replace(member, about=about, gone=True, doubted=False)
    members = tuple(marked if other is known else other for other in cast) if known else (*cast, marked)
    return members, event("cast.gone", kind=member.kind, name=member.name)


def has_lines(story: str) -> bool:
    return bool(_LINE.search(story))


def prose(story: str, cast: Cast = (), dread: str = "") -> str:
    """A story less its `PERSON:`, `GONE:` and `DREAD:` lines, but for their further sentences.

    A line that only looks like a command stays.
    """

    def unless_command(line: re.Match[str]) -> str:
        word = line[1]
        if word.lower() == "dread":
            name = line[2].strip(" .!")
            is_command = len(name) <= LONGEST_DREAD if word.isupper() else name.casefold() == dread.casefold()
            return "" if is_command else line[0]
        one = introduced(cast, word.lower(), line[2])
        is_plain = word.isupper() and word != "THING" and not one.is_shortened
        if not (_fits(one) and (is_plain or find(cast, one.name))):
            return line[0]
        return one.story and one.story + line[0][line.end(2) - line.start() :]

    kept = _LINE.sub(unless_command, story) if ":" in story or "：" in story else story
    return story if kept == story else re.sub(r"\n{3,}", "\n\n", kept).strip("\n")


def fit(cast: Cast, limits: Mapping[str, int]) -> tuple[Cast, tuple[Member, ...]]:
    """Mark as lost the newest of any kind that is over its limit. Returns the cast, and those just lost."""
    over = [member for kind, limit in limits.items() for member in present(cast, kind)[limit:]]
    marked = {member: replace(member, lost=True) for member in over}
    return tuple(marked.get(member, member) for member in cast), tuple(marked.values())


def restore(cast: Cast, lost: tuple[Member, ...]) -> Cast:
    found = {(member.kind, member.name) for member in lost}
    return tuple(replace(member, lost=False) if (member.kind, member.name) in found else member for member in cast)
