"""The Twilio SDK on HTTP clients of our own, which have time-outs, take another base URL and log no phone number."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import aiohttp
import requests
from twilio.base.exceptions import TwilioException
from twilio.http import AsyncHttpClient, HttpClient
from twilio.http.response import Response
from twilio.rest import Client

from service.channels import http
from service.channels.base import Fate, Outcome
from service.channels.errors import ProviderError
from service.channels.sms import codes
from service.settings import Settings

log = logging.getLogger(__name__)

FAILURES = (TwilioException, aiohttp.ClientError, OSError, ValueError)
"""All that a call can raise. A ValueError is an answer that was not JSON."""
_ORIGIN = re.compile(r"https?://[^/]+")


def base_url(settings: Settings) -> str:
    return settings.twilio_url or "https://api.twilio.com"


def uses_service(settings: Settings) -> bool:
    """Whether texts go from a Messaging Service, which chooses among its numbers."""
    return str(settings.sms_from).startswith("MG")


def _target(settings: Settings, url: str) -> str:
    if not settings.twilio_url or url.startswith(settings.twilio_url + "/"):
        return url
    return settings.twilio_url + _ORIGIN.sub("", url, count=1)


class _Http(HttpClient):  # type: ignore[misc]
    def __init__(self, settings: Settings, session: requests.Session) -> None:
        super().__init__(log, is_async=False)
        self._settings = settings
        self._session = session

    def request(self, method: str, uri: str, **options: Any) -> Response:
        options["timeout"] = self._settings.provider_timeout
        answer = self._session.request(method, _target(self._settings, uri), **options)
        return Response(answer.status_code, answer.text, answer.headers)


def session(settings: Settings) -> aiohttp.ClientSession:
    """Signed in, for the running loop."""
    credentials = aiohttp.encode_basic_auth(str(settings.twilio_account_sid), str(settings.twilio_auth_token))
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=settings.connections),
        cookie_jar=aiohttp.DummyCookieJar(),
        headers={"Authorization": credentials},
        proxy=http.proxy_for(base_url(settings)),
    )


class _AsyncHttp(AsyncHttpClient):  # type: ignore[misc]
    def __init__(self, settings: Settings) -> None:
        super().__init__(log, is_async=True)
        self._settings = settings
        self._session = session(settings)

    async def request(
        self, method: str, uri: str, params: Any = None, data: Any = None, headers: Any = None, **_: Any
    ) -> Response:
        form = http.form(data) if data else None
        url = _target(self._settings, uri)
        answer = await self._session.request(
            method, url, params=params, data=form, headers=headers, allow_redirects=False
        )
        return Response(answer.status, await answer.text(), answer.headers)

    async def close(self) -> None:
        await self._session.close()


def _client(settings: Settings, http_client: HttpClient) -> Client:
    return Client(settings.twilio_account_sid, settings.twilio_auth_token, http_client=http_client)


@contextmanager
def connect(settings: Settings) -> Iterator[Client]:
    """A blocking client, for one thread only. A call that fails inside the block raises `ProviderError`."""
    try:
        with requests.Session() as session:
            yield _client(settings, _Http(settings, session))
    except FAILURES as error:
        outcome = explain(error)
        raise ProviderError(outcome.reason, outcome.fate) from None


def connect_async(settings: Settings) -> Client:
    """A client for the running loop. The caller sets the time-out, and closes its `http_client`."""
    return _client(settings, _AsyncHttp(settings))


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
