"""The words that must be known before we know whose a message is: JOIN, STOP, HELP and LINK, on every channel."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from engine import grammar
from engine.grammar import Verb, Vocabulary
from service import games
from service.conversation import recognise
from service.games import GAMES, Game
from service.store import codes

CODE = r"(?=[a-z-]*\d)[a-z0-9-]{4,40}"
"""What can only be meant as a code."""
JOIN_WORDS = r"(?:(?:\s*:\s*|\s+)(\w[\w\s-]{0,80}?))?"
STOP_WORDS = ("stop", "unsubscribe")

_CODE_LENGTHS = range(6, 13)
_JOIN = Vocabulary([Verb("join", JOIN_WORDS)])
_STOP = Vocabulary(map(Verb, STOP_WORDS))

_OPENING = 1500
"""Characters at the start of a message in which a request is looked for."""
_SHORT = 200
_FIRST_LINES = 4
_HELLO = r"(?:hi|hiya|hello|hey|good (?:morning|afternoon|evening))"
_GREETING = re.compile(rf"{_HELLO}(?: there| all| again)?\W*|(?:{_HELLO}|dear),? (?:[\w.]++ ?){{1,3}},", re.IGNORECASE)
_LEADING_HELLO = re.compile(rf"^{_HELLO}(?: there)?[\s,.!-]+", re.IGNORECASE)
_SIGN_OFF = re.compile(
    r"(?:(?:many )?thanks(?: again| a lot| so much)?|thank you|thx|cheers|best(?: wishes)?|(?:kind |best )?regards)"
    r"(?:[,.!]+(?: \w+)?\W*)?|--",
    re.IGNORECASE,
)
_ANY_GAME = "|".join(key.replace("-", "[ -]") for key in GAMES)
_THE_GAME = (
    rf"(?:(?:the|your|this) (?:\w+ ){{0,2}}(?:game|diary|club)(?: thing\w*)?|(?:the )?(?:{_ANY_GAME})(?: game)?)"
)
_WHAT_IS_JOINED = rf"(?: (?:in|up|now|too|please|(?:(?:in|for|to|at|of) )?{_THE_GAME}))*"
_WISH = (
    r"(?:i|i'?d|i would|i should|we'?d|we would) (?:really |very much |also )?(?:like|love|want|wish|hope) to|i wanna"
    r"|(?:i'?m|i am|i'?d be|i would be|i was) (?:\w+ )?(?:(?:keen|happy|glad|hoping|writing|ready) to|interested in)"
    r"|(?:can|could|may|might) i(?: please)?|i (?:can|could|may|might)|let me|possible (?:for me )?to|how (?:do|can) i"
    r"|(?:told|asked|invited) (?:me )?to(?: send| text| e?mail| write)?"
)
_TAKING_PART = r"join(?:ing)?|sign(?:ing)? up|play(?:ing)?|tak(?:e|ing) part|have a go"
_END_OF_WISH = r" ?(?:[^\w\s]|$|(?:with|using|if|as|when|because|and|but|so|thanks|thank you)\b)"
_ASKS_TO_JOIN = re.compile(
    rf"\b(?:(?:{_WISH}) (?:{_TAKING_PART})|sign me up|count me in){_WHAT_IS_JOINED}{_END_OF_WISH}"
    rf"|(?-i:\bJOIN){_WHAT_IS_JOINED} ?(?:[^\w\s]|$|with |using )"
    rf"|\A(?:(?:request|application) to )?(?:join(?:ing)?|sign(?:ing)?[ -]?up){_WHAT_IS_JOINED}\W*?$",
    re.IGNORECASE | re.MULTILINE,
)
_WORD = r"(?<![\w/=@.#+&-])[a-z0-9]++(?:-[a-z0-9]++){0,2}(?![\w@/]|\.\w)"
_WORDS = re.compile(_WORD, re.IGNORECASE)
_CALLED_A_CODE = re.compile(
    rf"(?:\bjoin(?:\W+(?:{_ANY_GAME}))?|(?:\b(?:my|the|our|with|using) |^)(?:(?:invit\w+|join) )?"
    rf"(?:code|invite|invitation)(?: is)?)[\s:,\"'“”*-]+(?=({_WORD}))",
    re.IGNORECASE | re.MULTILINE,
)
_JOIN_IN_PIECES = re.compile(r"^join:? ?((?:[a-z0-9] ?){10})\W*$", re.IGNORECASE | re.MULTILINE)
_SAYS_JOIN = re.compile(r"\bjoin(?:ing)?\b", re.IGNORECASE)
_PLEASE = r"(?:[ ,]*\b(?:please|pls|thanks|thank you)\b[ ,]*)?"
_HELP = re.compile(rf"{_PLEASE}(?:help|info)(?: me)?{_PLEASE}{grammar.CLOSING}", re.IGNORECASE)
_HELP_WITH = re.compile(rf"HELP(?: \w+){{1,2}}{grammar.CLOSING}|(?i:help) \w+")
_LINK = re.compile(
    rf"{_PLEASE}(?:(?:re)?send (?:me )?)?(?:(?:my|the|a|a new|new) )?link{_PLEASE}{grammar.CLOSING}", re.IGNORECASE
)
_YES = re.compile(
    r"(?:(?:ok(?:ay)?|y|yes|yep|yeah|sure|confirm(?:ed)?|please|thanks|thank you|mine|i did|i wrote (?:it|that|them)"
    r"|(?:it|that)(?: was| is|.?s) (?:me|mine))\b\W*|👍\W*)+",
    re.IGNORECASE,
)
_NO = re.compile(
    r"(?:(?:no|nope|not (?:me|mine)|i did(?: not|n.?t)|(?:it|that) was(?: not|n.?t) me)\b\W*)+", re.IGNORECASE
)
_LONGEST_YES = 60


@dataclass(frozen=True, slots=True)
class JoinRequest:
    game: Game | None
    code: str
    """As we store codes; empty if there is none. It may be any word, such as the PLEASE of `Join please`."""

    @property
    def has_likely_code(self) -> bool:
        return bool(re.fullmatch(CODE, self.code, re.IGNORECASE))

    @property
    def line(self) -> str:
        """As someone who had read the instructions would send it."""
        return " ".join(filter(None, ("JOIN", self.game.key.upper() if self.game else "", self.code)))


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


def _gist(text: str) -> list[str]:
    """The lines of a message's opening, less any greeting and all that follows a sign-off."""
    rows = grammar.plain(text[:_OPENING]).replace("’", "'").splitlines()
    gist: list[str] = []
    for line in filter(None, (" ".join(row.split()) for row in rows)):
        if gist and _SIGN_OFF.fullmatch(line):
            break
        if not _GREETING.fullmatch(line):
            gist.append(_LEADING_HELLO.sub("", line))
    return gist


