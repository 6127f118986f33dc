"""JOIN and STOP, which must be known before we know whose a message is. Every channel reads them by this grammar."""

import re
from dataclasses import dataclass

from engine import grammar
from engine.grammar import Verb, Vocabulary
from service import games
from service.games import Game

CODE = r"(?=[a-z-]*\d)[a-z0-9-]{4,40}"
"""What can only be meant as a code."""
JOIN_WORDS = r"(?:(?:\s*:\s*|\s+)(\w[\w\s-]{0,80}?))?"
STOP_WORDS = ("stop", "unsubscribe")

_CODE_LENGTHS = range(6, 13)
_JOIN = Vocabulary([Verb("join", JOIN_WORDS)])
_STOP = Vocabulary(map(Verb, STOP_WORDS))
_HELP = Vocabulary([Verb("help")])


@dataclass(frozen=True, slots=True)
class JoinRequest:
    game: Game | None
    code: str
    """As we store codes; empty if there is none. It may be any word, such as the PLEASE of `Join please`."""

    @property
    def has_likely_code(self) -> bool:
        return bool(re.fullmatch(CODE, self.code, re.IGNORECASE))


def as_stored(code: str) -> str:
    return code.upper().replace("-", "")


def read_join_words(typed: str) -> JoinRequest | None:
    """What follows JOIN: a game, a code, both in either order, or nothing."""
    words = typed.split()
    if game := games.named(typed):
        return JoinRequest(game, "")
    if len(words) <= 1:
        return JoinRequest(None, as_stored(typed))
    for code, name in ((words[0], words[1:]), (words[-1], words[:-1])):
        if game := games.named(" ".join(name)):
            return JoinRequest(game, as_stored(code))
    return None


def join_request(text: str) -> JoinRequest | None:
    """What a message's first line asks for, if it is a JOIN."""
    commands = _JOIN.commands(text.partition("\n")[0])
    return read_join_words(*commands[0].args) if commands else None


def is_meant_as_join(line: str) -> bool:
    """From a player, `Join us` is story."""
    request = join_request(line)
    if not request:
        return False
    return line.startswith("JOIN") or bool(request.game) or not request.code or any(map(str.isdecimal, request.code))


def is_surely_join(line: str) -> bool:
    """Strict enough to pick a JOIN out of somebody's own mailbox."""
    request = join_request(line) if "\n" not in line else None
    if not request:
        return False
    return not request.code or (request.has_likely_code and len(request.code) in _CODE_LENGTHS)


def is_stop(text: str) -> bool:
    return bool(_STOP.commands(grammar.tidy(text)))


def is_help(text: str) -> bool:
    return bool(_HELP.commands(text))
