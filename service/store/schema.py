"""Bringing a database up to this release's schema.

After a change to `tables`, `python -m service.store.schema "What changed"` drafts its migration.
"""

import sys
from functools import cache
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, create_engine, func, select

from service.errors import PlainError

_MIGRATION_LOCK = 0xDA2C


class TooNew(PlainError):
    """The database was written by a later release."""


def _config(connection: Connection | None = None) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    return config


@cache
def known() -> list[str]:
    """This release's schema versions, oldest first."""
    return sorted(script.revision for script in ScriptDirectory.from_config(_config()).walk_revisions())


def version(connection: Connection) -> str | None:
    """None for a database with no tables yet. Raises `TooNew`."""
    found = MigrationContext.configure(connection).get_current_revision()
    if found and found not in known():
        raise TooNew(
            f"The database has schema version {found}, from a newer release of Dark Diaries; this one reads up to "
            f"{known()[-1]}. Upgrade Dark Diaries. Nothing has been changed."
        )
    return found


def upgrade(connection: Connection, to: str = "head") -> None:
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
    version(connection)
    command.upgrade(_config(connection), to)


if __name__ == "__main__":
    with create_engine("sqlite://").begin() as scratch:
        upgrade(scratch)
        command.revision(_config(scratch), sys.argv[1], autogenerate=True, rev_id=f"{len(known()) + 1:04}")
