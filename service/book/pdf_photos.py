"""Photos in a PDF, at no cost in memory.

Typst decodes every picture and holds them all, which for a year's photos is 2 GB. So it is given a tiny placeholder
for each, and the photos are then appended as an incremental update (ISO 32000, 7.5.6) that replaces those objects.
"""

import re
from collections.abc import Mapping
from io import BytesIO
from typing import BinaryIO

from PIL import Image

from service.book.model import Photo
from service.errors import PlainError

_PLACEHOLDER = re.compile(
    rb"\n(?P<number>\d+) 0 obj\s*(?P<entries><<[^<>]*>>)\s*stream\s+\xff\xd8.{18}\xff\xfe..(?P<name>[\w.-]+)\xff",
    re.DOTALL,
)
_MEASURE = re.compile(rb"/(Length|Width|Height) \d+")
_TRAILER = re.compile(rb"trailer\s*<<(?P<entries>.*)>>\s*startxref\s+(?P<xref>\d+)\s+%%EOF\s*", re.DOTALL)


def placeholder(name: str) -> bytes:
    """A JPEG that names the photo in a comment. Typst copies a JPEG into the PDF as it is."""
    jpeg = BytesIO()
    Image.new("RGB", (8, 8), "grey").save(jpeg, "JPEG", comment=name.encode())
    return jpeg.getvalue()


def write(pdf: bytes, photos: Mapping[str, Photo], out: BinaryIO) -> None:
    """The PDF, with each placeholder's photo."""
    position = out.write(pdf)
    if not photos:
        return
    found = list(_PLACEHOLDER.finditer(pdf))
    trailer = _TRAILER.fullmatch(pdf, pdf.rindex(b"trailer"))
    if not trailer or {one["name"].decode() for one in found} != photos.keys():
        raise PlainError("this release of Typst writes a PDF in which the photos' places cannot be found")
    table = [b"xref\n0 1\n0000000000 65535 f\r\n"]
    position += out.write(b"\n")
    for one in sorted(found, key=lambda one: int(one["number"])):
        table.append(b"%s 1\n%010d 00000 n\r\n" % (one["number"], position))
        position += out.write(_image(one["number"], one["entries"], photos[one["name"].decode()].jpeg()))
    ending = b"trailer\n<<%s/Prev %s>>\nstartxref\n%d\n%%%%EOF\n" % (trailer["entries"], trailer["xref"], position)
    out.write(b"".join(table) + ending)


def _image(number: bytes, entries: bytes, jpeg: bytes) -> bytes:
    with Image.open(BytesIO(jpeg), formats=["JPEG"]) as picture:
        measures = {b"Length": len(jpeg), b"Width": picture.width, b"Height": picture.height}
    entries = _MEASURE.sub(lambda entry: b"/%s %d" % (entry[1], measures[entry[1]]), entries)
    return b"%s 0 obj\n%s\nstream\n%s\nendstream\nendobj\n" % (number, entries, jpeg)
