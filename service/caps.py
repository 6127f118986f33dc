"""The daily caps on SMS segments. A text is charged when it is first claimed, so a crash cannot charge it twice."""

import logging
from collections import Counter
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Row, update

from service import post
from service.settings import variable
from service.store import counters
from service.store.tables import outbox
from service.store.work import Work
from templates.letter import Block, Letter
from templates.wording import phrase

log = logging.getLogger(__name__)


class Dropped(Exception):
    """Why a message will not be sent."""


class Caps:
    """Today's segments, for each phone and in all."""

    def __init__(self, work: Work, rows: Sequence[Row[Any]]) -> None:
        self._work, self._spent = work, Counter[str]()
        self._before = counters.totals(work, "segments", ["", *(row.address for row in rows)]) if rows else {}

    def _left(self, subject: str, cap: int) -> int:
        return cap - self._before[subject] - self._spent[subject]

    def charge(self, row: Row[Any]) -> str:
        """The letter to send. A phone's last segment of the day is kept for telling it so."""
        if row.attempts:
            return str(row.letter)
        settings, letter, cost = self._work.settings, row.letter, row.segments
        left = self._left(row.address, settings.sms_player_cap)
        if left <= 0:
            raise Dropped(f"the player has had the day's {variable('sms_player_cap')} segments")
        if is_last := cost >= left:
            letter, cost = post.LETTER.dump_json(Letter("", (Block("text", phrase("trouble.capped")),))).decode(), 1
        if cost > self._left("", settings.sms_daily_cap):
            raise Dropped(f"the day's {variable('sms_daily_cap')} segments are used up")
        if is_last:
            log.warning("player %s has reached the day's %s", row.player_id, variable("sms_player_cap"))
            self._work.connection.execute(update(outbox).where(outbox.c.id == row.id).values(letter=letter, segments=1))
        self._spent[""] += cost
        self._spent[row.address] += left if is_last else cost
        return str(letter)

    def save(self) -> None:
        counters.add(self._work, "segments", self._spent)


def charge_again(work: Work, row: Row[Any]) -> bool:
    """Pay for another try at a text that Twilio took and could not deliver. False if the caps have no room for it."""
    spent, settings = counters.totals(work, "segments", ["", row.address]), work.settings
    if (
        spent[""] + row.segments > settings.sms_daily_cap
        or spent[row.address] + row.segments >= settings.sms_player_cap
    ):
        return False
    counters.add(work, "segments", dict.fromkeys(spent, row.segments))
    return True
