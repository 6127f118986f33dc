"""Reading the folder of the operator's own words. All of it is data, and a fault is named by its file and line."""

from pathlib import Path

from templates.own import OwnWords
from templates.own_files import phrases, questions
from templates.own_files.source import Fault, Source

_READERS = {"club.toml": phrases.read_club, "phrases.toml": phrases.read, "questions.toml": questions.read}
_NAMES = ", ".join(_READERS)


def read(folder: Path) -> OwnWords:
    """Raises `Fault`."""
    try:
        files = sorted(file for file in folder.iterdir() if not file.name.startswith((".", "#")))
    except OSError as error:
        raise Fault(f"{folder} cannot be read: {error.strerror}.") from None
    words = OwnWords()
    for file in files:
        if reader := _READERS.get(file.name.lower()):
            reader(Source(file), words)
        elif file.name.lower().endswith((".toml", ".toml.txt")):
            raise Fault(f"{file} would not be read. The files are {_NAMES}.")
    if not any(file.name.lower() in _READERS for file in files):
        raise Fault(f"{folder} holds none of {_NAMES}.")
    return words
