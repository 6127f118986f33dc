"""What each link opens, and for how long."""

import logging
import re
from textwrap import wrap

import pytest
from itsdangerous import Signer
from sqlalchemy import select

from service.errors import Unavailable
from service.outbox import caps
from service.store import outline, tables
from service.web.link_entry import MISSES_A_MINUTE
from service.web.renewal import RENEWALS_A_DAY
from tests.room import code_in
from tests.web.support import Reader, a_photo, link_in, made, opened


def everything_stored(room):
    with room.context.read() as work:
        return [work.connection.execute(select(table)).all() for table in tables.metadata.sorted_tables]


def unsubscribe_link(mailbox):
    return re.search(r"List-Unsubscribe: <http://[^/]+(/stop/[^>]+)>", mailbox.received[-1]["raw"])[1]


def with_a_phone(mailbox):
    phone = mailbox.room.phone()
    phone.say("JOIN " + code_in(mailbox.say("CONNECT")))
    return phone


def test_a_scanner_that_follows_every_link_changes_nothing_and_never_meets_the_key(room):
    mara = room.mailbox().join()
    mara.say("QS 7H The hall again.", files=[a_photo()])
    link = link_in(mara.say("LINK"))
    before, scanner = everything_stored(room), Reader(room)
    first = scanner.get(link)
    assert first.response.request.path == "/diary/"
    seen, waiting = set(), ["/diary/"]
    while waiting:
        if (path := waiting.pop()) in seen or re.search(r"book\.|^#", path):
            continue
        seen.add(path)
        page = scanner.get(path)
        assert page.status == 200, path
        assert link[-28:] not in page.response.text
        assert page.response.headers["Referrer-Policy"] == "no-referrer"
        assert page.response.headers["Cache-Control"] == "no-store"
        assert "default-src 'none'" in page.response.headers["Content-Security-Policy"]
        waiting += [href for href in page.attributes("a", "href") if href != "/"]
    assert any("/version/" in path for path in seen)
    assert everything_stored(room) == before
    assert "The hall again." in Reader(room).get(link).text


@pytest.mark.parametrize("mangle", [lambda link: link + ".", lambda link: link + ")", lambda link: link + "/"])
def test_a_link_opens_with_the_punctuation_that_was_copied_with_it(room, mangle):
    assert Reader(room).get(mangle(link_in(room.phone().join().say("LINK")))).all("h1") == ["Day 1"]


def test_link_off_ends_a_session_and_shows_back_what_was_typed(room):
    mara = room.phone().join()
    today = opened(mara)
    mara.say("LINK OFF")
    assert today.reader.get("/diary/").status == 403
    refused = today.press("Play and save", text="A long night's <work>.")
    assert (refused.status, refused.box) == (403, "A long night's <work>.")
    assert mara.page["story"] is None


def test_a_form_needs_the_token_of_its_own_session(room):
    mara, ilse = room.phone().join(), room.phone().join(name="Ilse")
    today, (theirs,) = opened(mara), opened(ilse).attributes("[name=token]", "value")
    for token in ("", theirs, "é\0"):
        refused = today.press("Play and save", text="Not mine.", token=token)
        assert (refused.status, refused.box) == (403, "Not mine.")
    assert mara.page["story"] is None


def test_closing_the_diary_forgets_it_in_that_browser_only(room):
    mara = room.phone().join()
    link, shelf = link_in(mara.say("LINK")), opened(mara, "EXPORT")
    closed = shelf.reader.get(link).follow("Settings").press("Close it")
    assert {closed.reader.get(path).status for path in ("/diary/", shelf.response.request.path)} == {403}
    assert closed.reader.get(link).status == 200


def test_an_expired_link_has_a_new_one_sent_to_the_player_a_few_times_a_day(room):
    mara = room.phone().join()
    link = link_in(mara.say("LINK"))
    today = Reader(room).get(link)
    room.wait(days=15)
    assert today.press("Play and save", text="Too late.").box == "Too late."
    expired, sent = Reader(room).get(link), len(mara.received)
    assert expired.status == 410
    assert "Mara" not in expired.response.text
    assert expired.press("Send a new link").all("h1") == ["A new link is on its way"]
    pages = [expired.press("Send a new link")]
    pages += [expired.reader.get(link).press("Send a new link") for _ in range(RENEWALS_A_DAY)]
    room.stack()
    room.wait(seconds=1)
    assert ["on its way" in page.text for page in pages] == [True] * RENEWALS_A_DAY + [False]
    assert len(mara.received) == sent + RENEWALS_A_DAY
    assert link_in(mara.last)[-28:] not in pages[-2].response.text
    assert expired.reader.get(link_in(mara.last)).all(".brand") == ["Mara’s diary"]
    assert expired.reader.get(link).status == 410
    assert expired.reader.get("/diary/").status == 200, "an old link must not end the new session"


