"""Editing a page's story, going back to what it said before, and taking photos off it."""

import re
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from hashlib import sha256
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from flask import Blueprint, Response, abort, request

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
from service.web import forms, uploads
from service.web.forms import field
from service.web.session import Visit, admitted, see_other
from service.web.uploads import Uploads

blueprint = Blueprint("editing", __name__, url_prefix="/diary/<id:diary_id>/<id:number>")
blueprint.before_request(uploads.allow)

_OUR_SECRETS = re.compile(rf"[0-9a-f]{{24,}}|\b((?:JOIN|DELETE)[\s>]+){codes.SHAPE}\b", re.IGNORECASE)
"""Reply tokens, the keys of links, and codes, which a mail quotes back to us, perhaps wrapped anew."""


def _own_page(visit: Visit, diary_id: int, number: int) -> tuple[Notebook, Page]:
    notebook = visit.notebook(diary_id)
    return (notebook, visit.page(notebook, number)) if not notebook.inherited else abort(404)


def _fingerprint(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:16]


def _render(template: str, visit: Visit, notebook: Notebook, page: Page, **values: object) -> str:
    (leaf,) = load.leaves(visit.work, notebook, [page])
    clock = partial(datetime.fromtimestamp, tz=ZoneInfo(visit.player.zone))
    return visit.render(template, notebook=notebook, leaf=leaf, current=_fingerprint(leaf.typed), clock=clock, **values)


@blueprint.get("/edit")
def edit(diary_id: int, number: int) -> Response | str:
    """The address names the story that the edit began from.

    On Back a browser refills the box with the draft, but takes hidden fields from the page as it now is.
    """
    with admitted() as visit:
        notebook, page = _own_page(visit, diary_id, number)
        (leaf,) = load.leaves(visit.work, notebook, [page])
        if not (seen := request.args.get("from")):
            query = urlencode(request.args.to_dict() | {"from": _fingerprint(leaf.typed)})
            return see_other(f"{request.script_root}{request.path}?{query}")
        return _render(
            "edit.html",
            visit,
            notebook,
            page,
            seen=seen,
            changes=history.changes(visit.work, notebook, number),
            answer=forms.receipt(visit),
        )


@dataclass(frozen=True, slots=True)
class _Edit:
    diary_id: int
    number: int
    seen: str
    text: str
    unwanted: list[int]
    files: Uploads


@blueprint.post("/edit")
def save(diary_id: int, number: int) -> Response:
    with admitted() as visit:
        _own_page(visit, diary_id, number)
    wanted = _Edit(
        diary_id, number, field("seen"), field("text"), request.form.getlist("remove", int), uploads.cleaned()
    )
    taken = forms.take(wanted.text, partial(_edit, wanted), (diary_id, number), uses=["text", "remove"])
    return taken.show("editing.edit" if taken.refused else "diary.page", diary_id=diary_id, number=number)


def _edit(wanted: _Edit, turn: Turn) -> None:
    work = turn.work
    number = wanted.number
    notebook = work.notebook(turn.player, wanted.diary_id)
    if not notebook or not (page := pages.get(work, notebook, number)):
        raise Refusal("web.moved_on")
    standing = pages.stories(work, notebook, number, number).get(number, "")
    photo_ids = [row.id for row in pages.photo_sizes(work, notebook, number, number) if row.id in wanted.unwanted]
    if wanted.text != grammar.tidy(standing):
        _rewrite(turn, notebook, page, wanted.text, is_stale=wanted.seen != _fingerprint(standing))
    elif not (photo_ids or wanted.files):
        turn.say("web.unchanged")
    if photo_ids and not turn.refused:
        pages.remove_photos(work, photo_ids)
        turn.say("page.photos_removed", count=len(photo_ids))
    # These are added even if the story is refused, since a browser cannot be given its files back.
    story.paste(turn, notebook, pages.get(work, notebook, number) or page, wanted.files.photos)
    wanted.files.report(turn)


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
            arrived=grammar.tidy(_as_it_arrived(inbox.arrival(visit.work, change.message_id), change.added)),
        )


def _as_it_arrived(arrival: Arrival, filed: str) -> str:
    """All of a message's text, with its cards, quotation and signature. What was `filed` is the player's own."""

    def masked(found: re.Match[str]) -> str:
        is_ours = any(map(str.isdecimal, found[0])) and found[0] not in filed
        return f"{found[1] or ''}…" if is_ours else found[0]

    channel = CHANNELS[arrival.channel]
    text = channel.whole_text(arrival)
    return _OUR_SECRETS.sub(masked, text) if channel.has_reply_tokens else text
