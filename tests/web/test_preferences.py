"""The settings page."""

from tests.room import code_in
from tests.web.support import opened


def test_time_digest_and_rest(room):
    mara = room.phone().join()
    settings = opened(mara).follow("Settings").press("Save: time", value="9pm Berlin")
    assert mara.export()["player"].items() >= {"timezone": "Europe/Berlin", "time": "21:00"}.items()
    settings = settings.press("Save: time", value=settings.attributes("#time", "value")[0])
    assert "9pm, Berlin" in settings.answer
    for day, shown in (("monday", "On Mondays"), ("off", "Never")):
        assert settings.press("Save: The weekly", value=day).all("#digest [selected]") == [shown]
    paused = settings.press("Pause", value="5")
    assert mara.export()["player"]["status"] == "paused"
    paused.press("Resume")
    assert mara.export()["player"]["status"] == "active"


def test_a_bad_value_is_explained_and_is_never_story_or_a_name(room):
    mara = room.phone().join()
    settings = opened(mara).follow("Settings")
    assert "1 to 365" in settings.press("Pause", value="soon").answer
    assert settings.press("Save: time", value="whenever\nSTOP").answer
    assert (mara.page["story"], mara.export()["player"]["time"]) == (None, "20:00")
    mara.say("NEW")
    mara.say("NEW")
    settings.press("Pause")
    assert mara.export()["player"]["question"] == "name"


def test_connecting_a_mailbox_and_choosing_it(room):
    phone, mailbox = room.phone().join(), room.mailbox()
    settings = opened(phone).follow("Settings").press("Connect")
    room.wait(seconds=1)
    mailbox.say("JOIN " + code_in(phone.last))
    mailbox.say("OK")
    settings.follow("Settings").press("Save: Send prompts", value="email")
    assert [message["to"] for message in room.tomorrow()] == [mailbox.address]


def test_ending_every_link_ends_this_session_too(room):
    done = opened(room.phone().join()).follow("Settings").press("End every link")
    assert "Every link" in done.text
    assert done.reader.get("/diary/").status == 403


def test_deleting_says_what_stays_and_needs_its_code(room):
    mara = room.phone().join()
    asked = opened(mara).follow("Settings").press("Delete my account")
    assert "stay with" in asked.answer
    assert "nothing has changed" in asked.press("Erase", value="yes").answer
    done = asked.press("Erase", value="delete " + code_in(asked.answer, "DELETE").lower())
    assert "erased" in done.text
    assert mara.export() is None
