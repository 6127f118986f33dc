"""What the data folder remembers of places outside it: the database that is in use, and the backups' folders."""

import logging
from pathlib import Path

from service.settings import Settings

log = logging.getLogger(__name__)

_DATABASE = "database-in-use.txt"
_BACKUPS = "backup-folders.txt"


def database_elsewhere(settings: Settings) -> str | None:
    """Where the service last ran or was restored to, unless that was the data folder's own file."""
    return next(iter(_read(settings.data_dir / _DATABASE)), None)


def note_database(settings: Settings, location: str) -> None:
    _write(settings.data_dir / _DATABASE, [location] if settings.database_url else [])


def backup_folders(settings: Settings) -> list[Path]:
    return [Path(line) for line in _read(settings.data_dir / _BACKUPS) if Path(line).is_dir()]


def note_backup_folder(settings: Settings, folder: Path) -> None:
    _write(settings.data_dir / _BACKUPS, sorted({*map(str, backup_folders(settings)), str(folder.resolve())}))


def ledger_folders(settings: Settings) -> list[Path]:
    return [settings.data_dir, *backup_folders(settings)] if settings.data_dir.is_dir() else []


def _read(file: Path) -> list[str]:
    return file.read_text("utf-8").splitlines() if file.is_file() else []


def _write(file: Path, lines: list[str]) -> None:
    """With PostgreSQL, the service can run without a data folder."""
    try:
        if _read(file) != lines:
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            file.write_text("".join(f"{line}\n" for line in lines), "utf-8")
    except OSError as error:
        log.warning("%s cannot be written: %s", file, error.strerror)
