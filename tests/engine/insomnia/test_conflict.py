from fractions import Fraction
from itertools import combinations_with_replacement, product

import pytest

from engine.events import Refusal
from engine.insomnia import conflict, dice, options
from engine.insomnia.conflict import Terms
from engine.insomnia.sheet import Pot, spend_hope
from tests.conversation.insomnia.support import Loaded, sheet

EMPTY = Pot()


def roll(pools, typed="", pot=EMPTY, helpers=(), **start):
    """The last pool before the helpers' is Pain. Every die must be used."""
    chance, pain = Loaded(pools), len(pools.split()[-1 - len(helpers)])
    rolled = conflict.roll(sheet(**start), pot, pain, options.read(typed), chance, helpers)
    assert chance.left == 0
    return rolled


def settled(pools, typed="", penalty="", choices=(), crash_die="", **start):
    before, _, rolled = roll(pools, typed, **start)
    return conflict.settle(Terms(before, rolled, penalty, choices), Loaded(crash_die)).sheet


@pytest.mark.parametrize(
    ("pools", "typed", "exhaustion", "score", "won", "dominant"),
    [
        ("644 5 4 5221", "minor mad 1", 1, (1, 3), False, "discipline"),
        ("621 65 653", "", 2, (2, 1), True, "pain"),
        ("532 532 411", "mad 3", 0, (4, 2), True, "discipline"),
        ("441 65 321", "major", 1, (3, 3), True, "exhaustion"),
    ],
)
def test_worked_examples(pools, typed, exhaustion, score, won, dominant):
    _, _, rolled = roll(pools, typed, exhaustion=exhaustion)
    assert (rolled.successes, rolled.against) == score
    assert (not rolled.short_by, rolled.dominant) == (won, dominant)


def test_pools_are_rolled_in_order_with_both_kinds_of_madness_together():
    pushed, _, rolled = roll(
        "12 34 561 23 456 12", "push mad 2", helpers=(("Ada", 3), ("Bo", 2)), discipline=2, exhaustion=1, madness=1
    )
    assert pushed.exhaustion == 2
    assert rolled.pools == {"discipline": (2, 1), "exhaustion": (4, 3), "madness": (6, 5, 1), "pain": (3, 2)}
    assert rolled.aid == (("Ada", (6, 5, 4)), ("Bo", (2, 1)))


def test_one_to_three_is_a_success():
    assert [dice.successes((face,)) for face in range(1, 7)] == [1, 1, 1, 0, 0, 0]


@pytest.mark.parametrize("typed", ["push", "push push", "major", "push major"])
def test_a_roll_is_pushed_once(typed):
    assert roll("111 1 1", typed)[0].exhaustion == 1


@pytest.mark.parametrize("typed", ["mad 0", "mad 7", "mad 9", "mad -1", "mad", "mad 2 mad 3", "power", "minor major"])
def test_impossible_options(typed):
    with pytest.raises(Refusal):
        options.read(typed)


def test_minor_is_a_floor_and_major_a_bonus():
    assert roll("444 44 1", "minor", exhaustion=2)[2].successes == 2
    assert roll("111 44 1", "minor", exhaustion=2)[2].successes == 3
    assert roll("444 444 1", "push minor", exhaustion=2)[2].successes == 3
    assert roll("114 444 1", "major", exhaustion=2)[2].successes == 5


def test_power_changes_no_number():
    plain, powered = (roll("145 26 11", typed)[2] for typed in ("mad 2", "mad 2 power"))
    assert (powered.pools, powered.successes) == (plain.pools, plain.successes)


def test_aid_counts_after_the_talent_and_never_dominates():
    _, _, rolled = roll("444 44 5111 661", "minor", helpers=(("Ada", 3),), exhaustion=2)
    assert (rolled.successes, rolled.dominant) == (3, "pain")


def test_a_sleeper_rolls_discipline_alone():
    assert list(roll("12 3", sleeper=True, discipline=2, madness=1, exhaustion=1)[2].pools) == ["discipline", "pain"]
    for typed in ("push", "mad 1", "minor", "major"):
        with pytest.raises(Refusal, match="sleeper"):
            roll("111 1", typed, sleeper=True)


def slowly_dominant(pools):
    """The ruling as it is written: down the faces, dropping whoever is lower or has run out."""
    running = {name: sorted(faces) for name, faces in pools.items()}
    while any(running.values()):
        tops = {name: faces.pop() for name, faces in running.items() if faces}
        running = {name: running[name] for name, top in tops.items() if top == max(tops.values())}
    return next(name for name in ("discipline", "madness", "exhaustion", "pain") if name in running)


def test_dominance_against_brute_force():
    small = [faces for size in (1, 2) for faces in combinations_with_replacement((6, 5, 3, 1), size)]
    for every in product(small, [(), *small], [(), *small], small):
        pools = {name: faces for name, faces in zip(dice.POOLS, every, strict=True) if faces}
        assert dice.dominant(pools) == slowly_dominant(pools)


@pytest.mark.parametrize("typed", ["", "push", "mad 2", "minor", "push minor", "major", "major mad 1", "hope"])
@pytest.mark.parametrize("start", [{}, {"exhaustion": 2, "discipline": 2, "madness": 1}])
def test_odds_against_every_way_that_the_dice_can_fall(typed, start):
    before, used, pain = sheet(**start), options.read(typed), 3
    count = 3 + before.exhaustion + used.push + used.mad + pain
    # A 3 stands for the three faces that succeed, and a 4 for the three that do not.
    falls = [conflict.roll(before, Pot(hope=1), pain, used, Loaded(str(f)))[2] for f in product((3, 4), repeat=count)]
    assert conflict.odds(before, pain, used, hope=1) == Fraction(sum(not f.short_by for f in falls), len(falls))


