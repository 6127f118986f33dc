"""Options that are not written as we ask: with no colon, in a last sentence, or anywhere at all."""

import re
from difflib import get_close_matches

from engine import grammar
from engine.chat import FILLER, HEMMING
from engine.grammar import CARD
from engine.insomnia.options import RUN, loosely, opening_words

_EXTRAS = ("push", "major", "minor", "mad", "power", "hope")
_LONGEST = 2000
_CLOSE_ENOUGH = 0.75

_SUBJECT = r"(?:i|i['’]?m|ive|he|hes|she|shes|we|they|theyre|theres|it['’]s)\b"
_DETERMINER = (
    r"(?:the|an?|my|his|her|our|their|your|its?|this|that|there|some\w*|every\w*|no(?:body|thing)|mr|mrs|ms|dr)\b"
)
_DIRECTION = (
    r"(?:through|thru|past|on|onto|in|into|out|up|down|back|off|away|over|open|forward|ahead|against|at|to|towards?"
    r"|across|aside|hard|harder|for|with|from|by)\b"
)
_JOINING = (
    r"(?:and|n|but|so|then|that|which|who|what\w*|where|when|while|until|till?|as|if|like"
    r"|because|cause|bc|cuz|before|after)\b"
)
_VERB = (
    r"(?:(?:is|was|are|were|has|had|does|did|wo|ca)(?:n['’]?t)?|keeps|kept|starts|started|comes|came|says|stands|stood"
    rf"|(?!{_DIRECTION})\w{{2,}}(?:ed|s)(?= (?:me|us)\b))\b"
)
_DID = (
    r"(?:\w{3,}ed|ran|went|took|got|found|saw|heard|woke|hid|threw|told|held|sat|stood)"
    rf" (?:{_DETERMINER}|{_DIRECTION})"
)
_CLAUSE = rf"(?!{_DIRECTION})(?:(?!{_JOINING}|{_SUBJECT})[\w'’]++ ){{1,6}}?{_VERB}"
"""`mr halvorson from 10th grade is` has a verb of its own, so it is not what is pushed."""
_CANNOT_FOLLOW = {
    "push": re.compile(rf"{_SUBJECT}|{_DID}|{_CLAUSE}", re.IGNORECASE),
    "major": re.compile(rf"{_SUBJECT}|{_DID}|{_DETERMINER}", re.IGNORECASE),
    "minor": re.compile(rf"{_SUBJECT}|{_DID}|{_DETERMINER}", re.IGNORECASE),
}
"""For each extra, the words that no sentence beginning with it would go on with."""
_COUNTED = re.compile(r"(?:times|nights?|days?|hours?|weeks?|years?|of|more)\b", re.IGNORECASE)
"""In `mad 3 times I woke`, the number is of something else."""
_RUN_ON = re.compile(rf"[ ,]++(?P<options>{RUN})(?= ++(?P<story>\w.*))", re.IGNORECASE)
_NO_STORY = re.compile(
    r"(?:or|and|not?|nvm|wait|if|is|was|would|means?|what\w*|dic?e)\b|\w+ (?:said|says)\b|(?:\w++ ?){1,3}:(?!\d)"
    r"|[^.!]*\?|\S+(?: \S+)?\s*$",
    re.IGNORECASE,
)
"""More about the extras, a question, or too little to tell."""

_USING = r"(?:use|using|add|adding)(?: (?:my|an?|the))?"
_CLOSING = re.compile(
    rf"(?:(?<=[.!?,;\n])|\()\s*+(?:(?:{HEMMING}|and|also|please|pls|lets|i['’]?ll|(?:i['’]?m|i)(?= {_USING}))[ ,]++)*+"
    rf"(?P<using>{_USING} )?(?P<options>{RUN})"
    rf"(?:,? (?:{FILLER}|talent|dice|please|pls|too|btw|(?:on|for) (?:this|it|that)(?: one)?))*+[.!) ]*+$",
    re.IGNORECASE,
)
_MADNESS_DICE = r"\bmad(?:ness)? ?\+?\d\b(?![:.]\d)"
_ASKED_FOR = re.compile(
    rf"{_MADNESS_DICE}|\b{_USING} (?:push|major|minor)"
    rf"(?= *(?:[^\w ]|$)| (?:talent|on|for|and|too|please|pls|{FILLER})\b)",
    re.IGNORECASE,
)

