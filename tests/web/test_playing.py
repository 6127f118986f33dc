"""Today's page."""

import pytest

from engine import diary
from service import limits
from service.conversation.commands.setup import Setup, question_blocks
from tests.room import ANSWERS, code_in
from tests.web.support import opened, upload

INSOMNIA = {"word": "JOIN INSOMNIA", "answers": ("The hum", "Running", "I open doors", "2 fight 1 flight")}


def less_questions(person):
    """A text has room for fewer questions than the web."""
    diary = person.diary
    return diary | {"pages": [page | {"questions": None} for page in diary["pages"]]}


def deal_and_send_nothing(work):
    notebook = work.player(1).notebook
    notebook.update(diary.draw(notebook.game.rules, notebook.diary, notebook.diary.page.date, work.chance).diary)


def test_each_play_shows_its_outcome_and_does_what_a_text_would(room):
    mara, ilse = room.phone().join(), room.phone().join()
    today = opened(mara)
    assert len(set(today.attributes("[name=play]", "value")) - {""}) == 6
    assert "+1 Possessions" in today.all("label:has([value='QS 7H'])")[0]
    sent = len(room.sent)
    played = today.press("Play and save", play="QS 7H", text="The watch.\r\n\r\nAda hung up.")
    assert "+1 Possessions" in played.answer
    assert played.box == ""
    assert room.wait(seconds=1) == room.sent[sent:] == []
    ilse.say("QS 7H The watch.\n\nAda hung up.")
    assert less_questions(mara) == less_questions(ilse)


@pytest.mark.parametrize("text", ["Stop.", "Delete", "As ah walked", "1 2 buckle my shoe", "Rain.\nHelp!", "I RAN"])
def test_the_story_box_takes_ordinary_words_as_story(room, text):
    mara = room.phone().join()
    opened(mara).press("Play and save", text=text)
    assert (mara.page["story"], mara.page["positive"], mara.diary["cast"]) == (text, None, [])


@pytest.mark.parametrize(
    "text",
    [
        "Rain.\nPERSON: Ada",
        "person: Ada, my landlady",
        "QS 7H The watch.",
        "It rained.\nAUTO",
        "TITLE: Nine",
        "ok qs 7h The watch.",
        "It rained.\n7H QS",
    ],
)
def test_a_move_in_the_story_box_does_what_it_does_by_text(room, text):
    mara, twin = room.phone().join(), room.phone().join()
    opened(mara).press("Play and save", text=text)
    twin.say(text)
    assert less_questions(mara) == less_questions(twin)


def test_cards_from_ones_own_pack_can_be_typed_in_the_story_box(room):
    mara = room.phone().join()
    mara.say("DECK OWN")
    mara.say("QS 7H")
    room.tomorrow()
    dealt = opened(mara).press("Save", text="DREW 7H QS 3C")
    assert (mara.page["cards"], mara.page["story"], dealt.box) == (["7H", "QS", "3C"], None, "")


def test_a_refusal_looks_like_one_and_keeps_every_box(room):
    mara = room.phone().join()
    refused = opened(mara).press("Send", command="PAUSE 999", text="Half a thought", play="QS 7H")
    assert (refused.refused, refused.box) == (True, "Half a thought")
    assert refused.attributes("#command, [checked]", "value") == ["QS 7H", "PAUSE 999"]
    assert not refused.press("Send", command="SHEET").refused


def test_a_photo_goes_on_the_page_with_any_button(room):
    mara = room.phone().join()
    today = opened(mara).press("Play and save", photos=[upload(), upload()])
    today.press("AUTO", photos=upload())
    assert (len(mara.page["photos"]), bool(mara.page["positive"])) == (3, True)


def test_today_says_that_the_game_rests_or_is_stopped_and_can_still_be_played(room):
    mara = room.phone().join()
    today = opened(mara).press("Send", command="PAUSE 365")
    assert "2032" in today.answer
    assert "resting" in today.all(".status")[0]
    assert not today.press("RESUME").all(".status")
    mara.say("STOP")
    stopped = today.reader.get("/diary/")
    assert "stopped" in stopped.all(".status")[0]
    assert len(stopped.all("[name=play]")) == 7


