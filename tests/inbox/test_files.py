"""Whose files are decoded, and who waits for them."""

import os
import threading

import pytest

from service import photos
from service.channels.base import Arrival
from service.channels.sms.channel import SMS
from service.inbox.file_readers import FileReaders
from tests.book.support import grain

SMALL = [("a.jpg", "image/jpeg", grain(size=(64, 48)))]


@pytest.fixture
def decoded(monkeypatch):
    seen, clean = [], photos.clean
    monkeypatch.setattr(photos, "clean", lambda data: seen.append(data) or clean(data))
    return seen


def test_only_a_proven_players_files_are_decoded(room, decoded):
    mara, stranger = room.mailbox().join(), room.mailbox()
    prompt = mara.received[-1]
    stranger.say("Look.", fresh=True, files=SMALL)
    stranger.say("Look again.", files=SMALL)
    stranger.say("Forwarded.", to=prompt, files=SMALL)
    mara.say("Not proven.", fresh=True, files=SMALL)
    assert decoded == []
    mara.say("Mine.", to=prompt, files=SMALL)
    assert (len(decoded), len(mara.page["photos"])) == (1, 1)


def test_a_large_mail_is_read_whole(room):
    mara = room.mailbox().join()
    answer = mara.say("QS 7H The roof.", files=[*SMALL, ("a.bin", "application/octet-stream", os.urandom(1_000_000))])
    assert (mara.page["story"], mara.page["positive"], len(mara.page["photos"])) == ("The roof.", "QS", 1)
    assert answer


def test_files_that_hang_delay_only_their_sender(room, monkeypatch):
    slow, other = [room.phone().join() for _ in range(3)], room.phone().join()
    fetching, go, stopping = threading.Semaphore(0), threading.Event(), threading.Event()

    def hang(_settings, _arrival):
        fetching.release()
        assert go.wait(60)
        return ()

    def text(person, words):
        receiver.receive(Arrival("sms", person.address + words, person.address, f'{{"Body": "{words}"}}'.encode()))

    monkeypatch.setattr(SMS, "points_to_files", lambda arrival: b"Look" in arrival.raw)
    monkeypatch.setattr(SMS, "fetch_files", hang)
    receiver = room.practice.receiver
    readers = FileReaders(receiver, stopping)
    for person in slow:
        text(person, "Look at the gate.")
    text(slow[0], "Then it shut.")
    text(other, "It rained all day.")
    readers.start_some()
    try:
        assert all(fetching.acquire(timeout=60) for _ in slow)
        assert receiver.read_words() == 1
        assert (other.page["story"], slow[0].page["story"]) == ("It rained all day.", None)
    finally:
        go.set()
        readers.join()
    assert slow[0].page["story"] == "Look at the gate.\n\nThen it shut."
