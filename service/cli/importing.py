"""`darkdiaries import`."""

from typing import BinaryIO

import click

from service.cli.common import counted, existing, progress


@click.command("import")
@click.argument("file", type=click.File("rb"))
@click.option(
    "--as", "typed", required=True, metavar="ADDRESS", help="The email address or phone number that they use."
)
def import_player(file: BinaryIO, typed: str) -> None:
    """Add a player from their JSON export, with their photos and open hand.

    Nothing is sent to them until they write from ADDRESS. FILE may be - for standard input.
    """
    from service.book import export_file
    from service.ops import importing

    with existing() as context:
        at = importing.address(context.settings, typed)
        data = export_file.read(file.read())
        with progress("Checking photos", importing.count_photos(data)) as advance:
            done = importing.add_player(context, data, at, advance)
    held = f"{counted(done.pages, 'page')} and {counted(done.photos, 'photo')}"
    click.echo(f"Imported {', '.join(dict.fromkeys(done.names))} as player {done.player_id}, with {held}.")
    then = "They were not playing, so prompts also wait for their RESUME." if done.is_paused else "Any message will do."
    click.echo(f"Nothing is sent until {at.address} writes to this service. {then}")
