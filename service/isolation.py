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
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

from service import errors
from service.errors import PlainError, Unavailable

P = ParamSpec("P")
T = TypeVar("T")

_KEPT_MEGABYTES = 200


class OverLimit(PlainError):
    """The call took too long or too much memory, or its process crashed."""


class Child:
    """A process that has been taken for some calls."""

    def __init__(self, process: subprocess.Popen[bytes], megabytes: int, seconds: float) -> None:
        self.may_stay = False
        self._process = process
        self._megabytes = megabytes
        self._seconds = seconds
        self._deadline = time.monotonic() + seconds
        self._released = threading.Event()
        threading.Thread(target=self._kill_if_late, daemon=True).start()

    def run(self, function: Callable[P, T], /, *args: P.args, **options: P.kwargs) -> T:
        """As `Isolated.run`."""
        self.may_stay = False
        self._deadline = time.monotonic() + self._seconds
        try:
            result, self.may_stay = _exchange(self._process, (function, args, options))
        except (EOFError, OSError, pickle.UnpicklingError):
            raise OverLimit(f"it crashed, or took over {self._seconds:g} s or {self._megabytes} MB") from None
        if isinstance(result, PlainError):
            raise result
        return cast(T, result)

    def release(self) -> None:
        self._released.set()

    def _kill_if_late(self) -> None:
        while (left := self._deadline - time.monotonic()) > 0:
            if self._released.wait(left):
                return
        self._process.kill()


class Isolated:
    """Runs calls in child processes, `at_once` of them at a time. The rest wait their turn."""

    def __init__(
        self, *, at_once: int, megabytes: int, seconds: float, idle_seconds: float = 30, niceness: int = 5
    ) -> None:
        self.seconds = seconds
        self._idle_seconds = idle_seconds
        self._niceness = niceness
        self._megabytes = megabytes
        self._turns = threading.Semaphore(at_once)
        self._lock = threading.Lock()
        self._idle: dict[subprocess.Popen[bytes], threading.Timer] = {}
        atexit.register(self.close)

    def run(self, function: Callable[P, T], /, *args: P.args, **options: P.kwargs) -> T:
        """Raises `OverLimit`, any `PlainError` of the function's, or one that describes its other failure."""
        with self.child() as child:
            return child.run(function, *args, **options)

    @contextmanager
    def child(self) -> Iterator[Child]:
        """One child for several calls in a row, each of which then starts without delay."""
        with self._turns:
            process = self._take()
            child = Child(process, self._megabytes, self.seconds)
            try:
                yield child
            finally:
                child.release()
                if child.may_stay:
                    self._keep(process)
                else:
                    _end(process)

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
        program = f"from service.isolation import answer_calls; answer_calls({self._megabytes}, {self._niceness})"
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "MALLOC_ARENA_MAX": "2"}
        try:
            return subprocess.Popen(
                [sys.executable, "-P", "-c", program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
            )
        except OSError as error:
            raise Unavailable(f"no process can be started: {error.strerror}") from None

    def _keep(self, child: subprocess.Popen[bytes]) -> None:
        with self._lock:
            self._idle[child] = _after(self._idle_seconds, lambda: self._retire(child))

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


def answer_calls(megabytes: int, niceness: int) -> None:
    """The child's whole life. It ends when its parent does, which closes the pipe."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    # These reach the whole group, and the parent then finishes what is in flight.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_IGN)
    _confine(megabytes, niceness)
    calls = os.fdopen(0, "rb")
    # The parent may be killed during a call, and then nobody wants the answer.
    with suppress(BrokenPipeError), answers:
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


def _confine(megabytes: int, niceness: int) -> None:
    """Only Linux counts all of a process's memory against this limit."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (megabytes * 1_000_000,) * 2)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        os.nice(niceness)


def _peak_megabytes() -> float:
    """The most that this process has held, where the system says. `getrusage` would count its parent's too."""
    if sys.platform != "linux":
        return 0
    with Path("/proc/self/status").open(encoding="utf-8") as status:
        return next((int(line.split()[1]) / 1000 for line in status if line.startswith("VmHWM")), 0)
