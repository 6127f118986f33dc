"""Letters out. One may be several messages, and a second try goes on from the first that did not go."""

import asyncio
import time
from dataclasses import replace
from functools import cached_property
from typing import Any

from telegram import Bot, InputFile, Message
from telegram.error import TelegramError

from service.channels.base import Fate, File, Outcome, Outgoing, Sender
from service.channels.telegram import api, keyboard, parts, picture
from service.channels.telegram.parts import MessagePart
from service.settings import Settings

_STILL_TIMELY = 3600
"""Seconds after which a letter that was held up comes without a sound, since it may be night by then."""


class TelegramSender(Sender):
    def __init__(self, settings: Settings, largest: int) -> None:
        self._settings = settings
        self._largest = largest
        self._not_before = 0.0

    @cached_property
    def _bot(self) -> Bot:
        return api.connect(self._settings)

    async def send(self, message: Outgoing) -> Outcome:
        every: list[MessagePart | File] = [*parts.of(message.letter), *message.files]
        went = message.provider_id.split()[: len(every) - 1]
        is_late = not message.is_reply and time.time() - message.written_at > _STILL_TIMELY
        for at in range(len(went), len(every)):
            part = every[at]
            if isinstance(part, MessagePart) and not picture.is_drawn(part.cards):
                await asyncio.to_thread(picture.draw, part.cards)
            # A 429 does not say whether it is about one chat or all of them.
            if (wait := self._not_before - time.monotonic()) > 0:
                return Outcome(Fate.LATER, "Telegram asks us to slow down.", " ".join(went), wait)
            options: dict[str, Any] = {"disable_notification": True} if at or is_late else {}
            if at == len(every) - 1 and (rows := keyboard.rows(message.letter.buttons)):
                options["reply_markup"] = {"inline_keyboard": rows}
            try:
                went.append(str((await self._send(message.to, part, options)).message_id))
            except TelegramError as failure:
                outcome = api.explain(failure)
                self._not_before = max(self._not_before, time.monotonic() + outcome.retry_after)
                return replace(outcome, provider_id=" ".join(went))
        return Outcome(Fate.SENT, provider_id=" ".join(went))

    async def _send(self, chat: str, part: MessagePart | File, options: dict[str, Any]) -> Message:
        if isinstance(part, File):
            return await self._bot.send_document(chat, InputFile(part.data, part.name), api_kwargs=options)
        if part.cards:
            photo = InputFile(picture.hand(part.cards), "hand.jpg")
            options["caption_entities"] = part.styles
            return await self._bot.send_photo(chat, photo, part.text, api_kwargs=options)
        # To make a preview, Telegram would open the private link to a diary.
        options |= {"entities": part.styles, "link_preview_options": {"is_disabled": True}}
        return await self._bot.send_message(chat, part.text, api_kwargs=options)

    async def largest(self) -> int:
        return self._largest

    async def close(self) -> None:
        if bot := vars(self).pop("_bot", None):
            await bot.request.shutdown()
