"""Finding the answer to a set-up question among the other words that people put round it."""

import re

from service.conversation import recognise
from service.places import times

LONGEST_NAME = 40
_MOST_WORDS_IN_A_NAME = 4
_LONGEST_ANSWER = 600
_FEWEST_WORDS_OF_STORY = 12
_AROUND_A_NAME = re.compile(
    r"^(?:(?:ok(?:ay)?|u+m+|u+h+|h+m+|hi|hey|hello|o+h|well|so|just|maybe|idk|sorry(?: about that)?|how about"
    r"|let['’]?s (?:go with|say|do|use)|i['’]?ll (?:go with|be|use)|i['’]?m|i am|it['’]?s|it is|put|use"
    r"|(?:you can |please )?call (?:me|her|him|them)|(?:(?:my|her|his|their|the) )?"
    r"(?:character['’]?s? )?name(?: is|['’]s))"
    r"\b[\s,.!:]+)+(?=\S)"
    r"|(?:[\s,.]+(?:i guess|ig|i suppose|i think|is fine|is good|will do(?: fine)?|works"
    r"|please|thanks|then|lol|haha|mate))+[.!]*$"
    r"|[?!]+$",
    re.IGNORECASE,
)
_PROPOSAL = re.compile(r"(?:can|could) (?:you|u|we|i) (?:do|make it|have|say)\b|(?:how|what) about\b", re.IGNORECASE)
_PREFERRED = re.compile(r"(?:\bbut|[,.;]) ")
_NAMING = re.compile(r"\b(?:name is|call me|will do|is fine|it['’]?s|just|i['’]?m|i am)\b", re.IGNORECASE)
_HEDGES = re.compile(
    r"^(?:(?:idk|u+m+|u+h+|h+m+|well|honestly|probably|maybe|prob|nvm)\b[\s,.]*)+|\s+(?:lol|lmao|ig|tbh|i guess)\W*$",
    re.IGNORECASE,
)
_A_YES = re.compile(
    r"(?:^|[.!,] ?)(?:ok(?:ay)?|yes|sure|fine)\b(?! ?[?])|\b(?:good|usual|suggested) set\b|\bsounds (?:good|fine)\b",
    re.IGNORECASE,
)


def without_questions(rulebook: str, text: str) -> tuple[str, bool]:
    """What is left once anything that it asks is taken out, and whether it asked anything."""
    if len(text) > _LONGEST_ANSWER:
        return text, False
    kept = [
        one for one in recognise.sentences(text) if _proposes_a_time(one) or not recognise.is_question(rulebook, one)
    ]
    rest = "".join(kept).strip()
    return rest, rest != text.strip()


def _proposes_a_time(sentence: str) -> bool:
    return bool(_PROPOSAL.match(sentence) and times.within(sentence))


def gives_a_name(text: str) -> bool:
    """Whether it says that it does, as `call me Jess` would."""
    return bool(_NAMING.search(text) and name_in(text))


def name_in(text: str) -> str | None:
    """None if nothing in it looks like a name."""
    line = " ".join(text.partition("\n")[0].split())[: 4 * LONGEST_NAME]
    clauses = [clause for clause in _PREFERRED.split(line) if _NAMING.search(clause)]
    for candidate in (*reversed(clauses), line):
        name = _AROUND_A_NAME.sub("", candidate).strip('"“” ')
        if name and len(name.split()) <= _MOST_WORDS_IN_A_NAME and not recognise.is_agreement(name):
            return name.title() if name.islower() and " " not in name and "'" not in name else name
    return None


def without_hedges(text: str) -> str:
    return _HEDGES.sub("", text) or text


def says_yes(text: str) -> bool:
    """Whether it takes what was offered, and names nothing else in its place."""
    if recognise.is_agreement(text.partition("\n")[0]):
        return True
    return bool(_A_YES.search(text[:_LONGEST_ANSWER])) and not re.search(r"\d|\b(?:but|not|no)\b", text, re.IGNORECASE)


def gives_a_time(line: str) -> bool:
    steers = any(recognise.means_in_setup(word, line) for word in ("go", "auto"))
    return steers or says_yes(line) or bool(times.within(line))


def is_story(text: str) -> bool:
    """Whether words that answer nothing are too many to be a slip or a signature."""
    return len(text.split()) >= _FEWEST_WORDS_OF_STORY
