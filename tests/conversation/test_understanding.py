"""What people send when they have read nothing, and stories that only look like it. The samples are model-written."""

import pytest

from service.conversation import recognise
from service.conversation.remarks import sorting
from service.conversation.remarks.scene import Scene

GATE = "The gate was open."

OPT_OUTS = """
please stop|Stop texting me|wrong number|STOP PLEASE!!|pls stop|stop it|Please unsubscribe me
take me off this list|remove me from your mailing list|Do not text me again|dont message me anymore
no more texts thanks|I want to opt out|sorry, wrong number|Who is this? Stop texting me.
I never signed up for this, stop|can you stop sending me these?|stooop|leave me alone
I don't want these texts anymore|You have the wrong number. There is no Mara living at this house
Hi, please stop emailing me. Thanks|cancel my subscription|quit texting me|unsubscribe me from this
I don’t want to play anymore|Stop texting me. I never signed up and I told you before.|Unsubscribe, this was a mistake
This number belongs to my mom. Stop texting.|I'm done with this game, stop|not for me thanks, stop|“STOP”
"""
NOT_OPT_OUTS = """
Stop the car, I said.|Stop texting me, I told him.|"Please stop," said the wall.|The bus did not stop.
It was a wrong number, they said.|I can't stop|Stop me if you have heard this one.|Please stop, I said
No more milk.|I want to quit my job|Ada took me off the rota|The knocking will not stop|don't stop
Someone rang the wrong number twice|Dear ghost, please stop bothering me.
A note under the door: do not contact me again.
The phone in the cellar is a landline and it rang all night.
I am driving and I can't see your face in the mirror anymore.
What does the mark on my arm mean?
"""
QUESTIONS = {
    "exhaust": "what does exhaust mean?|wat does exhausted mean|whats exhaust|exhaust?|wait what does exaust mean lol",
    "pencil": "what does pencilled mean|how does pencil work?|explain pencil",
    "Strained": "why am i strained|What is Strained?|what does it mean that I am strained",
    "time": "how do I change the time|when do i get the next one?",
    "game": "Who is this?|is this a bot|what is this??|are you a real person",
    "story": "what do i write|does it have to be real?|how long should it be|do i just make stuff up",
    "stop": "how do i stop these texts|how do I unsubscribe?",
    "suit": "what does QS mean|what is 7h",
    "privacy": "does anyone read this?|is this private",
    "undo": "can i change my cards|oops wrong card|undo that",
    "winning": "which card is better for me?|is it bad that my scores keep going down|am i losing",
    "skip": "what if i miss a day?",
    "name": "wait do i use my real name?|how do i change my name",
}
CONFUSION = "?|??|what do I do|huh|I don't get it|ok now what|im confused. what do i do?|help me"
STORIES = """
Who left the gate open?|Why do I avoid her?|Where did the time go?|What is that noise?|Is anyone in the attic?
Who is this man in my photos?|How do I tell Ada?|What did she mean?|Why were my cards on the floor?
I don't understand him.|I am driving to Leeds with a box that hums.|What is behind the door|Help came too late.
Do I know you from the stairs?|Yes|No.|I lost the game. Which cards are left in the box?|Thanks to Ada I slept.
How does it end?|What do I do about the smell?
"""
NOISE = """
I’m driving with Focus turned on. I’ll see your message when I get where I’m going.
(I'm not receiving notifications. If this is urgent, reply "urgent" to send a notification.)
I'm driving right now, I'll get back to you later. Sent from My Car|Auto-reply: I am away
Sorry, I can't talk right now.
"""
SCENE = Scene("dark-diaries")


def asked(text):
    """The remark that a whole message is, if it is one."""
    found = sorting.sort(SCENE, text)
    return None if found.story else found.enquiries[0]


def each(samples):
    return samples.strip().replace("\n", "|").split("|")


