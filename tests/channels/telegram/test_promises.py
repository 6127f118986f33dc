import asyncio
import json
import threading
import time
from contextlib import closing
from io import BytesIO

import pytest
from PIL import Image

from service.channels.base import Fate, File, Outgoing
from service.channels.errors import ProviderError
from service.channels.telegram import parts, picture
from service.channels.telegram.updates import Updates
from service.errors import Unavailable
from templates.letter import Block, Letter
from tests.room import HAND
from tests.servers.telegram import Fault, flood


def test_an_update_is_confirmed_only_once_it_is_committed(bot, monkeypatch):
    mara = bot.chat().join()
    bot.server.write(mara.id, text="The watch had stopped.")

    def refuse(arrival):
        raise Unavailable("the disk is full")

    with monkeypatch.context() as broken:
        broken.setattr(bot.room.practice.receiver, "receive_now", refuse)
        for _ in range(2):
            with pytest.raises(Unavailable):
                bot.updates.poll()
    assert len(bot.server.pending) == 1
    # A process that commits it and dies leaves it for the next.
    with closing(Updates(bot.room.context.settings, bot.room.practice.receiver)) as other:
        assert other.poll()
    assert len(bot.server.pending) == 1
    bot.run()
    assert not bot.server.pending
    assert mara.page["story"] == "The watch had stopped."


def test_ids_may_begin_again_lower(bot):
    mara = bot.chat().join()
    message = bot.server.message(mara.id, text="After a quiet week.")
    bot.server.pending.append(({"update_id": 3, "message": message}, float("inf")))
    bot.run()
    assert mara.page["story"] == "After a quiet week."


def test_a_429_is_waited_out_and_the_picture_is_not_sent_again(bot):
    mara = bot.chat().join()
    mara.say("7H QS")
    before = len(mara.received)
    bot.server.faults["sendmessage"].append(flood(40))
    mara.say("DRAW")
    calls = bot.server.calls["sendmessage"]
    bot.sender = type(bot.sender)(bot.room.context.settings, 1)
    bot.wait(seconds=39)
    assert bot.server.calls["sendmessage"] == calls
    bot.wait(seconds=2)
    assert ["photo" in sent.json for sent in mara.received[before:]] == [True, False]


def send(bot, chat, times=1, files=()):
    async def attempts():
        message = Outgoing(1, chat.address, Letter("", (Block("text", "Hello"),)), "", time.time(), True, files=files)
        try:
            return [await bot.sender.send(message) for _ in range(times)]
        finally:
            await bot.sender.close()

    return asyncio.run(attempts())


def test_a_429_holds_back_other_letters_too(bot):
    bot.server.faults["sendmessage"].append(flood(40))
    chat = bot.chat()
    bot.server.set_status(chat.id, "member")
    assert [(one.fate, one.retry_after > 0) for one in send(bot, chat, 2)] == [(Fate.LATER, True)] * 2
    assert bot.server.calls["sendmessage"] == 1


def test_a_429_holds_back_a_picture_that_was_being_drawn(bot, monkeypatch):
    chat = bot.chat()
    bot.server.set_status(chat.id, "member")
    bot.server.faults["sendmessage"].append(flood(40))
    refused = threading.Event()
    monkeypatch.setattr(picture, "is_drawn", lambda cards: not cards)
    monkeypatch.setattr(picture, "draw", lambda cards: refused.wait(5))

    async def attempt(*blocks):
        outcome = await bot.sender.send(Outgoing(1, chat.address, Letter("", blocks), "", time.time(), True))
        refused.set()
        return outcome

    async def both():
        hand = Block("title", "Day 1"), Block("cards", rows=(("7H", "Seven"),))
        outcomes = await asyncio.gather(attempt(*hand), attempt(Block("text", "Hello")))
        await bot.sender.close()
        return outcomes

    assert all(39 < outcome.retry_after <= 40 for outcome in asyncio.run(both()))
    assert not bot.server.calls["sendphoto"]


