"""The settings page."""

import pytest

from tests.room import code_in
from tests.web.support import opened


def test_one_save_takes_every_change(room):
    mara = room.phone().join()
    settings = opened(mara).follow("Settings").press("Save", time="9pm Berlin", digest="monday")
    assert mara.export()["player"].items() >= {"timezone": "Europe/Berlin", "time": "21:00"}.items()
    assert ("9pm, Berlin" in settings.answer, settings.all("#digest [selected]")) == (True, ["On Mondays"])
    paused = settings.press("Pause", pause="365", digest="off")
    assert (mara.export()["player"]["status"], paused.all("#digest [selected]")) == ("paused", ["Never"])
    assert "2032" in paused.answer
    paused.press("Resume")
    assert mara.export()["player"]["status"] == "active"


def test_a_field_that_was_left_alone_does_not_undo_a_text(room):
    mara = room.phone().join()
    settings = opened(mara).follow("Settings")
    mara.say("TIME 7am")
    settings.press("Save", digest="off")
    assert mara.export()["player"]["time"] == "07:00"


@pytest.mark.parametrize("typed", ["8pm UTC-5", "8pm UTC+2", "7:30am Berlin", "9pm UTC"])
def test_a_time_comes_back_as_it_was_typed(room, typed):
    settings = opened(room.phone().join()).follow("Settings").press("Save", time=typed)
    assert settings.attributes("#time", "value") == [typed]


@pytest.mark.parametrize(
    ("typed", "why"),
    [({"pause": "soon"}, "1 to 365"), ({"time": "8"}, "Write 8am or 8pm"), ({"time": "whenever STOP"}, "not read")],
)
def test_a_bad_value_is_explained_and_nothing_is_saved_or_lost(room, typed, why):
    mara = room.phone().join()
    before = mara.export()
    refused = opened(mara).follow("Settings").press("Save", digest="off", **typed)
    assert (refused.refused, why in refused.answer, mara.export()) == (True, True, before)
    assert refused.all("#digest [selected]") == ["Never"]
    for name, value in typed.items():
        assert refused.attributes(f"#{name}", "value") == [value]


def test_a_setting_is_never_taken_for_a_name(room):
    mara = room.phone().join()
    settings = opened(mara).follow("Settings")
    mara.say("NEW")
    mara.say("NEW")
    settings.press("Pause")
    assert mara.export()["player"]["question"] == "name"


def test_an_ended_diary_is_promised_no_cards(room):
    mara = room.phone().join()
    mara.say("QS 7H")
    room.tomorrow("JK JK 3C")
    assert "no cards come" in opened(mara).follow("Settings").press("Save", time="9pm").answer


def test_connecting_a_mailbox_and_choosing_it(room):
    phone, mailbox = room.phone().join(), room.mailbox()
    settings = opened(phone).follow("Settings").press("Connect")
    room.wait(seconds=1)
    mailbox.say("JOIN " + code_in(phone.last))
    mailbox.say("OK")
    settings.follow("Settings").press("Save", via="email")
    assert [message["to"] for message in room.tomorrow()] == [mailbox.address]


def test_ending_every_link_ends_this_session_too(room):
    done = opened(room.phone().join()).follow("Settings").press("End every link")
    assert "Every link" in done.text
    assert done.reader.get("/diary/").status == 403


def test_deleting_says_what_stays_and_needs_its_code(room):
    mara = room.phone().join()
    asked = opened(mara).follow("Settings").follow("Delete my account")
    assert "stay with" in asked.text
    mistyped = asked.press("Erase", code="12")
    assert (mistyped.refused, mistyped.all(".code")) == (True, asked.all(".code"))
    for _ in range(2):
        assert mistyped.press("Erase", code=f" {asked.all('.code')[0]}.").all("h1") == ["Your diary is erased"]
    assert mara.export() is None
