"""Today's page."""

import pytest

from service import limits
from tests.room import ANSWERS, code_in
from tests.web.support import opened

INSOMNIA = {"word": "JOIN INSOMNIA", "answers": ("The hum", "Running", "I open doors", "2 fight 1 flight")}


def test_each_play_shows_its_outcome_and_does_what_a_text_would(room):
    mara, ilse = room.phone().join(), room.phone().join(name="Ilse")
    today = opened(mara)
    assert len(set(today.attributes("[name=play]", "value")) - {""}) == 6
    assert "+1 Possessions" in today.all("label:has([value='QS 7H'])")[0]
    sent = len(room.sent)
    played = today.press("Put it", play="QS 7H", text="The watch.\r\n\r\nAda hung up.")
    assert "+1 Possessions" in played.answer
    assert played.box == ""
    assert room.wait(seconds=1) == room.sent[sent:] == []
    ilse.say("QS 7H The watch.\n\nAda hung up.")
    assert mara.page == ilse.page


@pytest.mark.parametrize("text", ["Stop.", "DELETE", "QS 7H", "1 2 buckle my shoe", "Rain.\nPERSON: Ada"])
def test_the_story_box_is_never_a_command_or_a_play(room, text):
    mara = room.phone().join()
    opened(mara).press("Put it", text=text)
    assert (mara.page["story"], mara.page["positive"], mara.diary["cast"]) == (text, None, [])


def test_a_form_sent_twice_counts_once_but_other_words_in_it_are_kept(room):
    mara = room.phone().join()
    today = opened(mara)
    today.press("Put it", text="Once.")
    assert "already been sent" in today.press("Put it", text="Once.").answer
    today.press("Put it", text="Twice.")
    assert mara.page["story"] == "Once.\n\nTwice."


def test_yesterdays_form_writes_on_yesterdays_page_and_plays_nothing(room):
    mara = room.phone().join()
    stale = opened(mara)
    mara.say("3C QS")
    played = stale.reader.get("/diary/")
    room.tomorrow()
    assert "closed" in stale.press("Put it", play="QS 7H", text="Late words.").answer
    assert "moved on" in stale.press("Play for me").answer
    mara.say("7H QS")
    assert "moved on" in played.press("Draw another").answer
    assert "moved on" in played.press("Take the play back").answer
    assert [(page["positive"], page["story"]) for page in mara.diary["pages"]] == [("3C", "Late words."), ("7H", None)]


def test_other_buttons_leave_the_story_in_its_box(room):
    mara = room.phone().join()
    played = opened(mara).press("Play for me", text="Half a thought")
    assert (played.box, mara.page["story"], bool(mara.page["positive"])) == ("Half a thought", None, True)
    told = played.press("Send", command="person: Ada", text="Half a thought")
    assert (told.box, told.answer[:18]) == ("Half a thought", "Ada joins the cast")
    told.press("Take the play back")
    assert mara.page["positive"] is None


def test_words_that_cannot_be_filed_come_back(room):
    mara = room.phone().join()
    today, long = opened(mara), "🌑" * (limits.PAGE_CHARACTERS + 1)
    assert today.press("Put it", text=long).box == long
    assert today.press("Put it", text=long).box == long, "and again when the page is reloaded"
    assert mara.page["story"] is None


def test_a_play_that_is_not_in_the_hand_still_files_the_story(room):
    mara = room.phone().join()
    assert "not a play" in opened(mara).press("Put it", play="KD KH", text="Kept.").answer
    assert (mara.page["story"], mara.page["positive"]) == ("Kept.", None)


@pytest.mark.parametrize("command", ["HELP", "CARDS", "SHEET", "RULES", "PAGE", "DIGEST", "EXPORT", "LINK", "STOP"])
def test_every_kind_of_answer_is_shown_as_text(room, command):
    mara = room.phone().join(name="<i>Mara")
    mara.say("QS 7H <script>alert(1)</script>")
    answered = opened(mara).press("Send", command=command)
    assert answered.answer
    assert not answered.all("script, i")


@pytest.mark.parametrize(("command", "key"), [("LINK", "/open/"), ("EXPORT", "/r/"), ("CONNECT", "JOIN ")])
def test_a_link_cannot_be_used_to_get_another_key(room, command, key):
    mara = room.phone().join()
    answered = opened(mara).press("Send", command=command)
    assert (answered.answer.strip(), key in room.wait(seconds=1)[-1]["text"]) == (
        "That has been sent to your phone.",
        True,
    )


def test_a_final_page_and_a_whole_new_character(room):
    mara = room.phone().join()
    mara.say("QS 7H")
    room.tomorrow("JK JK 3C")
    page = opened(mara).press("Put it", text="I woke.")
    assert mara.page["story"] == "I woke."
    page.press("Send", command="NEW")
    page = page.reader.get("/diary/")
    assert "name" in page.text
    room.stack("7H QS 3C")
    for answer in ("Ilse", *ANSWERS, "OK"):
        page = page.press("Send", command=answer)
    assert page.all(".brand") == ["Ilse’s diary"]
    assert page.follow("Books").all("h2")[:2] == ["Ilse’s diary", "Mara’s diary"]


def test_a_strained_page_asks_for_something_sinister(room):
    assert "sinister" in opened(room.phone().join("JK QS 3C")).text


def test_an_insomnia_night_is_one_card_with_options(room):
    noor, mara = (room.phone().join("9S 2H KD", **INSOMNIA) for _ in range(2))
    today, dice = opened(noor), [6, 4, 4, 1, 2, 3, 5, 5, 4, 2, 1, 1]
    assert today.attributes("[name=play]", "value") == ["9S", "2H", "KD", ""]
    room.stack(dice=dice)
    played = today.press("Put it", play="9S", option=["push", "mad 2", ""], text="Hope is all I had")
    room.stack(dice=dice)
    mara.say("9S push mad 2: Hope is all I had")
    assert noor.diary == mara.diary
    assert played.all(".leaf .dice .red") == ["3", "2"]
    assert "Take the play back" not in played.text
    assert played.follow("Sheet").all("figcaption .label") == ["Exhaustion", "Madness", "Dawn"]


def test_at_a_table_the_story_box_stays_private_and_say_does_not(room):
    keeper, noor = (room.phone().join(**INSOMNIA) for _ in range(2))
    noor.say("JOIN " + code_in(keeper.say("TABLE")))
    today = opened(noor)
    assert today.all(".desk button") == ["Put it on the page"]
    today.press("Put it", text="SAY: only to myself").press("Send", command="SAY: Is anyone there?")
    (heard,) = room.wait(seconds=1)
    assert (heard["to"], "Is anyone there?" in heard["text"]) == (keeper.address, True)
