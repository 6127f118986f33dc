"""`announce`, `usage` and `test-message`."""

import json
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import func, select

from service.schedule import cleanup
from service.store import tables
from tests.fixtures.make import FOLDER
from tests.ops.support import QUICK, SECRET, rows
from tests.outbox.test_caps import with_mailbox
from tests.process import serving
from tests.room import code_in
from tests.servers.smtp import Fault

NEWS = "We <b>move</b> on Friday. {{ 7 * 7 }}"


@pytest.fixture
def run(darkdiaries, database_url):
    return lambda *args, **more: darkdiaries(*args, database_url=database_url, **more)


def announced(room, **span):
    """What the room sends by then of what another process has written."""
    room.context.write(lambda work: work.wakes.update({"sms", "email"}))
    return {message["to"]: message["text"] for message in room.wait(**span) if "From your host" in message["text"]}


def test_an_announcement_reaches_each_willing_player_once_and_nobody_at_night(room, run):
    awake, stopped, mailbox = room.phone().join(), room.phone().join(), room.mailbox().join()
    asleep = room.phone().join(time="20:00 Tokyo")
    both = with_mailbox(room, "BOTH")[1]
    stopped.say("STOP")
    mailbox.say("PAUSE")

    declined = run("announce", NEWS, typed="n\n")
    assert declined.stdout.splitlines()[:3] == [
        "To 4 players: 2 by email, 2 by sms.",
        "Cost: 2 SMS segments, about $0.03.",
        "It is night for 1 player, who will get it in the morning.",
    ]
    assert (declined.exit_code, announced(room, seconds=1)) == (1, {})

    assert run("announce", "--yes", NEWS).exit_code == 0
    sent = announced(room, seconds=1)
    assert sent.keys() == {awake.address, mailbox.address, both.address}
    assert all(NEWS in text for text in sent.values())
    assert announced(room, hours=2) == {}
    assert announced(room, hours=1).keys() == {asleep.address}


def test_a_stop_before_morning_takes_the_announcement_back(room, run):
    mara = room.phone().join(time="20:00 Tokyo")
    run("announce", "--yes", NEWS)
    assert announced(room, seconds=1) == {}
    mara.say("STOP")
    assert announced(room, hours=4) == {}


def test_another_alphabet_is_texted_as_typed_and_priced_so(room, run):
    mara, text = room.phone().join(), "Мы переезжаем в пятницу. " * 3
    assert "2 SMS segments" in run("announce", "--yes", text).stdout
    assert text.strip() in announced(room, seconds=1)[mara.address]


def test_what_cannot_be_announced_is_refused_and_a_short_cap_is_named(room, run):
    assert "no player" in run("announce", "--yes", NEWS).stderr
    for _ in range(3):
        room.phone().join()
    assert "empty" in run("announce", "--yes", " \n").stderr
    assert "Shorten it" in run("announce", "--yes", "word " * 2000).stderr
    assert "1 more than is left" in run("announce", NEWS, typed="n\n", sms_daily_cap=4).stdout
    assert announced(room, seconds=1) == {}


def test_usage_outlasts_players_and_the_sweep(room, run):
    assert json.loads(run("usage", "--json").stdout) == []
    mara, ines = room.phone().join(), room.mailbox().join()
    mara.say("x" * 200)
    ((segments,),) = rows(room.context, select(func.sum(tables.outbox.c.segments)))
    mails = len(ines.received)
    texts = len(mara.received)
    march = json.loads(run("usage", "--json", sms_price=0.5).stdout)
    assert [tuple(month.values()) for month in march] == [
        ("2031-03", "email", mails, 6, 0, 0, 0),
        ("2031-03", "sms", texts, 7, segments, 8, (segments + 8) / 2),
    ]
    ines.say("STOP")
    mara.say("PAUSE")
    before = json.loads(run("usage", "--json").stdout)
    room.wait(days=31)
    mara.say(f"DELETE {code_in(mara.say('DELETE'), 'DELETE')}")
    room.wait(days=40)
    room.context.write(cleanup.sweep)
    after = json.loads(run("usage", "--json").stdout)
    assert (after[:2], after[2]["month"], after[2]["sent"], after[2]["received"]) == (before, "2031-04", 2, 2)
    assert run("usage").stdout.splitlines()[1].split()[:2] == ["2031-03", "email"]


def test_usage_begins_with_what_an_older_database_holds(tmp_path, darkdiaries):
    with closing(sqlite3.connect(tmp_path / "diaries.sqlite3")) as old:
        old.executescript((FOLDER / "schema-0001.sql").read_text(encoding="utf-8"))
        sent = old.execute("SELECT COUNT(*), SUM(segments) FROM outbox WHERE channel = 'sms' AND state = 'sent'")
        texts, segments = sent.fetchone()
    by_text = json.loads(darkdiaries("usage", "--json").stdout)[-1]
    assert (by_text["month"], by_text["sent"], by_text["segments_sent"]) == ("2031-03", texts, segments)
    assert by_text["received"] > 0


def test_a_test_message_says_whether_it_went(tmp_path, darkdiaries, smtp, twilio):
    env = smtp.env | twilio.env | QUICK
    env |= {"DARKDIARIES_MAIL_HOOK_SECRET": SECRET, "DARKDIARIES_PUBLIC_URL": "http://127.0.0.1:1"}

    def test(*args):
        return darkdiaries("test-message", *args, env=env, data_dir=tmp_path / "data")

    with serving(tmp_path, env):
        sent = test("Host@Example.com")
        assert (sent.exit_code, [mail.to for mail in smtp.mails]) == (0, ["host@example.com"])
        assert "Only a mailbox is written to before it has joined" in test("+12025550101").stderr
        smtp.chaos = lambda stage: Fault("550 5.4.5 Daily user sending limit exceeded")
        refused = test("other@example.com")
        assert (refused.exit_code, "sending limit is reached" in refused.stdout) == (1, True)
    assert "Is `darkdiaries serve` running?" in test("host@example.com", "--wait", 0).stdout
    assert twilio.sent == []