def _is_code(word: str) -> bool:
    return bool(re.fullmatch(codes.SHAPE, word)) and not word.isalpha() and not word.isdecimal()


def _is_mistyped_code(word: str) -> bool:
    """A word has more vowels than a code, and a number has fewer letters."""
    letters = sum(map(str.isalpha, word))
    vowels = sum(map(word.count, "AEIOUY"))
    return 8 <= len(word) <= 12 and letters >= 3 and vowels <= (2 if word.isalpha() else 4)


def codes_in(text: str) -> list[str]:
    """The words of a message's opening that have the very shape of a code."""
    words = map(as_stored, _WORDS.findall(grammar.plain(text[:_OPENING])))
    return list(dict.fromkeys(filter(_is_code, words)))[:_FIRST_LINES]


def _alone(line: str) -> str:
    return as_stored(found[1]) if (found := re.fullmatch(rf"\W*({_WORD})\W*", line, re.IGNORECASE)) else ""


def _code_in(gist: list[str], asks: bool) -> str:
    """One that is called a code, stands by itself, or has the very shape in a message that speaks of joining."""
    text = "\n".join(gist)
    called = [as_stored(word) for word in _CALLED_A_CODE.findall(text)]
    called += [as_stored(pieces.replace(" ", "")) for pieces in _JOIN_IN_PIECES.findall(text) if pieces.count(" ") == 1]
    alone = [word for line in gist[: _FIRST_LINES if asks else 2] if not (word := _alone(line)).isalpha()]
    shaped = codes_in(text) if asks or _SAYS_JOIN.search(text) else []
    found = [*filter(_is_code, called + alone), *shaped, *filter(_is_mistyped_code, called + alone)]
    return next(iter(found), "")


def _game_in(gist: list[str], code: str) -> Game | None:
    after = "|".join(filter(None, ("^", r"\bjoin\W+", r"\bplay\W+", code and rf"{code}\W+")))
    named = re.findall(rf"(?:{after})(?:the )?({_ANY_GAME})\b", "\n".join(gist), re.IGNORECASE | re.MULTILINE)
    # The service goes by the default game's name, so that may be no choice.
    return min(map(games.named, named), key=lambda game: game is games.DEFAULT, default=None)


def strangers_join(text: str, is_valid: Callable[[str], object]) -> JoinRequest | None:
    """The JOIN that a stranger's message amounts to: under a greeting, in a sentence, on two lines, or a bare code."""
    gist = _gist(text)
    plain = next((join_request(line) for line in gist[:_FIRST_LINES] if is_surely_join(line)), None)
    # A line that goes on in lower case was wrapped.
    asks = bool(plain or _ASKS_TO_JOIN.search(re.sub(r"\n(?=[a-z])", " ", "\n".join(gist))))
    code = next(filter(is_valid, codes_in(text)), "") or (plain and plain.code) or _code_in(gist, asks)
    return JoinRequest((plain and plain.game) or _game_in(gist, code), code) if asks or code else None


def players_join(text: str, is_valid: Callable[[str], object]) -> JoinRequest | None:
    """A player's words are story unless they are few, and offer a code that works."""
    if len(text) > _SHORT or not (code := next(filter(is_valid, codes_in(text)), "")):
        return None
    gist = _gist(text)
    has_more = any(code not in as_stored(line) and not _SAYS_JOIN.search(line) for line in gist)
    return None if has_more or _code_in(gist, asks=False) != code else JoinRequest(_game_in(gist, code), code)


def is_stop(text: str) -> bool:
    """The command, or the same wish in ordinary words."""
    text = grammar.tidy(text)
    return bool(_STOP.commands(text)) or recognise.is_opt_out(text)


def is_help(text: str) -> bool:
    return keyword(text).upper().startswith("HELP")


def keyword(text: str) -> str:
    """The STOP, HELP or LINK that a whole message amounts to, as a command. Anyone may ask for these."""
    gist = "\n".join(dict.fromkeys(_gist(text))) if len(text) <= _OPENING else ""
    if is_stop(gist):
        return "STOP"
    if _LINK.fullmatch(gist):
        return "LINK"
    if _HELP.fullmatch(gist):
        return "HELP"
    return gist if _HELP_WITH.fullmatch(gist) else ""


def is_yes(line: str) -> bool:
    return len(line) <= _LONGEST_YES and bool(_YES.fullmatch(grammar.plain(line).strip()))


def is_no(line: str) -> bool:
    return len(line) <= _LONGEST_YES and bool(_NO.fullmatch(grammar.plain(line).strip()))
