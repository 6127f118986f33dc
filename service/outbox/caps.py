"""The daily caps on paid segments. A text is charged when it is first claimed, so a crash cannot charge it twice."""

import logging
from collections import Counter
from collections.abc import Sequence

from service.settings import variable
from service.store import counters, outbox
from service.store.outbox import LETTER, Failure, OutboxEntry
from service.store.work import Work
from templates.letter import Block, Letter
from templates.wording import phrase

log = logging.getLogger(__name__)

_COUNTER = "segments"
_EVERYONE = ""


class NotSent(Exception):
    """Why a message is dropped."""

    def __init__(self, failure: Failure, why: str) -> None:
        super().__init__(why)
        self.failure = failure


def spent_today(work: Work) -> int:
    return counters.total(work, _COUNTER, _EVERYONE)


class Caps:
    """Today's segments, for each of these messages' addresses and in all."""

    def __init__(self, work: Work, entries: Sequence[OutboxEntry]) -> None:
        self._work = work
        self._before = counters.totals(work, _COUNTER, [_EVERYONE, *(entry.address for entry in entries)])
        self._spent = Counter[str]()

    def _left(self, subject: str, cap: int) -> int:
        return cap - self._before[subject] - self._spent[subject]

    def charge(self, entry: OutboxEntry) -> str:
        """The letter to send. An address's last segment of the day is kept for telling it so. Raises `NotSent`."""
        if entry.attempts:
            return entry.letter
        settings = self._work.settings
        left = self._left(entry.address, settings.sms_player_cap)
        if left <= 0:
            raise NotSent(Failure.PLAYER_CAP, f"the player has had the day's {variable('sms_player_cap')} segments")
        is_last = entry.segments >= left
        cost = 1 if is_last else entry.segments
        if cost > self._left(_EVERYONE, settings.sms_daily_cap):
            raise NotSent(Failure.DAILY_CAP, f"the day's {variable('sms_daily_cap')} segments are used up")
        self._spent[_EVERYONE] += cost
        self._spent[entry.address] += left if is_last else cost
        return self._replace_with_notice(entry) if is_last else entry.letter

    def _replace_with_notice(self, entry: OutboxEntry) -> str:
        log.warning("player %s has reached the day's %s", entry.player_id, variable("sms_player_cap"))
        notice = LETTER.dump_json(Letter("", (Block("text", phrase("trouble.capped")),))).decode()
        outbox.replace_letter(self._work, entry.id, notice, segments=1)
        return notice

    def save(self) -> None:
        counters.add(self._work, _COUNTER, self._spent)


def charge_again(work: Work, entry: OutboxEntry) -> bool:
    """Pay for another try at a text that was taken and not delivered. False if the caps have no room for it."""
    spent = counters.totals(work, _COUNTER, [_EVERYONE, entry.address])
    if spent[_EVERYONE] + entry.segments > work.settings.sms_daily_cap:
        return False
    if spent[entry.address] + entry.segments >= work.settings.sms_player_cap:
        return False
    counters.add(work, _COUNTER, dict.fromkeys(spent, entry.segments))
    return True
