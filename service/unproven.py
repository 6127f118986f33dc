"""Mail that anyone could have sent. Only so much of it is kept, so that a stranger or a forger cannot fill the disk."""

import re
from dataclasses import replace

from sqlalchemy import update

from service import limits
from service.channels import registry
from service.channels.base import Arrival, Incoming, Records, Unreadable
from service.commands.addresses import ERASED
from service.store import counters
from service.store.tables import inbox
from service.store.work import Work

KILOBYTES_A_DAY = 2 * limits.MAIL_BYTES // 1000
"""For the whole service."""
_OPENING = 200_000
"""A mail's words come before its attachments, so this much of it holds them."""


def is_proven(arrival: Arrival, records: Records) -> bool:
    """Whether a message that cannot be read whole is its sender's own. A mail's headers are enough to tell."""
    if arrival.channel != "email":
        return True
    headers = re.split(rb"\r?\n\r?\n", arrival.raw[:_OPENING], maxsplit=1)[0]
    try:
        reading = registry.CHANNELS["email"].read(replace(arrival, raw=headers), records)
    except Unreadable as error:
        return error.answers is not None and error.answers.to == arrival.sender
    return isinstance(reading, Incoming) and reading.proven


def ration(work: Work, message_id: int, raw: bytes, *, held: bool = False) -> bool:
    """Charge a mail to the day's allowance. Past that it is erased, or if it is held, cut short. True if it fitted."""
    size = len(raw) // 1000 + 1
    if fits := counters.totals(work, "unproven", [""])[""] + size <= KILOBYTES_A_DAY:
        counters.add(work, "unproven", {"": size})
    else:
        left = {"raw": raw[:_OPENING]} if held else ERASED
        work.connection.execute(update(inbox).where(inbox.c.id == message_id).values(left))
    return fits
