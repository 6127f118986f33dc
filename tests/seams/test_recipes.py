"""A rulebook and a channel, each added by its recipe alone, and played through."""

import json
from contextlib import closing
from itertools import count

import pytest

from service.book import making
from service.channels import registry
from service.channels.base import Address, Arrival, Incoming
from service.channels.channel import Channel
from service.doctor.examine import examine
from service.games import GAMES
from service.inbox.receive import Receiver
from service.ops import health
from service.schedule import broker, daily
from service.server.background import Background
from service.server.worker import Jobs
from service.store.context import Context
from service.web import app
from templates.wording import phrases
from tests.room import MONDAY, Room, code_in
from tests.seams import toy_channel, toy_rulebook
from tests.servers.support import free_port, wait_until
from tests.web.support import Reader, link_in

PHONE = "+12025550101"


def add_words(monkeypatch, words):
    for kind, text in words.items():
        monkeypatch.setitem(phrases(), kind, (text, text))


@pytest.fixture
def candle(monkeypatch):
    monkeypatch.setitem(GAMES, "candle", toy_rulebook.CANDLE)
    add_words(monkeypatch, toy_rulebook.WORDS)
    # A child process would have only the rulebooks that are really on offer.
    monkeypatch.setattr(making.BOOKS, "run", lambda function, *args: function(*args))


@pytest.fixture
def pigeon(monkeypatch, tmp_path):
    monkeypatch.setitem(registry.CHANNELS, "pigeon", toy_channel.Pigeon())
    add_words(monkeypatch, toy_channel.WORDS)
    (tmp_path / "loft").mkdir()
    port = free_port()
    return toy_channel.PigeonSettings(
        data_dir=tmp_path, loft=tmp_path / "loft", signup="open", port=port, public_url=f"http://127.0.0.1:{port}"
    )


@pytest.mark.parametrize("way", ["phone", "mailbox"])
def test_a_third_rulebook(room, candle, way):
    mara = getattr(room, way)().join(answers=("The attic",), word="JOIN CANDLE")
    assert "Will you burn AH?" in mara.last
    assert all(mara.say(word) for word in ("COMMANDS", "HELP", "SHEET", "RULES", "CARDS", "PAGE"))
    assert "8 wax is left" in mara.say("BURN: The gate was open.")

    room.tomorrow()
    reader = Reader(room)
    today = reader.get(link_in(mara.say("LINK")))
    assert "7 wax is left" in today.press("Save", play="burn", text="On the web.").text
    for path in ("contents", "settings", "1/pages", "1/1", "1/sheet", "1/1/edit", "book.pdf", "book.epub"):
        assert reader.get(f"/diary/{path}").status == 200

    for night in range(7):
        room.tomorrow()
        mara.say(f"BURN: Night {night}.")
    room.tomorrow()
    if way == "mailbox":
        _welcome, digest, book = (message for message in mara.received if message["files"])
        assert ("On the web." in digest["text"], "Night 6." in book["text"]) == (True, True)
    else:
        week, book = (link_in(message["text"]) for message in mara.received if "/r/" in message["text"])
        assert ("On the web." in reader.get(week).text, reader.get(book).status) == (True, 200)
    assert (mara.diary["rulebook"], mara.diary["state"], "name" in mara.say("NEW CANDLE")) == ("candle", "ended", True)


class Flock:
    """The real service with only the pigeon set up. Its worker's jobs are run by hand."""

    def __init__(self, settings):
        self.now, self.loft, self._rings = MONDAY.timestamp(), settings.loft, count()
        self.context = Context(settings, clock=lambda: self.now)
        self.receiver = Receiver(self.context)
        self.app = app.create(self.context, self.receiver)
        self._jobs = Jobs(self.context)

    def flown(self):
        self._jobs.do_some("pigeon")
        self.now += 1
        carried = []
        for note in sorted(self.loft.glob("*.out")):
            carried.append(json.loads(note.read_text()))
            note.unlink()
        return carried

    def say(self, text):
        fields = {"ring": next(self._rings), "from": PHONE, "text": text}
        assert self.app.test_client().post("/hooks/pigeon", data=fields).status_code == 204
        return "\n".join(note["text"] for note in self.flown())

    def tomorrow(self):
        self.now += 86_400
        daily.run_some(self.context)
        return self.flown()


def test_a_third_channel(pigeon):
    flock = Flock(pigeon)
    with closing(flock.context):
        assert ("pigeon" in broker.jobs(pigeon), flock.app.test_client().post("/practice/sms").status_code) == (
            True,
            404,
        )
        for text in ("JOIN", "Mara", "AUTO", "AUTO", "AUTO", "20:00 UTC"):
            answer = flock.say(text)
        assert "Day 1" in answer
        assert "Filed" in flock.say("The gate was open.")
        assert "by pigeon" in flock.say("VIA PIGEON")

        reader = Reader(flock)
        assert "The gate was open." in reader.get(link_in(flock.say("LINK"))).text
        assert "by pigeon" in reader.get("/diary/1/1/edit").text
        files = [name for _ in range(6) for note in flock.tomorrow() for name in note["files"]]
        assert "mara-2031-03-02-to-2031-03-08.md" in files
        flock.app.test_client().post("/hooks/pigeon", data={"ring": "last", "from": PHONE, "text": "EXPORT pdf"})
        assert flock.flown()[0]["files"] == ["the-diary-of-mara.pdf"]
        with flock.context.read() as work:
            assert work.player_at(Address("sms", PHONE)) is None
            assert set(health.problems(work)) == {"schedule", "loft"}


def test_a_third_channel_is_polled_and_checked(pigeon):
    with closing(Context(pigeon)) as context:
        background = Background(context, Receiver(context))
        (pigeon.loft / "1.in").write_text(f"{PHONE}\nJOIN")
        background.start()
        wait_until(lambda: list(pigeon.loft.glob("*.out")))
        background.stop()
    assert "horror fiction" in next(pigeon.loft.glob("*.out")).read_text()
    assert {subject: check().verdict for subject, check in examine(pigeon, 0)}["Loft"] == "ok"


def test_one_address_on_two_channels_is_two_contacts(pigeon, request):
    room = Room(toy_channel.PigeonSettings(data_dir=pigeon.data_dir))
    request.addfinalizer(room.context.close)
    mara = room.phone(PHONE).join()
    code = code_in(mara.say("CONNECT"))
    answers = room.practice.receive(Arrival("pigeon", "1", PHONE, b"SHEET"))
    assert [(channel, "Reply JOIN" in sent.letter.blocks[0].text) for channel, sent in answers] == [("pigeon", True)]
    answers = room.practice.receive(Arrival("pigeon", "2", PHONE, f"JOIN {code}".encode()))
    assert [channel for channel, _ in answers] == ["sms", "pigeon"]


def test_a_channel_that_declares_nothing_is_not_believed():
    assert (Channel().needs_proof, Incoming("").proven) == (True, False)
