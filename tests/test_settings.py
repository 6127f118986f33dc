import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from service import addresses, settings, settings_file
from service.channels.registry import is_practice
from service.settings import Settings, SettingsError

ROOT = Path(__file__).parents[1]
MAIL = {
    "DARKDIARIES_MAIL_FROM": "diary@example.org",
    "DARKDIARIES_SMTP_URL": "smtps://diary@example.org:hunter2@mail.example.org",
    "DARKDIARIES_IMAP_URL": "imaps://diary@example.org:hunter2@mail.example.org",
}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "mysql://me:hunter2@db/diaries"),
        ("DATABASE_URL", "postgresql://me:x@hunter2@db/diaries"),
        ("DATABASE_URL", "postgresql://me:hunter2/x@db/diaries"),
        ("DATABASE_URL", "postgresql://me:hunter2@db"),
        ("DATABASE_URL", "sqlite:///:memory:"),
        ("DATABASE_URL", "sqlite://diaries.db"),
        ("DATA_DIR", "~nobody-at-all/diaries"),
        ("DATA_DIR", "$NOT_SET_ANYWHERE/diaries"),
        ("DATA_DIR", "“/srv/diaries”"),
        ("DATABASE_URL", "sqlite:///$HOME/diaries.db"),
        ("SMS_NUMBER", "+12025550100"),
        ("SMTP_CERTIFICATE", "/etc/smtp.pem"),
        ("BROKER_URL", "amqp://:hunter2@broker"),
        ("BROKER_URL", "redis://:hunter2@broker:six/0"),
        ("BROKER_URL", "redis://:hunter2@broker/first"),
        ("SMTP_URL", "mail.example.org"),
        ("SMTP_URL", "smtps://me:hunter2#1@mail.example.org"),
        ("SMTP_URL", "smtps://me:[hunter2]@mail.example.org"),
        ("SMTP_URL", "smtps://me@mail.example.org"),
        ("IMAP_URL", "imaps://mail.example.org"),
        ("MAIL_FROM", "diary"),
        ("SMTP_LISTEN", "25"),
        ("PUBLIC_URL", "diary.example.org"),
        ("PUBLIC_URL", "https://diary.example.org:port"),
        ("PUBLIC_URL", "https://diary.example.org/hooks/twilio"),
        ("PORT", "80000"),
        ("SIGNUP", "closed"),
        ("SMS_FROM", "5550100"),
        ("SMS_PER_SECOND", "0"),
        ("POLL_SECONDS", "inf"),
        ("METRICS_TOKEN", "hunter2"),
        ("PLUS_ADDRESSING", "perhaps"),
        ("SMPT_URL", "smtps://me:hunter2@mail.example.org"),
    ],
)
def test_a_wrong_setting_is_named_and_not_quoted(name, value):
    with pytest.raises(SettingsError, match=f"^DARKDIARIES_{name}") as refused:
        settings.parse(MAIL | {f"DARKDIARIES_{name}": value})
    assert "hunter2" not in str(refused.value)


@pytest.mark.parametrize("missing", MAIL)
def test_a_half_given_channel_names_what_is_missing(missing):
    with pytest.raises(SettingsError, match=f"set {missing}"):
        settings.parse(MAIL | {missing: " "})


