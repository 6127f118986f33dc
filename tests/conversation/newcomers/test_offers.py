"""Newcomers' slips: saying yes or no to our questions, and keeping people out of them."""

import pytest

from tests.conversation.newcomers.support import DAY, offered_dale


def names(player):
    return [one["name"] for one in player.diary["cast"]]


def asked_for_a_thing(room):
    sidney = room.phone().join("3S 8S 5C")
    sidney.say("3S 8S")
    assert "if you like: What is a thing" in sidney.say(DAY)
    return sidney


@pytest.mark.parametrize("text", ["yesss kill him first", "haunted uncle lol fine", "dont see why not"])
def test_a_yes_may_be_a_joke(room, text):
    ray = offered_dale(room)
    story = ray.page["story"]
    ray.say(text)
    assert (names(ray), ray.page["story"]) == (["Dale"], story)


def test_a_yes_that_names_them_outlasts_new_cards(room):
    ray = offered_dale(room)
    room.tomorrow("JH 4S 9C")
    ray.say("Yeah you can use Dale. JH 4S Sofia scored two goals and I got a parking ticket")
    assert (names(ray), ray.page["positive"]) == (["Dale"], "JH")
    assert ray.page["story"] == "Sofia scored two goals and I got a parking ticket"


@pytest.mark.parametrize("text", ["ok", "Yeah. The van is fixed at last.", "sure"])
def test_any_other_yes_to_new_cards_adds_nobody(room, text):
    ray = offered_dale(room)
    room.tomorrow()
    ray.say(text)
    assert names(ray) == []


def test_a_yes_to_one_may_be_a_no_to_another(room):
    ray = offered_dale(room)
    assert "No new question will mention your mother" in ray.say("Ya sure but leave my mother out of it")
    assert names(ray) == ["Dale"]


def test_a_no_may_give_a_reason_and_ask_a_question(room):
    ray = offered_dale(room)
    story = ray.page["story"]
    answer = ray.say("no not Dale, he is real friend. wealth 0 is i am bankrupt?")
    assert "No new question will mention Dale" in answer
    assert ray.page["story"] == story


def test_a_question_about_the_offer_is_answered_and_ours_asked_again(room):
    ray = offered_dale(room)
    assert "mention Dale? If so, reply YES" in ray.say("will he get killed off?")
    ray.say("ok")
    assert names(ray) == ["Dale"]


@pytest.mark.parametrize("text", ["FORGET: Ma", "FORGET: my mother"])
def test_someone_who_is_not_in_the_cast_can_be_kept_out(room, text):
    maureen = room.mailbox().join("AS 2D JH")
    line = "The furnace whispered in the cellar all night, and ma would have known why."
    maureen.say(f"AS JH {line}")
    assert "No new question will mention" in maureen.say(text)
    for _ in range(9):
        room.tomorrow("AS 2D JH")
        maureen.say(f"AS JH {line}")
    assert not [one for one in maureen.received if one["subject"].startswith("Day") and "furnace" in one["text"]]


def test_forget_needs_no_colon_once_it_has_been_explained(room):
    maureen = room.phone().join()
    maureen.say("what does FORGET do")
    assert "No new question will mention Ma." in maureen.say("Forget Ma")


def test_a_slip_in_a_name_is_no_promise(room):
    mara = room.phone().join()
    mara.say("PERSON: Doreen, my wife")
    assert "nothing has changed" in mara.say("FORGET: Doren")
    assert "may still mention Doreen" in mara.say("FORGET: Dot")


def test_two_people_may_come_in_one_line_and_children_go_together(room):
    dani = room.phone().join()
    dani.say("PERSON: mateo my son and rosa my mom")
    assert names(dani) == ["mateo", "rosa"]
    dani.say("wait no i dont want scary stuff about my kid. take him off")
    assert names(dani) == ["rosa"]


def test_an_aside_before_an_answer_is_nobodys_name(room):
    maureen = room.phone().join("7H 2H 3C")
    for said in ("7H 2H", DAY):
        maureen.say(said)
    assert "mention your mother?" in maureen.say("Well thats ominous. My mother. Ok going to bed")


def test_a_joke_about_a_score_is_not_a_thing_that_they_love(room):
    sidney = asked_for_a_thing(room)
    assert "reply YES" not in sidney.say("wealth 0 lmao accurate")
    assert "mention your scream vhs?" in sidney.say("thing i love is my scream vhs")
    sidney.say("no just scream vhs")
    assert names(sidney) == ["scream vhs"]


def test_a_yes_to_a_play_may_have_story_after_it(room):
    jo = room.phone().join()
    assert "Reply YES" in jo.say("I dreamt of the 7H and then the QS.")
    jo.say("Yes thats right. The boiler went out again at six.")
    assert jo.page["positive"] == "7H"
    assert jo.page["story"].endswith("QS.\n\nThe boiler went out again at six.")
