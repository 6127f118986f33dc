"""Asking for another time, a break or the link, as a command or in one's own words. All are model-written."""

from datetime import timedelta

import pytest

from service.ops import correcting
from tests.room import MONDAY

GATE = "The gate was open."


def hours_of_prompts(room, person, days):
    """The weekday and UTC hour of each prompt that comes in so many days."""
    found = []
    room.clock(room.now.replace(minute=45))
    for _ in range(24 * days):
        sent = [one["text"] for one in room.wait(hours=1) if one["to"] == person.address]
        found += [f"{room.now:%a} {room.now.hour}" for text in sent if "good:" in text.lower()]
    return found


@pytest.mark.parametrize(
    "asked",
    [
        "TIME 11pm TOMORROW",
        "time 23:00 just tuesday",
        "TIME tmrw at 11pm",
        "TIME 11pm on 4 March",
        "can u send these at 11 tomorow i got bowling",
        f"{GATE} Also, could you send tomorrow's at 11 in the evening instead?",
    ],
)
def test_a_time_for_one_day_lasts_one_day(room, asked):
    mara = room.phone().join()
    assert "On 4 Mar only, cards will come at 11pm. Other days stay at 8pm" in mara.say(asked)
    assert mara.export()["player"]["time"] == "20:00"
    assert hours_of_prompts(room, mara, 2) == ["Tue 23", "Wed 20"]


def test_a_time_for_every_day_replaces_it(room):
    mara = room.phone().join()
    assert "send TIME 7pm" in mara.say("also im on the road tmrw so can you send it at 7 instead")
    assert "Cards now come at 6pm" in mara.say("TIME 6pm")
    assert hours_of_prompts(room, mara, 2) == ["Tue 18", "Wed 18"]


def test_it_was_meant_for_every_day(room):
    mara = room.phone().join()
    mara.say("can u send it at 11 tmrw")
    assert "Cards now come at 11pm" in mara.say("nah everyday")


def test_a_reply_before_the_later_time_is_for_the_day_before(room):
    mara = room.phone().join()
    mara.say("TIME 11pm TOMORROW")
    room.wait(days=1, hours=1)
    mara.say(GATE)
    assert [(page["date"], page["story"]) for page in mara.diary["pages"]] == [("2031-03-03", GATE)]


def test_just_after_midnight_tomorrow_is_the_day_that_has_begun(room):
    mara = room.phone().join()
    room.clock(MONDAY + timedelta(hours=4))
    assert "On 4 Mar only" in mara.say("TIME 6pm tomorrow")


def test_cards_that_have_come_cannot_be_moved(room):
    mara = room.phone().join()
    assert "cannot be moved" in mara.say("TIME 11pm tonight")
    assert hours_of_prompts(room, mara, 1) == ["Tue 20"]


@pytest.mark.parametrize("by_the_operator", [False, True])
def test_cards_that_were_put_off_still_come_after_a_change_of_time(room, by_the_operator):
    mara = room.phone().join()
    mara.say("TIME 11pm TOMORROW")
    room.wait(days=1, hours=1)
    if by_the_operator:
        room.context.write(lambda work: correcting.set_time(work, *work.players([1]), "7pm"))
    else:
        mara.say("TIME 7pm")
    assert hours_of_prompts(room, mara, 1) == ["Tue 23", "Wed 19"]


def test_a_second_day_waits_for_the_first(room):
    mara = room.phone().join()
    mara.say("TIME 11pm TOMORROW")
    assert "4 Mar is already at 11pm" in mara.say("TIME 7am WEDNESDAY")
    assert "On 4 Mar only" in mara.say("TIME")
    assert hours_of_prompts(room, mara, 2) == ["Tue 23", "Wed 20"]


