"""What was under way when schema 0001 was current: its tokens, links, codes and set-ups all go on working.

That release wrote the two `unfinished-0001` files, so they are never made again.
"""

import json
import sqlite3
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from service.channels.base import Address
from service.settings import Settings
from service.store import codes
from tests.fixtures.make import FOLDER
from tests.room import HAND, MARKS, MONDAY, Room
from tests.web.support import Reader

GIVEN_OUT = json.loads((FOLDER / "unfinished-0001.json").read_text(encoding="utf-8"))


@pytest.fixture
def room(tmp_path):
    with closing(sqlite3.connect(tmp_path / "diaries.sqlite3")) as old:
        old.executescript((FOLDER / "unfinished-0001.sql").read_text(encoding="utf-8"))
    opened = Room(Settings(data_dir=tmp_path), "diaries")
    with closing(opened.context):
        opened.clock(MONDAY)
        yield opened


def test_a_reply_token_and_a_held_mail(room):
    ilse = room.mailbox("ilse@example.org")
    ilse.say("QS 7H The kettle.", to=GIVEN_OUT)
    ilse.say(f"JOIN {GIVEN_OUT['held']}")
    assert (ilse.page["positive"], ilse.page["story"]) == ("QS", "The kettle.\n\nThe stairs were wet.")


def test_links_and_the_choice_of_both_ways(room):
    assert all("Ilse" in Reader(room).get(GIVEN_OUT[link]).response.text for link in ("link", "book"))
    assert sorted(message["channel"] for message in room.tomorrow()) == ["email", "sms"]
    room.web.post(urlsplit(GIVEN_OUT["unsubscribe"]).path)
    assert [message["channel"] for message in room.tomorrow()] == ["sms"]


def test_codes(room):
    assert "Ilse" in room.phone("+12025550109").say(f"JOIN {GIVEN_OUT['connect']}")
    assert "Ilse" in room.phone("+12025550108").join().say(f"JOIN {GIVEN_OUT['meeting']}")


def test_half_made_characters(room):
    odile, noor = room.phone("+12025550103"), room.phone("+12025550104")
    room.stack(f"{HAND} {HAND}")
    for text in ("independence", MARKS, "20:00 UTC"):
        odile.say(text)
    for text in ("running", "I walk through mirrors", "2 fight 1 flight", "20:00 UTC"):
        noor.say(text)
    assert (odile.diary["name"], odile.reserves) == ("Odile", "5/5 0/0 2/2 7/7")
    assert (noor.diary["name"], noor.diary["kept_awake_by"]) == ("Noor", "A call I let ring")


def test_a_delete_code_that_was_stored(room):
    odile = room.phone("+12025550103")
    code = room.context.write(
        lambda work: codes.issue(work, "delete", work.player_at(Address("sms", odile.address)), 60)
    )
    assert ("erased" in odile.say(f"DELETE {code}"), odile.export()) == (True, None)
