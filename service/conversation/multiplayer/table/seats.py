"""Opening a table, sitting down, leaving, and what the clock does there."""

from itertools import count

from engine.events import Event, Refusal
from engine.insomnia.table import MOST_PLAYERS, Table
from service.conversation.multiplayer.table.stored import KIND, STATE, StoredTable, TableState
from service.conversation.turn import Commands, Turn
from service.store import codes, gatherings
from service.store.counters import DAY
from service.store.gatherings import Gathering
from service.store.records import Player
from service.store.work import Work
from templates import gsm
from templates.insomnia import table as words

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
    else:
        stored = _open(turn)
    if stored.table.gm == player.id and len(stored.table.names) < MOST_PLAYERS:
        code = codes.issue(work, KIND, player, CODE_DAYS * DAY, uses=_CODE_USES)
        turn.say("table.code", code=code, days=CODE_DAYS, most=MOST_PLAYERS)


def _open(turn: Turn) -> StoredTable:
    if turn.notebook.diary.ended:
        raise Refusal("table.needs_diary")
    state = STATE.dump_json(TableState(Table(turn.player.id))).decode()
    stored = StoredTable(turn.work, gatherings.start(turn.work, KIND, state, None))
    stored.seat(turn.player)
    stored.sitting.open()
    stored.commit(turn)
    return stored


def as_typed(name: str) -> str:
    """A name as it can be typed by someone who has only seen it in a text."""
    return " ".join(gsm.transliterate(name).casefold().split()).strip(" .!?,;")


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
    others = tuple(stored.table.names.values())
    name = _seat_name(turn.notebook.diary.name, stored.table)
    stored.sitting.join(player.id, name, turn.notebook.diary)
    codes.spend(turn.work, code)
    stored.seat(player)
    stored.commit(turn)
    turn.say("table.welcome", name=name, others=others)


@commands.on("leave", "(?: (?:the )?table)?")
def leave(turn: Turn) -> None:
    stored = StoredTable.of(turn.work, turn.player)
    stored.sitting.leave(turn.player.id)
    stored.commit(turn)


def erase(work: Work, gathering: Gathering, player: Player) -> None:
    stored = StoredTable(work, gathering)
    stored.sitting.leave(player.id)
    stored.commit()


def time_out(work: Work, gathering: Gathering) -> None:
    stored = StoredTable(work, gathering)
    stored.sitting.time_out()
    stored.commit()


def news(work: Work, player: Player) -> list[Event]:
    """It reads the table alone: a burst of prompts must not load every member for each of them."""
    if not (gathering := gatherings.get(work, player.table_id or 0)) or not player.notebook:
        return []
    state = STATE.validate_json(gathering.state)
    recent = [told for _, told in state.since_yesterday(work.now)]
    return [words.lately(recent), words.next_move(state.table, player.id, player.notebook.diary)]
