"""A hand as a picture. Each face is drawn and encoded once, and a hand is only those pieces joined.

A JPEG starts afresh at each restart marker. With one after every card's width, any card's strips fit in any place.
"""

import re
import threading
from collections.abc import Sequence
from functools import cache
from io import BytesIO
from itertools import chain, cycle

from PIL import Image

from templates.book import faces

_TABLE = "#1b1715"
_BLOCK = 16
"""Pixels along the side of JPEG's unit."""
_WIDTH = 15 * _BLOCK
_HEIGHT = 20 * _BLOCK
"""Of one card with its margin."""
_MARGIN = 20

_START_OF_SCAN = b"\xff\xda"
_RESTARTS = [bytes((0xFF, code)) for code in range(0xD0, 0xD8)]
_END = b"\xff\xd9"

_DRAWING = threading.Lock()
_strips: dict[str, list[bytes]] = {}


def is_drawn(cards: Sequence[str]) -> bool:
    return all(card in _strips for card in cards)


def hand(cards: Sequence[str]) -> bytes:
    """A JPEG."""
    if not is_drawn(cards):
        draw(cards)
    *strips, last = chain.from_iterable(zip(*(_strips[card] for card in cards), strict=True))
    marked = chain.from_iterable(zip(strips, cycle(_RESTARTS)))
    return b"".join([_header(len(cards)), *marked, last, _END])


def draw(cards: Sequence[str]) -> None:
    """The slow part, which is done once for each card."""
    with _DRAWING:
        for card in set(cards) - _strips.keys():
            _strips[card] = re.split(b"|".join(_RESTARTS), _encoded(face(card))[1])


def face(card: str) -> Image.Image:
    import typst

    source = (
        f'#set page(width: {_WIDTH}pt, height: {_HEIGHT}pt, margin: {_MARGIN}pt, fill: rgb("{_TABLE}"))\n'
        "#image(bytes(sys.inputs.face), width: 100%)"
    )
    drawn = typst.compile(
        source.encode(), format="png", ppi=72, ignore_system_fonts=True, sys_inputs={"face": faces.card(card)}
    )
    assert isinstance(drawn, bytes)
    return Image.open(BytesIO(drawn)).convert("RGB")


@cache
def _header(cards: int) -> bytes:
    return _encoded(Image.new("RGB", (_WIDTH * cards, _HEIGHT)))[0]


def _encoded(image: Image.Image) -> tuple[bytes, bytes]:
    """Its header, and its pixels."""
    file = BytesIO()
    image.save(file, "JPEG", quality=88, subsampling="4:2:0", restart_marker_blocks=_WIDTH // _BLOCK)
    jpeg = file.getvalue()
    length_at = jpeg.index(_START_OF_SCAN) + 2
    pixels_at = length_at + int.from_bytes(jpeg[length_at : length_at + 2])
    return jpeg[:pixels_at], jpeg[pixels_at:].removesuffix(_END)
