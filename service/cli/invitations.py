"""The commands about invitations."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

import click

from service.cli.common import counted, existing, follow_practice_clock, json_option, print_rows, timestamp

if TYPE_CHECKING:
    from service.channels.base import Address
    from service.settings import Settings
    from service.store.context import Context

_DAYS = 14
_REFUSALS_SHOWN = 100


@click.command()
@click.argument("emails", metavar="[EMAIL]...", nargs=-1)
@click.option("--list", "listed", type=click.File(encoding="utf-8-sig"), help="Invite every address in a file, or -.")
@click.option("--label", default="", help="A name by which to know it, or revoke it.")
@click.option("--uses", type=click.IntRange(1, 10**6), default=1, show_default=True, help="How many may join with it.")
@click.option("--days", type=click.IntRange(1, 3650), default=_DAYS, show_default=True, help="How long it lasts.")
@click.option("--qr", type=click.Path(dir_okay=False, path_type=Path), help="Save its QR code as .png, .svg or .pdf.")
@click.option("--via", metavar="CHANNEL", help="Whose link the QR code holds.  [default: the first]")
def invite(
    emails: Sequence[str], listed: TextIO | None, label: str, uses: int, days: int, qr: Path | None, via: str | None
) -> None:
    """Print an invitation to pass on, or mail one to each EMAIL.

    Only `JOIN code` goes to standard output. Its links, and in a terminal its QR code, go to standard error.
    """
    from service import settings

    label = " ".join(label.split())
    if not emails and not listed:
        print_one(settings.load(), label, uses, days, qr, via)
    elif uses > 1 or qr or via:
        raise click.UsageError("A mailed invitation is for one person, so it takes no --uses, --qr or --via.")
    else:
        _send(settings.load(), [*_typed(emails), *_listed(listed)], days, label)


@contextmanager
def _opened(settings: "Settings") -> Iterator["Context"]:
    """An invitation may be the first thing that a new service stores."""
    from service.cli.common import has_real_database
    from service.store.context import Context

    is_real = has_real_database(settings)
    if not is_real:
        click.echo("No channel is set up here, so this works only in the practice room.", err=True)
    with closing(Context(settings, "diaries" if is_real else "practice")) as context:
        follow_practice_clock(context)
        yield context


def print_one(
    settings: "Settings", label: str, uses: int = 1, days: int = _DAYS, qr: Path | None = None, via: str | None = None
) -> None:
    from service.ops import inviting
    from service.store import invitations
    from service.store.counters import DAY

    offered = list(inviting.links(settings, ""))
    if (qr or via) and (via or next(iter(offered), "")) not in offered:
        raise click.UsageError(f"--via takes {' or '.join(offered)}." if offered else "No channel here has a link.")
    if qr and (qr.suffix.lower() not in (".png", ".svg", ".pdf") or not qr.parent.is_dir()):
        raise click.UsageError("Give --qr a name that ends in .png, .svg or .pdf, in a folder that exists.")
    with _opened(settings) as context:
        code = context.write(lambda work: invitations.issue(work, days * DAY, uses, label))
    click.echo(f"JOIN {code}")
    if ways := inviting.ways(settings):
        click.echo(f"Send that to {' or '.join(ways)} within {counted(days, 'day')}, or open a link:", err=True)
    links = inviting.links(settings, code)
    for key, link in links.items():
        click.echo(f"  {key:<9} {link}", err=True)
    if links and (qr or sys.stderr.isatty()):
        _show_qr(links[via or offered[0]], qr)


def _show_qr(link: str, file: Path | None) -> None:
    import segno

    picture = segno.make_qr(link)
    if file:
        picture.save(str(file), scale=10, light="white")
        click.echo(f"Its QR code is in {file}.", err=True)
    else:
        picture.terminal(sys.stderr, compact=True, border=2)


def _typed(arguments: Sequence[str]) -> Iterator["Address"]:
    from service.ops import inviting

    for argument in arguments:
        if not (found := inviting.addresses_in(argument)):
            raise click.UsageError(
                f"{argument} is no address that can be invited, so nothing was sent. A phone is never texted first: "
                "run `darkdiaries invite` alone, and pass on its link."
            )
        yield from found


def _listed(file: TextIO | None) -> Iterator["Address"]:
    from service.ops import inviting

    try:
        lines = file.read().splitlines() if file else []
    except UnicodeError:
        raise click.ClickException("The list is not UTF-8 text. Save it again with the encoding UTF-8.") from None
    for number, line in enumerate(lines, 1):
        if any(map(str.isalnum, line)) and not line.lstrip().startswith("#"):
            found = inviting.addresses_in(line)
            if not found:
                click.echo(f"Line {number} has no address that can be invited: {line.strip()[:80]}", err=True)
            yield from found


def _send(settings: "Settings", invited: Sequence["Address"], days: int, label: str) -> None:
    from service.ops import invitation_letters

    if not invited:
        raise click.ClickException("The list holds nobody to invite.")
    with _opened(settings) as context:
        click.echo("\n".join(context.write(lambda work: invitation_letters.send(work, invited, days, label))))
    click.echo("They go out while `darkdiaries serve` is running.", err=True)


@click.group()
def invites() -> None:
    """List and revoke invitations, and see who was turned away."""


@invites.command("list")
@click.option("--all", "ended_too", is_flag=True, help="Also those that are used up, revoked or lately expired.")
@json_option
def list_them(ended_too: bool, as_json: bool) -> None:
    """The invitations that are open."""
    from service.store import invitations, reasons

    with existing() as context, context.read() as work:
        found = [one for one in invitations.every(work) if ended_too or one.state == "open"]
        any_refused = reasons.refused_joins(work, 1)
    rows = (
        {
            "code": one.code,
            "state": one.state,
            "used": one.details.places - one.left if one.details.places else None,
            "left": one.left,
            "expires": timestamp(one.expires_at),
            "label": one.details.label or None,
            "sent_to": one.details.to or None,
        }
        for one in found
    )
    print_rows(rows, as_json, "There is none. `darkdiaries invite` makes one.")
    if any_refused and not as_json:
        click.echo("Some joins were refused: see `darkdiaries invites refused`.", err=True)


@invites.command()
@click.argument("which", metavar="CODE|LABEL|EMAIL", nargs=-1, required=True)
def revoke(which: Sequence[str]) -> None:
    """End an invitation, or all that have a label. Whoever has joined stays."""
    from service.ops import inviting

    with existing() as context:
        revoked = context.write(lambda work: inviting.revoke(work, " ".join(which)))
    click.echo(f"Revoked {', '.join(one.code for one in revoked)}.")


@invites.command()
@json_option
def refused(as_json: bool) -> None:
    """The latest joins that were refused, and why."""
    from service.store import reasons

    with existing() as context, context.read() as work:
        found = reasons.refused_joins(work, _REFUSALS_SHOWN)
    rows = ({"at": timestamp(one.at), "channel": one.channel, "address": one.address, "why": one.why} for one in found)
    print_rows(rows, as_json, "No join has been refused lately.")


COMMANDS = (invite, invites)
