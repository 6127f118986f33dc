"""The web diary in Chromium, on the production server."""

from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from werkzeug.middleware.http_proxy import ProxyMiddleware
from werkzeug.test import Client

from tests.room import MONDAY, Room, code_in
from tests.web.support import a_photo, link_in

PHONE = {"width": 320, "height": 640}


class ServedRoom(Room):
    def __init__(self, url):
        self.url, self.sent, self._people = url, [], 0
        self.web = Client(ProxyMiddleware(None, {"/practice": {"target": url, "timeout": 60}}))
        self.clock(MONDAY)

    @property
    def now(self):
        return self.time

    def clock(self, to, asleep=False):
        self.time = to
        return super().clock(to, asleep)


@pytest.fixture
def room(served_room):
    return ServedRoom(served_room)


@pytest.fixture
def mara(room):
    """On her second day, with a story and a photo on the first."""
    mara = room.mailbox().join()
    mara.say("QS 7H Found my father's watch.\nPERSON: Ada, my landlady", files=[a_photo()])
    room.tomorrow("2S 9S 4H")
    return mara


def test_reading_asks_nothing_of_other_sites_and_leaks_no_key(page, room, mara):
    link, requests = link_in(mara.say("LINK")), []
    page.on("request", lambda request: requests.append(request))
    page.goto(link)
    assert page.url == f"{room.url}/diary/"
    page.get_by_role("link", name="Pages", exact=True).click()
    expect(page.get_by_role("article").first).to_contain_text("Found my father's watch.")
    expect(page.get_by_role("img", name="Photo 1 from Day 1")).to_have_js_property("naturalWidth", 640)
    page.get_by_role("link", name="Search").click()
    page.get_by_role("searchbox").fill("WATCH")
    page.keyboard.press("Enter")
    expect(page.locator("mark")).to_have_text("watch")
    assert all(request.url.startswith(room.url) and not request.headers.get("referer") for request in requests)
    assert page.evaluate("document.cookie") == ""


def test_playing_by_keyboard_with_no_javascript(browser, mara):
    with browser.new_context(java_script_enabled=False, viewport=PHONE) as context:
        page = context.new_page()
        page.goto(link_in(mara.say("LINK")))
        page.get_by_role("radio", name="4 of hearts 2 of spades").press("Space")
        page.keyboard.press("Tab")
        page.keyboard.type("Stop.")
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(page.get_by_role("region", name="The answer")).to_contain_text("Filed on Day 2")
        page.reload()
        expect(page.get_by_role("region", name="The answer")).to_contain_text("already been sent")
    assert (mara.page["positive"], mara.page["story"], mara.reserves) == ("4H", "Stop.", "5/5 0/0 4/2 7/7")


def test_enter_in_the_command_box_sends_only_the_command(page, mara):
    page.goto(link_in(mara.say("LINK")))
    page.get_by_role("radio").first.check()
    page.get_by_label("What happened today?").fill("Not finished")
    page.get_by_label("Send a command").fill("cast")
    page.keyboard.press("Enter")
    expect(page.get_by_role("region", name="The answer")).to_contain_text("Ada")
    expect(page.get_by_role("region", name="The answer")).to_be_focused()
    expect(page.get_by_label("What happened today?")).to_have_value("Not finished")
    assert (mara.page["positive"], mara.page["story"]) == (None, None)


def test_editing_and_restoring(page, mara):
    page.goto(link_in(mara.say("LINK")))
    first = mara.diary["pages"][0]["story"]
    page.get_by_role("link", name="Edit Day 1").click()
    expect(page.get_by_label("The story")).to_have_value(first)
    page.get_by_label("The story").fill("It was </textarea> never his.\n\n時計 🕰️")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("article")).to_contain_text("時計 🕰️")
    assert mara.diary["pages"][0]["story"] == "It was </textarea> never his.\n\n時計 🕰️"
    page.get_by_role("link", name="Edit Day 1").click()
    page.get_by_role("link", name="3 March 2031").click()
    page.get_by_role("button", name="Restore this version").click()
    expect(page.get_by_role("article")).to_contain_text("father's watch")
    assert mara.diary["pages"][0]["story"] == first


def test_downloading(page, mara):
    page.goto(link_in(mara.say("LINK")))
    page.get_by_role("link", name="Books").click()
    for label, name, inside in (("PDF", "pdf", b"%PDF"), ("Markdown", "md", b"father's watch")):
        with page.expect_download() as download:
            page.get_by_role("link", name=label).click()
        assert download.value.suggested_filename == f"the-diary-of-mara.{name}"
        assert inside in Path(download.value.path()).read_bytes()


def test_another_player_cannot_reach_a_page_or_a_photo(page, browser, room, mara):
    page.goto(link_in(mara.say("LINK")))
    page.get_by_role("link", name="Day 1", exact=True).click()
    hers = [page.url, room.url + page.get_by_role("img", name="Photo 1").get_attribute("src")]
    with browser.new_context() as context:
        other = context.new_page()
        assert [other.goto(url).status for url in hers] == [403, 403]
        other.goto(link_in(room.phone().join(name="Ilse").say("LINK")))
        assert [other.goto(url).status for url in hers] == [404, 404]
    assert [page.goto(url).status for url in hers] == [200, 200]


def test_every_page_passes_axe_and_fits_a_small_phone(page, room, mara):
    noor = room.phone().join(name="N" * 40, word="JOIN INSOMNIA", answers=("Hum", "Run", "Doors", "2 fight 1 flight"))
    noor.say("7H push mad 6: " + "a" * 200)
    noor.say("DRAW")
    room.stack("4H")
    room.phone().join("JK QS 3C", name="Ilse").say("JOIN " + code_in(mara.say("MEET")))
    page.set_viewport_size(PHONE)
    faults = []

    def examine():
        found = Axe().run(page).response["violations"]
        faults.extend((page.url, fault["id"], fault["nodes"][0]["html"]) for fault in found)
        if page.evaluate("document.documentElement.scrollWidth") > PHONE["width"]:
            faults.append((page.url, "spills sideways"))

    diary = ("1/pages", "1/sheet", "1/1/edit", "search?q=watch", "contents", "settings", "nowhere")
    paths = ("/about", "/terms", "/privacy", *(f"/diary/{path}" for path in diary))
    links = [link_in(person.say(word)) for person, word in ((noor, "DIGEST"), (noor, "LINK"), (mara, "LINK"))]
    for url in (*links, *(room.url + path for path in paths)):
        page.goto(url)
        examine()
    page.goto(links[-1])
    page.get_by_label("Send a command").fill("RULES")
    page.keyboard.press("Enter")
    page.get_by_role("table").first.wait_for()
    examine()
    assert faults == []
