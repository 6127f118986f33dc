import smtplib
from contextlib import closing, nullcontext

import pytest
import requests
from sqlalchemy import select

from service import settings
from service.channels.mail.checks import checks as mail_checks
from service.doctor.examine import examine
from service.store import tables
from service.store.context import Context
from tests.channels.support import mail_settings
from tests.doctor.providers import Console, Relay
from tests.ops.support import QUICK, SECRET, crowd, phones, rows
from tests.process import run, serving
from tests.servers.smtp import Fault
from tests.servers.support import HOST, free_port
from tests.servers.twilio import ACCOUNT, NUMBER, SERVICE, TOKEN


@pytest.fixture
def here(tmp_path):
    port = free_port()
    env = {"DATA_DIR": str(tmp_path / "data"), "PORT": str(port), "PUBLIC_URL": f"http://{HOST}:{port}"}
    return QUICK | {f"DARKDIARIES_{name}": value for name, value in env.items()}


@pytest.fixture
def console(here):
    with Console(here["DARKDIARIES_PUBLIC_URL"] + "/hooks/twilio#rc=3&rp=ct,rt,5xx").running() as running:
        account = {"TWILIO_ACCOUNT_SID": ACCOUNT, "TWILIO_AUTH_TOKEN": TOKEN}
        running.env = here | account | {"DARKDIARIES_SMS_FROM": NUMBER, "DARKDIARIES_TWILIO_URL": running.url}
        yield running
    assert running.methods <= {"GET"}


def findings(env, wait=30):
    return {subject: check() for subject, check in examine(settings.parse(env), wait)}


def failure(env, wait=30):
    (only,) = (found.text for found in findings(env, wait).values() if found.verdict == "FAIL")
    return only


@pytest.fixture(params=["imap", "smtp", "webhook"])
def way_in(request, here):
    """Its settings, and how a provider delivers to it."""
    if request.param == "imap":
        dovecot = request.getfixturevalue("dovecot")
        return dovecot.env, lambda mail: dovecot.deliver(mail.raw)
    port = free_port()

    def by_smtp(mail):
        with smtplib.SMTP(HOST, port, "example.org") as onward:
            onward.sendmail(mail.sender, mail.to, mail.raw)

    def by_webhook(mail):
        url, kind = here["DARKDIARIES_PUBLIC_URL"] + "/hooks/mail", {"Content-Type": "message/rfc822"}
        requests.post(url, mail.raw, headers=kind, auth=("mail", SECRET), timeout=30)

    if request.param == "smtp":
        return {"DARKDIARIES_SMTP_LISTEN": f"{HOST}:{port}"}, by_smtp
    return {"DARKDIARIES_MAIL_HOOK_SECRET": SECRET}, by_webhook


@pytest.mark.parametrize("running", [False, True])
def test_mail_comes_back_and_leaves_no_trace(tmp_path, here, way_in, running):
    with Relay(way_in[1], login=("diary", "secret")) as relay:
        env = here | relay.env | way_in[0]
        with serving(tmp_path, env) if running else nullcontext():
            found = findings(env)
    assert [found[subject].verdict for subject in ("Port", "SMTP", "Mail round trip", "Plus-addressing")] == ["ok"] * 4
    assert found["Service"].verdict == ("ok" if running else "note")
    assert ["+" in mail.to for mail in relay.mails] == [False, True]
    with closing(Context(settings.parse(env))) as context:
        assert [rows(context, select(table)) for table in (tables.inbox, tables.outbox, tables.players)] == [[], [], []]


def test_each_way_that_mail_can_fail_names_its_setting(here, dovecot):
    with Relay(lambda mail: None, login=("diary", "secret")) as relay:
        env = here | relay.env | dovecot.env
        wrong = {"DARKDIARIES_SMTP_URL": relay.url.replace("secret", "wrong")}
        assert "DARKDIARIES_SMTP_URL refused the user or password" in failure(env | wrong)
        wrong = {"DARKDIARIES_IMAP_URL": dovecot.url + "/Elsewhere"}
        assert "DARKDIARIES_IMAP_URL cannot open the folder" in failure(env | wrong)
        assert "did not come back within 0.1 s. Check that address, and that DARKDIARIES_IMAP_URL" in failure(env, 0.1)
        relay.deliver = lambda mail: "+" in mail.to or dovecot.deliver(mail.raw)
        assert "DARKDIARIES_PLUS_ADDRESSING=false" in failure(env, 0.1)
        relay.fail(None, Fault("550 5.1.1 No such user"), on="RCPT")
        assert "DARKDIARIES_PLUS_ADDRESSING=false" in failure(env)
        assert "Plus-addressing" not in findings(env | {"DARKDIARIES_PLUS_ADDRESSING": "false"})


def test_a_bounce_is_not_taken_for_the_mail(here, dovecot):
    def bounce(mail):
        head = b"From: mailer-daemon@example.org\r\nSubject: Undeliverable: " + mail.message["Subject"].encode()
        dovecot.deliver(head + b"\r\nContent-Type: multipart/report\r\n\r\n" + mail.raw)

    with Relay(bounce) as relay:
        assert "DARKDIARIES_MAIL_FROM bounced" in failure(here | relay.env | dovecot.env)


