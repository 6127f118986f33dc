"""Making old messages and pages small. Every word is kept, but not a mail's copy of its pictures."""

import logging
import threading
from functools import partial

from service.channels.registry import CHANNELS
from service.errors import PlainError, Unavailable
from service.isolation import Isolated
from service.store import bundles, child, inbox, old_pages
from service.store.bundles import Bundle
from service.store.context import Context
from service.store.counters import DAY
from service.store.work import Work

log = logging.getLogger(__name__)

_OWED_AFTER = 7 * DAY
_LEFT_LOOSE = DAY
"""So a player's messages are bundled about once a week, and those that are likely to be answered stay at hand."""

BUNDLERS = Isolated(at_once=1, megabytes=500, seconds=120)


def run(context: Context, stopping: threading.Event) -> None:
    with context.read() as work:
        owed = bundles.owed(work, work.now - _OWED_AFTER)
    for player_id, addresses in owed.items():
        while not stopping.is_set() and context.write(partial(old_pages.pack_some, player_id=player_id)):
            pass
        try:
            while not stopping.is_set() and child.run(BUNDLERS, context, partial(_bundle_some, player_id, addresses)):
                pass
        except Unavailable:
            raise
        except PlainError as error:
            log.warning("the old messages of player %d stay as they are: %s", player_id, error)


def _bundle_some(player_id: int, addresses: list[str], context: Context) -> bool:
    """Whether there are more to do."""
    with context.read() as work:
        members = bundles.loose(work, player_id, addresses, work.now - _LEFT_LOOSE)
        bundle = _filled(work, bundles.newest(work, player_id), members)
    if not bundle.added:
        return False
    saved = context.write(partial(bundles.save, player_id=player_id, bundle=bundle, packed=bundle.packed()))
    return saved and len(bundle.added) < len(members)


def _filled(work: Work, bundle: Bundle, members: list[bundles.Member]) -> Bundle:
    """This bundle with the first of these, or a new one if it has room for none."""
    read = 0
    for member in members:
        if member.is_arrival:
            arrival = inbox.arrival(work, member.id)
            read += len(arrival.raw)
            content = CHANNELS[arrival.channel].without_pictures(arrival.raw)
        else:
            content = bundles.loose_letter(work, member)
        if bundle.size + len(content) > bundles.FULL:
            if bundle.added:
                break
            bundle = Bundle()
        bundle.add(member, content)
        if read > bundles.FULL:
            break
    return bundle
