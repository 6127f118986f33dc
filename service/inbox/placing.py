"""Which page a message is for."""

from service.channels.base import (
    Arrival,
    Incoming,
)
from service.channels.registry import CHANNELS
from service.store import outbox
from service.store.inbox import InboxEntry
from service.store.records import Place
from service.store.work import Work


def place_of(work: Work, arrival: Arrival, heard: Incoming, stored: InboxEntry | None) -> Place | None:
    """The page of the letter that a message answers. For one that a prompt has overtaken, the page then open."""
    if heard.answers:
        return outbox.place_of(work, heard.answers.id)
    if stored and not CHANNELS[arrival.channel].has_reply_tokens:
        return outbox.place_before_prompt(work, arrival.source, stored.received_at + 1)
    return None


def named_page(work: Work, heard: Incoming) -> Place | None:
    if not heard.answers or heard.is_new or heard.answers.lost_at:
        return None
    return outbox.place_of(work, heard.answers.id)
