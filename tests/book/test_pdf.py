import re
import shutil
import subprocess

import pytest
import typst

from service.book import pdf
from service.book.model import Book
from tests.book.samples import MARKUP, WORLD, leaf, saying_everywhere, telling, volume, whole


@pytest.fixture
def bundled_fonts_only(monkeypatch):
    fonts = typst.Fonts(include_system_fonts=False)
    monkeypatch.setattr(typst, "Fonts", lambda: fonts)


def pages(data):
    """The words that lie on the paper, page by page."""
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext (Poppler) is not installed")
    command = ["pdftotext", "-raw", "-x", "20", "-y", "20", "-W", "380", "-H", "555", "-", "-"]
    text = subprocess.run(command, input=data, capture_output=True, check=True).stdout.decode()
    return [" ".join(re.sub("[\u200b\u200d\u2060]", "", page).split()) for page in text.split("\f")[:-1]]


@pytest.mark.usefixtures("bundled_fonts_only")
def test_an_a5_page_for_each_day_with_no_fonts_installed():
    data = pdf.book(whole())
    assert b"/MediaBox[0 0 419.52756 595.2756]" in data.replace(b"/MediaBox [", b"/MediaBox[")
    title, contents, character, first, *rest = pages(data)
    assert "Mara's diaries" in title
    assert "Inherited from Ines 9" in contents
    assert "my landlady" in character
    places = [first.index(part) for part in ("Day 1", "positive", "The kettle", "Possessions rose", "5/3")]
    assert places == sorted(places)
    assert [page[:5] for page in rest[:3]] == ["Day 2", "Day 3", "Day 4"]
    assert "Tomas" in rest[3]
    assert "Under the seal" not in "".join(rest)


def test_words_are_never_read_as_typst():
    assert sum(page.count(MARKUP) for page in pages(pdf.book(saying_everywhere("\0\ud800" + MARKUP)))) >= 12


@pytest.mark.parametrize("story", ["Ж" * 5000, "Ж " * 5000, " " * 400 + "Ж", "Ж\n" * 200], ids=len)
def test_nothing_runs_off_the_paper(story):
    printed = pages(pdf.book(telling(story)))
    assert "".join(printed).count("Ж") == story.count("Ж")
    assert "5/3" in printed[-1]


def test_a_long_name_stays_on_the_paper():
    name = "Ж" * 28
    assert "".join(pages(pdf.book(Book(name, (volume(leaf(), name=name),))))).count("Ж") == 2 * len(name)


def test_every_script_is_printed_with_noto_installed():
    if not {"Noto Serif CJK JP", "Noto Color Emoji", "Noto Naskh Arabic"} <= set(typst.Fonts().families()):
        pytest.skip("the Noto fonts are not installed")
    assert set(WORLD) - {"\n"} <= set(pages(pdf.book(telling(WORLD)))[-1])


@pytest.mark.usefixtures("bundled_fonts_only")
def test_missing_fonts_are_named():
    with pytest.raises(pdf.MissingFonts) as refusal:
        pdf.book(telling(WORLD + " สวัสดี \U0010fffd"))
    for need in ("Noto Serif CJK for", "Hiragana", "Noto Color Emoji for emoji", "Noto Sans Thai", "U+10FFFD"):
        assert need in str(refusal.value)


@pytest.mark.usefixtures("bundled_fonts_only")
def test_stand_ins_are_visible_and_explained():
    printed = pages(pdf.book(saying_everywhere("Zoë 😀 夜 👩‍👧"), substitute=True))
    assert "Noto Serif CJK for Han; Noto Color Emoji for emoji" in printed[0]
    assert "Zoë [grinning face] [U+591C] [woman][girl]" in printed[-1]


@pytest.mark.usefixtures("bundled_fonts_only")
def test_a_scene_runs_left_to_right_whatever_name_begins_it():
    book = Book("Mara", (volume(leaf(scenes=("נור faces Pain 3.",))),))
    assert "faces Pain 3." in pages(pdf.book(book))[-1]
