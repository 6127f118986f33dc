import imaplib
import time
from contextlib import ExitStack, closing

import pytest

from service import limits
from service.channels.errors import ProviderError
from service.channels.mail.transport import imap
from service.errors import Unavailable
from tests.channels.support import MemoryInbox, mail, mail_settings

DAY = 86_400


@pytest.fixture
def inbox():
    return MemoryInbox()


@pytest.fixture
def reader(dovecot, inbox):
    with ExitStack() as stack:
        yield lambda url=dovecot.url: stack.enter_context(closing(imap.ImapReader(mail_settings(imap_url=url), inbox)))


def raws(inbox):
    return [arrival.raw for arrival in inbox.arrivals]


def test_only_new_mail_that_concerns_us_is_read_and_nothing_is_changed(dovecot, inbox, reader):
    dovecot.deliver(mail("old"))
    (mailbox := reader()).poll()
    unread, opened = mail("unread"), mail("opened")
    dovecot.deliver(unread, mail("private", sender="aunt@example.com"))
    dovecot.deliver(opened, seen=True)
    before = dovecot.flags()
    mailbox.poll()
    mailbox.poll()
    reader().poll()
    assert (raws(inbox), inbox.offered) == ([unread, opened], 2)
    assert dovecot.flags() == before


def test_an_empty_folder_with_an_awkward_name(dovecot, inbox, reader):
    with dovecot.client() as owner:
        owner.create('"Dark Tageb&APw-cher"')
    (mailbox := reader(dovecot.url + "/Dark%20Tagebücher")).poll()
    dovecot.deliver(first := mail("first"), folder='"Dark Tageb&APw-cher"')
    mailbox.poll()
    assert raws(inbox) == [first]


def test_old_mail_moved_back_into_the_folder_is_left(dovecot, inbox, reader):
    (mailbox := reader()).poll()
    dovecot.deliver(mail("last week"), at=time.time() - 7 * DAY)
    mailbox.poll()
    assert not inbox.arrivals


@pytest.mark.parametrize("forget_arrival", [False, True])
def test_new_uids_replay_nothing_and_lose_nothing(dovecot, inbox, reader, forget_arrival):
    long_ago = time.time() - 2 * DAY
    dovecot.deliver(mail("deleted"), mail("deleted"), mail("personal", at=long_ago), at=long_ago)
    (mailbox := reader()).poll()
    dovecot.deliver(before := mail("before"))
    mailbox.poll()
    with dovecot.client() as owner:
        owner.select()
        owner.store("1:2", "+FLAGS", r"\Deleted")
        owner.expunge()
    dovecot.deliver(during := mail("during the move"))
    dovecot.renumber(forget_arrival)
    mailbox.poll()
    dovecot.deliver(after := mail("after"))
    mailbox.poll()
    assert raws(inbox) == [before, during, after]
    assert forget_arrival or inbox.offered == 3


def test_new_uids_do_not_replay_mail_from_just_before_the_start(dovecot, inbox, reader):
    dovecot.deliver(mail("one"), mail("two " * 20), mail("three " * 30))
    (mailbox := reader()).poll()
    dovecot.renumber()
    mailbox.poll()
    assert not inbox.arrivals


def test_a_dropped_connection_and_an_outage(dovecot, inbox, reader):
    (mailbox := reader()).poll()
    with dovecot.down():
        pass
    mailbox.poll()
    dovecot.deliver(waiting := mail("waiting"))
    with dovecot.down(), pytest.raises(ProviderError, match="DARKDIARIES_IMAP_URL cannot be reached"):
        mailbox.poll()
    mailbox.poll()
    assert raws(inbox) == [waiting]


def test_mail_waits_while_the_desk_is_unavailable(dovecot, inbox, reader):
    (mailbox := reader()).poll()
    dovecot.deliver(waiting := mail("waiting"))
    inbox.break_down()
    with pytest.raises(Unavailable):
        mailbox.poll()
    inbox.failure = None
    mailbox.poll()
    assert raws(inbox) == [waiting]


def test_oversized_and_garbled_mail_holds_up_nothing(dovecot, inbox, reader, monkeypatch):
    monkeypatch.setattr(limits, "MAIL_BYTES", 1000)
    (mailbox := reader()).poll()
    dovecot.deliver(large := mail("x" * 5000), b"\xff\xfe: =?\r\nFrom: <<@\r\n\r\n\x80", small := mail("small"))
    mailbox.poll()
    assert raws(inbox) == [large[:1001], small]


def test_a_mail_that_the_server_withholds_is_asked_for_again(dovecot, inbox, reader, monkeypatch):
    (mailbox := reader()).poll()
    dovecot.deliver(first := mail("first"), second := mail("second"))
    uid = imaplib.IMAP4.uid
    with monkeypatch.context() as patch:
        patch.setattr(imaplib.IMAP4, "uid", lambda self, *args: ("NO", []) if args[1] == "1" else uid(self, *args))
        with pytest.raises(ProviderError, match="1 of its mails"):
            mailbox.poll()
    mailbox.poll()
    assert raws(inbox) == [second, first]


@pytest.mark.parametrize("url", ["url", "tls_url"])
def test_tls_is_verified(dovecot, reader, monkeypatch, request, url):
    monkeypatch.setattr(imap, "is_loopback", lambda host: False)
    with pytest.raises(ProviderError, match="certificate"):
        reader(getattr(dovecot, url)).poll()
    request.getfixturevalue("trusted")
    with imap.connect(mail_settings(imap_url=getattr(dovecot, url))) as connection:
        assert connection.sock.version().startswith("TLS")


def test_failures_name_the_setting(dovecot, reader):
    with pytest.raises(ProviderError, match="DARKDIARIES_IMAP_URL refused the user or password"):
        reader(dovecot.url.replace("sesame", "barley")).poll()
    with pytest.raises(ProviderError, match="DARKDIARIES_IMAP_URL cannot open the folder Missing"):
        reader(dovecot.url + "/Missing").poll()


def test_a_mail_that_cannot_be_handed_in_holds_up_no_other(dovecot, inbox, reader, monkeypatch):
    (mailbox := reader()).poll()
    dovecot.deliver(bad := mail("bad"), good := mail("good"))
    with monkeypatch.context() as patch:
        patch.setattr(
            inbox, "receive", lambda arrival, real=inbox.receive: 1 / 0 if arrival.raw == bad else real(arrival)
        )
        with pytest.raises(ProviderError, match="The rest were read"):
            mailbox.poll()
    reader().poll()
    assert raws(inbox) == [good, bad]


def test_a_mail_on_which_the_server_hangs_up_holds_up_no_other(dovecot, inbox, reader):
    (mailbox := reader()).poll()
    dovecot.deliver(bad := mail("damaged"), good := mail("good"))
    (file,) = (path for path in dovecot.folder.glob("mail/[cn][ue][rw]/*") if b"damaged" in path.read_bytes())
    file.chmod(0)
    for _ in range(imap.BREAKS + 1):
        with pytest.raises(ProviderError):
            mailbox.poll()
    assert raws(inbox) == [good]
    file.chmod(0o600)
    reader().poll()
    assert raws(inbox) == [good, bad]
