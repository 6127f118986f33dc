import asyncio
import logging
import smtplib
import ssl

import pytest

from service import limits
from service.channels.errors import ProviderError
from service.channels.mail.transport import listener
from service.channels.mail.transport.listener import listen
from service.errors import Unavailable
from tests.channels.support import PLAYER, TOKEN, MemoryInbox, mail, mail_settings
from tests.servers.support import HOST, free_port

US = "diary@example.org"


def deliver(inbox, raw, to=US, sender=PLAYER, tls=None, **settings):
    port = free_port()

    def client():
        with smtplib.SMTP(HOST, port, "client.test", timeout=30) as smtp:
            if tls:
                smtp.starttls(context=tls)
            smtp.sendmail(sender, to, raw)

    async def serve():
        async with await listen(mail_settings(smtp_listen=f"{HOST}:{port}", **settings), inbox):
            await asyncio.to_thread(client)

    asyncio.run(serve())


def test_a_mail_is_stored_as_it_came_and_never_logged(caplog):
    caplog.set_level(logging.DEBUG)
    inbox, raw, tagged = MemoryInbox(), mail(".dot\r\n" + "é" * 100_000), f"Diary+{TOKEN}@Example.org"
    deliver(inbox, raw, [US, tagged, US])
    assert [(arrival.raw, arrival.recipient.lower()) for arrival in inbox.arrivals] == [(raw, tagged.lower())]
    assert PLAYER not in caplog.text


@pytest.mark.parametrize("to", ["other@example.org", "diary@example.com", "diaryx@example.org"])
def test_only_our_address_is_taken(to):
    with pytest.raises(smtplib.SMTPRecipientsRefused):
        deliver(MemoryInbox(), mail("hello"), to)


def test_a_strangers_mail_is_not_stored():
    deliver(inbox := MemoryInbox(), mail("Buy now", sender="seller@example.com"))
    assert not inbox.arrivals


def test_too_large_a_mail_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAIL_BYTES", 1000)
    with pytest.raises(smtplib.SMTPResponseException) as refusal:
        deliver(MemoryInbox(), mail("x" * 5000))
    assert refusal.value.smtp_code == 552


@pytest.mark.parametrize("failure", [Unavailable("private"), RuntimeError("private")])
def test_any_failure_is_a_passing_one(failure, caplog):
    (inbox := MemoryInbox()).break_down(failure)
    with pytest.raises(smtplib.SMTPDataError) as refusal:
        deliver(inbox, mail("hello"))
    assert refusal.value.smtp_code == 451
    assert "private" not in str(refusal.value) + caplog.text


def crowded(callers, sent=b""):
    """What each of these callers is left with, once a mail has come in after them."""
    port, inbox = free_port(), MemoryInbox()

    def client():
        with smtplib.SMTP(HOST, port, "client.test", timeout=30) as smtp:
            smtp.sendmail(PLAYER, US, mail("hello"))

    async def serve():
        async with await listen(mail_settings(smtp_listen=f"{HOST}:{port}"), inbox):
            connections = []
            for _ in range(callers):
                reader, writer = await asyncio.open_connection(HOST, port)
                connections.append((reader, writer))
                await reader.readline()
                writer.write(sent)
            await asyncio.to_thread(client)
            assert len(inbox.arrivals) == 1
            for _, writer in connections:
                writer.write(b"\r\nQUIT\r\n")
            left = await asyncio.gather(*(reader.readline() for reader, _ in connections), return_exceptions=True)
            for _, writer in connections:
                writer.close()
            return [not isinstance(line, bytes) or line.startswith(b"421") for line in left]

    return asyncio.run(serve())


@pytest.mark.parametrize("piece", [1, 2, 3, 7, 10_000])
@pytest.mark.parametrize("waits", [True, False])
def test_two_mails_are_whole_however_they_are_cut_up(piece, waits):
    port, inbox = free_port(), MemoryInbox()
    mails = [mail(body) + b"\r\n" for body in (".\r\n..\r\nDATA\r\nends.", "a\n.\nQUIT")]

    async def serve():
        async with await listen(mail_settings(smtp_listen=f"{HOST}:{port}"), inbox):
            reader, writer = await asyncio.open_connection(HOST, port)
            writer.write(b"HELO client.test\r\n")
            for raw in mails:
                stuffed = raw.replace(b"\r\n.", b"\r\n..") + b".\r\n"
                writer.write(f"MAIL FROM:<{PLAYER}>\r\nRCPT TO:<{US}>\r\nDATA\r\n".encode())
                if waits:
                    await reader.readuntil(b"354 ")
                for at in range(0, len(stuffed), piece):
                    writer.write(stuffed[at : at + piece])
                    if waits or at:
                        await asyncio.sleep(0)
            writer.write(b"QUIT\r\n")
            await reader.read()
            writer.close()

    asyncio.run(asyncio.wait_for(serve(), 30))
    assert [arrival.raw for arrival in inbox.arrivals] == mails


def test_a_mail_that_states_no_size_is_refused_once_it_is_too_large(monkeypatch):
    monkeypatch.setattr(limits, "MAIL_BYTES", 1000)
    monkeypatch.setattr(smtplib.SMTP, "has_extn", lambda *_: False)
    with pytest.raises(smtplib.SMTPDataError) as refusal:
        deliver(inbox := MemoryInbox(), mail(".\r\n" * 200_000))
    assert (refusal.value.smtp_code, inbox.arrivals) == (552, [])


def test_idle_callers_make_way_for_mail(monkeypatch):
    monkeypatch.setattr(listener, "MOST_CONNECTIONS", 4)
    assert crowded(10) == [True] * 7 + [False] * 3


def test_unfinished_mails_may_fill_only_so_much_memory(monkeypatch):
    monkeypatch.setattr(limits, "MAIL_BYTES", 1000)
    assert crowded(10, b"x" * 400).count(False) in (2, 3)


def test_a_port_in_use_names_the_setting(smtp):
    with pytest.raises(ProviderError, match=r"DARKDIARIES_SMTP_LISTEN.*in use"):
        asyncio.run(listen(mail_settings(smtp_listen=f"{HOST}:{smtp.port}"), MemoryInbox()))


@pytest.mark.parametrize("encrypted", [True, False])
def test_with_a_certificate_starttls_is_offered_and_not_demanded(trusted, tmp_path, encrypted):
    trusted.leaf.private_key_and_cert_chain_pem.write_to_path(pem := tmp_path / "smtp.pem")
    raw = mail("é" * 100_000)
    deliver(inbox := MemoryInbox(), raw, tls=encrypted and ssl.create_default_context(), smtp_certificate=pem)
    assert [arrival.raw for arrival in inbox.arrivals] == [raw]


@pytest.mark.parametrize(("name", "why"), [("missing.pem", "No such file"), ("keyless.pem", "private key")])
def test_a_bad_certificate_names_the_setting(certificate, tmp_path, name, why):
    certificate.leaf.cert_chain_pems[0].write_to_path(tmp_path / "keyless.pem")
    with pytest.raises(ProviderError, match=f"DARKDIARIES_SMTP_CERTIFICATE.*{why}"):
        deliver(MemoryInbox(), mail("hello"), smtp_certificate=tmp_path / name)
