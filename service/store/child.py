"""Running a job in a child process, on the same database and at the same time of day."""

from collections.abc import Callable
from contextlib import closing
from typing import TypeVar

from service.isolation import Isolated
from service.settings import Settings
from service.store.context import Context

T = TypeVar("T")


def run(children: Isolated, context: Context, job: Callable[[Context], T]) -> T:
    """The job and its result are pickled. Raises `PlainError`."""
    return children.run(_reopened, context.settings, context.name, context.clock(), job)


def _reopened(settings: Settings, name: str, now: float, job: Callable[[Context], T]) -> T:
    with closing(Context(settings, name, lambda: now, create=False)) as context:
        return job(context)
