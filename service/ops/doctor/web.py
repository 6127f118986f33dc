"""Whether the public address leads here."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import requests
from flask import Flask
from twilio.request_validator import SIGNATURE_HEADER, RequestValidator
from werkzeug.serving import make_server, select_address_family

from service.channels.errors import ProviderError
from service.core import Core
from service.intake import Intake
from service.ops.doctor.finding import Checks, Finding, fail, note, ok
from service.settings import Settings, is_loopback
from service.web import health, hooks

_HERE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


@contextmanager
def standing_in(core: Core) -> Iterator[bool]:
    """Answer webhooks in place of `serve`, unless its port is taken. What arrives is stored as usual."""
    host, port = core.settings.host, core.settings.port
    try:
        listening = socket.create_server((host, port), family=select_address_family(host, port))
    except OSError:
        yield False
        return
    site = Flask(__name__)
    site.register_blueprint(hooks.blueprint(core.settings, Intake(core)))
    site.register_blueprint(health.blueprint(core))
    with listening:
        server = make_server(host, port, site, threaded=True, fd=listening.fileno())
        thread = threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True)
        thread.start()
        try:
            yield True
        finally:
            server.shutdown()
            thread.join()


def checks(core: Core, serving: bool) -> Checks:
    yield "Port", partial(_port, core, serving)
    yield "Public URL", partial(_public_url, core)


def _port(core: Core, serving: bool) -> Finding:
    settings = core.settings
    place, host = f"{settings.host}:{settings.port}", _HERE.get(settings.host, settings.host)
    if not serving:
        return ok(f"{place} is free for `darkdiaries serve`.")
    with requests.Session() as direct, suppress(requests.RequestException):
        direct.trust_env = False
        url = f"http://{f'[{host}]' if ':' in host else host}:{settings.port}/healthz"
        if direct.get(url, timeout=settings.provider_timeout).headers.get(health.MARK) == health.mark(core):
            return ok(f"`darkdiaries serve` answers on {place}.")
    return fail(
        f"DARKDIARIES_HOST and DARKDIARIES_PORT: {place} cannot be listened on, and this service does not answer "
        "there. Stop what holds it, such as the practice room, or choose another."
    )


def _public_url(core: Core) -> Finding:
    settings = core.settings
    if not (url := settings.public_url):
        return note("DARKDIARIES_PUBLIC_URL is not set, so mail carries no links and there is no web diary.")
    answer = _call(settings, "GET", "/healthz")
    if answer.is_redirect:
        return fail(f"DARKDIARIES_PUBLIC_URL: {url} redirects. Give the address that it leads to, with https://.")
    if answer.headers.get(health.MARK) != health.mark(core):
        return fail(
            f"DARKDIARIES_PUBLIC_URL: something else answers at {url} (HTTP {answer.status_code}). "
            f"Have your proxy or tunnel pass it on to {settings.host}:{settings.port}."
        )
    if settings.twilio_auth_token and (status := _signed_call(settings)) != 204:
        return fail(
            f"DARKDIARIES_PUBLIC_URL: a call signed as Twilio signs was refused (HTTP {status}). If this setting or "
            "TWILIO_AUTH_TOKEN has changed, restart `darkdiaries serve`. Otherwise let /hooks/ through your proxy."
        )
    if is_loopback(urlsplit(url).hostname or ""):
        return note(f"{url} leads here, but from this machine only. Players and Twilio cannot reach it.")
    if url.startswith("http:"):
        return note(f"{url} leads here, but diaries would travel unencrypted. Use https://.")
    return ok(f"{url} leads to this service.")


def _signed_call(settings: Settings) -> int:
    """News of no message, which changes nothing."""
    path, fields = "/hooks/twilio/status", {"MessageSid": "doctor", "MessageStatus": "queued"}
    signature = RequestValidator(settings.twilio_auth_token).compute_signature(f"{settings.public_url}{path}", fields)
    return _call(settings, "POST", path, data=fields, headers={SIGNATURE_HEADER: signature}).status_code


def _call(settings: Settings, method: str, path: str, **more: Any) -> requests.Response:
    url = settings.public_url
    try:
        return requests.request(
            method, f"{url}{path}", timeout=settings.provider_timeout, allow_redirects=False, **more
        )
    except requests.exceptions.SSLError:
        mend = "has no certificate that can be trusted. Check your proxy's TLS"
    except requests.RequestException:
        mend = "cannot be reached from here. Check its DNS record, the firewall, and that your proxy or tunnel runs"
    raise ProviderError(f"DARKDIARIES_PUBLIC_URL: {url} {mend}.")
