import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import grammar
from engine.dark_diaries import assignment, creation
from engine.events import Refusal
from tests.engine.dark_diaries.support import WORDS

HAND = ("7H", "QS", "10C")
STORY = "The stairs had one more step."


def read(text, hand=HAND):
    reading = assignment.read(grammar.tidy(text), hand)
    return reading.play and " ".join(reading.play.args), reading.story


SPELLINGS = [
    *("7H QS", "7h,qs", "7h, qs", "7H/QS", "7H-QS", "7H - QS", "7H & QS", "7H and QS", "7H + QS", "7hqs", "7 h q s"),
    *("7H Q's", "7h q’s"),
    *("7♥️ Q♠️", "7♥Q♠", "♥7 ♠Q", "7❤️ Q♠", "７Ｈ ＱＳ", "7H\xa0QS", "\ufeff7H\u200b QS", "7H\nQS", "7H. QS"),
    *("+7H -QS", "-QS +7H", "−QS +7H", "-QS 7H", "+ 7H - QS", "- QS + 7H", "- 7H\n- QS", "-QS, +7H"),
    *("good 7H bad QS", "Bad: QS, good: 7H", "positive: 7H\nnegative: QS", "Negative - QS\nPositive - 7H", "bad QS 7H"),
    *("7H good, QS bad", "QS bad 7H good", "QS (negative) 7H (positive)", "good card is 7H and bad card is QS"),
    *("7 of hearts, queen of spades", "Seven hearts Queen spades", "the 7 of hearts and the queen of spades"),
    *("1 2", "1,2", "1, 2", "good 1 bad 2", "bad 2 good 1", "+1 -2", "1) 2)"),
    *("ok 7H QS", "(1/2) 7H QS", "um, I'll pick 7h and qs", "H7 spades queen", "hearts 7, spades Q", "Day 3: 7H QS"),
    *("ok 7 of hearts good and queen of spades bad", "7H is the good one, QS is the bad one"),
    *("7H QS 10C", "7h qs tc", "1 2 3", "good 7H bad QS discard 10C", "Good: 7H\nBad: QS\nDiscard: 10C"),
]


@pytest.mark.parametrize("typed", SPELLINGS)
@pytest.mark.parametrize("form", ["{} {story}", "{}: {story}", "{}. {story}", "{} - {story}", "{}\r\n\r\n{story}"])
def test_a_play_at_the_start(typed, form):
    assert read(form.format(typed, story=STORY)) == ("7H QS", STORY)


@pytest.mark.parametrize("typed", [*SPELLINGS, "1-2", "1 and 2"])
def test_a_play_alone_or_on_the_last_line(typed):
    assert read(typed) == ("7H QS", "")
    assert read(f"{STORY}\n{typed}.\n") == ("7H QS", STORY)


@pytest.mark.parametrize(
    "story",
    ["3 crows", "10 minutes late", "As I woke", "...and then", "-5 degrees", "Ten of clubs lay there", "“No.” *sigh*"],
)
def test_a_story_keeps_its_first_word(story):
    assert read(f"7H QS {story}") == ("7H QS", story)


def test_a_story_keeps_what_only_looks_like_the_discard():
    assert read("7H QS As I woke", ("7H", "QS", "AS")) == ("7H QS", "As I woke")
    assert read("7H QS As. I woke", ("7H", "QS", "AS")) == ("7H QS", "As. I woke")
    assert read("2 1 3 crows") == ("QS 7H", "3 crows")
    assert read("7H QS\n- oars\n  - two") == ("7H QS", "- oars\n  - two")
    assert read("7H QS bad day all round") == ("7H QS", "bad day all round")


@pytest.mark.parametrize(
    "story",
    [
        *("2-3 people came", "1/2 of it was gone", "3:15 and awake", "1,200 steps", "1.2 miles on", "1 or 2 of them"),
        *("1 and 2 were locked", "2 as always", "21 days", "4 5 six"),
        *("Good morning, bad news", "2 2nd chances"),
        *("2 3 times a night I wake.", "So 2 3 of us went", "Well as ah said", "1 2 am and no sleep"),
    ],
)
def test_story_that_is_no_play(story):
    assert assignment.read(story, HAND) == grammar.Reading(story)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("As ah walked home", "play.not_in_hand"),
        ("7H 9D I woke", "play.mistyped"),
        ("4D 9D I woke", "play.not_in_hand"),
        ("7H 7H I woke", "play.same_card"),
        ("7H\nand nothing else", "play.one_card"),
        ("I held 7H QS all day", "play.unclear"),
        ("good 7H good QS", "play.unclear"),
        ("2 2", "play.same_card"),
        ("JK 7H I woke", "play.joker"),
        ("1 3", "play.joker"),
    ],
)
def test_cards_that_cannot_be_played_lose_no_word(text, why):
    reading = assignment.read(text, ("7H", "QS", "JK"))
    assert (reading.play, reading.story, reading.problem.kind) == (None, text, why)


@pytest.mark.parametrize(
    "text",
    [
        "7H: It sang.\nQS: It bit.",
        "QS (bad) - It sang.\n\n7H (good) - It bit.",
        "good 7h: It sang. bad qs: It bit.",
        "7H good, It sang. QS bad, It bit.",
    ],
)
def test_each_card_heading_its_own_paragraph(text):
    assert read(text) == ("7H QS", "It sang.\n\nIt bit.")


