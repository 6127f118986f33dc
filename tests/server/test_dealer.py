import logging
import os
import signal
import threading
import time
from contextlib import closing
from itertools import accumulate

import pytest
from sqlalchemy import select, update

from service.schedule import daily
from service.server import dealer
from service.settings import Settings
from service.store import notes
from service.store.context import Context
from service.store.tables import outbox, players
from tests.bench import seed

PLAYERS = 2 * daily.BATCH + 10


@pytest.fixture
def context(tmp_path, database_url):
    with closing(Context(Settings(data_dir=tmp_path, database_url=database_url))) as opened:
        seed.populate(opened, seed.Crowd(PLAYERS, days=(1, 1)))
        opened.write(lambda work: work.connection.execute(update(players).values(due_at=work.now)))
        yield opened


@pytest.fixture
def child(context):
    with closing(dealer.Dealer(context)) as opened:
        yield opened


def prompted(context):
    with context.read() as work:
        return sorted(work.connection.scalars(select(outbox.c.player_id).where(outbox.c.kind == "prompt")))


def test_the_child_deals_to_each_player_once_and_the_sender_is_woken(context, child, monkeypatch):
    monkeypatch.delattr(daily, "run_some")
    woken = []
    context.wake_ups["sms"] = lambda: woken.append(len(prompted(context)))
    sizes = list(child.batches())
    assert len(sizes) > 2
    assert woken == list(accumulate(sizes))
    assert not list(child.batches())
    assert prompted(context) == list(range(1, PLAYERS + 1))


def test_a_child_that_is_killed_leaves_nobody_without_a_prompt(context, child, caplog):
    pid = child._children.run(os.getpid)
    batches = child.batches()
    first = next(batches)
    os.kill(pid, signal.SIGKILL)
    with caplog.at_level(logging.WARNING):
        assert sum(batches) == PLAYERS - first
    assert "without the child" in caplog.text
    assert prompted(context) == list(range(1, PLAYERS + 1))


@pytest.mark.parametrize("database_url", [None])
def test_a_writer_that_is_waiting_goes_before_the_next_batch(context):
    writer = threading.Thread(target=context.write, args=(lambda work: notes.put(work, "turn", "taken"),))
    with context.db.left_to_another():
        writer.start()
        time.sleep(0.2)
    with context.db.left_to_another(), context.read() as work:
        assert notes.get(work, "turn") == "taken"
    writer.join()


@pytest.mark.parametrize(("pace", "cores", "is_used"), [(1, 8, False), (1000, 1, False), (1000, 2, True)])
def test_a_child_is_kept_only_where_one_core_would_be_the_limit(monkeypatch, pace, cores, is_used):
    monkeypatch.setattr(os, "cpu_count", lambda: cores)
    assert dealer.is_worthwhile(Settings(telegram_token="1:token", telegram_per_second=pace)) is is_used
