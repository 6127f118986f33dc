"""A unit of work: what one transaction has loaded, and at its end the writing of what changed.

Writes are gathered by table, so a batch of players costs no more statements than one does.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from pydantic import TypeAdapter
from sqlalchemy import Column, Connection, Executable, Table, bindparam, delete, insert, select, update

from engine.chance import Chance
from engine.diary import Diary, Page
from service.channels.base import Address
from service.settings import Settings
from service.store.records import Contact, Notebook, Player, game_of
from service.store.statements import field_names, overwrite
from service.store.tables import contacts, diaries, pages, players

if TYPE_CHECKING:
    from service.games import Game

PAGE = TypeAdapter(Page)

Values = dict[str, Any]
"""A row's columns, by name."""
Record = Player | Contact | Notebook


class _Mapping:
    """How one kind of record maps to its table. A field and its column have the same name."""

    def __init__(self, table: Table, *, but: str = "") -> None:
        self.columns: list[Column[Any]] = [column for column in table.columns if column.name != but]
        self.names = field_names(column.name for column in self.columns)
        self._fields = attrgetter(*self.names)
        self._key_names = [column.name for column in table.primary_key]
        self.update = update(table).where(*(table.c[name] == bindparam(f"key_{name}") for name in self._key_names))

    def take(self, row: Iterator[Any]) -> Values:
        """Its columns, from the front of what is left of a joined row."""
        return dict(zip(self.names, row, strict=False))

    def values(self, record: Record) -> Values:
        return dict(zip(self.names, self._fields(record), strict=True))

    def key(self, values: Values) -> Values:
        return {f"key_{name}": values[name] for name in self._key_names}


_PLAYER = _Mapping(players)
_CONTACT = _Mapping(contacts)
_NOTEBOOK = _Mapping(diaries, but="state")

_NOTEBOOKS = (
    select(*_NOTEBOOK.columns, diaries.c.state).where(diaries.c.player_id == bindparam("player")).order_by(diaries.c.id)
)
_WHOLE_PLAYERS = select(*_PLAYER.columns, *_CONTACT.columns, *_NOTEBOOK.columns, diaries.c.state).select_from(
    players.outerjoin(contacts).outerjoin(diaries, diaries.c.id == players.c.diary_id)
)
_OWNERS = select(contacts.c.player_id).where(
    contacts.c.channel == bindparam("channel"), contacts.c.address.in_(bindparam("addresses", expanding=True))
)
_BY_ID = players.c.id.in_(bindparam("ids", expanding=True))
_BY_ADDRESS = players.c.id.in_(_OWNERS.correlate(None))
_LOCK = select(players.c.id).order_by(players.c.id).with_for_update()
_FIND_BY_ID = _LOCK.where(_BY_ID), _WHOLE_PLAYERS.where(_BY_ID)
_FIND_BY_ADDRESS = _LOCK.where(_BY_ADDRESS), _WHOLE_PLAYERS.where(_BY_ADDRESS)
_KEEP_PAGE = overwrite(pages)


