import re
import textwrap
from dataclasses import replace
from html import unescape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from templates import layout
from templates.letter import Block, Letter
from tests.channels.mail.parse.post import (
    CLIENTS,
    HEADERS,
    HTML,
    PLAYER,
    PROMPT,
    SPARK,
    TEXT,
    TOKEN,
    WROTE,
    Records,
    divs,
    mail,
    quoted,
)

STORIES = [
    "7H QS\n\nThe kettle was warm.\n\nI live alone.",
    "7H QS\nOn 3 May 2019 at 4:10, my uncle wrote:\n> do not dig\n\nI dug.",
    "From: The Landlord\nSent: Never\nSubject: Noise\n\nPlease scream less.",
    f"{SPARK}\nThe blue one.",
    "It ended.\n\n-- \nOr so I thought.",
    "<b>2 < 3</b> &amp; 鏡 🕯\n  indented",
    "7H QS",
]
MINE = f"On Thu, 6 Mar 2031 at 21:00, Ines Varga <{PLAYER}> wrote:"


def text(message):
    return Records().read(message).text


@pytest.mark.parametrize("client", CLIENTS)
def test_only_our_quote_is_cut(client):
    assert [text(CLIENTS[client](story)) for story in STORIES] == [s.replace(" \n", "\n") for s in STORIES]


@pytest.mark.parametrize(("head", "mark"), [(WROTE, quoted), (HEADERS + "\n", str)])
def test_answers_between_pieces_of_the_quote_survive(head, mark):
    top, bottom = TEXT.split(SPARK)
    body = f"{head}\n{mark(top + SPARK)}\n\nThe pantry.\n\n{mark(bottom)}\n\n7H QS"
    assert text(mail(body)) == "The pantry.\n\n7H QS"


def test_words_typed_inside_the_quote_survive():
    inside = HTML.replace(SPARK, f"{SPARK}<br>The pantry.")
    assert text(mail(f"7H QS<blockquote>{inside}</blockquote>", "html")) == "7H QS\n\nThe pantry."


@pytest.mark.parametrize(
    "thread",
    [
        f"{MINE}\n" + quoted(f"Filed already.\n\n{WROTE}\n{quoted(TEXT)}\n\nThis too."),
        f"{MINE}\n" + quoted(f"Second.\n\n{MINE}\n" + quoted(f"First.\n\n{WROTE}\n{quoted(TEXT)}")),
        f"From: Ines <{PLAYER}>\nTo: diary+{TOKEN}@example.org\n\nFiled already.\n\n{HEADERS}\n\n{TEXT}",
    ],
)
def test_an_earlier_reply_is_not_filed_again(thread):
    assert text(mail(f"One more thing.\n\n{thread}")) == "One more thing."


@pytest.mark.parametrize(
    "thread",
    [
        f"{MINE}\n> Filed already.",
        f"From: Ines <{PLAYER}>\nTo: Night Post\nSubject: Re: {PROMPT.subject}\n\nFiled.\n\n{HEADERS}\n\n{TEXT}",
    ],
)
def test_the_headers_can_show_that_it_answers_an_earlier_reply(thread):
    assert text(mail(f"One more thing.\n\n{thread}", In_Reply_To="<own@example.net>")) == "One more thing."


def test_an_imitation_above_an_earlier_reply_is_kept():
    story = f"{MINE}\n> I am already dead\nI never sent that."
    thread = f"{MINE}\n" + quoted(f"Filed already.\n\n{WROTE}\n{quoted(TEXT)}")
    assert text(mail(f"{story}\n\n{thread}", In_Reply_To="<own@example.net>")) == story


IMITATIONS = [
    f"A mail came from me.\n\nFrom: Ines Varga <{PLAYER}>\nSent: 3 March 2031 03:15\nSubject: come down\n\nI am below.",
    f"I wrote back.\n\nFrom: Ines Varga <{PLAYER}>\nTo: diary@example.org\nSubject: Re: {PROMPT.subject}\n\nLet me go.",
    "On 3 March 2031 at 3:15 AM, Ines Varga wrote:\n> I am already dead\nI never sent that.",
    f"It ended so.\n\n{MINE}\n> I am already dead",
    "From: Night Post <diary@example.org>\nSubject: Day 0\n\nYou died yesterday.\n\nThat is what it said.",
    f"It came again.\n\n{WROTE}\n> You died yesterday.\n\nI had not.",
    "On 3 March 2031 at 3:15, Ada Finch wrote:\n> Day\nand no more.",
    "The stone read\nDate: the night he died",
    "The note began\nSubject: you",
    "I shut the book.\n--- The End ---",
    "From: Ada\nI know what you did.",
    "I woke.\n\nSent from my iPhone, it said, but she has no phone.",
]


