"""A clock that was fast, and is put right."""

import time
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import select

from service.channels.base import Fate, Outcome
from service.channels.sms.catchup import catch_up
from service.inbox.receive import Receiver
from service.outbox import claims
from service.schedule import clock, heartbeats
from service.server.background import Background
from service.store import inbox, roster, tables
from tests.channels.support import MemoryInbox, sms_settings
from tests.dated import Queue, held
from tests.room import MONDAY
from tests.servers.support import wait_until

HOUR = 3600


def put_back(room, **span):
    heartbeats.beat(room.context, heartbeats.SCHEDULE)
    room.context.clock = (room.now - timedelta(**span)).timestamp
    clock.check(room.context)


def claim(room):
    return room.context.write(lambda work: claims.claim(work, "sms", 1, per_second=1000))[0]


@pytest.fixture
def waiting(room, monkeypatch):
    """A player with an answer in the outbox."""
    mara = room.phone().join()
    with monkeypatch.context() as patch:
        Queue(room, patch).hold(everything=True)
        mara.say("SHEET")
    return mara


def test_what_was_written_or_put_off_meanwhile_goes_at_once(room, waiting):
    (claimed,) = claim(room)
    room.context.write(lambda work: claims.record(work, [(claimed, Outcome(Fate.UNKNOWN, "cut off"))]))
    put_back(room, hours=1)
    (again,) = claim(room)
    assert again.entry.in_doubt_since <= room.now.timestamp()


def test_a_claim_lasts_no_longer_than_its_lease(room, waiting):
    assert claim(room)
    put_back(room, hours=1)
    assert not claim(room)
    room.context.clock = (room.now + timedelta(minutes=10)).timestamp
    assert claim(room)


def test_a_stored_message_is_read(room):
    mara = room.phone().join()
    room.practice.receiver.receive(held(mara, "QS 7H Kept.", room.now))
    put_back(room, hours=1)
    assert room.practice.receiver.read_some() == 1
    assert (mara.page["story"], mara.page["positive"]) == ("Kept.", "QS")
    with room.context.read() as work:
        assert not heartbeats.latest(work, heartbeats.SCHEDULE).is_ahead(work.now)


def test_a_clock_that_was_a_year_fast_costs_nobody_a_year_of_prompts(room):
    room.phone().join()
    room.clock(MONDAY + timedelta(days=365), asleep=True)
    put_back(room, days=365)
    with room.context.read() as work:
        assert roster.earliest_due(work) == (MONDAY + timedelta(hours=23.5)).timestamp()


def test_a_clock_that_is_right_changes_nothing(room, waiting):
    room.practice.receiver.receive(held(waiting, "Later.", room.now))
    room.context.write(lambda work: inbox.put_off(work, inbox.last_id(work), work.now + HOUR))
    put_back(room, seconds=30)
    assert room.practice.receiver.read_some() == 0


def test_the_schedule_goes_on_ticking(open_room, monkeypatch):
    context = open_room(poll_seconds=0.05).context
    fast = [HOUR]

    class Fast(datetime):
        @classmethod
        def now(cls, tz=UTC):
            return datetime.now(tz) + timedelta(seconds=fast[0])

    def last_tick():
        with context.read() as work:
            beats = select(tables.notes.c.noted_at).where(tables.notes.c.key == "beat:schedule")
            return work.connection.scalar(beats)

    monkeypatch.setattr("apscheduler.schedulers.base.datetime", Fast)
    monkeypatch.setattr("service.server.background.datetime", Fast)
    context.clock = lambda: time.time() + fast[0]
    background = Background(context, Receiver(context))
    background.start()
    try:
        first = last_tick()
        wait_until(lambda: last_tick() > first)
        fast[0] = 0
        soon = time.time() + 0.5
        wait_until(lambda: soon < last_tick() <= time.time())
    finally:
        background.stop()


@pytest.mark.parametrize("fast_from_the_start", [False, True])
def test_no_missed_text_is_lost(twilio, monkeypatch, fast_from_the_start):
    settings, missed, real = sms_settings(twilio), MemoryInbox(), time.time()

    def look(ahead):
        with monkeypatch.context() as patch:
            patch.setattr(time, "time", lambda: real + ahead)
            catch_up(settings, missed)

    look(3 * HOUR if fast_from_the_start else -60)
    look(3 * HOUR)
    text = twilio.receive("+12025550123", "While it was fast.", at=real)
    # Not until the old place is in the past again, unless there was no true place to keep.
    look(60 if fast_from_the_start else 4 * HOUR)
    assert [arrival.key for arrival in missed.arrivals] == [text.sid]
