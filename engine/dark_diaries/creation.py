"""Making a character."""

import re
from collections.abc import Mapping
from difflib import get_close_matches

from engine.chance import Chance
from engine.dark_diaries import names
from engine.dark_diaries.sheet import RESERVE, SUB_RULES, Character, Mark, Reserve, Sheet
from engine.diary import Question
from engine.events import Refusal

# Connections, Wealth, Possessions, Skills
CLASSES = {
    "elite": (2, 5, 3, 1),
    "upper": (3, 3, 2, 3),
    "middle": (4, 1, 2, 4),
    "working": (5, 0, 1, 5),
}
CAPITALS = {
    "family": (2, 0, 0, 1),
    "minority independence": (0, 0, 1, 2),
    "racial privilege": (1, 2, 0, 0),
    "political activism": (1, 0, 1, 1),
    "criminal dealings": (1, 1, 0, 1),
}
FIRST_MARKS: tuple[Mark, ...] = ("highlight", "pen", "pen", "pencil", "pencil")
SUGGESTED_MARKS = "spades avoid,clubs sacrifice,hearts sacrifice,diamonds advantage,diamonds acquisition"
_NUMBERS = ("one", "two", "three", "four", "five")
_RELATIVES = re.compile(r"\b(?:m[ou]m|mam|mother|dad|father|parent|sister|brother|gran\w*|nan|wife|husband)s?\b")


def _menu(key: str, options: list[str]) -> Question:
    def read(text: str) -> str:
        typed = text.partition("\n\n")[0][:300].lower()
        words = set(re.findall(r"\w+", typed))
        spellings = {option: {str(n), _NUMBERS[n - 1], *option.split()} for n, option in enumerate(options, 1)}
        named = [
            option for option in options if any(get_close_matches(word, option.split(), 1, 0.76) for word in words)
        ]
        by_number = [option for n, option in enumerate(options, 1) if str(n) in words]
        meant = (
            by_number if len(by_number) == 1 else [one for one in options if words - {"one"} & spellings[one]] or named
        )
        meant = meant or [option for option in options if words & spellings[option]]
        if not meant and "family" in options and _RELATIVES.search(typed) and len(words) < 8:
            return "family"
        if len(meant) != 1:
            raise Refusal("making.pick_one")
        return meant[0]

    return Question(key, read, lambda chance: chance.shuffled(options)[0])


_MARK_OR_RULE = re.compile(rf"\b(highlight|pencil|pen)|({names.SUB_RULE_NAME})", re.IGNORECASE)


def _read_marks(text: str) -> str:
    """Five sub-rules in the order highlight, pen, pen, pencil, pencil; or in any order, each after its mark."""
    if text == "OK":
        return SUGGESTED_MARKS
    mark = ""
    found = []
    for label, name in _MARK_OR_RULE.findall(text):
        mark = label.lower() or mark
        if name:
            found.append((mark, names.sub_rules(name)[0]))
    if len(found) != len(FIRST_MARKS):
        raise Refusal("making.five_marks", count=len(found))
    if any(mark for mark, _ in found):
        found.sort(key=lambda pair: pair[0])
        if tuple(mark for mark, _ in found) != FIRST_MARKS:
            raise Refusal("making.marks_order")
    rules = [rule for _, rule in found]
    if twice := [rule for rule in rules if rules.count(rule) > 1]:
        raise Refusal("making.marked_twice", rule=twice[0])
    return ",".join(rules)


def _pick_marks(chance: Chance) -> str:
    return ",".join(chance.shuffled(SUB_RULES)[: len(FIRST_MARKS)])


QUESTIONS = (
    _menu("class", list(CLASSES)),
    _menu("capital", list(CAPITALS)),
    Question("marks", _read_marks, _pick_marks),
)


def create(answers: Mapping[str, str]) -> Character:
    scores = zip(RESERVE, CLASSES[answers["class"]], CAPITALS[answers["capital"]], strict=True)
    chosen = dict(zip(answers["marks"].split(","), FIRST_MARKS, strict=True))
    sheet = Sheet(
        reserves={suit: Reserve(from_class + from_capital) for suit, from_class, from_capital in scores},
        marks={rule: chosen.get(rule, "clear") for rule in SUB_RULES},
    )
    return Character(answers["class"], answers["capital"], sheet)
