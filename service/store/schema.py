"""Bringing a database up to this release's schema.

After a change to `tables`, `python -m service.store.schema "What changed"` drafts its migration.
"""

import sys
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, column, create_engine, func, inspect, select, table

from service.errors import PlainError

if TYPE_CHECKING:
    from alembic.config import Config

_MIGRATIONS = Path(__file__).with_name("migrations")
_VERSION = table("alembic_version", column("version_num"))
_MIGRATION_LOCK = 0xDA2C


class TooNew(PlainError):
    """The database was written by a later release."""


def _config(connection: Connection | None = None) -> "Config":
    """Alembic is slow to import, so only a database that needs migrating loads it."""
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    return config


@cache
def known() -> list[str]:
    """This release's schema versions, oldest first."""
    return sorted(script.name.partition("_")[0] for script in _MIGRATIONS.glob("versions/[0-9]*.py"))


def version(connection: Connection) -> str | None:
    """None for a database with no tables yet. Raises `TooNew`."""
    if not inspect(connection).has_table(_VERSION.name):
        return None
    found: str | None = connection.scalar(select(_VERSION))
    if found and found not in known():
        raise TooNew(
            f"The database has schema version {found}, from a newer release of Dark Diaries; this one reads up to "
            f"{known()[-1]}. Upgrade Dark Diaries. Nothing has been changed."
        )
    return found


def upgrade(connection: Connection, to: str = "head") -> None:
    from alembic import command

    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
    version(connection)
    command.upgrade(_config(connection), to)


if __name__ == "__main__":
    from alembic import command

    from service.store import tables

    tables.describe_to_postgresql()
    with create_engine("sqlite://").begin() as scratch:
        upgrade(scratch)
        command.revision(_config(scratch), sys.argv[1], autogenerate=True, rev_id=f"{len(known()) + 1:04}")
