"""HTML as a stream of text and tags, in time that grows only with its length.

A parser that builds a tree takes the square of the nesting, and the standard library's costs more than all the rest of
a turn. Most of a reply is our own quoted mail, whose tags are the same for everyone, so each is read only once.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from html import unescape
from itertools import zip_longest

_PARAGRAPHS = {"p", "h1", "h2", "h3", "h4", "h5", "h6"}
BLOCKS = _PARAGRAPHS | {
    *("address", "article", "aside", "blockquote", "caption", "center", "dd", "div", "dl", "dt", "figcaption"),
    *("figure", "footer", "header", "hr", "li", "main", "ol", "pre", "section", "table", "tr", "ul"),
}
_EMPTY = {"area", "base", "br", "col", "hr", "img", "input", "link", "meta", "wbr"}
_UNSEEN = {"title", "xml"}
_STRUCK = {"s", "strike", "del"}
_NO_MARGIN = re.compile(r"\bmso(?:normal|plaintext|nospacing|list)|margin(?:-bottom)?: ?0(?:[a-z]{2})? ?(?:;|$)")
_KEEPS_SPACES = re.compile(r"white-space: ?(?:pre|break-spaces)")
_SIGNATURE_FOLLOWS = "linebreakatbeginningofsignature"
_ZOHO_SIGNATURE = "zm-_id_-sgn"
_LONGEST_REMEMBERED = 400
_LONGEST_SIGN = 20
"""A text so short, such as the pip of a card, comes again and again."""

# Each of these matches once it has begun, at the end of the text if not before, so nothing is scanned twice.
_MARKUP = re.compile(
    r"""(<(?:
        !--.*?(?:-->|\Z)
        |(?:script|style)(?=[\s>]).*?(?:</(?:script|style)\s*+>|\Z)
        |/?[a-z](?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?+)*+(?:>|\Z)
        |[!?][^>]*+(?:>|\Z)
    ))""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_NAME = re.compile(r"<(/?)([a-z][^\s/>]*+)", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""([^\s/>=]++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s>]*+)))?""")


@dataclass(frozen=True, slots=True)
class Tag:
    """What a tag means for the words around it."""

    name: str
    opens: bool = False
    closes: bool = False
    """A tag such as `<br>` does neither, and one such as `<p/>` both."""
    block: bool = False
    spaced: bool = False
    """A blank line shows above and below it."""
    signature: bool = False
    signature_follows: bool = False
    keeps_spaces: bool = False
    unseen: bool = False
    struck: bool = False
    first_number: int = 1
    link: str = ""
    picture: str = ""
    emoji: str = ""


def stream(html: str) -> Iterator[tuple[str, Tag | None]]:
    """Each run of text, with the tag that follows it. What follows a tag that never ends is text."""
    *pieces, last = _MARKUP.split(html)
    if pieces and not last and not pieces[-1].endswith("-->" if pieces[-1].startswith("<!--") else ">"):
        *pieces, before, last = pieces
        last = before + last
    runs = (*pieces[::2], last)
    texts = [_unescaped(text) if len(text) <= _LONGEST_SIGN else unescape(text) for text in runs]
    tags = [_remembered(markup) if len(markup) <= _LONGEST_REMEMBERED else _tag(markup) for markup in pieces[1::2]]
    return zip_longest(texts, tags)


def sources_as_written(html: str) -> Iterator[str]:
    """Each picture's address, with its character references left in."""
    for markup in _MARKUP.findall(html):
        if (opening := _NAME.match(markup)) and opening[0].lower() == "<img":
            attributes = _ATTRIBUTE.findall(markup, opening.end())
            yield from ("".join(value) for key, *value in attributes if key.lower() == "src")


def _tag(markup: str) -> Tag | None:
    if not (opening := _NAME.match(markup)) or (name := opening[2].lower()) in ("script", "style"):
        return None
    if opening[1]:
        return Tag(name, closes=True)
    given = {key.lower(): unescape("".join(value)) for key, *value in _ATTRIBUTE.findall(markup, opening.end())}
    names = f"{given.get('class', '')} {given.get('id', '')}".lower()
    style = given.get("style", "").lower()
    is_emoji = name == "img" and ("data-emoji" in given or "emoji" in names or "goomoji" in given)
    return Tag(
        name,
        opens=name not in _EMPTY,
        closes=name not in _EMPTY and markup.endswith("/>") and not given.get("href", "").endswith("/"),
        block=name in BLOCKS,
        spaced=name in _PARAGRAPHS and not _NO_MARGIN.search(f"{names} {style}"),
        signature="signature" in names or _ZOHO_SIGNATURE in names,
        signature_follows=_SIGNATURE_FOLLOWS in names,
        keeps_spaces=name == "pre" or bool(_KEEPS_SPACES.search(style)),
        unseen=name in _UNSEEN,
        struck=name in _STRUCK or "line-through" in style,
        first_number=int(start) if (start := given.get("start", "")[:9]).isdecimal() else 1,
        link=(given.get("originalsrc") or given.get("href", "")).strip() if name == "a" else "",
        picture=given.get("src", "") if name == "img" else "",
        emoji=given.get("alt", "") if is_emoji else "",
    )


_remembered = lru_cache(maxsize=512)(_tag)
_unescaped = lru_cache(maxsize=256)(unescape)
