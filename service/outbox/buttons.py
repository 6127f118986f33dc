"""A letter's buttons. Each is stamped with what it was offered for, and is void once that has passed."""

import zlib
from collections.abc import Iterable

from engine.cards import SUIT
from service.store.records import Player
from templates.letter import Block, Button
from templates.view import Suggestion
from templates.wording import phrase

_LONGEST_LABEL = 44
_SIGNS = {"S": "♠", "D": "♦", "H": "♥", "C": "♣"}


def stamp(player: Player, about: str = "") -> str:
    """A move is about the set-up question or the hand that is open, unless it says otherwise."""
    if not about and player.setup:
        about = player.setup
    elif not about and player.notebook:
        page = player.notebook.diary.page
        about = f"{player.notebook.id} {page.dealt_on} {page.cards}"
    return f"{zlib.crc32(about.encode()):08x}"


def choices(blocks: Iterable[Block], about: str = "") -> list[Suggestion]:
    """The moves that a letter lists."""
    found = []
    for send, *lines in (row for block in blocks if block.kind == "choices" for row in block.rows):
        is_play = send.split()[0].removesuffix(":") in SUIT
        found.append(Suggestion(send, lines[0] if lines else "", is_play, about))
    return found


def for_moves(player: Player, moves: Iterable[Suggestion]) -> tuple[Button, ...]:
    """A move that needs the player's own words gets none."""
    found: dict[str, Button] = {}
    for move in moves:
        if move.is_play or not move.send.endswith((":", " ")):
            found.setdefault(move.send.removesuffix(":"), Button(move.send, _label(move), stamp(player, move.about)))
    return tuple(found.values())


def _label(move: Suggestion) -> str:
    if move.is_play:
        words = move.send.removesuffix(":").split()
        shown = [word[:-1] + _SIGNS[word[-1]] if word in SUIT else word for word in words]
        if len(words) == 2 and words[1] in SUIT:
            return phrase("button.two_cards", good=shown[0], bad=shown[1])
        return " ".join(shown)
    label = f"{move.send} · {move.does}" if move.does else move.send
    return label if len(label) <= _LONGEST_LABEL else label[:_LONGEST_LABEL].rpartition(" ")[0].rstrip(" ·,.:;") + "…"
