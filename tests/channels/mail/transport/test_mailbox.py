"""The whole service on one real mailbox: shared with its owner, with a Junk folder, and across a restore."""

import time
from contextlib import ExitStack, closing, nullcontext
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import make_msgid
from urllib.parse import parse_qs, unquote, urlsplit

import pytest
from sqlalchemy import select

from service.book import data
from service.channels.base import Address
from service.channels.mail import checks
from service.channels.mail.channel import MAIL
from service.channels.mail.transport.compose import compose
from service.channels.mail.transport.imap import ImapReader
from service.doctor.prober import StoreProber
from service.practice import Practice
from service.store import backup, codes, notes, tables
from tests.channels.support import mail, mail_settings
from tests.room import HAND, QUIET

OWNER, FRIEND = "me@example.org", "ada@example.net"
DAY = 86_400


class Host:
    """What it sends to its own address is delivered to the mailbox, as a provider would."""

    def __init__(self, stack, dovecot, folder, **more):
        self.dovecot = dovecot
        self.settings = mail_settings(imap_url=dovecot.url, mail_from=OWNER, data_dir=folder, signup="open", **more)
        self.stack = stack
        self.sent = []

    def start(self):
        self.service = Practice(self.settings, "diaries")
        self.stack.callback(self.service.context.close)
        self.reader = self.stack.enter_context(closing(ImapReader(self.settings, self.service.receiver)))
        self.deliver()
        return self

    def deliver(self, *mails, folder="INBOX"):
        self.dovecot.deliver(*mails, folder=folder)
        self.reader.poll()
        return self._send(self.service.receive())

    def _send(self, delivered):
        raws = [compose(message, self.settings.mail_from, self.settings.plus_addressing) for _, message in delivered]
        sent = [message_from_bytes(raw, policy=policy.default) for raw in raws]
        self.dovecot.deliver(*(raw for raw, one in zip(raws, sent, strict=True) if one["To"] == OWNER))
        self.sent += sent
        return sent

    def join(self, address):
        self.service.chance.stack(HAND.split())
        self.deliver(mail("JOIN", address, to=OWNER))
        for text in ("Mara", "GO"):
            self.deliver(reply(self.sent[-1], text))
        return self.sent[-1]

    def tomorrow(self, cards):
        self.service.chance.stack(cards.split())
        return self._send(self.service.next_day())[-1]

    def stored(self):
        with self.service.context.read() as work:
            return b"".join(work.connection.scalars(select(tables.inbox.c.raw)))

    def export(self, address):
        with self.service.context.read() as work:
            player = work.player_at(Address("email", address))
            return data.export(work, player)

    def pages(self, address):
        pages = self.export(address)["diaries"][-1]["pages"]
        return [(page["date"], page["positive"], page["story"]) for page in pages if page["story"]]


def reply(parent, text, **headers):
    quoted = "".join(f"> {line}\n" for line in parent.get_body(("plain",)).get_content().splitlines())
    usual = {"From": parent["To"], "To": parent["Reply-To"], "Subject": f"Re: {parent['Subject']}"}
    usual |= {"In_Reply_To": parent["Message-ID"], "Message_ID": make_msgid(domain="example.net")}
    message = EmailMessage(policy.SMTP)
    for name, value in (usual | headers).items():
        if value:
            message[name.replace("_", "-")] = str(value)
    message.set_content(f"{text}\n\nOn {parent['Date']}, {parent['From']} wrote:\n{quoted}")
    return bytes(message)


@pytest.fixture
def host(dovecot, tmp_path):
    with ExitStack() as stack:
        yield lambda folder="data", **more: Host(stack, dovecot, tmp_path / folder, **more)


@pytest.mark.parametrize("plus_addressing", [True, False])
def test_in_a_shared_mailbox_only_what_is_for_the_game_is_read(host, plus_addressing):
    shared = host(shared_mailbox=True, plus_addressing=plus_addressing).start()
    prompt = shared.join(FRIEND)
    personal = [
        mail("Private: lunch on Friday?", FRIEND, to=OWNER),
        mail("Private: my car has broken down.", FRIEND, to=OWNER, subject="HELP"),
        mail("Private. Can I join?", "aunt@example.com", to=OWNER),
        reply(prompt, "Private: look at this!", To=OWNER, Subject=f"Fwd: {prompt['Subject']}"),
        reply(prompt, "Private: thanks!", To=OWNER, In_Reply_To="<mine@example.org>", References=prompt["Message-ID"]),
    ]
    assert shared.deliver(*personal) == []
    shared.deliver(reply(prompt, "7H QS The gate was open."))
    assert [page[1:] for page in shared.pages(FRIEND)] == [("7H", "The gate was open.")]
    assert b"Private" not in shared.stored()
    shared.deliver(mail("", FRIEND, to=OWNER, subject="STOP"))
    assert shared.export(FRIEND)["player"]["status"] == "stopped"


