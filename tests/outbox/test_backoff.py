"""A fault that is the operator's rests the whole channel, and loses nothing."""

import asyncio

import pytest

from service.channels.base import Fate, Outcome
from service.channels.mail.transport.smtp import SmtpSender
from service.ops import retry
from service.outbox import caps
from service.outbox.send import SendLoop
from tests.channels.support import mail_settings
from tests.outbox.test_claims import Outbox, texts
from tests.servers.support import wait_until


@pytest.fixture
def out(room):
    return Outbox(room)


def mails(out, count):
    for number in range(count):
        out.write(f"{number}@example.org", str(number))


def test_four_hours_of_a_spent_quota_make_few_attempts_and_then_everything_goes(out):
    mails(out, 1)
    out.attempt(Fate.OUR_FAULT, "email")
    mails(out, 30)
    tried = []
    for _ in range(48):
        out.skip(minutes=5)
        tried += out.attempt(Fate.OUR_FAULT, "email")
    assert len({claim.entry.id for claim in tried}) == len(tried) == 19
    out.skip(minutes=15)
    assert [len(out.attempt(Fate.SENT, "email")) for _ in range(4)] == [1, 29, 1, 0]


def test_the_other_channel_goes_on(out):
    mails(out, 2)
    out.attempt(Fate.OUR_FAULT, "email")
    out.write("+1")
    assert (out.claim("email"), texts(out.claim())) == ([], ["x"])


def test_a_country_that_is_switched_off_holds_up_no_other(out):
    out.write("+44")
    out.attempt(Fate.BARRED)
    out.write("+1", "next")
    assert texts(out.claim()) == ["next"]


def test_a_text_that_is_taken_proves_nothing_until_its_refusal_has_had_time_to_come(out):
    def fail(claim, sid):
        out.room.practice.receiver.report(claim.entry.id, Outcome(Fate.OUR_FAULT, "unregistered", sid))

    out.write("+1")
    fail(*out.attempt(Fate.SENT, provider_id="SM0"), "SM0")
    out.write("+2")
    out.write("+3")
    for trial in range(1, 10):
        out.skip(minutes=15)
        (claim,) = out.attempt(Fate.SENT, provider_id=f"SM{trial}")
        out.skip(seconds=30)
        assert out.claim() == []
        fail(claim, f"SM{trial}")
    with out.room.context.read() as work:
        assert caps.spent_today(work) == 10
    out.skip(minutes=15)
    assert len(out.attempt(Fate.SENT, provider_id="SM10")) == 1
    out.skip(minutes=2)
    assert len(out.claim()) == 2


def test_retry_does_not_wait_for_the_next_trial(out):
    mails(out, 1)
    out.attempt(Fate.OUR_FAULT, "email")
    out.room.context.write(lambda work: retry.failed(work, []))
    assert len(out.attempt(Fate.SENT, "email")) == 1
    mails(out, 2)
    assert len(out.claim("email")) == 2


def test_a_restart_tries_at_once_since_the_password_may_have_been_mended(out, smtp):
    async def serve_until_sent(send_loop):
        running = asyncio.create_task(send_loop.run())
        await asyncio.to_thread(wait_until, lambda: len(smtp.mails) == 3)
        send_loop.stop()
        await running

    mails(out, 3)
    out.attempt(Fate.OUR_FAULT, "email")
    asyncio.run(
        serve_until_sent(SendLoop(out.room.context, "email", SmtpSender(mail_settings(smtp_url=smtp.url)), None))
    )
    assert out.last.state == "sent"
