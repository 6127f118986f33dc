"""Each channel's pace, which all processes share: the time until which it is taken up."""

from service.store import notes
from service.store.work import Work


def key(channel: str) -> str:
    return f"pace:{channel}"


def taken_until(work: Work, channel: str) -> float:
    return float(notes.get(work, key(channel)) or 0)
