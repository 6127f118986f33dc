"""The rulebooks on offer. A new one is an engine package, a view, and a line here."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pydantic import TypeAdapter

from engine.dark_diaries.rulebook import DarkDiaries
from engine.diary import Diary, Rulebook
from engine.insomnia.rulebook import Insomnia
from templates.dark_diaries.restorer import DarkDiariesRestorer
from templates.dark_diaries.view import DarkDiariesView
from templates.insomnia.restorer import InsomniaRestorer
from templates.insomnia.view import InsomniaView
from templates.restoring import Restorer
from templates.view import View


@dataclass(frozen=True)
class Game:
    key: str
    rules: Rulebook[Any]
    view: View[Any]
    awakens_in: str | None = None
    """The game in which AWAKEN carries on a character whose diary has ended as `awakens_from`."""
    awakens_from: str = ""
    restorer: Restorer[Any] | None = None
    """Needed for a game that seats players, or that the first release could export."""

    @cached_property
    def codec(self) -> TypeAdapter[Diary[Any]]:
        return TypeAdapter(Diary[self.rules.character_type])  # type: ignore[name-defined]


DARK_DIARIES = Game("dark-diaries", DarkDiaries(), DarkDiariesView(), "insomnia", "shattered", DarkDiariesRestorer())
INSOMNIA = Game("insomnia", Insomnia(), InsomniaView(), restorer=InsomniaRestorer())

GAMES = {game.key: game for game in (DARK_DIARIES, INSOMNIA)}
DEFAULT = DARK_DIARIES
"""What a plain JOIN or NEW begins."""


def named(words: str) -> Game | None:
    """The game that a player means by `INSOMNIA` or `dark diaries`."""
    return GAMES.get("-".join(words.lower().split()))
