"""The codes that may follow JOIN."""

from service.conversation.multiplayer.registry import GATHERING_KINDS
from service.store import codes
from service.store.work import Work


def find(work: Work, typed: str) -> codes.Code | None:
    """None if it is wrong, used or out of date."""
    code = codes.find(work, typed, "invite", "notebook", "address", "held", *GATHERING_KINDS)
    return code if code and not code.expired else None
