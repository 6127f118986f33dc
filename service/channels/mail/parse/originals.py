"""Finding the lines of a reply that we wrote ourselves, however the client has rewrapped them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from html import unescape
from itertools import product

from service.channels.mail.parse.html_tags import BLOCKS
from service.channels.mail.parse.lines import Line, letters, without_links
from templates import layout
from templates.letter import Letter

TELLING = 20
"""This many letters in a row do not match by chance."""
_ANCHOR = TELLING // 2
_BREAK = re.compile(rf"</?(?:br|{'|'.join(BLOCKS)})\b[^>]*+>")
_TAG = re.compile(r"<head>.*?</head>|<[^>]*+>", re.DOTALL)


@dataclass(slots=True)
class Match:
    ours: set[int] = field(default_factory=set)
    size: int = 0
    from_start: bool = False
    to_end: bool = False
    symbols: frozenset[str] = frozenset()


class _Rendering:
    """One part of a mail of ours, as an unbroken run of letters."""

    def __init__(self, rows: list[str]) -> None:
        keys = [letters(row) for row in rows]
        self.run = "".join(keys)
        self.keys = set(keys)
        self._rows = rows
        self.symbols = frozenset("".join(rows))

    @cached_property
    def words(self) -> set[str]:
        return {word for row in self._rows for word in _words(row)}

    @cached_property
    def _anchors(self) -> set[str]:
        return {self.run[at : at + _ANCHOR] for at in range(0, len(self.run), _ANCHOR)}

    def _find(self, probe: str, start: int) -> int:
        """The anchors rule out most misses without a search."""
        if len(probe) < TELLING or not any(probe[at : at + _ANCHOR] in self._anchors for at in range(_ANCHOR)):
            return -1
        return self.run.find(probe, start)

    def match(self, lines: Sequence[Line], keys: list[tuple[int, str]], marked: bool) -> Match:
        """Follow our text down the lines. With no quote marks it may only run forwards, so an echo of it is kept."""
        found = Match(symbols=self.symbols)
        cursor = 0
        for place, (at, key) in enumerate(keys):
            start = cursor
            if not self.run.startswith(key, cursor):
                probe = _probe(keys, place)
                start = self._find(probe, cursor)
                if start < 0 and marked:
                    start = self._find(probe, 0)
                if start < 0 and key in self.keys:
                    start = self.run.find(key, cursor, cursor + 2000)
            if start >= 0:
                found.from_start |= start == 0 and not found.ours
                cursor = start + len(key)
            elif not (marked and self._is_rearranged(lines[at], key)):
                continue
            found.ours.add(at)
            found.size += len(key)
        found.to_end = cursor == len(self.run)
        return found

    def _is_rearranged(self, line: Line, key: str) -> bool:
        return key in self.keys or (len(words := _words(line.text)) > 3 and self.words.issuperset(words))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", without_links(text).casefold())


def _probe(keys: list[tuple[int, str]], place: int) -> str:
    """A line, with enough of what follows it to be telling."""
    probe = keys[place][1]
    for _, key in keys[place + 1 : place + TELLING]:
        probe += key[: max(0, TELLING - len(probe))]
    return probe


def _html_rows(letter: Letter) -> list[str]:
    """Our own HTML has every other bracket escaped, so it needs no parser, which would double the cost of a reply."""
    marked = _BREAK.sub("\0", layout.html(letter).replace("<td", " <td").replace("<th", " <th"))
    return [row for row in map(str.strip, unescape(_TAG.sub("", marked)).split("\0")) if row]


def _text_rows(letter: Letter) -> list[str]:
    return layout.text(letter).splitlines()


class Originals:
    """The letters that a reply may quote, the likeliest first. Each is laid out only if it is needed."""

    def __init__(self, sent: Sequence[Letter], *, lost: bool = False) -> None:
        self.lost = lost
        """The one that it answers is not among them, for a restore has lost it."""
        self._letters = sent
        self._made: list[_Rendering] = []
        self.subjects = [subject for letter in sent if len(subject := letters(letter.subject)) > 3]

    def _renderings(self) -> Iterator[_Rendering]:
        for place, (letter, rows) in enumerate(product(self._letters, (_html_rows, _text_rows))):
            if place == len(self._made):
                self._made.append(_Rendering(rows(letter)))
            yield self._made[place]

    def with_links_rejoined(self, lines: Sequence[Line]) -> list[Line]:
        """A client that wraps hard may break a link of ours in pieces, none of which would be known for ours."""
        links = {block.rows[0][0] for letter in self._letters for block in letter.blocks if block.kind == "link"}
        joined = list(lines)
        for link in links:
            joined = list(_rejoined(joined, link))
        return joined

    def match(self, lines: Sequence[Line], span: range, marked: bool) -> Match:
        keys = _keys(lines, span)
        best = Match()
        for rendering in self._renderings() if keys else ():
            found = rendering.match(lines, keys, marked)
            best = max(best, found, key=lambda match: match.size)
            if len(best.ours) == len(keys):
                break
        return best

    def hold(self, lines: Sequence[Line], span: range) -> bool:
        """Whether a quote that is too short to match could have been trimmed from one of them."""
        run = "".join(key for _, key in _keys(lines, span))
        return any(run in rendering.run for rendering in self._renderings())

    def whole_copy(self, lines: Sequence[Line], span: range) -> Match:
        """A letter from its first word to its last, which needs no other sign that it is a quote."""
        keys = _keys(lines, span)
        for rendering in self._renderings():
            opening = rendering.run[:TELLING]
            for place, (_, key) in enumerate(keys):
                if key[0] == opening[:1] and _probe(keys, place).startswith(opening):
                    found = rendering.match(lines, keys[place:], marked=False)
                    if found.to_end and found.size > max(4 * TELLING, 0.9 * len(rendering.run)):
                        return found
                    break
        return Match()


def _rejoined(lines: Sequence[Line], link: str) -> Iterator[Line]:
    end = 0
    for at, line in enumerate(lines):
        if at < end:
            continue
        before, scheme, rest = line.text.rstrip().rpartition("http")
        so_far = scheme + rest
        last = at + 1
        while scheme and last < len(lines) and so_far != link and link.startswith(so_far) and not lines[last].blank:
            so_far += lines[last].bare
            last += 1
        if so_far.startswith(link) and last > at + 1:
            end = last
            yield replace(line, text=before + so_far)
        else:
            yield line


def _keys(lines: Sequence[Line], span: range) -> list[tuple[int, str]]:
    return [(at, key) for at in span if (key := letters(lines[at].text))]
