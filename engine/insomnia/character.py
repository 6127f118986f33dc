"""All that an Insomnia diary keeps, and its keeping in step with the page."""

from dataclasses import dataclass, replace
from typing import Any

from engine.cards import Card
from engine.diary import Diary, Scores
from engine.insomnia.conflict import Terms
from engine.insomnia.sheet import Pot, Sheet


@dataclass(frozen=True, slots=True)
class Character:
    kept_awake_by: str
    exhaustion_talent: str
    madness_talent: str
    sheet: Sheet
    pot: Pot = Pot()  # noqa: RUF009 (it is frozen)
    dawn: int = 0
    crashes: int = 0
    """In solo play."""
    ending: str = ""
    last: Terms | None = None
    """The conflict whose choices can still be changed."""
    table_pot: Pot | None = None
    """While they sit at a table, its pot. Their own waits for them."""
    hand_aside: tuple[Card, ...] = ()
    """The hand that was open when they sat down, and so the next that they are dealt."""
    bouts: tuple[tuple[int, bool], ...] = ()
    """Each hand in which they faced their Nightmare, and whether they won."""
    is_gm: bool = False
    """There is no character: the diary only keeps the story of a table that its writer runs."""

    @property
    def seated(self) -> bool:
        return self.table_pot is not None

    @property
    def coins(self) -> Pot:
        return self.table_pot or self.pot

    @property
    def state(self) -> str:
        return self.ending or ("crashed" if self.sheet.crashed else "sleeper" if self.sheet.sleeper else "awake")


InsomniaDiary = Diary[Character]

GM = Character("", "", "", Sheet(0), table_pot=Pot(), is_gm=True)


def scores(character: Character) -> Scores:
    sheet = character.sheet
    coins = character.coins
    if character.is_gm:
        return {"despair": (coins.despair,), "hope": (coins.hope,)}
    return {
        "discipline": (sheet.discipline,),
        "exhaustion": (sheet.exhaustion,),
        "madness": (sheet.madness,),
        "responses": (len(sheet.checked),),
        "despair": (coins.despair,),
        "hope": (coins.hope,),
        "dawn": (character.dawn,),
    }


def rewrite(diary: InsomniaDiary, character: Character, **page: Any) -> InsomniaDiary:
    """The diary with this character, whose scores and state the open page then shows."""
    mood = "" if character.state == "awake" or character.is_gm else character.state
    written = replace(diary.page, scores=scores(character), mood=mood, **page)
    return replace(diary, character=character, page=written, ended=bool(character.ending))
