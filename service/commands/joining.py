"""JOIN: how a stranger becomes a player, and how every code is redeemed."""

import re
from dataclasses import replace
from datetime import UTC, datetime

from engine.events import Refusal
from engine.grammar import Verb, Vocabulary
from service import held, limits, times
from service.commands import account, addresses, endings, setup
from service.commands.company import COMPANIES
from service.games import DARK_DIARIES, GAMES
from service.store import codes, counters
from service.store.codes import Code
from service.turn import Commands, Reply, Turn

always = Commands()

DEFAULT_MINUTE = 20 * 60
STRANGERS_A_DAY = 100
"""Answers to strangers in all, so that many numbers together cannot spend the day's texts."""

_KINDS = ("invite", "notebook", "address", "held", *COMPANIES)
_GAME = rf"(?:({endings.OTHER_GAME})|dark diaries)"
_REST = rf":?(?: {_GAME})?(?: (?!(?:{endings.OTHER_GAME})\b)([\w-]{{1,40}}))?(?: {_GAME})?"
_FROM_A_STRANGER = Vocabulary([Verb("join", _REST), Verb("help"), Verb("stop")])


def _is_meant(line: str) -> bool:
    """From a player, `Join us` is story."""
    words = line.strip(" .!?").split()
    return line.startswith("JOIN") or len(words) == 1 or any(re.search(r"\d", w) or w.lower() in GAMES for w in words)


def request(text: str) -> tuple[str, str] | None:
    """The rulebook and the code that a message's first line asks for, if it is a JOIN."""
    for command in _FROM_A_STRANGER.commands(text.partition("\n")[0]):
        if command.word == "join":
            before, code, after = command.args
            return (before or after).lower() or DARK_DIARIES.key, code
    return None


def look_up(reply: Reply, typed: str) -> Code:
    work, guesser = reply.work, reply.contact.address or str(reply.contact.player_id)
    if counters.totals(work, "guesses", [guesser])[guesser] >= limits.GUESSES_A_DAY:
        raise Refusal("join.guesses")
    code = codes.find(work, typed.upper().replace("-", ""), *_KINDS)
    if not code or code.expired:
        counters.count(work, "guesses", guesser)
        raise Refusal("join.bad_code")
    return code


def greet(reply: Reply, text: str) -> Turn | None:
    """Answer someone who is not a player. Returns their first turn, if they have just become one."""
    work, asked = reply.work, request(text)
    try:
        if asked:
            return _admit(reply, *asked)
        raise Refusal("join.how" if work.settings.open_signup else "join.invitation")
    except Refusal as refusal:
        words = [command.word for command in _FROM_A_STRANGER.commands(text)]
        # A mail's From line may be anyone's, so only a JOIN earns it an answer.
        if (asked or reply.contact.channel != "email") and words != ["stop"] and _may_answer(reply):
            reply.say(refusal.event.kind)
            if words == ["help"]:
                account.explain(reply, reply.blocks.pop().text)
            reply.send()
    return None


def _may_answer(reply: Reply) -> bool:
    work = reply.work
    if reply.heard.answered:
        return False
    if work.settings.practice and work.settings.open_signup:
        return True
    return counters.count(work, "unasked", reply.contact.address) == 1 and (
        counters.count(work, "strangers") <= STRANGERS_A_DAY
    )


def _admit(reply: Reply, rulebook: str, typed: str) -> Turn:
    work, contact = reply.work, reply.contact
    if work.settings.open_signup and not re.fullmatch(addresses.CODE, typed, re.IGNORECASE) and len(typed) < 8:
        typed = ""  # "Join please"
    code = look_up(reply, typed) if typed else None
    if code and code.kind == "held":
        raise Refusal("join.bad_code")
    if not work.settings.open_signup and (not code or code.kind in COMPANIES):
        raise Refusal("join.invitation")
    later = code if code and code.kind in COMPANIES else None
    if code and not later:
        codes.spend(work, code)

    player = work.player(code.player_id or 0) if code and code.kind == "address" else None
    if not player:
        phone = contact.address if contact.channel == "sms" else None
        zone = times.guess(phone=phone, utc_offset=reply.heard.utc_offset, at=datetime.fromtimestamp(work.now, UTC))
        player = work.add_player(zone, DEFAULT_MINUTE)
        player.via = contact.channel
    contact.confirmed = contact.channel != "email"
    work.add_contact(player, contact)
    turn = Turn(work, player, contact, reply.message_id, reply.heard)
    if not contact.confirmed:
        counters.count(work, "unasked", contact.address)
    if not player.notebook:
        _welcome(turn, COMPANIES[later.kind].rulebook if later else rulebook, code, later)
    elif contact.confirmed:
        addresses.connected(turn)
    else:
        turn.say("connect.confirm", name=player.notebook.diary.name)
    return turn


def _welcome(turn: Turn, rulebook: str, code: Code | None, later: Code | None) -> None:
    turn.say("join.welcome", title=GAMES[rulebook].view.title)
    if code and code.kind == "notebook":
        endings.inherit(turn, code)
    setup.begin(turn, setup.Setup(rulebook, then=later.code if later else None))
    if not turn.contact.confirmed:
        turn.note("join.unasked")


@always.on("join", _REST, accepts=_is_meant)
def join(turn: Turn, before: str, typed: str, after: str) -> None:
    rulebook, making = (before or after).lower(), setup.of(turn.player)
    turn.contact.stopped, was_stopped = None, turn.contact.stopped
    code = look_up(turn, typed) if typed and not (making and not turn.player.notebook) else None
    if code and code.kind == "held" and code.player_id == turn.player.id:
        codes.spend(turn.work, code)
        held.release(turn, code)
    elif making:
        if rulebook and rulebook != making.rulebook:
            making = replace(making, rulebook=rulebook, answers={})
        if typed:
            turn.say("join.finish_first")
        setup.begin(turn, making)
    elif code:
        redeem(turn, code, rulebook or DARK_DIARIES.key)
    elif was_stopped:
        account.start(turn)
    elif rulebook or turn.notebook.diary.ended:
        endings.new(turn, rulebook)
    else:
        raise Refusal("join.already")
    if was_stopped:
        account.unpause(turn)


def redeem(turn: Turn, code: Code, rulebook: str = DARK_DIARIES.key) -> None:
    """A code in the hands of someone who already has a diary. A refusal leaves it unspent."""
    if code.kind in COMPANIES:
        COMPANIES[code.kind].join(turn, code)
    elif code.kind == "notebook":
        if code.player_id == turn.player.id:
            raise Refusal("pass.own")
        endings.require_leave(turn, code.code)
        codes.spend(turn.work, code)
        endings.close(turn)
        endings.inherit(turn, code)
        setup.begin(turn, setup.Setup(rulebook))
    else:
        raise Refusal("join.bad_code" if code.kind == "held" else "join.not_yours")
