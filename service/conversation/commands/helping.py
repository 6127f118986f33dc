"""HELP and COMMANDS."""

from service import games
from service.conversation.turn import Commands, Reply, Turn
from service.games import Game

always = Commands()


def explain(reply: Reply, how: str) -> None:
    settings = reply.work.settings
    reply.say("help.text", how=how, contact=settings.contact, support=settings.support_line)


def _game(turn: Turn) -> Game:
    return turn.player.notebook.game if turn.player.notebook else games.DEFAULT


@always.on("help")
def show_help(turn: Turn) -> None:
    explain(turn, _game(turn).view.how_to_play(turn.brief))


@always.on("commands")
def list_commands(turn: Turn) -> None:
    turn.say("help.commands", game=_game(turn).view.commands(turn.brief))
