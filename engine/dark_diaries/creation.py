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
SHAKEN_OFF = ("spades", "hearts", "clubs", "diamonds")
"""The suit whose Avoid a newcomer may choose to highlight. The first is the suggested one."""
_PENNED_AND_PENCILLED = "clubs sacrifice,hearts sacrifice,diamonds advantage,diamonds acquisition"
_DESCRIPTIONS = {
    "elite": r"old money|rich|wealthy|trust fund|posh|boarding school",
    "upper": r"comfortabl\w+|well off|well to do",
    "middle": r"g[eo]t(?:ting)? by|average|normal|suburb\w*",
    "working": r"friends|skills|poor|broke|skint|blue collar|no money|council",
    "family": r"fam|kin\w*|(?:m[oua]m+[ay]?|mother|dad|father|parent|sister|brother|gran\w*|nan+a?|wife|husband)s?",
    "minority independence": r"manag\w+|alone|loner|outsider|myself|my own|nobody|immigrant",
    "racial privilege": r"race|being white",
    "political activism": r"politics|union|protest\w*|campaign\w*|cause",
    "criminal dealings": r"crimes?|mob|hustl\w+",
    "spades": r"things?|stuff|br[eo]ak\w*|broke\w*",
    "hearts": r"people|ppl|folks|drama|rows?|argu\w+",
    "clubs": r"money|bills?|cash",
    "diamonds": r"mistakes?|mess\w* up|screw\w* up",
}
"""Other words for each answer, besides its own and its number."""
_NUMBERS = ("first", "second|two", "third|three", "fourth|four", "fifth|five")
_DICTATED = re.compile(r"\b(?:guess|say|number|pick|so) (won|too?|for)\W*$")
_SOUNDS_LIKE = {"won": "1", "to": "2", "too": "2", "for": "4"}
_BRIEF = 14
"""In a longer answer, such words as `first` and `poor` may be about anything."""
_A_PLACE = re.compile(r"\bthe (?:first|second|third|fourth|fifth|last) (?:one|option)\b")
_DENIED = re.compile(
    r"\b(?:not|no|never|aint|wasn['’]?t) (?!sorry|wait|(?<=no )money)(?:an? |old |really )?\w+"
    r"(?: (?:dealings?|class|activism|privilege))?"
)
_COUNTING = re.compile(
    r"\b(?:(?:were|of|my|had|in|grade|year|age|at|for|till?) \d"
    r"|\d+ (?:of|(?:kid|job|room|hour|night|day|week|month|year|time|boy|girl|son|daughter|car|dog|cat)s"
    r"|children|siblings|brothers|sisters|houses|bed(?:room)?s?|hrs|yrs|is (?:wild|crazy|insane|a bit)))\b"
)
_SETTLING = re.compile(r"\b(?:so|but|sorry|meant|put|with|say|prob\w*|actually|wait)\b|[.!?]+ ")


def _menu(key: str, options: list[str], brief: int = _BRIEF) -> Question:
    def by_number(typed: str) -> list[str]:
        return [one for n, one in enumerate(options, 1) if re.search(rf"\b{n}(?:st|nd|rd|th)?\b", typed)]

    def by_place(typed: str) -> list[str]:
        found = [one for one, names in zip(options, _NUMBERS, strict=False) if re.search(rf"\b(?:{names})\b", typed)]
        return found or (options[-1:] if re.search(r"\blast\b", typed) else [])

    def by_name(typed: str) -> list[str]:
        words = re.findall(r"\w+", typed)
        return [one for one in options if any(get_close_matches(word, one.split(), 1, 0.76) for word in words)]

    def by_description(typed: str) -> list[str]:
        return [one for one in options if re.search(rf"\b(?:{_DESCRIPTIONS[one]})\b", typed)]

    def read(text: str) -> str:
        typed = _COUNTING.sub("", _DENIED.sub("", text.partition("\n\n")[0][:300].lower()))
        typed = _DICTATED.sub(lambda said: _SOUNDS_LIKE[said[1]], typed)
        if re.fullmatch(r"\W*(?:number )?one\W*", typed):
            return options[0]
        if len(places := _A_PLACE.findall(typed)) == 1 and not by_number(typed):
            typed = places[0].removesuffix(" one")
        # `It said 4 last time! Family.`
        alone = [one for one in re.split(r"[.!?]+ ?", typed) if len(one.split()) == 1 and by_name(one)]
        if len(alone) == 1 and not re.search(r"(?:^|[.!?,] )(?:number )?\d|\d\W*$", typed):
            typed = alone[0]
        loosely = (by_place, by_description) if len(typed.split()) <= brief else ()
        for find in (by_number, by_name, *loosely):
            # Of `3 or 4, so put 4`, the last word stands.
            if len(meant := find(typed)) == 1 or len(meant := meant and find(_SETTLING.split(typed)[-1])) == 1:
                return meant[0]
        raise Refusal("making.pick_one", is_a_try=any(find(typed) for find in (by_number, by_name, by_description)))

    return Question(key, read, lambda chance: chance.shuffled(options)[0])


_MARK_OR_RULE = re.compile(rf"\b(highlight|pencil|pen)|({names.SUB_RULE_NAME})", re.IGNORECASE)


def _read_marks(text: str) -> str:
    """A choice from the menu, which takes the suggested set with that highlight; or all five marks."""
    if any(name for _, name in _MARK_OR_RULE.findall(text)):
        return _five_marks(text)
    suit = SHAKEN_OFF[0] if text == "OK" else _menu("marks", list(SHAKEN_OFF), 2 * _BRIEF).read(text)
    return f"{suit} avoid,{_PENNED_AND_PENCILLED}"


def _five_marks(text: str) -> str:
    """Five sub-rules in the order highlight, pen, pen, pencil, pencil; or in any order, each after its mark."""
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
