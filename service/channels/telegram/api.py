"""The Bot API's client, and what its failures mean.

The token is in every URL, so no error's own text is ever passed on.
"""

import json
import os
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from datetime import timedelta
from typing import Any

import aiohttp
import urllib3
from telegram import Bot, error
from telegram.request import BaseRequest, RequestData

from service.channels import http, timeouts
from service.channels.base import Fate, Outcome
from service.channels.errors import ProviderError
from service.settings import Settings, variable

# The library's switch for giving waits as timedeltas. Without it, reading one is deprecated.
os.environ["PTB_TIMEDELTA"] = "true"

_TELEGRAM = "https://api.telegram.org"
_TOO_LARGE = 413
_SMALL_UPLOAD = 500_000
"""Bytes that are quicker to copy into one body than to send part by part."""
TOKEN = variable("telegram_token")
WEBHOOK_IS_SET = (
    f"The bot in {TOKEN} has a webhook, so Telegram gives its messages to that. "
    "Remove it with the Bot API's deleteWebhook, or make another bot."
)
POLLED_ELSEWHERE = (
    f"Another program is reading the messages of the bot in {TOKEN}. Stop it, or /revoke the token at @BotFather."
)


class _NotConnected(error.NetworkError):
    """Nothing was sent."""


class _TooLarge(error.NetworkError):
    pass


class _Transport(BaseRequest):
    """The library's requests over aiohttp, which can say whether a failed one had begun."""

    def __init__(self, settings: Settings, url: str) -> None:
        self._timeout = settings.provider_timeout
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0), cookie_jar=aiohttp.DummyCookieJar(), proxy=http.proxy_for(url)
        )

    @property
    def read_timeout(self) -> float:
        return self._timeout

    async def initialize(self) -> None:
        """It connects when it is first used."""

    async def shutdown(self) -> None:
        await self._session.close()

    async def do_request(
        self,
        url: str,
        method: str,
        request_data: RequestData | None = None,
        read_timeout: Any = None,
        write_timeout: Any = None,
        connect_timeout: Any = None,
        pool_timeout: Any = None,
    ) -> tuple[int, bytes]:
        seconds = read_timeout if isinstance(read_timeout, int | float) else self._timeout
        if request_data and request_data.contains_files:
            seconds = timeouts.UPLOAD * self._timeout
        timeout = aiohttp.ClientTimeout(total=seconds, sock_connect=self._timeout / 2)
        body = _body(request_data) if request_data else None
        try:
            async with self._session.request(
                method, url, data=body, timeout=timeout, allow_redirects=False
            ) as response:
                if response.status == _TOO_LARGE:
                    raise _TooLarge("too large")
                return response.status, await response.read()
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError) as failure:
            raise _NotConnected(type(failure).__name__) from None
        except (aiohttp.ClientError, TimeoutError) as failure:
            raise error.NetworkError(type(failure).__name__) from None


def _body(request: RequestData) -> aiohttp.BytesPayload | aiohttp.FormData:
    # Each of a request's `json_parameters` is encoded twice.
    fields = {
        name: value if isinstance(value, str) else json.dumps(value) for name, value in request.parameters.items()
    }
    if not request.contains_files:
        return aiohttp.BytesPayload(http.form(fields), content_type=http.FORM)
    files: dict[str, Any] = request.multipart_data
    if sum(len(content) for _, content, _ in files.values()) <= _SMALL_UPLOAD:
        whole, content_type = urllib3.encode_multipart_formdata(fields | files)
        return aiohttp.BytesPayload(whole, content_type=content_type)
    form = aiohttp.FormData(fields, quote_fields=False)
    for field, (name, content, media_type) in files.items():
        form.add_field(field, content, filename=name, content_type=media_type)
    return form


def connect(settings: Settings) -> Bot:
    """Call it on the loop that will use it, and end with `bot.request.shutdown()`."""
    url = settings.telegram_url or _TELEGRAM
    transport = _Transport(settings, url)
    token = settings.telegram_token or ""
    return Bot(token, f"{url}/bot", f"{url}/file/bot", request=transport, get_updates_request=transport)


@asynccontextmanager
async def connected(settings: Settings) -> AsyncIterator[Bot]:
    """Raises `ProviderError`."""
    bot = connect(settings)
    try:
        with plainly():
            yield bot
    finally:
        await bot.request.shutdown()


@contextmanager
def plainly() -> Iterator[None]:
    """Turns the library's failures into `ProviderError`."""
    try:
        yield
    except error.TelegramError as failure:
        outcome = explain(failure)
        raise ProviderError(outcome.reason, outcome.fate, outcome.retry_after) from None


def explain(failure: error.TelegramError) -> Outcome:
    said = failure.message.lower()
    match failure:
        case error.RetryAfter(retry_after=timedelta() as wait):
            return Outcome(Fate.LATER, "Telegram asks us to slow down.", retry_after=wait.total_seconds())
        case error.InvalidToken():
            return Outcome(Fate.OUR_FAULT, f"Telegram does not accept {TOKEN}. Copy it again from @BotFather.")
        case error.Conflict():
            return Outcome(Fate.OUR_FAULT, WEBHOOK_IS_SET if "webhook" in said else POLLED_ELSEWHERE)
        case error.Forbidden() if "blocked by the user" in said:
            return Outcome(Fate.OPTED_OUT, "They have blocked the bot.")
        case error.Forbidden() if said.startswith("forbidden:"):
            return Outcome(Fate.DEAD, "The account is deleted, or the bot may not write to it.")
        case error.Forbidden():
            return Outcome(Fate.OUR_FAULT, "Something between us and Telegram, such as a proxy, forbids the call.")
        case error.BadRequest() if "chat not found" in said:
            return Outcome(Fate.SUSPECT, f"The bot in {TOKEN} has no chat with them.")
        case _TooLarge():
            return Outcome(Fate.TOO_LARGE, "It is too large for Telegram.")
        case error.BadRequest() | error.ChatMigrated():
            return Outcome(Fate.REFUSED, "Telegram refused it as a bad request.")
        case _NotConnected():
            remedy = f"Check the network, and {variable('telegram_url')} if it is set."
            return Outcome(Fate.LATER, f"Telegram cannot be reached ({failure.message}). {remedy}")
        case _:
            return Outcome(Fate.UNKNOWN, "Telegram failed, or did not answer in time.")