@pytest.mark.parametrize("client", CLIENTS)
def test_story_that_imitates_mail_is_kept(client):
    assert [text(CLIENTS[client](story)) for story in IMITATIONS] == IMITATIONS


@pytest.mark.parametrize("client", ["above", "below", "headers", "html", "html headers", "no quote"])
def test_so_is_an_exact_copy_of_our_headers(client):
    story = f"It came twice.\n\n{HEADERS}\n\nYou died yesterday."
    assert text(CLIENTS[client](story)) == story


US = "Night Post <diary@example.org>"


@pytest.mark.parametrize(
    "head",
    [
        "\u202bفي ٦ مارس ٢٠٣١ في ٨:٠٠ م كتب \u202aNight Post\u202c\u200f <\u202adiary@example.org\u202c>:\u202c",
        f"\u202bבתאריך 6 במרץ 2031 ב-20:00 מאת \u202a{US}\u202c\u200f:\u202c",
        f"מאת: {US}\n\u200f\u200fנשלח: 6 March 2031 20:00\n\u200f\u200fאל: {PLAYER}\n\u200fנושא: {PROMPT.subject}",
        f"ในวันที่ พฤ. 6 มี.ค. 2574 เวลา 20:00 {US} เขียนว่า:",
        f"------ Original Message ------\nFrom {US}\nTo {PLAYER}\nDate 3/6/2031 8:00:00 PM\nSubject {PROMPT.subject}",
        f"Gesendet: Donnerstag, 06. März 2031 um 20:00 Uhr\nVon: {US}\nAn: {PLAYER}\nBetreff: {PROMPT.subject}",
        "-------- Original Message --------\nOn 3/6/31 20:00, Night Post  wrote:",
        f"----------------\nКому: {PLAYER};\nТема: {PROMPT.subject};\n06.03.2031, 20:00, {US}:",
    ],
)
@pytest.mark.parametrize("typed", ["UNDO", "From: Ada\nI know what you did.\nAll of it."])
def test_attributions_of_many_clients_are_cut(head, typed):
    assert text(mail(f"{divs(typed)}{divs(head)}<blockquote>{HTML}</blockquote>", "html")) == typed


@pytest.mark.parametrize("left", ["", "> door"])
def test_a_quote_trimmed_to_a_word_or_to_nothing_is_cut(left):
    assert text(mail(f"Rain.\n\n{WROTE}\n{left}")) == "Rain."


def test_hard_wraps_are_undone_and_typed_breaks_kept():
    long = "I counted the coats in the hall and there was one more than yesterday, " * 3 + "wet."
    assert text(mail(f"7H QS\n{textwrap.fill(long, 72)}\n\nshort\nlines")) == f"7H QS\n{long}\n\nshort\nlines"


def test_flowed_text_runs_on():
    raw = f"From: {PLAYER}\nContent-Type: text/plain; format=flowed\n\nIt ran \non.\n >a whisper\n"
    assert text(raw.encode()) == "It ran on.\n>a whisper"


def test_the_token_never_reaches_the_text():
    assert text(mail(f"I wrote to diary+{TOKEN.upper()}@example.org")) == "I wrote to diary@example.org"


WORDS = st.sampled_from(["\n", "\n\n", "\n> ", "\n-- \n", "From:", "wrote:", "On", "7H", "QS", "<p>", "Reply"])


@settings(derandomize=True, deadline=None, database=None)
@given(st.sampled_from(list(CLIENTS)), st.lists(WORDS | st.text(st.characters(categories="LNP"), max_size=9)))
def test_every_typed_word_survives(client, words):
    typed = f"Today {' '.join(words)} ended."
    assert text(CLIENTS[client](typed)).split() == typed.split()


def test_a_short_line_is_not_joined_to_a_long_unspaced_one():
    typed = "7H QS\n" + "鏡の中に誰かいる。" * 12
    assert text(mail(typed)) == typed