@pytest.mark.parametrize("text", each(OPT_OUTS))
def test_an_opt_out_in_ordinary_words(text):
    assert recognise.is_opt_out(text)


@pytest.mark.parametrize("text", each(NOT_OPT_OUTS) + each(STORIES))
def test_a_story_that_only_looks_like_something_else(text):
    found = recognise.is_opt_out(text), sorting.sort(SCENE, text).story, recognise.is_noise(text)
    assert found == (False, text, False)


@pytest.mark.parametrize(("word", "text"), [(word, text) for word, texts in QUESTIONS.items() for text in each(texts)])
def test_a_question_about_the_game(word, text):
    assert asked(text).entries[0].word == word


@pytest.mark.parametrize("text", each(CONFUSION))
def test_confusion(text):
    assert asked(text).kind == "lost"


@pytest.mark.parametrize("text", each(NOISE))
def test_a_phones_own_reply(text):
    assert recognise.is_noise(text)


def test_a_driving_reply_gets_no_answer_and_ends_no_silence(room):
    mara = room.phone().join()
    room.wait(days=8)
    assert (mara.say(each(NOISE)[0]), mara.export()["player"]["status"], mara.page["story"]) == ("", "paused", None)


@pytest.mark.parametrize("way", ["phone", "mailbox"])
def test_an_opt_out_is_confirmed_once_and_is_not_story(room, way):
    mara = getattr(room, way)().join()
    assert ("START" in mara.say("please stop"), mara.say("I said stop"), room.tomorrow()) == (True, "", [])
    assert (mara.export()["player"]["status"], mara.page["story"]) == ("stopped", None)


@pytest.mark.parametrize("text", ["Who is this?", "huh?", "comands"])
def test_keep_files_what_was_taken_for_something_else(room, text):
    mara = room.phone().join()
    assert ("KEEP" in mara.say(text), mara.page["story"]) == (True, None)
    assert ("Filed" in mara.say("KEEP"), mara.page["story"]) == (True, text)
    assert "nothing to keep" in mara.say("KEEP")


def test_keep_lapses_with_the_day(room):
    mara = room.phone().join()
    mara.say("Who is this?")
    room.tomorrow()
    assert "nothing to keep" in mara.say("KEEP")


@pytest.mark.parametrize(
    ("text", "positive", "story", "status"),
    [
        (f"AUTO\n\n{GATE}", "QS", GATE, "active"),
        (f"{GATE}\nAUTO", "QS", GATE, "active"),
        (f"7H QS {GATE}\nPAUSE 3", "7H", GATE, "paused"),
        (f"STOP\n\n{GATE}", None, GATE, "stopped"),
        (f"Stop.\n{GATE}", None, f"Stop.\n{GATE}", "active"),
        (f"{GATE}\nSTOP!", None, f"{GATE}\nSTOP!", "active"),
        ("pause please", None, None, "paused"),
        (f"7H QS {GATE} btw what does exhaust mean?", "7H", GATE, "active"),
        (f"7H QS {GATE} Who is this?", "7H", f"{GATE} Who is this?", "active"),
        ("7H QS\nwhat does exhaust mean", "7H", None, "active"),
        ("7h qs what does exhaust mean", "7H", None, "active"),
    ],
)
def test_a_command_or_a_question_beside_a_story(room, text, positive, story, status):
    mara = room.phone().join()
    assert mara.say(text)
    assert (mara.page["positive"], mara.page["story"], mara.export()["player"]["status"]) == (positive, story, status)


def test_a_last_line_that_was_story_after_all(room):
    mara = room.mailbox().join()
    assert "KEEP" in mara.say("On the wall it said\nHELP")
    mara.say("KEEP")
    assert mara.page["story"] == "On the wall it said\n\nHELP"


def test_naming_todays_cards_is_always_answered(room):
    mara = room.phone().join()
    mara.say("Dark already.")
    assert all(
        "7H" in mara.say(text) for text in ("I dreamt of the 7H and then the QS.", "the queen of spades I guess")
    )
    assert mara.page["positive"] is None


