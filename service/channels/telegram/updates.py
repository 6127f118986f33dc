"""Fetching updates. Telegram forgets one when a later call passes it, so each is committed before that call."""

import asyncio
import logging
from collections.abc import Awaitable, Sequence
from contextlib import suppress
from datetime import timedelta
from functools import cached_property

from telegram import Bot, BotCommand, BotCommandScopeAllPrivateChats, CallbackQuery, Update
from telegram.error import TelegramError

from service.channels.base import Inbox
from service.channels.telegram import api, name, reading
from service.settings import Settings
from templates import glossary

log = logging.getLogger(__name__)

KEPT_SECONDS = 24 * 3600
_MENU = (
    *("cards", "sheet", "page", "cast", "rules", "draw", "digest"),
    *("time", "link", "export", "connect", "commands", "help", "stop"),
)


class Updates:
    def __init__(self, settings: Settings, inbox: Inbox) -> None:
        self._settings = settings
        self._inbox = inbox
        self._loop = asyncio.new_event_loop()
        self._interrupted = asyncio.Event()
        self._offset: int | None = None
        self._is_introduced = False
        self._courtesies: set[asyncio.Task[None]] = set()

    @cached_property
    def _bot(self) -> Bot:
        return api.connect(self._settings)

    def poll(self, wait: int = 0) -> bool:
        updates = self._loop.run_until_complete(self._unless_interrupted(wait))
        if updates is None:
            return False
        for update in updates:
            if arrival := reading.arrival(name.bot_id(self._settings), update.to_dict()):
                hand_in = self._inbox.receive if reading.picture(arrival) else self._inbox.receive_now
                hand_in(arrival)
            self._offset = update.update_id + 1
            if update.callback_query:
                self._in_passing(self._acknowledge(update.callback_query))
        if not updates:
            # All is confirmed, and after a quiet week the ids begin again anywhere.
            self._offset = None
        self._inbox.looked(reading.CHANNEL, KEPT_SECONDS)
        return bool(updates)

    async def _unless_interrupted(self, wait: int) -> Sequence[Update] | None:
        fetching = asyncio.create_task(self._fetch(wait))
        interruption = asyncio.create_task(self._interrupted.wait())
        await asyncio.wait([fetching, interruption], return_when=asyncio.FIRST_COMPLETED)
        interruption.cancel()
        fetching.cancel()
        with suppress(asyncio.CancelledError):
            return await fetching
        return None

    async def _fetch(self, wait: int) -> Sequence[Update]:
        with api.plainly():
            if not self._is_introduced:
                name.keep(self._settings, (await self._bot.get_me()).username)
                self._in_passing(self._fill_menu())
                self._is_introduced = True
            timeout = timedelta(seconds=wait)
            return await self._bot.get_updates(self._offset, timeout=timeout, allowed_updates=reading.KINDS)

    async def _fill_menu(self) -> None:
        entries = glossary.names(glossary.SHARED)
        commands = [BotCommand(word, entries[word].does) for word in _MENU]
        await self._bot.set_my_commands(commands, BotCommandScopeAllPrivateChats())

    async def _acknowledge(self, tap: CallbackQuery) -> None:
        """End the button's spinner, and take away its keyboard. The answer brings the next."""
        try:
            await self._bot.answer_callback_query(tap.id)
        finally:
            if tap.message:
                await self._bot.edit_message_reply_markup(tap.message.chat.id, tap.message.message_id)

    def _in_passing(self, call: Awaitable[None]) -> None:
        """It is made during the next poll, and nothing depends on it."""

        async def make() -> None:
            try:
                await call
            except TelegramError as failure:
                log.info("a menu or a button was not updated: %s", api.explain(failure).reason)

        task = self._loop.create_task(make())
        self._courtesies.add(task)
        task.add_done_callback(self._courtesies.discard)

    def interrupt(self) -> None:
        self._loop.call_soon_threadsafe(self._interrupted.set)

    def close(self) -> None:
        self._loop.run_until_complete(self._disconnect())
        self._loop.close()

    async def _disconnect(self) -> None:
        if self._courtesies:
            await asyncio.wait(self._courtesies, timeout=1)
        for task in self._courtesies:
            task.cancel()
        await asyncio.gather(*self._courtesies, return_exceptions=True)
        if bot := vars(self).pop("_bot", None):
            await bot.request.shutdown()
