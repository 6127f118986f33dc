"""What the commands share."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from service.settings import Settings
    from service.store.context import Context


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
        if is_practice(context.settings) and (set_to := notes.get(work, "clock")):
            context.clock = lambda: float(set_to)


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[int], None]]:
    with click.progressbar(length=total, label=label, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        yield bar.update


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
