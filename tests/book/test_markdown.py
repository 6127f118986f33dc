from dataclasses import replace

from selectolax.lexbor import LexborHTMLParser

from service.book import markdown
from service.book.model import Week
from templates import layout
from templates.letter import Block, Letter
from templates.markup import to_html
from tests.book.samples import BEGAN, MARKUP, leaf, photo, saying_everywhere, volume, whole


def digest(week, photos=()):
    return Letter("", (Block("document", rows=markdown.week_rows(week, "Reply.", photos)),))


def test_a_digest():
    page = leaf(story="#blessed\nand cold", mood="Strained", scenes=("Met Ilse.",), photos=(photo(), photo(2)))
    shifts = ((("Connections", "5/5", "5/3"),),)
    volumes = (volume(replace(page, questions=("Who rang?",))),)
    week = Week("Mara's week", BEGAN, BEGAN.replace(day=9), volumes, shifts, ("It wore.", "It rained."), "And why?")
    assert layout.text(digest(week, [1])).split("\n\n") == [
        "# Mara's week",
        "*3 to 9 March 2031*",
        "It wore. It rained.",
        "**And why?**",
        "*Reply.*",
        "## Day 1 · Monday 3 March · Strained",
        "**Q♠** good · **7♥** bad · **10♣** unused",
        "*Who rang?*",
        "\\#blessed  \nand cold",
        "![Photo 1 from Day 1](photo-1.jpg)",
        "*A photo belongs here: see the web diary, or the PDF, EPUB or HTML book.*",
        "- Possessions rose by 1.\n- 2 Connections exhausted until Monday.",
        "Connections **5/3** · Wealth **0/0** · Possessions **3/3** · Skills **7/7**",
        "*Connections 5/3 means usually 5, and 3 for now.*",
        "## Meetings",
        "*Day 1*",
        "> Met Ilse.",
        "## The week's change",
        "| Score       | Start | End |\n| ----------- | ----- | --- |\n| Connections | 5/5   | 5/3 |",
        "## The cast",
        "- **Ada** (person): my landlady\n- **The watch** (object, lost)\n",
    ]


def test_a_week_in_which_a_new_diary_began_names_both():
    text = layout.text(digest(Week("A week", BEGAN, BEGAN, (volume(leaf()), volume(leaf(), name="Ilse")), ((), ()))))
    assert "## Mara\n\n### Day 1" in text
    assert "## Ilse\n\n### Day 1" in text


def test_the_book_has_marks_dice_and_keepers():
    text = markdown.book(whole())
    assert "- **Penned** (off for good): hearts sacrifice, clubs sacrifice" in text
    assert "Discipline dice **6 4 4**" in text
    assert "- **Tomas** 3 March 2031 (sealed)" in text
    assert "Keep the hall light on." in text
    assert "Under the seal" not in text


def test_words_stay_text_everywhere():
    shown = LexborHTMLParser(to_html(markdown.book(saying_everywhere(MARKUP))))
    assert shown.text().count(MARKUP) == markdown.book(saying_everywhere("plain")).count("plain")


def test_a_mail_shows_the_same_words_as_the_markdown():
    rows = markdown.book_rows(saying_everywhere(MARKUP))
    mail = LexborHTMLParser(layout.html(Letter("", (Block("document", rows=rows),))))
    assert mail.text().count(MARKUP) == markdown.book(saying_everywhere("plain")).count("plain")
    assert not mail.css("script")


def test_in_a_mailed_digest_a_story_finds_its_direction_and_a_scene_keeps_ours():
    page = leaf(story="سمعت طرقا.", scenes=("نور faces Pain 3.",))
    letter = digest(Week("Mara's week", BEGAN, BEGAN, (volume(page),), ((),)))
    shown = {p.text(): p.attrs["dir"] for p in LexborHTMLParser(layout.html(letter)).css("p[dir]")}
    assert shown == {"سمعت طرقا.": "auto", "نور faces Pain 3.": "ltr"}
    assert "> \N{LEFT-TO-RIGHT MARK}نور faces Pain 3." in layout.text(letter)
