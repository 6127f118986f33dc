"""Mail that is written as a letter, with a greeting, asides and a farewell. All of it is model-written."""

import pytest

STORY = "I made split pea soup and took a quart over to Harold next door."


def letter(body, farewell="Fondly,\nMarge"):
    return f"Dear Dark Diaries,\n\n{body}\n\n{farewell}"


@pytest.mark.parametrize("farewell", ["Fondly,\nMarge", "Yours uneasily,\nMarge", "Have a nice weekend,"])
def test_the_greeting_and_farewell_are_to_us(room, farewell):
    marge = room.mailbox().join()
    marge.say(letter(f"7H QS\n\n{STORY}", farewell))
    assert (marge.page["positive"], marge.page["story"]) == ("7H", STORY)


def test_so_is_a_bare_greeting(room):
    marge = room.mailbox().join()
    marge.say(f"Good evening,\n\n{STORY}\n\nYours nervously,\nMarjorie (Hester)")
    assert marge.page["story"] == STORY


def test_dear_diary_is_story(room):
    marge = room.mailbox().join()
    marge.say(f"Dear diary,\n\n{STORY}\n\nGood night,\nMarge")
    assert marge.page["story"] == f"Dear diary,\n\n{STORY}\n\nGood night,\nMarge"


@pytest.mark.parametrize(
    ("aside", "answer"),
    [
        ("I confess I did not follow all that arithmetic. Do I need to be keeping score myself?", "for you"),
        ("By the way, my sister spells her name Joann. I typed it wrong yesterday. Could you please fix that?", "LINK"),
        ("P.S. I may go up to my sister's on Saturday. What happens if I miss a day?", "costs nothing"),
        ("Also, could you send tomorrow's at 4 in the afternoon instead? We have the fish fry at church.", "4pm"),
    ],
)
def test_an_aside_is_answered_and_left_out_with_its_reasons(room, aside, answer):
    marge = room.mailbox().join()
    assert answer in marge.say(letter(f"{STORY}\n\n{aside}"))
    assert marge.page["story"] == STORY
    marge.say("KEEP")
    assert marge.page["story"] == f"{STORY}\n\n{aside}"


def test_a_last_paragraph_of_story_keeps_all_but_its_question(room):
    marge = room.mailbox().join()
    marge.say(letter(f"{STORY}\n\nThe furnace man came at noon and wanted $340. What is a joker?"))
    assert marge.page["story"] == f"{STORY}\n\nThe furnace man came at noon and wanted $340."


def test_a_yes_may_have_more_under_it(room):
    marge = room.mailbox().join()
    assert "YES for 7H as good and QS" in marge.say(
        "Tammy rang, so that is my 7H. The bill was the QS if I ever saw it."
    )
    assert "/open/" in marge.say(letter("Yes, that is right. And please send me the link so I can correct a name."))
    assert (marge.page["positive"], marge.page["negative"]) == ("7H", "QS")


def test_both_picks_stay_if_one_tells_something(room):
    marge = room.mailbox().join()
    story = (
        "For the good I will take the seven of hearts, because my glasses turned up. For the bad, the queen. It iced."
    )
    marge.say(story)
    assert (marge.page["positive"], marge.page["negative"], marge.page["story"]) == ("7H", "QS", story)


def test_a_work_signature_above_a_phones_line_is_learned(room):
    card = "Claire Hollis | Senior Negotiator\nRedland & Co Estate Agents\n0117 496 0123"
    claire = room.mailbox()
    for text in ("JOIN\n\nSent from my iPhone", f"Claire\n\n{card}\nSent from my iPhone", "GO\n\nSent from my iPhone"):
        claire.say(text)
    claire.say(f"{STORY}\n\n{card}\nSent from my iPhone")
    claire.say(f"It rained.\n\n{card}")
    assert claire.page["story"] == f"{STORY}\n\nIt rained."
