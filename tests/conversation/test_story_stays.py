"""Story that looks like a request, a farewell or a yes keeps every word, and does nothing. All is model-written."""

import pytest

INSOMNIA = ("What I did to my brother", "stacking", "seeing through walls", "fight")


@pytest.mark.parametrize(
    "story",
    [
        "The ring was cold. Keep it. Her last words.",
        "Sun.",
        "I read the police file. PERSON: unidentified female, about forty. It was me.",
        "There was one more in the photograph, also person: unknown, the caption said.",
        "person in my house",
        "Time: 3am Tuesday",
        "That was my story and nobody believed it",
        "I went down.\n\nAnd then the door opened behind me,",
        "I found a letter in the wall. It ended:\n\nYours always,\nMargaret",
        "person in the hall again, my hands are shaking",
        "I found two cards nailed to my door. The queen of spades and the seven of hearts.",
        "Texted Ada about dinner. Can we move dinner to 7? She never answered.",
        "He held out two keys and smiled. You choose. I took the rusty one.",
        "Ada gave me the short version. I want the long version. She won't tell me.",
        "Ada found a video of our house online. Send me the link. That was all I wrote back.",
        "I felt relief when he left. Also dread: he has a key.",
        "The walls were wet.\n\nAlso Mum called. She has cancer. How long does this go on? I cried in the car.",
    ],
)
def test_it_is_filed_whole(room, story):
    mara = room.phone().join()
    mara.say("what does exhaust mean?")
    answer = mara.say(f"Hello,\n{story}" if "\n" in story else story)
    assert (mara.page["story"].removeprefix("Hello,\n"), mara.page["positive"]) == (story, None)
    assert (mara.export()["player"]["time"], mara.diary["cast"]) == ("20:00", [])
    assert ("/open/" in answer, "six weeks" in answer) == (False, False)


def test_what_has_happened_is_story_whatever_it_leads_to(room):
    mara = room.phone().join()
    mara.say("My father died this morning, can you pause for a week")
    assert (mara.page["story"], mara.export()["player"]["status"]) == ("My father died this morning,", "paused")


@pytest.mark.parametrize(
    "texts",
    [
        ["Slept badly. Maybe 4h: not enough."],
        ["that was wild 9s mad 2: I ran"],
        ["is 9S push: the right way to write it?"],
        ["The note on the door read 9S push: do not enter"],
        ["9S Push notifications kept coming all night"],
        ["9S Madness 3 nights running now I hear it"],
        ["4h mad 3 times I woke up screaming"],
        ["Slept again. 4h: not enough."],
        ["9S Hope is all I had", "Sure. And then the lights went out."],
        ["9S Major the dog barked all night"],
        ["9S minor, he called it. The bone showed."],
        ["9S: She was angry. I'm mad 2 lol"],
        ["9S Push the door and run", "Yeah. But without the push"],
        ["9S Push the door and run", "Sure. That's what he told me before he vanished."],
    ],
)
def test_it_rolls_no_dice(room, texts):
    noor = room.phone().join("9S 4H KD", "Noor", INSOMNIA, word="JOIN INSOMNIA")
    assert "You rolled" not in "".join(map(noor.say, texts))


@pytest.mark.parametrize("story", ["the queen, dead in her jar", "Queen, I buried them", "3 and then the screaming"])
def test_words_that_come_with_the_other_card(room, story):
    mara = room.phone().join()
    mara.say("7H")
    mara.say(story)
    assert mara.page["story"] == story


@pytest.mark.parametrize(
    "story",
    [
        "Hello again,\nthe note began. I am under your bed.\n\nYours, always and forever,\nThe Tenant",
        "I ran out of\nlove,",
    ],
)
def test_a_mail_keeps_its_first_and_last_lines(room, story):
    mara = room.mailbox().join()
    mara.say(f"{story}\n\nSent from my iPhone")
    assert mara.page["story"] == story


def test_a_last_line_that_is_taken_for_a_request_is_named(room):
    mara = room.phone().join()
    assert 'Left out of your diary: "You pick the cards."' in mara.say("He held out both fists.\nYou pick the cards.")


def test_set_up_takes_no_correction_or_place_from_ordinary_words(room):
    mara = room.phone()
    for text in ("JOIN", "Mara", "working", "I meant to be rich but my family had nothing", "OK", "9pm is a nice time"):
        mara.say(text)
    assert (mara.diary["class"], mara.export()["player"]["timezone"]) == ("working", "America/New_York")


@pytest.mark.parametrize("number", [3, 6, 7, 8])
def test_naming_a_day_asks_to_move_nothing(room, number):
    mara = room.phone().join()
    mara.say(f"AUTO\n Nightjar on day {number}.")
    assert mara.page["story"].strip() == f"Nightjar on day {number}."
