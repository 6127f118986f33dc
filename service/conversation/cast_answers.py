"""A story that answers `What is a knack of yours?`, and so may name one for the cast."""

import re
from collections.abc import Collection
from dataclasses import replace

from engine import cast, diary, introducing, recall
from engine.chat import without_filler, without_hemming
from engine.events import Refusal
from engine.grammar import Command
from engine.introducing import Introduction
from service.conversation import awaiting, phrases, recognise, remembering
from service.conversation.turn import Turn
from service.conversation.wrapping import unwrapped
from service.outbox import enqueue
from templates.letter import Block
from templates.wording import phrase

_PAGES_LATE = 2
_FEW_WORDS = 4
_LONGEST_OWNED = 6
_HEDGE = re.compile(
    r"^(?:(?:that|it)(?: would|['’]?d| has to) be|(?:gotta|has to) be|def(?:initely)?|prob(?:ably|ly)?|honestly),? "
    r"|,? (?:i (?:guess|think|suppose|reckon)|for sure|of co[ua]rse|obv\w*|naturally|no (?:question|doubt)|hands down"
    r"|def(?:initely)?|prob(?:ably|ly)?|mostly|honestly|tbh|lol|lmao|(?:ha){2,})\b",
    re.IGNORECASE,
)


def take(turn: Turn, story: str) -> None:
    """Add whoever it clearly names, or offer to if that is in doubt. It is on the page either way."""
    now = turn.notebook.diary
    kind = now.memory.wanted
    is_open = kind and now.page.number - now.memory.invited_on <= _PAGES_LATE and not cast.present(now.cast, kind)
    if not is_open or not recognise.is_short(story) or cast.has_lines(story):
        return
    text = unwrapped(story).partition("\n")[0]
    belated = _after_an_apology(text)
    sentences = [_HEDGE.sub("", without_filler(without_hemming(one))) for one in recognise.sentences(belated or text)]
    first = next((at for at, one in enumerate(sentences) if _says_it_is_an_ability(kind, one)), 0)
    text = " ".join(one.strip() for one in sentences[first:])
    is_an_answer = bool(belated) or awaiting.has_asked_for_the_cast(turn)
    named = introducing.read(kind, text)
    is_a_knack = kind == "ability" and introducing.GOOD_AT.match(text)
    if not (is_an_answer or is_a_knack) or not _may_be_one(kind, text, named):
        return
    words = ", ".join(filter(None, (named.name, named.about)))
    try:
        step = diary.change_cast(turn.notebook.game.rules, now, Command(kind, (words,)))
    except Refusal:
        return
    if is_an_answer and _is_clear(kind, text, named, now.memory.names):
        turn.notebook.update(recall.answered(step.diary))
        awaiting.added(turn, named.name)
        (told,) = enqueue.words(turn.player, step.events, turn.brief)
        said = replace(told, text=f"{told.text} {phrase('cast.undo', turn.brief, name=named.name)}")
    elif awaiting.is_asking(turn):
        return
    else:
        said = Block("text", phrase("cast.was_that_one", turn.brief, kind=kind, name=named.name))
        awaiting.offer(turn, f"{kind.upper()}: {words}")
    turn.blocks = remembering.above_small_print(turn.blocks, [said])


def _has(key: str, text: str) -> bool:
    return bool(phrases.somewhere("follow_ups", key).search(phrases.words(text)))


def _after_an_apology(text: str) -> str:
    """What follows `oh I forgot yesterday,`."""
    pause = re.search(r"[,.:!]\s+|\s[-–—]\s", text)
    is_one = pause and phrases.whole("follow_ups", "belated").fullmatch(phrases.bare(text[: pause.start()]))
    return text[pause.end() :] if pause and is_one else ""


def _says_it_is_an_ability(kind: str, text: str) -> bool:
    return kind == "ability" and bool(introducing.GOOD_AT.match(text) or introducing.CAN.match(text))


def _may_be_one(kind: str, text: str, named: Introduction) -> bool:
    if not named.name or "?" in named.name or _has("no answer", named.name):
        return False
    if _says_it_is_an_ability(kind, text):
        return not introducing.CAN.match(named.name)
    is_shaped = phrases.whole("follow_ups", kind).match(phrases.words(named.name))
    return bool(is_shaped or len(named.name.split()) < _FEW_WORDS) and not _has("telling", named.name)


def _is_clear(kind: str, text: str, named: Introduction, in_the_story: Collection[str]) -> bool:
    """`I can hear it in the walls` may be story, and `Rain` may be nobody."""
    if _says_it_is_an_ability(kind, text):
        return not _has("sensing", named.name)
    if kind == "person" and (named.name in in_the_story or (named.name.istitle() and named.story)):
        return True
    is_theirs = kind == "person" and named.about.lower().startswith(("my ", "our "))
    if is_theirs and len(named.name.split()) <= 2:
        return not _has("telling", named.about.partition(",")[0])
    is_shaped = phrases.whole("follow_ups", kind).match(phrases.words(named.name))
    return bool(is_shaped) and len(named.name.split()) <= _LONGEST_OWNED and not _has("unowned", named.name)
