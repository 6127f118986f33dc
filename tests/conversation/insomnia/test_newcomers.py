"""Five nights as newcomers type them, and the words that they are shown. The conversations are model-written."""

import re

import pytest

from engine.insomnia import night, options
from service.outbox.enqueue import as_text
from templates import glossary
from tests.conversation.insomnia.support import Loaded, insomniac, join, rolling
from tests.engine.insomnia.simulate import VIEW

TERMS = ("Discipline", "Pain", "Exhaustion", "Madness", "Response", "Despair", "Hope", "Snap", "Sleeper")


def test_a_student(room):
    answers = ("orgo midterm n like 3 celsius a day 💀", "yapping fr", "i can walk thru any door", "flight 100%")
    dez = room.phone().join("8H 5H JD", "dez", answers, word="JOIN INSOMNIA")
    assert '"orgo midterm and 3 celsius a day"' in dez.last
    rolling(dez, "5h my roomate maya hugged me after lab n kept patting my back", "531 2111")

    room.tomorrow("AH 6H KC")
    assert '"yapping"' in dez.last
    story = "mr halvorson from 10th grade is outside my apt in the snow takin attendance. i yelled here lmao"
    assert "Pushed and lost, so Exhaustion is up 2, to 3/6." in rolling(dez, f"6h push {story}", "554 64 6421")
    assert dez.page["story"] == story
    assert "Hope" not in dez.say("how do i get exhaustion down")

    room.tomorrow("KH 9S 2D")
    assert ("minor is free" in dez.last, "is your Nightmare" in dez.last) == (True, True)
    assert "added 4 hits" in rolling(dez, "ok KH major: some dude is just living in our apt", "411 3221 65322221")

    room.tomorrow("AS 8H 8D")
    assert "Exhaustion dice were highest (6 6 6 beats 6 6 4)" in rolling(
        dez, "8h found her notes app open", "632 6661 66431"
    )

    room.tomorrow("AD 8H AC")
    answer = dez.say("whats minor do? n am i boutta die im at 5/6")
    assert ("a small use" in answer, "then play on" in answer) == (True, True)
    assert "8H: Won" in rolling(dez, "4 weeks?? aight 8h minor: its 4am n the tv is playing me", "651 53211 65542")


def test_a_forklift_driver(room):
    answers = ("work mostly. trucks that dont show up and my knee", "lol driving a forklift", "i see in boxes", "fight")
    darnell = room.phone().join("JD 9C AD", "Darnell", answers, word="JOIN INSOMNIA")
    assert '"work, trucks that dont show up..."' in darnell.last
    rolling(darnell, "ok AD. found a pick list on my clipboard for aisle 19", "611 41")
    assert "four weeks" in darnell.say("2 out of 150, so 75 days?")

    room.tomorrow("4C 6D QC")
    assert "4C: Won" in rolling(darnell, "4c. theres a lift parked there so i floor it. use major", "331 1 662")
    assert (darnell.diary["exhaustion"], darnell.page["story"]) == (1, "theres a lift parked there so i floor it.")

    room.tomorrow("5H 7C AD")
    assert "YES to roll 7C major" in darnell.say("7c i pick up and just listen use major")
    assert "You used major" in rolling(darnell, "yes", "652 33 65531")


@pytest.mark.parametrize(
    ("changes", "typed", "dice", "sentence"),
    [
        ({}, "push", "654 4 11", "Pushed and lost, but your own dice were highest, so Exhaustion is up 1, to 1/6."),
        ({}, "push", "611 1 44", "Pushed, but your own dice were highest, so Exhaustion stays at 0/6."),
        ({"exhaustion": 1}, "", "611 1 44", "Your own dice were highest, so Exhaustion is down 1, to 0/6."),
        ({"exhaustion": 2}, "minor", "444 44 51", "Your talent added 2 hits."),
        ({"exhaustion": 1}, "", "444 6 11", "You lost, so you panic and lash out. Panics: 1/3."),
        ({"exhaustion": 1, "despair": 1}, "", "511 4 44", "put a 6 in your Exhaustion dice, which earns you 1 Hope."),
        ({"checked": ("fight",)}, "", "611 44", "so you calm down, and one panic is undone."),
        ({"checked": ("fight", "fight", "flight")}, "mad 1", "111 6 44", "panic a 4th time, and Snap"),
        ({}, "", "511 64", "The trouble's dice were highest, so a later roll may leave you more tired."),
    ],
)
def test_a_texted_receipt_is_plain_sentences(changes, typed, dice, sentence):
    step = night.face(insomniac(**changes), "2H", options.read(typed), Loaded(dice))
    receipt = as_text(VIEW.tell(step.diary, step.events[0], True))
    assert sentence in receipt
    assert not re.search("Discipline|Pain|Despair|Response", receipt)


@pytest.mark.parametrize("term", TERMS)
def test_a_game_word_is_taught_wherever_it_first_comes_up(term):
    assert any(entry.teach and entry.comes_up_in(f"{term} is") for entry in glossary.section("insomnia"))


@pytest.mark.parametrize("word", ["minor", "major"])
def test_each_use_of_a_talent_has_its_own_answer(room, word):
    assert f"Add {word} after your card" in join(room.phone()).say(f"what does {word} mean")


@pytest.mark.parametrize(
    "text", ["aw hell no not tasha. 9s major. she calls the booth phone", "the first one: 9S push. i lock the door"]
)
def test_extras_after_other_words_are_never_dropped(room, text):
    answers = ("my job", "noticing stuff", "seeing thru cameras", "they dont pay me enough to fight. flight")
    dre = room.phone().join("9S 2H KD", "Dre", answers, word="JOIN INSOMNIA")
    assert "Exhaustion dice" in dre.say(text)
