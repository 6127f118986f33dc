"""Books are made in a process of their own, one at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from service.book import export
from service.errors import PlainError
from service.isolation import Isolated
from service.store import child
from service.store.context import Context
from service.store.records import Player
from service.store.work import Work

T = TypeVar("T")

BOOKS = Isolated(at_once=1, megabytes=1000, seconds=600)
"""A year's PDF takes about 300 MB, with or without photos."""


@dataclass(frozen=True, slots=True)
class Order:
    player_id: int
    form: str
    diary_id: int | None = None
    """Without it, all of the player's diaries."""


def file(context: Context, order: Order, folder: Path) -> Path:
    """Raises `PlainError`."""
    return run(context, order.player_id, partial(_write, order, folder / f"book.{order.form}"))


def _write(order: Order, path: Path, work: Work, player: Player) -> Path:
    with path.open("wb") as out:
        export.write(work, player, order.form, out, order.diary_id)
    return path


def run(context: Context, player_id: int, job: Callable[[Work, Player], T]) -> T:
    """Run a job that only reads, in the process that makes books."""
    return child.run(BOOKS, context, partial(_with_player, player_id, job))


def _with_player(player_id: int, job: Callable[[Work, Player], T], context: Context) -> T:
    with context.read() as work:
        if not (player := work.player(player_id)):
            raise PlainError("its player has been erased")
        return job(work, player)
