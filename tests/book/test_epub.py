import shutil
import subprocess
from io import BytesIO
from xml.etree import ElementTree
from zipfile import ZipFile, is_zipfile

import pytest

from service.book.model import Book
from tests.book.samples import BEGAN, MARKUP, WORLD, made, saying_everywhere, volume, whole

EPUBCHECK = shutil.which("epubcheck")
AWKWARD = f"{MARKUP}\0\x1b\ud800\uffff\n\n{WORLD}"


def text_of(book):
    with ZipFile(BytesIO(made(book, "epub"))) as archive:
        spine = ElementTree.fromstring(archive.read("book/package.opf")).findall(".//{*}itemref")
        pages = [ElementTree.fromstring(archive.read(f"book/{item.get('idref')}.xhtml")) for item in spine]
        return "".join(text for page in pages for text in page.itertext()), archive.namelist()


@pytest.mark.skipif(not EPUBCHECK, reason="epubcheck is not installed")
def test_epubcheck_finds_nothing(tmp_path):
    volumes = (*whole().volumes, *saying_everywhere(AWKWARD).volumes, volume(name="\x07"))
    (tmp_path / "book.epub").write_bytes(made(Book(AWKWARD, volumes, unfiled=((BEGAN, AWKWARD),)), "epub"))
    # On Debian the command is the jar itself.
    command = ["java", "-jar", EPUBCHECK] if is_zipfile(EPUBCHECK) else [EPUBCHECK]
    check = subprocess.run([*command, "--failonwarnings", tmp_path / "book.epub"], capture_output=True, text=True)
    assert check.returncode == 0, check.stdout + check.stderr


def test_words_stay_text_in_every_script():
    text, _ = text_of(saying_everywhere(AWKWARD))
    for paragraph in (MARKUP, *WORLD.split("\n\n")):
        assert paragraph in text


def test_nothing_of_a_sealed_diary_is_packed_but_its_name():
    text, files = text_of(whole())
    assert text.index("Day 3") < text.index("Tomas") < text.index("Keep the hall light on.")
    assert "Under the seal" not in text
    assert [name for name in files if name.endswith(".jpg")] == [f"book/photo-{id}.jpg" for id in (1, 2, 3)]
