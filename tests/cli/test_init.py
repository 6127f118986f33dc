"""`init`. A usual provider's name is given only with --no-check, so nothing here leaves this machine."""

import socket
from pathlib import Path

import pytest

from service import settings, settings_file
from service.channels.mail.setup import PROVIDERS
from tests.doctor.providers import Relay
from tests.process import run
from tests.room import code_in
from tests.servers.dovecot import PASSWORD, USER
from tests.servers.support import HOST, free_port


@pytest.fixture
def init(darkdiaries, monkeypatch):
    for name in ("getaddrinfo", "create_connection"):
        monkeypatch.setattr(socket, name, lambda *_, **__: pytest.fail("it reached for the network"))
    return lambda *args, **more: darkdiaries("init", "--no-check", *args, **more)


def test_gmail_takes_an_address_and_a_password_as_google_shows_it(init, tmp_path):
    done = init(typed="\nnot an address\nMy.Diary@gmail.com\nabcd efgh\xa0ijkl mnop \nn\n")
    loaded = settings.load()
    assert (loaded.smtp_url.host, loaded.smtp_url.port, loaded.imap_url.host) == (
        "smtp.gmail.com",
        465,
        "imap.gmail.com",
    )
    assert (loaded.imap_url.user, loaded.imap_url.password) == ("my.diary@gmail.com", "abcdefghijklmnop")
    assert (loaded.shared_mailbox, loaded.data_dir) == (False, tmp_path)
    assert settings_file.home().stat().st_mode & 0o777 == 0o600
    assert all(said in done.stdout for said in ("That will not do", "2-Step Verification", "also your own?"))
    assert code_in(done.stdout)


@pytest.mark.parametrize("provider", PROVIDERS, ids=lambda provider: provider.name)
def test_a_usual_provider_is_known_by_its_domain_or_its_name(init, provider):
    for where in (
        ["--mail-address", f"me@{provider.domains[0]}"],
        ["--mail-address", "me@example.org", "--smtp-host", provider.name],
    ):
        assert init(*where, "--mail-password", "hunter2").exit_code == 0
        loaded = settings.load()
        assert provider.smtp.endswith(f"//{loaded.smtp_url.host}")
        assert provider.imap.endswith(f"//{loaded.imap_url.host}")
        assert loaded.plus_addressing == provider.has_plus_addressing


@pytest.mark.parametrize("password", ["p@ss  w/ord", "100%25 #1 [a]?", 'it\'s "$HOME" \\ é'])
def test_any_other_password_is_kept_exactly(init, password):
    init(typed=f"email\nme@example.org\nmail.example.org:587\nMail.example.org\nme\n{password} \r\ny\n")
    loaded = settings.load()
    assert (loaded.smtp_url.password, loaded.imap_url.password, loaded.smtp_url.user) == (password, password, "me")
    assert (loaded.smtp_url.implicit_tls, loaded.imap_url.implicit_tls, loaded.shared_mailbox) == (False, True, True)


def test_a_second_run_adds_a_channel_and_keeps_the_rest(init):
    Path(".env").write_text("ANOTHER=program")
    init("--mail-address", "me@fastmail.com", "--mail-password", "hunter2", "--set", "DARKDIARIES_CONTACT=Zoë's desk")
    done = init(
        "--channel", "text", typed=f"AC{'0' * 32}\ntoken\n555 0100\n+1 202 555 0100\nhttps://Diary.example.org/\n"
    )
    loaded = settings.load()
    assert (loaded.sms_from, loaded.contact, loaded.smtp_url.password) == ("+12025550100", "Zoë's desk", "hunter2")
    assert all(said in done.stdout for said in ("with its country code", "https://diary.example.org/hooks/twilio#rc=3"))
    assert Path(".env").read_text() == "ANOTHER=program"


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--mail-address me@gmail.com", "Give --mail-password"),
        ("--mail-address me@outlook.com", "Microsoft lets no program"),
        ("--mail-address me@example.org --smtp-host host:port", "give a host such as"),
        ("--channel pigeon", "name one or more of email"),
        ("--mail-address me@gmail.com --mail-password x --set DARKDIARIES_PROT=1", "Did you mean DARKDIARIES_PORT?"),
    ],
)
def test_a_wrong_answer_saves_nothing(init, options, said):
    refused = init(*options.split())
    assert (said in refused.stderr, settings_file.home().exists()) == (True, False)


def test_it_checks_real_servers_with_a_private_ca_and_commands_then_work_anywhere(tmp_path, dovecot, certificate):
    authority = certificate.env["SSL_CERT_FILE"]
    with Relay(
        lambda mail: dovecot.deliver(mail.raw), certificate=certificate, implicit_tls=True, login=(USER, PASSWORD)
    ) as relay:
        options = [
            *("--smtp-host", f"smtps://{HOST}:{relay.port}", "--imap-host", f"imaps://{HOST}:{dovecot.tls_port}"),
            *("--mail-address", USER, "--mail-password", PASSWORD, "--no-own-mailbox"),
            *("--set", f"DARKDIARIES_PORT={free_port()}"),
        ]
        untrusted = run(tmp_path, "init", *options, typed="")
        assert (untrusted.returncode, "JOIN" in untrusted.stdout) == (1, False)
        assert untrusted.stdout.count("certificate that cannot be trusted") == 2
        done = run(tmp_path, "init", *options, "--set", f"DARKDIARIES_CA_CERTIFICATE={authority}", typed="")
    assert (done.returncode, "No check failed" in done.stdout) == (0, True), done.stdout
    (elsewhere := tmp_path / "elsewhere").mkdir()
    as_cron = {"XDG_CONFIG_HOME": str(tmp_path / "config")}
    listed = run(elsewhere, "invites", "list", settings=as_cron | {"DARKDIARIES_DATA_DIR": None})
    assert code_in(done.stdout) in listed.stdout
