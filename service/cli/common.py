"""What the commands share."""

import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from service.core import Core
    from service.settings import Settings


class Plainly(click.Group):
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
    from service.ops import Refused
    from service.settings import SettingsError
    from service.store.schema import TooNew

    if isinstance(error, SettingsError | ProviderError | TooNew | Refused):
        return str(error)
    if isinstance(error, Unavailable):
        return f"{error}. Check DARKDIARIES_DATABASE_URL or DARKDIARIES_DATA_DIR."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return f"an unexpected fault: {faults.describe(error)}."


def has_real_database(settings: "Settings") -> bool:
    from service.core import whereabouts

    return bool(not settings.practice or settings.database_url or Path(whereabouts(settings)).exists())


def database_name(settings: "Settings") -> str:
    """The real database wherever there is one, so that a command run far from .env does not pass it over."""
    from service.core import whereabouts

    if not has_real_database(settings) and Path(whereabouts(settings, "practice")).exists():
        click.echo("No SMS or mail is set up here, so this is the practice room's database.", err=True)
        return "practice"
    return "diaries"


@contextmanager
def existing() -> Iterator["Core"]:
    """The service's database. If there is none, none is made."""
    from service import settings
    from service.core import Core

    loaded = settings.load()
    with closing(Core(loaded, database_name(loaded), create=False)) as core:
        follow_practice_clock(core)
        yield core


def follow_practice_clock(core: "Core") -> None:
    """The room's clock may have been moved on, and codes expire by it."""
    from service.store import notes

    with core.read() as work:
        if core.settings.practice and (set_to := notes.get(work, "clock")):
            core.clock = lambda: float(set_to)


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[int], None]]:
    with click.progressbar(length=total, label=label, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        yield bar.update


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
