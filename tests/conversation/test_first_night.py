"""Insomnia, played by someone who knows nothing but its messages. The conversation is model-written."""

import re

import pytest

from engine.cards import RANKS
from engine.insomnia import choosing, play
from templates import gsm
from templates.insomnia.quoting import clipped
from tests.conversation.insomnia.support import insomniac, join, rolling

TROUBLES = {
    "JH": "An old friend calls. The last bus stops.",
    "AH": "You are fading from a family photograph.",
    "2D": "Katie is outside, asleep, barefoot.",
}
PAGE = insomniac(hand=" ".join(TROUBLES)).page


def has_rolled(answer, card):
    return f"{card}: Won" in answer or f"{card}: Lost" in answer


@pytest.mark.parametrize(
    "text",
    [
        "AH",
        "ah",
        "Ah",
        "AS",
        "as",
        "AD",
        "ad",
        "ac",
        "ok AH",
        "i said ah",
        "omg. AH: i ask mom who she sees",
        "filed?? i said AH",
    ],
)
def test_an_ace_is_a_card_before_it_is_a_word(room, text):
    card = "AH" if len(text) > 2 else text.upper()
    assert has_rolled(join(room.phone(), hand=f"JH {card} 2D").say(text), card)


@pytest.mark.parametrize(
    "text",
    ["ah ok", "ah i see", "ah, thanks", "I said ah and he looked down my throat", "Open wide, he told me. I said AH"],
)
def test_a_sigh_rolls_nothing(room, text):
    jess = join(room.phone(), hand="JH AH 2D")
    assert not has_rolled(jess.say(text), "AH")
    assert has_rolled(jess.say("AH"), "AH")


@pytest.mark.parametrize("rank", RANKS)
def test_every_reply_that_is_asked_for_works(room, rank):
    for suit, other in zip("SHDC", "HDCS", strict=True):
        card = rank + suit
        unclear = (f"I held {card} all night", f"{card} use hope", "2 men waited", "I ran", None)
        # An ace is also a word, so it meets every kind of instruction. The other cards take them in turn.
        for text in unclear if rank == "A" else [unclear[(RANKS.index(rank) + ord(suit)) % len(unclear)]]:
            jess = join(room.phone(), hand=f"{card} 5{other} 6{other}")
            asked = jess.say(text) if text else jess.last
            reply = re.search(r"[Rr]eply (?:just |like )?(\w+(?:: I ran)?)", asked)[1]
            assert has_rolled(jess.say(reply), card), asked


def read(text):
    return choosing.read(text, PAGE, TROUBLES, play.read(text, PAGE))


@pytest.mark.parametrize(
    ("text", "card", "extras", "story"),
    [
        ("the photo one", "AH", "", ""),
        ("lol ok the photo one tbh", "AH", "", ""),
        ("ah the photo one. im at my moms", "AH", "", "im at my moms"),
        ("AH, the photo one: im at my moms", "AH", "", "im at my moms"),
        ("I pick the family photo one push: I ran", "AH", "push", "I ran"),
        ("the one with the bus. I ran", "JH", "", "I ran"),
        ("the second one", "AH", "", ""),
        ("the photo one. i hop on and floor it. use major", "AH", "major", "i hop on and floor it."),
        ("katie obv. i run out w my coat", "2D", "", "katie obv. i run out w my coat"),
        ("2D: the photo was gone", "2D", "", "the photo was gone"),
    ],
)
def test_a_trouble_is_chosen_by_its_words(text, card, extras, story):
    assert (read(text).play.args, read(text).story) == ((card, extras), story)


@pytest.mark.parametrize(
    ("text", "card"),
    [
        ("katie", "2D"),
        ("ah the katie one", "2D"),
        ("Katie is on the lawn. I run out", "2D"),
        ("the photo one?", "AH"),
        ("2D the photo one", "AH"),
        ("I take the photo one, and burn it", "AH"),
        ("The old one. It creaks", "JH"),
        ("the last one", "2D"),
        ("The first one. Then another", "JH"),
        ("the photo one of us took is gone", "AH"),
        ("not katie obv", "2D"),
        ("I was asleep, obviously. Then it rang", "2D"),
        ("the photo one. push", "AH"),
    ],
)
def test_a_likely_trouble_is_asked_about_and_not_rolled(text, card):
    reading = read(text)
    assert (reading.play, reading.story, reading.problem.facts["card"]) == (None, text, card)


@pytest.mark.parametrize("text", ["I ran", "the red one", "katie and the bus", "No one. Not tonight"])
def test_other_story_is_left_alone(text):
    assert read(text) == play.read(text, PAGE)


@pytest.mark.parametrize(
    ("answer", "quoted"),
    [
        ("night shifts lol. and mr alvarez in bed 12 tbh", "night shifts and mr alvarez in bed 12"),
        ("OMG, idk... my ex, hahaha", "my ex"),
        ("lmao lying tbh", "lying"),
        ("Lola's lollipops", "Lola's lollipops"),
        ("lol", "lol"),
    ],
)
def test_filler_is_not_quoted_back(answer, quoted):
    assert clipped(answer) == quoted


def test_the_first_two_nights(room):
    awake = "night shifts lol. and mr alvarez in bed 12 tbh"
    answers = (awake, "finding veins", "i can hear heartbeats thru walls", "flight def")
    jess = room.phone().join("JH AH 2D", "um jess is fine", answers, word="join insomnia")
    assert '"night shifts and mr alvarez in bed 12"' in jess.last
    assert "D diamonds, S spades, C clubs, A ace" in jess.last
    assert "each 1-3 is a hit" in jess.last
    assert gsm.segments(jess.last) <= 4
    assert jess.diary["kept_awake_by"].startswith("night shifts lol. and mr alvarez in bed 12")

    trouble = re.search(r"^AH (.+) \(", jess.last, re.MULTILINE)[1]
    word = max(re.findall(r"[a-z]+", trouble), key=len)
    assert f"That sounds like AH: {trouble}" in jess.say(f"{word} again. im at my moms")
    receipt = rolling(jess, f"ah the {word} one. i ask mom who she sees", "652 43")
    assert has_rolled(receipt, "AH")
    assert "You rolled 6 5 2. The trouble rolled 4 3. Each 1-3 is a hit." in receipt

    room.tomorrow("2H 3H 4D")
    assert "your character panics" in jess.last
    receipt = rolling(jess, "3h push: priya from work thanks me", "111 3 522")
    assert "a later roll may leave you more tired" in receipt
    assert "Hope" not in receipt


def test_dice_that_end_in_a_full_stop_are_rolled(room):
    room.stack("7C AH AC")
    mara = room.mailbox()
    for text in ("JOIN INSOMNIA", "Mara", "GO"):
        mara.say(text)
    answer = mara.say("7C mad 2. A boy holds out a lump of grey dough.")
    assert ("Took 2 Madness dice" in answer, mara.page["story"]) == (True, "A boy holds out a lump of grey dough.")


def test_a_long_answer_is_quoted_up_to_a_word_that_can_end_it():
    assert clipped("the oven I left on the night the old bakery burned") == "the oven I left on the night..."
