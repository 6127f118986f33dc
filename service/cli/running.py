"""The commands that keep running."""

import click


@click.command()
def serve() -> None:
    """Run the service. With no channel set up, open the practice room."""
    from service import logs, settings

    loaded = settings.load()
    logs.start()
    from service.server.serve import serve as run

    run(loaded)


@click.command()
def worker() -> None:
    """Deal and send for a service that has a broker."""
    from service import logs, settings

    loaded = settings.load()
    logs.start()
    from service.server.worker import work

    work(loaded)


@click.command()
def play() -> None:
    """Play in this terminal, one day at a time."""
    from service import settings
    from service.cli.play import play as run

    run(settings.load())


COMMANDS = (serve, worker, play)
