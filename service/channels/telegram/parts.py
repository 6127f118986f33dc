"""A letter as a chat's messages. Styles go beside the text and never in it, so nobody's words can be markup."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from templates import layout
from templates.letter import Block, Letter

LONGEST_TEXT = 4096
LONGEST_CAPTION = 1024
_STYLES = {"title": "bold", "heading": "bold", "spark": "italic"}


class _Run(NamedTuple):
    text: str
    style: str = ""
    gap: str = "\n\n"
    """What parts it from the run before."""


def _units(text: str) -> int:
    """Telegram places styles by UTF-16, and no count of characters comes to more."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "replace")) // 2


def _size(runs: Iterable[_Run]) -> int:
    return _units("".join([run.gap + run.text for run in runs]))


@dataclass
class MessagePart:
    """One message: a text, or a picture of cards with its caption."""

    cards: tuple[str, ...] = ()
    text: str = ""
    styles: list[dict[str, str | int]] = field(default_factory=list)
    _length: int = 0

    def has_room(self, size: int) -> bool:
        return self._length + size <= (LONGEST_CAPTION if self.cards else LONGEST_TEXT)

    def add(self, run: _Run) -> None:
        if not run.text.strip():
            return
        gap = run.gap if self.text else ""
        length = _units(run.text)
        if run.style:
            self.styles.append({"type": run.style, "offset": self._length + len(gap), "length": length})
        self.text += gap + run.text
        self._length += len(gap) + length


def of(letter: Letter) -> list[MessagePart]:
    """A hand is a picture. Its caption has the cards' questions, and as much of the rest as fits in order."""
    laid_out = [list(_runs(block)) for block in letter.blocks]
    at = next((at for at, block in enumerate(letter.blocks) if _is_a_hand(block, letter)), None)
    if at is None:
        return _flow([], laid_out)
    picture = MessagePart(tuple(row[0] for row in letter.blocks[at].rows))
    if picture.has_room(_size(chain(*laid_out[: at + 1]))):
        return _flow([picture], laid_out)
    return _flow([*_flow([], laid_out[:at]), picture], laid_out[at:])


def _is_a_hand(block: Block, letter: Letter) -> bool:
    """Cards that a receipt only names again need no picture."""
    if block.kind != "cards" or not block.rows:
        return False
    return letter.blocks[0].kind == "title" or any(len(row) > 2 for row in block.rows)


def _flow(parts: list[MessagePart], blocks: Sequence[Sequence[_Run]]) -> list[MessagePart]:
    """A block stays whole if any message could hold it."""
    for runs in filter(None, blocks):
        size = _size(runs)
        is_whole = size <= LONGEST_TEXT
        if not parts or (is_whole and not parts[-1].has_room(size)):
            parts.append(MessagePart())
        for piece in runs if is_whole else chain.from_iterable(map(_pieces, runs)):
            if not (is_whole or parts[-1].has_room(_size([piece]))):
                parts.append(MessagePart())
            parts[-1].add(piece)
    return parts


def _pieces(run: _Run, gaps: Sequence[str] = ("\n\n", "\n", " ")) -> Iterator[_Run]:
    """One that is too long is cut at paragraphs, or failing that at lines, at words, or anywhere."""
    if _size([run]) <= LONGEST_TEXT:
        if run.text.strip():
            yield run
    elif gaps:
        gap = run.gap
        for text in _packed(run.text, gaps[0]):
            yield from _pieces(_Run(text, run.style, gap), gaps[1:])
            gap = gaps[0]
    else:
        step = LONGEST_TEXT // 2 - len(run.gap)
        for at in range(0, len(run.text), step):
            yield _Run(run.text[at : at + step], run.style, "" if at else run.gap)


def _packed(text: str, gap: str) -> Iterator[str]:
    held: list[str] = []
    length = 0
    for piece in text.split(gap):
        more = _units(piece) + len(gap)
        if held and length + more > LONGEST_TEXT - 2:
            yield gap.join(held)
            held = []
            length = 0
        held.append(piece)
        length += more
    yield gap.join(held)


def _runs(block: Block) -> Iterator[_Run]:
    match block.kind:
        case "quote":
            yield _Run(block.text, "blockquote")
            yield from (_Run(row[0], "italic", "\n") for row in block.rows)
        case "cards" | "choices":
            if block.text:
                yield _Run(block.text)
            is_roomy = any(len(row) > 2 for row in block.rows)
            for at, (name, *lines) in enumerate(block.rows):
                yield _Run(name, "bold", "\n\n" if is_roomy or not at else "\n")
                yield from (_Run(line, gap="\n" if n else "  ") for n, line in enumerate(lines) if line)
        case _:
            if text := layout.text(Letter("", (block,))):
                yield _Run(text, _STYLES.get(block.kind, ""))
