"""Restoring a backup, less whoever has been erased since it was made, and with later stops and blocks."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from service.conversation.commands import leaving
from service.conversation.commands.safety import part
from service.conversation.multiplayer import acquaintance
from service.ops.safety import keep_out
from service.players import consent, safety
from service.settings import Settings
from service.store import backup, blocks, ledger, locations, notes
from service.store.records import Player
from service.store.work import Work


@dataclass
class Restored:
    players: int = 0
    place: str = ""
    has_ledger: bool = False
    erased: int = 0
    stops: int = 0


def restore(settings: Settings, file: Path, progress: backup.Progress, *, with_ledger: bool = True) -> Restored:
    """All or nothing."""
    result = Restored()
    folders = [file.parent, *locations.ledger_folders(settings)] if with_ledger else []
    result.players, result.place = backup.restore(settings, file, progress, partial(_honour, folders, result))
    return result


def _honour(folders: list[Path], result: Restored, work: Work) -> None:
    if not (known := ledger.find(work.secret, folders)):
        return
    is_newer = known.written_at >= float(notes.get(work, backup.RESTORED) or 0)
    for block in known.blocked if is_newer else ():
        _block_again(work, block)
    erased = ledger.marked(work, known.erased)
    for player in erased.values():
        leaving.erase(work, player)
    ledger.carry_over(work, known)
    stops = [
        (player, contact, why)
        for mark, player in ledger.marked(work, known.stopped if is_newer else ()).items()
        for contact in player.contacts
        if (why := known.stopped[mark].get(contact.channel)) and why != contact.stopped
    ]
    for stop in stops:
        consent.stop(work, *stop)
    result.has_ledger = True
    result.erased = len(erased)
    result.stops = len(stops)


def _block_again(work: Work, block: ledger.Blocked) -> None:
    """The number of someone who joined after the backup will be given out again, so only their addresses are kept."""
    fingerprints = set(block.fingerprints)
    known_by = safety.fingerprints(work, block.player_id) if block.player_id else set()
    blocked_id = block.player_id if fingerprints & known_by else None
    if block.by is None:
        if not all(None in blocks.blockers(work, None, [one]) for one in fingerprints):
            keep_out(work, blocked_id, fingerprints)
    elif player := ledger.marked(work, [block.by]).get(block.by):
        blocks.add(work, player.id, blocked_id, fingerprints)
        if blocked_id:
            _keep_apart(work, player, blocked_id)


def _keep_apart(work: Work, player: Player, other_id: int) -> None:
    theirs = [one for one in acquaintance.heard(work, player) if one.speaker_id == other_id]
    if not theirs and (other := work.player(other_id)) and other.notebook:
        # They met after the backup, and UNBLOCK needs a name.
        safety.note_heard(work, player, other, other.notebook.diary.name)
    safety.hide_lines(work, player, theirs)
    part(work, player, other_id)