def test_after_a_rest_the_page_is_todays(room):
    mara = room.phone().join()
    mara.say("QS 7H Before.")
    mara.say("PAUSE")
    room.wait(days=10)
    today = opened(mara)
    assert today.attributes("time", "datetime") == ["2031-03-13", "2031-03-03"]
    today.press("Save", text="After.")
    assert (mara.page["date"], mara.page["story"]) == ("2031-03-13", "After.")


def test_a_hand_that_was_read_on_the_web_can_be_played_by_text_before_its_prompt_goes(room):
    mara = room.phone().join()
    mara.say("QS 7H")
    reader = opened(mara).reader
    room.stack("2S 9S 4H")
    room.context.write(deal_and_send_nothing)
    reader.get("/diary/")
    mara.say("1 2")
    assert mara.page["positive"] == "2S"


def test_a_form_sent_twice_counts_once_but_other_words_in_it_are_kept(room):
    mara = room.phone().join()
    today = opened(mara)
    first = today.press("Play and save", text="Once.")
    assert today.press("Play and save", text="Once.").answer == first.answer
    assert "not added again" in first.press("Play and save", text="Once.").answer
    today.press("Play and save", text="Twice.")
    assert mara.page["story"] == "Once.\n\nTwice."


def test_yesterdays_form_writes_on_yesterdays_page_and_plays_nothing(room):
    mara = room.phone().join()
    stale = opened(mara)
    mara.say("3C QS")
    played = stale.reader.get("/diary/")
    room.tomorrow()
    assert "closed" in stale.press("Play and save", play="QS 7H", text="Late words.").answer
    assert "moved on" in stale.press("AUTO").answer
    mara.say("7H QS")
    assert "moved on" in played.press("DRAW").answer
    assert "moved on" in played.press("UNDO").answer
    assert [(page["positive"], page["story"]) for page in mara.diary["pages"]] == [("3C", "Late words."), ("7H", None)]


def test_other_buttons_leave_the_story_in_its_box(room):
    mara = room.phone().join()
    played = opened(mara).press("AUTO", text="Half a thought")
    assert (played.box, mara.page["story"], bool(mara.page["positive"])) == ("Half a thought", None, True)
    told = played.press("Send", command="person: Ada", text="Half a thought")
    assert (told.box, "will mention Ada" in told.answer) == ("Half a thought", True)
    told.press("UNDO")
    assert mara.page["positive"] is None


def test_words_that_cannot_be_filed_come_back(room):
    mara = room.phone().join()
    today, long = opened(mara), "🌑" * (limits.PAGE_CHARACTERS + 1)
    assert today.press("Play and save", text=long).box == long
    assert today.press("Play and save", text=long).box == long, "and again when the page is reloaded"
    assert mara.page["story"] is None


def test_a_play_that_is_not_in_the_hand_still_files_the_story(room):
    mara = room.phone().join()
    assert "not a play" in opened(mara).press("Play and save", play="KD KH", text="Kept.").answer
    assert (mara.page["story"], mara.page["positive"]) == ("Kept.", None)


@pytest.mark.parametrize("command", ["HELP", "CARDS", "SHEET", "RULES", "PAGE", "DIGEST", "EXPORT", "LINK", "STOP"])
def test_every_kind_of_answer_is_shown_as_text(room, command):
    mara = room.phone().join(name="<i>Mara")
    mara.say("QS 7H <script>alert(1)</script>")
    answered = opened(mara).press("Send", command=command)
    assert answered.answer
    assert not answered.all("main script, i")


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
    page = opened(mara).press("Save", text="I woke.")
    assert mara.page["story"] == "I woke."
    page.press("Send", command="NEW")
    page = page.reader.get("/diary/")
    assert "name" in page.text
    room.stack("7H QS 3C")
    page = page.press("Send", command="Ilse")
    assert page.all(".panel > p") == [question_blocks(None, Setup("dark-diaries", {"name": "Ilse"}), False)[0].text]
    page = page.press("4").press("BACK")
    for answer in (*ANSWERS, "OK"):
        page = page.press("Send", command=answer)
    assert page.all(".brand") == ["Ilse’s diary"]
    assert page.follow("Books").all("h2")[:2] == ["Ilse’s diary", "Mara’s diary"]


