import re
from pathlib import Path
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from templates import layout
from templates.letter import Block, Kind, Letter
from templates.mail import style
from templates.markup import escape

PACK = [rank + suit for rank in ["A", *map(str, range(2, 11)), *"JQK"] for suit in "SDHC"]


def letter(*blocks):
    return Letter("The subject", blocks)


def page(*blocks):
    return LexborHTMLParser(layout.html(letter(*blocks)))


def every_kind(words):
    return [
        *(Block(kind, words) for kind in ("title", "heading", "text", "spark", "note")),
        Block("quote", words, ((words,),)),
        Block("cards", rows=(("10H", words, words),)),
        Block("cards", rows=(("JK", words), ("2S", words))),
        Block("table", rows=((words, words), (words, words))),
        Block("dice", rows=((words, "red", "6 1"),)),
        Block("link", words, (("https://diary.example/week",),)),
        Block("markdown", escape(words)),
        Block("document", rows=(("heading", "2", words), ("prose", words), ("table", "1", words, words))),
        Block("choices", words, ((words, words, words),)),
    ]


def test_the_samples_cover_every_kind():
    assert {block.kind for block in every_kind("")} == set(get_args(Kind))


@pytest.mark.parametrize("kind", ["text", "markdown"])
def test_a_lone_block_is_its_own_text(kind):
    words = "# Day 1,  Mara\n\n 7H *QS*\n"
    assert layout.text(letter(Block(kind, words))) == words


def test_text_adds_only_plain_punctuation():
    assert layout.text(
        letter(
            Block("text", "Filed."),
            Block("text", ""),
            Block("quote", "I ran", (("Monday",),)),
            Block("link", "Read it", (("https://diary.example/w",),)),
            Block("link", "", (("https://diary.example/x",),)),
            Block("note", "STOP to stop"),
        )
    ) == ('Filed.\n\n"I ran"\n- Monday\n\nRead it: https://diary.example/w\n\nhttps://diary.example/x\n\nSTOP to stop')


def test_cards_and_dice_as_text():
    cards = Block("cards", rows=(("7H", "First", "Good: rain"), ("JK", "")))
    dice = Block("dice", rows=(("Pain", "purple", "6 4"),))
    assert layout.text(letter(cards, dice)) == "[7H] First\n  Good: rain\n[JK]\n\nPain: 6 4"


def test_a_narrow_table_is_a_line_a_row():
    table = Block("table", rows=(("Reserve", "Score"), ("Skills", "7/7")))
    assert layout.text(letter(table)) == "Reserve | Score\nSkills | 7/7"


def test_a_wide_table_is_a_labelled_list():
    outcome = "a great deal " * 6
    table = Block("table", rows=(("Reply", "What happens", "Leaves you"), ("7H QS", outcome, "5/3")))
    assert layout.text(letter(table)) == f"Reply: 7H QS\n  What happens: {outcome}\n  Leaves you: 5/3"


@pytest.mark.parametrize("block", every_kind('<img src=x> &amp; "é"'), ids=lambda block: block.kind)
def test_words_stay_text(block):
    tree = page(block)
    assert '<img src=x> &amp; "é"' in tree.body.text()
    assert not tree.css("img")


def test_a_link_cannot_leave_its_attribute():
    url = 'https://diary.example/?a=1&copy="><b>'
    assert page(Block("link", "Read", ((url,),))).css_first("a").attributes["href"] == url


def test_a_choice_starts_its_reply_only_where_there_is_an_address():
    choices = letter(Block("choices", "Reply with", (("7H QS", "Rain", "and wind"), ("R&D?", ""))))
    assert layout.text(choices) == "Reply with\n7H QS: Rain\n  and wind\nR&D?"
    assert not LexborHTMLParser(layout.html(choices)).css("a")
    assert [link.attrs["href"] for link in LexborHTMLParser(layout.html(choices, "a+b@diary.example")).css("a")] == [
        f"mailto:a%2Bb@diary.example?subject=Re%3A%20The%20subject&body={words}%0D%0A%0D%0A"
        for words in ("7H%20QS", "R%26D%3F")
    ]