@pytest.mark.parametrize("sender", [NUMBER, SERVICE])
def test_a_sound_twilio_account_passes(console, sender):
    found = findings(console.env | {"DARKDIARIES_SMS_FROM": sender})
    assert found["Twilio account"].verdict == found["Twilio sender and webhook"].verdict == "ok"
    assert "leads here" in found["Public URL"].text


@pytest.mark.parametrize(
    ("env", "changes", "said"),
    [
        ({"TWILIO_AUTH_TOKEN": "wrong"}, {}, "refused TWILIO_ACCOUNT_SID and TWILIO_AUTH_TOKEN"),
        ({}, {"status": "suspended"}, "TWILIO_ACCOUNT_SID: the account is suspended"),
        ({}, {"type": "Trial"}, "trial account cannot run the game"),
        ({"DARKDIARIES_SMS_FROM": "+12025550199"}, {}, "DARKDIARIES_SMS_FROM: this account has no number"),
        ({"DARKDIARIES_SMS_FROM": "MG" + "1" * 32}, {}, "DARKDIARIES_SMS_FROM"),
        ({}, {"capabilities": {"sms": False}}, "cannot send texts"),
        ({}, {"sms_url": "https://example.org/old"}, "/hooks/twilio, HTTP POST"),
        ({}, {"sms_method": "GET"}, "/hooks/twilio, HTTP POST"),
        ({}, {"sms_application_sid": "AP1"}, "/hooks/twilio, HTTP POST"),
        ({"DARKDIARIES_SMS_FROM": SERVICE}, {"inbound_request_url": None}, "Send a webhook"),
        ({"DARKDIARIES_SMS_FROM": SERVICE}, {"use_inbound_webhook_on_number": True, "sms_url": "x"}, "number's page"),
    ],
)
def test_each_fault_at_twilio_names_its_mend(console, env, changes, said):
    for described in (console.account, console.number, console.service):
        described |= changes
    assert said in failure(console.env | env)


def test_players_who_outnumber_the_cap_are_noted(tmp_path, console):
    with crowd(tmp_path, None, phones(3)):
        found = [findings(console.env | {"DARKDIARIES_SMS_DAILY_CAP": cap})["Daily cap"] for cap in ("15", "14")]
    assert [finding.verdict for finding in found] == ["ok", "note"]
    assert "need about 15 segments a day" in found[1].text


def test_the_public_url_must_lead_to_this_very_service(tmp_path, console):
    def public_url(url):
        return findings(console.env | {"DARKDIARIES_PUBLIC_URL": url})["Public URL"].text

    assert "cannot be reached" in public_url(f"http://{HOST}:{free_port()}")
    (tmp_path / "other").mkdir()
    with serving(tmp_path / "other") as another:
        assert "something else answers" in public_url(another.url)
        taken = findings(console.env | {"DARKDIARIES_PORT": another.url.rpartition(":")[2]})["Port"]
        assert (taken.verdict, "DARKDIARIES_PORT" in taken.text) == ("FAIL", True)


def test_a_service_that_runs_on_old_settings_is_found_out(tmp_path, console):
    with serving(tmp_path, console.env | {"TWILIO_AUTH_TOKEN": "last year's"}):
        assert "restart `darkdiaries serve`" in findings(console.env)["Public URL"].text


def test_the_broker_and_the_database(here, redis, postgres):
    with postgres.database() as url:
        env = here | redis.env | {"DARKDIARIES_DATABASE_URL": url}
        assert [found.verdict for found in findings(env).values()] == ["ok", "ok", "note"]
        wrong = {"DARKDIARIES_BROKER_URL": redis.url.replace("friend", "foe")}
        assert failure(env | wrong) == "The Redis in DARKDIARIES_BROKER_URL refused the password."
        with redis.down():
            assert "DARKDIARIES_BROKER_URL cannot be used" in failure(env)
    assert failure(env).startswith("DARKDIARIES_DATABASE_URL")


def test_the_exit_status_says_whether_anything_failed(tmp_path, console):
    well = run(tmp_path, "doctor", settings=console.env)
    ill = run(tmp_path, "doctor", settings=console.env | {"TWILIO_AUTH_TOKEN": "hunter2"})
    assert (well.returncode, well.stderr, ill.returncode, ill.stderr) == (0, "", 1, "")
    assert ("FAIL  Twilio account: " in ill.stdout, "hunter2" in ill.stdout) == (True, False)


def test_a_listener_beyond_loopback_should_have_a_certificate(certificate, tmp_path):
    def checks(**given):
        return dict(mail_checks(mail_settings(**given), None))

    assert "STARTTLS" not in checks(smtp_listen=f"{HOST}:25")
    found = checks(smtp_listen="0.0.0.0:25")["STARTTLS"]()
    assert (found.verdict, "DARKDIARIES_SMTP_CERTIFICATE" in found.text) == ("note", True)
    certificate.leaf.private_key_and_cert_chain_pem.write_to_path(pem := tmp_path / "smtp.pem")
    assert checks(smtp_listen="0.0.0.0:25", smtp_certificate=pem)["STARTTLS"]().verdict == "ok"
