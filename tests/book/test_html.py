from selectolax.lexbor import LexborHTMLParser

from service.book.model import Book
from tests.book.samples import BEGAN, MARKUP, WORLD, leaf, made, photo, saying_everywhere, telling, volume, whole


def read(book):
    return LexborHTMLParser(made(book, "html").decode())


def test_the_file_needs_nothing_else():
    page = read(whole())
    assert [image.attrs["src"][:27] for image in page.css("[src]")] == ["data:image/jpeg;base64,/9j/"] * 3
    assert {link.attrs["href"] for link in page.css("[href]")} <= {f"#{node.id}" for node in page.css("[id]")}


def test_cards_dice_and_marks_have_names():
    page = read(whole())
    cards = [(card.child.attrs["aria-label"], card.text()) for card in page.css_first("article").css("figure")]
    assert cards == [("queen of spades", "good"), ("7 of hearts", "bad"), ("10 of clubs", "unused")]
    assert [die.attrs["aria-label"] for die in page.css_first(".pool").css("svg")] == ["6", "4", "4"]
    assert page.css_first(".marks").text().split()[:3] == ["Spades", "avoid", "(highlighted)"]
    assert page.css_first(".legend").text() == "Connections 5/3 means usually 5, and 3 for now."


def test_a_sealed_keeper_is_only_named():
    text = read(whole()).text()
    assert "Tomas" in text
    assert "Keep the hall light on." in text
    assert "Under the seal" not in text


def test_words_stay_text_everywhere():
    shown = read(saying_everywhere("\0" + MARKUP + "\ud800"))
    assert shown.text().count(MARKUP) == read(saying_everywhere("xyzzy")).text().count("xyzzy")
    assert not shown.css("script")


def test_each_paragraph_keeps_its_lines_and_finds_its_own_direction():
    story = read(telling(WORLD + "\n  <two>")).css("article .story p[dir=auto]")
    assert "\n\n".join(paragraph.text(separator="\n") for paragraph in story) == WORLD + "\n\xa0\xa0<two>"


def test_a_scene_runs_left_to_right_whatever_name_begins_it():
    page = read(Book("", (volume(leaf(scenes=("نور faces Pain 3.",))),)))
    assert page.css_first("blockquote p").attrs["dir"] == "ltr"


def test_the_contents_tell_namesakes_apart():
    diaries = volume(), volume(game="Insomnia"), volume(began=BEGAN.replace(day=20)), volume(name="Ada")
    assert [link.text() for link in read(Book("", diaries)).css("nav a.part")] == [
        "Mara (Dark Diaries, 3 March 2031)",
        "Mara (Insomnia)",
        "Mara (Dark Diaries, 20 March 2031)",
        "Ada",
    ]


def test_a_story_cannot_pass_for_a_photo():
    page = read(Book("", (volume(leaf(story='<img src="photo-1.jpg', photos=(photo(),))),)))
    assert page.css_first("article .story p").text() == '<img src="photo-1.jpg'
