"""Whole diaries as their players read them, from fixed seeds: what a day costs by text, and how often it repeats."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from random import Random
from statistics import median

import pytest
from pydantic import TypeAdapter

from engine import diary, recall
from engine.cards import PACK
from engine.chance import Chance, Stacked
from engine.events import Refusal
from engine.grammar import Command
from engine.memory import Memory
from service.games import DARK_DIARIES
from service.outbox import enqueue
from templates import gsm
from templates.letter import Block
from tests.engine.dark_diaries.support import RULES, next_day, random_diary, random_play

VIEW = DARK_DIARIES.view
LONG_NAMES = ("Wolfeschlegelsteinhausen the Younger, x", "my great-grandmother's ivory sewing case", "reading " * 5)
NAMES = ("Ada", "the brass key", "mending clocks")


def story(number):
    return (
        f"Work was fine. Nobody would say who left parcel {number} dripping outside the launderette on Calloway Street."
    )


def with_cast(notebook, names):
    for kind, name in zip(("person", "object", "ability"), names, strict=False):
        with suppress(Refusal):
            notebook = diary.change_cast(RULES, notebook, Command(kind, (name,))).diary
    return notebook


def read(random, brief, *, names=(), dread="", writes=True, jokers=None, name="Mara"):
    """Each day: the diary once played, its prompt and its receipt. `jokers` are the only hands that hold one."""
    chance = Chance(random) if jokers is None else Stacked(random)
    start = random_diary(random, name)
    while jokers is not None and start.page.mood:
        start = random_diary(random, name)
    dealt = diary.Step(replace(with_cast(start, names), dread=dread))
    while True:
        notebook = VIEW.ask(dealt.diary, dealt.events)
        prompt = VIEW.prompt(notebook, dealt.events, brief).blocks
        if notebook.ended:
            yield notebook, prompt, ()
            return
        if writes:
            notebook = recall.filed(notebook, notebook.page.number, story(notebook.page.number))
            notebook = replace(notebook, page=replace(notebook.page, written=100))
        played = RULES.act(notebook, random_play(random, notebook), notebook.page.date, chance)
        notebook = VIEW.ask(played.diary, ())
        yield notebook, prompt, (Block("text", "Filed."), *VIEW.tell(notebook, *played.events, brief))
        if notebook.ended:
            return
        if jokers is not None:
            chance.stack(["JK"] * (notebook.page.hand + 1 in jokers) + random.sample(PACK, 3))
        dealt = next_day(notebook, chance)


def costs(count, **options):
    random = Random(7)
    found = []
    for _ in range(count):
        for notebook, *letters in read(random, True, **options):
            texts = [enqueue.as_text(blocks) for blocks in letters if blocks]
            assert all(text == gsm.transliterate(text) for text in texts)
            assert "?" in texts[0] or "Write" in texts[0], texts[0]
            if notebook.page.hand > 3:
                found.append(sum(map(gsm.segments, texts)))
                assert found[-1] <= 5, texts
    return found


@pytest.mark.parametrize(
    "options", [{"name": "Łucja Żółćová"}, {"name": "Éléonore-Zoë", "names": NAMES, "dread": "the ninth floor"}]
)
def test_an_sms_day_costs_four_segments_and_never_more_than_five(options):
    assert median(costs(100, **options)) <= 4


@pytest.mark.parametrize("writes", [True, False])
def test_the_longest_names_and_cards_without_a_story_stay_within_five(writes):
    assert costs(60, name="M" * 40, names=LONG_NAMES, dread="the " + "long " * 11, writes=writes)


def questions(blocks):
    found = [block.text for block in blocks if block.kind == "spark"]
    faces = [line for block in blocks if block.kind == "cards" for row in block.rows for line in row[2:]]
    return found + [line.partition(": ")[2] for line in faces if line.startswith("If")]


@pytest.mark.parametrize("options", [{}, {"names": NAMES, "dread": "the ninth floor"}])
@pytest.mark.parametrize("jokers", [(), (4,), (20,)])
def test_under_a_tenth_of_forty_days_questions_are_repeats(options, jokers):
    random = Random(40)
    shares = []
    while len(shares) < 15:
        days = list(zip(range(40), read(random, False, jokers=jokers, **options), strict=False))
        if len(days) == 40:
            seen = [one for _, (_, *letters) in days for blocks in letters for one in questions(blocks)]
            assert len(seen) > 270
            shares.append(1 - len(set(seen)) / len(seen))
    assert max(shares) < 0.1


def test_an_older_line_comes_back_but_never_twice():
    quoted = [
        (notebook.page.number, int(re.search(r"\d+", block.text)[0]))
        for _, (notebook, prompt, _) in zip(range(40), read(Random(1), False, jokers=(15,)), strict=False)
        for block in prompt
        if block.kind == "quote"
    ]
    assert len({page for _, page in quoted}) == len(quoted) >= 6
    assert all(today - page >= 3 for today, page in quoted)


def test_one_object_is_named_at_most_once_a_day_and_then_rests():
    days = zip(range(40), read(Random(2), False, names=NAMES[:2], jokers=()), strict=False)
    named = [number for number, (_, prompt, _) in days for one in questions(prompt) if "brass key" in one]
    assert len(named) > 3
    assert all(later - earlier >= 3 for earlier, later in pairwise(named))


def test_what_a_diary_remembers_stays_small():
    days = zip(range(120), read(Random(3), False, names=NAMES, jokers=()), strict=False)
    assert max(len(TypeAdapter(Memory).dump_json(notebook.memory)) for _, (notebook, _, _) in days) < 3200
