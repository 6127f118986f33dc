"""The file that holds the settings: where it is, and its NAME=value lines."""

import io
import os
import re
from collections.abc import Mapping
from pathlib import Path

import platformdirs
from dotenv.parser import parse_stream

from service.errors import PlainError

CHOSEN = "DARKDIARIES_ENV_FILE"
"""The variable that names another file. `--env-file` sets it, so the processes that we start read the same one."""
MEANT_FOR_US = re.compile("DARK[_-]?DIARIES[_-]", re.IGNORECASE)
_PARTLY_QUOTED = re.compile(r"""[^=]*=\s*(["']).*?\1""")
_PATH_ENDINGS = ("_DIR", "_CERTIFICATE", "_FILE")


class UnreadableFile(PlainError):
    """Its text names the file, and the line if there is one."""


def home() -> Path:
    return platformdirs.user_config_path("darkdiaries") / "settings.env"


def location() -> Path:
    """One file counts, so two services' settings are never mixed. It may not exist."""
    if chosen := os.environ.get(CHOSEN):
        return Path(chosen).expanduser()
    here = Path(".env")
    # Another program's .env must not hide our settings.
    if here.is_file() and (not home().exists() or MEANT_FOR_US.search(text_of(here))):
        return here
    return home()


def location_to_write() -> Path:
    """Never another program's .env."""
    file = location()
    return file if os.environ.get(CHOSEN) or (file.exists() and MEANT_FOR_US.search(text_of(file))) else home()


def text_of(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig")
    except UnicodeError:
        raise UnreadableFile(f"{file} is not UTF-8 text. Save it again with the encoding UTF-8.") from None
    except OSError as error:
        raise UnreadableFile(f"{file} cannot be read: {error.strerror}.") from None


def anchored(name: str, value: str, folder: Path) -> str:
    """The value, with this folder before it if it is a relative path."""
    return str(folder / value) if name.endswith(_PATH_ENDINGS) and re.match(r"[\w.]", value) else value


def read(file: Path) -> dict[str, str]:
    """A relative path starts from the file's folder, wherever the command is run."""
    if not os.environ.get(CHOSEN) and not file.exists():
        return {}
    saved = {}
    for line in parse_stream(io.StringIO(text_of(file))):
        # A line that is passed over could leave a channel off, or the diaries in another folder.
        if line.error or (line.key and line.value is None):
            whole = line.original.string
            number = line.original.line + whole[: -len(whole.lstrip())].count("\n")
            if _PARTLY_QUOTED.match(whole):
                raise UnreadableFile(
                    f"{file}, line {number}: put the quotes around the whole value, or leave them out."
                )
            raise UnreadableFile(f"{file}, line {number}: write it as NAME=value, and close any quotes.")
        if line.key and line.value is not None:
            saved[line.key] = anchored(line.key, line.value, file.parent)
    return saved


def update(file: Path, changes: Mapping[str, str]) -> None:
    """Set these, and keep every other line. Only its owner can read the file, and it is never half written."""
    lines = parse_stream(io.StringIO(text_of(file) if file.exists() else ""))
    kept = "".join(line.original.string for line in lines if line.key not in changes).rstrip()
    added = [f"{name}={_quoted(value)}" for name, value in changes.items() if value]
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    real = file.resolve()
    draft = real.with_name(f".{real.name}.draft")
    draft.touch(mode=0o600)
    draft.write_text(
        "\n".join([kept or "# `darkdiaries example settings` shows what else can go here.", *added, ""]), "utf-8"
    )
    draft.replace(real)


def _quoted(value: str) -> str:
    if re.fullmatch(r"[\w@%+:/.,~-]+", value):
        return value
    return "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'"
