"""The commands that look after the service."""

import logging
import sys
from functools import partial
from pathlib import Path

import click

from service.cli.common import counted, database_name, existing, has_real_database, progress

_VERDICTS = {"ok": "green", "note": "yellow", "FAIL": "red"}


@click.command()
@click.option("--wait", type=click.FloatRange(0, 3600), default=60, show_default=True, help="Seconds to wait for mail.")
def doctor(wait: float) -> None:
    """Check every setting against the real thing."""
    from rich.console import Console

    from service import logs, settings

    loaded = settings.load()
    failures = 0
    logs.start(logging.CRITICAL)
    from service.doctor.examine import examine

    waiting = Console(stderr=True)
    for subject, check in examine(loaded, wait):
        with waiting.status(f"Checking: {subject}"):
            finding = check()
        click.echo(f"{click.style(f'{finding.verdict:<5}', _VERDICTS[finding.verdict])} {subject}: {finding.text}")
        failures += finding.verdict == "FAIL"
    click.echo(f"\n{counted(failures, 'check')} failed." if failures else "\nNo check failed.")
    sys.exit(1 if failures else 0)


@click.command()
def status() -> None:
    """Show how the service is doing. Exits 1 if it is not well."""
    from service.channels.registry import is_practice
    from service.ops import metrics, status

    with existing() as context, context.read() as work:
        found = metrics.gather(work)
        if is_practice(context.settings) and has_real_database(context.settings):
            found.problems["settings"] = (
                "This is the real service's database, but no SMS or mail is set here, so its health cannot be judged. "
                "Run this in the folder that holds its .env."
            )
        click.echo("\n".join(status.lines(work, found)))
    sys.exit(1 if found.problems else 0)


@click.command()
@click.argument("which", type=click.Choice(("failed", "aside"), case_sensitive=False))
@click.argument("ids", metavar="[ID]...", type=click.IntRange(1, 2**62), nargs=-1)
@click.option("--all", "every", is_flag=True, help="Every one that can be tried again.")
def retry(which: str, ids: tuple[int, ...], every: bool) -> None:
    """Send failed messages again, or read set-aside ones again.

    `darkdiaries status` gives their IDs.
    """
    from service.ops import retry

    if every == bool(ids):
        raise click.UsageError("Give either IDs or --all.")
    with existing() as context:
        count = context.write(partial(retry.failed if which == "failed" else retry.set_aside, ids=ids))
    click.echo(f"{counted(count, 'message')} will be tried again.")


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Write everything to FILE. The service may be running."""
    from service import settings
    from service.store.backup import back_up

    loaded = settings.load()
    players = back_up(loaded, database_name(loaded), file, partial(progress, "Backing up"))
    click.echo(f"Backed up {counted(players, 'player')} to {file} ({file.stat().st_size / 1e6:,.1f} MB).")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    """Fill an empty database from the backup in FILE."""
    from service import settings
    from service.store import backup

    players, place = backup.restore(settings.load(), file, partial(progress, "Restoring"))
    click.echo(f"Restored {counted(players, 'player')} to {place}.")


COMMANDS = (doctor, status, retry, backup, restore)
