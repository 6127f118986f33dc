"""The Twilio SDK's clients, with time-outs, our base URL and no phone numbers in logs."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import aiohttp
import requests
from twilio.base.exceptions import TwilioException
from twilio.http.async_http_client import AsyncTwilioHttpClient
from twilio.http.http_client import TwilioHttpClient
from twilio.http.response import Response
from twilio.rest import Client
from yarl import URL

from service.channels.base import Fate, Outcome
from service.channels.errors import ProviderError
from service.channels.sms import codes
from service.settings import Settings

FAILURES = (TwilioException, aiohttp.ClientError, OSError, ValueError)
"""All that a call can raise. A ValueError is an answer that was not JSON."""


class _Unlogged:
    """The SDK logs phone numbers at INFO, and formats every header even when nobody listens."""

    def log_request(self, kwargs: Any) -> None:
        pass

    def log_response(self, status_code: int, response: Any) -> None:
        pass


class _Http(_Unlogged, TwilioHttpClient):  # type: ignore[misc]
    pass


class _AsyncHttp(_Unlogged, AsyncTwilioHttpClient):  # type: ignore[misc]
    async def request(self, method: str, url: str, data: Any = None, **options: Any) -> Response:
        """aiohttp encodes a form in Python, which is a quarter of the cost of a text. Its URL library does it in C."""
        form = URL.build(query=data).raw_query_string.encode() if data else None
        return await super().request(method, url, data=form, **options)


def base_url(settings: Settings) -> str:
    return settings.twilio_url or "https://api.twilio.com"


def uses_service(settings: Settings) -> bool:
    """Whether texts go from a Messaging Service, which chooses among its numbers."""
    return str(settings.sms_from).startswith("MG")


def _client(settings: Settings, http: Any) -> Client:
    client = Client(settings.twilio_account_sid, settings.twilio_auth_token, http_client=http)
    if settings.twilio_url:
        # TWILIO_EDGE and TWILIO_REGION would be spliced into this host's name.
        client.edge = client.region = None
        client.api.base_url = settings.twilio_url
    return client


@contextmanager
def connect(settings: Settings) -> Iterator[Client]:
    """A blocking client, for one thread only. A call that fails inside the block raises `ProviderError`."""
    http = _Http(timeout=settings.provider_timeout)
    try:
        with http.session:
            yield _client(settings, http)
    except FAILURES as error:
        outcome = explain(error)
        raise ProviderError(outcome.reason, outcome.fate) from None


def connect_async(settings: Settings) -> Client:
    """A client for the running loop. The SDK ignores its own time-out here, so the caller must set one."""
    url = base_url(settings)
    # With a pooled session nothing is awaited between the SDK's storing a response and returning it,
    # so concurrent calls cannot get each other's.
    http = _AsyncHttp(pool_connections=False)
    http.session = aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=settings.connections),
        cookie_jar=aiohttp.DummyCookieJar(),
        headers={
            "Authorization": aiohttp.encode_basic_auth(
                str(settings.twilio_account_sid), str(settings.twilio_auth_token)
            )
        },
        proxy=requests.utils.select_proxy(url, requests.utils.get_environ_proxies(url)),
    )
    client = _client(settings, http)
    # The session signs in. The SDK would encode the password anew for each call, in a way that aiohttp deprecates.
    client.password = None
    return client


def explain(error: Exception) -> Outcome:
    """What one of `FAILURES` means."""
    if isinstance(error, TwilioException):
        # A failed listing is a bare TwilioException that holds the response.
        answers = [part.status_code for part in error.args if isinstance(part, Response)]
        return codes.of_refusal(answers[0] if answers else getattr(error, "status", 500), getattr(error, "code", None))
    check = "Check the network, and DARKDIARIES_TWILIO_URL if it is set."
    if isinstance(error, aiohttp.ClientConnectorError | requests.ConnectionError):
        return Outcome(Fate.LATER, f"Twilio cannot be reached. {check}")
    return Outcome(Fate.UNKNOWN, f"Twilio's answer was late, cut off or unreadable. {check}")
