"""The commands about what is sent: announcing, testing, and counting the cost."""

import json
import sys
import time
from dataclasses import asdict
from functools import partial

import click

from service.cli.common import counted, existing

_LOOK_EVERY = 0.25


@click.command()
@click.argument("text")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def announce(text: str, yes: bool) -> None:
    """Send TEXT to every player who has not stopped.

    Each gets it once, where their prompts go. Nobody is texted at night.
    """
    from service.ops import announce

    with existing() as context:
        with context.read() as work:
            found = announce.estimate(work, text)
        if not found.players:
            raise click.ClickException("There is no player to send it to.")
        ways = ", ".join(f"{count:,} by {channel}" for channel, count in sorted(found.players.items()))
        click.echo(f"To {counted(found.players.total(), 'player')}: {ways}.")
        segments = counted(found.segments, "SMS segment")
        click.echo(f"Cost: {segments}, about ${found.cost:,.2f}." if found.segments else "Cost: no SMS segments.")
        if found.asleep:
            click.echo(f"It is night for {counted(found.asleep, 'player')}, who will get it in the morning.")
        if found.over_cap:
            click.echo(
                f"That is {found.over_cap:,} more than is left of today's DARKDIARIES_SMS_DAILY_CAP. Some will get it "
                "on a later day, and prompts may find no room."
            )
        if not yes:
            click.confirm("Send it?", abort=True)
        count = context.write(partial(announce.send, text=text))
    click.echo(f"It is in the outbox for {counted(count, 'player')}.")


@click.command("test-message")
@click.argument("address")
@click.option("--wait", type=click.FloatRange(0, 3600), default=60, show_default=True, help="Seconds to wait for it.")
def test_message(address: str, wait: float) -> None:
    """Have the running service send a test message, and say whether it went.

    ADDRESS is any email address, or a player's phone or number.
    """
    from service.channels.registry import is_practice
    from service.ops import trial
    from service.store import outbox

    with existing() as context:
        if is_practice(context.settings):
            raise click.ClickException("No channel is set up here, so there is nothing to test.")
        ids = context.write(partial(trial.send, typed=address))
        click.echo("Waiting for the service to send it.", err=True)
        deadline = time.monotonic() + wait
        while True:
            with context.read() as work:
                entries = list(filter(None, map(partial(outbox.get, work), ids)))
            if all(map(trial.is_tried, entries)) or time.monotonic() >= deadline:
                break
            time.sleep(_LOOK_EVERY)
    click.echo("\n".join(map(trial.verdict, entries)))
    sys.exit(0 if all(map(trial.has_gone, entries)) else 1)


@click.command()
@click.option("--json", "as_json", is_flag=True, help="For scripts.")
def usage(as_json: bool) -> None:
    """What was sent and received in each month, and about what it cost."""
    from service.ops import usage

    with existing() as context, context.read() as work:
        months = usage.months(work)
    if as_json:
        click.echo(json.dumps(list(map(asdict, months)), indent=2))
    elif not months:
        click.echo("Nothing has been sent or received yet.")
    else:
        click.echo("\n".join(usage.table(months)))
        if any(month.cost for month in months):
            price = f"${context.settings.sms_price:g} a segment (DARKDIARIES_SMS_PRICE)"
            click.echo(f"\nCosts are estimates, at {price}. They leave out photos, and the number's own fees.")


COMMANDS = (announce, test_message, usage)
