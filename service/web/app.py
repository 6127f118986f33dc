"""The web application."""

import logging
from collections.abc import Iterable
from importlib.resources import files
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask, Response, request
from jinja2 import StrictUndefined
from markupsafe import Markup
from werkzeug.exceptions import HTTPException
from werkzeug.routing import IntegerConverter

from service import errors, limits
from service.channels.channel import Channel
from service.channels.registry import configured, is_practice, with_providers
from service.conversation.commands import joining
from service.errors import Unavailable
from service.inbox.receive import Receiver
from service.players import links
from service.practice import Practice
from service.store.context import Context
from service.web import editing, front, link_entry, practice, preferences, reading, today, webhooks
from service.web.session import notice
from templates import markup, wording
from templates.book import wording as book_wording

log = logging.getLogger(__name__)

_FORM_BYTES = 2_000_000
"""A full page of emoji, URL-encoded, is 1.2 MB."""
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class _Id(IntegerConverter):
    regex = "[0-9]{1,9}"
    """No more than an integer column holds."""


def create(context: Context, receiver: Receiver, room: Practice | None = None) -> Flask:
    templates = files("templates")
    app = Flask(__name__, template_folder=str(templates / "web"), static_folder=str(templates / "static"))
    app.extensions["context"] = context
    app.config.update(MAX_CONTENT_LENGTH=_FORM_BYTES, MAX_FORM_MEMORY_SIZE=_FORM_BYTES)
    app.url_map.converters["id"] = _Id
    # These would redirect to the address that the proxy called, which is not the public one.
    app.url_map.strict_slashes = app.url_map.merge_slashes = False
    if prefix := urlsplit(links.base(context.settings) or "").path:
        app.wsgi_app = _mounted(app.wsgi_app, prefix)  # type: ignore[assignment, method-assign]

    app.jinja_options = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.globals.update(words=book_wording, phrase=wording.phrase, settings=context.settings)
    app.jinja_env.globals.update(
        is_practice=is_practice(context.settings), open_signup=joining.is_open(context.settings)
    )
    app.jinja_env.globals.update(channels=configured(context.settings) or with_providers(), limits=limits)
    app.jinja_env.filters.update(
        listing=wording.listing,
        channel_words=_channel_words,
        paragraphs=markup.paragraphs,
        counted=wording.counted,
        say=wording.say,
        markdown=lambda text: Markup(markup.to_html(text)),
    )

    app.register_blueprint(practice.blueprint(room) if room else webhooks.blueprint(context.settings, receiver))
    app.register_blueprint(front.blueprint("/about" if room else "/"))
    app.register_blueprint(link_entry.blueprint(context))
    app.register_blueprint(reading.blueprint, name="diary", url_prefix="/diary")
    app.register_blueprint(reading.blueprint, name="read", url_prefix="/read/<handle>")
    for own in (today, editing, preferences):
        app.register_blueprint(own.blueprint)
    app.after_request(_guard)
    app.register_error_handler(Exception, _failed)
    return app


def _channel_words(channels: Iterable[Channel], word: str) -> list[str]:
    return [wording.phrase(f"channel.{channel.key}.{word}") for channel in channels]


def _mounted(application: WSGIApplication, prefix: str) -> WSGIApplication:
    """The proxy takes the public URL's path off each request, and our links must put it back."""

    def mounted(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        environ["SCRIPT_NAME"] = prefix
        return application(environ, start_response)

    return mounted


def _guard(response: Response) -> Response:
    if request.blueprint not in ("hooks", "practice"):
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
    return response


def _failed(error: Exception) -> Response:
    """Flask's own report would log the path, which may hold a key, and the message, which may quote a story."""
    if isinstance(error, HTTPException):
        status = error.code or 500
        page = notice({404: "missing", 413: "too_large"}.get(status, "bad_request"), status)
        page.headers.extend((name, value) for name, value in error.get_headers() if name == "Allow")
        return page
    if isinstance(error, Unavailable):
        return notice("unavailable", 503)
    log.error("a request for %s failed: %s", request.endpoint, errors.describe(error))
    return notice("fault", 500)
