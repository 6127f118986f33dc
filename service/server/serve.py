"""`darkdiaries serve`: the one process."""

import logging
import signal
import sys
from contextlib import ExitStack

from flask import abort, request

from service.channels.registry import is_practice
from service.inbox.receive import Receiver
from service.players import links
from service.practice import Practice
from service.server import http
from service.server.background import Background
from service.server.gc_tuning import freeze_startup_objects
from service.settings import Settings, SettingsError, is_loopback, variable
from service.store import locations
from service.store.context import Context, database_location
from service.web import app, health

log = logging.getLogger(__name__)

_SET_BY_PROXIES = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP", "Via")


def serve(settings: Settings) -> None:
    if is_practice(settings) and not is_loopback(settings.host):
        raise SettingsError(
            f"{variable('host')}: the practice room has no sign-in, and listens on loopback only. "
            "Use 127.0.0.1, or set up a channel with `darkdiaries init`."
        )
    with ExitStack() as stack:
        room = Practice(settings) if is_practice(settings) else None
        context = room.context if room else Context(settings)
        stack.callback(context.close)
        receiver = room.receiver if room else Receiver(context)
        site = app.create(context, receiver, room)
        site.register_blueprint(health.blueprint(context))
        if room:
            site.before_request(_refuse_proxies)
        try:
            server = http.listen(site, settings, shows_proxies=bool(room))
        except (OSError, ValueError) as error:
            raise SettingsError(
                f"{variable('host')} and {variable('port')}: cannot listen on {settings.host}:{settings.port}: "
                f"{getattr(error, 'strerror', None) or 'no such address'}."
            ) from None
        signal.signal(signal.SIGTERM, _stop)
        if room:
            log.info("The practice room is open at %s/ (Ctrl-C closes it).", links.base(settings))
        else:
            locations.note_database(settings, database_location(settings))
            background = Background(context, receiver)
            stack.callback(background.stop)
            background.start()
            log.info("Serving on %s:%d, from %s.", settings.host, settings.port, database_location(settings))
        freeze_startup_objects()
        server.run()
        # A caller who is refused tries again or elsewhere. One who is kept waiting for us does not.
        server.close()
        log.info("Finishing what is in flight.")
    log.info("Stopped.")


def _refuse_proxies() -> None:
    """A proxy that still points at this port would make the room public, and show a monitor a healthy service."""
    # nginx may add no header at all, but then it speaks HTTP/1.0, as no browser does.
    if request.environ["SERVER_PROTOCOL"] == "HTTP/1.0" or any(name in request.headers for name in _SET_BY_PROXIES):
        abort(403)


def _stop(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    sys.exit()
