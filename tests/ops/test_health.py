"""/healthz, /metrics, `status` and `retry`, on a clock that is moved by hand."""

import asyncio
import time
from contextlib import closing

import pytest
from flask import Flask
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import select, update

from service import settings
from service.channels.base import Arrival, Fate, Outcome
from service.channels.errors import ProviderError
from service.channels.sms import codes
from service.inbox.receive import Receiver
from service.ops import metrics, status
from service.outbox import claims
from service.outbox.send import SendLoop
from service.schedule import daily, heartbeats
from service.store.context import Context
from service.store.tables import contacts, diaries, inbox, outbox
from service.web import health
from tests.ops.support import SECRET, crowd, execute, make_due, phones, rows

ENV = {
    "TWILIO_ACCOUNT_SID": "AC" + "0" * 32,
    "TWILIO_AUTH_TOKEN": "unused",
    "DARKDIARIES_SMS_FROM": "+12025550199",
    "DARKDIARIES_TWILIO_URL": "http://127.0.0.1:1",
    "DARKDIARIES_PUBLIC_URL": "http://127.0.0.1:1",
    "DARKDIARIES_SMTP_URL": "smtp://127.0.0.1:1",
    "DARKDIARIES_IMAP_URL": "imap://diary:unused@127.0.0.1:1",
    "DARKDIARIES_MAIL_FROM": "diary@example.org",
    "DARKDIARIES_METRICS_TOKEN": SECRET,
}
PHONES = phones(4)


class Service:
    def __init__(self, env):
        self.env, self.now = env, time.time() - 600
        self.context = Context(settings.parse(env), clock=lambda: self.now)
        site = Flask(__name__)
        site.register_blueprint(health.blueprint(self.context))
        self.web = site.test_client()
        self.wait(0)

    def wait(self, seconds, but=None):
        self.now += seconds
        for job in heartbeats.intervals(self.context.settings).keys() - {but}:
            heartbeats.beat(self.context, job)

    def deal(self, first=1, last=4):
        make_due(self.context, first, last, self.now)
        daily.run_some(self.context)

    def try_sending(self, outcome, per_second=1000):
        self._outcome = outcome
        asyncio.run(SendLoop(self.context, "sms", self, per_second).run(until_empty=True))

    async def send(self, message):
        return self._outcome

    async def close(self):
        pass

    @property
    def health(self):
        answer = self.web.get("/healthz")
        assert answer.status_code == (200 if answer.text == "ok\n" else 503)
        return answer.text.strip()

    @property
    def status(self):
        with self.context.read() as work:
            return "\n".join(status.lines(work, metrics.gather(work)))


@pytest.fixture
def service(tmp_path, database_url):
    env = ENV | {"DARKDIARIES_DATA_DIR": str(tmp_path / "data"), "DARKDIARIES_DATABASE_URL": database_url}
    with crowd(tmp_path, database_url, PHONES), closing((made := Service(env)).context):
        yield made


def test_a_stalled_schedule(service):
    service.wait(59, but=heartbeats.SCHEDULE)
    assert service.health == "ok"
    service.wait(2, but=heartbeats.SCHEDULE)
    assert service.health == "failing: schedule"
    assert "The schedule has not run for 61 s" in service.status


def test_a_schedule_that_ticks_and_deals_nothing(service):
    make_due(service.context, at=service.now)
    service.wait(599)
    assert service.health == "ok"
    service.wait(2)
    assert service.health == "failing: schedule"


def test_a_mailbox_that_cannot_be_read(service):
    def poll():
        raise ProviderError("DARKDIARIES_IMAP_URL refused the password.")

    with pytest.raises(ProviderError):
        heartbeats.watch(service.context, "mailbox", poll)
    assert "refused the password" in service.status
    service.wait(61, but="mailbox")
    assert service.health == "failing: mailbox"
    heartbeats.watch(service.context, "mailbox", lambda: None)
    assert (service.health, "refused" in service.status) == ("ok", False)


def test_a_stalled_sender(service):
    service.deal()
    service.wait(61)
    assert service.health == "failing: sms"
    assert "4 waiting, the oldest for 61 s" in service.status
    service.try_sending(Outcome(Fate.SENT))
    assert service.health == "ok"


def test_waiting_for_the_pace_is_no_stall(service):
    service.deal()
    service.context.write(lambda work: claims.claim(work, "sms", 1, per_second=0.001))
    service.wait(70)
    assert service.health == "ok"


def test_a_provider_that_will_not_take_messages(service, darkdiaries):
    service.deal(last=1)
    service.try_sending(codes.of_refusal(401, 20003))
    assert service.health == "failing: sms"
    shown = darkdiaries("status", env=service.env, data_dir=service.context.settings.data_dir)
    assert (shown.exit_code, "Twilio refused TWILIO_ACCOUNT_SID" in shown.stdout) == (1, True)
    assert "555" not in shown.stdout
    service.wait(61)
    service.try_sending(Outcome(Fate.SENT))
    assert service.health == "ok"


def test_one_phone_is_not_the_service(service):
    service.deal(last=2)
    service.try_sending(codes.of_status("undelivered", 30003, "SM1"))
    service.wait(61)
    service.try_sending(codes.of_status("undelivered", 30006, "SM2"))
    assert service.health == "ok"
    assert "given up, and 1 more like it: The number cannot receive texts" in service.status


def test_waiting_behind_a_text_to_a_phone_that_is_off_is_no_stall(service):
    service.deal(last=1)
    service.try_sending(codes.of_status("undelivered", 30003, "SM1"))
    Receiver(service.context).receive_now(Arrival("sms", "SM2", PHONES[0], b'{"Body": "CARDS"}'))
    service.wait(70)
    assert service.health == "ok"


