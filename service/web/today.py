"""Today's page: playing its hand, writing on it, and sending any command."""

import re
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby

from flask import Blueprint, Response, abort, request

from engine.diary import turn_to
from engine.events import Refusal
from engine.grammar import ALSO_WORDS, Reading
from service.book import load
from service.channels.local import WEB
from service.conversation import dating, dispatch, next_steps
from service.conversation.commands import setup
from service.conversation.dispatch import Result
from service.conversation.turn import Turn
from service.players import consent
from service.store import pages
from service.store.records import Contact, Notebook, Place, Player
from service.store.work import Work
from service.web import forms, uploads
from service.web.forms import Receipt, field
from service.web.session import Visit, admitted
from service.web.uploads import Uploads
from templates.letter import Block
from templates.view import Suggestion

blueprint = Blueprint("today", __name__, url_prefix="/diary")
blueprint.before_request(uploads.allow)

_AUTO = "AUTO"
_ON_OTHER_PAGES = {"CARDS", "PAGE", "SHEET", "CAST", "DIGEST", "LINK", "EXPORT"}
"""Suggestions that need no button, since the web diary shows as much, or cannot do them."""
_FIRST_WORD = re.compile(r"\s*(\w+)(\s*:)?")


@blueprint.get("/")
def show() -> str:
    with admitted() as visit:
        notebook = visit.player.notebook or abort(404)
        place = notebook.open_place
        visit.shows(notebook, notebook.diary.page.number)
        _as_a_form_would_find_it(visit, notebook)
        diary = notebook.diary
        view = notebook.game.view
        before, _ = pages.neighbours(visit.work, notebook, diary.page.number)
        found = pages.between(visit.work, notebook, diary.page.number if before is None else before, diary.page.number)
        *earlier, leaf = load.leaves(visit.work, notebook, found)
        making = setup.of(visit.player)
        steps = _steps(visit.work, visit.player)
        has_hand = diary.page.cards and not (diary.page.played or diary.ended)
        return visit.render(
            "today.html",
            player=visit.player,
            notebook=notebook,
            leaf=leaf,
            earlier=earlier,
            hand=[block for block in view.cards(diary, False) if block.kind in ("cards", "table")] if has_hand else [],
            plays=[step for step in steps if step.is_play],
            options=[list(group) for _, group in groupby(view.options(diary), lambda one: one.send.split()[0])],
            buttons=_buttons(steps),
            openings=[step for step in steps if not step.is_play and _is_unfinished(step)],
            needed=view.needed(diary, False) if visit.player.table_id else "",
            sparks=_sparks(notebook),
            question=making and setup.question_blocks(visit.player, making, brief=False),
            place=place,
            answer=_still_fitting(forms.receipt(visit), place),
        )


def _as_a_form_would_find_it(visit: Visit, notebook: Notebook) -> None:
    """After a rest, words and plays go under today, on today's sheet. The visit only reads, so this is not kept."""
    consent.note_rest(visit.player, visit.work.now)
    if notebook.diary.rested_after == notebook.diary.page.number:
        pages.turn(
            visit.work, notebook, turn_to(notebook.game.rules, notebook.diary, visit.player.today(visit.work.now))
        )


def _still_fitting(receipt: Receipt, place: Place) -> Receipt:
    """A play that was chosen from one hand is no choice from the next."""
    if (receipt.value("diary"), receipt.value("page")) == tuple(map(str, place)):
        return receipt
    return replace(receipt, fields={name: receipt.fields[name] for name in receipt.fields.keys() - {"play", "option"}})


def _steps(work: Work, player: Player) -> list[Suggestion]:
    """Someone who has stopped every message can still play here."""
    return next_steps.of(work, replace(player, contacts=[Contact("", WEB.key)]))


def _sparks(notebook: Notebook) -> list[Block]:
    """What the story is to answer. Before a play, each card's own question stands beside it."""
    diary = notebook.diary
    view = notebook.game.view
    if diary.page.written:
        return []
    if diary.page.parts or diary.ended:
        return [Block("spark", question) for question in view.answering(diary, False)]
    return [block for block in view.prompt(diary, (), False).blocks if block.kind == "spark"]


def _is_unfinished(step: Suggestion) -> bool:
    return step.send.endswith((":", " "))


