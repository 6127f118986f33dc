import re
import shutil
import subprocess

import pytest
import typst

from service.book import pdf
from service.book.model import Book
from tests.book.samples import MARKUP, WORLD, leaf, made, photo, saying_everywhere, telling, volume, whole


@pytest.fixture
def bundled_fonts_only(monkeypatch):
    fonts = typst.Fonts(include_system_fonts=False)
    monkeypatch.setattr(typst, "Fonts", lambda: fonts)


def printed_book(book, substitute=False):
    return made(book, "pdf", substitute)


def pages(data):
    """The words that lie on the paper, page by page."""
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext (Poppler) is not installed")
    command = ["pdftotext", "-raw", "-x", "20", "-y", "20", "-W", "380", "-H", "555", "-", "-"]
    text = subprocess.run(command, input=data, capture_output=True, check=True).stdout.decode()
    return [" ".join(re.sub("[\u200b\u200d\u2060]", "", page).split()) for page in text.split("\f")[:-1]]


@pytest.mark.usefixtures("bundled_fonts_only")
def test_the_days_flow_on_a5_with_no_fonts_installed():
    data = printed_book(whole())
    assert b"/MediaBox[0 0 419.52756 595.2756]" in data.replace(b"/MediaBox [", b"/MediaBox[")
    title, contents, first, *rest = pages(data)
    assert "Mara's diaries" in title
    assert re.search(r"Inherited from Ines \d", contents)
    told = " ".join((first, *rest))
    order = ("Working", "Week one", "Day 1", "good", "What did you find?", "The kettle", "Possessions rose", "5/3")
    places = [told.index(part) for part in (*order, "Day 2", "Day 3", "What became of them", "my landlady", "Tomas")]
    assert places == sorted(places)
    assert "Under the seal" not in told


def test_the_ending_is_told_only_at_the_end():
    days = [leaf(number) for number in range(1, 11)]
    *before, last = pages(printed_book(Book("Mara", (volume(*days),))))
    assert len(before) < len(days)
    assert [word for word in ("Shattered", "Gone", "highlighted") if word in "".join(before[:-1])] == []
    assert "highlighted" in last
    assert "5/3 means usually 5" in last


def test_no_page_holds_only_a_ledger_and_one_that_goes_on_says_its_day():
    days = [leaf(number, story="Ж " * (130 + 37 * number)) for number in range(1, 29)]
    for page in pages(printed_book(Book("Mara", (volume(*days, fates=volume().fates[:1]),))))[1:]:
        assert "Ж" in page
        assert re.match(r"(Week|Day) ", page) or re.match(r"DAY\d+,CONTINUED", page.replace(" ", ""))


def test_each_photo_takes_its_placeholder_s_place(tmp_path):
    shown = (photo(1, (400, 300)), photo(2, (30, 1600)))
    (tmp_path / "book.pdf").write_bytes(printed_book(Book("Mara", (volume(leaf(photos=shown)),))))
    pages((tmp_path / "book.pdf").read_bytes())
    run = subprocess.run(["pdfimages", "-j", "book.pdf", "photo"], cwd=tmp_path, capture_output=True, check=True)
    assert run.stderr == b""
    assert [path.read_bytes() for path in sorted(tmp_path.glob("photo*"))] == [one.jpeg() for one in shown]


def test_words_are_never_read_as_typst():
    assert sum(page.count(MARKUP) for page in pages(printed_book(saying_everywhere("\0\ud800" + MARKUP)))) >= 12


@pytest.mark.parametrize("story", ["Ж" * 5000, "Ж " * 5000, " " * 400 + "Ж", "Ж\n" * 200], ids=len)
def test_nothing_runs_off_the_paper(story):
    printed = pages(printed_book(telling(story)))
    assert "".join(printed).count("Ж") == story.count("Ж")
    assert "Possessions rose" in [page for page in printed if "Ж" in page][-1]


def test_a_long_name_stays_on_the_paper():
    name = "Ж" * 28
    assert "".join(pages(printed_book(Book(name, (volume(leaf(), name=name, title=name),))))).count("Ж") == 2 * len(
        name
    )


def test_every_script_is_printed_with_noto_installed():
    if not {"Noto Serif CJK JP", "Noto Color Emoji", "Noto Naskh Arabic"} <= set(typst.Fonts().families()):
        pytest.skip("the Noto fonts are not installed")
    assert set(WORLD) - {"\n"} <= set(pages(printed_book(telling(WORLD)))[1])


@pytest.mark.usefixtures("bundled_fonts_only")
def test_missing_fonts_are_named():
    with pytest.raises(pdf.MissingFonts) as refusal:
        printed_book(telling(WORLD + " สวัสดี \U0010fffd"))
    for need in ("Noto Serif CJK for", "Hiragana", "Noto Color Emoji for emoji", "Noto Sans Thai", "U+10FFFD"):
        assert need in str(refusal.value)


@pytest.mark.usefixtures("bundled_fonts_only")
def test_stand_ins_are_visible_and_explained():
    printed = pages(printed_book(saying_everywhere("Zoë 😀 夜 👩‍👧"), substitute=True))
    assert "Noto Serif CJK for Han; Noto Color Emoji for emoji" in printed[0]
    assert "Zoë [grinning face] [U+591C] [woman][girl]" in printed[-1]


@pytest.mark.usefixtures("bundled_fonts_only")
def test_a_scene_runs_left_to_right_whatever_name_begins_it():
    book = Book("Mara", (volume(leaf(scenes=("נור faces Pain 3.",))),))
    assert "faces Pain 3." in pages(printed_book(book))[1]
