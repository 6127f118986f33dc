"""Whole diaries, played at random from fixed seeds."""

from collections import Counter
from contextlib import suppress
from itertools import pairwise
from random import Random
from statistics import mean, median

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import diary
from engine.cards import JOKER
from engine.chance import Chance
from engine.dark_diaries import day, meeting
from engine.dark_diaries.meeting import Party
from engine.dark_diaries.sheet import RESERVE, SUB_RULES
from engine.events import Refusal
from engine.grammar import Command
from service.games import DARK_DIARIES
from tests.engine.dark_diaries.support import RULES, WORDS, check_invariants, next_day, random_diary, random_play

seeds = st.integers(0, 2**32)


def days(random, **options):
    """Each day of one diary: the step that dealt it, and the step that played it."""
    chance = Chance(random)
    dealt = diary.Step(random_diary(random, **options))
    while not dealt.diary.ended:
        played = RULES.act(dealt.diary, random_play(random, dealt.diary), dealt.diary.page.date, chance)
        yield dealt, played
        if played.diary.ended:
            return
        dealt = next_day(played.diary, chance)
    yield dealt, None


def jokers_by_hand(count, **pace):
    random = Random(2031)
    return [[dealt.diary.page.cards.count(JOKER) for dealt, _ in days(random, **pace)] for _ in range(count)]


@pytest.mark.parametrize(
    ("pace", "count", "average", "middle"),
    [({"paper_pace": True}, 1500, 17.95, 15), ({}, 1000, 24, 21), ({"long_pace": True}, 500, 40.3, 35)],
)
def test_diaries_last_as_long_as_the_rules_say(pace, count, average, middle):
    lengths = list(map(len, jokers_by_hand(count, **pace)))
    # A diary's length varies by about two thirds of its mean, so this is three standard errors.
    assert mean(lengths) == pytest.approx(average, rel=2 / count**0.5)
    assert median(lengths) == pytest.approx(middle, rel=0.08)


def test_on_paper_one_hand_in_nine_holds_a_joker():
    hands = [jokers for hands in jokers_by_hand(1000, paper_pace=True) for jokers in hands]
    assert sum(map(bool, hands)) / len(hands) == pytest.approx(2704 / 24804, abs=0.007)
    assert 2 in hands


@pytest.mark.parametrize("pace", [{}, {"long_pace": True}])
def test_a_joker_comes_alone_and_is_followed_by_six_hands_without(pace):
    gaps = []
    for hands in jokers_by_hand(300, **pace):
        assert max(hands) <= 1
        at = [number for number, jokers in enumerate(hands) if jokers]
        gaps += [second - first for first, second in pairwise(at)]
    assert min(gaps) == 7


def any_command(random):
    rule, reserve = random.choice(SUB_RULES), random.choice(list(RESERVE.values()))
    marks = [f"{word} {rule}" for word in ("pen", "pencil", "erase", "highlight")]
    typed = random.choice(["auto", "undo", "bonus", f"boost {reserve}", f"use {reserve}", f"refresh {reserve}", *marks])
    return WORDS.commands(typed)[0]


@given(seeds)
def test_no_run_of_commands_breaks_an_invariant(seed):
    random = Random(seed)
    for _, played in days(random):
        notebook = played and played.diary
        for _ in range(6 if played else 0):
            with suppress(Refusal):
                before, notebook = notebook, RULES.act(notebook, any_command(random), notebook.page.date, None).diary
                check_invariants(before, notebook)
                assert notebook.page.cards == before.page.cards


@given(seeds)
def test_a_day_replayed_is_identical_even_after_being_stored(seed):
    codec = DARK_DIARIES.codec
    for dealt, played in days(Random(seed)):
        if played:
            check_invariants(dealt.diary, played.diary)
            stored = codec.validate_json(codec.dump_json(played.diary))
            undone = day.undo(stored).diary
            assert (stored, undone) == (played.diary, dealt.diary)
            assert day.play(undone, stored.page.parts["positive"], stored.page.parts["negative"]) == played


@given(seeds)
def test_random_meetings_keep_every_invariant_and_never_copy_a_bonus(seed):
    random = Random(seed)
    chance, books = Chance(random), [random_diary(random, long_pace=True) for _ in range(4)]

    def bonuses(*notebooks):
        return Counter(bonus for book in notebooks for bonus in book.character.sheet.bonuses)

    def settle(one, two, steps):
        for at, step in zip((one, two), steps, strict=True):
            check_invariants(books[at], step.diary)
            books[at] = step.diary

    while len(live := [at for at, book in enumerate(books) if not book.ended]) > 1:
        one, two = random.sample(live, 2)
        today = books[one].page.date
        before = bonuses(books[one], books[two])
        card, sides, steps = meeting.meet(Party(books[one], today), Party(books[two], today), (None, None), chance)
        settle(one, two, steps)
        assert (bonuses(books[one], books[two]) - before).total() == (2 if meeting.ROW[card] == "bonus" else 0)
        offers = {one: sides[0].offer, two: sides[1].offer}
        for _ in range(8):
            me, other = random.sample((one, two), 2)
            pair, before = (Party(books[me], today), Party(books[other], today)), bonuses(books[me], books[other])
            mine, theirs = (random.choice(list(RESERVE.values())) for _ in "ab")
            move = random.choice(["accept", "give", "trade", "alone", "alone"])
            with suppress(Refusal):
                if move == "accept" and (offer := offers.pop(me, None)):
                    settle(me, other, meeting.accept(offer, *pair))
                elif move == "give":
                    settle(me, other, meeting.give(mine, *pair))
                elif move == "trade":
                    offers[other] = meeting.propose(mine, theirs, *pair)[0]
                elif move == "alone":
                    # Undoing a play gives back the bonus that it spent, and nothing else.
                    undo = books[me].character.undo
                    before += Counter(undo.sheet.bonuses) - bonuses(books[me]) if undo else Counter()
                    books[me] = RULES.act(books[me], any_command(random), today, chance).diary
            after = bonuses(books[me], books[other])
            assert after <= before if move == "alone" else after == before
        for at in live:
            with suppress(Refusal):
                books[at] = RULES.act(books[at], Command("auto"), today, chance).diary
            if not books[at].ended:
                books[at] = next_day(books[at], chance).diary


def test_a_joker_is_dealt_last_so_that_the_first_two_places_can_be_played():
    chance = Chance(Random(1))
    hands = [chance.hand(("7H", JOKER, "QS"), 3, 1) for _ in range(20)]
    assert set(hands) == {("7H", "QS", JOKER), ("QS", "7H", JOKER)}
