import shutil
import threading
from contextlib import closing
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect, sync_playwright
from werkzeug.serving import make_server

from service.practice import Practice
from service.settings import Settings
from service.web import app
from tests.servers.support import HOST, free_port
from tests.web.browser.support import ServedRoom
from tests.web.support import a_photo

# A busy machine must not fail a test.
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    """For one module at a time: while Playwright runs, no other test can start an event loop in this thread."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """A desktop page. An error in a script, or anything that the content policy blocks, fails the test."""
    faults = []
    with browser.new_context(viewport={"width": 1280, "height": 800}, timezone_id="America/New_York") as context:
        context.on("weberror", lambda fault: faults.append(str(fault.error)))
        context.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        yield context.new_page()
    assert not faults


@pytest.fixture
def site(tmp_path):
    """The practice room on a port, from this process, which is far quicker to start than another."""
    port = free_port()
    practice = Practice(Settings(data_dir=tmp_path, port=port))
    with closing(practice.context):
        application = app.create(practice.context, practice.receiver, practice)
        server = make_server(HOST, port, application, threaded=True)
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield SimpleNamespace(url=f"http://{HOST}:{port}", server=server, context=practice.context)
        server.shutdown()
        thread.join()


@pytest.fixture
def room(site):
    return ServedRoom(site.url)


@pytest.fixture
def mara(room):
    """On her second day, with a story and a photo on the first."""
    mara = room.mailbox().join()
    mara.say("QS 7H Found my father's watch.\nPERSON: Ada, my landlady", files=[a_photo()])
    room.tomorrow("2S 9S 4H")
    return mara
