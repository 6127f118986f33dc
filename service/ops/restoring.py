"""Restoring a backup, less whoever has been erased since it was made, and with the stops that came after it."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from service.conversation.commands import leaving
from service.players import consent
from service.settings import Settings
from service.store import backup, ledger, locations, notes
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
    erased = ledger.marked(work, known.erased)
    for player in erased.values():
        leaving.erase(work, player)
    ledger.carry_over(work, known)
    is_newer = known.written_at >= float(notes.get(work, backup.RESTORED) or 0)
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
