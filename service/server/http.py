"""The web server."""

from typing import Any

from flask import Flask
from waitress.channel import HTTPChannel
from waitress.server import BaseWSGIServer, MultiSocketServer, create_server

from service import limits
from service.settings import Settings

_SHORT_ANSWER = 16_000


class _Connection(HTTPChannel):
    def writable(self) -> bool:
        """A request's own thread sends a short answer. Offering to help, the main loop would spin until it had gone."""
        if self.requests and self.total_outbufs_len < _SHORT_ANSWER:
            return self.will_close or self.close_when_flushed
        return super().writable()


def listen(site: Flask, settings: Settings, *, shows_proxies: bool) -> BaseWSGIServer | MultiSocketServer:
    """Raises `OSError` or `ValueError`."""
    sockets: dict[int, Any] = {}
    server = create_server(
        site,
        map=sockets,
        host=settings.host,
        port=settings.port,
        threads=8,
        max_request_body_size=limits.POSTED_BYTES,
        # select() fails once any file descriptor in the process is past 1,023.
        asyncore_use_poll=True,
        clear_untrusted_proxy_headers=not shows_proxies,
    )
    for listener in sockets.values():
        if isinstance(listener, BaseWSGIServer):
            listener.channel_class = _Connection
    return server