class Work:
    def __init__(
        self, connection: Connection, now: float, settings: Settings, chance: Chance, writing: bool, secret: str = ""
    ) -> None:
        self.connection = connection
        self.now = now
        self.settings = settings
        self.chance = chance
        self.secret = secret
        self.by_clock = False
        """Nobody is waiting for its letters, so none is texted at night."""
        self.wakes: set[str] = set()
        """Who has work once this commits: a channel's sender, "inbox", or "scrub" when a player has been erased."""
        self.unseen_letters: dict[int, Sequence[Any]] = {}
        """By diary, as `sightings` has read them."""
        # SQLite's writer has the whole database to itself.
        self.locking = writing and connection.dialect.name != "sqlite"
        self._deferred: list[tuple[Executable, Values]] = []
        self._players: dict[int, Player] = {}
        self._owners: dict[Address, Player] = {}
        self._notebooks: dict[int, Notebook] = {}
        self._stored: dict[Record, Values] = {}
        self._stored_diaries: dict[int, Diary[Any]] = {}

    def players(self, ids: Sequence[int]) -> list[Player]:
        """These players, in this order, with their addresses and present diaries. They stay locked until the commit."""
        if missing := [player_id for player_id in ids if player_id not in self._players]:
            self._load(_FIND_BY_ID, {"ids": missing})
        return [self._players[player_id] for player_id in ids if player_id in self._players]

    def player(self, player_id: int) -> Player | None:
        return next(iter(self.players([player_id])), None)

    def loaded_player(self, player_id: int) -> Player | None:
        """The player, only if this work has them already."""
        return self._players.get(player_id)

    def loaded_player_at(self, at: Address) -> Player | None:
        return self._owners.get(at)

    def player_without_diary(self, player_id: int) -> Player | None:
        """For the operator, since a diary may be the very thing that is broken. Its `notebook` is None."""
        self._load(_FIND_BY_ID, {"ids": [player_id]}, with_diaries=False)
        return self._players.get(player_id)

    def player_at(self, at: Address) -> Player | None:
        if at not in self._owners:
            self.load_players_at([at])
        return self._owners.get(at)

    def load_players_at(self, addresses: Sequence[Address]) -> None:
        for channel in {at.channel for at in addresses}:
            on_channel = [at.address for at in addresses if at.channel == channel]
            self._load(_FIND_BY_ADDRESS, {"channel": channel, "addresses": on_channel})

    def _load(self, find: tuple[Executable, Executable], values: Values, *, with_diaries: bool = True) -> None:
        lock, load = find
        if self.locking:
            # On its own: a join that waited for the lock would return the other tables as they were before.
            self.connection.execute(lock, values)
        known = set(self._players)
        for row in map(iter, self.connection.execute(load, values).all()):
            of_player = _PLAYER.take(row)
            of_contact = _CONTACT.take(row)
            if of_player["id"] in known:
                continue
            if not (player := self._players.get(of_player["id"])):
                player = Player(**of_player)
                player.notebook = self._notebook(row) if player.diary_id and with_diaries else None
                self._players[player.id] = player
                self._stored[player] = of_player
            if of_contact["address"]:
                self._attach(player, Contact(**of_contact), of_contact)

    def _attach(self, player: Player, contact: Contact, stored: Values) -> None:
        player.contacts.append(contact)
        self._stored[contact] = stored
        self._owners[contact.at] = player

    def _notebook(self, row: Iterator[Any]) -> Notebook:
        values = _NOTEBOOK.take(row)
        if not (notebook := self._notebooks.get(values["id"])):
            notebook = Notebook(**values, diary=game_of(values["rulebook"]).codec.validate_json(next(row)))
            self._notebooks[notebook.id] = notebook
            self._stored[notebook] = values
            self._stored_diaries[notebook.id] = notebook.diary
        return notebook

    def notebooks(self, player: Player) -> list[Notebook]:
        """All of a player's diaries, inherited ones too, oldest first."""
        rows = self.connection.execute(_NOTEBOOKS, {"player": player.id})
        return [self._notebook(iter(row)) for row in rows]

    def notebook(self, player: Player, diary_id: int) -> Notebook | None:
        if player.diary_id == diary_id:
            return player.notebook
        return next((notebook for notebook in self.notebooks(player) if notebook.id == diary_id), None)

    def add_player(self, zone: str, minute: int) -> Player:
        player = Player(0, zone, minute, self.now)
        values = _PLAYER.values(player)
        del values["id"]
        player.id = self.connection.execute(insert(players).returning(players.c.id), values).scalar_one()
        self._players[player.id] = player
        self._stored[player] = _PLAYER.values(player)
        return player

    def add_contact(self, player: Player, contact: Contact) -> None:
        contact.player_id = player.id
        values = _CONTACT.values(contact)
        self.connection.execute(insert(contacts), values)
        self._attach(player, contact, values)

    def remove_contact(self, player: Player, contact: Contact) -> None:
        self.connection.execute(
            delete(contacts).where(contacts.c.channel == contact.channel, contacts.c.address == contact.address)
        )
        player.contacts.remove(contact)
        del self._stored[contact], self._owners[contact.at]

    def add_notebook(self, player: Player, game: "Game", diary: Diary[Any]) -> Notebook:
        values = {"player_id": player.id, "rulebook": game.key, "book_owed": False, "passed": False}
        added = insert(diaries).returning(*_NOTEBOOK.columns, diaries.c.state)
        state = game.codec.dump_json(diary).decode()
        return self._notebook(iter(self.connection.execute(added, values | {"state": state}).one()))

    def remove_player(self, player: Player) -> None:
        """Their contacts, diaries, codes and seats go with them."""
        self.flush()
        self.connection.execute(delete(players).where(players.c.id == player.id))
        del self._players[player.id]
        self._owners = {at: owner for at, owner in self._owners.items() if owner is not player}
        self._notebooks = {key: book for key, book in self._notebooks.items() if book.player_id != player.id}

    def defer(self, statement: Executable, row: Values) -> None:
        """Run a statement at the next flush, once for all the rows that it has been given."""
        self._deferred.append((statement, row))

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """If the block raises, the database and every loaded record are as they were before it."""
        before = {name: copy(value) for name, value in vars(self).items() if isinstance(value, dict | list | set)}
        records = {record: _fields(record) for record in self._stored}
        try:
            with self.connection.begin_nested():
                yield
        except Exception:
            vars(self).update(before)
            for record, fields in records.items():
                for name, value in fields.items():
                    setattr(record, name, value)
            raise

    def flush(self) -> None:
        """Write what has changed. It happens before the commit, and before a query that must see it."""
        people = self._players.values()
        self._write_changes(_PLAYER, people)
        self._write_changes(_CONTACT, (contact for player in people for contact in player.contacts))
        self._write_changes(_NOTEBOOK, self._notebooks.values())
        self._write_diaries()
        batches = defaultdict(list)
        for statement, row in self._deferred:
            batches[statement].append(row)
        self._deferred = []
        for statement, rows in batches.items():
            self.connection.execute(statement, rows)

    def _write_diaries(self) -> None:
        changed_diaries = []
        changed_pages = []
        for notebook in self._notebooks.values():
            if notebook.diary is not self._stored_diaries[notebook.id]:
                state = notebook.game.codec.dump_json(notebook.diary).decode()
                changed_diaries.append({"key_id": notebook.id, "state": state})
                self._stored_diaries[notebook.id] = notebook.diary
            for page in notebook.changed_pages.values():
                data = PAGE.dump_json(page, exclude_defaults=True).decode()
                changed_pages.append({"diary_id": notebook.id, "number": page.number, "date": page.date, "data": data})
            notebook.changed_pages.clear()
        if changed_diaries:
            self.connection.execute(_NOTEBOOK.update, changed_diaries)
        if changed_pages:
            self.connection.execute(_KEEP_PAGE(self.connection), changed_pages)

    def _write_changes(self, mapping: _Mapping, records: Iterable[Record]) -> None:
        """Only the columns that changed. In a burst those are the same few for everyone, so they share a statement."""
        alike = defaultdict(list)
        for record in records:
            values = mapping.values(record)
            stored = self._stored[record]
            if values != stored:
                changes = {name: value for name, value in values.items() if value != stored[name]}
                alike[tuple(changes)].append(changes | mapping.key(values))
                self._stored[record] = values
        for rows in alike.values():
            self.connection.execute(mapping.update, rows)


def _fields(record: Record) -> Values:
    """Its fields as they now are. A diary is frozen, so only lists and dicts need copying."""
    fields = {name: getattr(record, name) for name in record.__dataclass_fields__}
    return {name: copy(value) if isinstance(value, dict | list) else value for name, value in fields.items()}
