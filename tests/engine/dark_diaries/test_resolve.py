"""Each row of the event tables and each sub-rule, one at a time."""

from dataclasses import replace
from datetime import timedelta
from itertools import product

import pytest

from engine.cards import SUITS
from engine.dark_diaries import creation
from engine.dark_diaries.resolve import Resolution, every_play, merit
from engine.dark_diaries.sheet import KINDS, Bonus, Reserve
from tests.engine.dark_diaries.support import DAY, NEXT_WEEK, score, sheet

every_suit = pytest.mark.parametrize("suit", SUITS)


def ranks(names):
    return pytest.mark.parametrize("rank", names.split())


def of(rank, suit):
    return rank + suit[0].upper()


def other(suit, step=1):
    return SUITS[(SUITS.index(suit) + step) % 4]


def play(before, positive, negative, discard="JK", **choices):
    return Resolution(before, (positive, negative, discard), positive, negative, DAY, choices)


def good(before, rank, suit, **choices):
    return play(before, of(rank, suit), of("K", other(suit)), **choices).sheet


def bad(before, rank, suit, **choices):
    return play(before, of("A", other(suit)), of(rank, suit), **choices).sheet


def marks_of(suit, *marks):
    return {f"{suit} {kind}": mark for kind, mark in zip(KINDS, marks, strict=True)}


def changed(before, after):
    return {rule: mark for rule, mark in after.marks.items() if mark != before.marks[rule]}


@pytest.mark.parametrize(("social_class", "capital"), list(product(creation.CLASSES, creation.CAPITALS)))
def test_every_character_totals_fourteen(social_class, capital):
    marks = "spades avoid,clubs avoid,hearts avoid,diamonds avoid,spades advantage"
    made = creation.create({"class": social_class, "capital": capital, "marks": marks}).sheet
    assert sum(reserve.permanent for reserve in made.reserves.values()) == 14
    assert [made.marks[rule] for rule in marks.split(",")] == ["highlight", "pen", "pen", "pencil", "pencil"]


@every_suit
class TestPositive:
    @ranks("A 2 3")
    def test_nothing(self, rank, suit):
        before = sheet({"clubs avoid": "pencil", "hearts avoid": "clear"}, **{suit: (3, 2)})
        assert good(before, rank, suit) == before

    @ranks("4 5")
    def test_refresh_one(self, rank, suit):
        assert score(good(sheet(**{suit: (3, 3)}), rank, suit), suit) == "3/1"

    @ranks("6 7")
    def test_refresh_two(self, rank, suit):
        assert score(good(sheet(**{suit: (3, 3)}), rank, suit), suit) == "3/2"
        assert score(good(sheet(**{suit: (3, 1)}), rank, suit), suit) == "3/3"

    @ranks("8 9")
    def test_erase(self, rank, suit):
        before = sheet(dict.fromkeys(("spades sacrifice", "clubs acquisition", "hearts acquisition"), "pencil"))
        assert changed(before, good(before, rank, suit)) == {"hearts acquisition": "clear"}

    @ranks("10 J")
    def test_highlight(self, rank, suit):
        before = sheet({"spades avoid": "pencil", "clubs avoid": "clear", "spades sacrifice": "clear"})
        assert changed(before, good(before, rank, suit)) == {"clubs avoid": "highlight"}

    @ranks("Q K")
    def test_gain(self, rank, suit):
        assert score(good(sheet(**{suit: (3, 1)}), rank, suit), suit) == "4/3"


@every_suit
class TestNegative:
    @ranks("A 2")
    def test_pen(self, rank, suit):
        before = sheet(marks_of(suit, "pencil", "pencil", "highlight", "clear"))
        assert changed(before, bad(before, rank, suit)) == {f"{suit} advantage": "pen"}

    @ranks("A 2 3 4")
    def test_shatter_when_all_four_are_penned(self, rank, suit):
        assert bad(sheet(), rank, suit).state == "shattered"

    @ranks("A 2 3 4")
    def test_a_highlight_prevents_a_shatter(self, rank, suit):
        before = sheet({f"{suit} sacrifice": "highlight"})
        assert bad(before, rank, suit) == before

    @ranks("3 4")
    def test_pencil(self, rank, suit):
        before = sheet(marks_of(suit, "pen", "clear", "pencil", "clear"))
        assert changed(before, bad(before, rank, suit)) == {f"{suit} advantage": "pencil"}

    @ranks("3 4")
    def test_pencil_falls_through_to_the_pen(self, rank, suit):
        before = sheet({f"{suit} avoid": "pencil"})
        after = bad(before, rank, suit)
        assert (changed(before, after), after.state) == ({f"{suit} avoid": "pen"}, "steady")

    @ranks("5 6")
    @pytest.mark.parametrize(("had", "left"), [((3, 1), "2/1"), ((3, 3), "2/0"), ((0, 0), "0/0")])
    def test_lose(self, rank, suit, had, left):
        after = bad(sheet(**{suit: had}), rank, suit)
        assert score(after, suit) == left
        assert len(after.reserves[suit].exhausted) <= after.reserves[suit].permanent

    @ranks("7 8")
    def test_exhaust_two_and_drop_the_excess(self, rank, suit):
        assert bad(sheet(), rank, suit).reserves[suit] == Reserve(3, (NEXT_WEEK, NEXT_WEEK))
        assert bad(sheet(**{suit: (1, 0)}), rank, suit).reserves[suit] == Reserve(1, (NEXT_WEEK,))

    @ranks("9 10")
    def test_exhaust_one(self, rank, suit):
        assert score(bad(sheet(), rank, suit), suit) == "3/2"

    @ranks("J Q K")
    def test_nothing_and_no_avoid(self, rank, suit):
        before = sheet({f"{suit} avoid": "clear"}, **{suit: (20, 0)})
        assert bad(before, rank, suit) == before


