"""Players' words into Markdown, and our Markdown into HTML, with the words staying text all the way."""

import html
import re
from functools import lru_cache
from xml.etree.ElementTree import Element, SubElement

from markdown import Markdown
from markdown.treeprocessors import Treeprocessor

_NEWLINE = re.compile(r"\r\n?|[\v\f\x85\u2028\u2029]")
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_BLANK_LINES = re.compile(r"\n{2,}")

_INLINE = r"""
      [`\[]
    | \\(?![^\W_])
    | (?<![ ])\* | \*(?![ ])
    | (?<![^\W_])_ | _(?![^\W_])
    | <(?=[A-Za-z/!?%]|[^\s<>]*@)       # a tag or an address, but not <3
    | &(?=\#|\w+;)
    | (?<!\w)\#(?![\d ])                # Obsidian's tag
    | (?<!\S)\^(?=[\w-]+$)              # Obsidian's block name
    | (?<=%)% | (?<==)=                 # Obsidian's comment and highlight
    | (?<=\S)~ | ~(?=~)                 # whatever could close a strike-through
    | (?<=\S)\$(?!\d) | \$(?=\$)        # whatever could close a formula, so prices are left alone
    | ^[>\#] | ^[-+](?=\s|$)
    | ^[-=|:](?=[-=|:\s]*$)             # a rule, or what would make the line above a heading or a table
    | ^\s                               # an indent
"""
_IN_PARAGRAPH = re.compile(_INLINE, re.VERBOSE)
_MARKS = "`[\\*_<&#^%=~$|"
_MAY_BE_MARKUP = re.compile(f"[{re.escape(_MARKS)}]")
_IN_LINE = re.compile(_INLINE + r"| [|\#*~]", re.VERBOSE)
_ADDRESS = re.compile(r":(?=//)|(?<=www)\.", re.IGNORECASE)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?=\s|$)")
# Python-Markdown honours a backslash before these alone. The rest become entities, which every reader honours.
_BACKSLASHED = "\\`*_[>#+-"
_ENTITIES = {"<": "&lt;", "&": "&amp;", "\xa0": "&nbsp;"}


def printable(text: str) -> str:
    """The text with one kind of newline, and without the control characters that XML and print cannot hold."""
    return _UNPRINTABLE.sub("", _NEWLINE.sub("\n", text))


def paragraphs(text: str) -> list[list[str]]:
    """The printable lines of each paragraph, indented with spaces that no layout collapses."""
    if parts := _plain_paragraphs(text):
        return [[part] for part in parts]
    lines = []
    for line in printable(text).split("\n"):
        line = line.rstrip().expandtabs(4)
        words = line.lstrip(" ")
        lines.append("\xa0" * (len(line) - len(words)) + words)
    return [part.split("\n") for part in _BLANK_LINES.split("\n".join(lines).strip("\n")) if part]


def _plain_paragraphs(text: str) -> list[str]:
    """Empty unless each is one printable line with no space around it, as nearly all are."""
    parts = text.split("\n\n")
    for part in parts:
        if not (part and part.isprintable() and part == part.strip()):
            return []
    return parts


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def escape(text: str) -> str:
    """Markdown that shows the text as typed in Python-Markdown, on GitHub and in Obsidian."""
    # Looking for each mark in turn is many times quicker than a pattern.
    has_marks = any(map(text.__contains__, _MARKS))
    if not has_marks and (parts := _plain_paragraphs(text)) and all(map(_opens_plainly, parts)):
        return text
    return "\n\n".join("  \n".join(_escape(line, _IN_PARAGRAPH) for line in lines) for lines in paragraphs(text))


@lru_cache(maxsize=4096)
def escape_line(text: str) -> str:
    """As `escape`, on one line, for a heading, a list item or a table's cell."""
    return _escape(one_line(text), _IN_LINE)


def _opens_plainly(line: str) -> bool:
    return line[:1].isalpha() or line.startswith(("(", "“", '"'))


def _escape(line: str, special: re.Pattern[str]) -> str:
    if _opens_plainly(line) and not _MAY_BE_MARKUP.search(line):
        return line
    line = _LIST_NUMBER.sub(r"\1\\\2", special.sub(_literal, line))
    return " ".join(map(_unlinked, line.split(" "))) if _ADDRESS.search(line) else line


def _unlinked(word: str) -> str:
    """GitHub makes a link of a bare web address, and would show any escapes inside it."""
    return _ADDRESS.sub(_literal, word) if "\\" in word or ";" in word else word


def _literal(match: re.Match[str]) -> str:
    character = match[0]
    return "\\" + character if character in _BACKSLASHED else _ENTITIES.get(character, f"&#{ord(character)};")


_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")
_ENTITY = re.compile(r"&#\d{2,3};")
_NESTED = re.compile(r"^( *(?:> *|(?:[-+*]|\d+\.) +))(>|[-+*](?= )|\d(?=\d*\. ))", re.MULTILINE)
_SPAN = re.compile(r"\*\*(?P<strong>[^*\s][^*\n]*)\*\*|\*(?P<em>[^*\s][^*\n]*)\*|(?P<br>  \n)")


class _Spans(Treeprocessor):
    """Bold, italics and line breaks in one pass. The stock inline parser takes quadratic time over a long paragraph."""

    def run(self, root: Element) -> None:
        for block in list(root.iter()):
            text = block.text or ""
            spans = list(_SPAN.finditer(text))
            starts = [span.start() for span in spans] + [len(text)]
            block.text = text[: starts[0]]
            children = list(block)
            del block[:]
            for span, end in zip(spans, starts[1:], strict=True):
                child = SubElement(block, str(span.lastgroup))
                child.text = span["strong"] or span["em"]
                child.tail = text[span.end() : end]
            block.extend(children)


def to_html(markdown: str) -> str:
    """Headings, paragraphs, flat lists, quotes, rules, tables, bold and italics. Anything else is shown as text."""
    parser = Markdown(extensions=["tables"], output_format="html")
    parser.preprocessors.deregister("html_block")
    for name in ("indent", "code", "setextheader", "reference"):
        parser.parser.blockprocessors.deregister(name)
    parser.treeprocessors.register(_Spans(parser), "inline", 20)
    # As entities, escaped characters pass through the parser untouched.
    text = _ESCAPED.sub(lambda match: f"&#{ord(match[1])};", markdown)
    text = _NESTED.sub(lambda match: f"{match[1]}&#{ord(match[2])};", text)
    return _ENTITY.sub(lambda match: html.escape(html.unescape(match[0])), parser.convert(text))
