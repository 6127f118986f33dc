"""Stopping, second addresses, limits, and leaving."""

import io
import json
from base64 import b64decode

import pytest
from PIL import Image
from sqlalchemy import select

from service import limits
from service.schedule import cleanup
from service.store import transcript
from service.store.tables import inbox, metadata
from tests.room import code_in
from tests.web.support import Reader, link_in


def picture():
    Image.new("RGB", (40, 30), "teal").save(data := io.BytesIO(), "PNG")
    return "door.png", "image/png", data.getvalue()


def everything_stored(room):
    with room.context.read() as work:
        return str([work.connection.execute(select(table)).all() for table in metadata.sorted_tables])


@pytest.mark.parametrize("word", ["STOP", "stopall", "Unsubscribe", "CANCEL", "end", "QUIT", "REVOKE", "OPTOUT"])
@pytest.mark.parametrize("back", ["START", "unstop", "Yes"])
def test_the_carrier_answers_its_own_words(room, word, back):
    mara = room.phone().join()
    assert (mara.say(word), mara.export()["player"]["status"]) == ("", "stopped")
    assert (mara.say("Still filed."), room.wait(days=3)) == ("", [])
    assert (mara.say(back), mara.page["story"]) == ("", "Still filed.")
    assert "Pick a good card" in room.tomorrow()[-1]["text"]


@pytest.mark.parametrize("way", ["phone", "mailbox"])
def test_any_other_stop_is_answered_once(room, way):
    mara = getattr(room, way)().join()
    assert [bool(mara.say("Stop.")) for _ in range(2)] == [True, False]
    assert room.wait(days=3) == []
    assert "7 Mar" in mara.say("Start!")


def test_yes_is_story_from_a_phone_that_is_not_stopped(room):
    mara = room.phone().join()
    mara.say("Yes")
    assert mara.page["story"] == "Yes"


@pytest.mark.parametrize("text", ["Time stood still.", "Time passes", "Time 3 men came", "Time 9pm leaving Texas"])
def test_time_in_a_story_loses_no_word(room, text):
    mara = room.phone().join()
    mara.say(text)
    assert (mara.page["story"], mara.export()["player"]["time"]) == (text, "20:00")


def test_an_unclear_time_is_asked_about(room):
    mara = room.phone().join()
    assert "TIME 7:30am or TIME 7:30pm" in mara.say("time 7:30")
    assert "7:30am, Berlin time" in mara.say("TIME 7.30 a.m. Berlin")


def test_one_diary_over_both_channels(room):
    phone, mailbox = room.phone().join(), room.mailbox()
    assert "no working mailbox" in phone.say("VIA EMAIL")
    assert "reply OK" in mailbox.say("JOIN " + code_in(phone.say("CONNECT")))
    assert "no working mailbox" in phone.say("VIA BOTH")
    mailbox.say("OK")
    assert "mailbox was connected" in phone.last
    phone.say("7H QS By text.")
    mailbox.say("By mail.")
    assert phone.page["story"] == "By text.\n\nBy mail."
    for via, channels in (("SMS", ["sms"]), ("EMAIL", ["email"]), ("BOTH", ["email", "sms"])):
        phone.say(f"VIA {via}")
        assert sorted(message["channel"] for message in room.tomorrow()) == channels
    phone.say("VIA SMS")
    assert [message["channel"] for message in room.wait(days=3)] == ["sms", "sms", "email", "sms"]
    phone.say("STOP")
    assert [message["channel"] for message in room.tomorrow()] == ["email"]


def test_a_new_phone_takes_the_old_ones_place(room):
    old, new = room.phone().join(), room.phone()
    new.say("JOIN " + code_in(old.say("CONNECT")))
    assert ("in place of this one" in old.last, old.export(), new.diary["name"]) == (True, None, "Mara")


def test_connect_cannot_take_over_another_player(room):
    mara, ada = room.phone().join(), room.mailbox().join(name="Ada")
    assert "no diary yet" in ada.say("JOIN " + code_in(mara.say("CONNECT")))
    assert ada.diary["name"] == "Ada"


def test_photos_join_the_page_and_other_attachments_are_answered(room):
    mara = room.mailbox().join()
    answer = mara.say("7H QS A door.", files=[picture(), ("notes.pdf", "application/pdf", b"%PDF-")])
    assert ("1 photo added" in answer, "1 attachment was left out" in answer) == (True, True)
    (photo,) = mara.page["photos"]
    assert (mara.page["story"], Image.open(io.BytesIO(b64decode(photo))).size) == ("A door.", (40, 30))
    assert "holds 20" in mara.say("", files=[picture()] * 20)
    assert len(mara.page["photos"]) == limits.PHOTOS_A_PAGE


def test_export_by_mail_encloses_every_format(room):
    mara = room.mailbox().join()
    mara.say("7H QS Kept.")
    mara.say("EXPORT")
    files = {f["name"].split(".")[1]: b64decode(f["url"].split(",")[1]) for f in mara.received[-1]["files"]}
    assert json.loads(files["json"])["diaries"][0]["pages"][0]["story"] == "Kept."
    assert (b"Kept." in files["md"], b"Kept." in files["html"]) == (True, True)
    assert (files["pdf"][:4], files["epub"][:2]) == (b"%PDF", b"PK")


