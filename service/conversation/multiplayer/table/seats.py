"""Opening a table, sitting down, leaving, and what the clock does there."""

from itertools import count

from engine.events import Event, Refusal
from engine.insomnia.character import GM
from engine.insomnia.table import MOST_PLAYERS, Table
from service.conversation.commands import endings, setup, timing
from service.conversation.multiplayer.table.stored import KIND, STATE, StoredTable, TableState, standing, state_of
from service.conversation.names import as_typed
from service.conversation.turn import Commands, Turn
from service.games import INSOMNIA
from service.players import safety
from service.store import codes, gatherings
from service.store.counters import DAY
from service.store.gatherings import Gathering
from service.store.records import Player
from service.store.work import Work
from templates.insomnia import suggestions
from templates.insomnia import table as words
from templates.letter import Block
from templates.view import Suggestion
from templates.wording import phrase, say

for_anyone = Commands()
commands = Commands()

CODE_DAYS = 7
_CODE_USES = 2 * MOST_PLAYERS
"""Enough for people to leave and come back, but not for ever: each time is a text to everyone."""


@for_anyone.on("table")
def table(turn: Turn) -> None:
    work = turn.work
    player = turn.player
    if player.table_id:
        stored = StoredTable.of(work, player)
        turn.blocks += words.standing(stored.table, player.id, stored.sitting.diaries, turn.brief)
        _invite(turn, stored)
        return
    has_no_diary = bool(player.setup) or turn.notebook.diary.ended
    if has_no_diary:
        _open_gm_diary(turn)
    state = STATE.dump_json(TableState(Table(player.id))).decode()
    stored = StoredTable(work, gatherings.start(work, KIND, state, None))
    stored.seat(player)
    stored.sitting.open()
    stored.save()
    turn.say("table.opened")
    _invite(turn, stored)
    turn.blocks.append(Block("text", words.how_to_play(stored.table, player.id, turn.brief)))
    if has_no_diary:
        turn.note("table.gm_only_diary", **timing.described(player))


def _invite(turn: Turn, stored: StoredTable) -> None:
    if stored.table.gm == turn.player.id and len(stored.table.names) < MOST_PLAYERS:
        code = codes.issue(turn.work, KIND, turn.player, CODE_DAYS * DAY, uses=_CODE_USES)
        turn.say("table.code", code=code, days=CODE_DAYS, most=MOST_PLAYERS)


def _open_gm_diary(turn: Turn) -> None:
    """A diary with no character, to keep the table's story in."""
    making = setup.of(turn.player)
    if not making:
        if not getattr(turn.notebook.diary.character, "is_gm", False):
            turn.confirm("table", "table.new_book")
        endings.close(turn)
    name = making.answers.get("name") if making else None
    setup.open_diary(turn, INSOMNIA, name or phrase("table.gm_diary"), GM)
    turn.subject = phrase("mail.subject", title=INSOMNIA.view.title, about=phrase("table.subject"))


def _seat_name(name: str, table: Table) -> str:
    """A second Mara is Mara 2. A colon would end the name in the GM's moves."""
    name = " ".join(name.replace(":", " ").split())
    taken = {"", "gm", "the gm", *map(as_typed, table.names.values())}
    return next(one for n in count(1) if as_typed(one := name if n == 1 else f"{name} {n}".strip()) not in taken)


def join(turn: Turn, code: codes.Code) -> None:
    player = turn.player
    gm = turn.work.player(code.player_id or 0)
    if not gm or not gm.table_id:
        raise Refusal("join.bad_code")
    if player.table_id:
        raise Refusal("table.already_seated", same=player.table_id == gm.table_id)
    stored = StoredTable.of(turn.work, gm)
    safety.require_not_apart(turn.work, player, stored.members.values())
    others = tuple(stored.table.names.values())
    name = _seat_name(turn.notebook.diary.name, stored.table)
    stored.sitting.join(player.id, name, turn.notebook.diary)
    codes.spend(turn.work, code)
    stored.seat(player)
    stored.introduce(player)
    turn.say("table.welcome", name=name, others=others)
    stored.commit(turn)


@commands.on("leave", "(?: (?:the )?table)?")
def leave(turn: Turn) -> None:
    stored = StoredTable.of(turn.work, turn.player)
    stored.sitting.leave(turn.player.id)
    stored.commit(turn)


def erase(work: Work, gathering: Gathering, player: Player) -> None:
    stored = StoredTable(work, gathering)
    stored.sitting.leave(player.id)
    stored.commit()


def part(work: Work, gathering: Gathering, player: Player, blocked: Player) -> None:
    """Two players keep their seats, and do not hear each other. Nobody can play on with a GM whom they cannot hear."""
    stored = StoredTable(work, gathering)
    if stored.table.gm == player.id:
        stored.sitting.remove(player.id, blocked.id)
    elif stored.table.gm == blocked.id:
        stored.sitting.leave(player.id)
    stored.commit(unheard_by={player.id})


def time_out(work: Work, gathering: Gathering) -> None:
    stored = StoredTable(work, gathering)
    stored.sitting.time_out()
    stored.commit()


def news(work: Work, player: Player) -> list[Event]:
    if not (state := state_of(work, player)) or not player.notebook:
        return []
    recent = [told for _, told in state.since_yesterday(work.now)]
    return [words.lately(recent), words.next_move(state.table, player.id, player.notebook.diary)]


def suggest(work: Work, player: Player) -> list[Suggestion]:
    if not (state := state_of(work, player)) or not player.notebook:
        return []
    moves = suggestions.at_table(state.table, player.id, player.notebook.diary)
    return [move._replace(about=standing(player, state.table)) for move in moves]


def how_to_play(work: Work, player: Player, brief: bool) -> str:
    if not (state := state_of(work, player)) or not player.notebook:
        return ""
    waiting = words.next_move(state.table, player.id, player.notebook.diary)
    return f"{words.how_to_play(state.table, player.id, brief)}\n{say(waiting, brief)}"
