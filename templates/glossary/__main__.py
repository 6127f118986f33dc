"""`python -m templates.glossary > docs/glossary.md` writes the glossary's page of the docs."""

from collections.abc import Iterator
from importlib.resources import files

from templates.glossary import SHARED, section

_OPENING = """# Words and commands

What `HELP word` answers. This page is made from `templates/glossary/` by `python -m templates.glossary`.
"""


def _lines() -> Iterator[str]:
    yield _OPENING
    games = sorted(path.name.removesuffix(".toml") for path in files(__package__).iterdir() if ".toml" in path.name)
    for name in sorted(games, key=lambda game: game != SHARED):
        yield f"## {'Every game' if name == SHARED else name.replace('-', ' ').title()}\n"
        yield "| Word | Means |\n|---|---|"
        for entry in section(name):
            yield f"| {f'`{entry.usage}`' if entry.usage else entry.word} | {entry.means} |"
        yield ""


def page() -> str:
    return "\n".join(_lines())


if __name__ == "__main__":
    print(page(), end="")
