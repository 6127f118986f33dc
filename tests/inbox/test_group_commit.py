"""Texts that arrive at the same moment share a transaction."""

from concurrent.futures import ThreadPoolExecutor
from itertools import count

from sqlalchemy import select, update

from service import limits
from service.channels.sms import reading
from service.store.tables import diaries, inbox
from tests.room import code_in
from tests.servers.support import wait_until

_sids = count()


def at_once(room, *texts):
    """The first to arrive is kept waiting until all have, so that they make one group in this order."""
    intake = room.practice.receiver
    together = intake._take_now
    with ThreadPoolExecutor(len(texts)) as threads:
        with together.lock:
            calls = []
            for person, text in texts:
                arrival = reading.arrival({"MessageSid": f"SM{next(_sids)}", "From": person.address, "Body": text})
                calls.append(threads.submit(intake.receive_now, arrival))
                wait_until(lambda: len(together._waiting) == len(calls))
        assert [call.result() for call in calls] == [None] * len(texts)
    room.wait(seconds=1)


def test_each_turn_sees_the_ones_before_it(room):
    mara, new = room.phone().join(), room.phone()
    at_once(room, (mara, "One."), (new, "JOIN"), (mara, "QS 7H Two."), (new, "Ilse"), (mara, "DIGEST"), (mara, "UNDO"))
    assert (mara.page["story"], mara.page["positive"]) == ("One.\n\nTwo.", None)
    assert "1 page, 2 words" in mara.received[-2]["text"]
    assert new.export()["player"]["question"] == "class"


def test_a_number_that_is_erased_is_a_stranger_to_the_next_turn(room):
    mara = room.phone().join()
    at_once(room, (mara, "Secret."), (mara, "DELETE " + code_in(mara.say("DELETE"), "DELETE")), (mara, "JOIN"))
    assert (mara.export()["diaries"], mara.export()["player"]["question"]) == ([], "name")


def test_each_row_says_what_became_of_its_message(room):
    mara, stranger = room.phone().join(), room.phone()
    reaction = f"Liked “{mara.last}”"
    too_long = "a " * limits.PAGE_CHARACTERS + "end."
    at_once(room, (mara, "One."), (mara, reaction), (mara, too_long), (stranger, "Who is this?"))
    with room.context.read() as work:
        rows = work.connection.execute(select(inbox.c["state", "player_id", "due_at", "text"]).order_by(inbox.c.id))
        assert rows.all()[-4:] == [
            ("done", 1, None, None),
            ("ignored", 1, None, None),
            ("refused", 1, None, too_long),
            ("done", None, None, None),
        ]


def test_a_broken_diary_does_not_spoil_the_others(room):
    broken, mara = room.phone().join(), room.phone().join()
    room.context.write(lambda work: work.connection.execute(update(diaries).where(diaries.c.id == 1).values(state="{")))
    at_once(room, (mara, "Before."), (broken, "Kept."), (mara, "After."))
    assert (mara.page["story"], "set aside" in broken.last) == ("Before.\n\nAfter.", True)
