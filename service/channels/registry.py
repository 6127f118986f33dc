"""The channels on offer. A new one is a package and a line here."""

from collections.abc import Callable
from dataclasses import dataclass

from service.channels.base import Arrival, File, Incoming, Reading, Records, Sender
from service.channels.mail import reading as mail
from service.channels.mail.smtp import SmtpSender
from service.channels.sms import media
from service.channels.sms import reading as sms
from service.channels.sms.sender import TwilioSender
from service.settings import Settings

LOST_FILE = File("", "application/octet-stream", b"")
"""Stands for an attachment that could not be fetched, so that the player is told that it was left out."""


@dataclass(frozen=True)
class Channel:
    read: Callable[[Arrival, Records], Reading]
    sender: Callable[[Settings], Sender | None] = lambda settings: None
    """Its way out, if the settings give it one."""
    per_second: Callable[[Settings], float] = lambda settings: 1
    fetch: Callable[[Settings, Arrival], tuple[File, ...]] | None = None
    """Gets the files of an arrival that only points to them."""


CHANNELS = {
    "sms": Channel(
        sms.read, lambda s: TwilioSender(s) if s.sms_from else None, lambda s: s.sms_per_second, media.fetch
    ),
    "email": Channel(mail.read, lambda s: SmtpSender(s) if s.smtp_url else None, lambda s: s.mail_per_second),
    "terminal": Channel(lambda arrival, records: Incoming(arrival.raw.decode())),
}
