"""Engines for PostgreSQL. Only this module needs the `postgres` extra."""

from typing import Any

import psycopg
from psycopg.types.string import StrDumperUnknown
from sqlalchemy import URL, Engine, create_engine, event

# Without these, a server that has vanished is waited for until the system gives up, which takes hours.
_TIME_LIMITS = {"connect_timeout": "10", "keepalives_idle": "30", "keepalives_interval": "5", "keepalives_count": "4"}
_TIME_LIMITS["tcp_user_timeout"] = "50000"


class _TextWithoutNul(StrDumperUnknown):
    """PostgreSQL refuses the character NUL, which SQLite stores and anyone can send."""

    def dump(self, obj: str) -> Any:
        return super().dump(obj.replace("\0", "\ufffd"))


def engine(url: URL, *, writing: bool) -> Engine:
    made = create_engine(
        url.set(drivername="postgresql+psycopg", query=_TIME_LIMITS | dict(url.query)),
        isolation_level="READ COMMITTED" if writing else "REPEATABLE READ",
        client_encoding="utf8",
        hide_parameters=True,
        pool_pre_ping=True,
        pool_size=8,
        max_overflow=4,
        pool_timeout=10,
    )

    @event.listens_for(made, "connect")
    def set_up(driver: psycopg.Connection[Any], _: object) -> None:
        driver.adapters.register_dumper(str, _TextWithoutNul)
        if writing:
            # A machine that dies in mid-transaction must not keep its locks from the others.
            driver.execute("SET idle_in_transaction_session_timeout = '60s'")
            driver.commit()

    return made
