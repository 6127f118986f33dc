"""questions.toml: under `add` or `replace`, then a game or `shared`, then the keys of that one's sparks.toml."""

import re
import tomllib
from collections.abc import Iterator
from importlib.resources import files

from templates.own import OwnWords, Place
from templates.own_files.source import Source, commented, leaves

_LONGEST = 160
_FOR_ANY_QUESTION = {"person", "object", "ability", "gone", "missing", "dread", "keeper"}
_BRACES = re.compile(r"\{(\w+)\}|[{}]")
_SEE = "`darkdiaries example questions` lists them all."


def _packages() -> dict[str, str]:
    games = (one.name for one in files("templates").iterdir() if (one / "sparks.toml").is_file())
    return {name.replace("_", "-"): f"templates.{name}" for name in sorted(games)} | {"shared": "templates"}


def _ours() -> dict[Place, list[str]]:
    """Every pool, by its game's name and its keys."""
    tables = {
        name: tomllib.loads((files(package) / "sparks.toml").read_text("utf-8"))
        for name, package in _packages().items()
    }
    return dict(leaves(tables))


def read(source: Source, words: OwnWords) -> None:
    ours = _ours()
    packages = _packages()
    # What is added comes after what is replaced, wherever it stands in the file.
    for place, value in sorted(leaves(source.table), key=lambda leaf: leaf[0][0] == "add"):
        given = [value] if isinstance(value, str) else value
        if not isinstance(given, list) or not given or not all(isinstance(one, str) and one.strip() for one in given):
            raise source.fault(place, 'must be a question in quotes, or a list of them: ["One?", "Another?"].')
        given = [" ".join(question.split()) for question in given]
        for pool in _pools_at(source, place, ours):
            changed = words.pools.setdefault(packages[pool[0]], {})
            for question in given:
                _check(source, place, question, ours[pool])
            changed[pool[1:]] = _changed(source, place, given, changed.get(pool[1:], ours[pool]))


def _pools_at(source: Source, place: Place, ours: dict[Place, list[str]]) -> list[Place]:
    """One pool, or all those of a table, such as every card's."""
    wanted = tuple(key.casefold() for key in place[1:])
    found = [pool for pool in ours if tuple(map(str.casefold, pool[: len(wanted)])) == wanted]
    if place[0] not in ("add", "replace") or len(wanted) < 2 or not found:
        known = [".".join((how, *pool)) for how in ("add", "replace") for pool in ours]
        raise source.unknown(place, known, _SEE)
    return found


def _check(source: Source, place: Place, question: str, ours: list[str]) -> None:
    if len(question) > _LONGEST:
        raise source.fault(
            place, f"has a question of over {_LONGEST} characters, which no text has room for.", question
        )
    allowed = {name for one in ours for name in _BRACES.findall(one)}
    # A list of one is a name or a set line, which is not chosen by who is in the cast.
    allowed |= _FOR_ANY_QUESTION if len(ours) > 1 else set()
    for found in _BRACES.finditer(question):
        if found[1] not in allowed:
            on_offer = ", ".join(f"{{{name}}}" for name in sorted(allowed)) or "nothing"
            raise source.fault(place, f"cannot fill in {found[0]}. It can fill in {on_offer}.", question)


def _changed(source: Source, place: Place, given: list[str], before: list[str]) -> list[str]:
    if place[0] == "add":
        return [*before, *given]
    if any("{" not in one for one in before) and all("{" in one for one in given):
        raise source.fault(place, "needs one question with nothing to fill in, for a player who has named nobody.")
    return given


def example() -> Iterator[str]:
    yield "# questions.toml. Remove the # from a line and change its questions. Begin it with add, not replace, to"
    yield "# keep the usual ones too. Leave off a name's last part to reach every card at once."
    yield from (commented(".".join(("replace", *place)), pool) for place, pool in _ours().items())