@pytest.mark.parametrize(
    ("text", "time", "status", "says"),
    [
        ("can you change the time to 9pm", "21:00", "active", "9pm"),
        ("also can u send these later like 9 im still making dinner", "21:00", "active", "9pm"),
        ("could I get these in the morning, around 7?", "07:00", "active", "7am"),
        ("can you text me earlier?", "20:00", "active", "TIME 9pm"),
        (
            "Hello,\nWe are away so I would like to take a week off from the diary.\nThanks,\nDennis",
            "20:00",
            "paused",
            "11 Mar",
        ),
        ("pause for 3 days", "20:00", "paused", "7 Mar"),
        ("ok this isnt really for me can u stop texting me thanks", "20:00", "stopped", "START"),
        ("Dear Sir,\nPlease stop sending these emails.\nRegards,\nDennis Holroyd", "20:00", "stopped", "START"),
        ("what does dodging bad diamonds mean im so lost", "20:00", "active", "Avoid"),
        ("no i mean the time. help", "20:00", "active", "TIME"),
        ("hello did that go thru", "20:00", "active", "nothing is written"),
        ("wait how did i lose", "20:00", "active", "how life is going"),
        ("LMAO whats 7h is that 7 hours", "20:00", "active", "7 of hearts"),
        ("Hello,\nGot me out of what, sorry? I wasnt in anything.\nDennis", "20:00", "active", "start you off"),
        ("Sorry I'm a bit lost with all the numbers and letters. Do I just pick two?", "20:00", "active", "7H"),
        ("lead what past? i dont get it", "20:00", "active", "KEEP"),
        ("can you change my time to half 7 in the evening", "19:30", "active", "7:30pm"),
        ("can you send these later, like 9ish after my shift", "21:00", "active", "9pm"),
        ("also can u change my talent to just yapping", "20:00", "active", "ABILITY:"),
    ],
)
def test_the_sloppiest_messages_of_new_players(room, text, time, status, says):
    mara = room.phone().join()
    assert says in mara.say(text)
    assert (mara.page["story"], mara.export()["player"]["time"], mara.export()["player"]["status"]) == (
        None,
        time,
        status,
    )


@pytest.mark.parametrize(
    "text",
    [
        "Tom wont stop texting me",
        "I wish the bank would stop emailing me",
        "I waited an hour at the gate. For what? Nobody came, and the lamp went out behind me.",
        "Ada asked, can you change the time to 9pm? I said that the dead keep their own hours.",
        "I would like to take a week off from all this rain and see nobody at all.",
        "The note read 4471. What does the number mean? I put it under the clock and went to bed.",
        '"Help," it said. "Can you make it stop?"',
        "Good evening. The gate was open.\nMara",
    ],
)
def test_stories_that_look_like_them(room, text):
    mara = room.phone().join()
    mara.say(text)
    assert (mara.page["story"], mara.export()["player"]["status"]) == (text, "active")


@pytest.mark.parametrize(
    ("text", "story"),
    [
        (f"Good evening,\n7H QS. {GATE}", GATE),
        (f"Evening,\n7H good and QS bad please.\n{GATE}", GATE),
        (
            f"Dark. For the good one I will have the seven of hearts and for the bad one the queen of spades. {GATE}",
            f"Dark. {GATE}",
        ),
        (f'7H QS\nWhat does "diamond pairs add Skills again" mean by the way? {GATE}', GATE),
        (f"7H QS {GATE} Can you change the time to 9pm?", GATE),
        (f"seven for good and the queen for bad. {GATE}", GATE),
        (f"7h n qs {GATE}", GATE),
        (f"seven for good, queen of spades bad. {GATE}", GATE),
        (f"7H QS {GATE} whats a bad diamond tho", GATE),
        (f"7H QS {GATE} when does it get spooky", GATE),
        (f"7H QS {GATE}\nHow do I see what Ive written so far?", GATE),
        ("I did say. 7H QS", None),
        ("i already did?? 7h qs", None),
        ("I thought I did! 7H QS", None),
        ("oh yeh sorry 7h good and qs bad", None),
        ("Ellie rang, so the seven for good. Bad one is the spades, my cooker.",) * 2,
    ],
)
def test_a_play_in_a_polite_letter(room, text, story):
    mara = room.mailbox().join()
    mara.say(text)
    assert (mara.page["positive"], mara.page["negative"], mara.page["story"]) == ("7H", "QS", story)


