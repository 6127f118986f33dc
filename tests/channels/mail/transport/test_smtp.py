import asyncio
from dataclasses import replace

import pytest

from service.channels.base import LARGEST_MESSAGE, Fate, File
from service.channels.mail.transport import smtp as module
from service.channels.mail.transport.smtp import SmtpSender
from templates.letter import Block, Letter
from tests.channels.support import PLAYER, mail_settings, outgoing, send
from tests.servers.smtp import ADDRESS, Fault, Smtp
from tests.servers.support import free_port

LOGIN = ("diary@example.org", "pass/word")
PROMPT = outgoing(PLAYER)


def sender(url, **more):
    return SmtpSender(mail_settings(smtp_url=url, **more))


@pytest.fixture
def far_away(monkeypatch):
    monkeypatch.setattr(module, "is_loopback", lambda host: False)


def test_mails_share_a_connection(smtp):
    book = outgoing(PLAYER, files=(File("week.md", "text/markdown", b"# Week"),))
    assert [outcome.fate for outcome in send(sender(smtp.url), PROMPT, book, PROMPT)] == [Fate.SENT] * 3
    assert [(mail.sender, mail.to) for mail in smtp.mails] == [(ADDRESS, PLAYER)] * 3
    assert [part.get_content() for part in smtp.mails[1].message.iter_attachments()] == ["# Week"]
    assert smtp.connections == 1


def test_no_dot_in_a_letter_can_end_its_mail(smtp):
    words = ".\n..\n.hidden\nlast"
    letter = Letter("Dots", (Block("text", words), Block("choices", rows=(("a\r.\rb", "c"),))))
    assert [one.fate for one in send(sender(smtp.url), replace(PROMPT, letter=letter), PROMPT)] == [Fate.SENT] * 2
    plain, html = (smtp.mails[0].message.get_body((kind,)).get_content() for kind in ("plain", "html"))
    assert plain.splitlines()[:4] == words.splitlines()
    assert "a . b" in html
    assert (len(smtp.mails), smtp.connections) == (2, 1)


@pytest.mark.parametrize("implicit", [True, False])
def test_tls_and_sign_in(trusted, implicit):
    with Smtp(trusted, implicit, LOGIN) as server:
        assert send(sender(server.url), PROMPT)[0].fate is Fate.SENT
        assert server.mails[0].encrypted
        [refused] = send(sender(server.url.replace("word", "wrong")), PROMPT)
    assert refused.fate is Fate.OUR_FAULT
    assert "DARKDIARIES_SMTP_URL refused the user or password" in refused.reason


@pytest.mark.parametrize("implicit", [True, False])
def test_an_untrusted_certificate_gets_no_mail(certificate, far_away, implicit):
    with Smtp(certificate, implicit) as server:
        [outcome] = send(sender(server.url), PROMPT)
    assert (outcome.fate, server.mails) == (Fate.OUR_FAULT, [])
    assert "certificate" in outcome.reason


def test_a_distant_server_must_offer_starttls(smtp, far_away):
    [outcome] = send(sender(smtp.url), PROMPT)
    assert (outcome.fate, smtp.mails) == (Fate.OUR_FAULT, [])
    assert "STARTTLS" in outcome.reason


def test_a_local_relay_needs_no_valid_certificate(certificate):
    with Smtp(certificate) as server:
        assert send(sender(server.url), PROMPT)[0].fate is Fate.SENT


def test_a_wrong_port_or_scheme_is_named(smtp):
    [closed] = send(sender(f"smtp://127.0.0.1:{free_port()}"), PROMPT)
    [plain] = send(sender(smtp.url.replace("smtp:", "smtps:")), PROMPT)
    assert (closed.fate, plain.fate) == (Fate.LATER, Fate.LATER)
    assert "host and port" in closed.reason
    assert "smtps://" in plain.reason


