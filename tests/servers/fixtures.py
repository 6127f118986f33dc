import pytest

from tests.servers.dovecot import PROGRAM, Dovecot
from tests.servers.smtp import Smtp
from tests.servers.support import Certificate
from tests.servers.twilio import Twilio


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    return Certificate(tmp_path_factory.mktemp("tls"))


@pytest.fixture
def trusted(certificate, monkeypatch):
    """The certificate, with this process trusting it."""
    for name, value in certificate.env.items():
        monkeypatch.setenv(name, value)
    return certificate


@pytest.fixture
def twilio():
    with Twilio() as server:
        yield server


@pytest.fixture
def smtp():
    with Smtp() as server:
        yield server


@pytest.fixture
def dovecot(certificate):
    if not PROGRAM:
        pytest.skip("Dovecot is not installed (apt install dovecot-imapd)")
    with Dovecot(certificate) as server:
        yield server
