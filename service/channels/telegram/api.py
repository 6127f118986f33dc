"""The Bot API's client, and what its failures mean.

The token is in every URL, so no error's own text is ever passed on.
"""

import os
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from datetime import timedelta
from typing import Any

import aiohttp
import requests
from telegram import Bot, error
from telegram.request import BaseRequest, RequestData

from service.channels import timeouts
from service.channels.base import Fate, Outcome
from service.channels.errors import ProviderError
from service.settings import Settings, variable

# The library's switch for giving waits as timedeltas. Without it, reading one is deprecated.
os.environ["PTB_TIMEDELTA"] = "true"

_TELEGRAM = "https://api.telegram.org"
_TOO_LARGE = 413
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
        proxy = requests.utils.select_proxy(url, requests.utils.get_environ_proxies(url))
        self._session = aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0), proxy=proxy)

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
        form = aiohttp.FormData(request_data.json_parameters if request_data else {}, quote_fields=False)
        seconds = read_timeout if isinstance(read_timeout, int | float) else self._timeout
        for field, (name, content, media_type) in request_data.multipart_data.items() if request_data else ():
            form.add_field(field, content, filename=name, content_type=media_type)
            seconds = timeouts.UPLOAD * self._timeout
        timeout = aiohttp.ClientTimeout(total=seconds, sock_connect=self._timeout / 2)
        body = form if request_data else None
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
