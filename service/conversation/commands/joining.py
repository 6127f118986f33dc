"""JOIN: how a stranger becomes a player, and how every code is redeemed."""

from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

from engine.events import Refusal
from service import games, limits
from service.channels.registry import is_practice
from service.conversation import club, held_mail, keywords, recognise, redeemable, refused_joins, saved_address
from service.conversation.commands import account, addresses, endings, helping, setup
from service.conversation.keywords import JoinRequest
from service.conversation.multiplayer.registry import GATHERING_KINDS
from service.conversation.turn import Commands, Reply, Turn
from service.games import GAMES, Game
from service.places import times
from service.players import consent, safety
from service.settings import Settings
from service.store import codes, counters, invitations
from service.store.codes import Code
from service.store.records import Player
from templates.wording import phrase

always = Commands()

DEFAULT_MINUTE = 20 * 60
STRANGERS_A_DAY = 100
"""Answers to strangers in all, so that many numbers together cannot spend the day's texts."""
_LONGEST_COURTESY = 7
"""Letters in a word after JOIN, such as `please`, that is not taken for a mistyped code."""


def is_open(settings: Settings) -> bool:
    """Whether anyone may join without an invitation."""
    return settings.signup == "open" if settings.signup else is_practice(settings)


def look_up(reply: Reply, typed: str) -> Code:
    work = reply.work
    guesser = reply.contact.address or str(reply.contact.player_id)
    if counters.total(work, "guesses", guesser) >= limits.GUESSES_A_DAY:
        raise Refusal("join.guesses")
    code = redeemable.find(work, typed)
    if not code:
        reply.if_refused(partial(counters.count, work, "guesses", guesser))
        raise Refusal("join.bad_code")
    return code


def greet(reply: Reply, text: str) -> Turn | None:
    """Answer someone who is not a player. Returns their first turn, if they have just become one."""
    request = keywords.join_request(text)
    if (
        not request
        and reply.heard.answers
        and keywords.is_yes(text)
        and invitations.code_for(reply.work, reply.contact.at)
    ):
        request = JoinRequest(None, "")
    why = "join.how" if is_open(reply.work.settings) else "join.invitation"
    if request:
        try:
            with reply.all_or_nothing():
                return _admit(reply, request)
        except Refusal as refusal:
            why = refusal.event.kind
            refused_joins.note(reply.work, reply.message_id, request.code, why)
    # Where the address may be anyone's, only a JOIN or HELP earns it an answer.
    wants_help = keywords.is_help(text)
    earns = (request or wants_help or not reply.contact.medium.needs_proof) and not _wants_no_answer(text)
    if earns and may_answer(reply, "help" if wants_help else "wrong code" if why == "join.bad_code" else "unasked"):
        reply.say(why)
        if wants_help:
            helping.explain(reply, reply.blocks.pop().text)
        reply.send()
    return None


def _wants_no_answer(text: str) -> bool:
    return keywords.is_stop(text) or recognise.is_noise(text)


def may_answer(reply: Reply, about: str = "unasked") -> bool:
    """Whether a stranger may have an answer of this kind today. Asking counts as having it."""
    work = reply.work
    if reply.heard.answered:
        return False
    if is_practice(work.settings) and is_open(work.settings):
        return True
    is_their_first = counters.count(work, about, reply.contact.address) == 1
    return is_their_first and counters.count(work, "strangers") <= STRANGERS_A_DAY


def _admit(reply: Reply, request: JoinRequest) -> Turn:
    work = reply.work
    safety.require_welcome(work, reply.contact.address)
    code = _code_to_enter(reply, request)
    # A meeting's or a table's code is redeemed once there is a character.
    later = code if code and code.kind in GATHERING_KINDS else None
    if code and not later:
        codes.spend(work, code)

    player = work.player(code.player_id or 0) if code and code.kind == "address" else None
    player = player or _new_player(reply)
    contact = replace(reply.contact)
    consent.add_address(work, player, contact)
    turn = Turn(work, player, contact, reply.message_id, reply.heard)
    if not contact.confirmed:
        counters.count(work, "unasked", contact.address)
    if not player.notebook:
        game = GAMES[GATHERING_KINDS[later.kind].rulebook] if later else request.game or games.DEFAULT
        _welcome(turn, game, code, later)
    elif contact.confirmed:
        addresses.connected(turn)
    else:
        addresses.ask_to_confirm(turn)
    return turn


def _code_to_enter(reply: Reply, request: JoinRequest) -> Code | None:
    anyone_may = is_open(reply.work.settings)
    is_courtesy = anyone_may and not request.has_likely_code and len(request.code) <= _LONGEST_COURTESY
    code = look_up(reply, request.code) if request.code and not is_courtesy else None
    if not code and (sent := invitations.code_for(reply.work, reply.contact.at)):
        code = look_up(reply, sent)
    if code and code.kind == "held":
        raise Refusal("join.bad_code")
    if not anyone_may and (not code or code.kind in GATHERING_KINDS):
        raise Refusal("join.invitation")
    return code


def _new_player(reply: Reply) -> Player:
    work = reply.work
    contact = reply.contact
    phone = contact.medium.phone_number(contact.address)
    zone = times.guess(phone=phone, utc_offset=reply.heard.utc_offset, at=datetime.fromtimestamp(work.now, UTC))
    player = work.add_player(zone, DEFAULT_MINUTE)
    player.via = contact.channel
    return player


def _welcome(turn: Turn, game: Game, code: Code | None, later: Code | None) -> None:
    turn.say("join.welcome", title=game.view.title, premise=phrase(game.view.premise, turn.brief))
    club.introduce(turn)
    if code and code.kind == "notebook":
        endings.inherit(turn, code)
    setup.begin(turn, setup.Setup(game.key, then=later.code if later else None))
    saved_address.offer(turn)
    if not turn.contact.confirmed:
        turn.note("join.unasked")


@always.on("join", keywords.JOIN_WORDS, accepts=keywords.is_meant_as_join)
def join(turn: Turn, typed: str) -> None:
    request = keywords.read_join_words(typed) or JoinRequest(None, "")
    making = setup.of(turn.player)
    was_stopped = turn.contact.stopped
    consent.start(turn.work, turn.player, turn.contact)
    is_first_setup = making and not turn.player.notebook
    code = look_up(turn, request.code) if request.code and not is_first_setup else None
    if code and code.kind == "held" and code.player_id == turn.player.id:
        codes.spend(turn.work, code)
        held_mail.release(turn, code)
    elif making:
        if request.game and request.game is not making.game:
            making = replace(making, rulebook=request.game.key, answers={})
        if request.code:
            turn.say("join.finish_first")
        setup.begin(turn, making)
    elif code:
        redeem(turn, code, request.game or games.DEFAULT)
    elif was_stopped:
        account.start(turn)
    elif request.game or turn.notebook.diary.ended:
        endings.begin_another(turn, request.game or games.DEFAULT)
    else:
        raise Refusal("join.already")


def redeem(turn: Turn, code: Code, game: Game) -> None:
    """A code in the hands of someone who already has a diary."""
    if code.kind in GATHERING_KINDS:
        GATHERING_KINDS[code.kind].join(turn, code)
    elif code.kind == "notebook":
        if code.player_id == turn.player.id:
            raise Refusal("pass.own")
        endings.require_confirmation(turn, code.code)
        codes.spend(turn.work, code)
        endings.close(turn)
        endings.inherit(turn, code)
        setup.begin(turn, setup.Setup(game.key))
    else:
        raise Refusal("join.bad_code" if code.kind == "held" else "join.not_yours")
