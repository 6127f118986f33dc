"""Counting what is sent and received. The tallies name no player, so they outlast any."""

from collections import Counter
from collections.abc import Iterable

from service.channels.base import Arrival
from service.channels.registry import CHANNELS
from service.settings import Settings
from service.store import counters
from service.store.outbox import OutboxEntry
from service.store.work import Work
from templates import gsm

SENT = "sent"
SEGMENTS_SENT = "segments_sent"
RECEIVED = "received"
SEGMENTS_RECEIVED = "segments_received"


def count_sent(work: Work, entries: Iterable[OutboxEntry]) -> None:
    amounts = Counter[tuple[str, str]]()
    for entry in entries:
        amounts[entry.channel, SENT] += 1
        if CHANNELS[entry.channel].metered:
            amounts[entry.channel, SEGMENTS_SENT] += entry.segments
    for (channel, measure), amount in amounts.items():
        counters.keep(work, channel, measure, amount)


def count_received(work: Work, arrival: Arrival) -> None:
    channel = CHANNELS[arrival.channel]
    if channel.setting:
        counters.keep(work, channel.key, RECEIVED, 1)
    if channel.metered:
        counters.keep(work, channel.key, SEGMENTS_RECEIVED, gsm.segments(channel.whole_text(arrival)))


def cost(settings: Settings, segments: int) -> float:
    """An estimate, in dollars."""
    return round(segments * settings.sms_price, 4)
