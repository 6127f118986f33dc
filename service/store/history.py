"""What a page's story used to say, and the messages that changed it."""

from dataclasses import dataclass

from sqlalchemy import or_, select

from service.channels.base import Arrival
from service.store.records import Notebook
from service.store.tables import inbox, passages
from service.store.work import Work


@dataclass(frozen=True, slots=True)
class Change:
    """What one message did to a page."""

    message_id: int
    channel: str
    at: float
    added: str
    struck: bool


def changes(work: Work, notebook: Notebook, number: int) -> list[Change]:
    """Newest first."""
    found = select(passages).where(passages.c.diary_id == notebook.id, passages.c.number == number)
    rows = work.connection.execute(found).all()
    added, strikers = {row.message_id: row.text for row in rows}, {row.struck_by for row in rows}
    messages = select(inbox.c.id, inbox.c.channel, inbox.c.received_at).where(
        inbox.c.id.in_({*added, *strikers} - {None}), inbox.c.player_id == notebook.player_id
    )
    return [
        Change(message_id, channel, at, added.get(message_id, ""), message_id in strikers)
        for message_id, channel, at in work.connection.execute(messages.order_by(inbox.c.id.desc()))
    ]


def story_after(work: Work, notebook: Notebook, number: int, message_id: int) -> str:
    standing = select(passages.c.text).where(
        passages.c.diary_id == notebook.id,
        passages.c.number == number,
        passages.c.message_id <= message_id,
        or_(passages.c.struck_by.is_(None), passages.c.struck_by > message_id),
    )
    return "\n\n".join(work.connection.scalars(standing.order_by(passages.c.id)))


def arrival(work: Work, change: Change) -> Arrival:
    row = work.connection.execute(select(inbox).where(inbox.c.id == change.message_id)).one()
    return Arrival(row.channel, row.key, row.sender, row.raw, row.recipient)


def state_of(work: Work, channel: str, key: str) -> str | None:
    """What became of a message; None if it has never come."""
    found = select(inbox.c.state).where(inbox.c.channel == channel, inbox.c.key == key)
    return work.connection.execute(found).scalar()
