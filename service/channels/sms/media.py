"""The pictures that came with a text."""

import asyncio
import logging
import mimetypes
import re

import aiohttp

from service import limits
from service.channels.base import Arrival, File, FilesMissing
from service.channels.sms import api, reading
from service.settings import Settings

log = logging.getLogger(__name__)

_WORTH_ANOTHER_TRY = {404, 408, 429}
"""Twilio may call the webhook some seconds before it has the picture to give."""


def fetch(settings: Settings, arrival: Arrival) -> tuple[File, ...]:
    """Its files, within the size of one mail and one time-out. Raises `FilesMissing` if a later try may get more.

    One that cannot be had is left empty, so that the player is told of it.
    """
    return asyncio.run(_fetch(settings, arrival))


async def _fetch(settings: Settings, arrival: Arrival) -> tuple[File, ...]:
    deadline = asyncio.get_running_loop().time() + settings.provider_timeout
    urls = reading.media_urls(arrival) or await _listed(settings, arrival, deadline)
    files: list[File] = []
    trouble = ""
    # The session drops our password on a redirect to another host, such as Twilio's file store.
    async with api.session(settings) as session:
        for number, url in enumerate(urls, 1):
            room = limits.MAIL_BYTES - sum(len(file.data) for file in files)
            file = None
            try:
                async with asyncio.timeout_at(deadline):
                    file = await _download(session, url, number, room) if _is_twilios(settings, url) else None
            except aiohttp.TooManyRedirects:
                log.warning("a picture's address at Twilio leads nowhere")
            except (aiohttp.ClientError, TimeoutError) as error:
                trouble = f"A picture could not be fetched from Twilio ({type(error).__name__})."
            files.append(file or _empty(number))
    if trouble:
        raise FilesMissing(trouble, tuple(files))
    return tuple(files)


def _empty(number: int) -> File:
    return File(f"mms-{number}", "application/octet-stream", b"")


async def _listed(settings: Settings, arrival: Arrival, deadline: float) -> list[str]:
    """A text that did not come by webhook has only a count of its files."""
    if not reading.has_media(arrival):
        return []
    client = api.connect_async(settings)
    try:
        async with asyncio.timeout_at(deadline):
            files = await client.messages(arrival.key).media.list_async(limit=20)
    except api.FAILURES as error:
        raise FilesMissing(api.explain(error).reason, (_empty(1),)) from None
    finally:
        await client.http_client.close()
    if not files:
        raise FilesMissing("Twilio does not list a text's pictures yet.", (_empty(1),))
    return [api.base_url(settings) + file.uri.removesuffix(".json") for file in files]


def _is_twilios(settings: Settings, url: str) -> bool:
    if url.startswith(api.base_url(settings) + "/"):
        return True
    return not settings.twilio_url and re.match(r"https://api\.([a-z0-9-]+\.)*twilio\.com/", url) is not None


async def _download(session: aiohttp.ClientSession, url: str, number: int, room: int) -> File | None:
    """None if it will never be had."""
    async with session.get(url) as response:
        if response.status in _WORTH_ANOTHER_TRY or response.status >= 500:
            response.raise_for_status()
        if response.status != 200:
            return None
        data = bytearray()
        async for chunk in response.content.iter_any():
            data += chunk
            if len(data) > room:
                return None
    media_type = response.content_type
    return File(f"mms-{number}{mimetypes.guess_extension(media_type) or ''}", media_type, bytes(data))