def test_an_expired_link_is_its_owners_whoever_else_is_signed_in(room):
    mara, ilse = room.phone().join(), room.phone().join(name="Ilse")
    link = link_in(mara.say("LINK"))
    room.wait(days=15)
    expired = opened(ilse).reader.get(link)
    assert (expired.status, "Ilse" in expired.response.text) == (410, False)
    expired.press("Send a new link")
    assert [message["to"] for message in room.wait(seconds=1)] == [mara.address]


def test_a_new_link_is_not_promised_if_a_cap_would_drop_it(room, monkeypatch):
    link = link_in(room.phone().join().say("LINK"))
    room.wait(days=15)
    monkeypatch.setattr(caps, "has_room", lambda *_: False)
    assert "limit on messages" in Reader(room).get(link).press("Send a new link").text
    assert room.wait(seconds=1) == []


def test_a_renewed_week_is_still_only_that_week(room):
    mara = room.phone().join()
    mara.say("QS 7H The first night.")
    link = link_in(mara.say("DIGEST"))
    mara.say("PAUSE")
    room.wait(days=61)
    Reader(room).get(link).press("Send a new link")
    room.wait(seconds=1)
    week = Reader(room).get(link_in(mara.last))
    assert "The first night." in week.text
    assert week.reader.get("/diary/").status == 403


def test_no_link_goes_to_a_stopped_address(room):
    mara = room.phone().join()
    link = link_in(mara.say("LINK"))
    mara.say("STOP")
    room.wait(days=15)
    assert "No link was sent" in Reader(room).get(link).press("Send a new link").text
    assert room.wait(seconds=1) == []


def test_a_week_link_opens_its_pages_and_photos_and_nothing_else(room):
    mara = room.mailbox().join()
    mara.say("QS 7H Inside the week.", files=[a_photo()])
    link = link_in(with_a_phone(mara).say("DIGEST"))
    room.tomorrow()
    mara.say("QS 7H After it.\nPERSON: Ada", files=[a_photo()])
    week = Reader(room).get(link)
    assert "Inside the week." in week.text
    assert not re.search("After it|Ada", week.response.text)
    (photo,) = week.attributes("main img", "src")
    assert week.reader.client.get(photo).data.startswith(b"\xff\xd8")
    root = photo.partition("/photo")[0]
    for path in ("photo/2.jpg", "1/1", "1/pages", "1/sheet", "search?q=it", "book.md", "1/book.json", "1/1/edit"):
        assert week.reader.get(f"{root}/{path}").status == 404, path
    assert week.reader.get(link.replace("/r/", "/open/")).status == 404
    week.reader.client.set_cookie("key", link[-28:], path="/diary")
    assert week.reader.get("/diary/").status == 403


def test_a_book_link_reads_and_downloads_one_diary_and_cannot_write(room):
    mara = room.phone().join()
    mara.say("QS 7H The first diary.")
    room.tomorrow("JK JK 3C")
    room.tomorrow()
    link = link_in(next(message["text"] for message in mara.received if "whole" in message["text"]))
    mara.join(name="Ilse", word="NEW").say("QS 7H The second diary.")
    shelf = Reader(room).get(link)
    root = shelf.response.request.path.removesuffix("/contents")
    pages = shelf.follow("Read the pages")
    assert "The first diary." in pages.text
    assert not re.search("Ilse|/edit|/settings", shelf.response.text + pages.response.text)
    for path in ("book.md", "book.json", "search?q=diary"):
        with made(shelf.reader, f"{root}/{path}") as response:
            text = response.text
        assert "The first" in text
        assert "The second" not in text
    assert {shelf.reader.get(f"{root}/2/{path}").status for path in ("1", "sheet", "book.md")} == {404}


