"""A unit of work: what one transaction has loaded, and at its end the writing of what changed.

Writes are gathered by table, so a batch of players costs no more statements than one does.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Connection, Executable, Table, bindparam, delete, insert, select, update

from engine.chance import Chance
from engine.diary import Diary, Page
from service.games import GAMES, Game
from service.settings import Settings
from service.store.records import Contact, Notebook, Player
from service.store.statements import overwrite
from service.store.tables import contacts, diaries, outbox, pages, players

PAGE = TypeAdapter(Page)


class _Shape:
    """How one kind of record maps to its table."""

    def __init__(self, table: Table, *, but: str = "") -> None:
        self.columns = [column for column in table.columns if column.name != but]
        key, *self.rest = (column.name for column in self.columns)
        self.values = attrgetter(key, *self.rest)
        self.update = update(table).where(table.c[key] == bindparam("key"))

    def changes(self, values: tuple[Any, ...]) -> dict[str, Any]:
        return dict(zip(("key", *self.rest), values, strict=True))


_PLAYER, _CONTACT, _NOTEBOOK = _Shape(players), _Shape(contacts), _Shape(diaries, but="state")
_CONTACT_AT = len(_PLAYER.columns)
_NOTEBOOK_AT = _CONTACT_AT + len(_CONTACT.columns)

_NOTEBOOKS = select(*_NOTEBOOK.columns, diaries.c.state).order_by(diaries.c.id)
_WHOLE_PLAYERS = select(*_PLAYER.columns, *_CONTACT.columns, *_NOTEBOOK.columns, diaries.c.state).select_from(
    players.outerjoin(contacts).outerjoin(diaries, diaries.c.id == players.c.diary_id)
)
_OWNERS = select(contacts.c.player_id).where(contacts.c.address.in_(bindparam("addresses", expanding=True)))
_BY_ID = players.c.id.in_(bindparam("ids", expanding=True))
_BY_ADDRESS = players.c.id.in_(_OWNERS.correlate(None))
_LOCK = select(players.c.id).order_by(players.c.id).with_for_update()
_FIND_BY_ID = _LOCK.where(_BY_ID), _WHOLE_PLAYERS.where(_BY_ID)
_FIND_BY_ADDRESS = _LOCK.where(_BY_ADDRESS), _WHOLE_PLAYERS.where(_BY_ADDRESS)
_KEEP_PAGE = overwrite(pages)
_POST = insert(outbox)


class Work:
    def __init__(self, connection: Connection, now: float, settings: Settings, chance: Chance, writing: bool) -> None:
        self.connection, self.now, self.settings, self.chance = connection, now, settings, chance
        self.letters: list[dict[str, Any]] = []
        """Outbox rows to be written."""
        self.wakes: set[str] = set()
        """Who has work once this commits: a channel's sender, "inbox", or "scrub" when a player has been erased."""
        # SQLite's writer has the whole database to itself.
        self.locking = writing and connection.dialect.name != "sqlite"
        self._players: dict[int, Player] = {}
        self._owners: dict[str, Player] = {}
        self._notebooks: dict[int, Notebook] = {}
        self._stored: dict[Player | Contact | Notebook, tuple[Any, ...]] = {}
        self._stored_diaries: dict[int, Diary[Any]] = {}

    def players(self, ids: Sequence[int]) -> list[Player]:
        """These players, in this order, with their addresses and present diaries. They stay locked until the commit."""
        if missing := [player_id for player_id in ids if player_id not in self._players]:
            self._load(_FIND_BY_ID, {"ids": missing})
        return [self._players[player_id] for player_id in ids if player_id in self._players]

    def player(self, player_id: int) -> Player | None:
        return next(iter(self.players([player_id])), None)

    def player_at(self, address: str) -> Player | None:
        if address not in self._owners:
            self.load_players_at([address])
        return self._owners.get(address)

    def load_players_at(self, addresses: Sequence[str]) -> None:
        self._load(_FIND_BY_ADDRESS, {"addresses": addresses})

    def _load(self, find: tuple[Executable, Executable], values: dict[str, Any]) -> None:
        lock, load = find
        if self.locking:
            # On its own: a join that waited for the lock would return the other tables as they were before.
            self.connection.execute(lock, values)
        rows = self.connection.execute(load, values).all()
        known = set(self._players)
        for row in rows:
            if row[0] in known:
                continue
            if not (player := self._players.get(row[0])):
                player = self._players[row[0]] = Player(*row[:_CONTACT_AT])
                self._stored[player] = row[:_CONTACT_AT]
                player.notebook = self._notebook(row[_NOTEBOOK_AT:]) if row[_NOTEBOOK_AT] else None
            if row[_CONTACT_AT]:
                player.contacts.append(contact := Contact(*row[_CONTACT_AT:_NOTEBOOK_AT]))
                self._stored[contact], self._owners[contact.address] = row[_CONTACT_AT:_NOTEBOOK_AT], player

    def _notebook(self, row: Sequence[Any]) -> Notebook:
        if not (notebook := self._notebooks.get(row[0])):
            values: tuple[Any, ...] = (*row[:-1], GAMES[row[2]].codec.validate_json(row[-1]))
            notebook = self._notebooks[row[0]] = Notebook(*values)
            self._stored[notebook], self._stored_diaries[notebook.id] = values[:-1], notebook.diary
        return notebook

    def notebooks(self, player: Player) -> list[Notebook]:
        """All of a player's diaries, inherited ones too, oldest first."""
        return list(map(self._notebook, self.connection.execute(_NOTEBOOKS.where(diaries.c.player_id == player.id))))

    def notebook(self, player: Player, diary_id: int) -> Notebook | None:
        if player.diary_id == diary_id:
            return player.notebook
        return next((notebook for notebook in self.notebooks(player) if notebook.id == diary_id), None)

    def add_player(self, zone: str, minute: int) -> Player:
        player = Player(0, zone, minute, self.now)
        values = {column.name: getattr(player, column.name) for column in _PLAYER.columns[1:]}
        player.id = self.connection.execute(insert(players).returning(players.c.id), values).scalar_one()
        self._players[player.id], self._stored[player] = player, _PLAYER.values(player)
        return player

    def add_contact(self, player: Player, contact: Contact) -> None:
        contact.player_id = player.id
        self.connection.execute(insert(contacts), {c.name: getattr(contact, c.name) for c in _CONTACT.columns})
        player.contacts.append(contact)
        self._stored[contact], self._owners[contact.address] = _CONTACT.values(contact), player

    def remove_contact(self, player: Player, contact: Contact) -> None:
        self.connection.execute(delete(contacts).where(contacts.c.address == contact.address))
        player.contacts.remove(contact)
        del self._stored[contact], self._owners[contact.address]

    def add_notebook(self, player: Player, game: Game, diary: Diary[Any]) -> Notebook:
        values = {"player_id": player.id, "rulebook": game.key, "book_owed": False, "passed": False}
        added = insert(diaries).returning(*_NOTEBOOK.columns, diaries.c.state)
        state = game.codec.dump_json(diary).decode()
        return self._notebook(self.connection.execute(added, values | {"state": state}).one())

    def remove_player(self, player: Player) -> None:
        """Their contacts, diaries, codes and seats go with them."""
        self.flush()
        self.connection.execute(delete(players).where(players.c.id == player.id))
        del self._players[player.id]
        self._owners = {address: owner for address, owner in self._owners.items() if owner is not player}
        self._notebooks = {key: book for key, book in self._notebooks.items() if book.player_id != player.id}

    def flush(self) -> None:
        """Write what has changed. It happens before the commit, and before a query that must see it."""
        people = self._players.values()
        self._write_changes(_PLAYER, people)
        self._write_changes(_CONTACT, (contact for player in people for contact in player.contacts))
        states, leaves = [], []
        for notebook in self._notebooks.values():
            values = _NOTEBOOK.values(notebook)
            if notebook.diary is not self._stored_diaries[notebook.id] or values != self._stored[notebook]:
                state = notebook.game.codec.dump_json(notebook.diary).decode()
                states.append(_NOTEBOOK.changes(values) | {"state": state})
                self._stored[notebook], self._stored_diaries[notebook.id] = values, notebook.diary
            for page in notebook.changed_pages.values():
                data = PAGE.dump_json(page).decode()
                leaves.append({"diary_id": notebook.id, "number": page.number, "date": page.date, "data": data})
            notebook.changed_pages.clear()
        self._write(_NOTEBOOK.update, states)
        self._write(_KEEP_PAGE(self.connection), leaves)
        self._write(_POST, self.letters)
        self.letters = []

    def _write_changes(self, shape: _Shape, records: Iterable[Player | Contact]) -> None:
        """Only the columns that changed. In a burst those are the same few for everyone, so they share a statement."""
        alike = defaultdict(list)
        for record in records:
            if (values := shape.values(record)) != (stored := self._stored[record]):
                self._stored[record] = values
                changes = {
                    name: new for name, new, old in zip(shape.rest, values[1:], stored[1:], strict=True) if new != old
                }
                alike[tuple(changes)].append(changes | {"key": values[0]})
        for rows in alike.values():
            self._write(shape.update, rows)

    def _write(self, statement: Executable, rows: list[dict[str, Any]]) -> None:
        if rows:
            self.connection.execute(statement, rows)
