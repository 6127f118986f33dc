"""The files that come with a message. Nothing is fetched or decoded until the message is known to be a player's."""

import logging
from dataclasses import replace
from functools import partial

from service import limits, photos
from service.channels.base import Arrival, AskedToWait, Decoded, File, FilesMissing, Incoming
from service.channels.registry import CHANNELS
from service.errors import Unavailable
from service.inbox.lookups import Lookups
from service.isolation import Isolated
from service.photos import CleanPhoto
from service.store import child, inbox
from service.store.context import Context
from service.store.inbox import InboxEntry

log = logging.getLogger(__name__)

_FETCH_ATTEMPTS = 4
LARGE = 1_000_000
"""Storing or parsing takes several times a message's size in memory, so a larger one is left to a child process."""
_LOST_FILE = File("", "application/octet-stream", b"")
"""Stands for an attachment that could not be fetched, so that the player is told that it was left out."""

PARSERS = Isolated(at_once=2, megabytes=500, seconds=60)


def are_likely(arrival: Arrival) -> bool:
    """As far as can be told without reading it."""
    return len(arrival.raw) > LARGE or CHANNELS[arrival.channel].points_to_files(arrival)


def read(context: Context, entry: InboxEntry, arrival: Arrival) -> tuple[Decoded, list[CleanPhoto]] | None:
    """The message, less its files' bytes, and its pictures. None if its files are to be tried for again later."""
    records = Lookups(context, arrival.channel)
    if len(arrival.raw) > LARGE:
        decoded = child.run(PARSERS, context, partial(_decode_stored, entry.id))
    else:
        decoded = CHANNELS[arrival.channel].read(arrival, records)
    if not isinstance(decoded, Incoming) or not (entry.player_id or _is_a_players(arrival, decoded, records)):
        return decoded, []
    if (fetched := _fetch(context, entry, arrival)) is None:
        return None
    theirs = tuple(file for file in (*decoded.files, *fetched) if not _is_quoted(file, decoded))
    pictures = [picture for file in theirs[: 2 * limits.PHOTOS_A_PAGE] if (picture := photos.clean(file.data))]
    return replace(decoded, files=tuple(replace(file, data=b"") for file in theirs)), pictures


def _decode_stored(message_id: int, context: Context) -> Decoded:
    with context.read() as work:
        arrival = inbox.arrival(work, message_id)
    return CHANNELS[arrival.channel].read(arrival, Lookups(context, arrival.channel))


def _is_a_players(arrival: Arrival, heard: Incoming, records: Lookups) -> bool:
    """An alias is no player's address, but the letter that it answers went to one."""
    return heard.proven and records.is_player(heard.answers.to if heard.answers else arrival.sender)


def _fetch(context: Context, entry: InboxEntry, arrival: Arrival) -> tuple[File, ...] | None:
    try:
        return CHANNELS[arrival.channel].fetch_files(context.settings, arrival)
    except Unavailable as error:
        log.warning("the files of message %d were not fetched: %s", entry.id, error)
        if entry.attempts < _FETCH_ATTEMPTS:
            if isinstance(error, AskedToWait):
                context.write(partial(inbox.put_off, message_id=entry.id, until=context.clock() + error.seconds))
            return None
        return error.files if isinstance(error, FilesMissing) else (_LOST_FILE,)


def _is_quoted(file: File, heard: Incoming) -> bool:
    """A reply to a digest may bring the digest's own pictures back, under their names or under new ones."""
    sent = heard.answers.letter.enclosures if heard.answers else ()
    return any(one.photo_id for one in sent) and (
        photos.is_preview(file.data) or file.name in [one.name for one in sent]
    )
