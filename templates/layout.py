"""Lays a letter out as plain text or as a mail's HTML. Both depend on the letter alone and add no wording,
but for a note where the HTML is cut short.
"""

from templates.book import document
from templates.letter import Block, Letter
from templates.mail.page import page

LONGEST_TABLE_LINE = 72


def text(letter: Letter) -> str:
    """The letter as an SMS, a mail's text part or a terminal's output."""
    return "\n\n".join(filter(None, map(_plain, letter.blocks)))


def html(letter: Letter, reply_to: str = "") -> str:
    """The letter as a whole mail document, in ASCII and short lines so that it needs no transfer encoding.

    With `reply_to`, each choice is a link that starts the reply.
    """
    return page(letter, reply_to)


def _plain(block: Block) -> str:
    if block.plain:
        return block.plain
    match block.kind:
        case "quote":
            return "\n".join([f'"{block.text}"', *(f"- {row[0]}" for row in block.rows)])
        case "link":
            return _labelled(block.text, block.rows[0][0])
        case "cards":
            return "\n".join(_card(*row) for row in block.rows)
        case "choices":
            return "\n".join(filter(None, [block.text, *(_choice(*row) for row in block.rows)]))
        case "table":
            return _table(*block.rows)
        case "document":
            return document.markdown(block.rows)
        case "dice":
            return "\n".join(_labelled(label, faces) for label, _colour, faces in block.rows)
        case _:
            return block.text


def _labelled(label: str, value: str) -> str:
    if not label or not value:
        return label or value
    return f"{label} {value}" if label[-1] in ":.?!" else f"{label}: {value}"


def _card(card: str, caption: str = "", *lines: str) -> str:
    return "\n  ".join([f"[{card}] {caption}".rstrip(), *lines])


def _choice(reply: str, does: str = "", *lines: str) -> str:
    return "\n  ".join([_labelled(reply, does), *lines])


def _table(headings: tuple[str, ...], *rows: tuple[str, ...]) -> str:
    """Padded columns fall apart in a proportional font: a short row is a line, and a long one a labelled list."""
    lines = [" | ".join(row) for row in (headings, *rows) if any(row)]
    if len(headings) < 3 or max(map(len, lines)) <= LONGEST_TABLE_LINE:
        return "\n".join(lines)
    return "\n".join(
        "\n  ".join(_labelled(heading, cell) for heading, cell in zip(headings, row, strict=False) if cell)
        for row in rows
    )
