"""`darkdiaries serve` in a process that is about to be killed.

It is forked from an interpreter that has already imported the service, which saves two seconds on each of its lives.
"""

import faulthandler
import multiprocessing
import os
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

from service import cli
from tests.chaos import ambush

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload([__name__, "service.server.serve"])


def _serve(folder, env, output, phase, seed):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    for stream in (1, 2):
        os.dup2(output.fileno(), stream)
    faulthandler.enable(2)
    if phase in ambush.PHASES:
        sys.setswitchinterval(0.0005)
        threading.Thread(target=ambush.lie_in_wait, args=(phase, seed), daemon=True).start()
    # So that the pace alone decides whether a child deals, on a machine with one core too.
    with patch.object(os, "cpu_count", return_value=2):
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
        """Whether it, or its child, was killed in the phase that was aimed at."""
        return ambush.AIMED in self.log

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
