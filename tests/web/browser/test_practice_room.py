import re

import pytest
from playwright.sync_api import expect

from tests.web.browser.support import faults_of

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

    def suggestions(self, device):
        return device.get_by_role("group", name="Suggestions").get_by_role("button").all_text_contents()

    def join(self, device, word="JOIN", hand=CALM_HAND):
        self.stack(hand)
        self.tap(device, word)
        self.write(device, "Mara" if device is self.phone else "Ines")
        self.tap(device, "GO")

    def next_day(self):
        self.stack(CALM_HAND * 2)
        self.page.get_by_role("button", name="Next day").click()
        self.settle()

    def pages(self, address):
        export = self.page.request.get(f"{self.url}/practice/export", params={"address": address})
        return export.json()["diaries"][-1]["pages"]


@pytest.fixture
def room(page, site):
    room = Room(page, site.url)
    assert page.request.post(f"{site.url}/practice/clock", data={"to": "2031-03-03T15:00:00Z"}).ok
    page.goto(site.url)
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

    room.write(room.phone, "DIGEST")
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

    room.write(room.mailbox, "DIGEST")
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
    room.write(room.phone, "MEET")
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
    page.set_viewport_size({"width": 320, "height": 700})
    expect(room.phone.get_by_text("A horror diary")).to_be_in_viewport()
    assert faults_of(page) == []
    page.get_by_role("button", name="Mailbox").press("Enter")
    expect(room.phone).to_be_hidden()
    room.stack(CALM_HAND)
    room.mailbox.get_by_role("button", name="JOIN", exact=True).focus()
    for _ in range(3):
        page.keyboard.press("Enter")
        room.settle()
        for root in (page.locator("html"), room.letter.locator("html:has(table)")):
            assert root.evaluate("root => root.scrollWidth <= root.clientWidth")
    expect(room.letter.get_by_role("img")).to_have_count(3)
    assert faults_of(page) == []


def test_an_older_mail_says_so_and_offers_no_hand(room, page):
    room.join(room.mailbox)
    room.tap(room.mailbox)
    room.next_day()
    page.locator("#mails button", has_text="Day 1").last.click()
    room.settle()
    expect(page.locator("#answering")).to_contain_text("Day 1")
    expect(room.mailbox.locator(".hand button")).to_have_count(0)
    assert room.suggestions(room.mailbox) == ["Open the current mail"]
    room.tap(room.mailbox)
    expect(page.locator("#answering")).to_contain_text("Day 2")
    room.tap(room.mailbox)
    assert [leaf["positive"] for leaf in room.pages("player@example.com")] == ["7H", "7H"]


def test_a_choice_in_a_mail_starts_the_reply(room):
    room.join(room.mailbox)
    room.mailbox.get_by_role("textbox").fill("The watch.")
    for play in ("7H QS", "QS 7H"):
        room.letter.locator(f"a[href^='mailto:'][href*='{play.replace(' ', '%20')}']").first.click()
        expect(room.mailbox.get_by_role("textbox")).to_have_value(f"{play} The watch.")


def test_a_night_of_insomnia_by_its_buttons(room, page):
    room.join(room.phone, "JOIN INSOMNIA")
    room.phone.get_by_role("button", name="7 of hearts").click()
    room.phone.get_by_role("button", name="Q of spades").click()
    room.phone.get_by_role("button", name="push", exact=True).click()
    page.keyboard.type("I ran.")
    expect(room.phone.get_by_role("textbox")).to_have_value("QS push: I ran.")
    page.keyboard.press("Enter")
    room.settle()
    assert room.pages("+12025550101")[0]["story"] == "I ran."
    expect(room.phone.locator(".hand button")).to_have_count(0)


def test_a_double_click_does_one_thing_however_quick_the_answer(room, page):
    def slow_double_click(button):
        button.hover()
        for count in (1, 2):
            page.mouse.down(click_count=count)
            page.mouse.up(click_count=count)
            room.settle()

    slow_double_click(room.phone.get_by_role("button", name="JOIN", exact=True))
    assert page.locator(".text.sent p").all_text_contents() == ["JOIN"]
    room.write(room.phone, "Mara")
    room.stack(CALM_HAND)
    room.tap(room.phone, "GO")
    room.phone.get_by_role("textbox").fill("Once.")
    slow_double_click(room.phone.get_by_role("button", name="Send"))
    assert page.locator(".text.sent p").all_text_contents() == ["JOIN", "Mara", "GO", "Once."]
    slow_double_click(page.get_by_role("button", name="Next day"))
    expect(page.locator("#today")).to_contain_text("4 March")


def test_each_phone_keeps_its_own_draft_through_reload_and_back(room, page):
    draft, number = room.phone.get_by_role("textbox"), room.phone.get_by_role("combobox")
    draft.fill("Hers")
    number.select_option(index=1)
    expect(draft).to_have_value("")
    draft.fill("His")
    page.reload()
    expect(draft).to_have_value("His")
    page.goto(f"{room.url}/about")
    page.go_back()
    expect(draft).to_have_value("His")
    number.select_option(index=0)
    expect(draft).to_have_value("Hers")
