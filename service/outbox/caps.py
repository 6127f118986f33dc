"""The daily caps on paid segments. A text is charged when it is first claimed, so a crash cannot charge it twice.

No cap is ever passed. Within each, a segment for every phone is kept for telling it that the cap has been reached.
"""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from service.channels.registry import CHANNELS
from service.settings import variable
from service.store import audience, counters, outbox
from service.store.outbox import Failure, LetterKind, OutboxEntry
from service.store.records import Contact
from service.store.work import Work

SEGMENTS_A_DAY = 5
"""What one phone needs of the cap: four for a prompt and its receipt, and the one that is kept."""
_SHORT_TEXT = 3
"""Segments enough for a sentence and a link."""
_COUNTER = "segments"
_EVERYONE = ""
_NOTICES = "notices"


def spent_today(work: Work) -> int:
    return counters.total(work, _COUNTER, _EVERYONE)


def _phones(work: Work) -> int:
    return audience.count_prompted(work, [key for key, channel in CHANNELS.items() if channel.metered])


def shortfall(work: Work) -> str | None:
    """A warning for the operator, if an ordinary day's play would reach the service's cap."""
    if not any(channel.metered and channel.is_configured(work.settings) for channel in CHANNELS.values()):
        return None
    phones = _phones(work)
    needed = phones * SEGMENTS_A_DAY
    if needed <= work.settings.sms_daily_cap:
        return None
    return (
        f"The players by text ({phones:,}) need about {needed:,} segments a day, and {variable('sms_daily_cap')} is "
        f"{work.settings.sms_daily_cap:,}. Raise it, or some will go without their prompts."
    )


class Caps:
    """Today's segments, for each of these addresses and in all."""

    def __init__(self, work: Work, addresses: Iterable[str] = ()) -> None:
        self._work = work
        self._before = counters.totals(work, _COUNTER, [_EVERYONE, _NOTICES, *addresses])
        self._spent = Counter[str]()

    def _total(self, subject: str) -> int:
        return self._before[subject] + self._spent[subject]

    @cached_property
    def _kept_for_notices(self) -> int:
        return min(_phones(self._work), self._work.settings.sms_daily_cap // 2)

    def left(self) -> int:
        """Of the service's cap, for anything but notices."""
        still_kept = max(self._kept_for_notices - self._total(_NOTICES), 0)
        return max(self._work.settings.sms_daily_cap - self._total(_EVERYONE) - still_kept, 0)

    def in_the_way(self, address: str, segments: int, *, is_notice: bool = False, ahead: int = 0) -> Failure | None:
        """The cap that has no room for a text, once `ahead` segments have gone to others."""
        settings = self._work.settings
        if self._total(address) + segments + (not is_notice) > settings.sms_player_cap:
            return Failure.PLAYER_CAP
        wanted = segments + ahead
        after = self._total(_EVERYONE) + wanted
        # Until half is spent the phones need not be counted, which is slow when they are many.
        may_use_kept = not is_notice and after > settings.sms_daily_cap // 2
        if after > settings.sms_daily_cap or (may_use_kept and wanted > self.left()):
            return Failure.DAILY_CAP
        return None

    def charge(self, entry: OutboxEntry) -> Failure | None:
        """Pay for a text, or give the cap that has no room for it."""
        is_notice = entry.kind is LetterKind.CAPPED
        if cap := self.in_the_way(entry.address, entry.segments, is_notice=is_notice):
            return cap
        for subject in (_EVERYONE, entry.address, *([_NOTICES] if is_notice else [])):
            self._spent[subject] += entry.segments
        return None

    def save(self) -> None:
        counters.add(self._work, _COUNTER, self._spent)


def is_paid_for(entry: OutboxEntry) -> bool:
    """A text that the provider took, and then failed through the operator's fault, has used up its payment."""
    return bool(entry.attempts) and not (entry.failure is Failure.SETTINGS and entry.provider_id)


def charge_again(work: Work, entry: OutboxEntry) -> bool:
    """Pay for another try at a text that was taken and not delivered. False if the caps have no room for it."""
    caps = Caps(work, [entry.address])
    if caps.charge(entry):
        return False
    caps.save()
    return True


def has_room(work: Work, to: Contact) -> bool:
    """Whether a short answer that was written now would be within the caps, after those that are waiting."""
    if not to.medium.metered:
        return True
    theirs, others = outbox.unpaid_urgent_segments(work, to.at)
    return not Caps(work, [to.address]).in_the_way(to.address, theirs + _SHORT_TEXT, ahead=others)