def test_a_strained_page_asks_what_is_wrong(room):
    assert "What did you notice today that has been wrong for years?" in opened(room.phone().join("JK QS 3C")).text


def test_an_insomnia_night_is_one_card_with_options(room):
    noor, mara = (room.phone().join("9S 2H KD", **INSOMNIA) for _ in range(2))
    today, dice = opened(noor), [6, 4, 4, 1, 2, 3, 5, 5, 4, 2, 1, 1]
    assert today.attributes("[name=play]", "value") == ["9S", "2H", "KD", ""]
    room.stack(dice=dice)
    played = today.press("Play and save", play="9S", option=["push", "mad 2", ""], text="Hope is all I had")
    room.stack(dice=dice)
    mara.say("9S push mad 2: Hope is all I had")
    assert noor.diary == mara.diary
    assert played.all(".leaf .dice .red") == ["3", "2"]
    assert "UNDO" not in played.text
    assert played.follow("Sheet").all("figcaption .label") == ["Exhaustion", "Madness", "Dawn"]


def test_at_a_table_the_story_box_stays_private_and_say_does_not(room):
    keeper, noor = (room.phone().join(**INSOMNIA) for _ in range(2))
    noor.say("JOIN " + code_in(keeper.say("TABLE")))
    today = opened(noor)
    assert today.all(".desk button") == ["Save"]
    today.press("Save", text="Only to myself.").press("Save", text="SAY: Is anyone there?")
    (heard,) = room.wait(seconds=1)
    assert (heard["to"], "Is anyone there?" in heard["text"]) == (keeper.address, True)
    assert "myself" not in heard["text"]
    assert opened(keeper).reader.get("/diary/search", q="anyone").all("mark") == ["anyone"]


def test_a_chosen_roll_is_made_whichever_button_plays_and_waits_if_it_is_refused(room):
    noor = room.phone().join("9S 2H KH", **INSOMNIA)
    today = opened(noor)
    for chosen in ({"option": ["major"]}, {"play": "KH", "option": ["power"]}):
        refused = today.press("AUTO", **chosen)
        assert refused.refused
        assert refused.attributes("[checked]", "value") == [chosen.get("play", ""), *chosen["option"]]
    refused.press("AUTO", option=["major"])
    assert opened(noor).attributes(".faced .card", "aria-label") == ["king of hearts"]


def test_the_crashed_are_offered_no_hand(room):
    noor = room.phone().join(**INSOMNIA)
    while noor.diary["state"] == "awake":
        room.stack(dice=[1] * 3 + [6] * (noor.diary["exhaustion"] + 1) + [1] * 20)
        noor.say("7H push")
        offered = opened(noor).attributes(".moves button", "value")
        room.tomorrow()
    assert noor.diary["state"] == "crashed"
    today = opened(noor)
    assert not {"DRAW", "AUTO"} & {*offered, *today.attributes(".moves button", "value")}
    assert not today.all("[name=play]")


def test_an_ended_diary_is_offered_its_final_page_and_only_then_another(room):
    mara = room.phone().join()
    mara.say("QS 7H")
    room.tomorrow("JK JK 3C")
    today = opened(mara)
    assert (today.all("label[for=text]"), today.all(".moves button, [name=play]")) == (["The final page"], [])
    written = today.press("Save", text="I woke.")
    assert {"PASS", "NEW"} <= set(written.attributes(".moves button", "value"))


def test_with_talk_on_the_table_hears_the_story_box(room):
    keeper, noor = (room.phone().join(**INSOMNIA) for _ in range(2))
    noor.say("JOIN " + code_in(keeper.say("TABLE")))
    noor.say("TALK ON")
    opened(noor).press("Save", text="I try the door.")
    room.wait(seconds=1)
    assert "I try the door." in keeper.last
