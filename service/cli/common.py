"""What the commands share."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from service.settings import Settings
    from service.store.context import Context

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for scripts.")


class PlainErrorGroup(click.Group):
    """Failures reach the operator as a sentence, never as a traceback."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except Exception as error:
            raise click.ClickException(_explain(error)) from None


def take_env_file(command: click.Command) -> None:
    """Give a command, and each one under it, the option --env-file."""

    def choose(ctx: click.Context, option: click.Parameter, file: str | None) -> None:
        if file:
            from service import settings_file

            os.environ[settings_file.CHOSEN] = file

    told = "Read the settings from FILE."
    click.option("--env-file", metavar="FILE", callback=choose, expose_value=False, is_eager=True, help=told)(command)
    for under in command.commands.values() if isinstance(command, click.Group) else ():
        take_env_file(under)


def _explain(error: Exception) -> str:
    from service import errors

    if isinstance(error, errors.Unavailable):
        return f"{error}. Check DARKDIARIES_DATABASE_URL or DARKDIARIES_DATA_DIR."
    if isinstance(error, errors.PlainError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return f"an unexpected fault: {errors.describe(error)}."


def real_database(settings: "Settings") -> str | None:
    """Where the real service's database is, if these settings or their data folder show that there is one."""
    from service.store import locations
    from service.store.context import database_location

    place = database_location(settings)
    if settings.database_url:
        return place
    return locations.database_elsewhere(settings) or (place if Path(place).exists() else None)


def has_real_database(settings: "Settings") -> bool:
    from service.channels.registry import is_practice

    return bool(not is_practice(settings) or real_database(settings))


def database_name(settings: "Settings") -> str:
    """The real database wherever there is one, so that a command run far from .env does not pass it over."""
    from service.store.context import database_location

    if not has_real_database(settings) and Path(database_location(settings, "practice")).exists():
        click.echo("No channel is set up here, so this is the practice room's database.", err=True)
        return "practice"
    return "diaries"


@contextmanager
def existing() -> Iterator["Context"]:
    """The service's database. If there is none, none is made."""
    from service import settings
    from service.store.context import Context

    loaded = settings.load()
    with closing(Context(loaded, database_name(loaded), create=False)) as context:
        follow_practice_clock(context)
        yield context


def follow_practice_clock(context: "Context") -> None:
    """The room's clock may have been moved on, and codes expire by it."""
    from service.channels.registry import is_practice
    from service.store import notes

    with context.read() as work:
        if is_practice(context.settings) and notes.get(work, "clock"):
            from service.practice import Clock

            context.clock = clock = Clock()
            clock.load(work)


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[int], None]]:
    with click.progressbar(length=total, label=label, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        yield bar.update


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def timestamp(at: float | None) -> datetime | None:
    return datetime.fromtimestamp(int(at), UTC) if at else None


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2, ensure_ascii=False, default=lambda when: when.isoformat()))


def print_rows(rows: Iterable[Mapping[str, object]], as_json: bool, if_none: str) -> None:
    """A table whose headings are the keys, or the same as JSON."""
    found = list(rows)
    if as_json:
        print_json(found)
    elif not found:
        click.echo(if_none, err=True)
    else:
        table = [[key.replace("_", " ").upper() for key in found[0]], *([*map(_cell, row.values())] for row in found)]
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        click.echo("\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in table))


def _cell(value: object) -> str:
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M} UTC"
    text = " ".join(value) if isinstance(value, list) else "-" if value is None else str(value)
    return printable(text)


def printable(text: str) -> str:
    """A name that a player chose must not steer the terminal."""
    return text if text.isprintable() else "".join(one if one.isprintable() else " " for one in text)
