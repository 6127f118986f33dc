"""The providers around one service, the people who write to it, and a view of its database."""

import re
import smtplib
import sqlite3
from contextlib import ExitStack, closing
from email.message import EmailMessage
from email.utils import make_msgid
from itertools import count
from pathlib import Path

import requests

from service.store import old_pages
from tests.process import environment
from tests.room import ANSWERS
from tests.servers.dovecot import Dovecot
from tests.servers.smtp import ADDRESS, Smtp
from tests.servers.support import HOST, free_port, wait_until
from tests.servers.telegram import Telegram
from tests.servers.twilio import Twilio

STORY = "Nightjar"
"""In every story, so that a log can be searched for any."""
_SECRET = "a-secret-of-some-length"
_PRIVATE = re.compile(rf"{STORY}|Traceback|555\d{{4}}|@example|[0-9a-f]{{24}}|{_SECRET}|sesame", re.IGNORECASE)


def leaks(log):
    """The lines that hold story, an address, a token, a secret or a traceback."""
    return [line for line in log.splitlines() if _PRIVATE.search(line)]


def _page_json(data, packed):
    found = old_pages.json_of(data, packed)
    return found.decode() if packed else found


class World:
    def __init__(self, folder, *, with_bot=False, **settings):
        self.telegram = Telegram() if with_bot else None
        self.folder, self._settings, self._numbers = Path(folder), settings, count(1)
        self.database = self.folder / "data" / "diaries.sqlite3"

    def __enter__(self):
        with ExitStack() as stack:
            self.twilio, self.smtp, self.dovecot = (stack.enter_context(kind()) for kind in (Twilio, Smtp, Dovecot))
            bot = stack.enter_context(self.telegram).env if self.telegram else {}
            self._stack = stack.pop_all()
        port, self.mail_port = free_port(), free_port()
        self.url = self.twilio.public_url = f"http://{HOST}:{port}"
        ours = {
            "PORT": port,
            "PUBLIC_URL": self.url,
            "SMTP_LISTEN": f"{HOST}:{self.mail_port}",
            "MAIL_HOOK_SECRET": _SECRET,
            "SIGNUP": "open",
            "POLL_SECONDS": 0.1,
            "SMS_PER_SECOND": 200,
            "MAIL_PER_SECOND": 200,
        } | self._settings
        self.settings = self.twilio.env | self.smtp.env | self.dovecot.env | bot
        self.settings |= {f"DARKDIARIES_{name}": str(value) for name, value in ours.items()}
        self.env = environment(self.folder, self.settings)
        return self

    def __exit__(self, *_):
        self._stack.close()

    def connect(self, mode="rw"):
        connection = sqlite3.connect(f"file:{self.database}?mode={mode}", uri=True, timeout=30)
        connection.row_factory = sqlite3.Row
        connection.create_function("page_json", 2, _page_json)
        return closing(connection)

    def rows(self, query, *values):
        # Read-only, or closing it would tidy away the journal that the service must recover from.
        with self.connect("ro") as connection:
            return connection.execute(query, values).fetchall()

    def change(self, query, *values):
        with self.connect() as connection, connection:
            connection.execute(query, values)

    def is_watching(self):
        """Whether the service has had its first look at the mailbox and at Twilio, before which nothing counts."""
        return len(self.rows("SELECT 1 FROM notes WHERE key LIKE 'imap:%' OR key LIKE 'twilio:%'")) == 2

    def is_quiet(self):
        return not self.rows(
            "SELECT 1 FROM inbox WHERE due_at NOT NULL UNION SELECT 1 FROM outbox WHERE due_at NOT NULL"
        )

    def phone(self):
        return Phone(self, f"+120255502{next(self._numbers):02}")

    def chat(self):
        return Chat(self, f"55503{next(self._numbers):02}")

    def mailbox(self, route="hook"):
        return Mailbox(self, f"player{next(self._numbers)}@example.net", route)


class Person:
    def __init__(self, world, address):
        self.world, self.address = world, address

    def say(self, words):
        """Send a message, and wait for an answer to begin."""
        before = len(self.received)
        assert self.send(self.write(words))
        wait_until(lambda: len(self.received) > before)

    def join(self):
        for words in ("JOIN", "Mara", *ANSWERS, "20:00 UTC"):
            self.say(words)
        wait_until(self.world.is_quiet)
        return self

    @property
    def passages(self):
        query = """SELECT text FROM passages JOIN diaries ON diaries.id = diary_id JOIN contacts USING (player_id)
            WHERE address = ? ORDER BY passages.id"""
        return [row["text"] for row in self.world.rows(query, self.address)]


class Phone(Person):
    route = "webhook"

    @property
    def received(self):
        return [text for text in self.world.twilio.sent if text.to == self.address]

    def write(self, words, **more):
        return self.world.twilio.receive(self.address, words, **more)

    def send(self, text):
        """Whether the service acknowledged it."""
        try:
            return self.world.twilio.deliver(text).status_code == 200
        except requests.RequestException:
            return False


class Chat(Person):
    route = "Telegram"

    @property
    def received(self):
        return [sent for sent in self.world.telegram.sent if sent.to == int(self.address)]

    def write(self, words):
        return self.world.telegram.message(int(self.address), text=words)

    def send(self, message):
        """Telegram holds it until the service confirms it."""
        return bool(self.world.telegram.push("message", message))


class Mailbox(Person):
    def __init__(self, world, address, route):
        super().__init__(world, address)
        self.route = route

    @property
    def received(self):
        return [mail for mail in self.world.smtp.mails if mail.to == self.address]

    def write(self, words, *, fresh=False):
        mail = EmailMessage()
        mail["From"], mail["Message-ID"] = self.address, make_msgid(domain="example.net")
        mail["To"] = self.received[-1].message["Reply-To"] if self.received and not fresh else ADDRESS
        mail["Subject"] = "Re: Dark Diaries"
        mail.set_content(words)
        return mail.as_bytes()

    def send(self, raw):
        """Whether the service, or the mailbox that it reads, acknowledged it."""
        try:
            if self.route == "hook":
                headers = {"Authorization": f"Bearer {_SECRET}", "Content-Type": "message/rfc822"}
                return requests.post(f"{self.world.url}/hooks/mail", raw, headers=headers, timeout=30).ok
            if self.route == "listener":
                with closing(smtplib.SMTP(HOST, self.world.mail_port, "example.net", timeout=30)) as smtp:
                    smtp.sendmail(self.address, ADDRESS, raw.replace(b"\n", b"\r\n"))
            else:
                self.world.dovecot.deliver(raw)
        except OSError:
            return False
        return True
