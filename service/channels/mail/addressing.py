"""The service's own addresses."""

from service.settings import Mailbox, Settings

CHANNEL = "email"
LOCAL_PART = 64
"""The most octets that may stand before an address's @."""
PRACTICE = Mailbox("Dark Diaries", "diary@practice.test")
_GAME_TAG = "diary"


def tagged(address: str, tag: str) -> str | None:
    """None if the tag does not fit."""
    local, _, domain = address.rpartition("@")
    return f"{local}+{tag}@{domain}" if len(local) + 1 + len(tag) <= LOCAL_PART else None


def of_the_game(settings: Settings) -> str | None:
    """The address that strangers are given. In a mailbox that is also somebody's own, a tag tells it from theirs."""
    if not settings.mail_from:
        return None
    address = settings.mail_from.address
    if settings.shared_mailbox and settings.plus_addressing and "+" not in address:
        return tagged(address, _GAME_TAG) or address
    return address
