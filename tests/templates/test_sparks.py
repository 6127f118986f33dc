import re
import string
import tomllib
from importlib.resources import files

import pytest

SPARKS = tomllib.loads((files("templates") / "dark_diaries" / "sparks.toml").read_text(encoding="utf-8"))
RANKS = ["A", *map(str, range(2, 11)), "J", "Q", "K"]
# The part of the GSM-7 basic set that English needs.
PLAIN = set(string.ascii_letters + string.digits + " .,:;?!'\"-()")
LONGEST = {"strained": 60, "avoid": 45, "lost": 55}
NAMED = {"positive_cast", "negative_cast", "meeting", "lost"}


def lines(node):
    if isinstance(node, str):
        return [node]
    return [line for child in (node.values() if isinstance(node, dict) else node) for line in lines(child)]


def sent(line):
    return line.format(name="x" * 10)


@pytest.mark.parametrize(
    ("table", "suits"), [("positive", "SDHC"), ("negative", "SDHC"), ("positive_cast", "SDH"), ("negative_cast", "SDH")]
)
def test_every_card_has_a_spark(table, suits):
    assert set(SPARKS[table]) == {rank + suit for rank in RANKS for suit in suits}


@pytest.mark.parametrize(
    ("table", "keys", "count"),
    [
        ("avoid", "spades diamonds hearts clubs", 4),
        ("meeting", "echo bonus relief restore gift", 4),
        ("lost", "person object ability", 4),
        ("final", "sparks", 6),
    ],
)
def test_every_occasion_has_its_sparks(table, keys, count):
    assert {key: len(found) for key, found in SPARKS[table].items()} == dict.fromkeys(keys.split(), count)


def test_twelve_strained_days_have_four_turns_each():
    assert [len(day) for day in SPARKS["strained"]["turns"]] == [4] * 12


@pytest.mark.parametrize("table", SPARKS)
def test_sparks_fit_a_text(table):
    assert [line for line in lines(SPARKS[table]) if not set(sent(line)) <= PLAIN] == []
    assert [line for line in lines(SPARKS[table]) if len(sent(line)) > LONGEST.get(table, 70)] == []


@pytest.mark.parametrize("table", ["positive", "negative", "positive_cast", "negative_cast"])
def test_many_card_sparks_are_short(table):
    found = lines(SPARKS[table])
    assert sum(len(sent(line)) < 50 for line in found) >= 0.4 * len(found)


@pytest.mark.parametrize("table", SPARKS)
def test_the_only_placeholder_is_one_name(table):
    wanted = ["{name}"] if table in NAMED else []
    assert [line for line in lines(SPARKS[table]) if re.findall(r"\{.*?\}", line) != wanted] == []


def test_objects_and_abilities_start_no_sentence_and_take_no_article():
    things = [
        SPARKS[table][rank + suit] for table in ("positive_cast", "negative_cast") for rank in RANKS for suit in "SD"
    ]
    things += SPARKS["lost"]["object"] + SPARKS["lost"]["ability"]
    assert [line for line in things if re.search(r"(^|[.?!] |\b(a|the|your) )\{name\}", line, re.I)] == []


def test_no_spark_assumes_a_gender():
    assert [line for line in lines(SPARKS) if re.search(r"\b(he|she|him|his|hers?)\b", line, re.I)] == []


def test_no_spark_is_used_twice():
    assert len({line.lower() for line in lines(SPARKS)}) == len(lines(SPARKS))
