"""Who is at the page, and what they may see. The cookie holds a link's key, so a session lives only as long as that."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from functools import cached_property, partial
from secrets import token_hex
from typing import Any

from flask import Response, abort, current_app, g, render_template, request, url_for
from itsdangerous import Signer

from engine.diary import Page
from service.book import load
from service.conversation import dating
from service.errors import Unavailable
from service.store import codes, pages
from service.store.codes import Code
from service.store.context import Context
from service.store.records import Notebook, Place, Player
from service.store.work import Work

log = logging.getLogger(__name__)

COOKIE = "key"


def context() -> Context:
    found: Context = current_app.extensions["context"]
    return found


def notice(kind: str, status: int = 200, **more: Any) -> Response:
    """A page that says one thing. Whatever was typed into the form that led to it is shown back."""
    page = render_template("notice.html", kind=kind, typed=g.get("typed", ""), **more)
    return Response(page, status, {"Retry-After": "5"} if status == 503 else None)


def see_other(url: str) -> Response:
    """Every form is answered with this, so that Back and reload never send it again."""
    return Response(status=303, headers={"Location": url})


def see_notice(kind: str) -> Response:
    return see_other(url_for("link_entry.done", kind=kind))


def typed_words() -> str:
    return "\n\n".join(filter(None, (request.form.get("text"), request.form.get("command"))))


def _signer() -> Signer:
    return Signer(context().secret, salt="form")


@dataclass
class Visit:
    work: Work
    code: Code
    player: Player
    newly_seen: Place | None = None

    @property
    def is_owner(self) -> bool:
        return self.code.kind == "diary"

    @property
    def week(self) -> tuple[date, date]:
        return date.fromisoformat(self.code.data["first"]), date.fromisoformat(self.code.data["last"])

    @cached_property
    def shelf(self) -> list[tuple[Notebook, list[Notebook]]]:
        """The diaries that the key opens whole, each with those inherited before it."""
        if self.code.kind == "week":
            abort(404)
        lines = load.lines_of_keepers(self.work, self.player)
        return [line for line in lines if self.code.data.get("diary_id") in (None, line[0].id)]

    @cached_property
    def readable(self) -> dict[int, Notebook]:
        return {n.id: n for own, earlier in self.shelf for n in (own, *earlier) if n.inherited != "sealed"}

    def notebook(self, diary_id: int) -> Notebook:
        return self.readable.get(diary_id) or abort(404)

    def page(self, notebook: Notebook, number: int) -> Page:
        return pages.get(self.work, notebook, number) or abort(404)

    def shows(self, notebook: Notebook, number: int) -> None:
        """Once its owner has been shown the open hand, a text may play it, as if its prompt had been sent."""
        diary = notebook.diary
        if self.is_owner and notebook.id == self.player.diary_id and diary.seen < number == diary.page.number:
            self.newly_seen = notebook.id, number

    def url(self, view: str, **values: Any) -> str:
        """The address of one of the reading pages, under this key."""
        if self.is_owner:
            return url_for(f"diary.{view}", **values)
        return url_for(f"read.{view}", handle=g.handle, **values)

    def form_fields(self) -> dict[str, str]:
        """`token` shows that a form came from our page, and `once` tells it from every other."""
        return {"token": _signer().get_signature(self.code.code).decode(), "once": token_hex(8)}

    def render(self, template: str, **values: Any) -> str:
        return render_template(template, visit=self, **values)


def holder(work: Work, key: str, *kinds: str) -> Visit | None:
    """Whoever has this key, even if it has expired."""
    code = codes.find(work, key, *kinds) if key.isalnum() else None
    player = code and work.player(code.player_id or 0)
    return Visit(work, code, player) if code and player else None


@contextmanager
def admitted(*, even_expired: bool = False) -> Iterator[Visit]:
    """The visitor, for as long as a page is being read for them. Anyone else is turned away, as is a foreign form."""
    posted = request.method == "POST"
    if posted:
        g.typed = typed_words()
    key = request.cookies.get(COOKIE, "")
    kinds = ("week", "book") if g.get("handle") else ("diary",)
    with context().read() as work:
        if not (visit := holder(work, key, *kinds)):
            abort(notice("gone" if key else "no_key", 403))
        if visit.code.expired and not even_expired:
            abort(notice("expired", 410, expired=visit, action=visit.url("renew")))
        if posted and not _signer().verify_signature(visit.code.code, request.form.get("token", "")):
            abort(notice("stale_form", 403))
        yield visit
    if visit.newly_seen:
        try:
            context().write(partial(_note_seen, visit.player.id, *visit.newly_seen))
        except Unavailable as error:
            log.warning("a hand was shown on the web without that being recorded: %s", error)


def _note_seen(player_id: int, diary_id: int, number: int, work: Work) -> None:
    if (player := work.player(player_id)) and (notebook := work.notebook(player, diary_id)):
        dating.note_seen(notebook, number)
