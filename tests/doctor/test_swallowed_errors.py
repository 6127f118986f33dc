"""An error that is got round still leaves a line in the log."""

import socket
from types import SimpleNamespace

from service.channels.mail.transport import imap
from service.doctor import web


def test_a_date_that_cannot_be_read(caplog):
    assert imap._date("1 Jan 99999 00:00:00 +0000") is None
    assert "cannot be read" in caplog.text


def test_a_port_that_does_not_answer(caplog):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        settings = SimpleNamespace(host="127.0.0.1", port=held.getsockname()[1], provider_timeout=1)
        web._port(SimpleNamespace(settings=settings), serving=True)
    assert "/healthz did not answer" in caplog.text
