"""Story that looks like a request, a farewell or a yes keeps every word, and does nothing. All is model-written."""

import pytest

INSOMNIA = ("What I did to my brother", "stacking", "seeing through walls", "fight")


@pytest.mark.parametrize(
    "story",
    [
        "The ring was cold. Keep it. Her last words.",
        "Sun.",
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
    answer = mara.say(f"Hello,\n{story}")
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
        ["is 9S push: the right way to write it?"],
        ["The note on the door read 9S push: do not enter"],
        ["9S Push notifications kept coming all night"],
        ["9S Madness 3 nights running now I hear it"],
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
