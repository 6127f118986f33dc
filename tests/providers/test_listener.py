import asyncio
import logging
import smtplib
import ssl

import pytest

from service import limits
from service.channels.base import Unavailable
from service.channels.errors import ProviderError
from service.channels.mail.listener import listen
from tests.providers.support import PLAYER, TOKEN, MemoryDesk, mail, mail_settings
from tests.servers.support import HOST, free_port

US = "diary@example.org"


def deliver(desk, raw, to=US, sender=PLAYER, tls=None, **settings):
    port = free_port()

    def client():
        with smtplib.SMTP(HOST, port, "client.test", timeout=30) as smtp:
            if tls:
                smtp.starttls(context=tls)
            smtp.sendmail(sender, to, raw)

    async def serve():
        async with await listen(mail_settings(smtp_listen=f"{HOST}:{port}", **settings), desk):
            await asyncio.to_thread(client)

    asyncio.run(serve())


def test_a_mail_is_stored_as_it_came_and_never_logged(caplog):
    caplog.set_level(logging.DEBUG)
    desk, raw, tagged = MemoryDesk(), mail(".dot\r\n" + "é" * 100_000), f"Diary+{TOKEN}@Example.org"
    deliver(desk, raw, [US, tagged, US])
    assert [(arrival.raw, arrival.recipient.lower()) for arrival in desk.arrivals] == [(raw, tagged.lower())]
    assert PLAYER not in caplog.text


@pytest.mark.parametrize("to", ["other@example.org", "diary@example.com", "diaryx@example.org"])
def test_only_our_address_is_taken(to):
    with pytest.raises(smtplib.SMTPRecipientsRefused):
        deliver(MemoryDesk(), mail("hello"), to)


def test_a_strangers_mail_is_not_stored():
    deliver(desk := MemoryDesk(), mail("Buy now", sender="seller@example.com"))
    assert not desk.arrivals


def test_too_large_a_mail_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAIL_BYTES", 1000)
    with pytest.raises(smtplib.SMTPResponseException) as refusal:
        deliver(MemoryDesk(), mail("x" * 1000))
    assert refusal.value.smtp_code == 552


@pytest.mark.parametrize("failure", [Unavailable("private"), RuntimeError("private")])
def test_any_failure_is_a_passing_one(failure, caplog):
    (desk := MemoryDesk()).break_down(failure)
    with pytest.raises(smtplib.SMTPDataError) as refusal:
        deliver(desk, mail("hello"))
    assert refusal.value.smtp_code == 451
    assert "private" not in str(refusal.value) + caplog.text


def test_a_port_in_use_names_the_setting(smtp):
    with pytest.raises(ProviderError, match=r"DARKDIARIES_SMTP_LISTEN.*in use"):
        asyncio.run(listen(mail_settings(smtp_listen=f"{HOST}:{smtp.port}"), MemoryDesk()))


@pytest.mark.parametrize("encrypted", [True, False])
def test_with_a_certificate_starttls_is_offered_and_not_demanded(trusted, tmp_path, encrypted):
    trusted.leaf.private_key_and_cert_chain_pem.write_to_path(pem := tmp_path / "smtp.pem")
    raw = mail("é" * 100_000)
    deliver(desk := MemoryDesk(), raw, tls=encrypted and ssl.create_default_context(), smtp_certificate=pem)
    assert [arrival.raw for arrival in desk.arrivals] == [raw]


@pytest.mark.parametrize(("name", "why"), [("missing.pem", "No such file"), ("keyless.pem", "private key")])
def test_a_bad_certificate_names_the_setting(certificate, tmp_path, name, why):
    certificate.leaf.cert_chain_pems[0].write_to_path(tmp_path / "keyless.pem")
    with pytest.raises(ProviderError, match=f"DARKDIARIES_SMTP_CERTIFICATE.*{why}"):
        deliver(MemoryDesk(), mail("hello"), smtp_certificate=tmp_path / name)
