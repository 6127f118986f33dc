"""The practice room's calls."""

from contextlib import closing

import pytest

from service.settings import Settings
from tests.process import run
from tests.room import MONDAY, Room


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
