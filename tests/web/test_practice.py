"""The practice room's calls."""

from contextlib import closing
from datetime import timedelta
from random import Random

import pytest

from engine.chance import Chance
from service.settings import Settings
from tests.process import run
from tests.room import MONDAY, Room, code_in
from tests.web.support import a_photo


@pytest.mark.parametrize(
    "headers",
    [{"Origin": "https://elsewhere.example"}, {"Origin": "null"}, {"Host": "rebound.example"}],
)
def test_other_sites_are_refused(room, headers):
    assert (
        room.web.post("/practice/sms", json={"from": "+12025550101", "text": "JOIN"}, headers=headers).status_code
        == 403
    )
    assert room.web.get("/practice/history").json["messages"] == []


@pytest.mark.parametrize(
    ("call", "body", "why"),
    [
        ("sms", {"from": "nobody", "text": "JOIN"}, "phone number"),
        ("sms", {"from": "+12025550101"}, "text"),
        ("clock", {"to": "2030-01-01T00:00:00Z"}, "only moves forward"),
        ("clock", {"to": "soon"}, "to"),
        ("clock", {}, "days"),
        ("stack", {"cards": ["1X"]}, "a card such as"),
        ("stack", {"dice": [7]}, "dice"),
    ],
)
def test_a_bad_call_is_explained(room, call, body, why):
    answer = room.web.post(f"/practice/{call}", json=body)
    assert (answer.status_code, why in answer.json["error"]) == (400, True)


def test_a_new_stack_replaces_what_was_left(room):
    room.stack("AS 2S 3S 4S")
    assert room.phone().join("KH QH JH").page["cards"] == ["KH", "QH", "JH"]


@pytest.mark.parametrize("typed", ["+12025550101", " 12025550101", "(202) 555-0101", "1-202-555-0101"])
def test_an_export_finds_a_number_however_it_is_written(room, typed):
    room.phone("+12025550101").join()
    assert room.web.get("/practice/export", query_string={"address": typed}).json["diaries"][0]["name"] == "Mara"


def test_next_day_always_brings_a_prompt(room):
    room.phone().join(time="11pm UTC")
    assert len(room.post("clock", json={"days": 1})) == 1


def test_an_invitation_goes_by_the_rooms_clock(tmp_path):
    room = Room(Settings(data_dir=tmp_path / "data", signup="invite"))
    with closing(room.context):
        room.clock(MONDAY)
        assert "name?" in room.phone().say(run(tmp_path, "invite").stdout)


def guide(person, **query):
    return person.room.web.get("/practice/guide", query_string={"address": person.address, **query}).json


def offered(person):
    return [step["send"] for step in guide(person)["steps"]]


def test_a_stranger_is_offered_each_game(room):
    assert offered(room.phone()) == ["JOIN", "JOIN INSOMNIA"]


@pytest.mark.parametrize("word", ["JOIN", "JOIN INSOMNIA"])
def test_the_first_suggestion_plays_a_diary_to_a_written_final_page(room, word):
    room.context.chance = Chance(Random(1))
    mara = room.mailbox()
    mara.say(word)
    for _ in range(300):
        if "NEW" in (steps := offered(mara)):
            break
        if "Next day" in guide(mara)["hint"]:
            room.post("clock", json={"days": 1})
        else:
            mara.say(steps[0])
    assert mara.page["story"] == "I opened the door, and it was me."
    assert all(page["story"] for page in mara.diary["pages"])


def test_a_new_characters_name_is_not_asked_of_the_old_book(room):
    mara = room.mailbox().join()
    mara.say("QS 7H")
    room.tomorrow("JK JK 3C")
    mara.say("The end.")
    mara.say("NEW")
    book = next(mail for mail in mara.received if "diary of Mara" in mail["subject"])
    question = next(mail for mail in reversed(mara.received) if mail is not book)
    advice = guide(mara, answering=book["id"])
    assert (advice["steps"], advice["go_back_to"]) == ([], question["id"])


def test_an_invitation_is_suggested_to_others_until_it_is_used_and_a_connect_code_never(room):
    mara, ilse, stranger = room.phone().join(), room.phone().join(name="Ilse"), room.phone()
    private, meeting = (f"JOIN {code_in(mara.say(word))}" for word in ("CONNECT", "MEET"))
    assert [meeting in offered(one) for one in (mara, ilse, stranger)] == [False, True, True]
    assert private not in offered(ilse) + offered(stranger)
    room.stack("4H")
    ilse.say(meeting)
    assert meeting not in offered(stranger)


def test_accept_is_offered_for_as_long_as_the_offer_stands(room):
    mara, ilse = room.phone().join(), room.phone().join(name="Ilse")
    ilse.say("QS 7H")
    room.stack("8H")
    ilse.say("JOIN " + code_in(mara.say("MEET")))
    mara.say("SHEET")
    assert ["ACCEPT" in offered(one) for one in (mara, ilse)] == [True, False]
    mara.say("ACCEPT")
    assert "ACCEPT" not in offered(mara)


def test_a_digests_photos_are_shown_in_the_mailbox(room):
    mara = room.mailbox().join()
    mara.say("QS 7H The hall.", files=[a_photo()])
    mara.say("DIGEST")
    html = mara.received[-1]["html"]
    assert ("data:image/jpeg;base64," in html, "cid:" in html) == (True, False)


def test_a_message_that_gets_no_answer_is_told_why(room):
    mara = room.phone().join()
    for text in ("QS 7H The watch.", "And more.", "And more again.", "STOP", "START"):
        mara.say(text)
    silences = [entry.get("silence", "") for entry in room.web.get("/practice/history").json["messages"][-3:]]
    assert [part in said for part, said in zip(("ten minutes", "Twilio", "Twilio"), silences, strict=True)] == [
        True
    ] * 3


def test_the_clock_runs_on_after_next_day_until_it_is_set(tmp_path):
    with closing((room := Room(Settings(data_dir=tmp_path))).context):
        room.post("clock", json={"days": 1})
        then = room.context.clock()
    with closing((room := Room(Settings(data_dir=tmp_path))).context):
        assert room.context.clock() > then
        room.clock(MONDAY)
        room.post("clock", json={"days": 1})
        assert room.now == MONDAY + timedelta(days=1)
