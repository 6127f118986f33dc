from dataclasses import replace
from datetime import date, timedelta
from random import Random

from engine import diary
from engine.cards import JOKER
from engine.chance import Chance, Stacked
from engine.dark_diaries import creation
from engine.dark_diaries.rulebook import DarkDiaries
from engine.dark_diaries.sheet import RESERVE, SUB_RULES, Reserve, Sheet
from engine.grammar import Command, Vocabulary

RULES = DarkDiaries()
WORDS = Vocabulary(RULES.verbs)
DAY = date(2031, 3, 3)
NEXT_WEEK = DAY + timedelta(days=7)


def sheet(marks=None, others="pen", **reserves):
    """Every reserve at 3/3 and every sub-rule penned, but for those given. A reserve is (permanent, exhausted)."""
    given = {suit: reserves.get(suit, (3, 0)) for suit in RESERVE}
    return Sheet(
        {suit: Reserve(permanent, (DAY + timedelta(days=3),) * tired) for suit, (permanent, tired) in given.items()},
        {rule: (marks or {}).get(rule, others) for rule in SUB_RULES},
    )


def score(found, suit):
    return f"{found.reserves[suit].permanent}/{found.reserves[suit].current}"


def stacked(cards):
    chance = Stacked(Random(0))
    chance.stack(cards.split())
    return chance


def random_diary(random, name="Mara", **pace):
    chance = Chance(random)
    character = creation.create({question.key: question.pick(chance) for question in creation.QUESTIONS})
    return diary.begin(RULES, name, replace(character, **pace), (), DAY, chance).diary


def random_play(random, notebook):
    return Command("play", tuple(random.sample([card for card in notebook.page.cards if card != JOKER], 2)))


def next_day(notebook, chance):
    notebook = replace(notebook, seen=notebook.page.number)
    return diary.morning(RULES, notebook, notebook.page.date + timedelta(days=1), chance)[1]


def check_invariants(before, after):
    """What must hold across any step."""
    old, new = before.character.sheet, after.character.sheet
    for reserve in new.reserves.values():
        assert reserve.permanent >= 0
        assert 0 <= reserve.current <= reserve.permanent + len(reserve.boosts)
    assert after.ended == (new.state == "shattered")
    if after.character.undo:
        old = after.character.undo.sheet
    elif before.character.undo and before.page.number == after.page.number:
        old = before.character.undo.sheet
    for rule, mark in old.marks.items():
        assert mark not in ("highlight", "pen") or new.marks[rule] == mark
