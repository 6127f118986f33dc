"""Books that are too large for one message, and the process that makes them."""

import json
import re
import threading
from base64 import b64decode
from io import BytesIO
from zipfile import ZipFile

import pytest
from PIL import Image

from service import practice
from service.book import downloads, handover, making
from service.book.making import Order
from service.channels.base import Fate, Outcome
from service.channels.mail.channel import MAIL
from service.isolation import OverLimit
from service.players import links
from tests.book.support import files_of, grain, paste
from tests.room import QUIET
from tests.servers.support import wait_until

DAYS = 4


@pytest.fixture
def mara(room):
    """Four days, each with a photo of about 900 KB."""
    mara = room.mailbox().join(QUIET)
    for day in range(DAYS):
        mara.say(f"AS JH Story {day}.")
        paste(mara, grain(day))
        room.tomorrow(QUIET)
    return mara


@pytest.fixture
def no_public_url(monkeypatch):
    monkeypatch.setattr(links, "base", lambda _settings: None)


def export(mara, monkeypatch, largest, words="EXPORT"):
    monkeypatch.setattr(MAIL, "largest_message", largest)
    before = len(mara.received)
    mara.say(words)
    sent = mara.received[before:]
    assert max(len(message["raw"]) for message in sent) <= largest
    return sent, {name: data for message in sent for name, data in files_of(message).items()}


def photos_in(epub):
    with ZipFile(BytesIO(epub)) as book:
        return [Image.open(BytesIO(book.read(name))).width for name in book.namelist() if name.endswith(".jpg")]


def test_a_link_stands_for_what_does_not_fit(mara, monkeypatch):
    (sent,), files = export(mara, monkeypatch, 6_000_000)
    assert list(files) == ["the-diary-of-mara.md", "the-diary-of-mara.pdf"]
    assert "Too large to send here: the JSON, EPUB and HTML files" in sent["text"]
    assert re.search(r"/r/\S+", sent["text"])
    mara.say("Thank you, it came.\n\n" + "".join(f"> {line}\n" for line in sent["text"].splitlines()), to=sent)
    assert mara.page["story"] == "Thank you, it came."


@pytest.mark.usefixtures("no_public_url")
def test_with_no_link_whole_files_go_in_several_mails(mara, monkeypatch):
    sent, files = export(mara, monkeypatch, 12_000_000)
    assert [message["subject"] for message in sent] == ["The diary of Mara", "The diary of Mara (2 of 2)"]
    assert "the rest follows" in sent[0]["text"]
    assert len(files) == 5
    assert b64decode(json.loads(files["the-diary-of-mara.json"])["diaries"][0]["pages"][0]["photos"][0]) == grain(0)


@pytest.mark.usefixtures("no_public_url")
def test_then_the_pictures_are_made_smaller(mara, monkeypatch):
    (sent,), files = export(mara, monkeypatch, 3_000_000, "EXPORT EPUB")
    assert photos_in(files["the-diary-of-mara.epub"]) == [1100] * DAYS
    assert "are smaller" in sent["text"]


@pytest.mark.usefixtures("no_public_url")
def test_then_it_goes_in_volumes_that_hold_every_page_once(mara, monkeypatch):
    sent, files = export(mara, monkeypatch, 900_000, "EXPORT HTML")
    assert len(sent) == len(files) > 1
    assert next(iter(files)) == "the-diary-of-mara--from-2031-03-03.html"
    whole = b"".join(files.values()).decode()
    assert re.findall(r"Story (\d)", whole) == list("0123")
    assert (whole.count("data:image/jpeg"), whole.count("As things stand")) == (DAYS, 1)


@pytest.mark.usefixtures("no_public_url")
def test_the_player_is_told_of_what_still_cannot_go(mara, monkeypatch):
    (sent,), files = export(mara, monkeypatch, 60_000)
    assert list(files) == ["the-diary-of-mara.md"]
    assert "The PDF, JSON, EPUB and HTML files could not be sent" in sent["text"]


@pytest.mark.usefixtures("no_public_url")
def test_a_server_that_refuses_less_than_it_stated_gets_less(mara, monkeypatch):
    send = practice._Collector.send

    async def strictly(self, message):
        too_large = sum(len(file.data) for file in message.files) > 2_000_000
        return Outcome(Fate.TOO_LARGE) if too_large else await send(self, message)

    monkeypatch.setattr(practice._Collector, "send", strictly)
    _, files = export(mara, monkeypatch, 20_000_000, "EXPORT EPUB")
    assert len(photos_in(files["the-diary-of-mara.epub"])) == DAYS


def test_a_format_that_cannot_be_made_does_not_keep_back_the_others(room, monkeypatch):
    run = making.run

    def all_but_pdf(context, player_id, job):
        if job.args[0].format == "pdf":
            raise OverLimit("it needed too much memory")
        return run(context, player_id, job)

    monkeypatch.setattr(making, "run", all_but_pdf)
    (sent,), files = export(room.mailbox().join(), monkeypatch, 20_000_000)
    assert (len(files), "The PDF file could not be sent" in sent["text"]) == (4, True)


def test_requests_for_one_book_share_its_making_and_leave_no_file(room, monkeypatch):
    room.mailbox().join().say("The gate was open.")
    go, made, make = threading.Event(), [], making.file

    def when_told(*args):
        assert go.wait(30)
        made.append(make(*args))
        return made[-1]

    monkeypatch.setattr(making, "file", when_told)
    order = Order(1, "md")
    assert [downloads.open_book(room.context, order, patience=0) for _ in range(20)] == [None] * 20
    go.set()
    for _ in range(2):
        with downloads.open_book(room.context, order) as book:
            assert b"The gate was open." in book.read()
    assert len(made) == 1
    wait_until(lambda: not made[0].exists())


def test_a_worker_makes_a_download_and_hands_it_over_in_parts(mara):
    context = mara.room.context
    context.wake_ups[handover.JOB] = lambda: handover.make_some(context)
    with downloads.open_book(context, Order(1, "epub")) as book:
        assert photos_in(book.read()) == [1600] * DAYS
    assert not handover.make_some(context)
    with context.read() as work:
        assert work.connection.exec_driver_sql("SELECT count(*) FROM download_parts").scalar() == 0
