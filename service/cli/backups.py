"""The commands that make and restore backups."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from service.cli.common import counted, database_name, progress


@click.command()
@click.argument("target", metavar="FILE|FOLDER|-")
@click.option("--keep", type=click.IntRange(1), metavar="N", help="In FOLDER, drop all but the newest N.")
def backup(target: str, keep: int | None) -> None:
    """Back up everything, even while the service runs.

    It goes to FILE, to a dated file in FOLDER, or with - to standard output. Each
    copy is checked before it replaces another or an old one is dropped.
    """
    from service import settings
    from service.ops import backups

    if target == "-" and (keep or sys.stdout.isatty()):
        raise click.UsageError("--keep needs a folder." if keep else "A backup cannot go to a terminal. Give a FILE.")
    loaded = settings.load()
    name = database_name(loaded)
    if name == "diaries" and (warning := backups.check_source(loaded)):
        click.echo(warning, err=True)
    showing = partial(progress, "Backing up")
    if target == "-":
        players = backups.to_stream(loaded, name, sys.stdout.buffer, showing)
        click.echo(f"Backed up {counted(players, 'player')}.", err=True)
        return
    file = Path(target)
    if keep or file.is_dir() or target.endswith(os.sep):
        if file.is_file():
            raise click.UsageError(f"{file} is a file, and --keep needs a folder.")
        file = backups.next_in(file, name)
    players = backups.to_file(loaded, name, file, showing)
    click.echo(f"Backed up {counted(players, 'player')} to {file} ({file.stat().st_size / 1e6:,.1f} MB).")
    if keep and (dropped := backups.drop_old(file, name, keep)):
        click.echo(f"Dropped {counted(dropped, 'older backup')}.")


@contextmanager
def _on_disk(file: Path) -> Iterator[Path]:
    if file != Path("-"):
        yield file
        return
    with TemporaryDirectory(prefix="darkdiaries-") as folder:
        with (copy := Path(folder, "standard input")).open("wb") as out:
            shutil.copyfileobj(sys.stdin.buffer, out)
        yield copy


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path))
@click.option("--as-it-was", is_flag=True, help="Ignore the ledger, and so bring back those who were erased later.")
def restore(file: Path, as_it_was: bool) -> None:
    """Fill an empty database from the backup in FILE.

    Give - to read standard input. Whoever has been erased or has stopped since stays so, by the ledger
    beside FILE or in the data folder.
    """
    from service import settings
    from service.ops import restoring

    with _on_disk(file) as source:
        done = restoring.restore(settings.load(), source, partial(progress, "Restoring"), with_ledger=not as_it_was)
    click.echo(f"Restored {counted(done.players, 'player')} to {done.place}.")
    if done.has_ledger:
        click.echo(f"By the ledger, {done.erased:,} erased since were left out, and {done.stops:,} were stopped.")
    elif not as_it_was:
        click.echo(
            "No ledger (darkdiaries-*.ledger) was found beside the backup or in the data folder. A later STOP or "
            "DELETE is honoured if the provider still holds it. Repeat any later `players remove` before you serve.",
            err=True,
        )


COMMANDS = (backup, restore)
