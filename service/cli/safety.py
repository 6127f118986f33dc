"""The commands under `darkdiaries players` that keep people safe."""

import click

from service.cli.common import existing, json_option, print_json, printable


@click.command()
@click.argument("address")
def block(address: str) -> None:
    """Keep someone out, even if they are removed. Their diary is kept."""
    from service.ops import safety

    with existing() as context:
        has_diary = context.write(lambda work: safety.block(work, address))
    if has_diary:
        click.echo(f"{address} is blocked: they get no prompts and can reach no other player. Their diary is kept.")
    else:
        click.echo(f"{address} has no diary here, and is now blocked from joining.")


@click.command()
@click.argument("address")
def unblock(address: str) -> None:
    """Let someone whom you blocked play again."""
    from service.ops import safety

    with existing() as context:
        context.write(lambda work: safety.unblock(work, address))
    click.echo(f"{address} is no longer blocked.")


@click.command()
@click.option("--dismiss", metavar="ADDRESS", help="Close the reports about this player without blocking them.")
@json_option
def reports(dismiss: str | None, as_json: bool) -> None:
    """The lines that players have reported, and who wrote them."""
    from service.ops import safety

    with existing() as context:
        if dismiss:
            context.write(lambda work: safety.dismiss(work, dismiss))
        with context.read() as work:
            if as_json:
                print_json(safety.as_data(work))
            else:
                click.echo("\n".join(map(printable, safety.listing(work))))


COMMANDS = (block, unblock, reports)
