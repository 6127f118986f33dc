"""Words that ask to block or report another player, however they are put. They are never passed on as story."""

import re
from collections.abc import Collection
from dataclasses import replace
from difflib import get_close_matches

from engine.grammar import Command, plain
from service.conversation.multiplayer import acquaintance
from service.conversation.names import as_typed
from service.conversation.reading import Parts
from service.conversation.turn import Turn
from service.conversation.wrapping import unwrapped

THE_LAST = {"", "them", "him", "her", "this", "that", "this player", "this person", "player", "user", "please"}
"""Ways to mean whoever last wrote."""

_VERBS = ("block", "report", "unblock")
_WORD = re.compile(r"\w+(?:['’-]\w+)*")
_OPENING = re.compile(
    r"(?:(?:please|pls)\W++)?(block|report|unblock)\b[\s:,@\"“'‘–—-]*+(.*)", re.IGNORECASE | re.DOTALL
)
_LIKE_A_VERB = re.compile(r"\b(?:b[lo]\w{2,6}|r[ep]\w{3,7})\b", re.IGNORECASE)
_BEFORE_A_NOUN = re.compile(r"\b(?:an?|the|my|his|her|their|our|each|every|next)\s+$", re.IGNORECASE)
_NEAR_MISS = re.compile(r"^\W*+(?:(?:BLOCK|REPORT)\b|(?i:block|report)(?::|(?: +\S+)? *$))", re.MULTILINE)
_ASKING = re.compile(
    r"\b(?:(?:want|like|need|have|how) to|wanna|(?:do|can|could) (?:i|you)|please|pls) (?:block|report)"
    r" (?:him|her|them|you|some(?:one|body)|(?:a|another|this|that) (?:player|person|user|guy)|abuse|harassment)\b",
    re.IGNORECASE,
)
_LONGEST_NAME = 8
"""In words."""


def _key(words: str) -> str:
    return " ".join(_WORD.findall(as_typed(words))).removeprefix("the ") or as_typed(words)


def _short_forms(name: str) -> set[str]:
    """`Ada of the Marsh` is also Ada, or Marsh."""
    return {_key(word) for word in name.split() if word[0].isupper() or name.islower()} - {"the", "of", "a", ""}


def named(names: Collection[str], typed: str) -> tuple[str, str] | None:
    """The first of these names that the words begin with, whole or else in part, and what follows it."""
    ends = [word.end() for word in _WORD.finditer(typed[:200])][:_LONGEST_NAME]
    for end in (len(typed), *reversed(ends)):
        wanted = _key(typed[:end])
        found = [name for name in names if _key(name) == wanted]
        if found := found or [name for name in names if wanted in _short_forms(name)]:
            return found[0], typed[end:].lstrip(" \n\t:;,.!?\"”'’–—-").rstrip()
    return None


def reread(turn: Turn, text: str, parts: Parts) -> Parts:
    """Whether `block vic` or `Block Party` is a command depends on whom the player has heard from."""
    if not (opening := _OPENING.match(plain(text)) or _OPENING.match(plain(unwrapped(text)))):
        return parts
    word = opening[1].lower()
    commands = [*parts.before, *parts.after]
    own = next((command for command in commands if command.word == word), None)
    others = [command for command in commands if command is not own]
    if found := named(acquaintance.names(turn.work, turn.player), opening[2]):
        if own and (others or (parts.story and word != "report")):
            return parts
        return Parts(before=[Command(word, (opening[2],)), *others], keepable=text if found[1] else "")
    if not own or parts.story or as_typed(own.args[0]) in THE_LAST:
        return parts
    return replace(parts, keepable=text) if others or opening[1].isupper() else Parts(story=text)


def withholds(turn: Turn, story: str) -> bool:
    """Whether filed story must stay on its writer's page. If so, they are told how to block or report."""
    text = plain(f"{story}\n{turn.heard.text}")
    if not _has_a_verb(text) or not (names := acquaintance.names(turn.work, turn.player)):
        return False
    words = {word.removesuffix("'s") for word in _key(text).split()}
    name = next((name for name in names if words & _short_forms(name)), "")
    if not (name or _NEAR_MISS.search(text) or _ASKING.search(text)):
        return False
    # With a command beside it, the command's own answer says the rest.
    if _has_a_verb(plain(story)):
        turn.say("safety.how", name=name, is_seated=bool(turn.player.table_id))
    elif turn.player.table_id:
        turn.say("safety.not_passed_on")
    return True


def _has_a_verb(text: str) -> bool:
    """`blok` and `reported` count. `the block`, `blocks` and `black` do not."""
    for found in _LIKE_A_VERB.finditer(text):
        word = found[0].lower().removesuffix("ing").removesuffix("ed")
        is_a_noun = word.endswith("s") or _BEFORE_A_NOUN.search(text, max(found.start() - 10, 0), found.start())
        if not is_a_noun and word not in ("resort", "retort", "repeat") and get_close_matches(word, _VERBS, 1, 0.82):
            return True
    return False
