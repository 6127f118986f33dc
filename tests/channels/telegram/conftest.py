"""The practice room's clock and cards, with Telegram's real poller and sender against the stand-in."""

import asyncio
from contextlib import closing

import pytest

from service.book import data
from service.channels.base import Address
from service.channels.telegram.channel import TELEGRAM
from service.channels.telegram.updates import Updates
from service.outbox.send import SendLoop
from tests.room import Person
from tests.servers.telegram import TOKEN, Telegram


@pytest.fixture
def telegram(monkeypatch):
    with Telegram() as server:
        monkeypatch.setenv("no_proxy", server.env["no_proxy"])
        yield server


@pytest.fixture
def bot(open_room, telegram):
    room = open_room(telegram_token=TOKEN, telegram_url=telegram.url, signup="open")
    telegram.clock = room.context.clock
    with closing(Updates(room.context.settings, room.practice.receiver)) as updates:
        yield Bot(room, telegram, updates)


class Bot:
    def __init__(self, room, server, updates):
        self.room, self.server, self.updates, self._chats = room, server, updates, 0
        self.sender = TELEGRAM.sender(room.context.settings)
        # The room would keep these letters for itself.
        del room.context.wake_ups[TELEGRAM.key]
        self.run()

    def run(self):
        """Fetch, read and send all that there is."""
        while self.updates.poll():
            pass
        self.room.wait(seconds=0)
        asyncio.run(SendLoop(self.room.context, TELEGRAM.key, self.sender, None).run(until_empty=True))

    def wait(self, **span):
        self.room.wait(**span)
        self.run()

    def tomorrow(self, cards):
        self.room.stack(cards)
        self.wait(hours=12)
        self.wait(hours=12)

    def chat(self):
        self._chats += 1
        return Chat(self, 2**51 + self._chats)


class Chat(Person):
    def __init__(self, bot, chat_id):
        super().__init__(bot.room, str(chat_id))
        self.bot, self.id = bot, chat_id

    @property
    def received(self):
        return [sent for sent in self.bot.server.sent if sent.to == self.id]

    @property
    def last(self):
        return self.received[-1].text

    def export(self):
        with self.room.context.read() as work:
            return data.export(work, work.player_at(Address(TELEGRAM.key, self.address)))

    def answer(self):
        """All that comes back for what has been done."""
        before = len(self.received)
        self.bot.run()
        return "\n\n".join(sent.text for sent in self.received[before:])

    def say(self, text=None, to=None, **content):
        content |= {name: value for name, value in (("text", text), ("reply_to_message", to and to.json)) if value}
        self.written = self.bot.server.write(self.id, **content)
        return self.answer()

    def edit(self, message, text):
        self.bot.server.edit(message, text=text)
        return self.answer()

    def tap(self, label, on=None, times=1):
        sent = on or self.received[-1]
        (payload,) = (payload for text, payload in sent.buttons.items() if text.partition(" · ")[0] == label)
        for _ in range(times):
            self.bot.server.tap(sent, payload)
        return self.answer()
