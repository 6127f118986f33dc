"""When prompts and digests come."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from sqlalchemy import select, update

from service.store.tables import diaries, outbox
from tests.room import MONDAY, QUIET


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def prompts(room, zone="UTC"):
    with room.context.read() as work:
        times = work.connection.scalars(select(outbox.c.written_at).where(outbox.c.kind == "prompt").order_by("id"))
        return [f"{datetime.fromtimestamp(at, ZoneInfo(zone)):%d %H:%M%z}" for at in times]


@pytest.mark.parametrize(
    ("start", "time", "expected"),
    [
        ("2031-03-07T20:00", "2:30am New York", ["08 02:30-0500", "09 03:00-0400", "10 02:30-0400"]),
        ("2031-10-31T20:00", "1:30am New York", ["01 01:30-0400", "02 01:30-0400", "03 01:30-0500"]),
    ],
)
def test_one_prompt_a_date_when_the_clocks_change(room, start, time, expected):
    room.clock(utc(start))
    room.phone().join(time=time)
    room.wait(days=3)
    assert prompts(room, "America/New_York") == expected


def test_the_first_hand_is_that_dates_prompt(room):
    room.phone().join(time="11pm UTC")
    room.wait(days=1, hours=3)
    assert prompts(room) == ["04 23:00+0000"]


@pytest.mark.parametrize(
    ("command", "zone", "expected"),
    [
        ("TIME 11pm", "UTC", ["04 23:00+0000", "05 23:00+0000"]),
        ("TIME 8pm Honolulu", "Pacific/Honolulu", ["04 20:00-1000", "05 20:00-1000"]),
        ("TIME 8pm Auckland", "Pacific/Auckland", ["04 20:00+1300", "05 20:00+1300", "06 20:00+1300"]),
    ],
)
def test_one_prompt_a_date_when_the_time_or_zone_changes(room, command, zone, expected):
    room.phone().join().say(command)
    room.wait(days=2, hours=12)
    assert prompts(room, zone) == expected


def test_flying_back_over_the_date_line_repeats_no_date(room):
    mara = room.phone().join(time="9am Auckland")
    mara.say("TIME 8pm Honolulu")
    room.wait(days=3)
    assert prompts(room, "Pacific/Honolulu") == ["05 20:00-1000"]


def test_a_restart_neither_repeats_nor_skips(open_room):
    first = open_room()
    first.phone().join()
    first.wait(days=1)
    second = open_room()
    assert second.wait(hours=1) == []
    second.wait(days=1)
    assert prompts(second) == ["04 20:00+0000", "05 20:00+0000"]


@pytest.mark.parametrize(
    ("time", "back", "by_text", "by_mail"),
    [
        ("8pm", "06T19:00", 0, 0),
        ("8pm", "06T21:59", 1, 1),
        ("8pm", "06T22:01", 0, 1),
        ("8am", "06T20:59", 1, 1),
        ("8am", "06T21:01", 0, 1),
        ("11pm", "07T00:30", 0, 0),
    ],
)
def test_three_days_down_leave_no_backlog(room, time, back, by_text, by_mail):
    room.phone().join(time=f"{time} UTC")
    room.mailbox().join(time=f"{time} UTC")
    channels = [message["channel"] for message in room.clock(utc(f"2031-03-{back}"), asleep=True)]
    assert (channels.count("sms"), channels.count("email")) == (by_text, by_mail)
    assert len(room.wait(days=1)) == 2


def test_pause_and_resume(room):
    mara = room.phone().join()
    assert "9 Mar" in mara.say("PAUSE 5")
    assert mara.export()["player"]["status"] == "paused"
    assert room.wait(days=5) == []
    assert len(room.wait(days=1)) == 1
    assert mara.export()["player"]["status"] == "active"
    mara.say("Pause.")
    mara.say("Writing does not end a pause that was asked for.")
    assert room.wait(days=30) == []
    mara.say("RESUME")
    assert "Pick a good card" in room.tomorrow()[-1]["text"]
    assert "from 1 to" in mara.say("PAUSE 0")


def test_points_come_back_during_a_pause(room):
    mara = room.phone().join()
    mara.say("QS 7H")
    mara.say("PAUSE")
    room.wait(days=8)
    assert "Connections 5," in mara.say("SHEET")


def test_seven_silent_prompts_pause_with_one_notice_and_any_reply_resumes(room):
    mara = room.phone().join()
    room.wait(days=30)
    assert [m["text"][:3] for m in mara.received[-9:]] == ["Mar", *["Day"] * 7, "7 p"]
    assert mara.export()["player"]["status"] == "paused"
    mara.say("Still here.")
    assert "Pick a good card" in room.tomorrow()[-1]["text"]


def test_one_broken_diary_holds_up_nobody_else(room, caplog):
    broken, *others = (room.phone().join() for _ in range(3))
    room.context.write(lambda work: work.connection.execute(update(diaries).where(diaries.c.id == 1).values(state="{")))
    assert [message["to"] for message in room.wait(days=1)] == [phone.address for phone in others]
    assert "set aside" in broken.say("A secret word.")
    assert "players row 1 is put off" in caplog.text
    assert "secret" not in caplog.text


class TestDigest:
    def play_until_sunday(self, room, player):
        for day in range(1, 7):
            player.say(f"1 2 Entry {day}.")
            sent = room.tomorrow("AS JH KC")
        return sent

    def test_by_mail_it_is_markdown_three_ways_and_comes_before_the_cards(self, room):
        digest, prompt = self.play_until_sunday(room, room.mailbox().join())
        assert all(f"Entry {day}." in digest["text"] and f"Entry {day}." in digest["html"] for day in range(1, 7))
        assert digest["text"].startswith("# ")
        assert [file["name"] for file in digest["files"]] == ["mara-2031-03-02-to-2031-03-08.md"]
        assert "Day 7" in prompt["subject"]

    def test_by_text_it_is_one_segment_with_a_link(self, room):
        digest, _ = self.play_until_sunday(room, room.phone().join())
        assert (digest["segments"], "6 pages, 12 words" in digest["text"], "/r/" in digest["text"]) == (1, True, True)

    def test_a_week_with_no_pages_sends_nothing(self, room):
        mara = room.mailbox().join()
        assert not any(message["files"] for message in room.wait(days=7))
        assert "no pages" in mara.say("DIGEST")

    def test_one_that_was_missed_goes_with_the_next_prompt(self, room):
        room.mailbox().join().say("7H QS Monday's entry.")
        digest, _ = room.clock(MONDAY + timedelta(days=16), asleep=True)
        assert "Monday's entry." in digest["text"]
        assert len(room.tomorrow()) == 1

    def test_another_day_and_off(self, room):
        mara = room.mailbox().join()
        mara.say("DIGEST Wednesday")
        mara.say("7H QS Entry.")
        assert [len(room.tomorrow(QUIET)) for _ in range(3)] == [1, 2, 1]
        mara.say("AUTO\nDIGEST OFF")
        assert not any(message["files"] for message in room.wait(days=7))

    def test_story_and_names_stay_text(self, room):
        mara = room.mailbox().join(name='<b>Ma*ra*</b> ../"x')
        mara.say("7H QS\n#blessed\n1999. was <script>bad</script> [a](javascript:x)")
        mara.say("DIGEST")
        digest = mara.received[-1]
        assert "#blessed<br" in digest["html"]
        assert "1999. was &lt;script&gt;" in digest["html"]
        assert "<b>Ma" not in digest["html"]
        assert 'href="javascript' not in digest["html"]
        assert digest["files"][0]["name"] == "b-ma-ra-b-x-2031-02-25-to-2031-03-03.md"