@pytest.mark.parametrize("cards", [("JK",), ("10H", "QS"), ("7H", "JK", "JK"), ("AC", "KD", "2S")])
def test_a_hands_picture_is_its_faces_side_by_side(cards):
    table, expected = Image.new("RGB", (240 * len(cards), 320)), BytesIO()
    for at, card in enumerate(cards):
        table.paste(picture.face(card), (240 * at, 0))
    table.save(expected, "JPEG", quality=88)
    assert Image.open(BytesIO(picture.hand(cards))).tobytes() == Image.open(expected).tobytes()


@pytest.mark.parametrize("size", [10, 900_000])
def test_a_file_of_any_size_arrives_whole_under_its_name(bot, size):
    chat, file = bot.chat(), File("Zoë’s diary.pdf", "application/pdf", b"\r\n--%" * (size // 5))
    bot.server.set_status(chat.id, "member")
    assert send(bot, chat, files=(file,))[0].fate is Fate.SENT
    assert chat.received[-1].file == (file.name, file.data)


def test_what_each_failure_means(bot):
    chat = bot.chat()
    assert send(bot, chat)[0].fate is Fate.SUSPECT
    bot.server.set_status(chat.id, "member")
    for fault, fate in (
        (Fault(401, "Unauthorized"), Fate.OUR_FAULT),
        (Fault(403, "Forbidden: bot was blocked by the user"), Fate.OPTED_OUT),
        (Fault(403, "Forbidden: user is deactivated"), Fate.DEAD),
        (Fault(403, ""), Fate.OUR_FAULT),
        (Fault(400, "Bad Request: /bot7000000001:sesame"), Fate.REFUSED),
        (Fault(413, "Request Entity Too Large"), Fate.TOO_LARGE),
        (Fault(502, "Bad Gateway"), Fate.UNKNOWN),
        (Fault(drop=True), Fate.UNKNOWN),
    ):
        bot.server.faults["sendmessage"].append(fault)
        (outcome,) = send(bot, chat)
        assert outcome.fate is fate
        assert "sesame" not in outcome.reason


def test_a_poll_passes_on_the_wait_that_telegram_asks_for(bot):
    bot.server.faults["getupdates"].append(flood(7))
    with pytest.raises(ProviderError) as raised:
        bot.updates.poll()
    assert raised.value.outcome.retry_after == 7


def test_players_are_told_once_of_a_gap_of_more_than_a_day(bot):
    mara, stopped = bot.chat().join(), bot.chat().join()
    stopped.say("STOP")
    bot.wait(hours=23)
    assert not any("did not arrive" in sent.text for sent in bot.server.sent)
    bot.server.write(mara.id, text="Lost.")
    bot.room.stack(HAND)
    bot.wait(hours=40)
    bot.wait(hours=1)
    (notice,) = (sent for sent in bot.server.sent if "did not arrive" in sent.text)
    assert notice.to == mara.id
    assert "between 7:30pm on 4 Mar and 11:30am on 5 Mar" in notice.text


def test_news_waits_for_the_morning(bot):
    mara = bot.chat().join()
    bot.room.wait(hours=30)
    bot.updates.poll()
    bot.wait(minutes=20)
    assert "did not arrive" not in mara.last
    bot.wait(hours=8)
    assert "did not arrive" in mara.last


@pytest.mark.parametrize("text", ["🕯" * 9000, "word " * 9000, "line\n" * 9000, ("a" * 3000 + "\n\n") * 9])
def test_any_text_is_cut_to_fit_and_none_is_lost(text):
    found = parts.of(Letter("", (Block("text", "Before"), Block("quote", text))))
    assert all(0 < len(part.text.encode("utf-16-le")) <= 2 * parts.LONGEST_TEXT for part in found)
    assert "".join("".join(part.text for part in found).split()) == "Before" + "".join(text.split())
    assert json.dumps([part.styles for part in found]).count("blockquote") >= len(found) - 1
