"""`darkdiaries serve`: the one process."""

import logging
import signal
import sys
from contextlib import ExitStack

from waitress.server import create_server

from service import links
from service.core import Core, whereabouts
from service.intake import Intake
from service.interpreter import settle_in
from service.practice import Practice
from service.runtime import Runtime
from service.settings import Settings, SettingsError, variable
from service.web import app, health, hooks

log = logging.getLogger(__name__)


def serve(settings: Settings) -> None:
    with ExitStack() as stack:
        room = Practice(settings) if settings.practice else None
        core = room.core if room else Core(settings)
        stack.callback(core.close)
        intake = room.intake if room else Intake(core)
        site = app.create(core, intake, room)
        site.register_blueprint(health.blueprint(core))
        try:
            server = create_server(
                site, host=settings.host, port=settings.port, threads=8, max_request_body_size=hooks.POSTED_BYTES
            )
        except (OSError, ValueError) as error:
            raise SettingsError(
                f"{variable('host')} and {variable('port')}: cannot listen on {settings.host}:{settings.port}: "
                f"{getattr(error, 'strerror', None) or 'no such address'}."
            ) from None
        signal.signal(signal.SIGTERM, _stop)
        if room:
            log.info("The practice room is open at %s/ (Ctrl-C closes it).", links.base(settings))
        else:
            runtime = Runtime(core, intake)
            stack.callback(runtime.stop)
            runtime.start()
            log.info("Serving on %s:%d, from %s.", settings.host, settings.port, whereabouts(settings))
        settle_in()
        server.run()
        # A caller who is refused tries again or elsewhere. One who is kept waiting for us does not.
        server.close()
        log.info("Finishing what is in flight.")
    log.info("Stopped.")


def _stop(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    sys.exit()
