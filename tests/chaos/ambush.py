"""A thread inside `serve` that aims a kill at work which takes only milliseconds, in it or in a child of its own."""

import os
import signal
import sqlite3
import sys
import time
import traceback
from contextlib import closing
from itertools import islice
from pathlib import Path
from random import Random

AIMED = b"\0"
DEALER_ALONE = "the dealer alone"
SERVE_ALONE = "serve, while the dealer writes"
BOTH = "serve and the dealer"
WITH_DEALER = (DEALER_ALONE, SERVE_ALONE, BOTH)
PHASES = ("intake", "dealing", "packing", *WITH_DEALER)

_INTAKE = {("routes", "text"), ("routes", "mail"), ("intake", "store"), ("receive", "_read_stored")}
_WRITES = {"dealing": ("daily", "_day"), "packing": ("old_pages", "pack_some")}
_SIGHTINGS = {"intake": 40, "dealing": 6, "packing": 2}
"""About as many as a life surely gives."""


def _stacks():
    """Each thread's frames, by module and function, over and over."""
    while True:
        time.sleep(0.001)
        for top in sys._current_frames().values():
            yield {
                (frame.f_globals.get("__name__", "").rpartition(".")[2], frame.f_code.co_name): frame
                for frame, _ in traceback.walk_stack(top)
            }


def _sightings(phase):
    """Each moment at which a thread of this process is seen in the phase. A write lasts until its commit is over."""
    transactions = set()
    for frames in _stacks():
        transaction = frames.get(("database", "_run"))
        if transaction and _WRITES.get(phase) in frames:
            transactions.add(transaction)
        if transaction in transactions if phase in _WRITES else _INTAKE & frames.keys():
            yield True


def _is_locked(connection):
    try:
        connection.executescript("BEGIN IMMEDIATE; ROLLBACK")
    except sqlite3.OperationalError:
        return True
    return False


def _writing_dealer(random):
    """The child's id, during its transaction or just after. Nobody else writes while `serve` waits for it."""
    database = Path(os.environ["DARKDIARIES_DATA_DIR"], "diaries.sqlite3")
    with closing(sqlite3.connect(database, timeout=0)) as connection:
        calls = (frames.get(("isolation", "_exchange")) for frames in _stacks() if ("dealer", "_in_child") in frames)
        call = next(call for call in calls if call and _is_locked(connection))
        latest = time.monotonic() + random.choice((0, 0.005, 0.02, 1))
        while time.monotonic() < latest and _is_locked(connection):
            time.sleep(0.001)
    return call.f_locals["child"].pid


def lie_in_wait(phase, seed):
    random = Random(seed)
    if phase in WITH_DEALER:
        dealer = _writing_dealer(random)
        if phase != SERVE_ALONE:
            os.kill(dealer, signal.SIGKILL)
    else:
        next(islice(_sightings(phase), random.randrange(_SIGHTINGS[phase]), None))
    os.write(2, AIMED)
    if phase != DEALER_ALONE:
        os.kill(os.getpid(), signal.SIGKILL)
