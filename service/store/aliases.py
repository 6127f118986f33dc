"""The addresses from which a player writes: their own, other spellings of it, and confirmed aliases."""

from typing import NamedTuple

from sqlalchemy import bindparam, delete, func, select

from service import addresses
from service.channels.base import Address
from service.store.records import Player
from service.store.statements import upsert
from service.store.tables import aliases, contacts, players
from service.store.work import Work

_OWN = select(contacts.c.address).where(contacts.c.channel == bindparam("channel")).order_by(contacts.c.player_id)
_OF_PLAYER = _OWN.where(contacts.c.player_id == bindparam("player"))
_BY_STEM = _OWN.where(func.replace(contacts.c.address, ".", "").startswith(bindparam("stem")))
_BY_ALIAS = _OWN.join(aliases, aliases.c.player_id == contacts.c.player_id).where(
    contacts.c.confirmed, aliases.c.channel == contacts.c.channel, aliases.c.address == bindparam("address")
)
_WRITER = (
    select(contacts.c.habits, players.c.setup.is_not(None))
    .join_from(contacts, players)
    .where(contacts.c.channel == bindparam("channel"), contacts.c.address == bindparam("address"))
)
_ADD = upsert(aliases, lambda insert: insert.on_conflict_do_nothing())


class Writer(NamedTuple):
    habits: str
    is_joining: bool


def writer(work: Work, at: Address) -> Writer | None:
    """What reading a message needs to know of a player's own address."""
    row = work.connection.execute(_WRITER, at._asdict()).first()
    return Writer(*row) if row else None


def written_for(work: Work, sender: Address) -> list[str]:
    """Every player's address for which this sender may write, the closest first."""
    mailbox = addresses.mailbox(sender.address)
    stem = mailbox.partition("@")[0].replace(".", "")
    alike = work.connection.scalars(_BY_STEM, {"channel": sender.channel, "stem": stem}) if stem else ()
    spelled = [address for address in alike if addresses.mailbox(address) == mailbox]
    spelled.sort(key=lambda address: address != sender.address)
    return [*spelled, *work.connection.scalars(_BY_ALIAS, sender._asdict())]


def addresses_of(work: Work, player_id: int, channel: str) -> list[str]:
    return list(work.connection.scalars(_OF_PLAYER, {"channel": channel, "player": player_id}))


def add(work: Work, player: Player, alias: Address) -> None:
    work.connection.execute(_ADD(work.connection), alias._asdict() | {"player_id": player.id})


def forget(work: Work, player: Player) -> None:
    work.connection.execute(delete(aliases).where(aliases.c.player_id == player.id))
