"""The bot's username, which the token does not tell. It is kept in a file, so that no turn waits for Telegram."""

import asyncio
import logging
import os
from pathlib import Path

from service.channels.errors import ProviderError
from service.settings import Settings

log = logging.getLogger(__name__)


def bot_id(settings: Settings) -> str:
    """The token's first part, which is public."""
    return (settings.telegram_token or "").partition(":")[0]


def _file(settings: Settings) -> Path:
    return settings.data_dir / f"telegram-bot-{bot_id(settings)}.txt"


def known(settings: Settings) -> str | None:
    file = _file(settings)
    return file.read_text("utf-8") if file.is_file() else None


def keep(settings: Settings, username: str | None) -> None:
    if not username or username == known(settings):
        return
    draft = _file(settings).with_suffix(f".{os.getpid()}")
    try:
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft.write_text(username, "utf-8")
        draft.replace(_file(settings))
    except OSError as error:
        log.warning("the bot's name could not be kept in the data folder: %s", error.strerror)


def find(settings: Settings) -> str | None:
    """As `known`, but it asks Telegram if it must."""
    return known(settings) or asyncio.run(_ask(settings))


async def _ask(settings: Settings) -> str | None:
    from service.channels.telegram import api

    try:
        async with api.connected(settings) as bot:
            username = (await bot.get_me()).username
    except ProviderError as error:
        log.warning("there is no link to the bot yet: %s", error)
        return None
    keep(settings, username)
    return username
