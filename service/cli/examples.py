"""`darkdiaries example`: the files of deploy/, for an install that has no clone."""

import getpass
import re
import sys
from pathlib import Path

import click

_DEPLOY = Path(__file__).parents[2] / "deploy"
_FILES = {
    "settings": "settings.example",
    "unit": "darkdiaries.service",
    "backup-unit": "darkdiaries-backup.service",
    "backup-timer": "darkdiaries-backup.timer",
}


@click.command()
@click.argument("which", type=click.Choice([*_FILES, "phrases", "questions"], case_sensitive=False))
def example(which: str) -> None:
    """Print example settings, systemd units or words.

    A unit is filled in for this user, this install and these settings.
    """
    if which not in _FILES:
        from templates.own_files import phrases, questions

        click.echo("\n".join(phrases.example() if which == "phrases" else questions.example()))
        return
    text = (_DEPLOY / _FILES[which]).read_text("utf-8")
    click.echo(_filled_in(text) if "\nExecStart=" in text else text, nl=False)


def _filled_in(unit: str) -> str:
    from service import settings, settings_file

    file = settings_file.location().absolute()
    if not file.exists():
        raise click.ClickException(f"There are no settings in {file}. Run `darkdiaries init` first, as the same user.")
    data = settings.load().data_dir.absolute()
    backups = data.with_name(f"{data.name}-backups")
    command = f"{_word(Path(sys.executable).with_name('darkdiaries'))} --env-file {_word(file)}"
    for pattern, line in {
        "User=.*": f"User={getpass.getuser()}",
        "ExecStart=.* serve": f"ExecStart={command} serve",
        r"ExecStart=.* backup \S+": f"ExecStart={command} backup {_word(backups)}",
        "ProtectHome=.*": "ProtectHome=read-only",
        "WorkingDirectory=.*": "WorkingDirectory=~",
        r"StateDirectory=.*\nStateDirectoryMode=.*": f"ReadWritePaths={_word(data)} {_word(f'-{backups}')}",
    }.items():
        unit = re.sub(f"^{pattern}", line.replace("\\", r"\\"), unit, flags=re.MULTILINE)
    return unit


def _word(path: Path | str) -> str:
    """As systemd reads one."""
    text = str(path).replace("%", "%%")
    return text if re.fullmatch(r"[\w%/.@+-]+", text) else '"' + re.sub(r'(["\\])', r"\\\1", text) + '"'
