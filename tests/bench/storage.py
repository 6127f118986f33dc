"""What the database grows by, in the real service with a clock that is moved."""

import sqlite3
import tempfile
import threading
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import func, select

from engine.cards import JOKER
from engine.dark_diaries import day, resolve
from service.channels.mail import addressing
from service.channels.mail.transport import compose, intake
from service.channels.sms import reading
from service.practice import Practice
from service.schedule import bundling, cleanup
from service.settings import Settings
from service.store import tables
from service.store.context import database_location
from service.store.counters import DAY
from tests.bench import load, seed
from tests.bench.bursts import CHANNELS
from tests.bench.report import Figure

_PACK = [rank + suit for rank in "A 2 3 4 5 6 7 8 9 10 J Q K".split() for suit in "SHDC"]  # noqa: SIM905


class _Keeper:
    """One player, who makes the best play every day and is never dealt a joker."""

    def __init__(self, practice):
        self._practice, self.context = practice, practice.context

    def live_a_day(self, answers=True, files=()):
        self._practice.chance.stack(seed.random.sample(_PACK, 3))
        delivered = self._practice.move_clock(self.context.clock() + DAY)
        if answers:
            with self.context.read() as work:
                diary = work.player(1).notebook.diary
            assert not diary.ended
            assert JOKER not in diary.page.cards
            best = max(day.plays(diary), key=resolve.merit)
            self.receipt = self.say(delivered[-1], f"{best.positive} {best.negative} {seed.story()}", files)
        self.context.write(cleanup.sweep)
        bundling.run(self.context, threading.Event())

    def say(self, answered, words, files=()):
        channel, message = answered
        if channel == "sms":
            arrival = reading.arrival(load.text_fields(message.to, words))
        else:
            ours = compose.compose(message, addressing.PRACTICE, plus_addressing=True)
            arrival = intake.arrival(load.webmail_reply(ours, words, files).as_bytes())
        return self._practice.receive(arrival)[-1]

    def stored_bytes(self):
        """The pages in use. Free ones are filled before the file grows."""
        with closing(sqlite3.connect(database_location(self.context.settings))) as db:
            used = "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, "
            return db.execute(f"{used} pragma_page_size").fetchone()[0]


@contextmanager
def _keeper(channel):
    with tempfile.TemporaryDirectory() as folder:
        practice = Practice(Settings(data_dir=Path(folder)), "diaries")
        with closing(practice.context):
            seed.populate(practice.context, seed.Crowd(1, days=(1, 1)))
            if channel != "sms":
                seed.move_to_mail(practice.context)
            practice.move_clock(practice.context.clock())
            yield _Keeper(practice)


def storage(bench):
    """Bytes stored for a year of daily answers, by mail that quotes its prompt whole and by text; and for a photo."""
    days = bench.size(365)
    for channel in CHANNELS:
        with _keeper(channel) as keeper:
            before = keeper.stored_bytes()
            for _ in range(days):
                keeper.live_a_day()
            yield Figure(f"stored_{channel}_day_bytes", (keeper.stored_bytes() - before) / days, "bytes a player-day")
            with keeper.context.read() as work:
                story = work.connection.scalar(select(func.sum(func.length(tables.passages.c.text))))
            yield Figure(f"stored_{channel}_story_bytes", story / days, "of which story")
    yield from _photo()


def _photo():
    files, grown, kept = [("door.jpg", seed.camera_jpeg())], {}, 0
    for case in ("none", "kept", "struck"):
        with _keeper("email") as keeper:
            keeper.live_a_day(files=files if case != "none" else ())
            with keeper.context.read() as work:
                kept = work.connection.scalar(select(func.sum(func.length(tables.photos.c.jpeg)))) or kept
            if case == "struck":
                keeper.say(keeper.receipt, "STRIKE")
            for _ in range(30):
                keeper.live_a_day(answers=False)
            grown[case] = keeper.stored_bytes()
    for case in ("kept", "struck"):
        yield Figure(
            f"stored_photo_{case}", (grown[case] - grown["none"]) / kept, "times the page's picture, at 30 days"
        )