@pytest.mark.parametrize(
    ("stage", "fault", "fate"),
    [
        ("MAIL", Fault("451 4.3.0 Busy"), Fate.LATER),
        ("MAIL", Fault("553 Not yours"), Fate.OUR_FAULT),
        ("MAIL", Fault(drop=True), Fate.LATER),
        ("RCPT", Fault(f"450 4.2.0 <{PLAYER}> greylisted"), Fate.LATER),
        ("RCPT", Fault(f"550 5.1.1 <{PLAYER}> unknown"), Fate.DEAD),
        ("RCPT", Fault(f"550 <{PLAYER}> no"), Fate.SUSPECT),
        ("RCPT", Fault("554 5.7.1 Access denied"), Fate.BARRED),
        ("RCPT", Fault("554 5.7.1 Relay access denied"), Fate.OUR_FAULT),
        ("RCPT", Fault("553 5.7.1 Sender address rejected: not owned by user"), Fate.OUR_FAULT),
        ("RCPT", Fault("550 5.2.1 The user you are trying to contact is receiving mail too quickly"), Fate.UNREACHABLE),
        ("RCPT", Fault("550 5.2.1 The email account that you tried to reach is disabled"), Fate.DEAD),
        ("RCPT", Fault("550 5.4.5 Daily sending quota exceeded"), Fate.OUR_FAULT),
        ("RCPT", Fault("452 4.2.2 Mailbox over quota"), Fate.LATER),
        ("RCPT", Fault("550 Relay not permitted"), Fate.OUR_FAULT),
        ("RCPT", Fault("530 Authentication required"), Fate.OUR_FAULT),
        ("RCPT", Fault(hang=True), Fate.LATER),
        ("DATA", Fault("421 4.7.0 Closing"), Fate.LATER),
        ("DATA", Fault("552 5.3.4 Too big"), Fate.TOO_LARGE),
        ("DATA", Fault("554 5.6.0 Bad content"), Fate.REFUSED),
        ("DATA", Fault(f"554 Message rejected: Email address is not verified: {ADDRESS}"), Fate.OUR_FAULT),
        ("DATA", Fault("454 Throttling failure: Daily message quota exceeded"), Fate.OUR_FAULT),
        ("DATA", Fault("550 5.4.5 Daily user sending limit exceeded"), Fate.OUR_FAULT),
        ("DATA", Fault(hang=True), Fate.UNKNOWN),
        ("DATA", Fault(drop=True), Fate.UNKNOWN),
    ],
)
def test_each_failure_has_its_fate_and_names_no_address(smtp, stage, fault, fate):
    smtp.fail(fault, on=stage)
    failed, next_one = send(sender(smtp.url, provider_timeout=1 if fault.hang else 20), PROMPT, PROMPT)
    assert (failed.fate, next_one.fate, len(smtp.mails)) == (fate, Fate.SENT, 1)
    assert "@" not in failed.reason


def test_a_stale_connection_is_replaced_unnoticed(smtp):
    smtp.fail(None, None, Fault(drop=True), None, Fault("421 4.4.2 Idle too long"), on="MAIL")
    outcomes = send(sender(smtp.url), PROMPT, smtp.hang_up, PROMPT, PROMPT, PROMPT)
    assert [outcome.fate for outcome in outcomes if outcome] == [Fate.SENT] * 4
    assert (len(smtp.mails), smtp.connections) == (4, 4)


def test_a_mail_cut_off_on_a_reused_connection_is_not_repeated(smtp):
    smtp.fail(None, Fault(accept=True, drop=True))
    assert send(sender(smtp.url), PROMPT, PROMPT)[1].fate is Fate.UNKNOWN
    assert len(smtp.mails) == 2


@pytest.mark.parametrize(("smtputf8", "fate", "sent"), [(True, Fate.SENT, ["zoë@example.com"]), (False, Fate.DEAD, [])])
def test_an_address_that_is_not_ascii(smtputf8, fate, sent):
    with Smtp(smtputf8=smtputf8) as server:
        [outcome] = send(sender(server.url), outgoing("zoë@example.com"))
    assert (outcome.fate, [mail.to for mail in server.mails]) == (fate, sent)


class Small(Smtp):
    """It states a SIZE, and would take more."""

    def __init__(self, size, *args):
        super().__init__(*args)
        self.size = size

    async def handle_EHLO(self, server, session, envelope, hostname, responses):
        session.host_name = hostname
        return [f"250-SIZE {self.size}".strip() if "SIZE" in line else line for line in responses]


@pytest.mark.parametrize(
    ("stated", "largest"), [(50_000, 50_000), (0, LARGEST_MESSAGE), ("", LARGEST_MESSAGE), (10**9, LARGEST_MESSAGE)]
)
def test_the_largest_mail_is_what_the_server_states_after_starttls(trusted, far_away, stated, largest):
    async def ask(mail):
        try:
            return await mail.largest()
        finally:
            await mail.close()

    with Small(stated, trusted) as server:
        assert asyncio.run(ask(sender(server.url))) == largest


def test_a_mail_over_the_stated_size_is_not_offered():
    book = outgoing(PLAYER, files=(File("book.pdf", "application/pdf", bytes(40_000)),))
    with Small(50_000) as server:
        assert [outcome.fate for outcome in send(sender(server.url), book, PROMPT)] == [Fate.TOO_LARGE, Fate.SENT]
    assert (len(server.mails), server.connections) == (1, 1)
