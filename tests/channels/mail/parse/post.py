"""A small post office: our letters, a player's mail programs, and the records between them."""

import textwrap
from email.message import EmailMessage
from html import escape

from service.channels.base import Sent
from service.channels.mail.parse import reading
from templates import layout
from templates.letter import Block, Letter
from tests.channels.support import Grammar

PLAYER, TOKEN = "ines@example.net", "5f1c0a9be2d34476a8b0c1de"
SPARK = "Which door in the house do you no longer use, and why?"
PROMPT = Letter(
    "Day 4, Thursday 6 March",
    (
        Block("title", "Day 4, Ines"),
        Block("cards", rows=(("7H", "first", "Who was kind?"), ("QS", "second", "What broke?"), ("3C", "third", "?"))),
        Block("table", rows=(("Good", "Bad", "Result"), ("7H", "QS", "exhaust 1"), ("QS", "7H", "+1 Possessions"))),
        Block("spark", SPARK),
        Block("text", "Reply with the good card, the bad card and your story: 7H QS I woke..."),
        Block("link", "Read this page", (("https://diary.example.org/p/abc",),)),
        Block("note", "Reply STOP to end these messages."),
    ),
)
WROTE = "On Thu, 6 Mar 2031 at 20:00, Night Post <diary@example.org> wrote:"
HEADERS = f"From: Night Post <diary@example.org>\nSent: 6 March 2031 20:00\nTo: {PLAYER}\nSubject: {PROMPT.subject}"
TEXT, HTML = layout.text(PROMPT), layout.html(PROMPT)


class Records(Grammar):
    def __init__(self):
        self.sent, self.joining, self.kept = Sent(1, PLAYER, TOKEN, PROMPT), False, ""

    def by_token(self, tokens):
        return [self.sent] if self.sent.token in tokens else []

    def latest(self, address, count):
        return [self.sent] if address == self.sent.to else []

    def is_player(self, address):
        return address == self.sent.to

    def is_joining(self, address):
        return self.joining

    def habits(self, address):
        return self.kept

    def read(self, mail):
        found = reading.read(reading.arrival(bytes(mail)), self)
        self.kept = getattr(found, "habits", None) or self.kept
        return found


def mail(body="", subtype="plain", **headers):
    message = EmailMessage()
    usual = {"From": f"Ines Varga <{PLAYER}>", "To": f"diary+{TOKEN}@example.org", "Subject": "Re: Day 4"}
    for name, value in (usual | headers).items():
        message[name.replace("_", "-")] = value
    message.set_content(body, subtype=subtype)
    return message


def quoted(text):
    return textwrap.indent(text, "> ", lambda _: True)


def divs(text):
    return "".join(f"<div>{escape(line).replace(' ', '&nbsp;') or '<br>'}</div>" for line in text.split("\n"))


CLIENTS = {
    "above": lambda typed: mail(f"{typed}\n\n{WROTE}\n{quoted(TEXT)}"),
    "below": lambda typed: mail(f"{WROTE}\n{quoted(TEXT)}\n\n{typed}"),
    "headers": lambda typed: mail(f"{typed}\n\n-----Original Message-----\n{HEADERS}\n\n{TEXT}"),
    "html": lambda typed: mail(f"{divs(typed)}{divs(WROTE)}<blockquote>{HTML}</blockquote>", "html"),
    "html headers": lambda typed: mail(f"{divs(typed)}<hr>{divs(HEADERS)}<br>{HTML}", "html"),
    "bare copy": lambda typed: mail(f"{typed}\n\n{TEXT}"),
    "no quote": mail,
}
