"""Telegram, as the rest of the service sees it."""

import asyncio
import re
from collections.abc import Iterable
from functools import partial

from service.channels.base import Arrival, Decoded, File, Inbox, Records, Sender
from service.channels.channel import Channel, LongPoller, Waiter
from service.channels.findings import Check, Prober
from service.channels.setup import InitQuestion, InitQuestions
from service.channels.telegram import name, reading
from service.settings import Settings, read_one

_POLLER = "telegram-updates"
_LONGEST_POLL = 50
_MESSAGES_IN_A_PROMPT = 2


def _open_updates(settings: Settings, inbox: Inbox) -> Waiter:
    from service.channels.telegram.updates import Updates

    return Updates(settings, inbox)


class Telegram(Channel):
    key = reading.CHANNEL
    setting = "telegram_token"
    via_words = ("telegram",)
    needs_proof = False
    rings = True
    has_buttons = True
    carries_files = True
    largest_message = 50_000_000
    book_formats = ("pdf",)

    def own_address(self, settings: Settings) -> str | None:
        username = name.known(settings)
        return username and f"t.me/{username}"

    def join_link(self, settings: Settings, text: str) -> str | None:
        username = name.find(settings)
        words = "_".join(text.split()[1:])
        return username and f"https://t.me/{username}{f'?start={words}' if words else ''}"

    def read_address(self, typed: str) -> str | None:
        found = re.fullmatch(r"telegram:([0-9]{1,16})", typed.strip().lower())
        return found[1] if found else None

    def init_questions(self) -> InitQuestions:
        token = InitQuestion(
            "telegram-token",
            "The bot's token",
            partial(read_one, "telegram_token"),
            secret=True,
            advice=lambda _: "In Telegram, send /newbot to @BotFather. It asks for two names, and gives you a token.",
        )
        return InitQuestions("a bot, which is free", (token,), lambda answers: {"telegram_token": answers[token.flag]})

    def read(self, arrival: Arrival, records: Records) -> Decoded:
        return reading.read(arrival, records)

    def whole_text(self, arrival: Arrival) -> str:
        return reading.whole_text(arrival)

    def sent_at(self, arrival: Arrival) -> float | None:
        return reading.sent_at(arrival)

    def points_to_files(self, arrival: Arrival) -> bool:
        return bool(reading.picture(arrival))

    def fetch_files(self, settings: Settings, arrival: Arrival) -> tuple[File, ...]:
        if not (picture := reading.picture(arrival)):
            return ()
        from service.channels.telegram import media

        return (asyncio.run(media.fetch(settings, picture["file_id"])),)

    def sender(self, settings: Settings) -> Sender:
        from service.channels.telegram.sender import TelegramSender

        return TelegramSender(settings, self.largest_message)

    def per_second(self, settings: Settings) -> float:
        return settings.telegram_per_second / _MESSAGES_IN_A_PROMPT

    def pollers(self, settings: Settings) -> Iterable[LongPoller]:
        yield LongPoller(
            name=_POLLER,
            seconds=min(max(round(settings.poll_seconds), 1), _LONGEST_POLL),
            label="Telegram read",
            overdue="The bot's messages have not been read",
            open=partial(_open_updates, settings),
        )

    def checks(self, settings: Settings, prober: Prober | None) -> Iterable[Check]:
        from service.channels.telegram import checks

        return checks.checks(settings, prober, _POLLER)


TELEGRAM = Telegram()
