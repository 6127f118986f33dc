"""A TOML file that can say on which line a value stands."""

import difflib
import json
import re
import tomllib
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

from templates.own import Place


class Fault(Exception):
    """Its text is ready for the operator."""


class Source:
    def __init__(self, file: Path) -> None:
        self._file = file
        try:
            text = file.read_text("utf-8-sig")
        except UnicodeError:
            raise Fault(f"{file} is not UTF-8 text. Save it again with the encoding UTF-8.") from None
        except OSError as error:
            raise Fault(f"{file} cannot be read: {error.strerror}.") from None
        self._lines = text.split("\n")
        try:
            self.table = tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            why, _, where = str(error).rpartition(" (at ")
            line = int(found[1]) if (found := re.match(r"line (\d+)", where)) else len(text.rstrip().split("\n"))
            remedy = 'Write each as name = "words", in straight quotes, with commas between those of a list.'
            raise Fault(f"{file}, line {line}: {why}, in {self._lines[line - 1].strip()[:40]!r}. {remedy}") from None

    def fault(self, place: Place, why: str, words: str = "") -> Fault:
        """`words` are a part of the value, which may run over many lines."""
        first, last = self._lines_of(place)
        start = words.partition("\n")[0][:40]
        line = next((n for n in range(first, last + 1) if start and start in self._lines[n - 1]), first)
        return Fault(f"{self._file}, line {line}: {'.'.join(place)} {why}")

    def unknown(self, place: Place, known: Collection[str], listing: str) -> Fault:
        close = difflib.get_close_matches(".".join(place), known, 1, 0.6)
        return self.fault(place, f"is not known. {f'Did you mean {close[0]}? ' if close else ''}{listing}")

    def _lines_of(self, place: Place) -> tuple[int, int]:
        """The parser keeps no positions, so this finds the shortest start of the file that holds the value."""
        whole_to = 0
        for count in range(1, len(self._lines) + 1):
            try:
                table = tomllib.loads("\n".join(self._lines[:count]))
            except tomllib.TOMLDecodeError:
                continue
            if any(found[: len(place)] == place for found, _ in leaves(table)):
                return whole_to + 1, count
            whole_to = count
        return 1, 1


def leaves(table: Mapping[str, Any], place: Place = ()) -> Iterator[tuple[Place, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from leaves(value, (*place, key))
        else:
            yield (*place, key), value


def commented(name: str, value: str | list[str]) -> str:
    """An assignment that takes effect once its # is removed."""
    return f"#{name} = {json.dumps(value, ensure_ascii=False)}"