@pytest.mark.parametrize(
    ("texts", "answer"),
    [
        (["TIME midnight tomorrow"], "On 4 Mar only, cards will come at 11:59pm"),
        (["can you send it at 7am on the 15th of April"], "On 15 Apr only"),
        (["PAUSE 5", "TIME 9pm TOMORROW"], "you are paused"),
        (["PAUSE UNTIL NEXT TUESDAY"], "come on 11 Mar"),
        (["can you send it at 9pm except friday"], "To change when"),
        (["can you pause my cards friday until monday"], "send PAUSE"),
        (["PAUSE UNTIL MONDAY"], "come on 10 Mar"),
        (["Pause until tomorrow."], "no day to skip"),
        (["PAUSE UNTIL 31 February"], "no such date"),
        (["PAUSE UNTIL frıday"], "come on 7 Mar"),
        (["TIME 9pm Portland tomorrow", "oregon"], "only, cards will come at 9pm"),
    ],
)
def test_days_at_the_edges(room, texts, answer):
    mara = room.phone().join()
    assert answer in [mara.say(text) for text in texts][-1]


def test_a_bare_hour_for_one_day_is_asked_about(room):
    mara = room.phone().join()
    assert "TIME 9am TOMORROW or TIME 9pm TOMORROW" in mara.say("TIME 9 tomorrow")
    assert "On 4 Mar only, cards will come at 9pm" in mara.say("evening")


@pytest.mark.parametrize(
    ("asked", "time"),
    [
        ("can u do 9 instead tmrw and after, bedtime is taking forever lately", "21:00"),
        ("oh also can u send these at midnight instead, im still moppin at 1130", "23:59"),
        ("not london i said pheonix", "20:00"),
        ("i said idaho not chicago", "20:00"),
        ("TIME 9pm from tomorrow", "21:00"),
        ("yo can u send it at 11 tmrw on, they got me closing now", "23:00"),
        ("i want change the hour to 22h30", "22:30"),
        ("btw can you send more late, like 22h30?", "22:30"),
        ("put it back to 630. and whens the world suppose to end nothings happend yet", "18:30"),
    ],
)
def test_a_time_for_every_day(room, asked, time):
    mara = room.phone().join()
    mara.say(asked)
    assert (mara.export()["player"]["time"], mara.page["story"]) == (time, None)


@pytest.mark.parametrize(
    "asked",
    [
        "PAUSE UNTIL THURSDAY",
        "pause til the 6th",
        "PAUSE UNTIL MARCH 6",
        "im away at mums so dont send any til thursday",
        "I will be at Joann's for two nights, so please hold my cards until Thursday.",
    ],
)
def test_a_pause_until_a_day(room, asked):
    mara = room.phone().join()
    assert "Your next cards come on 6 Mar" in mara.say(asked)
    assert hours_of_prompts(room, mara, 3) == ["Thu 20"]


@pytest.mark.parametrize(
    "story",
    [
        "The post office will hold my mail until Monday.",
        "The dentist moved me to 8 tomorrow.",
        "Dave said you pick.",
        "Tom will send me the link.",
        "Time enough tomorrow",
    ],
)
def test_story_that_looks_like_a_request(room, story):
    mara = room.phone().join()
    mara.say(story)
    assert (mara.page["story"], mara.page["positive"]) == (story, None)
    assert hours_of_prompts(room, mara, 1) == ["Tue 20"]


def test_asking_to_read_brings_the_link(room):
    mara = room.phone().join()
    assert "/open/" in mara.say("a mug i chipped lol dont tell. can i read my whole diary somewhere")
    assert mara.page["story"] == "a mug i chipped lol dont tell."


@pytest.mark.parametrize(
    ("asked", "answer"),
    [
        ("I would like the six week version if it is no trouble.", "half as often"),
        ("no i mean how many skills do i have", "Skills 7"),
    ],
)
def test_other_plain_requests(room, asked, answer):
    mara = room.phone().join()
    assert answer in mara.say(asked)
    assert mara.page["story"] is None


def test_you_pick_above_a_story(room):
    mara = room.phone().join()
    assert "Picked for you" in mara.say("too tired u pick. home w nora all day, she napped on me")
    assert mara.page["story"] == "home w nora all day, she napped on me"


def test_a_corrected_place_moves_the_zone(room):
    mara = room.phone().join()
    mara.say("not london i said pheonix")
    assert mara.export()["player"]["timezone"] == "America/Phoenix"