def test_a_shared_mailbox_has_a_tagged_address_for_the_game(host):
    shared = host(shared_mailbox=True).start()
    game = MAIL.own_address(shared.settings)
    assert game == "me+diary@example.org"
    (welcome,) = shared.deliver(mail("Hi, can I join?", FRIEND, to=game))
    assert "Welcome" in welcome.get_body(("plain",)).get_content()


@pytest.mark.parametrize("is_set", [True, False])
def test_the_owner_plays_from_the_same_mailbox(host, is_set):
    own = host(shared_mailbox=is_set).start()
    prompt = own.join(OWNER)
    own.deliver(reply(prompt, "7H QS One."))
    # Gmail answers a mail of one's own to its To, not its Reply-To.
    own.deliver(reply(own.tomorrow(QUIET), "AS JH Two.", To=OWNER))
    assert own.deliver(mail("Private: buy milk.", OWNER, to=OWNER)) == []
    assert [page[1:] for page in own.pages(OWNER)] == [("7H", "One."), ("AS", "Two.")]
    assert b"Private" not in own.stored()
    assert b"Auto-Submitted" not in own.stored()


def test_without_plus_addressing_a_reply_link_is_proven_by_its_subject(host):
    plain = host(plus_addressing=False).start()
    (offered,) = plain.deliver(reply(plain.join(FRIEND), "COMMANDS"))
    link = urlsplit(offered.get_body(("html",)).get_content().split('href="mailto:')[1].split('"')[0])
    subject = parse_qs(link.query)["subject"][0]
    plain.deliver(mail("7H QS Linked.", FRIEND, to=unquote(link.path), subject=subject))
    assert [page[1:] for page in plain.pages(FRIEND)] == [("7H", "Linked.")]


def test_doctor_notices_a_mailbox_that_is_somebodys_own(host):
    def finding(running):
        found = checks.checks(running.settings, StoreProber(running.service.context, 1))
        # Each is run before the next is asked for, but for the one that would send.
        return {subject: check() for subject, check in found if subject != "SMTP"}["Whose mailbox"]

    own = host().start()
    own.join(FRIEND)
    own.deliver(mail("Welcome to your mailbox.", "no-reply@example.org"))
    assert finding(own).verdict == "ok"
    own.deliver(mail("Lunch?", "aunt@example.com"), mail("The invoice.", "plumber@example.com"))
    assert (finding(own).verdict, "DARKDIARIES_SHARED_MAILBOX=true" in finding(own).text) == ("note", True)
    assert finding(host("other", shared_mailbox=True).start()).verdict == "ok"


@pytest.mark.parametrize("junk", ["Spam", "Courrier"])
def test_junk_is_read_for_a_token_or_a_valid_code_only(host, dovecot, junk):
    running = host().start()
    prompt = running.join(FRIEND)
    code = running.service.context.write(lambda work: codes.issue(work, "invite", None, DAY))
    with dovecot.client() as owner:
        owner.create(junk)
    answer = reply(prompt, "7H QS It went to spam.")
    rubbish = [
        mail("Rubbish", FRIEND),
        mail("JOIN\nRubbish", "a@example.com"),
        mail("JOIN AAAAAAAAA2", "b@example.com"),
    ]
    sent = running.deliver(*rubbish, answer, mail(f"JOIN {code}", "new@example.com"), folder=junk)
    assert [one["To"] for one in sent] == [FRIEND, "new@example.com"]
    assert running.deliver(answer) == []
    assert [page[2] for page in running.pages(FRIEND)] == ["It went to spam."]
    assert b"Rubbish" not in running.stored()
    with dovecot.client() as owner:
        owner.delete(junk)
    assert running.deliver(reply(prompt, "SHEET"))


def test_after_a_restore_newer_replies_are_filed_by_date_and_never_played(host, tmp_path):
    before = host().start()
    before.deliver(reply(before.join(FRIEND), "7H QS One."))
    backup.back_up(before.settings, "diaries", tmp_path / "copy", lambda _: nullcontext(lambda _: None))
    for cards, text in (("2S 3S 4S", "2 3 Two."), ("5S 6S 7S", "5S 6S Three.")):
        before.deliver(reply(prompt := before.tomorrow(cards), text))
    before.deliver(reply(prompt, "AUTO"), reply(prompt, "Forged.", From="other@example.com"))
    before.deliver(reply(prompt, "STOP"))
    dates = [page[0] for page in before.pages(FRIEND)]

    after = host("restored")
    backup.restore(after.settings, tmp_path / "copy", lambda _: nullcontext(lambda _: None))
    with closing(Practice(after.settings, "diaries").context) as context:
        now = str(before.service.context.clock() + 60)
        context.write(lambda work: notes.put(work, "clock", now))
    after.start()
    filed = after.pages(FRIEND)
    assert [page[:2] for page in filed] == [(dates[0], "7H"), (dates[1], None), (dates[2], None)]
    assert [page[2].split()[-1] for page in filed] == ["One.", "Two.", "Three."]
    assert after.export(FRIEND)["player"]["status"] == "stopped"


def test_mail_is_read_after_a_fast_clock_is_put_right(host, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda real=time.time: real() + 3600)
        running = host().start()
    assert running.deliver(mail("JOIN", FRIEND))
