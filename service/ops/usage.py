"""What was sent and received in each month (UTC), and about what it cost."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from service.outbox import usage
from service.store import counters
from service.store.counters import DAY
from service.store.work import Work

_ROW = "{:<9}{:<10}{:>9}{:>10}{:>14}{:>13}{:>12}"


@dataclass(frozen=True)
class Month:
    month: str
    channel: str
    sent: int
    received: int
    segments_sent: int
    segments_received: int
    cost: float


def months(work: Work) -> list[Month]:
    """Oldest first."""
    tallies = defaultdict[tuple[str, str], Counter[str]](Counter)
    for day, channel, measure, total in counters.kept(work):
        tallies[f"{datetime.fromtimestamp(day * DAY, UTC):%Y-%m}", channel][measure] += total
    return [
        Month(
            month,
            channel,
            sent=tally[usage.SENT],
            received=tally[usage.RECEIVED],
            segments_sent=tally[usage.SEGMENTS_SENT],
            segments_received=tally[usage.SEGMENTS_RECEIVED],
            cost=usage.cost(work.settings, tally[usage.SEGMENTS_SENT] + tally[usage.SEGMENTS_RECEIVED]),
        )
        for (month, channel), tally in sorted(tallies.items())
    ]


def table(found: Sequence[Month]) -> Iterator[str]:
    yield _ROW.format("MONTH", "CHANNEL", "SENT", "RECEIVED", "SEGMENTS OUT", "SEGMENTS IN", "COST")
    for one in found:
        paid = [f"{one.segments_sent:,}", f"{one.segments_received:,}", f"${one.cost:,.2f}"]
        is_paid = one.segments_sent or one.segments_received
        yield _ROW.format(one.month, one.channel, f"{one.sent:,}", f"{one.received:,}", *(paid if is_paid else "---"))
