"""Coins come only from Pain's dominance and go only by being spent as Hope, whatever anyone tries."""

from copy import deepcopy
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from engine import diary
from engine.chance import Chance
from engine.events import Refusal
from engine.insomnia import conflict, night, options
from engine.insomnia.sheet import Pot
from engine.insomnia.table import Sitting, Table
from templates.wording import say
from tests.conversation.insomnia.support import RULES, TODAY, insomniac

GM = 1
who = st.sampled_from([GM, 2, 2, 3])
used = st.sampled_from(["", "push", "mad 3", "major hope", "minor mad 6 hope", "hope"]).map(options.read)
mended = st.sampled_from(["exhaustion", "response", "discipline"])
choice = st.sampled_from(conflict.CHOICES)
pool = st.sampled_from(["discipline", "exhaustion", "madness", "pain"])
meddling = st.one_of(
    st.tuples(st.just("aid"), who),
    st.tuples(st.just("despair"), st.just(GM), st.sampled_from("+-"), pool),
    st.tuples(st.just("hope"), who, st.just(1)),
    st.tuples(st.just("mend"), who, mended),
    st.tuples(st.just("choose"), who, choice),
    st.tuples(st.just("roll"), who, used),
    st.tuples(st.just("settle"), who, st.sampled_from(["", "exhaustion", "response"])),
    st.just(("time_out",)),
)
conflicts = st.lists(st.tuples(st.integers(1, 9), used, st.lists(meddling, max_size=6)), max_size=8)


def walk(events):
    for told in events:
        yield told
        yield from walk(told.parts)


def minted_less_spent(events):
    """By what the players were told."""
    told = list(walk(event for event in events if not event.kind.endswith(".changed")))
    minted = sum(one.facts.get("effect") == "despair" for one in told)
    on_rolls = sum(one.facts["hope"] for one in told if one.kind == "insomnia.result")
    return minted - on_rolls - sum(one.facts["coins"] for one in told if one.kind == "insomnia.hope.spent")


@settings(max_examples=60)
@given(st.integers(), conflicts)
def test_at_a_table(seed, script):
    table = Table(GM, pot=Pot(2, 2))
    sitting = Sitting(table, {GM: insomniac()}, Chance(Random(seed)))
    sitting.open()
    for player in (2, 3):
        sitting.join(player, f"P{player}", insomniac())
    for pain, opening, others in script:
        for move, *args in (("pain", GM, 2, pain, ""), ("roll", 2, opening), *others, ("time_out",)):
            before = deepcopy(table), dict(sitting.diaries)
            try:
                getattr(sitting, move)(*args)
            except Refusal as refusal:
                say(refusal.event)  # It raises if the phrase or one of its facts is missing.
                assert (table, sitting.diaries) == before
            rolled = table.conflict and table.conflict.roll
            in_play = len(rolled.despair) + rolled.hope if rolled else 0
            assert table.pot.despair + table.pot.hope + in_play == 4 + minted_less_spent(sitting.events)
            assert min(table.pot.despair, table.pot.hope) >= 0
            assert {sitting.diaries[member].character.coins for member in table.members} == {table.pot}


@settings(max_examples=60)
@given(st.integers(), st.lists(st.tuples(used, choice, mended), max_size=12))
def test_alone(seed, nights):
    chance, book, events = Chance(Random(seed)), insomniac(despair=2, hope=2), []
    for opening, changed, on in nights:
        card = next(iter(book.page.cards), "")
        for move, *args in ((night.face, card, opening, chance), (night.choose, changed, chance), (night.mend, on)):
            try:
                step = move(book, *args)
            except Refusal as refusal:
                say(refusal.event)
                continue
            book, pot = step.diary, step.diary.character.pot
            events += step.events
            assert pot.despair + pot.hope == 4 + minted_less_spent(events)
            assert min(pot.despair, pot.hope) >= 0
        if not book.ended:
            book = diary.morning(RULES, book, TODAY, chance)[1].diary