def test_prompts_that_all_fail_are_not_excused_by_a_reply_that_goes(service):
    service.deal()
    service.try_sending(codes.of_status("undelivered", 30007, "SM1"))
    Receiver(service.context).receive_now(Arrival("sms", "SM2", PHONES[0], b'{"Body": "CARDS"}'))
    service.try_sending(Outcome(Fate.SENT))
    service.wait(61)
    assert service.health == "failing: sms"


def test_texts_that_twilio_takes_and_carriers_refuse(service):
    service.deal(last=1)
    ((sent,),) = rows(service.context, select(outbox.c.id))
    service.try_sending(Outcome(Fate.SENT, provider_id="SM1"))
    Receiver(service.context).report(sent, codes.of_status("undelivered", 30034, "SM1"))
    assert service.health == "failing: sms"
    assert "needs 10DLC registration" in service.status


def test_players_who_outnumber_the_cap_are_warned_of_before_any_goes_without(service, darkdiaries):
    def shown(cap):
        place = {"env": service.env, "data_dir": service.context.settings.data_dir}
        return darkdiaries("status", sms_daily_cap=cap, **place).stdout

    assert "WARNING  The players by text (4) need about 20 segments a day" in shown(19)
    assert "WARNING" not in shown(20)


def test_a_heartbeat_from_a_fast_clock_vouches_for_nothing(service):
    service.now -= 3600
    service.wait(0, but=heartbeats.SCHEDULE)
    assert service.health == "failing: schedule"


def test_a_prompt_that_cannot_be_made(service, darkdiaries):
    execute(service.context, update(diaries).where(diaries.c.id == 2).values(state="{}"))
    service.deal()
    assert service.health == "failing: prompts"
    place = {"env": service.env, "data_dir": service.context.settings.data_dir}
    assert "it could not be made (ValidationError" in darkdiaries("players", "show", "2", **place).stdout
    darkdiaries("players", "pause", "2", **place)
    assert service.health == "ok"


def test_mail_that_nobody_reads(service):
    Receiver(service.context).receive(Arrival("email", "key", "mara@example.org", b"JOIN"))
    service.wait(61)
    assert service.health == "failing: inbox"


def test_a_database_that_is_down(postgres):
    with postgres.database() as url, closing((service := Service(ENV | {"DARKDIARIES_DATABASE_URL": url})).context):
        with postgres.down():
            assert service.health == "failing: database"
        assert service.health == "ok"


def test_metrics_are_for_whoever_has_the_token(service):
    service.deal(last=3)
    for headers in ({}, {"Authorization": "Bearer wrong"}):
        assert service.web.get("/metrics", headers=headers).status_code == 401
    text = service.web.get("/metrics", headers={"Authorization": f"Bearer {SECRET}"}).text
    found = {(s.name, *s.labels.values()): s.value for f in text_string_to_metric_families(text) for s in f.samples}
    assert found["darkdiaries_players", "active"] == 4
    assert found["darkdiaries_outbox_messages", "sms"] == 3
    assert found["darkdiaries_healthy", "schedule"] == 1


def test_there_are_no_metrics_without_a_token(tmp_path):
    service = Service(ENV | {"DARKDIARIES_DATA_DIR": str(tmp_path), "DARKDIARIES_METRICS_TOKEN": None})
    with closing(service.context):
        assert service.web.get("/metrics").status_code == 404


def test_a_failed_message_is_retried_unless_it_is_unwanted_or_stale(service, darkdiaries):
    service.deal()
    service.try_sending(codes.of_status("undelivered", 30007, "SM1"))
    ids = dict(rows(service.context, select(outbox.c.player_id, outbox.c.id)))
    execute(service.context, update(contacts).where(contacts.c.player_id == 3).values(stopped="asked"))
    execute(service.context, update(outbox).where(outbox.c.player_id == 4).values(expires_at=1.0))

    def retry(*args):
        return darkdiaries("retry", "failed", *args, env=service.env, data_dir=service.context.settings.data_dir).output

    assert "its address is stopped" in retry(ids[1], ids[3])
    assert "the next prompt has taken its place" in retry(ids[4])
    assert "There is no message 999" in retry(999)
    assert "either IDs or --all" in retry()
    assert retry(ids[1]) == retry("--all") == "1 message will be tried again.\n"
    service.wait(3600)
    service.try_sending(Outcome(Fate.SENT))
    states = rows(service.context, select(outbox.c.state).order_by(outbox.c.player_id))
    assert [state for (state,) in states] == ["sent", "sent", "failed", "failed"]
    assert "it has not failed" in retry(ids[1])


def test_a_message_set_aside_is_read_once_its_fault_is_mended(service, darkdiaries):
    ((state,),) = rows(service.context, select(diaries.c.state).where(diaries.c.id == 1))
    execute(service.context, update(diaries).values(state="{}"))
    intake = Receiver(service.context)
    intake.receive_now(Arrival("sms", "SM1", PHONES[0], b'{"Body": "The door was ajar."}'))
    intake.read_some()
    ((aside,),) = rows(service.context, select(inbox.c.id))
    assert f"message {aside} by sms, 0 s ago: ValidationError" in service.status
    execute(service.context, update(diaries).values(state=state))

    place = {"env": service.env, "data_dir": service.context.settings.data_dir}
    assert darkdiaries("retry", "aside", aside, **place).exit_code == 0
    service.wait(3600)
    intake.read_some()
    assert darkdiaries("export", PHONES[0], **place).stdout.count("The door was ajar.") == 1
    assert "it is not set aside" in darkdiaries("retry", "aside", aside, **place).stderr
