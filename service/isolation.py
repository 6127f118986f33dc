"""Running a function in a child process, within a limit of memory and of time.

A child is kept for the next call, since starting one costs more than most calls do. It goes once it is idle or has
grown. `multiprocessing` is no help here: its pools cannot end one call, and each child would import `__main__` again.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

from service import errors
from service.errors import PlainError, Unavailable

P = ParamSpec("P")
T = TypeVar("T")

_IDLE_SECONDS = 30
_KEPT_MEGABYTES = 200


class OverLimit(PlainError):
    """The call took too long or too much memory, or its process crashed."""


class Isolated:
    """Runs calls in child processes, `at_once` of them at a time. The rest wait their turn."""

    def __init__(self, *, at_once: int, megabytes: int, seconds: float) -> None:
        self.seconds = seconds
        self._megabytes = megabytes
        self._turns = threading.Semaphore(at_once)
        self._lock = threading.Lock()
        self._idle: dict[subprocess.Popen[bytes], threading.Timer] = {}
        atexit.register(self.close)

    def run(self, function: Callable[P, T], /, *args: P.args, **options: P.kwargs) -> T:
        """Raises `OverLimit`, any `PlainError` of the function's, or one that describes its other failure."""
        with self._turns:
            child = self._take()
            deadline = _after(self.seconds, child.kill)
            may_stay = False
            try:
                result, may_stay = _exchange(child, (function, args, options))
            except (EOFError, OSError, pickle.UnpicklingError):
                raise OverLimit(f"it crashed, or took over {self.seconds:g} s or {self._megabytes} MB") from None
            finally:
                deadline.cancel()
                if may_stay:
                    self._keep(child)
                else:
                    _end(child)
        if isinstance(result, PlainError):
            raise result
        return cast(T, result)

    def close(self) -> None:
        for child in list(self._idle):
            self._retire(child)

    def _take(self) -> subprocess.Popen[bytes]:
        with self._lock:
            while self._idle:
                child, retirement = self._idle.popitem()
                retirement.cancel()
                if child.poll() is None:
                    return child
                _end(child)
        program = f"from service.isolation import answer_calls; answer_calls({self._megabytes})"
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "MALLOC_ARENA_MAX": "2"}
        try:
            return subprocess.Popen(
                [sys.executable, "-P", "-c", program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
            )
        except OSError as error:
            raise Unavailable(f"no process can be started: {error.strerror}") from None

    def _keep(self, child: subprocess.Popen[bytes]) -> None:
        with self._lock:
            self._idle[child] = _after(_IDLE_SECONDS, lambda: self._retire(child))

    def _retire(self, child: subprocess.Popen[bytes]) -> None:
        with self._lock:
            if retirement := self._idle.pop(child, None):
                retirement.cancel()
                _end(child)


def _after(seconds: float, action: Callable[[], None]) -> threading.Timer:
    timer = threading.Timer(seconds, action)
    timer.daemon = True
    timer.start()
    return timer


def _exchange(child: subprocess.Popen[bytes], call: object) -> Any:
    assert child.stdin
    assert child.stdout
    pickle.dump(call, child.stdin)
    child.stdin.flush()
    return pickle.load(child.stdout)


def _end(child: subprocess.Popen[bytes]) -> None:
    # Leaving the block closes its pipes, one of which may hold the rest of a call that it never read.
    with suppress(BrokenPipeError), child:
        child.kill()


def answer_calls(megabytes: int) -> None:
    """The child's whole life. It ends when its parent does, which closes the pipe."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    # These reach the whole group, and the parent then finishes what is in flight.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_IGN)
    _confine(megabytes)
    calls = os.fdopen(0, "rb")
    while calls.peek(1):
        pickle.dump((_outcome(*pickle.load(calls)), _peak_megabytes() < _KEPT_MEGABYTES), answers)
        answers.flush()


def _outcome(function: Callable[..., object], args: tuple[object, ...], options: dict[str, object]) -> object:
    try:
        return function(*args, **options)
    except PlainError as error:
        return error
    except MemoryError:
        return OverLimit("it needed too much memory")
    except Exception as error:
        return PlainError(errors.describe(error))


def _confine(megabytes: int) -> None:
    """Only Linux counts all of a process's memory against this limit."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (megabytes * 1_000_000,) * 2)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        os.nice(5)


def _peak_megabytes() -> float:
    """The most that this process has held, where the system says. `getrusage` would count its parent's too."""
    if sys.platform != "linux":
        return 0
    with Path("/proc/self/status").open(encoding="utf-8") as status:
        return next((int(line.split()[1]) / 1000 for line in status if line.startswith("VmHWM")), 0)
