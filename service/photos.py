"""A player's picture, made fit to keep: upright, in sRGB, of bounded size, and with nothing left but its pixels."""

from __future__ import annotations

import logging
import warnings
from dataclasses import dataclass
from io import BytesIO
from typing import TYPE_CHECKING

from service import errors

if TYPE_CHECKING:
    from PIL.Image import Image

log = logging.getLogger(__name__)

FORMATS = ("JPEG", "PNG", "HEIF", "AVIF", "WEBP", "GIF")
LONGEST_SIDE = 1600
"""Enough for 300 dots to the inch across an A5 page."""
MOST_PIXELS = 70_000_000
"""Room for a phone's panorama. A small file can claim any size, so this is checked before decoding."""


@dataclass(frozen=True, slots=True)
class CleanPhoto:
    jpeg: bytes
    width: int
    height: int


def clean(data: bytes) -> CleanPhoto | None:
    """The picture as a clean JPEG, or None if it is not a readable picture."""
    import pi_heif
    from PIL import Image, ImageOps

    pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
    # Pillow warns of huge pictures and damaged metadata, neither of which is the operator's concern.
    warnings.filterwarnings("ignore", module=r"PIL\.")
    try:
        with Image.open(BytesIO(data), formats=FORMATS) as original:
            if original.width * original.height > MOST_PIXELS:
                return None
            original.draft(None, (LONGEST_SIDE, LONGEST_SIDE))
            original.load()
            try:
                ImageOps.exif_transpose(original, in_place=True)
            except Exception as error:
                log.info("a photo is kept as it lies, since its metadata is damaged: %s", errors.describe(error))
            picture = _on_paper(original)
    except Exception as error:  # Decoders report a damaged file with errors of every kind.
        log.info("an attachment is not a readable picture: %s", errors.describe(error))
        return None
    jpeg = BytesIO()
    picture.save(jpeg, "JPEG", quality=85, optimize=True)
    return CleanPhoto(jpeg.getvalue(), *picture.size)


def _on_paper(picture: Image) -> Image:
    """Copies the pixels to a new white sheet, which leaves all metadata behind."""
    from PIL import Image

    profile = picture.info.get("icc_profile")
    if picture.mode == "I;16":
        picture = picture.point(lambda level: level / 257).convert("L")
    if picture.has_transparency_data:
        picture = picture.convert("RGBA")
    elif picture.mode not in ("RGB", "L", "CMYK"):
        picture = picture.convert("RGB")
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    paper = Image.new("RGB", picture.size, "white")
    paper.paste(_in_srgb(picture, profile), mask=picture if picture.mode == "RGBA" else None)
    return paper


def _in_srgb(picture: Image, profile: bytes | None) -> Image:
    from PIL import ImageCms

    if profile:
        try:
            srgb = ImageCms.createProfile("sRGB")
            picture = ImageCms.profileToProfile(picture, BytesIO(profile), srgb, outputMode="RGB") or picture
        except ImageCms.PyCMSError:
            log.info("a photo keeps its colours as they are, since its profile cannot be used")
    return picture.convert("RGB")
