"""HELP and COMMANDS."""

from service import games
from service.conversation import club, next_steps
from service.conversation.commands import setup, timing
from service.conversation.multiplayer.registry import GATHERING_KINDS
from service.conversation.turn import Commands, Reply, Turn
from service.games import GAMES, Game
from service.store.records import Player
from templates import glossary
from templates.glossary import Entry
from templates.letter import Block
from templates.wording import phrase

always = Commands()

_MOST_TEXTED = 5
_MOST_LISTED = 9
_ALWAYS_OF_USE = ("link", "time", "pause")


def game_of(player: Player) -> Game:
    if making := setup.of(player):
        return making.game
    return player.notebook.game if player.notebook else games.DEFAULT


def explain(reply: Reply, how: str) -> None:
    settings = reply.work.settings
    reply.say("help.text", how=how, contact=settings.contact, support=settings.support_line)
    club.introduce(reply)


def _look_up(rulebook: str, typed: str) -> Entry | None:
    """In the player's own game first."""
    word = " ".join(typed.lower().split())
    found = (lookup(key, word) for lookup in (glossary.exact, glossary.find) for key in (rulebook, *GAMES))
    return next(filter(None, found), None)


def _is_meant(line: str) -> bool:
    """`Help came too late` is story."""
    typed = line[len("help") :].strip(" :.!?,;…")
    is_shouted = line.startswith("HELP") and len(typed.split()) == 1
    return not typed or is_shouted or any(glossary.exact(key, typed.lower()) for key in GAMES)


@always.on("help", r"(?::? (?:with |on |about )?([\w-]+(?: [\w-]+){0,2}))?", accepts=_is_meant)
def show_help(turn: Turn, typed: str) -> None:
    if typed and (entry := _look_up(game_of(turn.player).key, typed)):
        define(turn, entry)
    else:
        if typed and typed.lower() != "me":
            turn.say("help.unknown", word=typed)
        explain(turn, what_to_do(turn))
    _ask_again(turn)


def define(turn: Turn, entry: Entry) -> None:
    if entry.word == "time" and turn.next_prompt():
        turn.say("help.next_cards", **timing.next_cards(turn))
    turn.blocks.append(Block("text", entry.means))
    turn.player.learn(entry.word)


def _ask_again(turn: Turn) -> None:
    if making := setup.of(turn.player):
        setup.ask(turn, making)


def what_to_do(turn: Turn) -> str:
    """It fits where the player is."""
    player = turn.player
    if making := setup.of(player):
        return phrase("help.setup", turn.brief, named="name" in making.answers, title=making.game.view.title)
    notebook = player.notebook
    for kind in GATHERING_KINDS.values():
        if player.table_id and kind.how_to_play:
            return kind.how_to_play(turn.work, player, turn.brief)
    if not notebook:
        return phrase("help.no_page")
    diary = notebook.diary
    view = notebook.game.view
    if diary.ended:
        return phrase("diary.ended", turn.brief)
    if diary.page.played:
        return phrase("help.played", turn.brief, written=bool(diary.page.written), **timing.next_cards(turn))
    playing = glossary.exact(notebook.rulebook, "play")
    return f"{playing.means if playing else view.how_to_play(turn.brief)}\n{view.needed(diary, turn.brief)}"


@always.on("commands", "(?: (all))?")
def list_commands(turn: Turn, everything: str) -> None:
    game = game_of(turn.player)
    if everything:
        _list_everything(turn, game)
        return
    moves = [one for one in next_steps.of(turn.work, turn.player) if not one.is_play]
    rows = [(one.send.strip(), one.does) for one in moves[: _MOST_TEXTED if turn.brief else _MOST_LISTED]]
    if not turn.player.setup:
        rows += [(entry.usage, entry.does) for word in _ALWAYS_OF_USE if (entry := glossary.exact(game.key, word))]
    turn.blocks.append(Block("choices", phrase("help.now", turn.brief), tuple(rows)))
    turn.say("help.more")


def _list_everything(turn: Turn, game: Game) -> None:
    commands = [entry for entry in glossary.entries(game.key) if entry.usage]
    if turn.brief:
        turn.blocks.append(Block("text", " ".join(dict.fromkeys(entry.word.upper() for entry in commands))))
    else:
        turn.blocks.append(Block("table", rows=(("", ""), *((entry.usage, entry.does) for entry in commands))))
    turn.say("help.any_word")
