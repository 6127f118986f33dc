"""After a diary: a new one, or its notebook's next keeper."""

from dataclasses import replace

from engine import diary
from engine.diary import Page
from engine.events import Refusal, event
from engine.memory import Memory
from service import games
from service.conversation.commands import setup
from service.conversation.turn import Commands, Turn
from service.games import Game
from service.outbox import compose, enqueue
from service.store import codes, pages
from service.store.counters import DAY
from service.store.records import Notebook, Player
from service.store.work import Work

commands = Commands()

PASS_DAYS = 30


def require_confirmation(turn: Turn, request: str) -> None:
    """Before another diary begins: one that is live is closed only if the player asks twice."""
    if turn.player.table_id:
        raise Refusal("diary.at_table")
    if not turn.notebook.diary.ended:
        turn.confirm(request, "diary.live", name=turn.notebook.diary.name)


def close(turn: Turn) -> None:
    """Leave the present diary for another. A book that is still owed goes now, since no prompt time will send it."""
    notebook = turn.notebook
    if notebook.diary.ended:
        notebook.update(diary.final_page(notebook.diary, turn.today))
        compose.send_book(turn.work, turn.player, notebook, with_next_steps=False)
    else:
        notebook.update(replace(notebook.diary, ended=True))
        notebook.book_owed = False


def _names_a_game(line: str) -> bool:
    name = line[len("new") :].strip(" .!?,;:")
    return not name or bool(games.named(name))


@commands.on("new", r"(?: ([a-z][a-z\s-]{0,40}?))?", accepts=_names_a_game)
def new(turn: Turn, name: str) -> None:
    begin_another(turn, games.named(name) or games.DEFAULT)


def begin_another(turn: Turn, game: Game) -> None:
    require_confirmation(turn, f"new {game.key}")
    close(turn)
    setup.begin(turn, setup.Setup(game.key))


@commands.on("awaken")
def awaken(turn: Turn) -> None:
    game = turn.notebook.game
    ended = turn.notebook.diary
    if not game.awakens_in or ended.page.mood != game.awakens_from:
        raise Refusal("diary.not_shattered")
    require_confirmation(turn, "awaken")
    close(turn)
    setup.begin(turn, setup.Setup(game.awakens_in, {"name": ended.name}, ended.cast))


@commands.on("pass", "(?: (sealed))?")
def pass_on(turn: Turn, sealed: str) -> None:
    ended = [
        notebook for notebook in turn.work.notebooks(turn.player) if notebook.diary.ended and not notebook.inherited
    ]
    if not ended:
        raise Refusal("diary.not_ended")
    notebook = ended[-1]
    if notebook.passed:
        raise Refusal("pass.already")
    notebook.update(diary.final_page(notebook.diary, turn.today))
    codes.revoke(turn.work, turn.player, "notebook")
    code = codes.issue(turn.work, "notebook", turn.player, PASS_DAYS * DAY, diary_id=notebook.id, sealed=bool(sealed))
    turn.say("pass.code", code=code, days=PASS_DAYS, name=notebook.diary.name, sealed=bool(sealed))


def inherit(turn: Turn, code: codes.Code) -> None:
    """Give the player their own copy of a notebook, which outlives its last keeper's account."""
    work = turn.work
    sealed = code.data["sealed"]
    keeper = work.player(code.player_id or 0)
    last = keeper and work.notebook(keeper, code.data["diary_id"])
    if not keeper or not last:
        raise Refusal("join.bad_code")
    line = [*(earlier for earlier in work.notebooks(keeper) if earlier.heir_id == last.id), last]
    for notebook in line:
        _copy(work, notebook, turn.player, sealed or notebook.inherited == "sealed")
    last.passed = True
    enqueue.notify(work, keeper, [event("pass.taken", name=last.diary.name)])
    turn.say("pass.received", names=tuple(notebook.diary.name for notebook in line), sealed=sealed)


def _copy(work: Work, source: Notebook, heir: Player, sealed: bool) -> None:
    last = source.diary.page
    kept = replace(source.diary, tidings=(), news=(), memory=Memory(), page=replace(last, scenes=()))
    if sealed:
        kept = replace(kept, cast=(), title="", dread="", page=Page(0, last.date, {}, {}))
    copy = work.add_notebook(heir, source.game, kept)
    copy.inherited = "sealed" if sealed else "open"
    if not sealed:
        pages.copy(work, source, copy)
