"""The questions that make a Dark Diaries character."""

from engine.dark_diaries import creation
from templates.letter import Block
from templates.wording import phrase

_MENUS = {"class": creation.CLASSES, "capital": creation.CAPITALS}


def question(key: str, brief: bool) -> list[Block]:
    if key in _MENUS:
        rows = tuple((str(n), phrase(f"menu.{name.split()[-1]}", brief)) for n, name in enumerate(_MENUS[key], 1))
        return [Block("choices", phrase(f"asking.{key}", brief), rows)]
    suggested = Block("choices", phrase("asking.marks", brief), (("OK", phrase("asking.suggested", brief)),))
    return [suggested, Block("text", phrase("asking.own_marks", brief))]
