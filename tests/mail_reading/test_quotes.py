import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.mail_reading.post import CLIENTS, HEADERS, HTML, PLAYER, SPARK, TEXT, TOKEN, WROTE, Records, mail, quoted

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
        f"{MINE}\n> Filed already.",
        f"From: Ines <{PLAYER}>\nTo: diary+{TOKEN}@example.org\n\nFiled already.\n\n{HEADERS}\n\n{TEXT}",
    ],
)
def test_an_earlier_reply_is_not_filed_again(thread):
    assert text(mail(f"One more thing.\n\n{thread}")) == "One more thing."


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
