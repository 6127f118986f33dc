"""The pages that only read. They are served under /diary, and again under /read for a week's or a book's link."""

import calendar
import logging
import os
import threading
from datetime import date
from typing import Any, BinaryIO

from flask import Blueprint, Response, abort, g, request, send_file

from service.book import downloads, export, load
from service.book.making import Order
from service.isolation import OverLimit
from service.store import outline, pages, search
from service.web import chart, forms, renewal
from service.web.session import admitted, context, notice
from templates import glossary
from templates.wording import say

log = logging.getLogger(__name__)
blueprint = Blueprint("reading", __name__)

HITS_SHOWN = 30
_LONGEST_QUERY = 200
_PHOTO_POLICY = "default-src 'none'; img-src 'self'; style-src 'unsafe-inline'; frame-ancestors 'none'"
"""A browser styles its own viewer when a photo is opened in a tab."""
_PATIENCE_SECONDS = 3
_WAITING = threading.BoundedSemaphore(3)
"""Downloads that may be waited for at once. The server's other threads must stay free for messages."""


@blueprint.url_value_preprocessor
def _take_handle(_endpoint: str | None, values: dict[str, Any] | None) -> None:
    g.handle = (values or {}).pop("handle", None)


@blueprint.get("/contents")
def contents() -> str:
    with admitted() as visit:
        if visit.code.kind == "week":
            return visit.render("week.html", week=load.week(visit.work, visit.player, *visit.week))
        return visit.render("shelf.html", page_counts={own.id: pages.count(visit.work, own) for own, _ in visit.shelf})


@blueprint.get("/<id:diary_id>/pages")
def month(diary_id: int) -> str:
    with admitted() as visit:
        notebook = visit.notebook(diary_id)
        months = outline.months(visit.work, notebook)
        usual = months[0 if notebook.diary.ended else -1]
        first = request.args.get("month", usual, lambda typed: date.fromisoformat(f"{typed}-01"))
        if first not in months:
            abort(404)
        last = first.replace(day=calendar.monthrange(first.year, first.month)[1])
        leaves = load.leaves(visit.work, notebook, pages.dated(visit.work, notebook, first, last))
        for leaf in leaves:
            visit.shows(notebook, leaf.number)
        return visit.render("month.html", notebook=notebook, leaves=leaves, month=first, months=months)


@blueprint.get("/<id:diary_id>/<id:number>")
def page(diary_id: int, number: int) -> str:
    with admitted() as visit:
        notebook = visit.notebook(diary_id)
        (leaf,) = load.leaves(visit.work, notebook, [visit.page(notebook, number)])
        visit.shows(notebook, number)
        neighbours = pages.neighbours(visit.work, notebook, number)
        return visit.render(
            "page.html", notebook=notebook, leaf=leaf, neighbours=neighbours, answer=forms.receipt(visit)
        )


@blueprint.get("/<id:diary_id>/sheet")
def sheet(diary_id: int) -> str:
    with admitted() as visit:
        notebook = visit.notebook(diary_id)
        edges = outline.edges(visit.work, notebook)
        return visit.render(
            "sheet.html",
            notebook=notebook,
            volume=load.volume(visit.work, visit.player, notebook, ()),
            charts=chart.of([edge.scores for edge in edges], notebook.game.view.uncharted),
            terms=[entry for entry in glossary.section(notebook.rulebook) if not entry.usage],
            meetings=[edge for edge in reversed(edges) if edge.scenes],
        )


@blueprint.get("/search")
def find() -> str:
    query = request.args.get("q", "")[:_LONGEST_QUERY].strip()
    skip = max(0, request.args.get("skip", 0, int))
    with admitted() as visit:
        hits = search.find(visit.work, visit.readable, query, say)
        shown = []
        for hit in hits[skip : skip + HITS_SHOWN]:
            notebook = visit.notebook(hit.diary_id)
            shown.append((notebook, visit.page(notebook, hit.number), search.excerpt(hit.story, query)))
        return visit.render("search.html", query=query, hits=shown, total=len(hits), skip=skip)


@blueprint.get("/photo/<id:photo_id>.jpg")
def photo(photo_id: int) -> Response:
    with admitted() as visit:
        diary_id, day = outline.photo_place(visit.work, photo_id) or abort(404)
        if visit.code.kind == "week":
            notebook = visit.work.notebook(visit.player, diary_id)
            (first, last) = visit.week
            allowed = bool(notebook and not notebook.inherited and first <= day <= last)
        else:
            allowed = diary_id in visit.readable
        jpeg = pages.jpeg(visit.work, photo_id) if allowed else abort(404)
    return Response(jpeg, mimetype="image/jpeg", headers={"Content-Security-Policy": _PHOTO_POLICY})


@blueprint.get("/book.<form>")
@blueprint.get("/<id:diary_id>/book.<form>")
def download(form: str, diary_id: int | None = None) -> Response:
    """The file or, while it is being made, a page that asks again."""
    with admitted() as visit:
        diaries = [own.diary for own, _ in visit.shelf if diary_id in (None, own.id)]
        if not diaries or form not in export.MEDIA_TYPES:
            abort(404)
        order = Order(visit.player.id, form, diary_id or visit.code.data.get("diary_id"))
        back = visit.url("contents")
    try:
        book = _open_book(order)
    except OverLimit as error:
        log.info("a download of player %d's was not made: %s", order.player_id, error)
        return notice("too_big", 507, back=back)
    if not book:
        making = notice("making", 202, back=back)
        making.headers["Refresh"] = "1"
        return making
    name = export.file_name(load.title(diaries), form)
    response = send_file(book, export.MEDIA_TYPES[form], as_attachment=True, download_name=name)
    response.content_length = os.fstat(book.fileno()).st_size
    response.headers["Cache-Control"] = "no-store"
    return response


def _open_book(order: Order) -> BinaryIO | None:
    if not _WAITING.acquire(blocking=False):
        return downloads.open_book(context(), order, patience=0)
    try:
        return downloads.open_book(context(), order, _PATIENCE_SECONDS)
    finally:
        _WAITING.release()


@blueprint.post("/renew")
def renew() -> Response:
    with admitted(even_expired=True) as visit:
        key = visit.code.code
    return renewal.send_another(key)
