"""The web diary in Chromium."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.room import code_in
from tests.servers.support import wait_until
from tests.web.browser.support import INSOMNIA, PHONE, answer, faults_of
from tests.web.support import a_photo, link_in

PHOTO = dict(zip(("name", "mimeType", "buffer"), a_photo(), strict=True))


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
        page.get_by_label("Add photos").set_input_files(PHOTO)
        page.get_by_role("button", name="Play and save").press("Enter")
        expect(answer(page)).to_contain_text("on Day 2.")
        page.reload()
        expect(answer(page)).to_contain_text("1 photo added")
    assert len(mara.page["photos"]) == 1
    assert (mara.page["positive"], mara.page["story"], mara.reserves) == ("4H", "Stop.", "5/5 0/0 4/2 7/7")


def test_enter_in_the_command_box_sends_only_the_command(page, mara):
    page.goto(link_in(mara.say("LINK")))
    page.get_by_role("radio").first.check()
    page.get_by_label("What happened today?").fill("Not finished")
    page.get_by_label("Send a command").fill("cast")
    page.keyboard.press("Enter")
    expect(answer(page)).to_contain_text("Ada")
    expect(answer(page)).to_be_focused()
    expect(page.get_by_label("What happened today?")).to_have_value("Not finished")
    expect(page.get_by_role("radio").first).to_be_checked()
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


@pytest.mark.parametrize("scripts", [True, False])
def test_two_books_asked_for_at_once_both_come(browser, mara, scripts):
    with browser.new_context(java_script_enabled=scripts) as context:
        files = []
        context.on("page", lambda tab: tab.on("download", lambda file: files.append(file)))
        page = context.new_page()
        page.goto(link_in(mara.say("LINK")))
        page.get_by_role("link", name="Books").click()
        page.get_by_role("link", name="PDF").click()
        if scripts:
            expect(page.get_by_role("status")).to_contain_text("PDF")
        page.get_by_role("link", name="EPUB").click()
        wait_until(lambda: page.wait_for_timeout(50) or len(files) == 2, 120)
        starts = {file.suggested_filename: Path(file.path()).read_bytes()[:2] for file in files}
    assert starts == {"the-diary-of-mara.pdf": b"%P", "the-diary-of-mara.epub": b"PK"}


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
    noor = room.phone().join(name="N" * 40, **INSOMNIA)
    noor.say("7H push mad 6: " + "a" * 200)
    noor.say("DRAW")
    room.stack("4H")
    room.phone().join("JK QS 3C", name="Ilse").say("JOIN " + code_in(mara.say("MEET")))
    page.set_viewport_size(PHONE)
    faults = []

    def examine():
        faults.extend((page.url, fault) for fault in faults_of(page))

    diary = ("1/pages", "1/sheet", "1/1/edit", "search?q=watch", "contents", "settings", "delete", "nowhere")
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
