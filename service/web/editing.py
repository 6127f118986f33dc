"""Editing a page's story, going back to what it said before, and taking photos off it."""

import re
from datetime import datetime
from functools import partial
from hashlib import sha256
from zoneinfo import ZoneInfo

from flask import Blueprint, abort, request

from engine import grammar
from engine.diary import Page
from engine.events import Refusal
from service.book import load
from service.channels.base import Arrival
from service.channels.registry import CHANNELS
from service.conversation import story
from service.conversation.turn import Turn
from service.store import codes, history, inbox, pages
from service.store.history import Change
from service.store.records import Notebook
from service.web import forms
from service.web.forms import Answer, field
from service.web.session import Visit, admitted

blueprint = Blueprint("editing", __name__, url_prefix="/diary/<id:diary_id>/<id:number>")

_OUR_SECRETS = re.compile(rf"[0-9a-f]{{24,}}|\b((?:JOIN|DELETE)[\s>]+)(?=[a-z]*\d){codes.SHAPE}\b", re.IGNORECASE)
"""Reply tokens, the keys of links, and codes, which a mail quotes back to us, perhaps wrapped anew."""


def _own_page(visit: Visit, diary_id: int, number: int) -> tuple[Notebook, Page]:
    notebook = visit.notebook(diary_id)
    return (notebook, visit.page(notebook, number)) if not notebook.inherited else abort(404)


def _fingerprint(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:16]


def _render(template: str, visit: Visit, notebook: Notebook, page: Page, **values: object) -> str:
    (leaf,) = load.leaves(visit.work, notebook, [page])
    clock = partial(datetime.fromtimestamp, tz=ZoneInfo(visit.player.zone))
    return visit.render(template, notebook=notebook, leaf=leaf, seen=_fingerprint(leaf.story), clock=clock, **values)


@blueprint.get("/edit")
def edit(diary_id: int, number: int, answer: Answer | None = None, draft: str | None = None) -> str:
    with admitted() as visit:
        notebook, page = _own_page(visit, diary_id, number)
        changes = history.changes(visit.work, notebook, number)
        return _render("edit.html", visit, notebook, page, changes=changes, answer=answer, draft=draft)


@blueprint.post("/edit")
def save(diary_id: int, number: int) -> str | tuple[str, int]:
    with admitted() as visit:
        _own_page(visit, diary_id, number)
    text = field("text")
    unwanted = request.form.getlist("remove", int)
    answer = forms.take(text, partial(_edit, diary_id, number, field("seen"), text, unwanted), ticked=str(unwanted))
    if answer.refused:
        return edit(diary_id, number, answer, text), 409
    with admitted() as visit:
        return _render("page.html", visit, *_own_page(visit, diary_id, number), answer=answer)


def _edit(diary_id: int, number: int, seen: str, text: str, unwanted: list[int], turn: Turn) -> None:
    notebook = turn.work.notebook(turn.player, diary_id)
    if not notebook or not (page := pages.get(turn.work, notebook, number)):
        raise Refusal("web.moved_on")
    standing = pages.stories(turn.work, notebook, number, number).get(number, "")
    photo_ids = [row.id for row in pages.photo_sizes(turn.work, notebook, number, number) if row.id in unwanted]
    if text != grammar.tidy(standing):
        _rewrite(turn, notebook, page, text, is_stale=seen != _fingerprint(standing))
    elif not photo_ids:
        raise Refusal("web.unchanged")
    if photo_ids and not turn.refused:
        pages.remove_photos(turn.work, photo_ids)
        turn.say("page.photos_removed", count=len(photo_ids))


def _rewrite(turn: Turn, notebook: Notebook, page: Page, text: str, *, is_stale: bool) -> None:
    if is_stale:
        turn.refused = True
        turn.say("web.changed_meanwhile")
        return
    story.rewrite(turn, notebook, page, text)
    if not turn.refused:
        turn.say("web.saved")


@blueprint.get("/version/<id:message_id>")
def version(diary_id: int, number: int, message_id: int) -> str:
    with admitted() as visit:
        notebook, page = _own_page(visit, diary_id, number)
        changes = history.changes(visit.work, notebook, number)
        change: Change = next((c for c in changes if c.message_id == message_id), None) or abort(404)
        return _render(
            "version.html",
            visit,
            notebook,
            page,
            change=change,
            story=history.story_after(visit.work, notebook, number, message_id),
            arrived=grammar.tidy(_as_it_arrived(inbox.arrival(visit.work, change.message_id))),
        )


def _as_it_arrived(arrival: Arrival) -> str:
    """All of a message's text, with its cards, quotation and signature."""
    channel = CHANNELS[arrival.channel]
    text = channel.whole_text(arrival)
    return _OUR_SECRETS.sub(r"\1…", text) if channel.has_reply_tokens else text
