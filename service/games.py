"""The rulebooks on offer. A new one is an engine package, a view, and a line here."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pydantic import TypeAdapter

from engine.dark_diaries.rulebook import DarkDiaries
from engine.diary import Diary, Rulebook
from engine.insomnia.rulebook import Insomnia
from templates.dark_diaries.view import DarkDiariesView
from templates.insomnia.view import InsomniaView
from templates.view import View


@dataclass(frozen=True)
class Game:
    key: str
    rules: Rulebook[Any]
    view: View[Any]

    @cached_property
    def codec(self) -> TypeAdapter[Diary[Any]]:
        return TypeAdapter(Diary[self.rules.character_type])  # type: ignore[name-defined]


DARK_DIARIES = Game("dark-diaries", DarkDiaries(), DarkDiariesView())
INSOMNIA = Game("insomnia", Insomnia(), InsomniaView())

GAMES = {game.key: game for game in (DARK_DIARIES, INSOMNIA)}
