"""What is suggested works, and diaries stored before the respite have one."""

from dataclasses import replace
from datetime import timedelta
from random import Random

import pytest

from engine.cards import JOKER
from engine.chance import Chance
from engine.dark_diaries import day
from engine.dark_diaries.sheet import Bonus
from engine.grammar import Command
from service.games import DARK_DIARIES
from tests.engine.dark_diaries.support import DAY, RULES, WORDS, next_day, random_diary, random_play, stacked


def test_every_suggested_move_of_the_game_is_obeyed():
    random, tried = Random(5), set()
    for _ in range(15):
        notebook = random_diary(random)
        sheet = notebook.character.sheet.holding(Bonus("clubs", DAY + timedelta(days=7)))
        notebook = replace(notebook, character=replace(notebook.character, sheet=sheet))
        while not notebook.ended:
            today = notebook.page.date
            played = RULES.act(notebook, random_play(random, notebook), today, None).diary
            for state in (notebook, played):
                for one in DARK_DIARIES.view.suggestions(state):
                    commands = [Command("play", tuple(one.send.split()))] if one.is_play else WORDS.commands(one.send)
                    for command in commands:
                        assert RULES.act(state, command, today, None).diary != state, one
                        tried.add(command.word)
            notebook = played if played.ended else next_day(played, Chance(random)).diary
    assert tried >= {"play", "auto", "undo", "bonus", "boost", "pace", "pen", "pencil", "erase", "use", "refresh"}


class Jokers(Chance):
    """Deals a joker whenever one is allowed."""

    def hand(self, pack, count, most_jokers):
        return (JOKER if most_jokers else "AH", "JS", "QD")


@pytest.mark.parametrize("hands_played", [0, 2, 6])
def test_a_diary_stored_without_its_jokers_hand_has_the_rest_of_its_respite(hands_played):
    chance = Jokers(Random(0))
    notebook = day.deal(random_diary(Random(1)), stacked("JK JS QD")).diary
    for number in range(1, 8):
        if number == hands_played + 1:
            notebook = replace(notebook, character=replace(notebook.character, joker_hand=0))
        notebook = next_day(day.play(notebook, "QD", "JS").diary, chance).diary
    assert (notebook.ended, notebook.page.hand) == (True, 8)
