"""Where the links in messages lead."""

import re
import threading
from collections import Counter
from hashlib import sha256

from flask import Blueprint, Response, abort, request, url_for

from service.channels.base import Address
from service.players import consent, links
from service.store import outbox
from service.store.context import Context
from service.store.counters import DAY
from service.store.records import Contact, Player
from service.store.work import Work
from service.web import renewal
from service.web.session import COOKIE, holder, notice, see_notice, see_other

MISSES_A_MINUTE = 30
_COOKIE_DAYS = 90
"""Longer than any key lasts, so that a bookmark can still ask for a new link."""
_OPENED = "opened-"
"""A reading link's cookie is sent only to its own pages, so one with this prefix tells `close` where to find it."""
_OPENED_NAME = re.compile(_OPENED + "([0-9a-f]{12})")
_OUTCOMES = ("closed", "erased", "links_ended", *renewal.OUTCOMES)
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

    def set_cookie(response: Response, name: str, value: str, path: str) -> None:
        """An empty value removes it."""
        seconds = _COOKIE_DAYS * DAY if value else 0
        response.set_cookie(name, value, seconds, path=path, secure=secure, httponly=True, samesite="Lax")

    def enter(typed: str, *kinds: str) -> Response:
        """Move a key from the address bar to a cookie. Each reading link has its own path, so several can be open."""
        key = _AROUND_A_KEY.sub("", typed[:100]).lower()
        with context.read() as work:
            if not (visit := holder(work, key, *kinds)):
                return missed()
        if request.method == "POST":
            return renewal.send_another(key)
        if visit.code.expired:
            # The key stays out of the cookie, which may hold a newer one, or another player's.
            return notice("expired", 410, expired=visit, action=request.script_root + request.path)
        if visit.is_owner:
            response = see_other(url_for("today.show"))
            set_cookie(response, COOKIE, key, f"{request.script_root}/diary")
            return response
        handle = sha256(key.encode()).hexdigest()[:12]
        response = see_other(url_for("read.contents", handle=handle))
        set_cookie(response, COOKIE, key, f"{request.script_root}/read/{handle}")
        set_cookie(response, _OPENED + handle, "1", url_for("link_entry.close"))
        return response

    @routes.route("/open/<key>", methods=["GET", "POST"])
    def open_diary(key: str) -> Response:
        return enter(key, "diary")

    @routes.route("/r/<key>", methods=["GET", "POST"])
    def open_reading(key: str) -> Response:
        return enter(key, "week", "book")

    @routes.post("/close")
    def close() -> Response:
        """Forget every link that this browser has opened. It needs no key, so that a second click finds it closed."""
        if request.headers.get("Sec-Fetch-Site") == "cross-site":
            abort(403)
        response = see_notice("closed")
        set_cookie(response, COOKIE, "", f"{request.script_root}/diary")
        for name in request.cookies:
            if opened := _OPENED_NAME.fullmatch(name):
                set_cookie(response, COOKIE, "", f"{request.script_root}/read/{opened[1]}")
                set_cookie(response, name, "", url_for("link_entry.close"))
        return response

    @routes.get("/done/<kind>")
    def done(kind: str) -> Response:
        """Where a form leads when there is no diary page to show its answer on."""
        return notice(kind) if kind in _OUTCOMES else abort(404)

    @routes.route("/stop/<key>", methods=["GET", "POST"])
    def stop(key: str) -> Response:
        """A mail provider posts here with no cookie and follows no redirect, so the key is all the proof there is."""
        if (named := unsubscribing.named_by(key.rstrip(".,)>"))) is None:
            abort(missed())
        if request.method == "POST":
            context.write(lambda work: _stop(work, named))
            if "button" in request.form:
                return see_other(request.script_root + request.path)
        with context.read() as work:
            found = _subscriber(work, named)
        if not found:
            return notice("no_diary" if isinstance(named, Address) else "old_mail")
        return notice("stopped" if found[1].stopped else "stop")

    return routes


def _subscriber(work: Work, named: Address | int) -> tuple[Player, Contact] | None:
    at = named if isinstance(named, Address) else (entry := outbox.get(work, named)) and entry.to
    if at and (player := work.player_at(at)) and (contact := player.contact(at)):
        return player, contact
    return None


def _stop(work: Work, named: Address | int) -> None:
    if found := _subscriber(work, named):
        consent.stop(work, *found)
