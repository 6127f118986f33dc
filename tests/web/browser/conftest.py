import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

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
