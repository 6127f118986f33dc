"""Newcomers' slips: questions, thanks and requests."""

import pytest

from tests.conversation.newcomers.support import DAY, offered_dale, setting_up, sleepless


def test_an_event_with_question_marks_is_not_answered(room):
    jay = room.phone().join()
    text = "played pickup bball first time since hs. also marcus called me jason?? bro weve lived together a yr"
    assert "In case you were asking" not in jay.say(text)
    assert jay.page["story"] == text


@pytest.mark.parametrize("text", ["ta", "k gn", "Great thanks x"])
def test_thanks_get_no_offer_to_keep_them(room, text):
    mara = room.phone().join()
    mara.say(f"7H QS {DAY}")
    assert "KEEP" not in mara.say(text)
    assert mara.page["story"] == DAY
    mara.say("KEEP")
    assert mara.page["story"] == f"{DAY}\n\n{text}"


@pytest.mark.parametrize(("text", "is_story"), [("nah im good", False), ("skip", False), ("no", True)])
def test_a_question_may_be_turned_down(room, text, is_story):
    mara = room.phone().join()
    assert "if you like" in mara.say(f"7H QS {DAY}")
    mara.say(text)
    assert mara.page["story"] == (f"{DAY}\n\n{text}" if is_story else DAY)


@pytest.mark.parametrize(
    "text", ["Long day.\n\nשלום", "Long day.\n\nспасибо", "*sighs* Long day.", "“Ça va?” 🙂 <b>no</b> & *never*"]
)
def test_other_alphabets_and_actions_are_story(room, text):
    mara = room.phone().join()
    mara.say(text)
    assert mara.page["story"] == text


def test_a_formal_request_to_stop_is_obeyed(room):
    mara = room.phone().join()
    mara.say("I do not wish to go on. Kindly send no further messages.")
    assert mara.export()["player"]["status"] == "stopped"


def test_a_wish_to_stop_under_a_story_is_told_how(room):
    mara = room.phone().join()
    assert "STOP" in mara.say(f"{DAY} This is not for me, please cancel the game.")


def test_puzzlement_at_the_cards_is_not_about_the_scores(room):
    assert "need not match what happened" in room.phone().join().say("i dont realy get the card thing tbh")


def test_a_cry_in_a_played_story_is_not_answered(room):
    story = 'sum old woman on the bus went "dont answer it 2nite love" WTF. what do i do?? 😭'
    sidney = room.phone().join()
    assert "In case" not in sidney.say(f"7h qs. {story}")
    assert sidney.page["story"] == story


def test_a_chatty_answer_to_our_question_is_filed(room):
    tash = room.phone().join()
    assert "if you like" in tash.say(f"7H 3C {DAY}")
    tash.say("ya like every month end lmao")
    assert tash.page["story"] == f"{DAY}\n\nya like every month end lmao"


def test_a_command_may_be_insisted_on(room):
    jodie = sleepless(room)
    assert "no Hope was spent" in jodie.say("i just did?? HOPE EXHAUSTION")
    assert not jodie.page["story"]


def test_a_slip_after_a_commands_word_is_named(room):
    assert "Did you mean HOPE EXHAUSTION?" in sleepless(room).say("hope exaustion")
    assert "Did you mean PACE USUAL?" in room.phone().join().say("pace usaul")


def test_a_why_late_in_a_sentence_is_answered(room):
    jodie = sleepless(room)
    jodie.say("3h i run down the stairs")
    assert "Here is what happened" in jodie.say("4th floor by the lift. thought i won tho why am i more tired")
    assert "4th floor by the lift." in jodie.page["story"]


def test_two_questions_in_one_sentence_are_both_answered(room):
    answer = setting_up(room, "3", "1").say("1 probably. How long does this go on for btw, and is it free?")
    assert "3 or 4 weeks" in answer
    assert "The game is free" in answer


def test_a_grumble_at_our_answer_is_no_story(room):
    kayla = room.phone().join()
    kayla.say(f"7H QS {DAY}")
    kayla.say("when does it get spooky")
    kayla.say("2 weeks?? ugh ok")
    assert kayla.page["story"] == DAY


def test_mere_approval_needs_no_word_of_keep(room):
    assert offered_dale(room).say("Sure he wont mind") == "Later questions, scary ones too, will mention Dale."


@pytest.mark.parametrize(
    "text", ["Hey I never got my cards last night is this thing still going", "where are my cards"]
)
def test_one_who_is_waiting_for_cards_is_told_when_they_come(room, text):
    dan = room.phone().join()
    dan.say(f"7H QS {DAY}")
    assert "The next cards come on 4 Mar at 8pm." in dan.say(text)
    assert dan.page["story"] == DAY


def test_asking_to_be_sent_everything_brings_the_diary(room):
    priya = room.mailbox().join()
    priya.say(f"7H QS {DAY}")
    assert "/open/" in priya.say("Could you send me everything I've written so far? Would like to show Meena")


def test_whether_the_cards_mean_anything_is_about_picking(room):
    answer = room.phone().join().say("wait so do i just pick any 2? the cards dont mean anything?")
    assert "They need not match what happened" in answer


def test_the_digest_says_how_to_read_a_score(room):
    priya = room.mailbox().join()
    priya.say(f"QS 7H {DAY}")
    assert "Connections 5/3 means usually 5, and 3 for now." in priya.say("DIGEST")


@pytest.mark.parametrize("text", ["can you send me a copy of my diary", "could I have a pdf"])
def test_a_copy_may_be_asked_for_in_their_own_words(room, text):
    joan = room.mailbox().join()
    joan.say(f"7H QS {DAY}")
    assert "Here is everything" in joan.say(text)


def test_asking_whether_that_is_all_is_told_when_the_next_cards_come(room):
    karen = room.phone().join()
    karen.say(f"7H QS {DAY}")
    assert "The next cards come on 4 Mar" in karen.say("Had a hobnob. Is that it for today then?")


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("didnt i get qs yesterday?", "any card can come again"),
        ("That was today, Saturday, not Friday. Can you move it?", "joins the evening before"),
        ("Will pick cards in the morning", "No hurry"),
        ("How long does this take each day?", "A few minutes"),
        ("what book?", "come back to you as a book"),
    ],
)
def test_everyday_questions_have_their_own_answers(room, text, says):
    priya = room.phone().join()
    assert says in priya.say(text)
    assert not priya.page["story"]


def test_how_long_it_takes_is_answered_in_set_up(room):
    assert "A few minutes" in setting_up(room).say("3. How long does this take each day? I've got mocks to mark")
