"""Every form under a double click, a reload and Back."""

import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field

import pytest
from playwright.sync_api import expect
from sqlalchemy import func, select

from service.store import tables
from tests.web.browser.support import answer
from tests.web.support import link_in


@dataclass
class Form:
    path: str | Callable
    button: str
    says: str
    typed: dict = field(default_factory=dict)
    turns: int = 1
    letters: int = 0


def a_version(page, mara):
    mara.say("A second paragraph.", to=mara.received[-3])
    page.goto(f"{mara.room.url}/diary/1/1/edit")
    return page.locator(".entries a").last.get_attribute("href")


def set_up(page, mara):
    mara.say("NEW")
    mara.say("NEW")
    return "/diary/"


def paused(page, mara):
    mara.say("PAUSE")
    return "/diary/settings"


def expired_link(page, mara):
    link = link_in(mara.say("LINK"))
    mara.say("PAUSE")
    mara.room.wait(days=15)
    return link.removeprefix(mara.room.url)


def expired_session(page, mara):
    expired_link(page, mara)
    return "/diary/"


def unsubscribing(page, mara):
    return re.search(r"/stop/[^>]+", mara.received[-1]["raw"])[0]


FORMS = {
    "story": Form("/diary/", "Play and save", "on Day 2.", {"What happened today?": "Rain."}),
    "button": Form("/diary/", "AUTO", "UNDO"),
    "command": Form("/diary/", "Send", "Bram", {"Send a command": "PERSON: Bram"}),
    "set-up": Form(set_up, "Send", "Ilse", {"Your answer": "Ilse"}),
    "edit": Form("/diary/1/1/edit", "Save", "Saved.", {"The story": "Mended."}),
    "restore": Form(a_version, "Make this the page’s story", "Saved."),
    "search": Form("/diary/search", "Search", "1 page has that", {"Words from any page": "watch"}, turns=0),
    "settings": Form("/diary/settings", "Save", "9pm, Berlin", {"Time and place": "9pm Berlin"}),
    "pause": Form("/diary/settings", "Pause", "You are resting", {"Days to rest": "5"}),
    "resume": Form(paused, "Resume", "Your next cards"),
    "connect": Form("/diary/settings", "Connect another", "sent to your mailbox", letters=1),
    "close": Form("/diary/settings", "Close it in this browser", "The diary is closed", turns=0),
    "end links": Form("/diary/settings", "End every link", "Every link is ended"),
    "erase": Form("/diary/delete", "Erase for good", "Your diary is erased"),
    "renew a link": Form(expired_link, "Send a new link", "on its way", turns=0, letters=1),
    "renew a session": Form(expired_session, "Send a new link", "on its way", turns=0, letters=1),
    "unsubscribe": Form(unsubscribing, "Stop the emails", "The emails are stopped", turns=0),
}


def newest_ids(site):
    with site.context.read() as work:
        return [work.connection.scalar(select(func.max(table.c.id))) or 0 for table in (tables.inbox, tables.outbox)]


@pytest.mark.parametrize("name", FORMS)
def test_a_form_counts_once_through_a_double_click_a_reload_and_back(page, site, mara, name):
    form = FORMS[name]
    page.goto(link_in(mara.say("LINK")))
    page.goto(site.url + (form.path(page, mara) if callable(form.path) else form.path))
    for label, text in form.typed.items():
        page.get_by_label(label).fill(text)
    if name == "erase":
        page.get_by_label("Type that number").fill(page.locator(".code").inner_text())
    turns, letters = newest_ids(site)
    application, posts = site.server.app, []

    def slow_to_answer(environ, start_response):
        """The first click's answer is still on its way when the second is made."""
        response = application(environ, start_response)
        if environ["REQUEST_METHOD"] == "POST":
            posts.append(environ["PATH_INFO"])
            time.sleep(0.4 if len(posts) == 1 else 0)
        return response

    site.server.app = slow_to_answer
    page.get_by_role("button", name=form.button).first.dblclick(delay=60)
    expect(page.get_by_role("main")).to_contain_text(form.says)
    sent = len(posts)
    page.reload()
    expect(page.get_by_role("main")).to_contain_text(form.says)
    page.go_back()
    expect(page.get_by_role("heading", level=1)).to_be_visible()
    page.go_forward()
    expect(page.get_by_role("main")).to_contain_text(form.says)
    assert len(posts) == sent
    assert newest_ids(site) == [turns + form.turns, 0 if name == "erase" else letters + form.letters]


@pytest.fixture(params=["scripts", "no scripts"])
def any_page(request, browser, mara):
    with browser.new_context(java_script_enabled=request.param == "scripts") as context:
        page = context.new_page()
        page.goto(link_in(mara.say("LINK")))
        yield page


def test_back_brings_today_with_its_draft_and_never_files_words_twice(any_page, mara):
    page = any_page
    page.get_by_label("What happened today?").fill("Saved words.")
    page.get_by_role("button", name="Play and save").click()
    page.get_by_label("Write more").fill("A draft")
    page.get_by_role("radio").first.check()
    page.get_by_role("link", name="Sheet").click()
    page.go_back()
    expect(page.get_by_label("Write more")).to_have_value("A draft")
    expect(page.get_by_role("radio").first).to_be_checked()
    page.get_by_label("Write more").fill("Saved words.")
    page.get_by_role("button", name="Play and save").click()
    expect(answer(page)).to_contain_text("not added again")
    assert mara.page["story"] == "Saved words."


def test_an_edit_gone_back_to_does_not_overwrite_what_came_meanwhile(any_page, mara):
    page = any_page
    mara.say("First.")
    page.reload()
    page.get_by_role("link", name="Edit Day 2").click()
    page.get_by_label("The story").fill("First, mended.")
    page.get_by_role("link", name="Sheet").click()
    mara.say("From the bus.")
    page.go_back()
    page.get_by_role("button", name="Save").click()
    expect(answer(page)).to_contain_text("changed while you were editing")
    expect(page.get_by_label("The story")).to_have_value("First, mended.")
    assert mara.page["story"] == "First.\n\nFrom the bus."


def test_a_draft_outlasts_a_reload_but_not_closing_which_closes_every_link(page, room):
    mara = room.phone().join()
    page.goto(link_in(mara.say("EXPORT")))
    page.goto(link_in(mara.say("LINK")))
    page.get_by_label("What happened today?").fill("A secret")
    page.reload()
    expect(page.get_by_label("What happened today?")).to_have_value("A secret")
    page.get_by_role("link", name="Settings").click()
    page.get_by_role("button", name="Close it").click()
    expect(page.get_by_role("heading")).to_have_text("The diary is closed")
    page.wait_for_load_state()
    assert page.evaluate("sessionStorage.length") == 0
    for _ in ("Settings", "Today", "Books"):
        page.go_back()
        expect(page.get_by_role("heading")).to_have_text("This opens with a link")
