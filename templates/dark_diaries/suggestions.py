"""The moves that would work just now."""

from engine import cast
from engine.dark_diaries import day
from engine.dark_diaries.day import DarkDiary
from engine.dark_diaries.sheet import CAST_SUIT, RESERVE
from engine.diary import DRAWS_A_DAY
from engine.events import Refusal
from templates.dark_diaries import outlook
from templates.view import Suggestion
from templates.wording import phrase

_EARLY_HANDS = 7
"""For so many hands, a longer diary is offered."""


def of(diary: DarkDiary) -> list[Suggestion]:
    page = diary.page
    character = diary.character
    can_undo = bool(character.undo and page.parts and not page.final)
    if diary.ended:
        return [_move("UNDO", "undo")] if can_undo else []

    found = []
    if not page.played and page.cards:
        found += [
            Suggestion(f"{play.positive} {play.negative}", outlook.outcome(play, with_pair=True), is_play=True)
            for play in day.plays(diary)
        ]
    is_early = page.hand <= _EARLY_HANDS and not (character.long_pace or character.paper_pace)
    room = character.sheet.reserves[CAST_SUIT["person"]].permanent - len(cast.present(diary.cast, "person"))
    fitting = (
        ("DREW ", "drew", not (page.played or page.cards)),
        ("DECK AUTO", "deck", not (page.played or page.cards)),
        ("AUTO", "auto", page.cards and not page.played),
        ("DREAD:", "dread", character.sheet.state == "strained" and not diary.dread),
        ("BONUS", "bonus", _can_cancel(diary)),
        ("UNDO", "undo", can_undo),
        ("DRAW", "draw", page.played and diary.draws < DRAWS_A_DAY),
        ("PERSON:", "person", room > 0),
        ("PACE LONG", "pace", is_early),
    )
    found += [_move(send, key) for send, key, fits in fitting if fits]
    held = dict.fromkeys(bonus.suit for bonus in character.sheet.as_of(page.date).bonuses)
    found += [Suggestion(f"BOOST {RESERVE[suit]}", phrase("suggest.boost", suit=suit)) for suit in held]
    return found + (changes(diary) if can_undo else [])


def changes(diary: DarkDiary) -> list[Suggestion]:
    """For each choice that the game made in today's play, the next that it could have made."""
    return [
        _move(f"{choice.upper()} {RESERVE.get(others[0], others[0])}", choice)
        for choice, others in day.other_choices(diary).items()
    ]


def _move(send: str, key: str) -> Suggestion:
    return Suggestion(send, phrase(f"suggest.{key}"))


def _can_cancel(diary: DarkDiary) -> bool:
    if not diary.character.sheet.bonuses or "bonus" in diary.character.choices or diary.page.handless:
        return False
    try:
        day.spend_bonus(diary, "", diary.page.date)
    except Refusal:
        return False
    return True