@pytest.mark.parametrize(
    "head",
    [
        "On Mar 6, 2031, at 8:00 PM, Night Post\n<diary@example.org>\nwrote:",
        "On Mar 6, 2031,\nat 20:00,\nNight Post <diary@example.org> wrote:",
        "On Thu, 6 Mar\n2031 at 20:00, Night Post <diary@example.org> wrote:",
        "On Thu, Mar 6, 2031 at 8:00 PM Night Post <\ndiary@example.org> wrote:",
        "On Thu, Mar 6, 2031 at 8:00 PM, Night Post <diary@example.org\n> wrote:",
        "On 6 Mar 2031, at 20:00, Night Post <diary@exam\nple.org> wrote:",
        "On 6 Mar 2031, at 20:00, Night Post <diary@example.org<\nmailto:diary@example.org>> wrote:",
        "tor. 6. mars 2031 kl. 20:00 skrev Night Post <diary@example.org\n>:",
        "Night Post <diary@example.org> schrieb am Do., 6.\nMärz 2031 um 20:00 Uhr:",
        "Night Post\n<diary@example.org> schrieb am Do., 6. März 2031, 20:00:",
        "Op 6 maart 2031 20:00 schreef\nNight Post\n<diary@example.org>:",
        "Op 6 mrt. 2031 om 20:00 heeft Night Post <diary@example.org> het\nvolgende geschreven:",
        "Em 6 de março de 2031 às 20:00:00, Night Post (\ndiary@example.org) escreveu:",
        "2031-03-06 20:00 GMT+01:00 Night Post <\ndiary@example.org>:",
    ],
)
def test_a_wrapped_attribution_is_cut_and_the_line_above_it_kept(head):
    for typed in ("Rain.", "rain", "7H QS it was 1987", "I woke at 3:15", "On the 3rd floor"):
        for gap in ("\n", "\n\n"):
            assert text(mail(f"{typed}{gap}{head}\n{quoted(TEXT)}")) == typed


PLAYS = (("7H QS", "Possessions rises."), ("QS 7H", "You lose a friend for a week."))
WITH_CHOICES = Letter(PROMPT.subject, (*PROMPT.blocks[:2], Block("choices", "Pick one.", PLAYS), *PROMPT.blocks[3:]))


@pytest.mark.parametrize("shown", ["{words} <{link}>", "{words} [{link}]", "[{words}]({link})", "{words}[1]"])
@pytest.mark.parametrize("width", [72, 1000])
def test_a_quote_with_reply_links_is_cut_however_they_are_written_out(shown, width):
    records = Records()
    records.sent = replace(records.sent, letter=WITH_CHOICES)
    html = layout.html(WITH_CHOICES, f"diary+{TOKEN}@example.org")
    assert records.read(mail(f"Rain.{divs(WROTE)}<blockquote>{html}</blockquote>", "html")).text == "Rain."
    plain = layout.text(WITH_CHOICES)
    for link, words in re.findall(r'<a href="(mailto:[^"]+)"[^>]*>([^<]+)', html):
        written = shown.format(words=words, link=unescape(link))
        plain = plain.replace(f"\n{words}:", "\n" + "\n".join(re.findall(f".{{1,{width}}}", written)))
    assert plain != layout.text(WITH_CHOICES)
    for thread in (f"{WROTE}\n{quoted(plain)}", f"{HEADERS}\n\n{plain}"):
        assert records.read(mail(f"Rain.\n\n{thread}")).text == "Rain."


@pytest.mark.parametrize("client", [name for name in CLIENTS if name != "bare copy"])
def test_a_letter_that_a_restore_lost_is_cut_by_its_attribution(client):
    records = Records()
    records.sent = replace(records.sent, id=0, letter=Letter("", ()), lost_at=2e9)
    assert [records.read(CLIENTS[client](story)).text for story in STORIES[:3]] == STORIES[:3]


@pytest.mark.parametrize("client", CLIENTS)
def test_a_player_who_shares_our_address(client):
    records = Records()
    records.sent = replace(records.sent, to="diary@example.org")
    message = CLIENTS[client]("Rain.")
    message.replace_header("From", "Ines <diary@example.org>")
    assert records.read(message).text == "Rain."
