"""Newcomers' slips: times, places and pauses."""

import pytest

from tests.conversation.newcomers.support import DAY, setting_up


def test_till_then_is_the_day_in_the_sentence_before(room):
    ken = room.phone().join()
    answer = ken.say("I shall not be able to write until the 17th. Please hold my cards till then.")
    assert "Paused. Your next cards come on 17 Mar" in answer


@pytest.mark.parametrize(
    "text",
    ["So am I paused or not", "I thought it starts up again Monday by itself? or do I have to send something", DAY],
)
def test_a_pause_is_told_with_its_end(room, text):
    marjorie = room.phone().join()
    marjorie.say("PAUSE UNTIL 10 MARCH")
    assert "You are paused until 10 Mar, or until you RESUME." in marjorie.say(text)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("lunchtime, 12.30ish melb time", "Which large city"),
        ("12.30pm melbourne time", "Melbourne time"),
        ("12.30pm lunch time", "Day 1"),
        ("8pm eastern time", "Day 1"),
    ],
)
def test_the_time_of_a_place_that_we_do_not_know_is_asked_about(room, text, says):
    assert says in setting_up(room, "3", "1", "1").say(text)


def test_the_zone_that_we_guessed_may_be_denied(room):
    priya = room.mailbox().join()
    priya.say("not UTC, melbourne!")
    assert (priya.export()["player"]["timezone"], priya.page["story"]) == ("Australia/Melbourne", None)


def test_a_misspelt_evening_is_still_the_evening(room):
    assert "8:30pm, Dublin time" in setting_up(room, "3", "1", "1").say("half 8 in the evenign, dublin")


@pytest.mark.parametrize(
    "asking", ["Away in Galway the weekend so skip sat and sun, back monday", "no emails til monday"]
)
def test_a_weekend_off_is_a_pause(room, asking):
    declan = room.mailbox().join()
    assert "Paused. Your next cards come on 10 Mar" in declan.say(f"7h qs {DAY} {asking}")
    assert declan.page["story"] == DAY


def test_just_outside_a_city_is_its_time(room):
    answer = "10:30 at night probly, after I finish grading. Im just outside San Antonio"
    assert "10:30pm, Chicago time" in setting_up(room, "3", "1", "1").say(answer)


def test_a_time_that_is_both_typed_and_asked_for_is_set_once(room):
    answer = room.mailbox().join().say("wait no, Im in Texas not UTC! TIME 10:30pm central.")
    assert answer.count("Cards now come at 10:30pm") == 1


def test_a_pause_until_a_date_may_be_asked_for(room):
    answer = room.mailbox().join().say(f"7H QS {DAY} can you hold the emails til the 17th? dont want to miss the joker")
    assert "Your next cards come on 17 Mar" in answer


def test_a_place_that_is_said_again_keeps_the_time(room):
    tash = setting_up(room, "3", "1", "1", "like 5.45pm when im on the train home? im in syd")
    assert "5:45pm, Sydney time" in tash.say("sydney?? australia lol")


def test_no_mails_until_monday_is_a_pause(room):
    daria = room.mailbox().join()
    assert "Paused" in daria.say(f"7H QS {DAY}\n\nOn weekend I am in Leipzig, so please no mails until monday.")


def test_a_town_that_we_do_not_know_is_not_taken_for_utc(room):
    deb = room.mailbox()
    for text in ("JOIN", "Marjorie", "3", "1", "1"):
        deb.say(text)
    assert "Which large city" in deb.say("After supper is best, say 7:30? Burlington VT is closest")
    assert "7:30pm, New York time" in deb.say("Boston")


def test_the_day_of_their_return_may_follow_the_request(room):
    deb = room.mailbox().join()
    answer = deb.say(f"7H QS {DAY}\n\nWe're at my daughters this weekend so can you skip Sat and Sun? Back Monday.")
    assert "Paused. Your next cards come on 10 Mar" in answer


@pytest.mark.parametrize(
    ("text", "zone"),
    [
        ("Im in the UK so half 8 in the evening would be best, after tea. You didnt say if its free?", "Europe/London"),
        ("9pm, im in the netherlands btw", "Europe/Amsterdam"),
        ("I’m on the west coast so like 9pm would be good", "America/Los_Angeles"),
        ("im in southern california, 9pm", "America/Los_Angeles"),
        ("we live in rural minnesota so 9pm", "America/Chicago"),
        ("9pm as I am in the north of england", "Europe/London"),
        ("I'm on the west coast of Scotland, 9pm", "Europe/London"),
        ("I'm from the UK originally, now living on the west coast. 9pm", "America/Los_Angeles"),
        ("I'm from the Philippines but living in the UK, 9pm", "Europe/London"),
        ("I'm in the central valley so 9pm", "America/New_York"),
        ("9pm, in the morning I am in the office", "America/New_York"),
        ("9pm since im on the phone all day", "America/New_York"),
        ("9pm, before that im in the reading room", "America/New_York"),
    ],
)
def test_where_they_live_may_have_a_word_before_it(room, text, zone):
    helen = setting_up(room, "3", "1", "1", text)
    assert helen.export()["player"]["timezone"] == zone


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("btw im at 5 a side tomorrow can u text us at 10 instead", "10pm"),
        ("We are going to my sisters for tea tomorrow so could you send tomorrows one a bit later, say 9?", "9pm"),
    ],
)
def test_the_hour_that_is_asked_for_is_the_one_that_is_set(room, text, time):
    callum = room.phone().join()
    callum.say(f"7H QS {DAY}")
    assert f"On 4 Mar only, cards will come at {time}" in callum.say(text)


@pytest.mark.parametrize(
    "text", ["no not 5, 10pm tomorrow", "No not 5pm dear, 10 at night.", "10pm not 5", "sorry I meant 10pm"]
)
def test_one_days_time_can_be_corrected(room, text):
    callum = room.phone().join()
    callum.say(f"7H QS {DAY}")
    callum.say("TIME 5pm TOMORROW")
    assert "On 4 Mar only, cards will come at 10pm. Other days stay at 8pm" in callum.say(text)
    assert callum.page["story"] == DAY


def test_story_with_an_hour_in_it_corrects_no_time(room):
    callum = room.phone().join()
    callum.say("TIME 5pm TOMORROW")
    callum.say("No sleep until 3am again.")
    assert callum.page["story"] == "No sleep until 3am again."


@pytest.mark.parametrize(
    "answers",
    [
        ["night. oregon not LA but sure"],
        ["night", "oregon"],
        ["oregon", "pm"],
        ["9pm Los Angeles"],
        ["pm", "los angeles"],
        ["pm", "9pm Los Angeles"],
    ],
)
def test_neither_the_zone_nor_the_half_of_the_day_is_guessed(room, answers):
    mateo = setting_up(room, "3", "1", "OK", "like 9ish, im in portland", *answers)
    player = mateo.export()["player"]
    assert (player["time"], player["timezone"]) == ("21:00", "America/Los_Angeles")


def test_the_hour_of_a_shift_is_not_the_one_wanted(room):
    assert "at 8pm" not in setting_up(room, "3", "1", "1").say("im on the line at 8. do like 1030 when i get off")


def test_an_hour_that_is_turned_down_is_not_the_one_wanted(room):
    manny = room.phone().join()
    manny.say("also 8 is no good thats when i do garbage rooms, can you send it at 6 instead. im in toronto")
    assert manny.export()["player"]["time"] == "18:00"
