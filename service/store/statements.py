"""Statements that the two databases spell differently."""

from collections.abc import Callable
from functools import cache
from typing import Any

from sqlalchemy import Connection, Executable, Table
from sqlalchemy.dialects import postgresql, sqlite

_INSERTS = {"sqlite": sqlite.insert, "postgresql": postgresql.insert}


def upsert(table: Table, finish: Callable[[Any], Executable]) -> Callable[[Connection], Executable]:
    """An INSERT with an ON CONFLICT clause, which `finish` adds. It is built once for each database."""
    built = cache(lambda dialect: finish(_INSERTS[dialect](table)))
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
