from selectolax.lexbor import LexborHTMLParser

from service.book import markdown
from service.book.model import Week
from templates import layout
from templates.letter import Block, Letter
from templates.markup import to_html
from tests.book.samples import BEGAN, MARKUP, leaf, photo, saying_everywhere, volume, whole


def test_a_digest():
    page = leaf(story="#blessed\nand cold", mood="Strained", scenes=("Met Ilse.",), photos=(photo(),))
    week = Week("Mara's week", BEGAN, BEGAN.replace(day=9), (volume(page),), ((("Connections", "5/5", "5/3"),),))
    assert markdown.week(week).split("\n\n") == [
        "# Mara's week",
        "*3 March 2031 to 9 March 2031*",
        "## Day 1 · Monday 3 March 2031 · Strained",
        "**Q♠** positive · **7♥** negative · **10♣** discard",
        "\\#blessed  \nand cold",
        "*A photo belongs here: see the web diary, or the PDF, EPUB or HTML book.*",
        "- Possessions rose by 1.\n- 2 Connections exhausted until Monday.",
        "Connections **5/3** · Wealth **0/0** · Possessions **3/3** · Skills **7/7**",
        "## Meetings",
        "**Day 1**",
        "> Met Ilse.",
        "## The week's change",
        "| Score       | Start | End |\n| ----------- | ----- | --- |\n| Connections | 5/5   | 5/3 |",
        "## The cast",
        "- **Ada** (person): my landlady\n- **The watch** (object, lost)\n",
    ]


def test_a_week_in_which_a_new_diary_began_names_both():
    text = markdown.week(Week("A week", BEGAN, BEGAN, (volume(leaf()), volume(leaf(), name="Ilse")), ((), ())))
    assert "## Mara\n\n### Day 1" in text
    assert "## Ilse\n\n### Day 1" in text


def test_the_book_has_marks_dice_and_keepers():
    text = markdown.book(whole())
    assert "- **Penned** (off for good): hearts sacrifice, clubs sacrifice" in text
    assert "Discipline dice **6 4 4**" in text
    assert "- **Tomas**, 3 March 2031 (sealed)" in text
    assert "Keep the hall light on." in text
    assert "Under the seal" not in text


def test_words_stay_text_everywhere():
    shown = LexborHTMLParser(to_html(markdown.book(saying_everywhere(MARKUP))))
    assert shown.text().count(MARKUP) == markdown.book(saying_everywhere("plain")).count("plain")


def test_in_a_mailed_digest_a_story_finds_its_direction_and_a_scene_keeps_ours():
    page = leaf(story="سمعت طرقا.", scenes=("نور faces Pain 3.",))
    digest = markdown.week(Week("Mara's week", BEGAN, BEGAN, (volume(page),), ((),)))
    mail = LexborHTMLParser(layout.html(Letter("", (Block("markdown", digest),))))
    assert {"سمعت طرقا.", "\N{LEFT-TO-RIGHT MARK}نور faces Pain 3."} <= {p.text() for p in mail.css("p[dir=auto]")}
