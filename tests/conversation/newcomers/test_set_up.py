"""Newcomers' slips: names and set-up's questions."""

import pytest

from tests.conversation.newcomers.support import setting_up


@pytest.mark.parametrize(
    ("answer", "taken"),
    [
        ("It said 4 last time! Family.", "Family"),
        ("2. Family? Useless, the lot of them", "Managing alone"),
        ("Family? No chance of that, put 4", "Political activism"),
    ],
)
def test_a_choice_that_stands_alone_outranks_a_number_in_passing(room, answer, taken):
    assert f"Noted: {taken}." in setting_up(room, "3").say(answer)


@pytest.mark.parametrize("answer", ["Family. just go", "1, im an estate agent lol. can we start now"])
def test_an_answer_may_end_with_go(room, answer):
    claire = setting_up(room, "3")
    assert "Day 1, Claire." in claire.say(answer)
    assert claire.reserves == "6/6 1/1 2/2 5/5"
    assert not claire.page["story"]


@pytest.mark.parametrize(
    ("before", "text", "left"),
    [
        ((), "how many more of these?", "4 questions are left."),
        ((), "3 i suppose. how long does this take im between viewings", "3 questions are left."),
        (("3", "fam"), "1. how many more of these", "This is the last question."),
    ],
)
def test_the_questions_that_are_left_are_counted(room, before, text, left):
    assert left in setting_up(room, *before).say(text)


@pytest.mark.parametrize("text", ["1 i guess. can we skip the rest baby is on me", "no not pause i just wanna start"])
def test_a_wish_to_get_on_is_go(room, text):
    assert "Day 1, Claire." in setting_up(room, "3").say(text)


@pytest.mark.parametrize(
    "answers",
    [
        ["oh fun ok! lets go with Ms. Calloway, I always wanted a fancier last name lol"],
        ["Ms", "haha not just Ms, its Ms. Calloway! and 3 I guess, mom was a teacher too"],
        ["Ms", "can you change my name to Ms. Calloway pls"],
    ],
)
def test_a_title_does_not_end_a_name(room, answers):
    teacher = room.phone()
    for text in ("JOIN", *answers, "GO"):
        teacher.say(text)
    assert teacher.diary["name"] == "Ms. Calloway"


def test_a_joined_emoji_leaves_nothing_in_a_name(room):
    assert room.phone().join(name="ooh ok lets do Roxy 💇\u200d♀️").diary["name"] == "Roxy"


def test_a_trouble_that_is_ruled_out_is_not_the_answer(room):
    tess = setting_up(room, "4", "1", "def not money 💀 stuff breaking i guess, everything in our apt is broken", "OK")
    assert tess.diary["rules"]["spades avoid"] == "highlight"


@pytest.mark.parametrize(
    "answer", ["def family, my mom watches my son like 3 days a week", "family, i have like 4 sisters", "fam. 2 boys"]
)
def test_a_number_that_counts_something_is_no_choice(room, answer):
    assert "Noted: Family." in setting_up(room, "3").say(answer)


@pytest.mark.parametrize("text", ["can i go back? u put racial privilege and i picked family", "can I go back"])
def test_going_back_may_be_asked_for(room, text):
    assert "What has helped you most" in setting_up(room, "3", "3").say(text)