def test_one_player_reaches_nothing_of_anothers(room):
    mara, ilse = room.mailbox().join(), room.phone().join(name="Ilse")
    mara.say("QS 7H My secret.", files=[a_photo()])
    ilse.say("QS 7H Hers.")
    version = opened(mara).follow("Edit").attributes(".entries a", "href")[0]
    today = opened(ilse)
    paths = ("1/1", "1/pages", "1/sheet", "1/1/edit", "1/book.md", "photo/1.jpg")
    for path in (*(f"/diary/{path}" for path in paths), version, version.replace("/1/1/", "/2/1/")):
        assert today.reader.get(path).status == 404, path
    assert not today.reader.get("/diary/search", q="secret").all(".hit")
    assert today.press("Save", text="Mine now.", diary=1).refused
    token = today.attributes("[name=token]", "value")[0]
    assert today.reader.client.post("/diary/1/1/edit", data={"token": token, "text": ""}).status_code == 404
    assert mara.page["story"] == "My secret."


def test_guessing_is_limited_but_a_real_link_from_the_same_address_still_opens(room):
    link, guesser = link_in(room.phone().join().say("LINK")), Reader(room)
    statuses = [guesser.get(f"/open/{number:028x}").status for number in range(MISSES_A_MINUTE + 1)]
    assert statuses == [404] * MISSES_A_MINUTE + [429]
    assert guesser.get(link).status == 200
    room.wait(minutes=1)
    assert guesser.get("/r/a%00b").status == 404


def test_one_click_unsubscribe_takes_a_bare_post_and_never_a_get(room):
    mara = room.mailbox().join()
    url = unsubscribe_link(mara)
    assert Reader(room).get(url).all("form button") == ["Stop the emails"]
    assert mara.export()["player"]["status"] == "active"
    provider = room.app.test_client(use_cookies=False)
    assert provider.post(url + "x").status_code == 404
    assert [provider.post(url, data={"List-Unsubscribe": "One-Click"}).status_code for _ in range(2)] == [200, 200]
    assert mara.export()["player"]["status"] == "stopped"
    assert room.tomorrow() == []


def test_an_unsubscribe_link_tells_the_truth_after_delete_and_works_after_joining_again(room):
    mara = room.mailbox().join()
    url = unsubscribe_link(mara)
    asking = Reader(room).get(url)
    mara.say("DELETE " + code_in(mara.say("DELETE"), "DELETE"))
    assert asking.press("Stop").all("h1") == ["Nothing is sent to this address"]
    mara.received[-1]["reply_to"] = "diary@practice.test"
    mara.join()
    assert asking.press("Stop").all("h1") == ["The emails are stopped"]
    assert room.tomorrow() == []


def test_a_link_that_names_its_mail_by_number_still_stops_it(room):
    mara = room.mailbox().join()
    signer = Signer(room.context.secret, salt="unsubscribe")
    kept, erased = (f"/stop/{signer.sign(str(number)).decode()}" for number in (mara.received[-1]["id"], 9999))
    assert "joined again" in Reader(room).get(erased).text
    Reader(room).get(kept).press("Stop")
    assert mara.export()["player"]["status"] == "stopped"


@pytest.mark.parametrize("mark", ["> ", ""])
@pytest.mark.parametrize("width", [40, 1000])
def test_a_prompt_ends_with_its_unsubscribe_link_and_a_quoted_one_is_not_story(room, mark, width):
    mara = room.mailbox().join()
    (prompt,) = room.tomorrow()
    url = unsubscribe_link(mara)
    assert prompt["text"].endswith(url)
    assert url in prompt["html"]
    quoted = "\n".join(mark + row for line in prompt["text"].splitlines() for row in wrap(line, width) or [""])
    mara.say(f"QS 7H Rain.\n\nOn Tuesday, Dark Diaries <{prompt['reply_to']}> wrote:\n{quoted}")
    assert (mara.page["story"], mara.export()["player"]["status"]) == ("Rain.", "active")


def test_a_fault_is_a_plain_sentence_and_its_log_holds_no_story(room, monkeypatch, caplog):
    today = opened(room.phone().join())
    monkeypatch.setattr(outline, "edges", lambda *_: int("my secret"))
    with caplog.at_level(logging.ERROR):
        broken = today.follow("Sheet")
    assert (broken.status, broken.all("h1")) == (500, ["Something went wrong on our side"])
    assert "ValueError at service/web/reading.py" in caplog.text
    assert "secret" not in caplog.text + broken.response.text


def test_words_are_shown_back_when_the_database_is_away(room, monkeypatch):
    def away(_job):
        raise Unavailable("the database cannot be used")

    today = opened(room.phone().join())
    monkeypatch.setattr(room.context, "write", away)
    failed = today.press("Play and save", text="Keep this.")
    assert (failed.status, failed.box) == (503, "Keep this.")
