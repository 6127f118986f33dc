"""Pages, the sheet, search and books."""

import pytest

from service.store import search
from service.web import chart, reading
from tests.room import QUIET, code_in
from tests.web.support import Reader, a_photo, made, opened


def test_a_page_has_its_cards_then_its_story_as_text_then_its_scores(room):
    mara = room.phone().join()
    mara.say("QS 7H <b>Ada</b> & {{ me }}\nnext line\n\nשלום")
    page = opened(mara).follow("Pages")
    assert page.attributes(".leaf header .card", "aria-label") == ["7 of hearts", "queen of spades", "3 of clubs"]
    assert page.all(".story p") == ["<b>Ada</b> & {{ me }}next line", "שלום"]
    assert len(page.all(".story br")) == 1
    assert page.all(".leaf footer dd") == ["5/3", "0/0", "3/3", "7/7"]


def test_pages_are_read_a_month_at_a_time(room):
    mara = room.phone().join()
    mara.say("QS 7H In March.")
    mara.say("PAUSE 40")
    room.stack(QUIET)
    room.wait(days=42)
    april = opened(mara).follow("Pages")
    assert (april.all("h1"), april.all(".leaf h2")) == (["April 2031"], ["Day 43"])
    march = april.follow("March 2031")
    assert march.all(".story") == ["In March."]
    assert march.follow("Day 1").follow("The next page").all("h1") == ["Day 43"]
    for path in ("1/pages?month=2031-07", "1/44", "1/99999999999999999999", "book.exe"):
        assert april.reader.get(f"/diary/{path}").status == 404


def test_the_sheet_has_marks_charts_cast_and_meetings(room):
    mara, ilse = room.phone().join(), room.phone().join(name="Ilse")
    mara.say("QS 7H\nPERSON: Ada, my landlady")
    room.stack("4H")
    ilse.say("JOIN " + code_in(mara.say("MEET")))
    sheet = opened(mara).follow("Sheet")
    assert sheet.all(".marks .highlight") == ["Avoid"]
    assert sheet.all(".marks .pen") == ["Sacrifice", "Sacrifice"]
    assert sheet.all(".marks .pencil") == ["Advantage", "Acquisition"]
    assert sheet.all("figcaption") == ["Connections 5/3", "Wealth 0/0", "Possessions 3/3", "Skills 7/7"]
    assert "Ada, my landlady" in sheet.text
    assert "You met Ilse" in sheet.text


def test_a_chart_steps_only_where_the_score_moves():
    (skills,) = chart.of([{"skills": (4, 4)}, {"skills": (4, 4)}, {"skills": (4, 1)}, {"skills": (4, 5)}])
    assert skills.path(skills.current) == "M0 5H0V1H2V4H3V0H4V5"


def test_search_ignores_case_and_accents_and_takes_no_pattern(room):
    mara = room.phone().join()
    for text in (
        "QS 7H Die Straße, ПРИВЕТ, 100% CAFÉ",
        "I don’t own <i>it</i>.",
        "Łódź, Søren, cœur.",
        "Regretted.",
        "STRIKE",
    ):
        mara.say(text)
    reader = opened(mara).reader
    found = {
        "STRASSE": ["Straße"],
        "привет": ["ПРИВЕТ"],
        "cafe\u0301": ["CAFÉ"],
        '"don\'t own"': ["don’t own"],
        "own  die strasse": ["Straße"],
        "lodz": ["Łódź"],
        "soren?": ["Søren"],
        "(coeur),own": ["cœur"],
        "0%": ["0%"],
        "<i>": ["<i>"],
        **{query: [] for query in ("d_e", "s%e", ".*", "\\", "\0", "\u0301", '"', "regretted", "die dog")},
    }
    assert {query: reader.get("/diary/search", q=query).all("mark") for query in found} == found


def test_an_excerpt_is_cut_at_whole_words():
    before, found, after = search.excerpt("ﬁne " * 50 + "Cafe\u0301" + " later" * 50, "CAFE")
    assert (before[:5], found, after[-7:]) == ("…ﬁne ", "Cafe\u0301", " later…")


def test_search_comes_newest_first_a_screen_at_a_time(room, monkeypatch):
    monkeypatch.setattr(reading, "HITS_SHOWN", 2)
    mara = room.phone().join(QUIET)
    for _ in range(3):
        mara.say("AS JH Rain.")
        room.tomorrow(QUIET)
    first = opened(mara).reader.get("/diary/search", q="rain")
    assert (first.all(".hit h2"), first.follow("Older").all(".hit h2")) == (["Day 3", "Day 2"], ["Day 1"])


@pytest.mark.parametrize("sealed", [False, True])
def test_inherited_pages_are_only_read_and_sealed_ones_not_even_that(room, sealed):
    mara = room.mailbox().join()
    mara.say("QS 7H Her secret.", files=[a_photo()])
    room.tomorrow("JK JK 3C")
    code = code_in(mara.say("PASS SEALED" if sealed else "PASS"))
    today = opened(room.phone().join(name="Ilse", word=f"JOIN {code}"))
    shelf, reader = today.follow("Books"), today.reader
    assert shelf.all(".keepers li") == ["Mara 3 to 4 March 2031" + ", sealed" * sealed]
    assert {reader.get(f"/diary/{path}").status for path in ("2/1", "2/sheet", "photo/2.jpg")} == {
        404 if sealed else 200
    }
    assert reader.get("/diary/search", q="secret").all("mark") == ["secret"] * (not sealed)
    assert reader.get("/diary/2/1/edit").status == 404
    assert today.press("Play and save", text="Mine.", diary=2).refused
    if not sealed:
        pages = shelf.follow("Mara")
        assert "Her secret." in pages.text
        assert not pages.all(".mend")


def test_a_slow_book_has_a_page_that_asks_again_and_leads_back(room, monkeypatch):
    monkeypatch.setattr(reading.downloads, "open_book", lambda *_: None)
    waiting = opened(room.phone().join()).follow("Books").follow("PDF")
    assert (waiting.status, waiting.all("h1")) == (202, ["Your book is being made"])
    assert waiting.follow("Back").all("h1") == ["Books"]


def test_the_book_downloads_in_every_format(room):
    mara = room.phone().join(name='Zoë "Z"')
    mara.say("QS 7H The watch.")
    shelf = opened(mara, "EXPORT")
    starts = {"pdf": b"%PDF", "epub": b"PK", "html": b"<!", "md": b"#", "json": b"{"}
    for href, (form, start) in zip(shelf.attributes(".downloads a", "href"), starts.items(), strict=True):
        with made(shelf.reader, href) as file:
            assert file.data.startswith(start)
            assert file.headers["Content-Disposition"] == f"attachment; filename=the-diary-of-zoe-z.{form}"
            assert file.headers["Cache-Control"] == "no-store"
    assert Reader(room).get(href).status == 403
