"""The `darkdiaries` command. Each subcommand imports what it needs, so that `--help` is instant."""

import os

import click

from service.cli import players, running, upkeep
from service.cli.common import PlainErrorGroup


@click.group(
    cls=PlainErrorGroup,
    commands=[*running.COMMANDS, *players.COMMANDS, *upkeep.COMMANDS],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="dark-diaries")
def main() -> None:
    """A solo journaling horror game, played by SMS and email.

    Settings come from the environment and from .env in the current folder.
    """
    os.umask(0o077)
