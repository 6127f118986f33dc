"""Fetching the picture that a message points to."""

import logging

from service.channels.base import AskedToWait, Fate, File
from service.channels.errors import ProviderError
from service.channels.telegram import api, reading
from service.errors import Unavailable
from service.settings import Settings

log = logging.getLogger(__name__)


async def fetch(settings: Settings, file_id: str) -> File:
    """Raises `Unavailable` if a later try may get it."""
    try:
        async with api.connected(settings) as bot:
            found = await bot.get_file(file_id)
            # The library's own download would open a file on this machine, if the path happened to name one.
            data = await bot.request.retrieve(found.file_path or "")
    except ProviderError as error:
        if error.outcome.retry_after:
            raise AskedToWait(str(error), error.outcome.retry_after) from None
        if error.outcome.fate is not Fate.REFUSED:
            raise Unavailable(str(error)) from None
        log.warning("a picture was not fetched: %s", error)
        return reading.LEFT_OUT
    return File("", "image/jpeg", data)
