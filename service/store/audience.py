"""Who can be written to, and where. Nothing here locks a player or opens a diary."""

from collections.abc import Collection, Iterator
from itertools import groupby

from sqlalchemy import exists, func, select

from service.store.records import Contact, Player
from service.store.tables import contacts, players
from service.store.work import Work

_WITH_CONTACTS = select(players, contacts).join_from(players, contacts).order_by(players.c.id, contacts.c.channel)


def copies(work: Work, ids: Collection[int] | None = None) -> Iterator[Player]:
    """These players, or all. They have no `notebook`, and changes to them are not written."""
    found = _WITH_CONTACTS if ids is None else _WITH_CONTACTS.where(players.c.id.in_(ids))
    split = len(players.columns)
    player_names = players.columns.keys()
    contact_names = contacts.columns.keys()
    for values, rows in groupby(work.connection.execute(found).all(), lambda row: row[:split]):
        player = Player(**dict(zip(player_names, values, strict=True)))
        player.contacts = [Contact(**dict(zip(contact_names, row[split:], strict=True))) for row in rows]
        yield player


def count_prompted(work: Work, channels: Collection[str]) -> int:
    """The addresses on these channels that are in some `Player.prompted_at`, less those of players at rest."""
    other = contacts.alias()
    chose_another = exists().where(
        other.c.player_id == players.c.id,
        other.c.confirmed,
        other.c.stopped.is_(None),
        players.c.via.contains(other.c.channel),
    )
    found = select(func.count()).select_from(contacts.join(players))
    found = found.where(
        contacts.c.channel.in_(channels),
        contacts.c.confirmed,
        contacts.c.stopped.is_(None),
        players.c.paused.is_(None),
        players.c.blocked_at.is_(None),
        players.c.via.contains(contacts.c.channel) | ~chose_another,
    )
    return work.connection.execute(found).scalar_one()