def test_html_has_no_words_of_its_own_and_loads_nothing():
    tree = page(*every_kind("ours"))
    assert set(re.findall(r"[A-Za-z]+", tree.root.text(separator=" "))) == {"ours"}
    assert not tree.css("script, style, link, img")
    assert "url(" not in tree.html


@given(st.text(min_size=1, max_size=20), st.integers(1, 200))
def test_html_needs_no_transfer_encoding(words, times):
    document = layout.html(letter(*every_kind(words * times)))
    assert document.isascii()
    assert not {"\0", "\r"} & set(document)
    assert max(map(len, document.split("\n"))) < 900


@pytest.mark.parametrize("words", ["two  spaces & a <word> " * 200, "夜が明けない" * 400, "👩‍👩‍👧" * 300], ids=len)
def test_folding_leaves_a_long_quote_as_typed(words):
    assert page(Block("quote", words)).css_first("[dir=auto]").text() == words


@pytest.mark.parametrize("words", ["so dark " * 12_500, "夜" * 100_000, "a\n\n" * 30_000], ids=["long", "wide", "many"])
@pytest.mark.parametrize("kind", ["quote", "document"])
def test_html_stays_under_gmail_s_clipping_and_says_what_it_left(kind, words):
    long = Block("quote", words) if kind == "quote" else Block("document", rows=(("aside", "Day"), ("prose", words)))
    mail = letter(long, Block("text", "Filed."))
    shown = layout.html(mail)
    assert 40_000 < len(shown) < 100_000
    assert shown.index("too long to show here") < shown.index("Filed.")
    assert words.strip() in layout.text(mail)


def test_a_newline_is_a_line_break():
    assert page(Block("text", "one\r\ntwo\n\nthree")).css_first("p").inner_html == "one<br>two<br><br>three"


@pytest.mark.parametrize("card", PACK)
def test_a_face_has_its_pips_in_its_colour_and_no_emoji(card):
    rank, suit = card[:-1], card[-1]
    face = page(Block("cards", rows=((card, ""),))).css_first("[role=img]")
    pip = {"S": "♠", "D": "♦", "H": "♥", "C": "♣"}[suit]
    in_the_middle = int(rank) if rank.isdigit() else int(rank == "A")
    assert face.text().strip().startswith(rank + pip)
    assert face.text().count(pip) == face.text().count(pip + "\ufe0e") == 1 + in_the_middle
    assert (f"color:{style.BLOOD}" in face.html) == (suit in "DH")


def test_each_pool_of_dice_has_its_label_and_colour():
    pools = (
        ("Discipline", "white", "6 4"),
        ("Exhaustion", "grey", "1"),
        ("Madness", "red", "2"),
        ("Pain", "purple", "3"),
    )
    rows = page(Block("dice", rows=pools)).css("td td tr")
    assert [row.text(separator=" ").split() for row in rows] == [[label, *faces.split()] for label, _, faces in pools]
    assert len({row.css_first("b").attributes["style"] for row in rows}) == 4


def test_a_digest_s_cards_get_faces_and_a_player_s_do_not():
    digest = f"## Day 1\n\n**10♥** positive · **Q♠** · **Joker** discard\n\n{escape('**3♣** negative')}\n"
    tree = page(Block("markdown", digest))
    assert [face.attributes["aria-label"] for face in tree.css("[role=img]")] == [
        "10 of hearts",
        "queen of spades",
        "Joker",
    ]
    assert "positive" in tree.body.text()
    assert tree.css_first("p").text() == "**3♣** negative"
    assert tree.css_first("h2").attributes["style"] == style.HEADING


def test_web_pages_share_the_mail_s_palette():
    css = (Path(layout.__file__).parent / "static" / "base.css").read_text(encoding="utf-8")
    assert f"--ground: {style.NIGHT};" in css
    for name in ("page", "rule", "ink", "faded", "candle", "blood", "bone"):
        assert f"--{name}: {getattr(style, name.upper())};" in css
