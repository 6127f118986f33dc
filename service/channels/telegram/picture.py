"""A hand as a picture. Each face is drawn once, so a hand costs only its pasting and encoding."""

import threading
from collections.abc import Sequence
from functools import cache
from io import BytesIO

from PIL import Image

from templates.book import faces

_TABLE = "#1b1715"
_FACE = (200, 280)
_MARGIN = 24
_DRAWING = threading.Lock()


@cache
def _face(card: str) -> Image.Image:
    import typst

    source = (
        f'#set page(width: {_FACE[0]}pt, height: {_FACE[1]}pt, margin: 0pt, fill: rgb("{_TABLE}"))\n'
        "#image(bytes(sys.inputs.face), width: 100%)"
    )
    with _DRAWING:
        drawn = typst.compile(
            source.encode(), format="png", ppi=72, ignore_system_fonts=True, sys_inputs={"face": faces.card(card)}
        )
    assert isinstance(drawn, bytes)
    return Image.open(BytesIO(drawn)).convert("RGB")


def hand(cards: Sequence[str]) -> bytes:
    """A JPEG."""
    step = _FACE[0] + _MARGIN
    table = Image.new("RGB", (_MARGIN + step * len(cards), _FACE[1] + 2 * _MARGIN), _TABLE)
    for at, card in enumerate(cards):
        table.paste(_face(card), (_MARGIN + step * at, _MARGIN))
    file = BytesIO()
    table.save(file, "JPEG", quality=88)
    return file.getvalue()
