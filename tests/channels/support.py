import asyncio
from email.utils import formatdate, make_msgid

from service import settings
from service.channels.base import Outgoing, Sent
from service.conversation import keywords
from service.errors import Unavailable
from templates.letter import Block, Letter

PHONE, PLAYER = "+12025550101", "mara@example.com"
TOKEN = "0123456789abcdef01234567"
VALID_CODE = "7KQ4M2XWCD"
PUBLIC_URL = "https://diary.example.org:8443/game"
SECRET = "a-secret-of-some-length"


def sms_settings(twilio, **more):
    return settings.parse({**twilio.env, "DARKDIARIES_PUBLIC_URL": PUBLIC_URL} | _variables(more))


def mail_settings(**more):
    given = {"smtp_url": "smtp://127.0.0.1:1", "mail_from": "diary@example.org", "mail_hook_secret": SECRET}
    return settings.parse(_variables(given | more))


def _variables(fields):
    return {settings.variable(name): str(value) for name, value in fields.items()}


def letter(text="Day 1, Mara. Who noticed you today?", subject="Day 1"):
    return Letter(subject, (Block("text", text),))


class Grammar:
    """The part of `Records` that needs no database."""

    is_join = staticmethod(keywords.is_surely_join)
    is_stop = staticmethod(keywords.is_stop)
    keyword = staticmethod(keywords.keyword)

    def join_in(self, text):
        request = keywords.strangers_join(text, VALID_CODE.__eq__)
        return request.line if request else ""

    def holds_code(self, text):
        return VALID_CODE in keywords.codes_in(text)

    def was_player(self, address):
        return False

    def signed(self, tokens, sender):
        return []

    def writes_for(self, sender, address):
        return sender == address

    def address_of(self, sender):
        return sender if self.is_player(sender) else ""


def outgoing(to, **more):
    return Outgoing(
        **{"id": 7, "to": to, "letter": letter(), "token": TOKEN, "written_at": 2e9, "is_reply": False} | more
    )


def send(sender, *messages):
    """The outcome of each message in turn. A function among them is called at that point."""

    async def each():
        try:
            return [await (asyncio.to_thread(item) if callable(item) else sender.send(item)) for item in messages]
        finally:
            await sender.close()

    return asyncio.run(each())


def mail(body, sender=PLAYER, at=None, charset="utf-8", to="diary@example.org", subject="Hello"):
    return (
        f"From: {sender}\r\nTo: {to}\r\nSubject: {subject}\r\nDate: {formatdate(at)}\r\n"
        f"Message-ID: {make_msgid(domain='example.com')}\r\n"
        f"Content-Type: text/plain; charset={charset}\r\n\r\n{body}\r\n"
    ).encode(charset)


class MemoryInbox(Grammar):
    """An inbox and its records, with one player."""

    def __init__(self, *sent):
        self.sent = [Sent(number, PHONE, TOKEN, letter(text)) for number, text in enumerate(sent)]
        self.inbox, self.notes = {}, {}
        self.at_once, self.reports = [], []
        self.lookups = self.offered = 0
        self.failure = None

    @property
    def arrivals(self):
        return list(self.inbox.values())

    def records(self, channel):
        return self

    def break_down(self, failure=None):
        self.failure = failure or Unavailable()

    def _check(self):
        if self.failure:
            raise self.failure

    def receive(self, arrival):
        self._check()
        self.offered += 1
        self.inbox.setdefault(arrival.key, arrival)

    def receive_now(self, arrival):
        self.receive(arrival)
        self.at_once.append(arrival)

    def report(self, outbox_id, outcome):
        self._check()
        self.reports.append((outbox_id, outcome))

    def recall(self, key):
        return self.notes.get(key)

    def remember(self, key, value):
        self.notes[key] = value

    def by_token(self, tokens):
        return [sent for sent in self.sent if sent.token in tokens]

    def latest(self, address, count):
        self.lookups += 1
        return [sent for sent in reversed(self.sent) if sent.to == address][:count]

    def is_player(self, address):
        return address in {PHONE, PLAYER}

    def is_joining(self, address):
        return False

    def habits(self, address):
        return ""