def _buttons(steps: list[Suggestion]) -> list[Suggestion]:
    return [
        step
        for step in steps
        if step.send and not (step.is_play or _is_unfinished(step) or step.send in _ON_OTHER_PAGES)
    ]


@dataclass(frozen=True, slots=True)
class _Entry:
    """What the form holds for the page."""

    text: str
    play: str
    options: str
    files: Uploads

    @property
    def typed_play(self) -> str:
        return self.play and f"{self.play.rstrip(': ')} {self.options}".strip() + ":"


@blueprint.post("/")
def send() -> Response:
    """The page is one form, so that whichever button is pressed, the boxes that it does not use keep their words.

    A browser cannot be given its files back, so photos go on the page with any button.
    """
    form = request.form
    place = (form.get("diary", 0, int), form.get("page", 0, int)) if "diary" in form else None
    files = uploads.cleaned()
    entry = _Entry(field("text"), field("play"), " ".join(filter(None, form.getlist("option"))), files)
    pressed = field("do")
    if pressed == "command":
        typed = field("command")
        taken = forms.take(typed, partial(_command, typed, files), place, uses=["command"])
    elif pressed == "write" or (pressed == _AUTO and (entry.play or entry.options)):
        # Nobody who has chosen a play means to have another picked for them, and dice cannot be taken back.
        taken = forms.take(f"{entry.typed_play}\n{entry.text}".strip(), partial(_write, entry), place, uses=["text"])
    else:
        taken = forms.take(pressed, partial(_press, pressed, files), place)
    return taken.show("today.show")


def _begin(turn: Turn, files: Uploads) -> None:
    if turn.answers:
        notebook = turn.work.notebook(turn.player, turn.answers[0])
        if not notebook or notebook.inherited:
            raise Refusal("web.moved_on")
    files.report(turn)


def _command(typed: str, files: Uploads, turn: Turn) -> Result | None:
    _begin(turn, files)
    if not (typed or files):
        raise Refusal("web.nothing")
    return dispatch.respond(turn, typed, files.photos) if typed or files.photos else None


def _press(word: str, files: Uploads, turn: Turn) -> Result | None:
    on_offer = _buttons(_steps(turn.work, turn.player))
    is_stale = turn.is_late or bool(turn.player.setup) == bool(turn.answers)
    if is_stale or word not in (step.send for step in on_offer):
        raise Refusal("web.moved_on")
    return _command(word, files, turn)


def _write(entry: _Entry, turn: Turn) -> Result | None:
    _begin(turn, entry.files)
    if not (entry.text or entry.play or entry.options or entry.files):
        raise Refusal("web.nothing")
    notebook, page = dating.locate(turn)
    text = entry.text
    # Back brings a sent form's words back into its box.
    standing = pages.stories(turn.work, notebook, page.number, page.number).get(page.number, "")
    if text and f"\n\n{standing}".endswith(f"\n\n{text}"):
        turn.say("web.on_the_page")
        text = ""
    page = pages.with_hand(turn.work, notebook, page)
    play = notebook.game.rules.read(entry.typed_play, page).play if entry.play else None
    if not play and (entry.play or entry.options):
        turn.declined = True
        turn.say("web.not_a_play" if entry.play else "web.no_card")
    photos = entry.files.photos
    if _holds_a_move(turn.player, text, () if entry.play else page.cards, notebook.game.rules.read(text, page)):
        return dispatch.respond(turn, f"{entry.typed_play}\n{text}" if play else text, photos)
    return dispatch.respond(turn, text, photos, Reading(text, play))


def _holds_a_move(player: Player, text: str, hand: tuple[str, ...], reading: Reading) -> bool:
    """Whether the story box is to be read as a message would be.

    It is if it opens with a card of the hand, plays one by name, or has a command in capitals or with its colon.
    `Stop.` is story.
    """
    if (opening := _FIRST_WORD.match(text)) and opening[1] in hand:
        return True
    if reading.play and set(re.findall(r"\w+", text.upper())) & set(hand) - {word.upper() for word in ALSO_WORDS}:
        return True
    marked = (
        line for line in text.splitlines() if (word := _FIRST_WORD.match(line)) and (word[1].isupper() or word[2])
    )
    return any(dispatch.is_command(player, line) for line in marked)
