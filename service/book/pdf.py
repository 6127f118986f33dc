"""The book as an A5 PDF, set by Typst."""

import json
import re
import unicodedata
from dataclasses import astuple
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import typst

from service.book import chapters, fonts, pdf_photos
from service.book.chapters import Chapter, Part
from service.book.model import Book, Leaf
from templates.book import wording
from templates.book.document import runs_right_to_left
from templates.markup import paragraphs, printable

_CHAPTERS_WITHOUT_CONTENTS = 8
_UNSET = re.compile(r'the text `"(.+?)"` could not be displayed')
_RUST_ESCAPE = re.compile(r"\\u\{(\w+)\}")
# Typst lets a long word run off the paper. Thai, CJK and emoji need no help: they break without spaces.
_LONG_WORD = re.compile(r"[^ \n\u0e00-\u0eff\u2e80-\ud7ff\uff00-\uffef\U0001f000-\U0003ffff]{30,}")
_PIECE = re.compile(r".{6}(?=[\w\xa0!-~])|.{12}")


class MissingFonts(Exception):
    """The book holds characters that no installed font has. The message says which, and what to install."""


def write(book: Book, out: BinaryIO, *, substitute: bool = False) -> None:
    """With `substitute`, a character that no font has is printed as its name or number, and the title page says so."""
    photos = chapters.photos(book)
    with TemporaryDirectory() as folder:
        for name, svg in chapters.drawings(book).items():
            Path(folder, f"{name}.svg").write_bytes(svg.encode())
        for name in photos:
            Path(folder, name).write_bytes(pdf_photos.placeholder(name))
        layout = Path(folder, "book.typ")
        layout.write_bytes(files("templates.book").joinpath("book.typ").read_bytes())
        pdf_photos.write(_typeset(book, layout, substitute), photos, out)


def _typeset(book: Book, layout: Path, substitute: bool) -> bytes:
    installed = typst.Fonts()
    content = _book(book)
    missing: set[str] = set()
    while True:
        layout.with_suffix(".json").write_bytes(_json(book, content, missing).encode())
        try:
            # PDF/A is made for keeping, and it refuses to print a blank where a glyph should be.
            return typst.compile(layout, font_paths=installed, pdf_standards=["a-2b"])
        except typst.TypstError as error:
            unset = _unset(error) - missing
            if not unset:
                raise
        missing |= unset
        if not substitute:
            raise MissingFonts(wording.fonts_missing(fonts.needs(missing)))
        _forget(installed)


def _unset(error: typst.TypstError) -> set[str]:
    """The characters that Typst found no glyph for. It reports each together with its joiners, which need none."""
    text = _RUST_ESCAPE.sub(lambda match: chr(int(match[1], 16)), "".join(_UNSET.findall(error.diagnostic)))
    characters = {character for character in text if not character.isascii()}
    return {one for one in characters if unicodedata.category(one) != "Cf" and one not in "\ufe0e\ufe0f"} or characters


def _forget(installed: typst.Fonts) -> None:
    """Typst holds a failed layout, over 100 MB for a year, until ten more documents have been set."""
    for _ in range(10):
        typst.compile(b"", font_paths=installed)


def _json(book: Book, content: dict[str, Any], missing: set[str]) -> str:
    stand_ins = {ord(character): fonts.stand_in(character) for character in missing}

    def fit(value: Any) -> Any:
        if isinstance(value, str):
            text = printable(value).translate(stand_ins)
            return _LONG_WORD.sub(lambda word: _PIECE.sub("\\g<0>\u200b", word[0]), text)
        if isinstance(value, dict):
            return {key: fit(item) for key, item in value.items()}
        return list(map(fit, value)) if isinstance(value, list | tuple) else value

    fitted = fit(content)
    fitted |= {
        "name": chapters.title(book.title),
        "fonts": fonts.families(json.dumps(fitted, ensure_ascii=False)),
        "note": wording.stand_ins(fonts.needs(missing)) if missing else "",
    }
    return json.dumps(fitted, ensure_ascii=False)


def _book(book: Book) -> dict[str, Any]:
    parts = chapters.parts(book)
    return {
        "title": chapters.title(book.title),
        "dates": chapters.dates(book),
        "parts": [_part(part) for part in parts],
        "has_contents": len(parts) > 1 or sum(len(part.chapters) for part in parts) > _CHAPTERS_WITHOUT_CONTENTS,
        "unfiled": [(wording.weekday(day), _prose(text)) for day, text in book.unfiled],
        "words": {
            "imprint": wording.IMPRINT,
            "joker": wording.JOKER,
            "contents": wording.CONTENTS,
            "continued": wording.CONTINUED,
            "unfiled": wording.UNFILED,
            "legend": [(wording.MARK_NAMES[mark], mark, meaning) for mark, meaning in wording.MARK_MEANINGS.items()],
        },
    }


def _part(part: Part) -> dict[str, Any]:
    volume = part.volume
    if part.keepers:
        keepers = [
            (keeper.name, wording.span(keeper.began, keeper.last), wording.SEALED_NOTE if keeper.sealed else "")
            for keeper in part.keepers
        ]
        return {"title": part.title, "keepers": keepers}
    return {
        "title": part.title,
        "byline": part.byline,
        "dates": f"{volume.game} · {part.dates}",
        "facts": volume.opening,
        "chapters": [_chapter(chapter) for chapter in part.chapters],
        "closing": wording.fates(volume.ended),
        "fates": [astuple(fate) for fate in volume.fates],
        "sheet": volume.sheet,
        "score_key": wording.score_key(volume.sheet),
        "marks": [(suit.capitalize(), rules) for suit, rules in chapters.marks(volume).items()],
    }


def _chapter(chapter: Chapter) -> dict[str, Any]:
    return {
        "title": chapter.title,
        "dates": chapter.dates,
        "reflections": [(question, _prose(answer)) for question, answer in chapter.reflections],
        "leaves": [_leaf(leaf) for leaf in chapter.leaves],
    }


def _leaf(leaf: Leaf) -> dict[str, Any]:
    return {
        "heading": leaf.heading,
        "date": wording.entry_date(leaf.date),
        "questions": leaf.questions,
        "mood": leaf.mood,
        "cards": [(f"card-{card}.svg", wording.card_name(card), part) for card, part in leaf.cards],
        "story": _prose(leaf.story),
        "photos": [
            (chapters.photo_file(photo.id), wording.photo(number, leaf.heading), photo.width / photo.height)
            for number, photo in enumerate(leaf.photos, 1)
        ],
        "scenes": [_prose(scene, is_ours=True) for scene in leaf.scenes],
        "dice": [
            (label, [(f"die-{colour}-{face}.svg", face) for face in faces.split()])
            for label, colour, faces in leaf.dice
            if faces
        ],
        "changes": leaf.changes,
        "scores": leaf.scores,
    }


def _prose(text: str, *, is_ours: bool = False) -> list[tuple[str, bool]]:
    """Each paragraph, and whether it runs right to left. Our sentences never do, whatever name they begin with."""
    return [(part, not is_ours and runs_right_to_left(part)) for part in map("\n".join, paragraphs(text))]
