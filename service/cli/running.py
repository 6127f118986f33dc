"""The commands that keep running."""

from typing import TYPE_CHECKING

import click

from service.cli.common import real_database

if TYPE_CHECKING:
    from service.settings import Settings


@click.command()
@click.option("--practice", is_flag=True, help="Open the practice room, whatever is set up.")
def serve(practice: bool) -> None:
    """Run the service. With nothing set up, open the practice room."""
    from service import logs, settings
    from service.server import certificates

    loaded = settings.load()
    if practice:
        loaded = _for_practice(loaded)
    else:
        _require_channel_if_real(loaded)
    logs.start()
    certificates.trust(loaded)
    from service.server.serve import serve as run

    run(loaded)


def _for_practice(loaded: "Settings") -> "Settings":
    """The room takes nothing of a real service's that could reach a player, or be reached by one."""
    from service.channels.registry import is_practice
    from service.settings import Settings

    if is_practice(loaded):
        return loaded.model_copy(update={"database_url": None})
    harmless = {"data_dir", "port", "contact", "support_line", "words_dir"}
    return Settings().model_copy(update={name: getattr(loaded, name) for name in harmless})


def _require_channel_if_real(loaded: "Settings") -> None:
    from service import settings_file
    from service.channels.registry import is_practice
    from service.settings import FIND_SETTINGS, SettingsError

    if is_practice(loaded) and (place := real_database(loaded)):
        raise SettingsError(
            f"The real service's database is {place}, but no channel is set up in the environment or in "
            f"{settings_file.location()}. {FIND_SETTINGS} For the practice room, give --practice."
        )


@click.command()
def worker() -> None:
    """Deal and send for a service that has a broker."""
    from service import logs, settings
    from service.server import certificates

    loaded = settings.load()
    logs.start()
    certificates.trust(loaded)
    from service.server.worker import work

    work(loaded)


@click.command()
def play() -> None:
    """Play in this terminal, one day at a time."""
    from service import settings
    from service.cli.play import play as run

    run(settings.load())


COMMANDS = (serve, worker, play)
