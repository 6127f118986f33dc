"""What keeps a fault from repeating or spreading, step by step on a clock that stands still."""

import threading
from contextlib import suppress

import pytest
from sqlalchemy import select

from service import limits
from service.book import making
from service.channels.base import Fate
from service.channels.mail.parse import reading as mail
from service.channels.sms import reading as sms
from service.inbox import receive
from service.outbox import claims, enqueue
from service.store import counters
from service.store.outbox import ATTEMPTS_THAT_HOLD_ORDER
from service.store.tables import inbox
from tests.outbox.test_claims import Outbox, texts
from tests.room import QUIET


@pytest.fixture
def out(room):
    return Outbox(room)


def segments(room):
    with room.context.read() as work:
        return counters.totals(work, "segments", [""])[""]


def states(room):
    with room.context.read() as work:
        return work.connection.scalars(select(inbox.c.state).order_by(inbox.c.id)).all()


def die_sending(out, channel, *, begun=True):
    """Claim what is due and record nothing, then let the claim run out."""
    claimed = out.claim(channel)
    for claim in claimed:
        if begun and claim.risks_a_copy:
            out.room.context.write(lambda work, claim=claim: claims.renew(work, claim, begun=True))
    out.room.wait(minutes=2)
    return len(claimed)


def test_a_mail_that_keeps_killing_its_sender_goes_three_times_at_most(out):
    out.write("mara@example.org")
    assert [die_sending(out, "email") for _ in range(5)] == [1, 1, 1, 0, 0]
    assert (out.last.due_at, "cut off" in out.last.problem) == (None, True)


def test_a_mail_that_was_claimed_and_never_begun_is_still_sent(out):
    out.write("mara@example.org")
    assert all(die_sending(out, "email", begun=False) for _ in range(5))
    out.attempt(Fate.SENT, "email")
    assert out.last.state == "sent"


def test_crashes_charge_a_text_once(room, out):
    out.write("+1")
    assert all(die_sending(out, "sms") for _ in range(5))
    assert segments(room) == 1


def test_each_paid_try_is_charged_and_stops_at_the_cap(open_room):
    out = Outbox(open_room(sms_daily_cap=2))
    out.write("+1")
    assert (out.attempts_until_it_stops(Fate.UNREACHABLE), segments(out.room)) == (2, 2)


def test_a_message_holds_back_its_own_address_and_not_for_ever(room, out):
    out.write("+1", "first")
    out.attempt(Fate.LATER)
    out.write("+1", "second")
    out.write("+2", "other")
    assert texts(out.attempt(Fate.SENT)) == ["other"]
    for _ in range(ATTEMPTS_THAT_HOLD_ORDER - 1):
        room.wait(minutes=20)
        assert texts(out.attempt(Fate.LATER)) == ["first"]
    assert texts(out.attempt(Fate.SENT)) == ["second"]


def test_an_old_prompt_is_not_sent_after_a_newer_page(out):
    out.write("+1", "old", "prompt", place=(1, 1))
    out.write("+1", "new", "reply", place=(1, 2))
    assert [texts(out.attempt(Fate.SENT)) for _ in range(2)] == [["new"], []]


def test_a_book_that_is_slower_to_make_than_its_claim_lasts_is_sent_once(open_room, monkeypatch):
    room = open_room(provider_timeout=0.05)
    mara, renewed, render, renew = room.mailbox().join(), threading.Semaphore(0), making.run, claims.renew

    def counted(*args, **options):
        renewed.release()
        return renew(*args, **options)

    def slowly(*args):
        for _ in range(8):
            assert renewed.acquire(timeout=30)
            room.context.clock.set_to += 0.05
        return render(*args)

    monkeypatch.setattr(claims, "renew", counted)
    monkeypatch.setattr(making, "run", slowly)
    before = len(mara.received)
    mara.say("EXPORT md")
    assert len(mara.received) == before + 1


def test_a_failure_in_setting_a_mail_aside_does_not_block_the_inbox(room, monkeypatch):
    mara = room.mailbox().join()
    headers = f"From: {mara.address}\nTo: {mara.received[-1]['reply_to']}\n\n".encode()
    with monkeypatch.context() as patch:
        patch.setattr(enqueue, "send", lambda *args: 1 / 0)
        room.practice.receive(mail.arrival(headers + bytes(limits.MAIL_BYTES)))
    mara.say("Still here.")
    assert (states(room)[-2:], mara.page["story"]) == (["aside", "done"], "Still here.")


def test_a_message_that_keeps_killing_its_reader_is_set_aside_and_holds_up_nobody_else(room, monkeypatch):
    mara, ines, read = room.phone().join(), room.phone().join(), receive.Receiver._read_stored

    def deadly(self, entry, arrival, *rest):
        if b"deadly" in arrival.raw and entry.attempts <= receive._ATTEMPTS:
            raise SystemExit
        read(self, entry, arrival, *rest)

    monkeypatch.setattr(receive.Receiver, "_read_stored", deadly)
    receiver = room.practice.receiver
    receiver.receive(sms.arrival({"MessageSid": "SM1", "From": mara.address, "Body": "deadly"}))
    receiver.receive_now(sms.arrival({"MessageSid": "SM2", "From": mara.address, "Body": "Behind it."}))
    for number in range(receive._ATTEMPTS):
        with suppress(SystemExit):
            receiver.read_some()
        ines.say(f"Line {number}.")
        assert (f"Line {number}." in ines.page["story"], bool(mara.page["story"])) == (True, False)
        room.context.clock.set_to += 1300
    assert ("safe" in mara.say("SHEET"), mara.page["story"]) == (True, "Behind it.")


def test_a_text_fetched_after_the_next_deal_goes_to_the_page_that_it_answered(room):
    mara = room.phone().join(QUIET)
    mara.say("AS JH")
    written = room.now.timestamp() + 60
    room.tomorrow()
    fields = {"MessageSid": "SM1", "From": mara.address, "Body": "Late.", sms.SENT_AT: str(written)}
    room.practice.receive(sms.arrival(fields))
    assert [page["story"] or "" for page in mara.diary["pages"]] == ["Late.", ""]
