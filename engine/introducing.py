"""The name in the words with which a player introduces a person, an object or an ability."""

import re
from dataclasses import dataclass
from itertools import chain

from engine.chat import without_filler

LONGEST_NAME = 40
PREPOSITION = "in|on|at|by|under|behind|outside|near|from|with"
"""In `person in my house`, it is nobody's name."""

_STOP = re.compile(r"(?P<word>\w*)(?P<mark>[.!?…]+)\s+")
_ABBREVIATION = re.compile(
    r"[^\W\d]|mrs?|ms|mx|drs?|st|prof|rev|fr|sr|jr|sgt|capt|lt|col|gen|mt|ft|no|vol|mme|sra", re.IGNORECASE
)
_PAUSE = re.compile(r"[,;:—，、]|\s[-–]\s")
_THAT_IS = r"(?:(?:that|s?he|who)(?:['’]?s| is)|they(?:['’]?re| are))"
_OPENS_A_DESCRIPTION = re.compile(rf"{_THAT_IS} |(?=(?:my|our) \w+(?: \w+)?\W*$)", re.IGNORECASE)
_RUN_ON_DESCRIPTION = re.compile(rf" {_THAT_IS} ", re.IGNORECASE)
_UNNAMED = re.compile(r"(?:the|an?|some\w*|this|that)\b", re.IGNORECASE)
"""In `the man who is upstairs`, every word is needed to tell who."""
_DESCRIBED = re.compile(
    rf"(?P<name>(?!(?:the|an?|my|our|{PREPOSITION}) )[^\W\d]+(?<!ing)) (?:is )?(?P<about>my \w.*)", re.IGNORECASE
)
"""`marcus my husband`"""
_RELATION = (
    "wife|husband|partner|(?:girl|boy)?friend|bestie|buddy|mate|sister|brother|(?:grand)?(?:son|daughter)|cousin|niece"
    "|nephew|aunt|auntie|uncle|boss|co-?worker|colleague|neighbou?r|(?:room|flat|house)mate|dog|cat"
)
_PARENTS = (
    ("mother", "mum", "mom", "ma", "mam", "mama", "mummy", "mommy"),
    ("father", "dad", "pa", "papa", "daddy"),
    ("grandmother", "grandma", "gran", "granny", "nan", "nana"),
    ("grandfather", "grandpa", "grandad", "granddad"),
)
_CHILDREN = ("kid", "kids", "child", "children", "baby")
_KIN = "|".join(chain((_RELATION,), *_PARENTS, _CHILDREN))
_TWO_PEOPLE = re.compile(rf"(\w+,? my (?:{_KIN})),? (?:and|&) (\w+,? my (?:{_KIN}))\W*", re.IGNORECASE)
_CAPITALISED_LAST = re.compile(
    r"(?P<about>(?:[Mm]y|[Oo]ur) (?:[a-z'’-]+ )*?[a-z-]+)(?<!\bof)(?<!\bto)(?<!\bthe)(?<!\bcalled)(?<!\bnamed)"
    r",? (?:called |named )?(?P<name>(?:[A-Z][a-z]+\.? )?[A-ZÀ-Þ][a-zß-ž]+)"
)
"""`my old boss Walt`"""
_RELATION_FIRST = re.compile(
    rf"(?P<about>(?:my|our) (?:\w+ )?(?:{_RELATION})),? "
    rf"(?!(?:{_RELATION}|{PREPOSITION}|(?:up|down)stairs|mostly|probably|maybe|too|tho|though|again|group|sitter|walker"
    r"|is|was|does|did|left|\w+ing|\w{3,}ed|died)$)(?P<name>[^\W\d]+)",
    re.IGNORECASE,
)
"""`my dog biscuit`"""
_AN_ASIDE = re.compile(r"((?:my|our) (?:\S+ ){0,3}?\S+) (?=(?:when|because|cause|since) )", re.IGNORECASE)
"""`my porch when everybody is asleep`"""
_A_PLACE = re.compile(rf" (?:{PREPOSITION})\b")

