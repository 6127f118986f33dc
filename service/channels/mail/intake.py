"""The one door for mail, whether it comes by IMAP, SMTP or a webhook."""

from service import limits
from service.channels.base import Desk
from service.channels.mail import reading


def hand_in(desk: Desk, raw: bytes, recipient: str = "", null_sender: bool = False) -> None:
    """Store a mail if it concerns us. Of one that is too large, enough is kept to tell its sender so."""
    raw = raw[: limits.MAIL_BYTES + 1]
    if reading.concerns_us(raw, recipient, desk.records):
        desk.receive(reading.arrival(raw, recipient, null_sender))
