"""The `darkdiaries` command. Each subcommand imports what it needs, so that `--help` is instant."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from service.core import Core
    from service.store.records import Player
    from service.store.work import Work

FORMATS = ("md", "json", "html", "pdf", "epub")


class _Plainly(click.Group):
    """Failures reach the operator as a sentence, never as a traceback."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except Exception as error:
            raise click.ClickException(_explain(error)) from None


def _explain(error: Exception) -> str:
    from service import faults
    from service.channels.base import Unavailable
    from service.channels.errors import ProviderError
    from service.settings import SettingsError
    from service.store.schema import TooNew

    if isinstance(error, SettingsError | ProviderError | TooNew):
        return str(error)
    if isinstance(error, Unavailable):
        return f"{error}. Check DARKDIARIES_DATABASE_URL or DARKDIARIES_DATA_DIR."
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return f"an unexpected fault: {faults.describe(error)}."


@click.group(cls=_Plainly, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="dark-diaries")
def main() -> None:
    """A solo journaling horror game, played by SMS and email.

    Settings come from the environment and from .env in the current folder.
    """
    os.umask(0o077)


@contextmanager
def _core() -> Iterator["Core"]:
    """The database that `serve` would use."""
    from service import settings
    from service.core import Core

    loaded = settings.load()
    core = Core(loaded, "practice" if loaded.practice else "diaries")
    try:
        yield core
    finally:
        core.close()


def _player(work: "Work", address: str) -> "Player":
    from service import addresses

    found = {player.id: player for spelling in addresses.spellings(address) if (player := work.player_at(spelling))}
    if len(found) > 1:
        raise click.ClickException(f"{address} fits more than one player. Give the number with its country code.")
    if not found:
        raise click.ClickException(f"No player has the address {address}.")
    return found.popitem()[1]


@main.command()
def serve() -> None:
    """Run the service. With no channel set up, open the practice room."""
    from service import settings

    loaded = settings.load()
    logging.basicConfig(level=logging.ERROR, format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("service").setLevel(logging.INFO)
    from service.serve import serve as run

    run(loaded)


@main.command()
def play() -> None:
    """Play in this terminal, one day at a time."""
    from service import settings, terminal

    terminal.play(settings.load())


@main.command()
@click.option("--uses", type=click.IntRange(1), default=1, show_default=True, help="How many people may join with it.")
@click.option("--days", type=click.IntRange(1, 3650), default=14, show_default=True, help="How long it lasts.")
def invite(uses: int, days: int) -> None:
    """Print an invitation for a new player to send."""
    from service.store import codes
    from service.store.counters import DAY

    with _core() as core:
        click.echo("JOIN " + core.write(lambda work: codes.issue(work, "invite", None, days * DAY, uses=uses)))


@main.command()
@click.argument("address")
@click.option("--format", "form", type=click.Choice(FORMATS, case_sensitive=False), help="[default: md, or FILE's own]")
@click.option("-o", "--output", metavar="FILE", type=click.Path(dir_okay=False, path_type=Path), help="Where to write.")
@click.option("--substitute", is_flag=True, help="In a PDF, print stand-ins for characters that no font here has.")
def export(address: str, form: str | None, output: Path | None, substitute: bool) -> None:
    """Write out the diaries of the player at ADDRESS, a phone number or an email address."""
    from service.book import export as exporting
    from service.book.pdf import MissingFonts

    form = form or next((known for known in FORMATS if output and output.suffix.lower() == f".{known}"), "md")
    if not output and form in ("pdf", "epub") and sys.stdout.isatty():
        raise click.UsageError(f"A {form.upper()} cannot go to a terminal. Give -o FILE.")
    with _core() as core, core.read() as work:
        try:
            content = exporting.render(work, _player(work, address), form, substitute=substitute)
        except MissingFonts as missing:
            raise click.ClickException(f"{missing} Or give --substitute to print stand-ins.") from None
    if output:
        output.write_bytes(content)
    else:
        click.echo(content, nl=False)
