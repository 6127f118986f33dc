"""Words about days that were missed under schema 0001, which gave such days no page numbers.

That release wrote the two `missed-0001` files, so they are never made again. Everyone joined on Monday 3 March, let
Tuesday and Wednesday pass, and was sent Thursday's prompt:

    gap      played on Monday
    wrote    played on Monday, and wrote on Thursday
    drew     played on Monday, and drew a further hand
    never    did nothing
    played   played on Monday and Thursday
    late     played on Thursday
"""

import json
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import MetaData, create_engine, insert, make_url, select, text

from service.settings import Settings
from service.store import schema
from tests.dated import entries
from tests.fixtures.make import FOLDER
from tests.room import MONDAY, Room

PROMPTS = json.loads((FOLDER / "missed-0001.json").read_text(encoding="utf-8"))


@pytest.fixture
def upgraded(tmp_path):
    with closing(sqlite3.connect(tmp_path / "diaries.sqlite3")) as old:
        old.executescript((FOLDER / "missed-0001.sql").read_text(encoding="utf-8"))
    room = Room(Settings(data_dir=tmp_path), "diaries")
    with closing(room.context):
        room.clock(MONDAY.replace(day=6, hour=21))
        yield lambda name: (room.mailbox(f"{name}@example.org"), *PROMPTS[name])


def dated(person):
    return [(day, story) for day, story, _ in entries(person)]


@pytest.mark.parametrize("name", ["gap", "wrote", "drew", "never"])
def test_replies_to_old_prompts_take_their_dates(upgraded, name):
    person, _, tuesday, wednesday, thursday = upgraded(name)
    before = dated(person)
    answers = [person.say("Rain.", to=tuesday), person.say("Fog.", to=wednesday)]
    person.say("1 2", to=thursday)
    assert dated(person) == sorted([*before, (4, "Rain."), (5, "Fog.")])
    assert not any("no page" in answer for answer in answers)
    assert (person.page["date"], bool(person.page["positive"])) == ("2031-03-06", True)


@pytest.mark.parametrize("name", ["gap", "never", "late"])
def test_yesterday(upgraded, name):
    person, *_, thursday = upgraded(name)
    assert "5 Mar" in person.say("YESTERDAY: Fog.", to=thursday)
    assert (5, "Fog.") in dated(person)


def test_words_move_with_their_page_and_the_next_day_follows_on(upgraded):
    person, *_ = upgraded("wrote")
    assert [(page["number"], page["story"]) for page in person.diary["pages"]] == [(1, "Monday."), (4, "Thursday.")]
    person.room.tomorrow()
    assert "Day 5" in person.received[-1]["subject"]
    assert [bool(page["positive"]) for page in person.diary["pages"]] == [True, True, False]


@pytest.mark.parametrize(("name", "dealt"), [("gap", 1), ("drew", 0), ("never", 0)])
def test_the_waiting_hand_is_played_from_the_letter_that_dealt_it(upgraded, name, dealt):
    person, *prompts = upgraded(name)
    person.say("1 2", to=prompts[dealt])
    assert (person.page["date"], bool(person.page["positive"])) == ("2031-03-06", True)


def test_a_date_between_two_played_pages_is_said_to_have_none(upgraded):
    person, monday, tuesday, _, thursday = upgraded("played")
    assert "no page for 4 Mar, so this goes under 6 Mar" in person.say("Rain.", to=tuesday)
    assert "no page for 5 Mar, so this goes under 6 Mar" in person.say("YESTERDAY: Fog.", to=thursday)
    assert "no page" not in person.say("Sun.", to=monday) + person.say("Hail.", to=thursday)
    assert dated(person) == [(3, "Monday.\n\nSun."), (6, "Thursday.\n\nRain.\n\nFog.\n\nHail.")]


def test_the_day_before_a_first_page_that_had_moved(upgraded):
    person, _, tuesday, wednesday, _ = upgraded("late")
    assert "no page" not in person.say("Fog.", to=wednesday)
    assert "no page for 4 Mar" in person.say("Rain.", to=tuesday)
    assert dated(person) == [(5, "Fog."), (6, "Thursday.\n\nRain.")]


def test_the_same_on_postgresql(tmp_path, postgres):
    with closing(sqlite3.connect(tmp_path / "old")) as old:
        old.executescript((FOLDER / "missed-0001.sql").read_text(encoding="utf-8"))
    with postgres.database("template0") as url:
        engines = create_engine(f"sqlite:///{tmp_path}/old"), create_engine(make_url(url).set("postgresql+psycopg"))
        with engines[0].connect() as source, engines[1].begin() as target:
            schema.upgrade(target, "0001")
            shape = MetaData()
            shape.reflect(target)
            for name in ("players", "diaries", "pages", "passages", "outbox"):
                table = shape.tables[name]
                target.execute(insert(table), source.execute(select(table)).mappings().all())
            schema.upgrade(target)
            newest = target.scalars(text("SELECT max(number) FROM pages GROUP BY diary_id ORDER BY diary_id")).all()
        for engine in engines:
            engine.dispose()
    assert newest == [4, 4, 2, 5, 4, 1]
