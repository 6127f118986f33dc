"""Newcomers' slips: answering "did you write this?" in their own words."""

import pytest

HELD = "Found the micrometer. It was in my other coat."


@pytest.fixture
def walt(room):
    walt = room.mailbox().join()
    assert "cannot be sure" in walt.say(HELD, fresh=True)
    return walt


@pytest.mark.parametrize("text", ["yes I wrote it who else would", "Yes of course it was me", "That was me dear"])
def test_a_yes_in_any_words_files_the_message_and_not_itself(walt, text):
    walt.say(text)
    assert walt.page["story"] == HELD


def test_story_under_a_yes_is_filed_too(walt):
    walt.say("Yes that was me. The barber was shut again today.")
    assert set(walt.page["story"].split("\n\n")) == {HELD, "The barber was shut again today."}


@pytest.mark.parametrize("text", ["No I never sent that", "wasnt me, must be my grandson"])
def test_a_no_in_any_words_files_nothing(walt, text):
    assert "Nothing has been added" in walt.say(text)
    assert not walt.page["story"]


def test_any_other_reply_is_told_that_the_message_still_waits(walt):
    assert "not in your diary yet" in walt.say("The barber was shut again today.")
    assert walt.page["story"] == "The barber was shut again today."
    walt.say("YES")
    assert HELD in walt.page["story"]


@pytest.mark.parametrize(
    "text",
    [
        "That was my wife",
        "Yes that was my grandson",
        "Yes I think someone hacked me",
        "Yes it was me, leave it out though",
        "Yes it was me. But leave it out.",
        "Yes I got your email",
        "Yes. That was my grandson.",
        "Of course. Delete it please.",
        "Yes that was me. Ignore it.",
        "Yes it was me. Thanks. But please don't add it.",
        "I did it! Passed my driving test.",
        "No I did not go to work today",
    ],
)
def test_only_owning_to_it_lets_the_message_in(walt, text):
    assert "not in your diary yet" in walt.say(text)
    assert HELD not in (walt.page["story"] or "")


@pytest.mark.parametrize(("text", "says"), [("No, delete my account", "DELETE"), ("not me, stop", "START")])
def test_a_no_swallows_no_request(walt, text, says):
    assert says in walt.say(text)


def test_a_request_to_stop_is_obeyed(walt):
    walt.say("Yes it was me. Please stop emailing me")
    assert walt.export()["player"]["status"] == "stopped"


def test_only_a_plain_yes_lets_another_address_in(room):
    mara = room.mailbox().join()
    room.mailbox().say("From my other address.", to=mara.received[-1])
    assert "not in your diary yet" in mara.say("Yes of course it was me")
    assert not mara.page["story"]
    mara.say("yes")
    assert mara.page["story"] == "From my other address."
