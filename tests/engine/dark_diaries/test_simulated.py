"""Whole diaries, played at random from fixed seeds."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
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
from service.outbox import enqueue
from templates import gsm
from templates.letter import Block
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


@pytest.mark.parametrize(("long_pace", "count", "average", "middle"), [(False, 2500, 17.95, 15), (True, 800, 34.5, 29)])
def test_diaries_last_as_long_as_the_rules_say(long_pace, count, average, middle):
    random = Random(2031)
    diaries = [
        [JOKER in dealt.diary.page.cards for dealt, _ in days(random, long_pace=long_pace)] for _ in range(count)
    ]
    lengths = list(map(len, diaries))
    # A diary's length varies by about two thirds of its mean, so this is three standard errors.
    assert mean(lengths) == pytest.approx(average, rel=2 / count**0.5)
    assert median(lengths) == pytest.approx(middle, abs=2 if long_pace else 1)
    assert sum(map(sum, diaries)) / sum(lengths) == pytest.approx(3 / 53 if long_pace else 2704 / 24804, abs=0.005)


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


@pytest.mark.parametrize("name", ["Éléonore-Zoë", "Łucja Żółćová"[:12]])
def test_an_sms_day_costs_three_segments_and_never_more_than_four(name):
    random, view, costs = Random(7), DARK_DIARIES.view, []
    for _ in range(250):
        for dealt, played in days(random, name=name):
            texts = [enqueue.as_text(view.prompt(dealt.diary, dealt.events, None, True).blocks)]
            if played:
                texts.append(enqueue.as_text([Block("text", "Filed."), *view.tell(played.diary, *played.events, True)]))
            assert all(text == gsm.transliterate(text) for text in texts)
            costs.append(sum(map(gsm.segments, texts)))
            assert costs[-1] <= 4, texts
            assert dealt.diary.ended or dealt.diary.page.mood != "strained" or "Strained: " in texts[0]
    assert median(costs) == 3


def test_a_full_cast_does_not_break_the_sms_budget():
    random, view = Random(11), DARK_DIARIES.view
    for _ in range(60):
        for dealt, _ in days(random):
            notebook = dealt.diary
            for kind in ("person", "object", "ability"):
                with suppress(Refusal):
                    notebook = diary.change_cast(RULES, notebook, Command(kind, ("Wolfeschlegelstein " * 2,))).diary
            notebook = replace(notebook, name="Éléonore-Zoë")
            texts = [enqueue.as_text(view.prompt(notebook, dealt.events, None, True).blocks)]
            if not notebook.ended:
                played = RULES.act(notebook, random_play(random, notebook), notebook.page.date, None)
                texts.append(enqueue.as_text([Block("text", "Filed."), *view.tell(played.diary, *played.events, True)]))
            assert sum(map(gsm.segments, texts)) <= 4, texts
