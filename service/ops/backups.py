"""Where backups go: a file, a folder that keeps the last few, or a stream. And which database is worth backing up."""

import re
import shutil
import time
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from service.channels.registry import is_practice
from service.errors import RequestRefused
from service.ops.health import span
from service.settings import FIND_SETTINGS, Settings, variable
from service.store import backup, locations
from service.store.context import database_location
from service.store.counters import DAY


def check_source(settings: Settings) -> str | None:
    """Refuse an SQLite file that the service has left, as cron finds one without the settings. May give a warning."""
    place = database_location(settings)
    ticked_at, players = backup.last_use(settings)
    idle = time.time() - ticked_at if ticked_at else None
    is_running = idle is not None and idle < settings.patience
    if not settings.database_url and (in_use := locations.database_elsewhere(settings)):
        raise RequestRefused(
            f"The service has left {place} for {in_use}, and {variable('database_url')} is not set here. "
            f"Nothing was backed up. {FIND_SETTINGS}"
        )
    if is_practice(settings) and not settings.database_url and not is_running and (ticked_at or not players):
        ran = f"last ran on {place} {span(idle)} ago" if idle else f"has never run on {place}"
        raise RequestRefused(
            f"No settings for a channel were found, and the service {ran}, so that file may be abandoned. "
            f"Nothing was backed up. {FIND_SETTINGS}"
        )
    return f"The service last ran on {place} {span(idle)} ago." if idle and idle > DAY else None


def to_file(settings: Settings, name: str, file: Path, progress: backup.Progress) -> int:
    """Returns the number of players."""
    players = backup.back_up(settings, name, file, progress)
    if name == "diaries":
        backup.keep_ledger_in(settings, file.parent)
    return players


def next_in(folder: Path, name: str) -> Path:
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder / f"{name}-{datetime.now(UTC):%Y-%m-%dT%H%M%S.%f}Z.backup"


def drop_old(newest: Path, name: str, keep: int) -> int:
    """Only what `next_in` named is counted or dropped, and never the newest, whatever the clock has done."""
    older = sorted(
        file
        for file in newest.parent.iterdir()
        if file != newest and re.fullmatch(rf"{name}-[\d-]+T[\d.]+Z\.backup", file.name) and backup.backup_of(file)
    )
    dropped = older[: max(len(older) - keep + 1, 0)]
    for file in dropped:
        file.unlink()
    return len(dropped)


def to_stream(settings: Settings, name: str, out: BinaryIO, progress: backup.Progress) -> int:
    """Nothing is written until the copy is whole and checked. Returns the number of players."""
    with TemporaryDirectory(prefix="darkdiaries-") as folder:
        file = Path(folder, "backup")
        players = backup.back_up(settings, name, file, progress)
        with file.open("rb") as copy:
            shutil.copyfileobj(copy, out)
    out.flush()
    return players
