"""The commands that look after the service."""

import logging
import sys
from functools import partial
from typing import TYPE_CHECKING

import click

from service.cli.common import counted, existing, has_real_database

if TYPE_CHECKING:
    from service.settings import Settings

_VERDICTS = {"ok": "green", "note": "yellow", "FAIL": "red"}

wait_option = click.option(
    "--wait", type=click.FloatRange(0, 3600), default=60, show_default=True, help="Seconds to wait for mail."
)


@click.command()
@wait_option
def doctor(wait: float) -> None:
    """Check every setting against the real thing."""
    from service import settings

    sys.exit(0 if examine(settings.load(), wait) else 1)


def examine(settings: "Settings", wait: float) -> bool:
    """Print each finding as it is made. True if no check failed."""
    from rich.console import Console

    from service import logs
    from service.server import certificates

    logs.start(logging.CRITICAL)
    certificates.trust(settings)
    from service.doctor import examine

    failures = 0
    waiting = Console(stderr=True)
    for subject, check in examine.examine(settings, wait):
        with waiting.status(f"Checking: {subject}"):
            finding = check()
        click.echo(f"{click.style(f'{finding.verdict:<5}', _VERDICTS[finding.verdict])} {subject}: {finding.text}")
        failures += finding.verdict == "FAIL"
    click.echo(f"\n{counted(failures, 'check')} failed." if failures else "\nNo check failed.")
    return not failures


@click.command()
def status() -> None:
    """Show how the service is doing. Exits 1 if it is not well."""
    from service.channels.registry import is_practice
    from service.ops import metrics, status
    from service.settings import FIND_SETTINGS

    with existing() as context, context.read() as work:
        found = metrics.gather(work)
        if is_practice(context.settings) and has_real_database(context.settings):
            found.problems["settings"] = (
                "This is the real service's database, but no channel is set up here, so its health cannot be judged. "
                + FIND_SETTINGS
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


COMMANDS = (doctor, status, retry)