_SOMEWHAT = r"(?:(?:really|pretty|very|quite|real|kinda|weirdly|actually|always|usually|just|also) )*"
GOOD_AT = re.compile(
    rf"(?:(?:i['’]?m|i am) )?{_SOMEWHAT}(?:good|great|decent|not bad) at "
    r"|i(?: have|['’]?ve got| got) a (?:knack|gift) for ",
    re.IGNORECASE,
)
CAN = re.compile(rf"(?:i can|i know how to|(?:i['’]?m|i am) able to) {_SOMEWHAT}(?P<verb>[a-z]+)\b", re.IGNORECASE)
_NO_VERB = re.compile(r"not|never|still|only|even|almost|\w{3,}(?<!p)ly")
_DOUBLES = re.compile(r"(?:qu|[^aeiou])*[aeiou][^aeiouwxy]|forget|begin|control")
_HOW = re.compile(
    r" (?:(?:just|only|even) )?(?:by|from|with|without|when|while|before|because|if|so|and|but|in|on|at|like) ",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Introduction:
    name: str
    about: str = ""
    story: str = ""
    """Any further sentences."""
    is_shortened: bool = False


def read(kind: str, text: str) -> Introduction:
    """`Helen, my wife. She lives here`. `kind` is one of the cast's; with any other, a name is taken as it is typed."""
    first, story = _first_sentence(text.strip())
    name, about = _name_and_about(kind, first)
    if not about and _OPENS_A_DESCRIPTION.match(story):
        about, story = _first_sentence(story)
    if lead := _OPENS_A_DESCRIPTION.match(about):
        about = about[lead.end() :]
    if kind != "ability":
        return Introduction(name, about, story)
    name, how = _shortened(_as_a_noun(name))
    return Introduction(name, ", ".join(filter(None, (how, about))), story, is_shortened=bool(how))


def each_person(text: str) -> tuple[str, ...]:
    """`Mateo my son and Rosa my mom` is two."""
    both = _TWO_PEOPLE.fullmatch(text)
    return both.groups() if both else (text,)


def is_kin(name: str) -> bool:
    """`Ma`, or `my sister`."""
    return bool(re.fullmatch(rf"(?:(?:my|our|me) )?(?:{_KIN})", name, re.IGNORECASE))


def kin_in(text: str) -> list[str]:
    return list(dict.fromkeys(re.findall(rf"\b(?:my|our) (?:{_KIN})\b", text, re.IGNORECASE)))


def other_words_for(name: str) -> tuple[str, ...]:
    """A story may call `my mother` Mum."""
    if not is_kin(name):
        return ()
    word = name.lower().rpartition(" ")[2]
    if word in _CHILDREN:
        return *_CHILDREN, "son", "daughter"
    return next((words for words in _PARENTS if word in words), (word,))


def as_typed(text: str) -> str:
    """All that stands before the first comma or dash."""
    return _tidy(_PAUSE.split(text, maxsplit=1)[0])


def _tidy(name: str) -> str:
    return " ".join(name.split()).rstrip(".!")


def _first_sentence(text: str) -> tuple[str, str]:
    for stop in _STOP.finditer(text, 0, 1000):
        if stop.start("mark") and not (stop["mark"] == "." and _ABBREVIATION.fullmatch(stop["word"])):
            return text[: stop.start("mark")], text[stop.end() :]
    return text, ""


def _name_and_about(kind: str, sentence: str) -> tuple[str, str]:
    name, *rest = _PAUSE.split(sentence, maxsplit=1)
    about = "".join(rest).strip()
    if kind == "object" and not about and (aside := _AN_ASIDE.match(name)):
        return aside[1], name[aside.end() :]
    if kind != "person":
        return _tidy(name), about
    if about and (named := _CAPITALISED_LAST.fullmatch(_tidy(sentence[:200]))):
        return named["name"], named["about"]
    if (joint := _RUN_ON_DESCRIPTION.search(name)) and not _UNNAMED.match(name):
        name, about = sentence[: joint.start()], sentence[joint.end() :]
    if not about and (described := _DESCRIBED.fullmatch(name.strip())):
        name, about = described["name"], described["about"]
    name = _tidy(without_filler(name))
    named = _CAPITALISED_LAST.fullmatch(name[:200]) or _RELATION_FIRST.fullmatch(name)
    if named and not _A_PLACE.search(named["about"]):
        return named["name"], ", ".join(filter(None, (named["about"], about)))
    return name, about


def _as_a_noun(ability: str) -> str:
    """`I can fix anything` as `fixing anything`, which can stand in a question."""
    ability = without_filler(ability)
    if lead := GOOD_AT.match(ability):
        return ability[lead.end() :]
    if (can := CAN.match(ability)) and not (_NO_VERB.fullmatch(can["verb"].lower())):
        return _gerund(can["verb"].lower()) + ability[can.end() :]
    return ability


def _gerund(verb: str) -> str:
    if verb.endswith("ie"):
        return f"{verb[:-2]}ying"
    if verb.endswith("e") and not verb.endswith(("ee", "ye", "oe")) and verb != "be":
        return f"{verb[:-1]}ing"
    return f"{verb}{verb[-1] if _DOUBLES.fullmatch(verb) else ''}ing"


def _shortened(ability: str) -> tuple[str, str]:
    """One that is too long for a name, as the deed and how it is done."""
    joints = [joint.start() for joint in _HOW.finditer(ability, 0, 2 * LONGEST_NAME) if joint.start() <= LONGEST_NAME]
    if len(ability) <= LONGEST_NAME or not joints or not ability.split()[0].endswith("ing"):
        return ability, ""
    return ability[: joints[-1]], ability[joints[-1] + 1 :]
