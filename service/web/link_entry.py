"""Where the links in messages lead."""

import re
import threading
from collections import Counter
from hashlib import sha256

from flask import Blueprint, Response, abort, request, url_for

from service.players import consent, links
from service.store import outbox
from service.store.context import Context
from service.store.counters import DAY
from service.store.work import Work
from service.web.session import COOKIE, EXPIRED_COOKIE, admitted, holder, notice

MISSES_A_MINUTE = 30
_COOKIE_DAYS = 90
"""Longer than any key lasts, so that a bookmark can still ask for a new link."""
_AROUND_A_KEY = re.compile(r"^\W+|\W+$")


class _Misses:
    """Wrong keys this minute, by caller. Kept in memory, because a GET writes nothing."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._minute = 0
        self._counts: Counter[str | None] = Counter()

    def count(self, caller: str | None, now: float) -> int:
        with self._lock:
            if self._minute != (minute := int(now // 60)):
                self._minute = minute
                self._counts = Counter()
            self._counts[caller] += 1
            return self._counts[caller]


def blueprint(context: Context) -> Blueprint:
    routes = Blueprint("link_entry", __name__)
    misses = _Misses()
    unsubscribing = links.Unsubscribing(context.settings, context.secret)
    secure = (links.base(context.settings) or "").startswith("https:")

    def missed() -> Response:
        # Only a wrong key is ever limited: behind a proxy, a guesser and the players all call from one address.
        too_many = misses.count(request.remote_addr, context.clock()) > MISSES_A_MINUTE
        return notice("guessing", 429) if too_many else notice("gone", 404)

    def set_cookie(response: Response, name: str, key: str, home: str) -> None:
        """For the pages beside `home`. An empty key removes it."""
        seconds = _COOKIE_DAYS * DAY if key else 0
        folder = home.rpartition("/")[0]
        response.set_cookie(name, key, seconds, path=folder, secure=secure, httponly=True, samesite="Lax")

    def enter(typed: str, *kinds: str) -> Response:
        """Move a key from the address bar to a cookie. Each reading link has its own path, so several can be open."""
        key = _AROUND_A_KEY.sub("", typed[:100]).lower()
        with context.read() as work:
            if not (visit := holder(work, key, *kinds)):
                return missed()
        if visit.is_owner:
            home = url_for("today.show")
        else:
            home = url_for("read.contents", handle=sha256(key.encode()).hexdigest()[:12])
        response = Response(status=303, headers={"Location": home})
        # An old link, opened by mistake, must not end the session of a newer one.
        set_cookie(response, EXPIRED_COOKIE if visit.code.expired else COOKIE, key, home)
        return response

    @routes.get("/open/<key>")
    def open_diary(key: str) -> Response:
        return enter(key, "diary")

    @routes.get("/r/<key>")
    def open_reading(key: str) -> Response:
        return enter(key, "week", "book")

    @routes.post("/diary/close")
    def close() -> Response:
        with admitted():
            response = notice("closed")
        for name in (COOKIE, EXPIRED_COOKIE):
            set_cookie(response, name, "", url_for("today.show"))
        return response

    @routes.route("/stop/<key>", methods=["GET", "POST"])
    def stop(key: str) -> Response:
        """A mail provider posts here with no cookie and follows no redirect, so the key is all the proof there is."""
        if (outbox_id := unsubscribing.outbox_id(key)) is None:
            abort(missed())
        if request.method != "POST":
            return notice("stop")
        context.write(lambda work: _stop(work, outbox_id))
        return notice("stopped")

    return routes


def _stop(work: Work, outbox_id: int) -> None:
    entry = outbox.get(work, outbox_id)
    if entry and (player := work.player_at(entry.to)) and (contact := player.contact(entry.to)):
        consent.stop(work, player, contact)
