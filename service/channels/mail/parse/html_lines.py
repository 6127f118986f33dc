"""HTML as the lines that its writer saw.

It is read as a stream of tags, because building a tree takes time that grows with the square of the nesting.
"""

import re
from collections import Counter
from dataclasses import dataclass
from html import unescape
from html.parser import HTMLParser
from itertools import groupby
from urllib.parse import unquote

from service.channels.mail.parse.lines import Line, quote_depth

_PARAGRAPHS = {"p", "h1", "h2", "h3", "h4", "h5", "h6"}
BLOCKS = _PARAGRAPHS | {
    *("address", "article", "aside", "blockquote", "caption", "center", "dd", "div", "dl", "dt", "figcaption"),
    *("figure", "footer", "header", "hr", "li", "main", "ol", "pre", "section", "table", "tr", "ul"),
}
_EMPTY = {"area", "base", "br", "col", "hr", "img", "input", "link", "meta", "wbr"}
_UNSEEN = {"script", "style", "title", "xml"}
_SPACES = re.compile(r"[ \t\n\f]+")
_NO_MARGIN = re.compile(r"\bmso(?:normal|plaintext|nospacing|list)|margin(?:-bottom)?: ?0(?:[a-z]{2})? ?(?:;|$)")
_KEEPS_SPACES = re.compile(r"white-space: ?(?:pre|break-spaces)")
_STRUCK = {"s", "strike", "del"}
_LINK = re.compile(r"(?:https?://|ftp://|mailto:)(?:www\.)?([^\s<>]++)", re.IGNORECASE)
_SIGNATURE_FOLLOWS = "linebreakatbeginningofsignature"
_ZOHO_SIGNATURE = "zm-_id_-sgn"


@dataclass(slots=True)
class _Element:
    tag: str = ""
    depth: int = 0
    signature: bool = False
    keeps_spaces: bool = False
    unseen: bool = False
    struck: bool = False
    link: str = ""
    link_from: int = 0
    """How many pieces its line had when the link began."""
    spaced: bool = False
    """A blank line shows above and below it."""
    number: int = 1
    """Of its next item, if it is a numbered list."""


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[Line] = []
        self._open = [_Element()]
        self._open_tags: Counter[str] = Counter()
        self._pieces: list[str] = []
        self._struck: set[int] = set()
        self._images: list[str] = []
        self._bullet = ""
        self._in_signature = True
        self._signature_follows = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        names = f"{given.get('class', '')} {given.get('id', '')}".lower()
        style = given.get("style", "").lower()
        if tag in {"p", "li"} and self._open[-1].tag == tag:
            self.handle_endtag(tag)
        spaced = tag in _PARAGRAPHS and not _NO_MARGIN.search(f"{names} {style}")
        if tag == "br" or tag in BLOCKS:
            self.end_line(even_if_empty=tag == "br", spaced=spaced)
        parent = self._open[-1]
        if tag == "img":
            self._image(given, names)
        elif tag in {"td", "th"}:
            self.handle_data(" ")
        elif tag == "li":
            self._bullet = f"{parent.number}. " if parent.tag == "ol" else "- "
            parent.number += 1
        if tag in _EMPTY:
            self._signature_follows |= _SIGNATURE_FOLLOWS in names
            return
        self._open_tags[tag] += 1
        self._open.append(
            _Element(
                tag,
                depth=parent.depth + (tag == "blockquote"),
                signature=parent.signature
                or self._signature_follows
                or "signature" in names
                or _ZOHO_SIGNATURE in names,
                keeps_spaces=parent.keeps_spaces or tag == "pre" or bool(_KEEPS_SPACES.search(style)),
                unseen=parent.unseen or tag in _UNSEEN,
                struck=parent.struck or tag in _STRUCK or "line-through" in style,
                link=(given.get("originalsrc") or given.get("href", "")).strip() if tag == "a" else "",
                link_from=len(self._pieces),
                spaced=spaced,
                number=int(start) if (start := given.get("start", "")[:9]).isdecimal() else 1,
            )
        )
        self._signature_follows = False

    def handle_endtag(self, tag: str) -> None:
        while self._open_tags[tag]:
            element = self._open[-1]
            if element.tag in BLOCKS:
                self.end_line(spaced=element.spaced)
            elif element.link:
                self._show_address(element)
            self._open_tags[self._open.pop().tag] -= 1
            if element.tag == tag:
                break

    def handle_data(self, data: str) -> None:
        element = self._open[-1]
        if element.unseen:
            return
        if element.keeps_spaces:
            *whole, data = data.replace(" ", "\xa0").split("\n")
            for row in whole:
                self._write(row)
                self.end_line(even_if_empty=True)
        else:
            data = _SPACES.sub(" ", data)
        self._write(data)

    def _show_address(self, element: _Element) -> None:
        """After a link's words, as plain text has it. Words that are the address need nothing more."""
        words = "".join(self._pieces[element.link_from :]).strip()
        link = element.link.replace(" ", "%20")
        if (
            words
            and (found := _LINK.fullmatch(link))
            and unquote(found[1]).rstrip("/").lower() not in unquote(words).lower()
        ):
            self._write(f" <{link}>" + " " * self._pieces[-1].endswith(" "))

    def _image(self, given: dict[str, str], names: str) -> None:
        alt = given.get("alt", "")
        if alt and ("data-emoji" in given or "emoji" in names or "goomoji" in given):
            self._write(alt)
        elif source := given.get("src"):
            self._images.append(source)
            self._in_signature &= self._open[-1].signature

    def _write(self, text: str) -> None:
        text = text.replace("\ufeff", "")
        if not self._pieces or self._pieces[-1].endswith(" "):
            text = text.lstrip(" ")
        if text:
            if self._open[-1].struck:
                self._struck.add(len(self._pieces))
            self._pieces.append(text)
        if text.strip():
            self._in_signature &= self._open[-1].signature
            self._signature_follows = False

    def end_line(self, even_if_empty: bool = False, spaced: bool = False) -> None:
        depth = self._open[-1].depth
        if self._pieces or self._images:
            text = self._bullet + self._text().replace("\xa0", " ")
            signature = self._in_signature and bool(text.strip() or self._images)
            self.lines.append(Line(text, depth + quote_depth(text), signature, images=tuple(self._images)))
            self._pieces = []
            self._struck = set()
            self._images = []
            self._bullet = ""
            self._in_signature = True
        elif even_if_empty:
            self._blank(depth)
        if spaced:
            self._blank(depth)

    def _text(self) -> str:
        if not self._struck:
            return "".join(self._pieces)
        runs = groupby(enumerate(self._pieces), lambda numbered: numbered[0] in self._struck)
        return "".join(_marked("".join(piece for _, piece in run), struck) for struck, run in runs)

    def _blank(self, depth: int) -> None:
        if self.lines and self.lines[-1] != (blank := Line(depth=depth)):
            self.lines.append(blank)


def _marked(text: str, struck: bool) -> str:
    return text.replace(words, f"~~{words}~~", 1) if struck and (words := text.strip()) else text


def from_html(html: str) -> list[Line]:
    reader = _Reader()
    # Word's `<![if ...]>` and its like can be errors to the parser. As processing instructions they are passed over.
    reader.feed(html.replace("<![", "<?[") + "\n")
    # What follows a tag that never ends is kept as text. `close` would rescan it once for each `<`.
    line, column = reader.getpos()
    unread = "".join(html.split("\n", line - 1)[line - 1 :])[column:]
    reader.handle_data(unescape(unread))
    reader.end_line()
    return reader.lines
