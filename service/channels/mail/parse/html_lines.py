"""HTML as the lines that its writer saw."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby
from urllib.parse import unquote

from service.channels.mail.parse import html_tags
from service.channels.mail.parse.html_tags import Tag
from service.channels.mail.parse.lines import Line, quote_depth

_SPACES = re.compile(r"[ \t\n\f]{2,}|[\t\n\f]")
_PIECES_OF_AN_ADDRESS = 50
"""Clients break a long one up with `<wbr>`."""
_LINK = re.compile(r"(?:https?://|ftp://|mailto:)(?:www\.)?([^\s<>]++)", re.IGNORECASE)


@dataclass(slots=True)
class _Element:
    """An open tag, with what it has from those around it."""

    tag: Tag
    depth: int = 0
    signature: bool = False
    keeps_spaces: bool = False
    unseen: bool = False
    struck: bool = False
    begins_at: int = 0
    """How many pieces its line had before it."""
    items: int = 0


class _Reader:
    def __init__(self) -> None:
        self.lines: list[Line] = []
        self._open = [_Element(Tag(""))]
        self._open_names: defaultdict[str, int] = defaultdict(int)
        self._pieces: list[str] = []
        self._struck: set[int] = set()
        self._images: list[str] = []
        self._bullet = ""
        self._in_signature = True
        self._signature_follows = False

    def start(self, tag: Tag) -> None:
        name = tag.name
        if name in ("p", "li") and self._open[-1].tag.name == name:
            self.end(name)
        if name == "br":
            self.end_line(even_if_empty=True)
        elif tag.block:
            self.end_line(False, tag.spaced)
        parent = self._open[-1]
        if tag.emoji:
            self._write(tag.emoji)
        elif tag.picture:
            self._images.append(tag.picture)
            self._in_signature &= parent.signature
        elif name in ("td", "th"):
            self.text(" ")
        elif name == "li":
            self._bullet = f"{parent.tag.first_number + parent.items}. " if parent.tag.name == "ol" else "- "
            parent.items += 1
        if not tag.opens:
            self._signature_follows |= tag.signature_follows
            return
        self._open_names[name] += 1
        self._open.append(
            _Element(
                tag,
                parent.depth + (name == "blockquote"),
                parent.signature or tag.signature or self._signature_follows,
                parent.keeps_spaces or tag.keeps_spaces,
                parent.unseen or tag.unseen,
                parent.struck or tag.struck,
                len(self._pieces),
            )
        )
        self._signature_follows = False

    def end(self, name: str) -> None:
        while self._open_names[name]:
            tag = self._open[-1].tag
            if tag.block:
                self.end_line(False, tag.spaced)
            elif tag.link:
                self._show_address(self._open[-1])
            self._open.pop()
            self._open_names[tag.name] -= 1
            if tag.name == name:
                break

    def text(self, text: str) -> None:
        element = self._open[-1]
        if element.unseen:
            return
        if element.keeps_spaces:
            *whole, text = text.replace(" ", "\xa0").split("\n")
            for row in whole:
                self._write(row)
                self.end_line(even_if_empty=True)
            self._write(text)
        elif self._pieces or text.strip(" \n"):
            self._write(_SPACES.sub(" ", text) if "  " in text or not text.isprintable() else text)

    def _show_address(self, element: _Element) -> None:
        """After a link's words, as plain text has it. Words that are the address need nothing more."""
        words = "".join(self._pieces[element.begins_at : element.begins_at + _PIECES_OF_AN_ADDRESS]).strip()
        link = element.tag.link.replace(" ", "%20")
        found = _LINK.fullmatch(link)
        if words and found and (len(found[1]) > 3 * len(words) or _bare(found[1]) not in _bare(words)):
            self._write(f" <{link}>" + " " * self._pieces[-1].endswith(" "))

    def _write(self, text: str) -> None:
        text = text.replace("\ufeff", "")
        element = self._open[-1]
        if not self._pieces or self._pieces[-1].endswith(" "):
            text = text.lstrip(" ")
        if not text:
            return
        if element.struck:
            self._struck.add(len(self._pieces))
        self._pieces.append(text)
        if not text.isspace():
            self._in_signature &= element.signature
            self._signature_follows = False

    def end_line(self, even_if_empty: bool = False, spaced: bool = False) -> None:
        if self._pieces or self._images:
            text = self._bullet + self._joined().replace("\xa0", " ")
            signature = self._in_signature and bool(text.strip() or self._images)
            self.lines.append(Line(text, self._open[-1].depth + quote_depth(text), signature, False, (*self._images,)))
            self._pieces = []
            self._struck.clear()
            self._images = []
            self._bullet = ""
            self._in_signature = True
        elif even_if_empty:
            self._blank()
        if spaced:
            self._blank()

    def _joined(self) -> str:
        if not self._struck:
            return "".join(self._pieces)
        runs = groupby(enumerate(self._pieces), lambda numbered: numbered[0] in self._struck)
        return "".join(_marked("".join(piece for _, piece in run), struck) for struck, run in runs)

    def _blank(self) -> None:
        depth = self._open[-1].depth
        if self.lines and ((last := self.lines[-1]).text or last.images or last.depth != depth):
            self.lines.append(Line("", depth))


def _bare(address: str) -> str:
    return unquote(address).rstrip("/").lower()


def _marked(text: str, struck: bool) -> str:
    return text.replace(words, f"~~{words}~~", 1) if struck and (words := text.strip()) else text


def from_html(html: str) -> list[Line]:
    reader = _Reader()
    for text, tag in html_tags.stream(html):
        if text:
            reader.text(text)
        if not tag:
            continue
        if tag.opens or not tag.closes:
            reader.start(tag)
        if tag.closes:
            reader.end(tag.name)
    reader.end_line()
    return reader.lines
