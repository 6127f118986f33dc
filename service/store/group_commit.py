"""Work that many threads ask for at once, done in groups so that it shares one commit."""

import logging
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import AbstractContextManager
from typing import Generic, TypeVar

from service import errors
from service.errors import Unavailable

log = logging.getLogger(__name__)

T = TypeVar("T")
R = TypeVar("R")


class GroupCommit(Generic[T, R]):
    """Whoever gets the lock runs all that is waiting. If a group fails, its members are run again one by one."""

    def __init__(self, run: Callable[[list[T]], list[R]]) -> None:
        self._run = run
        self._waiting: deque[tuple[T, Future[R]]] = deque()
        self.lock = threading.Lock()

    def __call__(self, item: T) -> R:
        result: Future[R] = Future()
        self._waiting.append((item, result))
        with self.lock:
            if not result.done():
                self._settle([self._waiting.popleft() for _ in range(len(self._waiting))])
        return result.result()

    def lock_after_the_rest(self) -> AbstractContextManager[object]:
        """The lock, once all that now waits is done. By itself a lock would go straight back to its last holder."""
        wait([result for _, result in self._waiting.copy()])
        return self.lock

    def _settle(self, group: list[tuple[T, Future[R]]]) -> None:
        try:
            values = self._run([item for item, _ in group])
        except Exception as error:
            if len(group) == 1 or isinstance(error, Unavailable):
                for _, result in group:
                    result.set_exception(error)
                return
            log.info("a shared commit failed, so its jobs run one by one: %s", errors.describe(error))
            for member in group:
                self._settle([member])
        else:
            for (_, result), value in zip(group, values, strict=True):
                result.set_result(value)
