"""What a player can do next. HELP, COMMANDS, the web and a chat's buttons all show this."""

from service.conversation.commands import setup
from service.conversation.multiplayer.registry import GATHERING_KINDS
from service.store.records import Notebook, Player
from service.store.work import Work
from templates import glossary
from templates.view import Suggestion

_HARMLESS = ("start", "resume", "cards", "page", "sheet", "export")


def of(work: Work, player: Player) -> list[Suggestion]:
    """Each would work just now. The most useful come first."""
    if player.status == "stopped":
        return [_command("start")]
    if making := setup.of(player):
        return setup.suggestions(player, making)
    with_others = [
        one for kind in GATHERING_KINDS.values() if kind.suggestions for one in kind.suggestions(work, player)
    ]
    notebook = player.notebook
    own = notebook.game.view.suggestions(notebook.diary) if notebook else []
    shared = _shared(player, notebook) if notebook else []
    found = [*with_others, *own, *map(_command, shared)]
    return list({one.send: one for one in found}.values())


def _shared(player: Player, notebook: Notebook) -> list[str]:
    diary = notebook.diary
    game = notebook.game
    is_free = diary.ended and not player.table_id and (diary.page.final and diary.page.written)
    fitting = {
        "resume": player.paused,
        "keep": player.keepable,
        "cards": not diary.page.played and not diary.ended,
        "page": diary.page.written,
        "strike": diary.page.written,
        "sheet": not diary.ended,
        "pass": is_free and not notebook.passed,
        "new": is_free,
        "awaken": is_free and game.awakens_in and diary.page.mood == game.awakens_from,
        "export": diary.ended,
    }
    return [word for word, fits in fitting.items() if fits]


def _command(word: str) -> Suggestion:
    return Suggestion(word.upper(), glossary.names(glossary.SHARED)[word].does, is_harmless=word in _HARMLESS)
