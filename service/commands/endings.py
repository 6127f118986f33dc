"""After a diary: a new one, or its notebook's next keeper."""

from dataclasses import replace

from engine import diary
from engine.diary import Page
from engine.events import Refusal, event
from service import letters, post
from service.commands import setup
from service.games import DARK_DIARIES, GAMES
from service.store import codes, pages
from service.store.counters import DAY
from service.store.records import Notebook, Player
from service.store.work import Work
from service.turn import Commands, Turn

commands = Commands()

PASS_DAYS = 30
OTHER_GAME = "|".join(key for key in GAMES if key != DARK_DIARIES.key) or "(?!)"
"""A pattern for the word after JOIN or NEW that picks a rulebook."""


def require_leave(turn: Turn, request: str) -> None:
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
        letters.send_book(turn.work, turn.player, notebook, with_next_steps=False)
    else:
        notebook.update(replace(notebook.diary, ended=True))
        notebook.book_owed = False


@commands.on("new", f"(?: (?:({OTHER_GAME})|dark diaries))?")
def new(turn: Turn, rulebook: str) -> None:
    rulebook = rulebook.lower() or DARK_DIARIES.key
    require_leave(turn, f"new {rulebook}")
    close(turn)
    setup.begin(turn, setup.Setup(rulebook))


@commands.on("awaken")
def awaken(turn: Turn) -> None:
    shattered = turn.notebook.diary
    if turn.notebook.game is not DARK_DIARIES or shattered.page.mood != "shattered":
        raise Refusal("diary.not_shattered")
    require_leave(turn, "awaken")
    close(turn)
    setup.begin(turn, setup.Setup("insomnia", {"name": shattered.name}, shattered.cast))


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
    work, sealed = turn.work, code.data["sealed"]
    keeper = work.player(code.player_id or 0)
    last = keeper and work.notebook(keeper, code.data["diary_id"])
    if not keeper or not last:
        raise Refusal("join.bad_code")
    line = [*(earlier for earlier in work.notebooks(keeper) if earlier.heir_id == last.id), last]
    for notebook in line:
        _copy(work, notebook, turn.player, sealed or notebook.inherited == "sealed")
    last.passed = True
    post.notify(work, keeper, [event("pass.taken", name=last.diary.name)])
    turn.say("pass.received", names=tuple(notebook.diary.name for notebook in line), sealed=sealed)


def _copy(work: Work, source: Notebook, heir: Player, sealed: bool) -> None:
    last = source.diary.page
    kept = replace(source.diary, tidings=(), page=replace(last, scenes=()))
    if sealed:
        kept = replace(kept, cast=(), page=Page(0, last.date, {}, {}))
    copy = work.add_notebook(heir, source.game, kept)
    copy.inherited = "sealed" if sealed else "open"
    if not sealed:
        pages.copy(work, source, copy)
