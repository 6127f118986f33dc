"""The outbox's bookkeeping: pace, caps, retries, and news from the provider."""

from datetime import timedelta

import pytest
from sqlalchemy import select

from service.channels.base import Address, Fate, Outcome
from service.outbox import enqueue
from service.outbox.claims import claim as claim_some
from service.outbox.claims import record
from service.players import consent
from service.store import notes, roster
from service.store.outbox import LETTER, LetterKind
from service.store.records import Contact
from service.store.tables import outbox
from templates.letter import Block, Letter


class Outbox:
    """Its messages are written without a courier being called, so each step can be taken by hand."""

    def __init__(self, room):
        self.room = room

    def write(self, address, text="x", kind="notice", **options):
        def send(work):
            channel = "email" if "@" in address else "sms"
            to = roster.contact(work, Address(channel, address)) or Contact(address, channel)
            enqueue.send(work, to, Letter("s", (Block("text", text),)), LetterKind(kind), **options)
            work.wakes.clear()

        self.room.context.write(send)

    def skip(self, **span):
        """Time passes, and nothing is dealt or sent."""
        self.room.context.clock.set_to += timedelta(**span).total_seconds()

    def claim(self, channel="sms", per_second=1000):
        return self.room.context.write(lambda work: claim_some(work, channel, 100, per_second))[0]

    def attempt(self, fate, channel="sms", provider_id=None):
        claims = self.claim(channel)
        self.room.context.write(lambda work: record(work, [(c, Outcome(fate, "why", provider_id)) for c in claims]))
        return claims

    def report(self, fate, provider_id=None):
        self.room.practice.receiver.report(self.last.id, Outcome(fate, "why", provider_id))

    @property
    def last(self):
        with self.room.context.read() as work:
            return work.connection.execute(select(outbox).order_by(outbox.c.id.desc())).first()

    def attempts_until_it_stops(self, fate, channel="sms"):
        count = 0
        while count < 10 and self.attempt(fate, channel):
            count += 1
            self.room.wait(minutes=20)
        return count


def texts(claims):
    return [LETTER.validate_json(claim.letter).blocks[0].text for claim in claims]


@pytest.fixture
def out(room):
    return Outbox(room)


def test_replies_go_before_prompts_and_at_the_pace(room, out):
    for number, text in enumerate(("first", "a" * 200, "last", "reply")):
        out.write(f"+{number}", text, "reply" if text == "reply" else "prompt")
    sent = []
    for _ in range(5):
        sent.append([text[:5] for text in texts(out.claim(per_second=1))])
        room.wait(seconds=1)
    assert sent == [["reply"], ["first"], ["aaaaa"], [], ["last"]]


def test_the_daily_cap_holds_for_everyone_and_a_retry_is_not_charged_again(open_room):
    out = Outbox(open_room(sms_daily_cap=2))
    for address in ("+1", "+2", "+3"):
        out.write(address)
    assert len(out.attempt(Fate.LATER)) == 2
    assert (out.last.state, "DARKDIARIES_SMS_DAILY_CAP" in out.last.problem) == ("dropped", True)
    out.room.wait(minutes=1)
    assert len(out.claim()) == 2


@pytest.mark.parametrize(
    ("fate", "channel", "attempts", "state", "status"),
    [
        (Fate.SENT, "sms", 1, "sent", "active"),
        (Fate.LATER, "sms", 10, "waiting", "active"),
        (Fate.OUR_FAULT, "sms", 10, "waiting", "active"),
        (Fate.BARRED, "sms", 10, "waiting", "active"),
        (Fate.UNKNOWN, "sms", 10, "waiting", "active"),
        (Fate.UNKNOWN, "email", 3, "failed", "active"),
        (Fate.UNREACHABLE, "sms", 3, "failed", "active"),
        (Fate.REFUSED, "sms", 1, "failed", "active"),
        (Fate.SUSPECT, "sms", 1, "failed", "active"),
        (Fate.DEAD, "email", 1, "failed", "stopped"),
        (Fate.OPTED_OUT, "sms", 1, "failed", "stopped"),
    ],
)
def test_each_fate(room, out, fate, channel, attempts, state, status):
    mara = (room.phone() if channel == "sms" else room.mailbox()).join()
    out.write(mara.address, kind="reply")
    assert out.attempts_until_it_stops(fate, channel) == attempts
    assert (out.last.state, mara.export()["player"]["status"]) == (state, status)


def test_repeated_suspect_refusals_stop_an_address(room, out):
    mara = room.phone().join()
    for _ in range(consent.REFUSALS_THAT_STOP):
        out.write(mara.address)
        out.attempt(Fate.SUSPECT)
    assert mara.export()["player"]["status"] == "stopped"


def test_a_claim_that_is_never_recorded_comes_back_in_doubt(room, out):
    out.write("+1")
    (first,) = out.claim()
    assert (first.entry.in_doubt_since, out.claim()) == (None, [])
    room.wait(minutes=2)
    assert [claim.entry.in_doubt_since for claim in out.attempt(Fate.LATER)] == [first.at]
    room.context.write(lambda work: record(work, [(first, Outcome(Fate.REFUSED))]))
    assert (out.last.state, out.last.in_doubt_since) == ("waiting", first.at)


def test_a_text_that_was_accepted_but_not_delivered_is_visible(out):
    out.write("+1")
    out.attempt(Fate.SENT, provider_id="SM1")
    out.report(Fate.REFUSED, "SM1")
    assert (out.last.state, out.last.problem) == ("failed", "why")


def test_a_state_only_moves_forward(room, out):
    out.write("+1")
    (claim,) = out.claim()
    out.report(Fate.DELIVERED, "SM1")
    room.context.write(lambda work: record(work, [(claim, Outcome(Fate.SENT, provider_id="SM1"))]))
    out.report(Fate.UNREACHABLE, "SM1")
    assert (out.last.state, out.last.due_at) == ("delivered", None)


def test_a_replayed_failure_does_not_send_again(room, out):
    out.write("+1")
    for sid in ("SM1", "SM2"):
        out.attempt(Fate.SENT, provider_id=sid)
        out.report(Fate.UNREACHABLE, "SM1")
        room.wait(minutes=20)
    assert (out.last.state, out.last.attempts) == ("sent", 2)


def test_a_prompt_is_not_sent_once_the_next_is_due(room, out):
    out.write("+1", kind="prompt", expires_at=room.now.timestamp() + 60)
    room.wait(minutes=1)
    assert (out.claim(), out.last.state) == ([], "dropped")


def test_a_pace_that_a_fast_clock_set_stops_nothing(room, out):
    room.context.write(lambda work: notes.put(work, "pace:sms", str(work.now + 3600)))
    out.write("+1")
    assert texts(out.claim(per_second=1)) == ["x"]


def test_a_message_has_a_time_of_sending_only_while_it_is_thought_to_have_gone(room, out):
    out.write("+1")
    out.attempt(Fate.SENT, provider_id="SM1")
    assert out.last.sent_at == room.now.timestamp()
    out.report(Fate.UNREACHABLE, "SM1")
    assert out.last.sent_at is None


def test_a_notice_held_up_into_the_night_waits_for_morning_and_keeps_back_no_answer(room, out):
    mara = room.phone().join()
    out.write(mara.address, "news")
    out.attempt(Fate.LATER)
    out.skip(hours=6)
    out.write(mara.address, "answer", "reply")
    assert [texts(out.attempt(Fate.SENT)) for _ in range(3)] == [[], ["answer"], []]
    out.skip(hours=5, minutes=30)
    assert texts(out.attempt(Fate.SENT)) == ["news"]