def test_odds_against_real_faces():
    falls = list(product(range(1, 7), repeat=5))
    wins = sum(dice.successes(fall[:2]) >= dice.successes(fall[2:]) for fall in falls)
    assert dice.odds(2, 3) == Fraction(wins, len(falls))


def test_discipline_clears_a_response_unless_told_or_there_is_none():
    start = {"exhaustion": 1, "checked": ("fight",)}
    assert settled("611 1 1", **start) == sheet(exhaustion=1)
    assert settled("611 1 1", choices=("rest",), **start) == sheet(checked=("fight",))
    assert settled("611 1 1", exhaustion=1) == sheet()
    assert settled("611 1") == sheet()


def test_exhaustion_feeds_itself():
    assert settled("111 6 1", exhaustion=1).exhaustion == 2


@pytest.mark.parametrize(
    ("start", "choices", "checked"),
    [
        ({}, (), "fight"),
        ({"fight": 1}, (), "flight"),
        ({"checked": ("fight",)}, (), "fight"),
        ({}, ("flight",), "flight"),
        ({"fight": 3}, ("flight",), "fight"),
    ],
)
def test_madness_checks_a_response(start, choices, checked):
    assert settled("111 6 1", "mad 1", choices=choices, **start).checked[-1] == checked


def test_pain_pays_despair_unless_some_was_spent():
    _, pot, rolled = roll("111 66", pot=Pot(despair=1))
    assert conflict.pay_out(rolled, pot) == Pot(despair=2)
    assert conflict.pay_out(*conflict.add_despair(rolled, pot, "-", "pain")) == Pot(hope=1)


def test_a_failure_costs_what_the_gm_says_after_dominance():
    assert settled("644 1") == sheet()
    assert settled("644 1", penalty="exhaustion").exhaustion == 1
    assert settled("644 1", penalty="response", checked=("fight", "fight", "flight")).discipline == 3


def test_despair_adds_or_removes_a_six():
    _, pot, rolled = roll("611 5 4", pot=Pot(despair=2), exhaustion=1)
    assert conflict.add_despair(rolled, pot, "-", "discipline")[0].dominant == "exhaustion"
    added, left = conflict.add_despair(rolled, pot, "+", "pain")
    assert (added.pools["pain"], added.against, left) == ((6, 4), 0, Pot(despair=1))
    for sign, pool, coins in (("+", "madness", pot), ("-", "pain", pot), ("+", "pain", EMPTY)):
        with pytest.raises(Refusal):
            conflict.add_despair(rolled, coins, sign, pool)


@pytest.mark.parametrize(("held", "left", "short"), [(3, 1, 0), (2, 0, 0), (1, 1, 2)])
def test_the_hope_option_spends_exactly_enough_or_none(held, left, short):
    _, pot, rolled = roll("144 111", "hope", Pot(hope=held))
    assert (pot.hope, rolled.short_by) == (left, short)


@pytest.mark.parametrize(
    ("pools", "moves"),
    [("611 5 5 5", ("+madness",)), ("641 5 1 5", ("+exhaustion",)), ("641 1 1 5", ("+pain",)), ("661 5 5 5", ())],
)
def test_the_automatic_gm_takes_dominance_from_discipline(pools, moves):
    _, pot, rolled = roll(pools, "mad 1", Pot(despair=2), exhaustion=1)
    rolled, pot, _ = conflict.automatic_gm(rolled, pot)
    assert (rolled.despair, pot.despair) == (moves, 2 - len(moves))


@pytest.mark.parametrize(("pools", "penalty"), [("111 6 1", ""), ("444 6 1", "response"), ("644 4 1", "exhaustion")])
def test_the_automatic_gms_penalty(pools, penalty):
    assert conflict.automatic_gm(roll(pools, exhaustion=1)[2], EMPTY)[2] == penalty


def test_a_fourth_response_is_a_snap():
    assert settled("111 6 1", "mad 1", checked=("fight", "flight", "fight")) == sheet(discipline=2, madness=1)


@pytest.mark.parametrize(("die", "nights"), [("1", 1), ("2", 1), ("3", 2), ("4", 2), ("5", 3), ("6", 3)])
def test_exhaustion_above_six_is_a_crash(die, nights):
    assert settled("111 611111 1", exhaustion=6, crash_die=die).out == nights


def test_no_crash_if_discipline_brings_exhaustion_back_to_six():
    assert settled("611 1111111 1", "push", exhaustion=6) == sheet(exhaustion=6)


def test_hope_between_conflicts():
    worn, pot = sheet(discipline=2, madness=1, exhaustion=2, checked=("fight",)), Pot(hope=3)
    rested, calmed, restored = (spend_hope(worn, pot, on) for on in ("exhaustion", "response", "discipline"))
    assert (rested[0].exhaustion, rested[1].hope) == (1, 2)
    assert (calmed[0].checked, calmed[1].hope) == ((), 2)
    assert (restored[0].discipline, restored[0].madness, restored[1].hope) == (3, 0, 0)
    with pytest.raises(Refusal, match="short"):
        spend_hope(sheet(discipline=1, madness=2), pot, "discipline")
    with pytest.raises(Refusal, match="nothing"):
        spend_hope(sheet(), pot, "discipline")