def test_a_file_saved_on_windows_is_read_and_the_environment_wins(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DARKDIARIES_PORT", "8002")
    text = (
        "DARKDIARIES_CONTACT = 'Zoë, $5 # a day'\r\n\r\nexport DARKDIARIES_SIGNUP=Open # soon\r\nDARKDIARIES_PORT=8001"
    )
    Path(".env").write_bytes(text.encode("utf-8-sig"))
    loaded = settings.load()
    assert (loaded.contact, loaded.signup, loaded.port) == ("Zoë, $5 # a day", "open", 8002)


@pytest.mark.parametrize("line", ["DARKDIARIES_DATA_DIR /srv", "DARKDIARIES_DATA_DIR: /srv", 'A="/srv', "hunter2"])
def test_a_line_that_cannot_be_read_stops_start_up(line, darkdiaries):
    Path(".env").write_text(f"# Mine\nDARKDIARIES_PORT=8001\n\n{line}\n")
    assert darkdiaries("serve").stderr == "Error: .env, line 4: write it as NAME=value, and close any quotes.\n"


@pytest.mark.parametrize("page", ["docs/settings.md", "deploy/settings.example"])
def test_every_setting_is_described(page):
    named = set(re.findall(r"\b(?:DARKDIARIES|TWILIO)_[A-Z_]+", (ROOT / page).read_text()))
    assert named - {settings_file.CHOSEN} == set(map(settings.variable, Settings.model_fields))


def test_the_example_is_accepted_with_every_line_in_use():
    example = (ROOT / "deploy/settings.example").read_text()
    assert not is_practice(settings.parse(dict(re.findall(r"^#(\w+)=(.*)", example, re.MULTILINE))))


@pytest.mark.parametrize("home", ["~", "$HOME", "${HOME}"])
def test_the_home_folder_is_expanded(home, monkeypatch):
    monkeypatch.setenv("HOME", "/home/mara")
    assert settings.parse({"DARKDIARIES_DATA_DIR": f"{home}/diaries"}).data_dir == Path("/home/mara/diaries")


def test_only_the_path_of_the_public_url_keeps_its_case():
    loaded = settings.parse({"DARKDIARIES_PUBLIC_URL": "Https://Diary.Example.org/Night/"})
    assert loaded.public_url == "https://diary.example.org/Night"


@pytest.mark.parametrize(
    ("line", "remedy"),
    [
        ("DARK_DIARIES_DATA_DIR=/srv", "Did you mean DARKDIARIES_DATA_DIR?"),
        ("DARKDIARIES_SMS_DAILY_CAP=1,000", "DARKDIARIES_SMS_DAILY_CAP: write a whole number in digits alone"),
        ("DARKDIARIES_SMS_DAILY_CAP=1.000", "DARKDIARIES_SMS_DAILY_CAP: write a whole number in digits alone"),
        ("DARKDIARIES_POLL_SECONDS=0,5", "DARKDIARIES_POLL_SECONDS: write a number with no comma"),
        ('DARKDIARIES_MAIL_FROM="Dark Diaries" <d@example.org>', "line 1: put the quotes around the whole value"),
    ],
)
def test_a_slip_is_answered_with_its_remedy(line, remedy, darkdiaries):
    Path(".env").write_text(line)
    assert remedy in darkdiaries("status").stderr


def test_one_file_counts_and_the_home_is_found_from_any_folder(darkdiaries, tmp_path, monkeypatch):
    home = settings_file.home()
    settings_file.update(home, {"DARKDIARIES_PORT": "8001", "DARKDIARIES_CONTACT": "Zoë's $5 \\ #1"})
    assert (home.is_relative_to(tmp_path), home.stat().st_mode & 0o777) == (True, 0o600)
    assert (settings.load().port, settings.load().contact) == (8001, "Zoë's $5 \\ #1")
    Path(".env").write_text("ANOTHER PROGRAM'S")
    assert settings.load().port == 8001
    Path(".env").write_text("DARKDIARIES_PORT=8002")
    assert (settings.load().port, settings.load().contact) == (8002, "")


@pytest.mark.parametrize("command", ["--env-file club/env players list", "players list --env-file club/env"])
def test_a_file_can_be_named_and_its_paths_start_from_its_folder(darkdiaries, tmp_path, command):
    assert "club/env cannot be read: No such file" in darkdiaries(*command.split()).stderr
    settings_file.update(Path("club/env"), {"DARKDIARIES_DATA_DIR": "data"})
    assert f"database at {tmp_path}/club/data/" in darkdiaries(*command.split(), data_dir=None).stderr


def test_a_secret_can_come_from_a_file(darkdiaries, monkeypatch):
    Path("token").write_bytes(b"a token of some length\r\n")
    Path(".env").write_text("DARKDIARIES_METRICS_TOKEN=the one that is overruled")
    monkeypatch.setenv("DARKDIARIES_METRICS_TOKEN_FILE", "token")
    assert settings.load().metrics_token == "a token of some length"
    assert "are both set" in darkdiaries("status", metrics_token="x" * 16, metrics_token_file="token").stderr
    assert "TOKEN_FILE: lost cannot be read" in darkdiaries("status", metrics_token_file="lost").stderr
    Path("token").write_text("\n")
    assert "TOKEN_FILE: token is empty" in darkdiaries("status", metrics_token_file="token").stderr


@given(st.from_regex(r"[a-z0-9._-]{1,8}@[a-z0-9.-]{1,8}\.[a-z]{2,5}", fullmatch=True))
def test_a_plain_address_is_judged_as_any_other_would_be(address):
    try:
        accepted = Settings.model_validate(MAIL | {"DARKDIARIES_MAIL_FROM": address}).mail_from.address
    except ValueError:
        accepted = None
    assert accepted == addresses.email(address)
