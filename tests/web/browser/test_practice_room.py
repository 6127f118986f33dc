import re

import pytest
from playwright.sync_api import expect

CALM_HAND = ["7H", "QS", "JC"]


class Room:
    def __init__(self, page, url):
        self.page, self.url = page, url
        self.phone = page.get_by_role("region", name="Phone")
        self.mailbox = page.get_by_role("region", name="Mailbox")
        self.texts = page.locator("#texts p")
        self.letter = page.frame_locator("#letter")

    def settle(self):
        expect(self.page.get_by_role("main")).to_have_attribute("aria-busy", "false")
        expect(self.page.get_by_role("alert", include_hidden=True)).to_be_empty()

    def stack(self, cards):
        assert self.page.request.post(f"{self.url}/practice/stack", data={"cards": cards}).ok

    def tap(self, device, name=None):
        """Takes the suggestion of that name, or else the first."""
        device.get_by_role("group", name="Suggestions").get_by_role("button", name=name).first.click()
        self.settle()

    def write(self, device, text):
        device.get_by_role("textbox").fill(text)
        device.get_by_role("textbox").press("Enter")
        self.settle()

    def join(self, device):
        self.stack(CALM_HAND)
        for _ in ("JOIN", "name", "class", "capital", "marks", "time"):
            self.tap(device)

    def next_day(self):
        self.stack(CALM_HAND * 2)
        self.page.get_by_role("button", name="Next day").click()
        self.settle()

    def pages(self, address):
        export = self.page.request.get(f"{self.url}/practice/export", params={"address": address})
        return export.json()["diaries"][-1]["pages"]


@pytest.fixture
def room(page, served_room):
    room = Room(page, served_room)
    assert page.request.post(f"{served_room}/practice/clock", data={"to": "2031-03-03T15:00:00Z"}).ok
    page.goto(served_room)
    room.settle()
    return room


def test_a_week_on_the_phone_by_suggestions_alone_ends_in_the_digest(room, page):
    room.join(room.phone)
    for day in range(1, 8):
        if day > 1:
            date = page.locator("#today").inner_text()
            room.next_day()
            expect(page.locator("#today")).not_to_have_text(date)
        expect(room.texts.filter(has_text=f"Day {day}")).not_to_have_count(0)
        room.tap(room.phone)
    stories = [leaf["story"] for leaf in room.pages("+12025550101")]
    assert len(set(filter(None, stories))) == 7

    room.tap(room.phone)
    expect(page.locator("#texts small").last).to_have_text("1 segment")
    with page.context.expect_page() as opened:
        room.texts.last.get_by_role("link").click()
    for story in stories:
        expect(opened.value.locator("body")).to_contain_text(story)


def test_a_day_and_the_digest_by_mail(room, page):
    story = "Zoë said <b>run</b> & I ran. 夜"
    room.join(room.mailbox)
    expect(room.letter.get_by_role("img", name="queen of spades")).to_be_visible()
    room.mailbox.get_by_role("button", name="Q of spades").click()
    room.mailbox.get_by_role("button", name="7 of hearts").click()
    page.keyboard.type(story)
    page.keyboard.press("Enter")
    room.settle()
    [leaf] = room.pages("player@example.com")
    assert (leaf["positive"], leaf["negative"], leaf["story"]) == ("QS", "7H", story)

    room.tap(room.mailbox, "DIGEST")
    expect(room.letter.get_by_text(story)).to_be_visible()
    with page.expect_download() as download:
        room.mailbox.get_by_role("link", name=re.compile(r"\.md$")).click()
    assert "Zoë said" in download.value.path().read_text(encoding="utf-8")


def test_a_reload_restores_both_conversations(room, page):
    room.join(room.phone)
    room.join(room.mailbox)
    room.write(room.phone, "<img src=x> knocked twice")
    texts, mails = room.texts.all_text_contents(), page.locator("#mails button").all_text_contents()
    assert "<img src=x> knocked twice" in texts

    page.reload()
    room.settle()
    assert room.texts.all_text_contents() == texts
    assert page.locator("#mails button").all_text_contents() == mails
    room.tap(room.mailbox)
    assert room.pages("player@example.com")[0]["positive"] == "7H"


def test_the_phone_meets_the_mailbox(room):
    room.join(room.phone)
    room.join(room.mailbox)
    room.tap(room.phone)
    room.tap(room.phone, "MEET")
    room.stack(["4H"])
    room.tap(room.mailbox, "JOIN")
    expect(room.texts.last).to_contain_text("Ines")
    expect(room.letter.locator("body")).to_contain_text("Mara")


def test_the_second_number_is_another_player(room):
    room.join(room.phone)
    first = room.texts.all_text_contents()
    room.phone.get_by_role("combobox").select_option(index=1)
    expect(room.texts).to_have_count(0)
    room.settle()
    room.tap(room.phone, "JOIN")
    room.phone.get_by_role("combobox").select_option(index=0)
    expect(room.texts).to_have_text(first)


def test_a_text_that_cannot_be_sent_stays_in_the_box(room, page):
    page.context.set_offline(True)
    room.phone.get_by_role("textbox").fill("Every word of this")
    room.phone.get_by_role("button", name="Send").click()
    expect(page.get_by_role("alert")).to_contain_text("not answering")
    expect(room.phone.get_by_role("textbox")).to_have_value("Every word of this")


def test_joining_by_keyboard_at_phone_width_with_nothing_spilling_sideways(room, page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.get_by_role("button", name="Mailbox").press("Enter")
    expect(room.phone).to_be_hidden()
    room.stack(CALM_HAND)
    room.mailbox.get_by_role("button", name="JOIN").focus()
    for _ in range(6):
        page.keyboard.press("Enter")
        room.settle()
        for root in (page.locator("html"), room.letter.locator("html:has(table)")):
            assert root.evaluate("root => root.scrollWidth <= root.clientWidth")
    expect(room.letter.get_by_role("img")).to_have_count(3)
