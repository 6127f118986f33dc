"""A letter's buttons, and what comes back when one is tapped."""

from collections.abc import Sequence

from templates.letter import Button

_LONGEST_DATA = 64
"""Bytes."""
_SHARES_A_ROW = 20
"""Characters of a label that fit in half of a phone's width."""


def _data(button: Button) -> str:
    return f"{button.stamp} {button.send}"


def read(data: str) -> tuple[str, str]:
    """A button's stamp and its words."""
    stamp, _, words = data.partition(" ")
    return stamp, words


def rows(buttons: Sequence[Button]) -> list[list[dict[str, str]]]:
    """Short labels go two to a row. Words that are too long for a button can still be typed."""
    found: list[list[dict[str, str]]] = []
    has_room = False
    for button in buttons:
        if len(_data(button).encode()) > _LONGEST_DATA:
            continue
        is_short = len(button.label) <= _SHARES_A_ROW
        if not (has_room and is_short):
            found.append([])
        found[-1].append({"text": button.label, "callback_data": _data(button)})
        has_room = is_short and len(found[-1]) == 1
    return found