def test_a_full_page_refuses_more_and_keeps_it(room):
    mara = room.phone().join()
    mara.say("a" * limits.PAGE_CHARACTERS)
    assert "100,000 characters" in mara.say("7H QS The overflow.")
    assert (len(mara.page["story"]), mara.page["positive"]) == (limits.PAGE_CHARACTERS, "7H")
    assert [message["text"] for message in mara.export()["messages"]] == ["7H QS The overflow."]


def test_too_many_messages_get_one_refusal_and_stop_still_works(room, monkeypatch):
    mara = room.phone().join()
    monkeypatch.setattr(limits, "MESSAGES_A_DAY", 6)
    assert [mara.say(text)[:12] for text in ("Kept.", "Over.", "Over again.")] == ["Filed.\nNow p", "That is over", ""]
    mara.say("STOP")
    assert (mara.page["story"], mara.export()["player"]["status"]) == ("Kept.", "stopped")


def test_delete_says_what_stays_then_leaves_nothing_else(room):
    mara, ada, phone = room.mailbox().join(), room.phone().join(name="Ada"), room.phone()
    phone.say("JOIN " + code_in(mara.say("CONNECT")))
    mara.say("7H QS A secret.", files=[picture()])
    mara.say("Another secret.", fresh=True)
    room.stack("KC")
    ada.say("JOIN " + code_in(mara.say("MEET")))
    mara.say("SHARE: a gift")
    asked, theirs = mara.say("DELETE"), ada.export()
    assert "lines that you shared stay" in asked
    assert "wrong" in ada.say("DELETE " + code_in(asked, "DELETE"))
    assert "erased" in phone.say("delete " + code_in(asked, "DELETE").lower())
    assert (mara.export(), phone.export(), ada.export()) == (None, None, theirs)
    assert not any(
        trace in everything_stored(room)
        for trace in ("A secret", "Another secret", mara.address, phone.address, "JFIF")
    )
    assert [message["to"] for message in room.wait(days=2)] == [ada.address] * 2


def test_housekeeping_forgets_strangers_and_no_player(room):
    mara, stranger, silent = room.phone().join(), room.phone(), room.mailbox()
    mara.say("7H QS Kept.")
    stranger.say("Wrong number")
    silent.say("JOIN")
    room.wait(days=31)
    room.context.write(cleanup.sweep)
    room.context.write(lambda work: transcript.forget(work, [stranger.address]))  # Only the practice room keeps one.
    assert not any(trace in everything_stored(room) for trace in ("Wrong number", stranger.address, silent.address))
    with room.context.read() as work:
        assert any(b"7H QS Kept." in raw for raw in work.connection.scalars(select(inbox.c.raw)))


def test_a_replaced_phone_keeps_no_way_in(room):
    old, new, pending = room.phone().join(), room.phone(), room.mailbox()
    link = link_in(old.say("LINK"))
    pending.say("JOIN " + code_in(old.say("CONNECT")))
    assert "Earlier links no longer" in new.say("JOIN " + code_in(old.say("CONNECT")))
    pending.say("OK")
    assert (Reader(room).get(link).status, pending.export()) == (404, None)


def test_a_replaced_mailbox_keeps_no_code_and_a_second_address_ends_no_link(room):
    old, new, phone = room.mailbox().join(), room.mailbox(), room.phone()
    link = link_in(old.say("LINK"))
    phone.say("JOIN " + code_in(old.say("CONNECT")))
    assert Reader(room).get(link).status == 200
    new.say("JOIN " + code_in(old.say("CONNECT")))
    code = code_in(old.say("CONNECT"))
    new.say("OK")
    assert "wrong" in room.phone().say(f"JOIN {code}")


def test_delete_reaches_a_replaced_address_unless_another_player_has_it(room):
    first, second, third = room.phone().join(), room.phone(), room.phone()
    second.say("JOIN " + code_in(first.say("CONNECT")))
    third.say("JOIN " + code_in(second.say("CONNECT")))
    assert first.say("Written too late.")
    second.say("Wrong number?")
    second.join(name="Ada")
    third.say("DELETE " + code_in(third.say("DELETE"), "DELETE"))
    left = everything_stored(room)
    assert not any(trace in left for trace in (first.address, third.address, "too late"))
    with room.context.read() as work:
        assert any(b"Wrong number?" in raw for raw in work.connection.scalars(select(inbox.c.raw)))
    assert {entry["address"] for entry in room.web.get("/practice/history").json["messages"]} == {second.address}


def test_strike_takes_off_the_last_message_with_its_photos(room):
    mara = room.mailbox().join()
    for text, photos in (("A door.", 2), ("A hall.", 0), ("", 1)):
        mara.say(text, files=[picture()] * photos)
    for answer, story, photos in (
        ("1 photo taken off the page.", "A door.\n\nA hall.", 2),
        ('Taken off the page: "A hall."', "A door.", 2),
        ('Taken off the page: "A door."\n\n2 photos taken off the page.', None, 0),
        ("There is no text or photo on this page to take off.", None, 0),
    ):
        assert (mara.say("STRIKE"), mara.page["story"], len(mara.page["photos"])) == (answer, story, photos)