@every_suit
@pytest.mark.parametrize(("mark", "works"), [("clear", 1), ("highlight", 1), ("pencil", 0), ("pen", 0)])
class TestSubRules:
    def test_avoid(self, suit, mark, works):
        after = bad(sheet({f"{suit} avoid": mark}, **{other(suit): (6, 0)}), "5", suit)
        assert (score(after, suit), score(after, other(suit))) == (("3/3", "6/5") if works else ("2/2", "6/6"))

    def test_advantage(self, suit, mark, works):
        before = sheet({f"{suit} advantage": mark}, **{suit: (3, 1), other(suit): (3, 2)})
        after = good(before, "A", suit)
        assert (score(after, suit), score(after, other(suit))) == ("3/2", f"3/{1 + works}")

    def test_sacrifice(self, suit, mark, works):
        after = play(sheet({f"{suit} sacrifice": mark}), of("A", other(suit)), of("K", other(suit, 2)), of("5", suit))
        assert score(after.sheet, suit) == f"3/{3 - works}"

    @pytest.mark.parametrize("alike", [(0, 1), (0, 2), (1, 2), (0, 1, 2)])
    def test_acquisition(self, suit, mark, works, alike):
        hand = [of(rank, suit if at in alike else other(suit)) for at, rank in enumerate("AK2")]
        assert play(sheet({f"{suit} acquisition": mark}), *hand).sheet.reserves[suit].permanent == 3 + works


def test_avoid_needs_a_current_score_above_the_rank():
    assert score(bad(sheet({"hearts avoid": "clear"}, clubs=(6, 1)), "5", "hearts"), "hearts") == "2/2"


def test_avoid_takes_its_own_reserve_then_the_highest_then_book_order():
    marks = {"hearts avoid": "clear"}
    assert score(bad(sheet(marks, hearts=(6, 0), clubs=(9, 0)), "5", "hearts"), "hearts") == "6/5"
    assert score(bad(sheet(marks, spades=(6, 0), clubs=(9, 0)), "5", "hearts"), "clubs") == "9/8"
    assert score(bad(sheet(marks, diamonds=(9, 0), clubs=(9, 0)), "5", "hearts"), "diamonds") == "9/8"


def test_each_step_sees_what_the_last_one_left():
    before = sheet({"spades acquisition": "clear", "spades avoid": "clear"}, spades=(4, 0))
    assert score(play(before, "QS", "5S").sheet, "spades") == "6/5"


def test_a_shatter_ends_the_day():
    assert score(play(sheet({"clubs sacrifice": "clear"}), "AS", "AH", "5C").sheet, "clubs") == "3/3"


def test_a_bonus_comes_before_avoid_and_is_kept_against_a_harmless_card():
    before = replace(sheet({"hearts avoid": "clear"}), bonuses=(Bonus("clubs", NEXT_WEEK),))
    assert bad(before, "2", "hearts", bonus="clubs") == replace(before, bonuses=())
    assert bad(before, "K", "hearts", bonus="clubs") == before


def test_refreshing_takes_the_points_that_would_return_last():
    soon = DAY + timedelta(days=1)
    assert Reserve(3, (soon, NEXT_WEEK)).refresh(1).exhausted == (soon,)
    assert Reserve(2, (soon, NEXT_WEEK)).lose() == Reserve(1, (soon,))


def test_points_and_boosts_end_on_the_seventh_day():
    reserve = Reserve(0, (NEXT_WEEK,), (NEXT_WEEK,))
    assert reserve.as_of(NEXT_WEEK - timedelta(days=1)) == reserve
    assert reserve.as_of(NEXT_WEEK) == Reserve(0)


@pytest.mark.parametrize(
    ("marks", "hand", "best"),
    [
        ({}, "KS AH JK", "AH KS"),  # No Shatter, though it costs a permanent point.
        ({"hearts avoid": "pencil"}, "QS AH JK", "QS AH"),
        ({"hearts advantage": "clear"}, "3H 7S JK", "3H 7S"),  # A working sub-rule outranks current points.
        ({"hearts sacrifice": "clear"}, "3H 7S JK", "7S 3H"),  # Sacrifice is not one worth keeping.
        ({}, "7S 9H JK", "7S 9H"),
        ({}, "9H 7S JK", "7S 9H"),
        ({}, "JS JH JD", "JS JH"),
    ],
)
def test_auto_ranks_the_plays(marks, hand, best):
    chosen = max(every_play(sheet(marks), hand.split(), DAY, {}), key=merit)
    assert f"{chosen.positive} {chosen.negative}" == best
