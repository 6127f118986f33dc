import struct
from io import BytesIO
from pathlib import Path

import pytest
from PIL import Image, ImageCms

from service.photos import LONGEST_SIDE, clean

RED, BLUE, WHITE = (255, 0, 0), (0, 0, 255), (255, 255, 255)


def saved(picture, form, **options):
    file = BytesIO()
    picture.save(file, form, **options)
    return file.getvalue()


def colour_at(photo, place=(4, 4)):
    return pytest.approx(Image.open(BytesIO(photo.jpeg)).getpixel(place), abs=12)


def sideways(form):
    """Red on the left as stored, and so on top when upright. The HEIC file holds the same picture and tags."""
    if form == "HEIC":
        return (Path(__file__).parent / "book/sideways.heic").read_bytes()
    picture = Image.new("RGB", (96, 64), BLUE)
    picture.paste(RED, (0, 0, 48, 64))
    exif = Image.Exif()
    exif.update({274: 6, 271: "Pocketcam", 0x8825: {1: "N", 2: (51.0, 30.0, 0.0)}})
    return saved(picture, form, exif=exif, comment=b"Pocketcam", xmp=b"<x>Pocketcam</x>")


@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP", "AVIF", "HEIC"])
def test_a_photo_is_turned_upright_and_keeps_no_metadata(form):
    original = sideways(form)
    assert b"Pocketcam" in original
    photo = clean(original)
    assert (photo.width, photo.height) == (64, 96)
    assert (colour_at(photo, (32, 10)), colour_at(photo, (32, 86))) == (RED, BLUE)
    assert [marker for marker, _ in Image.open(BytesIO(photo.jpeg)).applist] == ["APP0"]
    assert b"Pocketcam" not in photo.jpeg


def test_a_large_photo_is_reduced():
    photo = clean(saved(Image.new("RGB", (4000, 1000)), "JPEG"))
    assert (photo.width, photo.height) == Image.open(BytesIO(photo.jpeg)).size == (LONGEST_SIDE, LONGEST_SIDE / 4)


@pytest.mark.parametrize(
    ("mode", "ink", "form", "options", "colour"),
    [
        ("RGBA", (0, 0, 0, 0), "PNG", {}, WHITE),
        ("LA", (0, 128), "PNG", {}, (127, 127, 127)),
        ("P", 0, "GIF", {"transparency": 0}, WHITE),
        ("I;16", 0x8000, "PNG", {}, (128, 128, 128)),
        ("CMYK", (0, 255, 255, 0), "JPEG", {}, RED),
        ("RGB", RED, "JPEG", {"icc_profile": b"damaged"}, RED),
        ("RGB", RED, "JPEG", {"exif": b"Exif\0\0II*\0\x08\0\0\0\xff\xff"}, RED),
    ],
)
def test_colours_come_out_as_they_looked(mode, ink, form, options, colour):
    assert colour_at(clean(saved(Image.new(mode, (16, 16), ink), form, **options))) == colour


def test_a_colour_profile_is_applied_before_it_is_dropped():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")
    assert colour_at(clean(saved(Image.new("RGB", (16, 16), RED), "PNG", icc_profile=swapped))) == BLUE


@pytest.mark.parametrize("side", [9_000, 12_000, 60_000])
def test_a_small_file_that_claims_a_huge_size_is_refused(side):
    jpeg = saved(Image.new("RGB", (16, 16)), "JPEG")
    size = jpeg.index(b"\xff\xc0") + 5
    assert clean(jpeg[:size] + struct.pack(">HH", side, side) + jpeg[size + 4 :]) is None


def test_what_is_not_a_readable_photo_is_refused():
    others = [saved(Image.new("RGB", (16, 16)), form) for form in ("EPS", "PDF", "ICO")]
    cut_short = [sideways(form)[:-150] for form in ("JPEG", "PNG", "HEIC")]
    for data in (b"", b"<svg/>", *others, *cut_short):
        assert clean(data) is None
