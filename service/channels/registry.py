"""The channels on offer. A new one is a folder and a line here."""

from service.channels.channel import Channel, LongPoller, Poller
from service.channels.local import TERMINAL, WEB
from service.channels.mail.channel import MAIL
from service.channels.sms.channel import SMS
from service.channels.telegram.channel import TELEGRAM
from service.settings import Settings

CHANNELS: dict[str, Channel] = {channel.key: channel for channel in (SMS, MAIL, TELEGRAM, WEB, TERMINAL)}


def with_providers() -> list[Channel]:
    return [channel for channel in CHANNELS.values() if channel.setting]


def configured(settings: Settings) -> list[Channel]:
    return [channel for channel in CHANNELS.values() if channel.is_configured(settings)]


def pollers(settings: Settings) -> list[Poller | LongPoller]:
    return [poller for channel in configured(settings) for poller in channel.pollers(settings)]


def is_practice(settings: Settings) -> bool:
    """With no channel set up, the service is the practice room."""
    return not configured(settings)
