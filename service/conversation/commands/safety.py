"""BLOCK, REPORT and UNBLOCK, and what is left to someone whom the operator has blocked."""

import logging
from collections.abc import Sequence

from engine.events import Refusal
from engine.grammar import plain
from service.conversation import keywords
from service.conversation.complaints import THE_LAST, named
from service.conversation.multiplayer import acquaintance
from service.conversation.multiplayer.registry import GATHERING_KINDS
from service.conversation.names import as_typed
from service.conversation.turn import Commands, Turn
from service.players import safety
from service.store import blocks, gatherings
from service.store.blocks import Heard
from service.store.counters import DAY
from service.store.records import Player
from service.store.work import Work

log = logging.getLogger(__name__)

always = Commands()

_LEFT_TO_THE_BLOCKED = {*keywords.STOP_WORDS, "start", "help", "export", "link", "delete", "block", "report"}
_WHOM = r"(?::?\s++(.{1,50}?))?"
_NAMES_SHOWN = 6


def require_allowed(turn: Turn, word: str) -> None:
    """Someone whom the operator has blocked can still take their diary, or erase it."""
    if turn.player.blocked_at and word not in _LEFT_TO_THE_BLOCKED:
        raise Refusal("safety.shut_out", contact=turn.work.settings.contact)


def _is_meant(line: str) -> bool:
    """`Block after block of dark windows` and `Report card day` are story. For `block Mara`, see `complaints`."""
    word, *rest = line.replace(":", " ").strip(" .!?").split()
    is_a_name = len(rest) == 1 and rest[0][0].isupper()
    is_shouted = word.isupper() and len(rest) <= 4
    return is_shouted or is_a_name or " ".join(rest).lower() in THE_LAST


def _speaker(turn: Turn, heard: Sequence[Heard], typed: str) -> tuple[Heard, str]:
    """The last line of whoever is named, or else of whoever last wrote, and the words that follow the name."""
    if as_typed(typed).removeprefix("the ") in THE_LAST:
        # Somebody who has only just sat down is not the one who wrote.
        last = heard[-1]
        return next((one for one in reversed(heard) if one.line and one.heard_at > last.heard_at - DAY), last), ""
    names = tuple(dict.fromkeys(one.name for one in reversed(heard)))
    if not (found := named(names, typed)):
        raise Refusal("safety.who", names=names[:_NAMES_SHOWN], may_keep=_may_keep(turn, typed))
    return next(one for one in reversed(heard) if one.name == found[0]), found[1]


def _may_keep(turn: Turn, typed: str) -> bool:
    return bool(typed) and typed in plain(turn.player.keepable or "")


def _block(turn: Turn, typed: str, *, reports: bool) -> None:
    work = turn.work
    player = turn.player
    if not (heard := acquaintance.heard(work, player)):
        raise Refusal("safety.nobody", contact=work.settings.contact, may_keep=_may_keep(turn, typed))
    last, reason = _speaker(turn, heard, typed)
    theirs = [one for one in heard if one.speaker_id == last.speaker_id]
    blocks.add(work, player.id, last.speaker_id, safety.fingerprints(work, last.speaker_id))
    hidden = safety.hide_lines(work, player, theirs)
    was_seated = bool(player.table_id)
    still_together = part(work, player, last.speaker_id)
    turn.say("safety.blocked", name=last.name, hidden=hidden)
    if was_seated and not player.table_id:
        turn.say("safety.left_table")
    elif still_together:
        turn.say("safety.same_table")
    if reports:
        blocks.report(work, player.id, last.speaker_id, reason)
        log.warning("player %d has reported player %d: see `darkdiaries players reports`", player.id, last.speaker_id)
        lines = sum(bool(one.line) for one in theirs)
        turn.say("safety.reported", lines=lines, has_reason=bool(reason), contact=work.settings.contact)
    else:
        turn.say("safety.may_report", name=last.name)
    if reason and _may_keep(turn, reason):
        turn.note("help.not_filed")


def part(work: Work, player: Player, other_id: int) -> bool:
    """Take the two out of whatever they share. Returns whether they still sit together, unheard."""
    if not (other := work.player(other_id)):
        return False
    theirs = {gathering.id for gathering in gatherings.of(work, other)}
    for gathering in gatherings.of(work, player):
        kind = GATHERING_KINDS[gathering.kind]
        if gathering.id in theirs and kind.part:
            kind.part(work, gathering, player, other)
        elif gathering.id in theirs:
            kind.leave(work, gathering, player)
    return bool(player.table_id) and player.table_id == other.table_id


@always.on("block", _WHOM, accepts=_is_meant)
def block(turn: Turn, typed: str) -> None:
    _block(turn, typed, reports=False)


@always.on("report", _WHOM, accepts=_is_meant)
def report(turn: Turn, typed: str) -> None:
    _block(turn, typed, reports=True)


@always.on("unblock", _WHOM, accepts=_is_meant)
def unblock(turn: Turn, typed: str) -> None:
    work = turn.work
    player = turn.player
    blocked = blocks.blocked_by(work, player.id)
    if not (heard := [one for one in blocks.heard_by(work, player.id) if one.speaker_id in blocked]):
        raise Refusal("safety.none_blocked", may_keep=_may_keep(turn, typed))
    last, _ = _speaker(turn, heard, typed)
    blocks.remove(work, player.id, last.speaker_id, ())
    theirs = [one for one in heard if one.speaker_id == last.speaker_id]
    turn.say("safety.unblocked", name=last.name, restored=safety.restore_lines(work, player, theirs))
