"""The `darkdiaries` command. Each subcommand imports what it needs, so that `--help` is instant."""

import atexit
import gc
import os

import click

from service.cli import backups, examples, importing, init, invitations, messages, players, running, upkeep
from service.cli.common import PlainErrorGroup, take_env_file


@click.group(
    cls=PlainErrorGroup,
    commands=[
        init.init,
        examples.example,
        *invitations.COMMANDS,
        *running.COMMANDS,
        *players.COMMANDS,
        importing.import_player,
        *messages.COMMANDS,
        *upkeep.COMMANDS,
        *backups.COMMANDS,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="dark-diaries")
def main() -> None:
    """A solo journaling horror game, played by SMS and email.

    Start with `init`. Settings come from the environment, and then from one file: the one given with --env-file, or
    .env in the current folder, or the one that `init` wrote.
    """
    os.umask(0o077)
    # A short command is nearly all imports. Collecting during them, and again at exit, would add a third to its time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")


take_env_file(main)
