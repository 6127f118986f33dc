"""The book and the weekly digest as Markdown that also reads well raw."""

from collections.abc import Iterable, Iterator, Sequence

from service.book.chapters import runs_right_to_left
from service.book.model import Book, Leaf, Volume, Week
from templates.book import wording
from templates.markup import escape, escape_line

DOT = " · "


def book(book: Book) -> str:
    blocks = [_heading(1, book.title)]
    for volume in book.volumes:
        blocks += _volume(volume)
    return _document(blocks)


def week(week: Week) -> str:
    blocks = [_heading(1, week.title), f"*{wording.span(week.first, week.last)}*"]
    several = len(week.volumes) > 1
    level = 3 if several else 2
    for volume, shifts in zip(week.volumes, week.shifts, strict=True):
        if several:
            blocks.append(_heading(2, volume.name))
        for leaf in volume.leaves:
            blocks += _leaf(leaf, level, scenes=False)
        blocks += _meetings(volume, level)
        if shifts:
            blocks += [_heading(level, wording.SHIFTS), _table(wording.SHIFT_COLUMNS, shifts)]
        blocks += _cast(volume, level)
    return _document(blocks)


def _volume(volume: Volume) -> Iterator[str]:
    yield _heading(2, volume.name)
    yield from _keeper(volume, 3)
    if volume.inherited:
        yield _heading(3, wording.KEEPERS)
        yield _list(_tenure(keeper) for keeper in (*volume.inherited, volume))
    for keeper in volume.inherited:
        if not keeper.sealed:
            yield _heading(3, wording.inherited_from(keeper.name))
            yield from _keeper(keeper, 4)


def _tenure(keeper: Volume) -> str:
    sealed = f" ({wording.SEALED})" if keeper.sealed else ""
    return f"{_bold(keeper.name)}, {wording.span(keeper.began, keeper.last)}{sealed}"


def _keeper(volume: Volume, level: int) -> Iterator[str]:
    yield f"*{escape_line(volume.game)}{DOT}{wording.span(volume.began, volume.last)}*"
    if volume.sealed:
        yield wording.SEALED_NOTE
        return
    yield _heading(level, wording.CHARACTER)
    yield _list(f"{_bold(label + ':')} {escape_line(fact)}" for label, fact in volume.character)
    if volume.marks:
        yield _heading(level, wording.MARKS)
    yield _list(
        f"**{wording.MARK_NAMES[mark].capitalize()}** ({meaning}): {escape_line(', '.join(rules))}"
        for mark, meaning in wording.MARK_MEANINGS.items()
        if (rules := [rule for rule, drawn in volume.marks if drawn == mark])
    )
    yield from _cast(volume, level)
    for leaf in volume.leaves:
        yield from _leaf(leaf, level, scenes=True)


def _cast(volume: Volume, level: int) -> Iterator[str]:
    if volume.cast:
        yield _heading(level, wording.CAST)
        yield _list(
            f"{_bold(entry.name)} ({escape_line(wording.cast_kind(entry.kind, entry.lost))})"
            + (f": {escape_line(entry.about)}" if entry.about else "")
            for entry in volume.cast
        )


def _meetings(volume: Volume, level: int) -> Iterator[str]:
    met = [leaf for leaf in volume.leaves if leaf.scenes]
    if met:
        yield _heading(level, volume.scenes_heading)
    for leaf in met:
        yield _bold(leaf.heading)
        yield from map(_quote, leaf.scenes)


def _leaf(leaf: Leaf, level: int, *, scenes: bool) -> Iterator[str]:
    yield _heading(level, DOT.join(filter(None, (leaf.heading, wording.weekday(leaf.date), leaf.mood))))
    yield DOT.join(f"**{wording.card(card)}** {escape_line(part)}".rstrip() for card, part in leaf.cards)
    yield escape(leaf.story)
    if leaf.photos:
        yield f"*{wording.photos_elsewhere(len(leaf.photos))}*"
    if scenes:
        yield from map(_quote, leaf.scenes)
    yield DOT.join(f"{escape_line(wording.dice(label))} {_bold(faces)}" for label, _, faces in leaf.dice if faces)
    yield _list(map(escape_line, leaf.changes))
    yield DOT.join(f"{escape_line(name)} {_bold(score)}" for name, score in leaf.scores)


def _heading(level: int, text: str) -> str:
    return f"{'#' * level} {escape_line(text)}"


def _bold(text: str) -> str:
    line = escape_line(text)
    return line and f"**{line}**"


def _quote(scene: str) -> str:
    """Readers take a paragraph's direction from its first letter, which here may be a name's."""
    text = "\N{LEFT-TO-RIGHT MARK}" * runs_right_to_left(scene) + scene
    return "\n".join(f"> {line}" if line else ">" for line in escape(text).split("\n"))


def _list(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def _table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    cells = [[escape_line(cell) for cell in row] for row in (columns, *rows)]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in cells)


def _document(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"
