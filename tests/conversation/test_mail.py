"""Whose mail it is, and which page it is for."""

import pytest

from service import limits
from service.conversation import held_mail
from tests.room import QUIET, code_in


@pytest.fixture
def mara(room):
    return room.mailbox().join()


def stories(player):
    return [page["story"] for page in player.diary["pages"]]


def fifth_prompt(room, mara, *second_day):
    """The first page's line is kept for the last, so the earliest to come back is the second's."""
    for texts in (["AUTO", "Rain on the skylight."], second_day, ["AUTO"], ["AUTO"]):
        for text in texts:
            mara.say(text)
        prompt = room.tomorrow()[-1]["text"]
    return prompt


def test_the_prompt_shows_six_plays_and_echoes_an_earlier_page(room, mara):
    raw = mara.received[-1]["raw"].replace("=\r\n", "").replace("=\n", "")
    assert all(play in raw for play in ("7H QS", "7H 3C", "QS 7H", "QS 3C", "3C 7H", "3C QS"))
    prompt = fifth_prompt(room, mara, "7H QS Work was fine. The lift stopped between floors and nobody spoke.")
    assert '"The lift stopped between floors and nobody spoke."' in prompt


def test_struck_words_are_not_echoed(room, mara):
    assert "between floors" not in fifth_prompt(
        room, mara, "7H QS The lift stopped between floors and nobody spoke.", "STRIKE"
    )


def test_a_late_reply_goes_to_the_page_of_its_prompt(room, mara):
    first = mara.received[-1]
    mara.say("7H QS On time.")
    room.tomorrow(QUIET)
    assert "closed" in mara.say("QS 7H Late.", to=first)
    mara.say("Later still.")
    assert "closed" in mara.say("AUTO", to=first)
    assert stories(mara) == ["On time.\n\nLate.\n\nLater still.", None]
    assert [page["positive"] for page in mara.diary["pages"]] == ["7H", None]


def test_a_reply_to_any_prompt_that_carried_the_hand_plays_it(room, mara):
    first = mara.received[-1]
    room.wait(days=2)
    mara.say("7H QS At last.", to=first)
    assert (mara.page["date"], mara.page["positive"]) == ("2031-03-05", "7H")


def test_a_reply_to_a_digest_goes_to_the_open_page(room, mara):
    mara.say("7H QS One.")
    mara.say("DIGEST")
    digest = mara.received[-1]
    room.tomorrow(QUIET)
    mara.say("Two.", to=digest)
    assert stories(mara) == ["One.", "Two."]


def test_the_same_mail_twice_is_filed_once(room, mara):
    prompt = mara.received[-1]
    raw = f"From: MARA <{mara.address.upper()}>\nTo: {prompt['reply_to'].upper()}\nMessage-ID: <1@x>\n\nOnce."
    assert [len(room.post("mail", data=raw)) for _ in range(2)] == [1, 0]
    assert stories(mara) == ["Once."]


def test_a_token_in_the_thread_headers_is_enough(room, mara):
    mara.say("Threaded.", to=mara.received[-1] | {"reply_to": "diary@practice.test"})
    assert stories(mara) == ["Threaded."]


def test_their_address_without_a_token_is_held_until_they_confirm(mara):
    asked = mara.say("7H QS Was it me?", fresh=True)
    assert ("Was it me?" in asked, stories(mara)) == (True, [None])
    mara.say(f"JOIN {code_in(asked)}")
    assert (stories(mara), mara.page["positive"]) == (["Was it me?"], "7H")


def test_a_token_from_another_address_is_held_and_only_the_player_is_asked(room, mara):
    alias, prompt = room.mailbox(), mara.received[-1]
    assert alias.say("From my other address.", to=prompt) == ""
    assert stories(mara) == [None]
    alias.say(f"JOIN {code_in(mara.last)}", to=mara.received[-1])
    assert (stories(mara), alias.received) == (["From my other address."], [])


def test_one_player_cannot_write_in_anothers_diary_with_a_forwarded_prompt(room, mara):
    ada = room.mailbox().join(name="Ada")
    ada.say("Not mine.", to=mara.received[-1])
    assert (stories(mara), stories(ada)) == ([None], [None])


@pytest.mark.parametrize("command", ["LINK OFF", "PAUSE", "EXPORT", "DELETE", "AUTO"])
def test_held_commands_never_run(mara, command):
    before = mara.export()
    assert "do not follow" in mara.say("JOIN " + code_in(mara.say(command, fresh=True)))
    assert mara.export() == before


def test_they_are_asked_once_a_day_and_a_code_releases_only_what_it_showed(room, mara):
    asked = mara.say("Mine.", fresh=True)
    assert mara.say("Forged.", fresh=True) == ""
    assert "Forged." in mara.say(f"JOIN {code_in(asked)}")
    assert mara.say("Mine too.", fresh=True) == ""
    next_day, _, _ = room.tomorrow()
    assert "Forged." not in next_day["text"]
    mara.say(f"JOIN {code_in(next_day['text'])}")
    assert stories(mara) == ["Mine.\n\nMine too.", None]


def test_a_flood_of_forgeries_does_not_shut_the_player_out(mara, monkeypatch):
    monkeypatch.setattr(limits, "MESSAGES_A_DAY", 10)
    for _ in range(held_mail.A_DAY + 5):
        mara.say("Forged.", fresh=True)
    assert "Filed" in mara.say("Mine.")


def test_a_friend_can_join_from_a_forwarded_prompt(room, mara):
    assert "Welcome" in room.mailbox().say("JOIN", to=mara.received[-1])


def test_a_mail_that_is_too_large_is_refused_and_the_next_is_read(mara, monkeypatch):
    prompt = mara.received[-1]
    monkeypatch.setattr(limits, "MAIL_BYTES", 5000)
    assert "smaller attachments" in mara.say("word " * 2000)
    mara.say("Short.", to=prompt)
    assert stories(mara) == ["Short."]


def test_away_notices_and_our_own_mail_get_no_answer(room, mara):
    prompt = mara.received[-1]
    away = f"From: {mara.address}\nTo: {prompt['reply_to']}\nAuto-Submitted: auto-replied\n\nI am away."
    assert room.post("mail", data=away) + room.post("mail", data=prompt["raw"]) == []
    assert stories(mara) == [None]


def test_a_bounce_stops_the_address_until_it_writes_again(room, mara):
    prompt = mara.received[-1]
    bounce = f"""From: MAILER-DAEMON@example.org
To: diary@practice.test
Content-Type: multipart/report; report-type=delivery-status; boundary=b

--b
Content-Type: message/delivery-status

Reporting-MTA: dns; example.org

Final-Recipient: rfc822; {mara.address}
Action: failed
Status: 5.1.1

--b
Content-Type: text/rfc822-headers

Message-ID: {prompt["message_id"]}

--b--
"""
    assert room.post("mail", data=bounce) == []
    assert (mara.export()["player"]["status"], room.tomorrow()) == ("stopped", [])
    assert "Filed" in mara.say("Back.")
    assert room.tomorrow()
