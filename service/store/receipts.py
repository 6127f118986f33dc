"""What a player's latest web forms were answered."""

from sqlalchemy import delete, insert, select

from service.store.records import Player
from service.store.tables import receipts
from service.store.work import Work

_KEPT_FOR_A_PLAYER = 30


def add(work: Work, player: Player, key: str, data: str) -> None:
    theirs = receipts.c.player_id == player.id
    latest = select(receipts.c.key).where(theirs).order_by(receipts.c.written_at.desc()).limit(_KEPT_FOR_A_PLAYER - 1)
    work.connection.execute(delete(receipts).where(theirs, receipts.c.key.not_in(latest)))
    work.connection.execute(
        insert(receipts), {"key": key, "player_id": player.id, "written_at": work.now, "data": data}
    )


def get(work: Work, player: Player, key: str) -> str | None:
    found = select(receipts.c.data).where(receipts.c.key == key, receipts.c.player_id == player.id)
    return work.connection.execute(found).scalar()


def sweep(work: Work, before: float) -> None:
    work.connection.execute(delete(receipts).where(receipts.c.written_at < before))
