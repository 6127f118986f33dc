import threading
from base64 import b64encode
from email import message_from_bytes, message_from_string, policy
from email.message import EmailMessage
from io import BytesIO

import pytest
from PIL import Image
from sqlalchemy import func, select, update

from service.channels.mail.parse import mime, slimming
from service.ops import retry
from service.schedule import bundling, cleanup
from service.store import bundles, inbox, old_pages, outbox, tables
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


@pytest.mark.parametrize("ending", ["\r\n", "\n"])
@pytest.mark.parametrize("encoding", ["base64", "quoted-printable", "8bit"])
def test_a_picture_in_a_data_address_goes_and_the_words_around_it_stay(encoding, ending):
    address, typed = f"data:image/jpeg;base64,{b64encode(jpeg()).decode()}", "data:image/png;base64," + "A" * 2000
    mail = EmailMessage(policy.default.clone(linesep=ending))
    mail.set_content(f"{STORY}\n[{address}]\n{typed} \n", cte=encoding)
    mail.add_alternative(f'<p>{STORY}</p>\n<img alt="door" src="{address}">\n<p>{typed}</p>', "html", cte=encoding)
    mail.add_attachment(f'<img src="{typed}">', "html", filename="saved.html")
    raw = mail.as_bytes()
    slim = slimming.without_pictures(raw)

    def parts(raw):
        return [
            part.get_content()
            for part in message_from_bytes(raw, policy=policy.default).walk()
            if part.get_content_maintype() == "text"
        ]

    assert parts(slim) == [part.replace(address, "data:image/jpeg;base64,") for part in parts(raw)]
    assert len(slim) < len(raw) / 5
    assert [file.name for _, file in mime.body(mime.parse(slim)).files] == ["saved.html"]


@pytest.mark.parametrize(
    ("attributes", "plus"), [('alt="door > stair"', "+"), ("title='<3'", "+"), ("", "&#43;"), ("", "&#x2B;")]
)
def test_a_struck_picture_leaves_no_copy_however_its_tag_was_written(room, attributes, plus):
    ilse = room.mailbox().join()
    reply = webmail_reply(ilse.received[-1]["raw"].encode(), STORY)
    picture = b64encode(jpeg()).decode().replace("+", plus)
    page = f'<p>{STORY}</p><img {attributes} src="data:image/jpeg;base64,{picture}">'
    reply.get_body(("html",)).set_content(page, "html")
    room.post("mail", data=reply.as_bytes(), content_type="message/rfc822")
    assert total(room, func.count(tables.photos.c.id)) == 1
    ilse.say("STRIKE")
    rest(room, ilse, 30)
    bundle(room)
    assert total(room, func.count(tables.photos.c.id)) == 0
    assert total(room, func.sum(func.length(tables.bundles.c.data))) < len(picture) / 5
    assert STORY in [line.text for one in messages(room)[0].values() for line in mime.body(mime.parse(one.raw)).lines]


def test_a_failed_answer_that_is_sent_again_from_its_bundle_stays_in_its_thread(room):
    ilse = room.mailbox().join()
    reply = webmail_reply(ilse.received[-1]["raw"].encode(), STORY)
    room.post("mail", data=reply.as_bytes(), content_type="message/rfc822")
    answer_id = total(room, func.max(tables.outbox.c.id))
    failed = update(tables.outbox).where(tables.outbox.c.id == answer_id).values(state="failed", problem="Refused.")
    room.context.write(lambda work: work.connection.execute(failed))
    rest(room, ilse, 8)
    bundle(room)
    room.context.write(lambda work: retry.failed(work, [answer_id]))
    ilse.say("SHEET")
    again = ilse.received[-2]
    assert message_from_string(again["raw"])["In-Reply-To"] == reply["Message-ID"]


def test_a_mail_in_base64_is_as_small_as_any_and_comes_back_to_the_byte(room):
    ilse = room.mailbox().join()
    reply = webmail_reply(ilse.received[-1]["raw"].encode(), STORY)
    sizes = []
    for encoding in ("8bit", "base64"):
        for part in reply.iter_parts():
            part.set_content(part.get_content(), part.get_content_subtype(), cte=encoding)
        sizes.append(len(bundles.Bundle(contents={"inbox/1": reply.as_bytes()}).packed()))
    assert sizes[1] < 1.15 * sizes[0]
    room.post("mail", data=reply.as_bytes(), content_type="message/rfc822")
    rest(room, ilse, 8)
    bundle(room)
    assert reply.as_bytes() in [one.raw for one in messages(room)[0].values()]


def test_old_pages_are_packed_and_read_as_they_were_and_can_still_be_written_on(room):
    ilse = room.mailbox().join()
    prompt = ilse.received[-1]
    ilse.say(f"QS 7H\n{STORY}")
    room.tomorrow()
    rest(room, ilse, 8)
    before = ilse.diary["pages"]
    bundle(room)
    assert total(room, func.count(tables.pages.c.packed)) == 2
    assert total(room, func.sum(func.length(tables.pages.c.data))) == 0
    assert ilse.diary["pages"] == before
    ilse.say("The door was open.", to=prompt)
    assert ilse.diary["pages"][0] == before[0] | {"story": f"{STORY}\n\nThe door was open."}
    assert total(room, func.count(tables.pages.c.packed)) == 1


def test_a_page_that_was_packed_by_the_first_release_to_do_so_still_opens():
    packed = bytes.fromhex("78f900cf3ba52390b26a019e7308a3")
    assert old_pages.json_of("", packed) == b'{"number":1,"date":"2031-03-03"}'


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
