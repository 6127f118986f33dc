"""Eight days through the real SDK, an SMTP server and Dovecot. Only the clock is not real."""

import re
import threading
import time
from datetime import timedelta
from email.message import EmailMessage
from email.utils import make_msgid
from random import Random

import pytest
import requests
from werkzeug.serving import make_server

from engine.chance import Stacked
from service import settings
from service.channels.mail.transport.imap import ImapReader
from service.inbox.receive import Receiver
from service.server.background import Background
from service.store import codes
from service.store.context import Context
from service.web import app
from tests.room import ANSWERS, MONDAY
from tests.servers.smtp import Smtp
from tests.servers.support import HOST, free_port, wait_until

PHONE, MAILBOX = "+12025550142", "ilse@example.net"


class Service:
    """All that `serve` runs, on a clock that can jump."""

    def __init__(self, folder, env):
        self.ahead = MONDAY.timestamp() - time.time()
        self.chance = Stacked(Random(0))
        self.chance.stack(["QS", "9H", "KC"] * 16)
        fast = {"POLL_SECONDS": "0.05", "SMS_PER_SECOND": "100", "MAIL_PER_SECOND": "100", "DATA_DIR": str(folder)}
        loaded = settings.parse(env | {f"DARKDIARIES_{name}": value for name, value in fast.items()})
        self.context = Context(loaded, clock=lambda: time.time() + self.ahead, chance=self.chance)
        self.receiver = Receiver(self.context)
        self.background = Background(self.context, self.receiver)


@pytest.fixture
def smtp(trusted):
    with Smtp(trusted, login=("diary", "a pass/word")) as server:
        yield server


@pytest.fixture
def service(tmp_path, twilio, smtp, dovecot):
    port = free_port()
    twilio.public_url = f"http://{HOST}:{port}"
    running = Service(tmp_path, twilio.env | smtp.env | dovecot.env | {"DARKDIARIES_PUBLIC_URL": twilio.public_url})
    web = make_server(HOST, port, app.create(running.context, running.receiver))
    threading.Thread(target=web.serve_forever, daemon=True).start()
    # Only mail that comes after the first look at the mailbox is read.
    reader = ImapReader(running.context.settings, running.receiver)
    reader.poll()
    reader.close()
    running.background.start()
    yield running
    running.background.stop()
    web.shutdown()
    web.server_close()
    running.context.close()


def test_eight_days_by_text_and_by_mail(service, twilio, smtp, dovecot):
    def text(words, answers=1):
        count = len(twilio.sent) + answers
        assert twilio.deliver(twilio.receive(PHONE, words)).status_code == 200
        wait_until(lambda: len(twilio.sent) == count)

    def mail(words):
        reply, count = EmailMessage(), len(smtp.mails) + 1
        reply["From"], reply["Message-ID"] = MAILBOX, make_msgid(domain="example.net")
        if smtp.mails:
            last = smtp.mails[-1].message
            reply["To"], reply["Subject"] = last["Reply-To"], f"Re: {last['Subject']}"
            quote = re.sub("^", "> ", last.get_body(("plain",)).get_content(), flags=re.MULTILINE)
            words += f"\n\nOn {last['Date']}, {last['From']} wrote:\n{quote}"
        reply.set_content(words)
        dovecot.deliver(reply.as_bytes())
        wait_until(lambda: len(smtp.mails) == count)

    invitation = service.context.write(lambda work: codes.issue(work, "invite", None, 3600, uses=2))
    for words in (f"JOIN {invitation}", "Zoë", *ANSWERS):
        text(words)
        mail(words)
    text("20:00 UTC", answers=2)
    mail("20:00 UTC")
    for day in range(1, 9):
        text(f"qs 9h Text of day {day}.")
        mail(f"QS 9H\n#{day} Mail of day {day}.\n\nÇa continue.")
        if day < 8:
            service.ahead += timedelta(days=1).total_seconds()
            wait_until(lambda day=day: twilio.sent[-1].body.startswith(f"Day {day + 1}"))
            wait_until(lambda day=day: smtp.mails[-1].message["Subject"].startswith(f"Day {day + 1}"))

    assert twilio.sent[-1].body.splitlines()[1] == "Good QS: +1 Possessions, and +1 Connections back."
    assert all(sent.encrypted for sent in smtp.mails)

    (digest,) = (sent.message for sent in smtp.mails if "week" in sent.message["Subject"])
    markdown, html = (digest.get_body((kind,)).get_content() for kind in ("plain", "html"))
    (attached,) = digest.iter_attachments()
    *document, _, _, footer = markdown.splitlines()
    assert (attached.get_content().splitlines(), "/stop/" in footer) == (document, True)
    assert re.findall(r"Mail of day (\d)", markdown) == re.findall(r"#(\d) Mail", html) == list("123456")
    assert (markdown.count("Ça continue."), "wrote:" in markdown) == (6, False)
    assert re.search(r"Possessions\W+2/2\W+8/8", markdown)

    (summary,) = (sent.body for sent in twilio.sent if "Your week" in sent.body)
    assert len(summary) <= 160
    week = requests.get(summary.split()[-1], timeout=30).text
    assert (re.findall(r"Text of day (\d)", week), "Mail of day" in week) == (list("123456"), False)
