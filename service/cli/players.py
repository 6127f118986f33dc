"""The commands about players."""

import sys
from contextlib import closing
from pathlib import Path

import click

from service.cli.common import existing, follow_practice_clock

FORMATS = ("md", "json", "html", "pdf", "epub")


@click.command()
@click.option("--uses", type=click.IntRange(1, 10**6), default=1, show_default=True, help="How many may join with it.")
@click.option("--days", type=click.IntRange(1, 3650), default=14, show_default=True, help="How long it lasts.")
def invite(uses: int, days: int) -> None:
    """Print an invitation for a new player to send."""
    from service import settings
    from service.channels.registry import is_practice
    from service.store import codes
    from service.store.context import Context
    from service.store.counters import DAY

    loaded = settings.load()
    with closing(Context(loaded, "practice" if is_practice(loaded) else "diaries")) as context:
        follow_practice_clock(context)
        click.echo("JOIN " + context.write(lambda work: codes.issue(work, "invite", None, days * DAY, uses=uses)))
    if is_practice(loaded):
        click.echo("No SMS or mail is set up here, so this works only in the practice room.", err=True)


@click.command()
@click.argument("address")
@click.option("--format", "form", type=click.Choice(FORMATS, case_sensitive=False), help="[default: md, or FILE's own]")
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    default="-",
    help="Where to write.  [default: -, for standard output]",
)
@click.option("--substitute", is_flag=True, help="In a PDF, print stand-ins for characters that no font here has.")
def export(address: str, form: str | None, output: Path, substitute: bool) -> None:
    """Write out the diaries of the player at ADDRESS, a phone number or an email address."""
    from rich.console import Console

    from service.book import export as exporting
    from service.book.pdf import MissingFonts
    from service.ops.players import find

    form = form or output.suffix[1:].lower() or "md"
    to_file = output != Path("-")
    if form not in FORMATS:
        raise click.UsageError(f"The ending {output.suffix} names no format. Give --format {'|'.join(FORMATS)}.")
    if not to_file and form in ("pdf", "epub") and sys.stdout.isatty():
        raise click.UsageError(f"A {form.upper()} cannot go to a terminal. Give -o FILE.")
    with existing() as context, context.read() as work, Console(stderr=True).status("Making the book"):
        (player,) = work.players([find(work, address)])
        try:
            content = exporting.render(work, player, form, substitute=substitute)
        except MissingFonts as missing:
            raise click.ClickException(f"{missing} Or give --substitute to print stand-ins.") from None
    if to_file:
        if output.is_file():
            output.chmod(0o600)  # The umask covers only a new one.
        output.write_bytes(content)
    else:
        click.echo(content, nl=False)


@click.group()
def players() -> None:
    """List, look into, pause and remove players.

    ADDRESS is a phone number, an email address, or the player's number in the log.
    """


@players.command("list")
@click.option("--state", type=click.Choice(("active", "paused", "stopped", "joining"), case_sensitive=False))
def list_them(state: str | None) -> None:
    """Every player, with their addresses."""
    from service.ops.players import listing

    with existing() as context, context.read() as work, closing(listing(work, state)) as lines:
        for line in lines:
            click.echo(line)


@players.command()
@click.argument("address")
def show(address: str) -> None:
    """What a player has been sent, and why nothing if nothing."""
    from service.ops.players import account, find

    with existing() as context, context.read() as work:
        click.echo("\n".join(account(work, find(work, address))))


@players.command()
@click.argument("address")
def pause(address: str) -> None:
    """Send no more prompts, until you or the player resume them."""
    from service.ops import players

    with existing() as context:
        context.write(lambda work: players.pause(work, players.find(work, address)))
    click.echo(f"{address} is paused.")


@players.command()
@click.argument("address")
def resume(address: str) -> None:
    """End a pause. An address that said STOP stays stopped."""
    from service.ops import players

    with existing() as context:
        context.write(lambda work: players.resume(work, players.find(work, address)))
        with context.read() as work:
            click.echo(f"Next prompt: {players.next_prompt(work, players.find(work, address))}.")


@players.command()
@click.argument("address")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def remove(address: str, yes: bool) -> None:
    """Erase a player, with every page, photo and message."""
    from service.ops import players

    with existing() as context:
        with context.read() as work:
            number = players.find(work, address)
            known = " and ".join(contact.address for contact in players.contacts_of(work, number))
        if not yes:
            click.confirm(f"Erase player {number} ({known}) and all that they wrote, for good?", abort=True)
        context.write(lambda work: players.remove(work, number))
    click.echo(f"Player {number} is erased.")


COMMANDS = (invite, export, players)
