"""A player's picture, made fit to keep: upright, in sRGB, of bounded size, and with nothing left but its pixels.

A file from outside is decoded only in a child process, since a decoder may be made to crash, hang or swell.
"""

from __future__ import annotations

import logging
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from io import BytesIO
from typing import TYPE_CHECKING

from service import errors
from service.errors import PlainError, Unavailable
from service.isolation import Isolated

if TYPE_CHECKING:
    from PIL.Image import Image

log = logging.getLogger(__name__)

FORMATS = ("JPEG", "PNG", "HEIF", "AVIF", "WEBP", "GIF")
LONGEST_SIDE = 1600
"""Enough for 300 dots to the inch across an A5 page."""
PREVIEW_SIDE = 640
MOST_PIXELS = 70_000_000
"""Room for a phone's panorama. A small file can claim any size, so this is checked before decoding."""
_PREVIEW_MARK = b"Dark Diaries preview"

DECODERS = Isolated(at_once=2, megabytes=700, seconds=30)


@dataclass(frozen=True, slots=True)
class CleanPhoto:
    jpeg: bytes
    width: int
    height: int
    preview: bytes = b""


def clean(data: bytes) -> CleanPhoto | None:
    """The picture as a clean JPEG, or None if it is not a readable picture. It blocks, so call it outside a write."""
    return _decoded(_clean, data)


def adopt(data: bytes) -> CleanPhoto | None:
    """As `clean`, but a photo that is already as we keep them is not compressed again."""
    return _decoded(_adopt, data)


def _decoded(decode: Callable[[bytes], CleanPhoto], data: bytes) -> CleanPhoto | None:
    try:
        return DECODERS.run(decode, data) if data else None
    except Unavailable:
        raise
    except PlainError as error:
        log.info("an attachment is not a readable picture: %s", error)
        return None


def preview(jpeg: bytes) -> bytes:
    """A kept photo, made small for a digest. Raises `PlainError`."""
    return DECODERS.run(reduced, jpeg, PREVIEW_SIDE, _PREVIEW_MARK)


def is_preview(data: bytes) -> bool:
    return _PREVIEW_MARK in data[:100]


def reduced(jpeg: bytes, side: int, comment: bytes = b"") -> bytes:
    """A kept photo with no side longer than this. It decodes, so it is for a child process."""
    from PIL import Image

    smaller = BytesIO()
    with Image.open(BytesIO(jpeg), formats=["JPEG"]) as picture:
        picture.thumbnail((side, side), reducing_gap=1)
        picture.convert("RGB").save(smaller, "JPEG", quality=70, optimize=True, comment=comment)
    return smaller.getvalue()


def _adopt(data: bytes) -> CleanPhoto:
    from PIL import Image, JpegImagePlugin

    if data.startswith(b"\xff\xd8") and data.endswith(b"\xff\xd9"):
        with Image.open(BytesIO(data), formats=["JPEG"]) as picture:
            assert isinstance(picture, JpegImagePlugin.JpegImageFile)
            is_bare = [marker for marker, _ in picture.applist] == ["APP0"]
            if is_bare and picture.mode == "RGB" and max(picture.size) <= LONGEST_SIDE:
                return CleanPhoto(data, *picture.size, reduced(data, PREVIEW_SIDE, _PREVIEW_MARK))
    return _clean(data)


def _clean(data: bytes) -> CleanPhoto:
    import pillow_heif
    from PIL import Image, ImageOps

    pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
    # Pillow warns of huge pictures and damaged metadata, neither of which is the operator's concern.
    warnings.filterwarnings("ignore", module=r"PIL\.")
    with Image.open(BytesIO(data), formats=FORMATS) as original:
        if original.width * original.height > MOST_PIXELS:
            raise PlainError("it has too many pixels")
        original.draft(None, (LONGEST_SIDE, LONGEST_SIDE))
        original.load()
        picture = _small(original)
        try:
            ImageOps.exif_transpose(picture, in_place=True)
        except Exception as error:
            log.info("a photo is kept as it lies, since its metadata is damaged: %s", errors.describe(error))
        picture = _on_paper(picture)
    kept = BytesIO()
    picture.save(kept, "JPEG", quality=85, optimize=True)
    jpeg = kept.getvalue()
    return CleanPhoto(jpeg, *picture.size, reduced(jpeg, PREVIEW_SIDE, _PREVIEW_MARK))


def _small(picture: Image) -> Image:
    if picture.mode == "I;16":
        picture = picture.point(lambda level: level / 257).convert("L")
    if picture.has_transparency_data and picture.mode != "RGBA":
        picture = picture.convert("RGBA")
    elif picture.mode not in ("RGBA", "RGB", "L", "CMYK"):
        picture = picture.convert("RGB")
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    return picture


def _on_paper(picture: Image) -> Image:
    """Copies the pixels to a new white sheet, which leaves all metadata behind."""
    from PIL import Image

    paper = Image.new("RGB", picture.size, "white")
    paper.paste(_in_srgb(picture), mask=picture if picture.mode == "RGBA" else None)
    return paper


def _in_srgb(picture: Image) -> Image:
    from PIL import ImageCms

    if profile := picture.info.get("icc_profile"):
        try:
            srgb = ImageCms.createProfile("sRGB")
            picture = ImageCms.profileToProfile(picture, BytesIO(profile), srgb, outputMode="RGB") or picture
        except ImageCms.PyCMSError:
            log.info("a photo keeps its colours as they are, since its profile cannot be used")
    return picture.convert("RGB")
