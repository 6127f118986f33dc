"""Messages that anyone could have sent. Only so much is kept, so that a stranger or a forger cannot fill the disk."""

from service import limits
from service.store import counters, inbox
from service.store.work import Work

KILOBYTES_A_DAY = 2 * limits.MAIL_BYTES // 1000
"""For the whole service."""
_OPENING = 200_000
"""A mail's words come before its attachments, so this much of it holds them."""


def charge(work: Work, message_id: int, raw: bytes, *, held: bool = False) -> bool:
    """Charge it to the day's allowance. Past that it is erased, or if it is held, cut short. True if it fitted."""
    size = len(raw) // 1000 + 1
    if counters.total(work, "unproven") + size <= KILOBYTES_A_DAY:
        counters.add(work, "unproven", {"": size})
        return True
    if held:
        inbox.cut_short(work, message_id, raw[:_OPENING])
    else:
        inbox.erase(work, message_id)
    return False
