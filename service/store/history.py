"""What a page's story used to say, and the messages that changed it."""

from dataclasses import dataclass

from sqlalchemy import or_, select

from service.store import inbox
from service.store.records import Notebook
from service.store.tables import PASSAGE_ORDER, passages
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
    added = {row.message_id: row.text for row in rows}
    strikers = {row.struck_by for row in rows}
    messages = inbox.among(work, notebook.player_id, {*added, *strikers} - {None})
    return [Change(one.id, one.channel, one.received_at, added.get(one.id, ""), one.id in strikers) for one in messages]


def story_after(work: Work, notebook: Notebook, number: int, message_id: int) -> str:
    standing = select(passages.c.text).where(
        passages.c.diary_id == notebook.id,
        passages.c.number == number,
        passages.c.message_id <= message_id,
        or_(passages.c.struck_by.is_(None), passages.c.struck_by > message_id),
    )
    return "\n\n".join(work.connection.scalars(standing.order_by(PASSAGE_ORDER)))
