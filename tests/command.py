"""Fixtures for the operator's commands."""

import os
from contextlib import closing

import pytest
from click.testing import CliRunner

from service.cli import main
from service.settings import Settings
from tests.room import MONDAY, Room


@pytest.fixture(scope="session", autouse=True)
def no_real_settings(tmp_path_factory):
    """No test, and no process that one starts, may find the settings of whoever runs it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
        patch.delenv("DARKDIARIES_ENV_FILE", raising=False)
        yield


@pytest.fixture
def darkdiaries(tmp_path, monkeypatch):
    """Runs the command in this process. Keywords are settings, without their prefix."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    umask = os.umask(0o022)

    def run(*args, typed=None, env=(), **settings):
        given = dict.fromkeys(name for name in os.environ if name.startswith(("DARKDIARIES_", "TWILIO_")))
        given |= {"DARKDIARIES_ENV_FILE": None} | dict(env)
        for name, value in ({"data_dir": tmp_path} | settings).items():
            given[f"DARKDIARIES_{name.upper()}"] = value and str(value)
        return CliRunner().invoke(main, list(map(str, args)), input=typed, env=given, catch_exceptions=False)

    yield run
    os.umask(umask)


@pytest.fixture
def real_room(tmp_path, database_url):
    """A room that plays on the real service's database."""
    room = Room(Settings(data_dir=tmp_path, database_url=database_url), "diaries")
    with closing(room.context):
        room.clock(MONDAY)
        yield room
