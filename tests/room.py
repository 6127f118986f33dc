"""Playing against the practice room, in this process, as people would."""

import re
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from email.utils import make_msgid

from service.practice import Practice
from service.web import app

MARKS = "spades avoid, clubs sacrifice, hearts sacrifice, diamonds advantage, diamonds acquisition"
ANSWERS = ("working", "independence", MARKS)
"""Connections 5, Wealth 0, Possessions 2, Skills 7: the character of the rules' worked example."""
MONDAY = datetime(2031, 3, 3, 20, 30, tzinfo=UTC)
HAND = "7H QS 3C"
QUIET = "AS 2D JH"
"""Played as `AS JH`, its only effect is the discard's."""


def code_in(text, word="JOIN"):
    return re.search(rf"\b{word} ([A-Z0-9]{{10}})\b", text)[1]


class Room:
    def __init__(self, settings, name="practice"):
        self.practice = Practice(settings, name)
        self.context = self.practice.context
        self.app = app.create(self.context, self.practice.receiver, self.practice)
        self.web = self.app.test_client()
        self.sent = []
        """Every message so far, as the room's calls describe them."""
        self._people = 0

    @property
    def now(self):
        return datetime.fromtimestamp(self.context.clock(), UTC)

    def post(self, call, **body):
        answer = self.web.post(f"/practice/{call}", **body)
        assert answer.status_code == 200, answer.text
        self.sent += answer.json["messages"]
        return answer.json["messages"]

    def stack(self, cards=None, dice=None):
        self.post("stack", json={"cards": cards.split() if cards is not None else None, "dice": dice})

    def clock(self, to, asleep=False):
        return self.post("clock", json={"to": to.isoformat(), "asleep": asleep})

    def wait(self, **span):
        return self.clock(self.now + timedelta(**span))

    def tomorrow(self, cards=HAND):
        """A day passes. The cards go to the players in the order in which they joined."""
        self.stack(cards)
        return self.wait(days=1)

    def phone(self, number=None):
        self._people += 1
        return Phone(self, number or f"+120255501{self._people:02}")

    def mailbox(self, address=None):
        self._people += 1
        return Mailbox(self, address or f"player{self._people}@example.org")


class Person:
    def __init__(self, room, address):
        self.room, self.address = room, address

    @property
    def received(self):
        return [message for message in self.room.sent if message["to"] == self.address]

    @property
    def last(self):
        return self.received[-1]["text"]

    def _mine(self, messages):
        return "\n".join(message["text"] for message in messages if message["to"] == self.address)

    def join(self, hand=HAND, name="Mara", answers=ANSWERS, time="20:00 UTC", word="JOIN"):
        self.room.stack(hand)
        for text in (word, name, *answers, time):
            self.say(text)
        return self

    def export(self):
        return self.room.web.get("/practice/export", query_string={"address": self.address}).json

    @property
    def diary(self):
        return self.export()["diaries"][-1]

    @property
    def page(self):
        return self.diary["pages"][-1]

    @property
    def reserves(self):
        """Connections, Wealth, Possessions and Skills, as "5/3 0/0 3/3 7/7"."""
        found = self.diary["reserves"]
        names = ("connections", "wealth", "possessions", "skills")
        return " ".join(f"{found[name]['permanent']}/{found[name]['current']}" for name in names)


class Phone(Person):
    def say(self, text):
        """Send a text, and return all that came back to this phone."""
        return self._mine(self.room.post("sms", json={"from": self.address, "text": text}))


class Mailbox(Person):
    def say(self, text, to=None, fresh=False, files=()):
        """Reply to the message `to`, or to the last one received. A `fresh` mail replies to nothing."""
        answered = None if fresh else to or next(reversed(self.received), None)
        mail = EmailMessage()
        mail["From"], mail["Message-ID"] = self.address, make_msgid(domain="example.org")
        mail["To"] = answered["reply_to"] if answered else "diary@practice.test"
        mail["Subject"] = f"Re: {answered['subject']}" if answered else "Hello"
        if answered:
            mail["In-Reply-To"] = answered["message_id"]
        mail.set_content(text)
        for name, media_type, data in files:
            mail.add_attachment(data, *media_type.split("/"), filename=name)
        return self._mine(self.room.post("mail", data=mail.as_bytes(), content_type="message/rfc822"))
