"""The book and the weekly digest as documents of rows, which are Markdown in a file and HTML in a mail."""

from collections.abc import Collection, Iterable, Iterator
from itertools import chain

from service.book import chapters
from service.book.chapters import Part
from service.book.model import Book, Leaf, Volume, Week
from templates.book import document, wording
from templates.book.document import DOT, Row


def book(book: Book) -> str:
    return document.markdown(book_rows(book))


def book_rows(book: Book) -> tuple[Row, ...]:
    rows = [_heading(1, book.title)]
    parts = chapters.parts(book)
    for part in parts:
        if len(parts) > 1:
            rows.append(_heading(2, part.title))
        rows += _keepers(part) if part.keepers else _part(part, 3 if len(parts) > 1 else 2)
    if book.unfiled:
        rows.append(_heading(2, wording.UNFILED))
    for day, text in book.unfiled:
        rows += [("aside", wording.weekday(day)), ("prose", text)]
    return _filled(rows)


def week_rows(week: Week, how_to_answer: str, photos: Collection[int] = ()) -> tuple[Row, ...]:
    """`photos` are the ids of those that go with it."""
    rows = [_heading(1, week.title), ("aside", wording.span(week.first, week.last)), ("text", " ".join(week.changes))]
    if week.question:
        rows += [("ask", week.question), ("aside", how_to_answer)]
    several = len(week.volumes) > 1
    level = 3 if several else 2
    for volume, shifts in zip(week.volumes, week.shifts, strict=True):
        if several:
            rows.append(_heading(2, volume.name))
        for leaf in volume.leaves:
            rows += _leaf(leaf, level, photos, scenes=False)
            if leaf is volume.leaves[0]:
                rows.append(("aside", wording.score_key(leaf.scores)))
        rows += _meetings(volume, level)
        if shifts:
            rows += [_heading(level, wording.SHIFTS), _row("table", [("3", *wording.SHIFT_COLUMNS), *shifts])]
        rows += _cast(volume, level)
    return _filled(rows)


def _keepers(part: Part) -> Iterator[Row]:
    tenures = [
        (keeper.name, wording.span(keeper.began, keeper.last) + f" ({wording.SEALED})" * keeper.sealed)
        for keeper in part.keepers
    ]
    yield _row("terms", tenures)


def _part(part: Part, level: int) -> Iterator[Row]:
    volume = part.volume
    yield "aside", DOT.join(filter(None, (part.byline, volume.game, part.dates)))
    if volume.sealed:
        yield "text", wording.SEALED_NOTE
    yield _row("terms", ((f"{label}:", fact) for label, fact in volume.opening))
    for chapter in part.chapters:
        yield _heading(level, chapter.title + DOT + chapter.dates)
        for question, answer in chapter.reflections:
            yield from (("question", question), ("prose", answer))
        for leaf in chapter.leaves:
            yield from _leaf(leaf, level + 1, (), scenes=True)
    if volume.fates:
        yield from _closing(volume, level)


def _closing(volume: Volume, level: int) -> Iterator[Row]:
    yield _heading(level, wording.fates(volume.ended))
    fates = (
        (fate.name, f"({fate.about}) " * bool(fate.about) + fate.fate + f" “{fate.last_words}”" * bool(fate.last_words))
        for fate in volume.fates
    )
    yield _row("terms", fates)
    yield _row("figures", volume.sheet)
    marks = (
        (wording.MARK_NAMES[mark].capitalize(), f"({meaning}): {', '.join(rules)}")
        for mark, meaning in wording.MARK_MEANINGS.items()
        if (rules := [rule for rule, drawn in volume.marks if drawn == mark])
    )
    yield _row("terms", marks)


def _cast(volume: Volume, level: int) -> Iterator[Row]:
    if volume.cast:
        yield _heading(level, wording.CAST)
        entries = (
            (one.name, f"({wording.cast_kind(one.kind, one.lost, one.gone)})" + f": {one.about}" * bool(one.about))
            for one in volume.cast
        )
        yield _row("terms", entries)


def _meetings(volume: Volume, level: int) -> Iterator[Row]:
    met = [leaf for leaf in volume.leaves if leaf.scenes]
    if met:
        yield _heading(level, volume.scenes_heading)
    for leaf in met:
        yield "aside", leaf.heading
        yield from (("scene", scene) for scene in leaf.scenes)


def _leaf(leaf: Leaf, level: int, photos: Collection[int], *, scenes: bool) -> list[Row]:
    heading = DOT.join(filter(None, (leaf.heading, wording.entry_date(leaf.date), leaf.mood)))
    rows = [_heading(level, heading), _row("cards", leaf.cards)]
    if leaf.story:
        rows += [("question", " ".join(leaf.questions)), ("prose", leaf.story)]
    shown = [(number, photo.id) for number, photo in enumerate(leaf.photos, 1) if photo.id in photos]
    rows += [("photo", chapters.photo_file(photo), wording.photo(number, leaf.heading)) for number, photo in shown]
    if elsewhere := len(leaf.photos) - len(shown):
        rows.append(("aside", wording.photos_elsewhere(elsewhere)))
    if scenes:
        rows += [("scene", scene) for scene in leaf.scenes]
    dice = [(wording.dice(label), faces) for label, _, faces in leaf.dice if faces]
    return [*rows, _row("figures", dice), ("list", *leaf.changes), _row("figures", leaf.scores)]


def _heading(level: int, text: str) -> Row:
    return "heading", str(level), text


def _row(kind: str, groups: Iterable[Iterable[str]]) -> Row:
    return kind, *chain.from_iterable(groups)


def _filled(rows: Iterable[Row]) -> tuple[Row, ...]:
    return tuple([row for row in rows if any(row[1:])])
