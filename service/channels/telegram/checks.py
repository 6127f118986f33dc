"""What `doctor` asks of Telegram. It sends nothing, and confirms no update."""

import asyncio
from collections.abc import Iterator
from datetime import timedelta

from service.channels.findings import Check, Finding, Prober, fail, note, ok
from service.channels.telegram import api, name
from service.settings import Settings

_LISTEN = timedelta(seconds=4)
"""Telegram ends the older of two polls, and may take three seconds to say so. A rival shows by asking again."""


def checks(settings: Settings, prober: Prober | None, poller: str) -> Iterator[Check]:
    is_accepted = False

    async def token() -> Finding:
        nonlocal is_accepted
        async with api.connected(settings) as bot:
            me = await bot.get_me()
        name.keep(settings, me.username)
        is_accepted = True
        return ok(f"The token is @{me.username}'s.")

    async def messages() -> Finding:
        async with api.connected(settings) as bot:
            if (await bot.get_webhook_info()).url:
                return fail(api.WEBHOOK_IS_SET)
            if not prober:
                return note("Without the database, `serve` cannot be told from another program that reads them.")
            if (trouble := prober.polling(poller)) is not None:
                return fail(trouble) if trouble else ok("`darkdiaries serve` is reading them.")
            await bot.get_updates(limit=1, timeout=_LISTEN)
        return ok("No webhook or other program is in the way.")

    yield "Telegram bot", lambda: asyncio.run(token())
    if is_accepted:
        yield "Its messages", lambda: asyncio.run(messages())
