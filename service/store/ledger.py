"""Who has been erased, has stopped or is blocked, kept outside the database so that a restore cannot undo it.

The file is in the data folder and beside the backups. It holds ids and keyed fingerprints, and no address.
"""

import fcntl
import hashlib
import json
import logging
import os
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import TypeAdapter, ValidationError
from sqlalchemy import select

from service.channels.base import Arrival
from service.errors import RequestRefused, Unavailable
from service.store import inbox, notes, tables
from service.store.counters import DAY
from service.store.records import Player
from service.store.statements import is_at
from service.store.work import Work

log = logging.getLogger(__name__)

WAKE = "ledger"
_ERASED = "erased:"
_MESSAGES_KEPT = 200
_MESSAGES_KEPT_FOR = 400 * DAY
"""About as long as Twilio keeps a text."""


@dataclass(frozen=True)
class Blocked:
    by: str | None
    """A player's `mark`, or None for the operator."""
    player_id: int | None
    fingerprints: list[str]


@dataclass(frozen=True)
class Ledger:
    """A player is known by their `mark`."""

    written_at: float
    erased: dict[str, list[tuple[str, str]]]
    """With the channel and key of their last messages, which a provider may still hold."""
    stopped: dict[str, dict[str, str]]
    """With the reason, by channel."""
    blocked: list[Blocked] = field(default_factory=list)


_LEDGER = TypeAdapter(Ledger)


def mark(player_id: int, joined_at: float) -> str:
    """After a restore, a number may be given out a second time."""
    return f"{player_id}@{joined_at:.3f}"


def marked(work: Work, marks: Collection[str]) -> dict[str, Player]:
    found = work.players([int(one.partition("@")[0]) for one in marks])
    return {known: player for player in found if (known := mark(player.id, player.joined_at)) in marks}


def note_erased(work: Work, player: Player) -> None:
    """Call it while their messages are still theirs. The DELETE that is being read is known only by its sender."""
    came = tables.inbox.c
    from_them = is_at(came.channel, came.sender, [contact.at for contact in player.contacts])
    theirs = select(came.channel, came.key).where((came.player_id == player.id) | from_them)
    messages = work.connection.execute(theirs.order_by(came.id.desc()).limit(_MESSAGES_KEPT))
    _note(work, mark(player.id, player.joined_at), [(row.channel, row.key) for row in messages])


def _note(work: Work, known: str, messages: list[tuple[str, str]]) -> None:
    notes.put(work, _ERASED + known, json.dumps(messages))
    work.wakes.add(WAKE)


def carry_over(work: Work, ledger: Ledger) -> None:
    """Take another ledger's erasures as our own. A message of theirs that is fetched again is then a repeat."""
    for known, messages in ledger.erased.items():
        if notes.get(work, _ERASED + known) == json.dumps(messages):
            continue
        _note(work, known, messages)
        for channel, key in messages:
            if message_id := inbox.add(work, Arrival(channel, key, "", b""), work.now):
                inbox.erase(work, message_id)


def _current(work: Work) -> Ledger:
    erasures = work.connection.execute(select(tables.notes).where(tables.notes.c.key.startswith(_ERASED)))
    erased = {
        row.key.removeprefix(_ERASED): _messages(row.value) if row.noted_at > work.now - _MESSAGES_KEPT_FOR else []
        for row in erasures
    }
    players = tables.players.c
    contacts = tables.contacts.c
    stops = select(players.id, players.joined_at, contacts.channel, contacts.stopped)
    stopped: dict[str, dict[str, str]] = {}
    for row in work.connection.execute(stops.where(contacts.player_id == players.id, contacts.stopped.is_not(None))):
        stopped.setdefault(mark(row.id, row.joined_at), {})[row.channel] = row.stopped
    return Ledger(work.now, erased, stopped, _blocked(work))


def _blocked(work: Work) -> list[Blocked]:
    every = select(tables.blocks, tables.players.c.joined_at).outerjoin(tables.players).order_by(tables.blocks.c.id)
    found: dict[tuple[str | None, int | str], Blocked] = {}
    for row in work.connection.execute(every):
        by = mark(row.player_id, row.joined_at) if row.player_id else None
        block = found.setdefault((by, row.blocked_id or row.fingerprint), Blocked(by, row.blocked_id, []))
        block.fingerprints.append(row.fingerprint)
    return list(found.values())


def _messages(stored: str) -> list[tuple[str, str]]:
    return [(channel, key) for channel, key in json.loads(stored)]


def file_name(secret: str) -> str:
    """Each service has its own, so an empty new database cannot write over the ledger of the one that was lost."""
    return f"darkdiaries-{hashlib.sha256(f'ledger {secret}'.encode()).hexdigest()[:8]}.ledger"


def save(read: Callable[[], AbstractContextManager[Work]], secret: str, folders: Iterable[Path]) -> None:
    """The change that it records is committed already, so a failure is only logged. The next save makes it good."""
    for folder in folders:
        try:
            with _locked(folder), read() as work:
                _replace(folder / file_name(secret), _LEDGER.dump_json(_current(work)))
        except (OSError, Unavailable) as error:
            why = error.strerror if isinstance(error, OSError) else error
            log.warning("the ledger of erasures and stops cannot be written in %s: %s", folder, why)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """So that a process that read the database earlier cannot write later."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _replace(file: Path, content: bytes) -> None:
    draft = file.with_name(f".{file.name}.draft")
    draft.touch(mode=0o600)
    with draft.open("wb") as out:
        out.write(content)
        out.flush()
        os.fsync(out.fileno())
    draft.replace(file)


def _load(file: Path) -> Ledger:
    try:
        return _LEDGER.validate_json(file.read_bytes())
    except ValidationError:
        raise RequestRefused(f"{file} is damaged. Put a whole copy in its place, or move it away.") from None


def find(secret: str, folders: Iterable[Path]) -> Ledger | None:
    """Every erasure that the ledgers in these folders know, with the stops and blocks of the newest."""
    files = filter(Path.exists, (folder / file_name(secret) for folder in folders))
    if not (found := sorted(map(_load, files), key=lambda ledger: ledger.written_at)):
        return None
    erased = {known: messages for ledger in found for known, messages in ledger.erased.items()}
    return Ledger(found[-1].written_at, erased, found[-1].stopped, found[-1].blocked)
