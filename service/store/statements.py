"""Pieces of SQL that several tables need, or that the two databases spell differently."""

import sys
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache
from importlib import import_module
from typing import Any

from sqlalchemy import Column, ColumnElement, Connection, Executable, Table, func, select, tuple_

from service.channels.base import Address
from service.errors import RequestRefused


def upsert(table: Table, finish: Callable[[Any], Executable]) -> Callable[[Connection], Executable]:
    """An INSERT with an ON CONFLICT clause, which `finish` adds. It is built once for each database."""
    built = cache(lambda dialect: finish(import_module(f"sqlalchemy.dialects.{dialect}").insert(table)))
    return lambda connection: built(connection.dialect.name)


def overwrite(table: Table) -> Callable[[Connection], Executable]:
    """Insert a row, or replace the one that has its key."""
    rest = [column.name for column in table.columns if not column.primary_key]
    return upsert(
        table,
        lambda insert: insert.on_conflict_do_update(
            index_elements=table.primary_key.columns, set_={name: insert.excluded[name] for name in rest}
        ),
    )


def field_names(columns: Iterable[str]) -> list[str]:
    """Columns' names, as keywords. Python matches any other kind of string to a parameter by comparing it with each."""
    return [sys.intern(str(name)) for name in columns]


def is_at(channel: Column[str], address: Column[str], addresses: Collection[Address]) -> ColumnElement[bool]:
    # The first test is the one that SQLite can answer from an index.
    return address.in_([at.address for at in addresses]) & tuple_(channel, address).in_(list(map(tuple, addresses)))


def earliest(connection: Connection, due_at: Column[float]) -> float | None:
    found: float | None = connection.scalar(select(func.min(due_at)).where(due_at.is_not(None)))
    return found


def retryable(
    connection: Connection, table: Table, ids: Sequence[int], needs: dict[str, ColumnElement[bool]]
) -> list[ColumnElement[bool]]:
    """The conditions that choose messages to try again. `needs` holds each under the reason to give if it fails."""
    for one in ids:
        met = connection.execute(select(table.c.id, *needs.values()).where(table.c.id == one)).first()
        if not met:
            raise RequestRefused(
                f"There is no message {one}. `darkdiaries status` lists those that can be tried again."
            )
        for why, is_met in zip(needs, met[1:], strict=True):
            if not is_met:
                raise RequestRefused(f"Message {one} cannot be tried again: {why}. Nothing has been changed.")
    return [*needs.values(), table.c.id.in_(ids)] if ids else list(needs.values())
