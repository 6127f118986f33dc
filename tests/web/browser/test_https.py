"""Signing in as a player does: the real process, behind Caddy with the shipped Caddyfile, over TLS."""

import shutil
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import pytest
from playwright.sync_api import expect

from service import settings
from service.players import links
from service.store.context import Context
from tests.process import environment, serving
from tests.room import Room
from tests.servers.support import HOST, free_port, wait_until
from tests.web.browser.support import answer
from tests.web.support import a_photo

CADDYFILE = Path(__file__).parents[3] / "deploy" / "Caddyfile"
ON_LOOPBACK = (
    f"{{\n\tadmin off\n\tauto_https disable_redirects\n\tlocal_certs\n\tskip_install_trust\n\tdefault_bind {HOST}\n"
)


def is_listening(port):
    with suppress(OSError), socket.create_connection((HOST, port)):
        return True


@pytest.fixture
def caddy(tmp_path):
    """Its public URL, and the port that it passes requests to. It signs its own certificate, and asks nobody."""
    program = shutil.which("caddy") or pytest.skip("caddy is not installed")
    public, ours = free_port(), free_port()
    shipped = CADDYFILE.read_text()
    start, end = shipped.index("dynamic a serve"), shipped.index("lb_try_duration")
    config = f"{shipped[:start]}to {HOST}:{ours}\n{shipped[end:]}".replace("{\n", ON_LOOPBACK, 1)
    (tmp_path / "Caddyfile").write_text(config)
    env = {"DARKDIARIES_PUBLIC_URL": f"https://{HOST}:{public}", "HOME": str(tmp_path)}
    with subprocess.Popen([program, "run"], cwd=tmp_path, env=env) as server:
        try:
            wait_until(lambda: is_listening(public))
            yield env["DARKDIARIES_PUBLIC_URL"], ours
        finally:
            server.terminate()


@pytest.fixture
def link(tmp_path, caddy, twilio):
    """A link to a new player's diary, on a service that is running."""
    url, port = caddy
    given = twilio.env | {"DARKDIARIES_PUBLIC_URL": url, "DARKDIARIES_PORT": str(port)}
    loaded = settings.parse(environment(tmp_path, given))
    room = Room(settings.Settings(data_dir=loaded.data_dir), "diaries")
    with closing(room.context), ThreadPoolExecutor(1) as off_playwrights_loop:
        off_playwrights_loop.submit(room.phone().join).result()
    with closing(Context(loaded)) as context:
        made = context.write(lambda work: links.to_diary(work, work.player(1)))
    with serving(tmp_path, given):
        yield made


def test_signing_in_writing_and_closing_over_https(browser, caddy, link):
    with browser.new_context(ignore_https_errors=True) as context:
        page = context.new_page()
        assert page.goto(link).security_details()["protocol"] == "TLS 1.3"
        assert page.url == f"{caddy[0]}/diary/"
        assert [(cookie["secure"], cookie["httpOnly"]) for cookie in context.cookies()] == [(True, True)]
        page.get_by_label("What happened today?").fill("Behind the proxy.")
        page.get_by_label("Add photos").set_input_files(
            dict(zip(("name", "mimeType", "buffer"), a_photo(), strict=True))
        )
        page.get_by_role("button", name="Play and save").click()
        expect(answer(page)).to_contain_text("on Day 1.")
        expect(page.get_by_role("img", name="Photo 1")).to_have_js_property("naturalWidth", 640)
        page.get_by_role("link", name="Settings").click()
        page.get_by_role("button", name="Close it").click()
        expect(page).to_have_url(f"{caddy[0]}/done/closed")
        assert context.cookies() == []
