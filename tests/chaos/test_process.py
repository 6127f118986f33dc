"""One real `darkdiaries serve`, which each test gives players of its own."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import pytest
from PIL import Image

from service import limits
from tests.chaos.world import STORY, World, leaks
from tests.process import serving
from tests.room import code_in
from tests.servers import dovecot, smtp
from tests.servers.support import wait_until
from tests.servers.twilio import Fault

FIRST, SECOND = f"{STORY} at the window.", f"{STORY} on the stair."


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    if not dovecot.PROGRAM:
        pytest.skip("Dovecot is not installed (apt install dovecot-imapd)")
    with World(tmp_path_factory.mktemp("served"), POLL_SECONDS=0.05) as world, serving(world.folder, world.settings):
        wait_until(world.is_watching)
        yield world


@pytest.fixture
def world(served):
    yield served
    served.twilio.chaos = served.smtp.chaos = lambda call: None
    wait_until(served.is_quiet)
    assert not leaks((served.folder / "serve.log").read_text())


def photo():
    file = BytesIO()
    Image.new("RGB", (40, 30), "teal").save(file, "PNG")
    return [("image/png", file.getvalue())]


def photos_of(person):
    query = "SELECT width FROM photos JOIN diaries ON diaries.id = diary_id JOIN contacts USING (player_id)"
    return [row["width"] for row in person.world.rows(f"{query} WHERE address = ?", person.address)]


def stopped(person):
    return person.world.rows("SELECT stopped FROM contacts WHERE address = ?", person.address)[0]["stopped"]


def was_read(world, text):
    return world.rows("SELECT 1 FROM inbox WHERE key = ? AND state != 'new'", text.sid)


def notices(mailbox):
    return [mail for mail in mailbox.received if "set aside" in mail.message["Subject"]]


def unreadable(mailbox, **options):
    headers = mailbox.write("", **options).partition(b"Content-Type")[0]
    nested = b"".join(b'Content-Type: multipart/mixed; boundary="%d"\n\n--%d\n' % (n, n) for n in range(2000))
    return headers + nested + f"\n{STORY}\n".encode()


@pytest.mark.parametrize("kind", ["phone", "mailbox"])
def test_messages_from_one_player_at_once_are_all_applied(world, kind):
    mara, together = getattr(world, kind)().join(), threading.Barrier(8)
    stories = [f"{STORY} {number}." for number in range(8)]

    def send(message):
        together.wait()
        return mara.send(message)

    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(send, list(map(mara.write, stories))))
    wait_until(world.is_quiet)
    assert sorted(mara.passages) == stories
    query = "SELECT state ->> '$.page.written' FROM diaries JOIN contacts USING (player_id) WHERE address = ?"
    assert world.rows(query, mara.address)[0][0] == len("".join(stories))


def test_a_replayed_webhook_changes_nothing_even_after_delete(world):
    mara = world.phone().join()
    mara.say(FIRST)

    def replay():
        wait_until(world.is_quiet)
        before = len(mara.received)
        assert all(mara.send(text) for text in world.twilio.received if text.from_ == mara.address)
        wait_until(world.is_quiet)
        assert len(mara.received) == before

    replay()
    assert mara.passages == [FIRST]
    mara.say("DELETE")
    mara.say(f"DELETE {code_in(mara.received[-1].body, 'DELETE')}")
    replay()
    for table, column in (("contacts", "address"), ("inbox", "sender"), ("outbox", "address")):
        assert not world.rows(f"SELECT 1 FROM {table} WHERE {column} = ?", mara.address)


@pytest.mark.parametrize("by_webhook", [True, False])
def test_a_photo_reaches_the_page(world, by_webhook):
    mara = world.phone().join()
    text = mara.write(FIRST, media=photo())
    assert not by_webhook or mara.send(text)
    assert (wait_until(lambda: photos_of(mara)), mara.passages) == ([40], [FIRST])


@pytest.mark.parametrize("fault", [Fault(503), Fault(404)])
def test_words_keep_their_place_when_their_photo_cannot_be_fetched(world, fault):
    mara = world.phone().join()
    world.twilio.chaos = lambda call: fault if call == "media" else None
    assert mara.send(mara.write(FIRST, media=photo()))
    assert mara.send(mara.write(SECOND))
    wait_until(world.is_quiet)
    assert (mara.passages, photos_of(mara)) == ([FIRST, SECOND], [])
    assert any("left out" in text.body for text in mara.received)


def test_a_missed_photo_that_cannot_be_listed_holds_up_nothing(world):
    mara = world.phone().join()
    world.twilio.chaos = lambda call: Fault(404) if call == "media_list" else None
    mara.write(FIRST, media=photo())
    mara.write(SECOND)
    wait_until(lambda: mara.passages == [FIRST, SECOND])


def test_a_text_that_was_accepted_but_not_delivered_shows_in_the_outbox(world):
    text = world.phone().join().received[-1]
    assert world.twilio.report(text, "undelivered", 30007).status_code == 204
    (row,) = world.rows("SELECT state, problem FROM outbox WHERE provider_id = ?", text.sid)
    assert tuple(row) == ("failed", "The carrier filtered the text as spam (error 30007).")


@pytest.mark.parametrize(("missed", "later", "why"), [("STOP", "START", None), ("START", "STOP", "asked")])
def test_a_missed_keyword_yields_to_a_later_one(world, missed, later, why):
    mara = world.phone().join()
    assert mara.send(mara.write(later))
    text = mara.write(missed, at=world.twilio.received[-1].at - 0.001)
    wait_until(lambda: was_read(world, text))
    assert stopped(mara) == why


def test_a_missed_stop_stops(world):
    mara = world.phone().join()
    mara.write("STOP")
    assert wait_until(lambda: stopped(mara)) == "asked"


def test_a_text_being_retried_is_not_overtaken(world):
    mara = world.phone().join()
    # The first answers also explain the words of the first prompt.
    for _ in range(3):
        mara.say("TIME")
    wait_until(world.is_quiet)
    before, time_is = len(mara.received), mara.received[-1].body
    world.twilio.fail(Fault(429, 20429), Fault(500))
    for words in ("TIME", "SHEET"):
        assert mara.send(mara.write(words))
    wait_until(world.is_quiet)
    # Twilio has the earlier text with the same words, which must not pass for this one.
    assert [text.body == time_is for text in mara.received[before:]] == [True, False]


def test_a_damaged_row_does_not_stall_its_channel(world):
    broken, garbled, ines = (world.mailbox().join() for _ in range(3))
    mine = "WHERE player_id = (SELECT player_id FROM contacts WHERE address = ?)"
    world.change(f"UPDATE diaries SET state = '{{' {mine}", broken.address)
    world.smtp.fail(smtp.Fault("550 5.1.1 No such user"), on="RCPT")
    world.change(f"UPDATE outbox SET state = 'waiting', due_at = 1 {mine} AND page NOT NULL", broken.address)
    wait_until(world.is_quiet)
    world.change(f"UPDATE outbox SET state = 'waiting', due_at = 1, letter = '{{' {mine}", garbled.address)
    world.change(f"UPDATE outbox SET state = 'waiting', due_at = 1, segments = 'x' {mine}", garbled.address)
    ines.say("SHEET")
    garbled.say(FIRST)
    assert garbled.passages == [FIRST]
    for person in (broken, garbled):
        assert world.rows(f"SELECT 1 FROM outbox {mine} AND state = 'failed' AND problem NOT NULL", person.address)

    assert broken.send(broken.write(FIRST))
    assert "safe" in wait_until(lambda: notices(broken))[0].message.get_body(("plain",)).get_content()


@pytest.mark.parametrize("route", ["hook", "listener", "imap"])
def test_an_unreadable_mail_is_set_aside_its_sender_told_and_the_next_read(world, route):
    mara = world.mailbox(route).join()
    assert mara.send(unreadable(mara))
    assert mara.send(mara.write(FIRST))
    wait_until(lambda: mara.passages == [FIRST] and notices(mara))
    (kept,) = world.rows("SELECT raw FROM inbox WHERE sender = ? AND state = 'aside'", mara.address)
    assert (STORY.encode() in kept["raw"], len(notices(mara))) == (True, 1)


def test_a_mail_with_a_token_and_no_readable_from_is_held(world):
    mara = world.mailbox().join()
    assert mara.send(mara.write(FIRST).replace(mara.address.encode(), b"Mara <at home>"))
    asked = wait_until(lambda: [mail for mail in mara.received if STORY.encode() in mail.raw])
    assert not mara.passages
    mara.say(f"JOIN {code_in(asked[0].message.get_body(('plain',)).get_content())}")
    wait_until(lambda: mara.passages == [FIRST])


def test_a_forger_can_neither_fill_the_disk_nor_pester(world):
    mara, began = world.mailbox().join(), time.time()
    for _ in range(3):
        assert mara.send(unreadable(mara, fresh=True))
    for _ in range(4):
        assert mara.send(b"Auto-Submitted: auto-replied\n" + mara.write("", fresh=True) + b"x" * 20_000_000)
    wait_until(world.is_quiet)
    kept = world.rows("SELECT sum(length(raw)) FROM inbox WHERE received_at > ?", began)[0][0]
    assert (kept < 2 * limits.MAIL_BYTES, len(notices(mara))) == (True, 1)

    assert mara.send(unreadable(mara))
    wait_until(lambda: len(notices(mara)) == 2)