@pytest.mark.parametrize("text", ["I lost the seven for good. The queen is bad news.", "The seven for good, I said."])
def test_half_a_description_plays_nothing(room, text):
    mara = room.phone().join()
    mara.say(text)
    assert (mara.page["positive"], mara.page["story"]) == (None, text)


@pytest.mark.parametrize(
    ("text", "meant"), [("dread the bell", "DREAD: the bell"), ("Object - a key", "OBJECT: a key")]
)
def test_a_missing_colon_is_pointed_out(room, text, meant):
    mara = room.phone().join()
    assert meant in mara.say(text)
    assert mara.page["story"] == text


def test_a_story_beside_a_request_is_filed(room):
    mara = room.phone().join()
    story = "Sandra at the boiler place put me on hold for twenty minutes."
    assert "7:30pm" in mara.say(f"{story} Can you change my time to 7.30pm please")
    assert mara.page["story"] == story


@pytest.mark.parametrize("way", ["phone", "mailbox"])
def test_story_that_comes_during_set_up_reaches_the_first_page(room, way):
    early = "Last night the gate stood open, and there were wet footprints all the way to my door."
    late = "This morning the footprints led away again, and they were very much smaller than before."
    mara = getattr(room, way)()
    mara.say("JOIN")
    mara.say("Mara")
    assert "first page" in mara.say(early)
    for answer in ("4", "1", "OK"):
        mara.say(answer)
    mara.say(f"20:00 UTC\n\n{late}")
    assert mara.page["story"] == f"{early}\n\n{late}"


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("like 9ish after my shift im in leeds", "21:00"),
        ("can u do 9 at night? im in milwaukee", "21:00"),
        ("what cards? im at work at 8 so like 5pm, im in philly", "17:00"),
        ("What cards? I'm in Leeds not Chicago! About half 7 in the evening is best, after tea", "19:30"),
    ],
)
def test_a_time_among_other_words(room, text, time):
    mara = room.phone()
    for answer in ("JOIN", "Mara", "4", "1", "OK", text):
        mara.say(answer)
    assert mara.export()["player"]["time"] == time


@pytest.mark.parametrize(
    "text", ["ooh ok uhh call me jess. is this free btw", "Jess will do mate. Does this cost anything?"]
)
def test_a_name_with_a_question_is_taken_and_answered(room, text):
    mara = room.phone()
    mara.say("JOIN")
    assert "is free" in mara.say(text)
    for answer in ("like 3 or 4?? prob 4", "damn ok. my mom mostly", "okk sure", "8pm UTC"):
        mara.say(answer)
    assert mara.diary["name"] == "Jess"


@pytest.mark.parametrize(("text", "bad"), [(f"{GATE}\nAUTO", "3C"), (f"QS 7H {GATE}\nAUTO", "7H")])
def test_auto_under_a_story_asks_for_neither_story_nor_cards(room, text, bad):
    mara = room.phone().join()
    answer = mara.say(text)
    assert (answer.startswith("Filed"), "Now the story" in answer, "Now pick" in answer) == (True, False, False)
    assert (mara.page["story"], mara.page["negative"]) == (GATE, bad)


def test_the_erasing_of_an_account_teaches_no_rule(room):
    assert "back on" not in room.mailbox().join().say("DELETE")
