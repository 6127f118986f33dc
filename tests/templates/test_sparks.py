"""The questions themselves: enough of them, fit for a text, and safe with any name."""

import re
import string

import pytest

from engine.cards import PACK
from templates import asking

TABLES = {
    **{f"shared {name}": table for name, table in asking.pools().items()},
    **asking.pools("templates.dark_diaries"),
}
# The part of the GSM-7 basic set that English needs.
PLAIN = set(string.ascii_letters + string.digits + " .,:;?!'\"-()")
LONGEST = {"avoid": 45, "lost": 55, "final": 130}
FROM_THE_DIARY = {"person", "object", "ability", "gone", "missing", "dread", "keeper"}
NAMED = {"meeting", "lost", "lent", "lifted"}
OF_THE_SUIT = {"S": "object", "D": "ability", "H": "person", "C": None}


def lines(table):
    return [line for pool in TABLES[table].values() for line in pool]


def placeholders(line):
    return set(re.findall(r"\{(.*?)\}", line))


def sent(line):
    return re.sub(r"\{\w+\}", "x" * 8, line)


EVERY = [line for table in TABLES for line in lines(table)]


@pytest.mark.parametrize("way", ["good", "bad"])
def test_every_card_has_four_questions_that_need_no_cast(way):
    assert set(TABLES[way]) == set(PACK)
    for card, pool in TABLES[way].items():
        assert sum(not placeholders(line) for line in pool) == 4
        assert {name for line in pool for name in placeholders(line)} == {OF_THE_SUIT[card[-1]]} - {None}


@pytest.mark.parametrize("stage", [*(f"day{n}" for n in range(1, 7)), "brink"])
def test_the_strain_builds_with_whatever_the_player_has_named(stage):
    needs = [placeholders(line) for line in TABLES["strained"][stage]]
    assert all(need in needs for need in (set(), {"person"}, {"dread"}, {"dread", "person"}, {"dread", "object"}))


@pytest.mark.parametrize("table", TABLES)
def test_sparks_fit_a_text(table):
    assert [line for line in lines(table) if not set(sent(line)) <= PLAIN] == []
    assert [line for line in lines(table) if len(sent(line)) > LONGEST.get(table, 72)] == []


@pytest.mark.parametrize("table", TABLES)
def test_every_placeholder_can_be_filled(table):
    known = FROM_THE_DIARY | ({"name"} if table in NAMED else set())
    assert [line for line in lines(table) if not placeholders(line) <= known] == []


def test_only_people_start_a_sentence_and_no_name_takes_an_article():
    things = [line.replace("{name}", "{object}") for kind in ("object", "ability") for line in TABLES["lost"][kind]]
    wrong = re.compile(r"(^|[.?!] )\{(object|ability|missing|dread)\}|\b(a|the|your) \{", re.IGNORECASE)
    assert [line for line in (*EVERY, *things) if wrong.search(line)] == []


def test_no_spark_assumes_a_gender():
    assert [line for line in EVERY if re.search(r"\b(he|she|him|his|hers?)\b", line, re.IGNORECASE)] == []


def test_no_spark_is_used_twice():
    assert len({line.lower() for line in EVERY}) == len(EVERY)
