"""Today's page: playing its hand, writing on it, and sending any command."""

from dataclasses import replace
from functools import partial

from flask import Blueprint, abort, request

from engine.diary import DRAWS_A_DAY
from engine.events import Refusal
from engine.grammar import Reading
from service.book import load
from service.channels.base import Incoming
from service.channels.local import WEB
from service.conversation import dispatch, story
from service.conversation.commands import setup
from service.conversation.dispatch import Result
from service.conversation.turn import Turn
from service.store import pages
from service.store.records import Contact, Notebook
from service.web import forms
from service.web.forms import Answer, field
from service.web.session import Visit, admitted
from templates.letter import Block

blueprint = Blueprint("today", __name__, url_prefix="/diary")


@blueprint.get("/")
def show(answer: Answer | None = None, text: str = "", command: str = "") -> str:
    with admitted() as visit:
        notebook = visit.player.notebook or abort(404)
        diary = notebook.diary
        page = notebook.diary.page
        found = pages.between(visit.work, notebook, page.number - 1, page.number)
        *earlier, leaf = load.leaves(visit.work, notebook, found)
        making = setup.of(visit.player)
        hand = [] if page.played or diary.ended else notebook.game.view.cards(diary, False)
        return visit.render(
            "today.html",
            notebook=notebook,
            leaf=leaf,
            earlier=earlier,
            hand=hand,
            sparks=_sparks(notebook),
            buttons=[] if visit.player.table_id else _buttons(notebook),
            making=making,
            question=making and _question(visit, making),
            place=notebook.open_place,
            answer=answer,
            text=text,
            command=command,
        )


def _question(visit: Visit, making: setup.Setup) -> list[Block]:
    """The set-up question that is waiting, asked of a turn that is never taken."""
    turn = Turn(visit.work, replace(visit.player), Contact("", WEB.key), 0, Incoming(""))
    setup.ask(turn, making)
    return turn.blocks


def _sparks(notebook: Notebook) -> list[Block]:
    """What the prompt asked of this page as a whole, such as something sinister, until it is played."""
    diary = notebook.diary
    if diary.page.parts or (diary.ended and not diary.page.cards):
        return []
    return [block for block in notebook.game.view.prompt(diary, (), None, False).blocks if block.kind == "spark"]


def _buttons(notebook: Notebook) -> list[str]:
    """The commands that are worth a button just now."""
    diary = notebook.diary
    page = notebook.diary.page
    fitting = {
        "auto": page.cards and not page.played,
        "undo": page.parts and not page.final and not notebook.game.view.dice(page),
        "draw": page.played and not diary.ended and diary.draws < DRAWS_A_DAY,
    }
    return [word for word, fits in fitting.items() if fits]


@blueprint.post("/")
def send() -> str:
    """The page is one form, so that whichever button is pressed, the boxes that it does not use keep their words."""
    form = request.form
    text = field("text")
    command = field("command")
    place = (form.get("diary", 0, int), form.get("page", 0, int)) if "diary" in form else None
    with admitted() as visit:
        if place and visit.notebook(place[0]).inherited:
            abort(404)
    play = field("play") and " ".join(filter(None, [field("play"), *form.getlist("option")]))
    match field("do"):
        case "write" if text or play:
            answer = forms.take(f"{play}\n{text}".strip(), partial(_write, text, play), place)
            text = text if answer.refused else ""
        case "command" if command:
            answer = forms.take(command, partial(dispatch.respond, text=command), place)
            command = command if answer.refused else ""
        case "write" | "command":
            answer = forms.said("web.nothing")
        case word:
            answer = forms.take(word.upper(), partial(_press, word), place)
    return show(answer, text, command)


def _write(text: str, typed_play: str, turn: Turn) -> Result:
    notebook, page = story.locate(turn)
    play = notebook.game.rules.read(f"{typed_play}:", page).play if typed_play else None
    if typed_play and not play:
        turn.say("web.not_a_play")
    return dispatch.respond(turn, text, reading=Reading(text, play))


def _press(word: str, turn: Turn) -> Result:
    if turn.is_late or turn.player.setup or word not in _buttons(turn.notebook):
        raise Refusal("web.moved_on")
    return dispatch.respond(turn, word)