def test_a_play_after_the_last_full_stop():
    assert read(f"{STORY} 7h good qs bad") == ("7H QS", STORY)


@pytest.mark.parametrize(
    ("text", "story"),
    [
        (f"seven good queen bad {STORY}", STORY),
        (f"good is the first one, bad is the middle one. {STORY}", STORY),
        (f"the 7 and the queen. {STORY}", STORY),
        (f"{STORY} 7H and QS. {STORY}", f"{STORY} {STORY}"),
        ("slept late lol 7h qs then the stairs grew", "slept late lol then the stairs grew"),
        ("long day at work 7h qs", "long day at work"),
        (f"{STORY}\nI'll have the heart for good. The bad one can be the queen.\n{STORY}", f"{STORY}\n{STORY}"),
        ("He waived the fee so thats the seven. Bad one is the spade, no parts for it.",) * 2,
        ("So the hearts one is my good one. Bad is the queen, my phone died.", "my phone died."),
    ],
)
def test_cards_picked_in_a_sentence(text, story):
    assert read(text) == ("7H QS", story)


def test_half_a_name_must_mean_one_card():
    hand = ("9H", "9D", "AS")
    assert read("ace for good, 9 of hearts bad", hand) == ("AS 9H", "")
    assert read("9 of hearts good and the other 9 bad", hand) == ("9H 9D", "")
    assert read("ace for good, the 9 for bad", hand)[0] is None


@pytest.mark.parametrize(
    "text",
    [
        *(
            "The note said 7H QS",
            "It rained. 7H and QS lay on the mat.",
            "I lost the seven for good. The queen is bad news.",
        ),
        *(
            "Up at 7, good start, but the queen of the office was in a bad mood",
            "The 10 was late, bad sign. Home at seven.",
        ),
    ],
)
def test_cards_that_are_only_told_of(text):
    assert read(text) == (None, text)


def test_a_false_start_does_not_hide_a_play_on_the_last_line():
    assert read("As ah walked home\n7H QS") == ("7H QS", "As ah walked home")


@pytest.mark.parametrize(
    "text", ["Undo.", " UNDO! ", "undo\n\nauto", "ｕｎｄｏ", "Pen clubs  avoid", "pen 5a", "use Skills"]
)
def test_commands(text):
    assert WORDS.commands(text)


@pytest.mark.parametrize("text", ["Undo it all", "Undo.\nI wish I could.", "Pen in hand", "Use me", "Drew a bath", ""])
def test_story_that_is_no_command(text):
    assert not WORDS.commands(text)


ORDERED = "spades avoid,clubs sacrifice,hearts sacrifice,diamonds advantage,diamonds acquisition"


@pytest.mark.parametrize(
    "typed",
    [
        "2a 5c 4c 3b 3d",
        "Spades avoid\nClubs sacrifice\nHearts sacrifice\nDiamonds advantage\nDiamonds acquisition.",
        "spades avoid clubs sacrifice hearts sacrifice diamonds advantage diamonds acquisition",
        "avoid spades, sacrifice clubs, sacrifice hearts, advantage diamonds, acquisition diamonds",
        "pen: clubs sacrifice, hearts sacrifice; pencil: diamonds advantage and 3d; highlight spades avoid",
    ],
)
def test_the_five_marks(typed):
    assert creation.QUESTIONS[2].read(typed) == ORDERED


@pytest.mark.parametrize("typed", ["2a 5c 4c 3b", "2a 2a 4c 3b 3d", "pen 2a 5c 4c 3b 3d", "whatever"])
def test_marks_that_will_not_do(typed):
    with pytest.raises(Refusal):
        creation.QUESTIONS[2].read(typed)


FRAGMENTS = [
    *SPELLINGS,
    *[
        "as",
        "ah",
        "1",
        "2",
        "3",
        "10",
        "good",
        "bad",
        "joker",
        "of",
        "hearts",
        "+",
        "-",
        ":",
        ".",
        ",",
        "\n",
        "♥",
        "undo",
        "pen",
        "drew",
        "ſ",
        "K",
        "İ",
        "٣",
    ],
    " ",
]
messages = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=6), max_size=12).map("".join).map(grammar.tidy)


@given(messages)
@settings(max_examples=1500)
def test_any_message_is_read_and_only_the_assignment_is_taken_out(text):
    WORDS.commands(text)
    reading = assignment.read(text, HAND)
    if not reading.play:
        assert reading.story in text
        left_out = text.replace(reading.story, "", 1)
        assert not left_out or ((reading.half or reading.problem) and assignment.read(left_out, HAND).story == "")
        return
    if not (text.startswith(reading.story) or text.endswith(reading.story)):
        assert all(piece in text for piece in reading.story.split())
        return
    taken = text.removesuffix(reading.story) if text.endswith(reading.story) else text.removeprefix(reading.story)
    rest = re.sub(grammar.CARD, " ", re.sub(r"[^\S\n]", " ", grammar.plain(taken)), flags=re.IGNORECASE)
    labels = "good bad positive negative pos neg discard unused card event is as for and then the 1 2 3"
    assert set(re.findall(r"[^\W_]+", rest.lower())) <= set(labels.split()) or assignment.read(taken, HAND).story == ""
