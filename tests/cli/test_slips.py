"""Commands that are run far from the service's settings."""

import socket
from contextlib import closing
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import Request

import pytest

from service.schedule import heartbeats
from service.settings import Settings
from service.store.context import Context
from tests.ops.support import SECRET
from tests.process import fetch, serving
from tests.room import Room

MAIL = {"smtp_url": "smtp://127.0.0.1:1", "mail_from": "diary@example.org", "mail_hook_secret": SECRET}


def ticked(folder, ago):
    room = Room(Settings(data_dir=folder), "diaries")
    with closing(room.context):
        room.phone().join()
        now = room.context.clock()
        room.context.clock = lambda: now - ago
        heartbeats.beat(room.context, heartbeats.SCHEDULE)


def test_serve_opens_no_practice_room_in_place_of_the_real_service(real_room, darkdiaries, database_url, tmp_path):
    refused = darkdiaries("serve", database_url=database_url)
    assert refused.exit_code == 1
    assert all(said in refused.stderr for said in ("no channel is set up", "--env-file", "--practice"))
    assert not (tmp_path / "practice.sqlite3").exists()


@pytest.mark.parametrize("options", [(), ("--practice",)])
@pytest.mark.parametrize("host", ["0.0.0.0", "::", "diary.example.org"])
def test_the_practice_room_listens_on_loopback_only(darkdiaries, tmp_path, monkeypatch, host, options):
    monkeypatch.setattr("service.server.http.create_server", lambda *_, **__: pytest.fail("it tried to listen"))
    refused = darkdiaries("serve", *options, host=host)
    assert (refused.exit_code, list(tmp_path.iterdir())) == (1, [])
    assert refused.stderr.startswith("Error: DARKDIARIES_HOST: the practice room has no sign-in")


def test_the_room_opens_beside_a_real_service_but_not_to_its_proxy(tmp_path):
    Context(Settings(data_dir=tmp_path / "data")).close()
    real = {f"DARKDIARIES_{name.upper()}": value for name, value in MAIL.items()}
    with serving(tmp_path, real, options=["--practice"]) as server:
        with fetch(server.url) as page:
            assert b"practice.js" in page.read()
        for path in ("/", "/healthz"):
            with pytest.raises(HTTPError, match="403") as refused:
                fetch(Request(server.url + path, headers={"X-Forwarded-For": "127.0.0.1"}))
            refused.value.close()
        with socket.create_connection(("127.0.0.1", urlsplit(server.url).port)) as proxy:
            proxy.sendall(b"GET /healthz HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n")
            assert proxy.recv(12) == b"HTTP/1.0 403"


def test_backup_without_settings_takes_only_a_file_that_is_in_use(darkdiaries, tmp_path):
    ticked(tmp_path, ago=3 * 86_400)
    refused = darkdiaries("backup", "saved")
    assert (refused.exit_code, (tmp_path / "saved").exists()) == (1, False)
    assert "3 days ago, so that file may be abandoned" in refused.stderr
    warned = darkdiaries("backup", "saved", **MAIL)
    assert (warned.exit_code, "3 days ago" in warned.stderr) == (0, True)
    ticked(tmp_path / "live", ago=0)
    assert darkdiaries("backup", "saved", data_dir=tmp_path / "live").exit_code == 0


def test_the_file_left_behind_by_a_move_is_not_backed_up_or_served(darkdiaries, tmp_path):
    ticked(tmp_path, ago=0)
    darkdiaries("backup", "saved")
    moved = f"sqlite:///{tmp_path}/moved.db"
    assert darkdiaries("restore", "saved", database_url=moved).exit_code == 0
    for settings in ({}, MAIL):
        assert f"for {tmp_path}/moved.db" in darkdiaries("backup", "again", **settings).stderr
    assert darkdiaries("backup", "again", database_url=moved).exit_code == 0
    (tmp_path / "diaries.sqlite3").unlink()
    assert "moved.db, but no channel" in darkdiaries("serve").stderr
