"""The questions that make a Dark Diaries character."""

from engine.dark_diaries import creation
from templates.letter import Block
from templates.wording import phrase

_MENUS = {"class": creation.CLASSES, "capital": creation.CAPITALS, "marks": creation.SHAKEN_OFF}


def question(key: str, brief: bool) -> list[Block]:
    rows = [(str(n), phrase(f"menu.{name.split()[-1]}", brief)) for n, name in enumerate(_MENUS[key], 1)]
    if key == "marks":
        rows.append(("OK", phrase("asking.suggested", brief)))
    return [Block("choices", phrase(f"asking.{key}", brief), tuple(rows))]
