"""The pages that only read. They are served under /diary, and again under /read for a week's or a book's link."""

import calendar
import threading
from datetime import date
from functools import partial
from io import BytesIO
from typing import Any

from flask import Blueprint, Response, abort, g, request, send_file

from service.book import export, load
from service.outbox import compose, enqueue
from service.players import links
from service.store import counters, outline, pages, search
from service.store.outbox import LetterKind
from service.store.work import Work
from service.web import chart
from service.web.session import admitted, context, holder, notice
from templates.letter import Block, Letter
from templates.wording import phrase

blueprint = Blueprint("reading", __name__)

HITS_SHOWN = 30
RENEWALS_A_DAY = 3
_LONGEST_QUERY = 200
_PHOTO_POLICY = "default-src 'none'; img-src 'self'; style-src 'unsafe-inline'; frame-ancestors 'none'"
"""A browser styles its own viewer when a photo is opened in a tab."""
_RENDER_LOCK = threading.Lock()
"""One book is made at a time: a PDF takes much memory, and the server's threads must stay free for messages."""


@blueprint.url_value_preprocessor
def _take_handle(_endpoint: str | None, values: dict[str, Any] | None) -> None:
    g.handle = (values or {}).pop("handle", None)


@blueprint.get("/contents")
def contents() -> str:
    with admitted() as visit:
        if visit.code.kind == "week":
            return visit.render("week.html", week=load.week(visit.work, visit.player, *visit.week))
        return visit.render("shelf.html")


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
        return visit.render("month.html", notebook=notebook, leaves=leaves, month=first, months=months)


@blueprint.get("/<id:diary_id>/<id:number>")
def page(diary_id: int, number: int) -> str:
    with admitted() as visit:
        notebook = visit.notebook(diary_id)
        (leaf,) = load.leaves(visit.work, notebook, [visit.page(notebook, number)])
        return visit.render("page.html", notebook=notebook, leaf=leaf)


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
            meetings=[edge for edge in reversed(edges) if edge.scenes],
        )


@blueprint.get("/search")
def find() -> str:
    query = request.args.get("q", "")[:_LONGEST_QUERY].strip()
    skip = max(0, request.args.get("skip", 0, int))
    with admitted() as visit:
        hits = search.find(visit.work, visit.readable, query)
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
    with admitted() as visit:
        names = [own.diary.name for own, _ in visit.shelf if diary_id in (None, own.id)]
        if not names or form not in export.MEDIA_TYPES:
            abort(404)
        if not _RENDER_LOCK.acquire(blocking=False):
            return notice("busy", 503)
        try:
            book = export.render(visit.work, visit.player, form, diary_id or visit.code.data.get("diary_id"))
        finally:
            _RENDER_LOCK.release()
    name = export.file_name(phrase("book.title", names=tuple(dict.fromkeys(names))), form)
    response = send_file(BytesIO(book), export.MEDIA_TYPES[form], as_attachment=True, download_name=name)
    response.headers["Cache-Control"] = "no-store"
    return response


@blueprint.post("/renew")
def renew() -> Response:
    with admitted(even_expired=True) as visit:
        key = visit.code.code
    return notice(*context().write(partial(_send_another, key)))


def _send_another(key: str, work: Work) -> tuple[str, int]:
    """Whoever holds the old link may not be the player, so the new one goes only to the player's own address."""
    if not (visit := holder(work, key, *links.KINDS)):
        return "gone", 403
    player = visit.player
    if not player.reachable:
        return "unreachable", 409
    if counters.count(work, "renewals", str(player.id)) > RENEWALS_A_DAY:
        return "renewed_enough", 429
    to = compose.reader(player.reachable)
    blocks = compose.link(phrase(f"web.link.{visit.code.kind}"), links.renewed(work, player, visit.code))
    if visit.is_owner:
        blocks += (Block("text", phrase("link.warning", to.brief, days=links.DIARY_DAYS)),)
    subject = phrase("mail.subject", title=enqueue.title(player), about=phrase("web.link.subject"))
    enqueue.send(work, to, Letter(subject, blocks), LetterKind.NOTICE)
    return "texted" if to.brief else "mailed", 200