_COUNTS = ("one", "two", "three", "four", "five", "six")
_COUNT = rf"\d|{'|'.join(_COUNTS)}"
_COUNTED_MADNESS = re.compile(rf"\bmad(?:ness)? ?[+x]?({_COUNT})\b|(?<!^)\b({_COUNT}) mad(?:ness)?\b")
_CHOICE = re.compile(rf"(?<![\w'’])(?:{CARD})|^\W*[123]\b|\bthe (?:\w+ ){{1,2}}one\b", re.IGNORECASE)
_CLAUSE_END = re.compile(r"[.!?,;:()\n]| [–—-] ")
_BEFORE_A_COLON = re.compile(r"(?:[\w+]++[ ,]*+){1,4}(?=:)")
_RUNS = re.compile(rf"\b{RUN}")


def before_story(line: str, start: int) -> re.Match[str] | None:
    """Options that run on into a story that they cannot open: `push mr lee is outside`, but not `push the door`."""
    found = _RUN_ON.match(line, start)
    # With a capital it opens a sentence: `9S Push notifications kept coming`.
    if not found or found["options"].split()[0].istitle() or _NO_STORY.match(found["story"]):
        return None
    last = re.split(r"\W+", found["options"].lower())[-1]
    is_counted = last[-1].isdigit() and not _COUNTED.match(found["story"])
    is_apart = is_counted or (last in _CANNOT_FOLLOW and _CANNOT_FOLLOW[last].match(found["story"]))
    return found if is_apart else None


def closing(text: str) -> tuple[str, str] | None:
    """The text without a last sentence that can only be asking for options, like `use major`, and those options."""
    found = _CLOSING.search(grammar.plain(text), max(0, len(text) - _LONGEST // 10))
    if not found:
        return None
    typed = found["options"].lower()
    follows_a_count = re.search(r"\d, *$", text[: found.start()])
    is_plain = (re.search(r"\d", typed) and not follows_a_count) or (
        found["using"] and re.search("push|major|minor", typed)
    )
    return (text[: found.start()].rstrip(" ,;\n"), typed) if is_plain else None


def are_asked_for(story: str) -> bool:
    """Whether `mad 2` or `use major` is anywhere in it."""
    return bool(_ASKED_FOR.search(story))


def joined(*runs: str) -> str:
    """Several runs of options as one, with nothing twice."""
    return " ".join(dict.fromkeys(re.findall(r"mad(?:ness)? *[+-]?\d+|(?!and\b)\b[a-z]+", " ".join(runs).lower())))


def wanted(text: str) -> str:
    """The options that a doubtful message may be asking for, however they are written, fit to be offered."""
    text = grammar.plain(text[:_LONGEST]).lower()
    words = set(re.findall(r"[a-z]+", " ".join(_places(text))))
    words |= {"push"} if "pushing" in words else set()
    counted = _COUNTED_MADNESS.search(text)
    count = (counted[1] or counted[2]) if counted else "1"
    words |= {"mad"} if words & {"madness", "power"} else set()
    dice = f"mad {_COUNTS.index(count) + 1 if count in _COUNTS else count}"
    return " ".join(dice if extra == "mad" else extra for extra in _EXTRAS if extra in words)


def _places(text: str) -> list[str]:
    """The parts of a text in which a word like `push` is probably the option."""
    places = [found[0] for found in _ASKED_FOR.finditer(text)]
    places += [run for run in _RUNS.findall(text) if re.search(r"\d", run)]
    for number, part in enumerate(_CHOICE.split(text)[:: _CHOICE.groups + 1]):
        clauses = [clause for clause in _CLAUSE_END.split(part) if clause.strip()]
        places += [clause for clause in clauses if loosely(clause)[0] and not loosely(clause)[1]]
        if number and clauses and loosely(clauses[0])[0]:
            places += opening_words(clauses[0])
        if number and (heading := _BEFORE_A_COLON.match(part.lstrip(" ,"))):
            places += [one for word in heading[0].split() for one in get_close_matches(word, _EXTRAS, 1, _CLOSE_ENOUGH)]
    return places
