"""Whether the public address leads here."""

import logging
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import requests
from flask import Flask
from werkzeug.serving import make_server, select_address_family

from service.channels import registry
from service.channels.errors import ProviderError
from service.channels.findings import Check, Finding, fail, note, ok
from service.inbox.receive import Receiver
from service.settings import Settings, is_loopback
from service.store.context import Context
from service.web import health, webhooks

log = logging.getLogger(__name__)

_HERE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


@contextmanager
def standing_in(context: Context) -> Iterator[bool]:
    """Answer webhooks in place of `serve`, unless its port is taken. What arrives is stored as usual."""
    host = context.settings.host
    port = context.settings.port
    try:
        listening = socket.create_server((host, port), family=select_address_family(host, port))
    except OSError:
        yield False
        return
    site = Flask(__name__)
    site.register_blueprint(webhooks.blueprint(context.settings, Receiver(context)))
    site.register_blueprint(health.blueprint(context))
    with listening:
        server = make_server(host, port, site, threaded=True, fd=listening.fileno())
        thread = threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True)
        thread.start()
        try:
            yield True
        finally:
            server.shutdown()
            thread.join()


def checks(context: Context, serving: bool) -> Iterator[Check]:
    yield "Port", partial(_port, context, serving)
    yield "Public URL", partial(_public_url, context)


def _port(context: Context, serving: bool) -> Finding:
    settings = context.settings
    place = f"{settings.host}:{settings.port}"
    host = _HERE.get(settings.host, settings.host)
    if not serving:
        return ok(f"{place} is free for `darkdiaries serve`.")
    with requests.Session() as direct:
        direct.trust_env = False
        url = f"http://{f'[{host}]' if ':' in host else host}:{settings.port}/healthz"
        try:
            if direct.get(url, timeout=settings.provider_timeout).headers.get(health.MARK) == health.mark(context):
                return ok(f"`darkdiaries serve` answers on {place}.")
        except requests.RequestException as error:
            log.warning("%s did not answer: %s", url, error)
    return fail(
        f"DARKDIARIES_HOST and DARKDIARIES_PORT: {place} cannot be listened on, and this service does not answer "
        "there. Stop what holds it, such as the practice room, or choose another."
    )


def _public_url(context: Context) -> Finding:
    settings = context.settings
    if not (url := settings.public_url):
        return note("DARKDIARIES_PUBLIC_URL is not set, so mail carries no links and there is no web diary.")
    answer = _call(settings, "GET", "/healthz")
    if answer.is_redirect:
        return fail(f"DARKDIARIES_PUBLIC_URL: {url} redirects. Give the address that it leads to, with https://.")
    if answer.headers.get(health.MARK) != health.mark(context):
        return fail(
            f"DARKDIARIES_PUBLIC_URL: something else answers at {url} (HTTP {answer.status_code}). "
            f"Have your proxy or tunnel pass it on to {settings.host}:{settings.port}."
        )
    for channel in registry.configured(settings):
        if failure := channel.check_routes(settings, partial(_post, settings)):
            return failure
    if is_loopback(urlsplit(url).hostname or ""):
        return note(f"{url} leads here, but from this machine only. Players and Twilio cannot reach it.")
    if url.startswith("http:"):
        return note(f"{url} leads here, but diaries would travel unencrypted. Use https://.")
    return ok(f"{url} leads to this service.")


def _post(settings: Settings, path: str, fields: dict[str, str], headers: dict[str, str]) -> int:
    return _call(settings, "POST", path, data=fields, headers=headers).status_code


def _call(settings: Settings, method: str, path: str, **more: Any) -> requests.Response:
    url = settings.public_url
    try:
        return requests.request(
            method, f"{url}{path}", timeout=settings.provider_timeout, allow_redirects=False, **more
        )
    except requests.exceptions.SSLError:
        remedy = "has no certificate that can be trusted. Check your proxy's TLS"
    except requests.RequestException:
        remedy = "cannot be reached from here. Check its DNS record, the firewall, and that your proxy or tunnel runs"
    raise ProviderError(f"DARKDIARIES_PUBLIC_URL: {url} {remedy}.")
