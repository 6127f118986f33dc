"""The operator's own words, which stand before ours. `own_files` reads and checks them once, at start-up."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from jinja2 import Template

log = logging.getLogger("service.words")

Place = tuple[str, ...]
"""The keys that lead to a value in a TOML file."""


@dataclass
class OwnWords:
    phrases: dict[tuple[str, bool], "Template | str"] = field(default_factory=dict)
    """By kind, and whether it is the brief form."""
    pools: dict[str, dict[Place, list[str]]] = field(default_factory=dict)
    """By package: each pool of questions that has changed, whole."""


_current = OwnWords()


def use(words: OwnWords) -> None:
    """Call it before anything is worded, since what has been is cached."""
    _current.phrases = words.phrases
    _current.pools = words.pools


def phrase(kind: str, brief: bool, facts: Iterable[tuple[str, object]]) -> str:
    """An empty string where ours is to be used. A player's turn must not fail for a slip in the operator's."""
    found = _current.phrases.get((kind, brief), "")
    try:
        return found if isinstance(found, str) else found.render(facts).strip()
    except Exception as error:
        log.error("your phrase %s could not be filled in (%s), so the usual one was used", kind, type(error).__name__)
        return ""


def with_own_questions(package: str, ours: dict[str, Any]) -> dict[str, Any]:
    """A package's pools of questions, with the operator's changes."""
    changed = _current.pools.get(package, {})

    def merged(table: Mapping[str, Any], place: Place) -> dict[str, Any]:
        return {
            key: merged(value, (*place, key)) if isinstance(value, dict) else changed.get((*place, key), value)
            for key, value in table.items()
        }

    return merged(ours, ()) if changed else ours
