import threading
from io import BytesIO

import pytest
from PIL import Image
from sqlalchemy import func, select, update

from service.channels.mail.parse import mime, slimming
from service.schedule import bundling, cleanup
from service.store import bundles, inbox, outbox, tables
from tests.bench.load import webmail_reply
from tests.room import code_in

STORY = "Ça continue, 夜も. The kettle was already warm."


def bundle(room):
    room.context.write(cleanup.sweep)
    bundling.run(room.context, threading.Event())


def total(room, measure):
    with room.context.read() as work:
        return work.connection.scalar(select(measure)) or 0


def messages(room):
    with room.context.read() as work:
        ids = [work.connection.scalars(select(table.c.id)).all() for table in (tables.inbox, tables.outbox)]
        return {one: inbox.arrival(work, one) for one in ids[0]}, {one: outbox.get(work, one).letter for one in ids[1]}


def rest(room, player, days):
    player.say("PAUSE")
    room.wait(days=days)


def jpeg():
    taken = BytesIO()
    Image.effect_noise((400, 300), 60).convert("RGB").save(taken, "JPEG")
    return taken.getvalue()


def test_old_messages_are_made_small_and_read_as_they_were(room):
    mara, ilse = room.phone().join(), room.mailbox().join(name="Ilse")
    for _ in range(2):
        for player in (mara, ilse):
            player.say(STORY)
            player.say("PAUSE")
        room.wait(days=8)
        before = messages(room)
        bundle(room)
        assert messages(room) == before
    assert total(room, func.count(tables.bundles.c.id)) == 2
    assert total(room, func.sum(func.length(tables.inbox.c.raw))) == 0
    assert total(room, func.sum(func.length(tables.outbox.c.letter))) == 0


def test_a_full_bundle_is_followed_by_another(room, monkeypatch):
    monkeypatch.setattr(bundles, "FULL", 1500)
    monkeypatch.setattr(bundling.child, "run", lambda _, context, job: job(context))
    rest(room, room.mailbox().join(), 8)
    before = messages(room)
    bundle(room)
    assert messages(room) == before
    assert total(room, func.count(tables.bundles.c.id)) > 2
    assert total(room, func.sum(func.length(tables.outbox.c.letter))) == 0


def test_a_reply_that_quotes_a_year_old_prompt_files_only_its_own_words(room):
    ilse = room.mailbox().join()
    room.tomorrow()
    prompt = ilse.received[-1]
    rest(room, ilse, 365)
    bundle(room)
    room.post("mail", data=webmail_reply(prompt["raw"].encode(), STORY).as_bytes(), content_type="message/rfc822")
    assert [page["story"] for page in ilse.diary["pages"] if page["story"]] == [STORY]


def test_an_old_mail_keeps_its_words_and_files_but_no_copy_of_its_photo(room):
    ilse = room.mailbox().join()
    notes = ("notes.txt", "text/plain", STORY.encode() * 100)
    ilse.say(f"QS 7H\n{STORY}", files=[("door.jpg", "image/jpeg", jpeg()), notes])
    rest(room, ilse, 30)
    bundle(room)
    (body,) = [body for one in messages(room)[0].values() if (body := mime.body(mime.parse(one.raw))).files]
    assert [(file.name, file.data) for _, file in body.files] == [(notes[0], notes[2])]
    assert STORY in [line.text for line in body.lines]
    assert total(room, func.count(tables.photos.c.id)) == 1
    assert total(room, func.count(tables.previews.c.photo_id)) == 0


@pytest.mark.parametrize(
    "raw", [b"", b"\xff\x00", b"Content-Type: image/png\n\n\xff" * 500, b"\n" * 2_000_000], ids=len
)
def test_a_mail_with_no_picture_to_take_out_is_unchanged(raw):
    assert slimming.without_pictures(raw) == raw


def test_a_large_mail_is_whole_until_it_is_bundled_and_after_and_is_all_erased(room):
    ilse = room.mailbox().join()
    notes = ("notes.bin", "application/pdf", bytes(range(256)) * 5000)
    for _ in range(2):
        ilse.say(STORY, files=[notes])
        before = messages(room)
        assert total(room, func.count(tables.inbox_rests.c.message_id)) == 1
        assert mime.body(mime.parse(before[0][max(before[0])].raw)).files[0][1].data == notes[2]
        room.wait(days=8)
        bundle(room)
        assert before[0] == messages(room)[0]
    ilse.say(STORY, files=[notes])
    ilse.say("DELETE " + code_in(ilse.say("DELETE"), "DELETE"))
    assert total(room, func.count(tables.inbox_rests.c.message_id)) == 0


def test_erasure_takes_the_bundles(room):
    mara = room.phone().join()
    rest(room, mara, 8)
    bundle(room)
    assert total(room, func.count(tables.bundles.c.id)) == 1
    mara.say("DELETE " + code_in(mara.say("DELETE"), "DELETE"))
    assert total(room, func.count(tables.bundles.c.id)) == 0
    assert total(room, func.count(tables.inbox.c.bundle_id)) == 0


def test_a_damaged_bundle_stops_nothing_and_is_not_written_over(room):
    ilse = room.mailbox().join()
    prompt = ilse.received[-1]
    rest(room, ilse, 8)
    bundle(room)
    room.context.write(lambda work: work.connection.execute(update(tables.bundles).values(data=b"damaged")))
    ilse.say(STORY, to=prompt)
    assert STORY in [page["story"] for page in ilse.diary["pages"]]
    rest(room, ilse, 8)
    bundle(room)
    assert total(room, func.count(tables.bundles.c.id)) == 2
