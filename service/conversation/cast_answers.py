"""A story that answers `What is a knack of yours?`, and so may name one for the cast."""

import re
from contextlib import suppress

from engine import cast, diary, introducing
from engine.chat import without_filler, without_hemming
from engine.events import Refusal
from engine.grammar import Command
from engine.introducing import Introduction
from service.conversation import awaiting, cast_offers, phrases, recognise
from service.conversation.turn import Turn
from service.conversation.wrapping import unwrapped

_PAGES_LATE = 2
_FEW_WORDS = 4
_OUR_QUESTION = re.compile(
    r"(?:(?:an?|the|one) )?(?:thing|person|some(?:one|body|thing)) "
    r"(?:that )?i['’]?[dm]? (?:\w+ ){1,3}?(?:is|would be) ",
    re.IGNORECASE,
)
_A_SCORE = re.compile(r"\b(?:connections|wealth|possessions|skills) -?\d", re.IGNORECASE)
_HEDGE = re.compile(
    r"^(?:(?:that|it)(?: would|['’]?d| has to) be|(?:gotta|has to) be|def(?:initely)?|prob(?:ably|ly)?|honestly),? "
    r"|,? (?:i (?:guess|think|suppose|reckon)|for sure|of co[ua]rse|obv\w*|naturally|no (?:question|doubt)|hands down"
    r"|def(?:initely)?|prob(?:ably|ly)?|mostly|honestly|tbh|lol|lmao|(?:ha){2,})\b",
    re.IGNORECASE,
)


def take(turn: Turn, story: str) -> None:
    """Offer to add whoever it names. It is on the page either way."""
    now = turn.notebook.diary
    kind = now.memory.wanted
    is_open = kind and now.page.number - now.memory.invited_on <= _PAGES_LATE and not cast.present(now.cast, kind)
    if not is_open or not recognise.is_short(story) or cast.has_lines(story) or awaiting.is_asking(turn):
        return
    text = unwrapped(story).partition("\n")[0]
    belated = _after_an_apology(text) or _after_our_question(text)
    sentences = [_HEDGE.sub("", without_filler(without_hemming(one))) for one in recognise.sentences(belated or text)]
    first = next((at for at, one in enumerate(sentences) if _opens_as_one(kind, one)), 0)
    text = " ".join(one.strip() for one in sentences[first:])
    named = introducing.read(kind, text)
    kin = next((one for one in introducing.kin_in(named.name) if named.name.startswith(one)), "")
    if kind == "person" and kin and len(named.name.split()) > _FEW_WORDS and not _has("telling", named.name):
        # `my mam right taxis here night x`
        named = Introduction(kin)
    is_a_knack = kind == "ability" and introducing.GOOD_AT.match(text)
    if not (belated or is_a_knack or awaiting.has_asked_for_the_cast(turn)) or not _may_be_one(kind, text, named):
        return
    command = Command(kind, (", ".join(filter(None, (named.name, named.about))),))
    with suppress(Refusal):
        diary.change_cast(turn.notebook.game.rules, now, command)
        cast_offers.make(turn, command)


def _has(key: str, text: str) -> bool:
    return bool(phrases.somewhere("follow_ups", key).search(phrases.words(text)))


def _after_an_apology(text: str) -> str:
    """What follows `oh I forgot yesterday,`."""
    pause = re.search(r"[,.:!]\s+|\s[-–—]\s", text)
    is_one = pause and phrases.whole("follow_ups", "belated").fullmatch(phrases.bare(text[: pause.start()]))
    return text[pause.end() :] if pause and is_one else ""


def _after_our_question(text: str) -> str:
    """What follows `a thing I love is`."""
    found = _OUR_QUESTION.match(without_hemming(text))
    return found.string[found.end() :] if found else ""


def _opens_as_one(kind: str, sentence: str) -> bool:
    """In `Well that's ominous. My mother`, the second sentence does."""
    if _says_it_is_an_ability(kind, sentence):
        return True
    return not _has("telling", introducing.read(kind, sentence).name) and not _has("no answer", sentence)


def _says_it_is_an_ability(kind: str, text: str) -> bool:
    return kind == "ability" and bool(introducing.GOOD_AT.match(text) or introducing.CAN.match(text))


def _may_be_one(kind: str, text: str, named: Introduction) -> bool:
    if not named.name or "?" in named.name or _has("no answer", named.name):
        return False
    if _says_it_is_an_ability(kind, text):
        return not introducing.CAN.match(named.name)
    if _has("telling", named.name) or _A_SCORE.search(named.name):
        return False
    is_shaped = phrases.whole("follow_ups", kind).match(phrases.words(named.name))
    return bool(is_shaped) or len(named.name.split()) < _FEW_WORDS
