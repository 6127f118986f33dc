"""Stopping, resting and connecting, by every way in."""

import ast
from datetime import timedelta
from pathlib import Path

import pytest

import service
from engine.events import Refusal
from service.conversation.commands import account
from tests.room import HAND, QUIET, code_in
from tests.web.support import Reader, link_in


def status(player):
    return player.export()["player"]["status"]


def digests(player):
    return [message for message in player.received if "'s week" in message["subject"]]


def test_only_consent_sets_its_fields():
    fields = {"paused", "resume_on", "unanswered", "stopped", "confirmed", "failures", "prompted_on"}
    root = Path(service.__file__).parent
    setters = {
        path.relative_to(root).as_posix()
        for path in root.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store) and node.attr in fields
    }
    assert setters == {"players/consent.py"}


def test_a_refusal_undoes_all_that_its_command_did(room, monkeypatch):
    mara = room.phone().join()
    link, before = link_in(mara.say("LINK")), mara.export()

    def reckless(work, player):
        close_ways_in(work, player)
        account.consent.stop(work, player, player.contacts[0])
        player.zone = "Asia/Tokyo"
        work.flush()
        raise Refusal("link.none")

    close_ways_in = account.consent.close_ways_in
    monkeypatch.setattr(account.consent, "close_ways_in", reckless)
    assert "no web address" in mara.say("LINK OFF")
    assert (mara.export(), Reader(room).get(link).status) == (before, 200)


def test_resume_on_the_web_ends_a_pause_for_silence(room):
    mara = room.phone().join()
    reader = Reader(room)
    reader.get(link_in(mara.say("LINK")))
    room.wait(days=8)
    assert status(mara) == "paused"
    assert "next cards come on 12 Mar" in reader.get("/diary/settings").press("Resume").text
    room.wait(days=1)
    assert ("7H" in mara.last, status(mara)) == (True, "active")


def test_a_digest_moved_during_a_rest_comes_on_its_day(room):
    mara = room.mailbox().join(QUIET)
    for text in ("AS JH The gate.", "PAUSE 30", "DIGEST WEDNESDAY", "RESUME"):
        mara.say(text)
    room.tomorrow()
    assert not digests(mara)
    room.tomorrow()
    assert "The gate." in digests(mara)[0]["text"]


@pytest.mark.parametrize("day", ["MONDAY", "WEDNESDAY", "FRIDAY", "SATURDAY"])
@pytest.mark.parametrize("moved_on", [4, 5, 6, 12])
def test_every_page_is_in_a_digest_whenever_its_day_is_moved(room, day, moved_on):
    mara = room.mailbox().join(QUIET)
    for number in range(moved_on + 8):
        mara.say(f"AS JH Entry {number}.")
        if number == moved_on:
            mara.say(f"DIGEST {day}")
        room.tomorrow(QUIET)
    sent = "".join(digest["text"] for digest in digests(mara))
    assert [number for number in range(moved_on + 1) if f"Entry {number}." not in sent] == []


@pytest.mark.parametrize("answer", ["No, not me", "UNSUBSCRIBE", "stop", "What is this?", "Ok but who are you"])
def test_only_a_clear_yes_connects(room, answer):
    mara, other = room.mailbox().join(), room.mailbox()
    other.say("JOIN " + code_in(mara.say("CONNECT")))
    assert "othing is connected" in other.say(answer)
    assert [message["to"] for message in room.tomorrow()] == [mara.address]
    assert mara.page["story"] is None


@pytest.mark.parametrize("answer", ["OK", "yes please", "Yes, that was me.", "👍"])
def test_a_second_mailbox_is_warned_of_and_the_old_one_is_still_answered(room, answer):
    old, new = room.mailbox().join(), room.mailbox()
    offer = old.say("CONNECT")
    assert "would replace" in offer
    assert "in place of the mailbox" in new.say(f"JOIN {code_in(offer)}")
    new.say(answer)
    for fresh in (False, True):
        assert "taken this one's place" in old.say("The gate was open.", fresh=fresh)
    new.say(f"JOIN {code_in(new.last)}")
    assert new.page["story"] == "The gate was open."


def test_a_wrong_code_leaves_an_address_stopped(room):
    mara = room.mailbox().join()
    mara.say("STOP")
    mara.say("JOIN 2222222222")
    assert (status(mara), room.tomorrow()) == ("stopped", [])


@pytest.mark.parametrize("stopped", [True, False])
def test_start_does_not_end_a_rest(room, stopped):
    mara = room.mailbox().join()
    mara.say("PAUSE 20")
    if stopped:
        mara.say("STOP")
    assert "24 Mar" in mara.say("START")
    assert (status(mara), room.wait(days=20)) == ("paused", [])
    assert any("7H" in message["text"] for message in room.clock(room.now + timedelta(days=1)))


def test_link_off_ends_a_connect_code_and_a_connection_that_one_began(room):
    mara, mailbox, thief = room.phone().join(), room.mailbox(), room.phone()
    mailbox.say("JOIN " + code_in(mara.say("CONNECT")))
    code = code_in(mara.say("CONNECT"))
    mara.say("LINK OFF")
    mailbox.say("OK")
    assert ("wrong" in thief.say(f"JOIN {code}"), thief.export(), mailbox.export()) == (True, None, None)


@pytest.mark.parametrize("on_the_web", [True, False])
def test_a_stopped_mailbox_can_move_to_a_phone(room, on_the_web):
    mara, phone, reader = room.mailbox().join(), room.phone(), Reader(room)
    reader.get(link_in(mara.say("LINK")))
    mara.say("UNSUBSCRIBE")
    if on_the_web:
        reader.get("/diary/settings").press("Connect another")
        room.wait(seconds=1)
    else:
        mara.say("CONNECT")
    phone.say(f"JOIN {code_in(mara.last)}")
    assert [message["to"] for message in room.tomorrow(HAND)] == [phone.address]


@pytest.mark.parametrize("form", ["JOIN: {}", "join:{}", "JOIN {:.5}-{}", "Join insomnia {}.", "JOIN {} Dark Diaries"])
@pytest.mark.parametrize("way", ["phone", "mailbox"])
def test_every_channel_reads_join_alike(room, way, form):
    mara = (room.mailbox() if way == "phone" else room.phone()).join()
    code, second = code_in(mara.say("CONNECT")), getattr(room, way)()
    assert "Mara's diary" in second.say(form.format(code, code[5:]))
