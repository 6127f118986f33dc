"""`darkdiaries serve` in a process that is about to be killed.

It is forked from an interpreter that has already imported the service, which saves two seconds on each of its lives.
"""

import faulthandler
import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from contextlib import suppress
from itertools import islice
from pathlib import Path
from random import Random

from service import cli

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload([__name__, "service.server.serve"])
_INTAKE = {("routes", "text"), ("routes", "mail"), ("intake", "store"), ("receive", "_read_stored")}
_AIMED = b"\0"


def _sightings(phase):
    """Each moment at which a thread of this process is seen in the phase. A deal lasts until its commit is over."""
    transactions = set()
    while True:
        time.sleep(0.001)
        for top in sys._current_frames().values():
            frames = {
                (frame.f_globals.get("__name__", "").rpartition(".")[2], frame.f_code.co_name): frame
                for frame, _ in traceback.walk_stack(top)
            }
            transaction = frames.get(("database", "_run"))
            if transaction and ("daily", "_day") in frames:
                transactions.add(transaction)
            if transaction in transactions if phase == "dealing" else _INTAKE & frames.keys():
                yield True


def _lie_in_wait(phase, seed):
    """Receiver and dealing take milliseconds, so only a thread of the same process can aim a kill at them."""
    next(islice(_sightings(phase), Random(seed).randrange(40 if phase == "intake" else 6), None))
    os.write(2, _AIMED)
    os.kill(os.getpid(), signal.SIGKILL)


def _serve(folder, env, output, phase, seed):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    for stream in (1, 2):
        os.dup2(output.fileno(), stream)
    faulthandler.enable(2)
    if phase in ("intake", "dealing"):
        sys.setswitchinterval(0.0005)
        threading.Thread(target=_lie_in_wait, args=(phase, seed), daemon=True).start()
    cli.main(["serve"])


class Victim:
    def __init__(self, folder, env, phase=None, seed=0):
        self.log = b""
        # A pipe, so that the log goes on when no file can be written.
        ours, theirs = _FORKS.Pipe(duplex=False)
        self._process = _FORKS.Process(target=_serve, args=(Path(folder), env, theirs, phase, seed), daemon=True)
        self._process.start()
        self.pid = self._process.pid
        theirs.close()
        self._reader = threading.Thread(target=self._read, args=(ours,), daemon=True)
        self._reader.start()

    def _read(self, pipe):
        with pipe:
            while chunk := os.read(pipe.fileno(), 1 << 16):
                self.log += chunk

    @property
    def is_dead(self):
        return not self._reader.is_alive()

    @property
    def is_up(self):
        return b"Serving on" in self.log

    @property
    def was_hit(self):
        """Whether it was killed in the phase that was aimed at."""
        return _AIMED in self.log

    def live(self, seconds):
        self._reader.join(seconds)

    def kill(self, number=signal.SIGKILL):
        with suppress(ProcessLookupError):
            if not self.is_dead:
                os.kill(self.pid, number)

    def end(self, number=signal.SIGKILL):
        """Gives its exit code."""
        self.kill(number)
        self._process.join(60)
        self.kill()
        self._reader.join()
        return self._process.exitcode
