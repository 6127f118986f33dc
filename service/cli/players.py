"""The commands about players."""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryFile

import click

from service.cli import safety
from service.cli.common import existing, json_option, print_rows, printable, timestamp

FORMATS = ("md", "json", "html", "pdf", "epub")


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
    """Write out a player's diaries.

    ADDRESS is their phone number or email address.
    """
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
    with TemporaryFile() as book:
        with existing() as context, context.read() as work, Console(stderr=True).status("Making the book"):
            (player,) = work.players([find(work, address)])
            try:
                exporting.write(work, player, form, book, substitute=substitute)
            except MissingFonts as missing:
                raise click.ClickException(f"{missing} Or give --substitute to print stand-ins.") from None
        if to_file and output.is_file():
            output.chmod(0o600)  # The umask covers only a new one.
        book.seek(0)
        with click.open_file(output, "wb") as out:
            shutil.copyfileobj(book, out)


@click.group()
def players() -> None:
    """List, look into, correct, pause and remove players.

    ADDRESS is a phone number, an email address, or the player's number in the log.
    """


@players.command("list")
@click.option("--state", type=click.Choice(("active", "paused", "stopped", "joining", "blocked"), case_sensitive=False))
@json_option
def list_them(state: str | None, as_json: bool) -> None:
    """Every player, with their character, day and last reply."""
    from service.store import summaries

    with existing() as context, context.read() as work:
        rows = [
            {
                "id": one.id,
                "state": one.state,
                "character": summary.character,
                "day": summary.day,
                "last_reply": timestamp(summary.replied_at),
                "next_due": timestamp(one.due_at),
                "addresses": one.addresses,
            }
            for one, summary in summaries.everyone(work, state)
        ]
    print_rows(rows, as_json, "There is nobody to list.")


@players.command()
@click.argument("address")
def show(address: str) -> None:
    """What became of a player's messages each way, and why. Their words are not shown."""
    from service.ops.players import account, find

    with existing() as context, context.read() as work:
        click.echo("\n".join(map(printable, account(work, find(work, address)))))


@players.command("set")
@click.argument("address")
@click.option("--time", metavar="WHEN", help='Their hour, place or both, such as "9pm Chicago".')
@click.option("--address", "new", metavar="NEW", help="A number or mailbox to move to, once it has said OK.")
def correct(address: str, time: str | None, new: str | None) -> None:
    """Correct a player's hour or address."""
    from service.ops import correcting, players
    from service.store.work import Work

    def change(work: Work) -> list[str]:
        (player,) = work.players([players.find(work, address)])
        told = [correcting.offer_address(work, player, new)] if new else []
        if time:
            correcting.set_time(work, player, time)
            told.append(
                f"Prompt time: {players.prompt_time(player)}. Next prompt: {players.next_prompt(work, player.id)}."
            )
        return told

    if not time and not new:
        raise click.UsageError("Give --time, --address or both.")
    with existing() as context:
        click.echo("\n".join(context.write(change)))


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


for _command in safety.COMMANDS:
    players.add_command(_command)

COMMANDS = (export, players)
