"""What a channel may look up while it reads a message: the `Records` of `channels.base`."""

from collections.abc import Sequence
from typing import Any

from pydantic import ValidationError
from sqlalchemy import Executable, Row, bindparam, select

from service.channels.base import Sent
from service.core import Core
from service.post import LETTER
from service.store.records import Contact
from service.store.tables import contacts, outbox, players
from service.store.work import Work
from templates.letter import Letter

_SENT = select(outbox.c.id, outbox.c.address, outbox.c.token, outbox.c.letter)
_BY_TOKEN = _SENT.where(outbox.c.token.in_(bindparam("tokens", expanding=True)))
_LATEST = _SENT.where(outbox.c.address == bindparam("address")).order_by(outbox.c.id.desc()).limit(bindparam("count"))
_CONTACT = select(contacts).where(contacts.c.address == bindparam("address"))
_JOINING = _CONTACT.join(players).where(players.c.setup.is_not(None))
_MOST_TOKENS = 200


def _letter(stored: str) -> Letter:
    """A damaged letter must not keep an answer to it from being read."""
    try:
        return LETTER.validate_json(stored)
    except ValidationError:
        return Letter("", ())


class Lookups:
    def __init__(self, core: Core) -> None:
        self._core = core

    def _rows(self, query: Executable, **values: object) -> Sequence[Row[Any]]:
        with self._core.db.read() as connection:
            return connection.execute(query, values).all()

    def _sent(self, query: Executable, **values: object) -> list[Sent]:
        rows = self._rows(query, **values)
        return [Sent(row.id, row.address, row.token or "", _letter(row.letter)) for row in rows]

    def by_token(self, tokens: Sequence[str]) -> list[Sent]:
        found = {sent.token: sent for sent in self._sent(_BY_TOKEN, tokens=tokens[:_MOST_TOKENS])} if tokens else {}
        return [found[token] for token in tokens if token in found]

    def latest(self, address: str, count: int) -> list[Sent]:
        return self._sent(_LATEST, address=address, count=count)

    def is_player(self, address: str) -> bool:
        return bool(self._rows(_CONTACT, address=address))

    def is_joining(self, address: str) -> bool:
        return bool(self._rows(_JOINING, address=address))

    def habits(self, address: str) -> str:
        return next((row.habits for row in self._rows(_CONTACT, address=address)), "")

    @staticmethod
    def contact(work: Work, address: str) -> Contact | None:
        """A copy of a contact, found without loading its player."""
        row = work.connection.execute(_CONTACT, {"address": address}).first()
        return Contact(*row) if row else None
