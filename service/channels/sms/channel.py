"""SMS, as the rest of the service sees it."""

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING
from urllib.parse import quote

from service import addresses
from service.channels.base import Arrival, Decoded, File, Inbox, Records, Sender
from service.channels.channel import Channel, Fetcher, Poller
from service.channels.findings import Check, Finding, Prober, PublicCall
from service.channels.setup import InitQuestions
from service.channels.sms import reading
from service.settings import Settings

if TYPE_CHECKING:
    from flask import Blueprint

_POLLS_BETWEEN_CATCH_UPS = 30


def _open_catch_up(settings: Settings, inbox: Inbox) -> Fetcher:
    from service.channels.sms.catchup import CatchUp

    return CatchUp(settings, inbox)


class Sms(Channel):
    key = reading.CHANNEL
    setting = "sms_from"
    via_words = ("sms", "text")
    brief = True
    rings = True
    metered = True
    needs_proof = False
    finds_sent = True
    blocks_after_stop = True
    restart_words = ("YES",)

    def own_address(self, settings: Settings) -> str | None:
        return settings.number_to_text

    def join_link(self, settings: Settings, text: str) -> str | None:
        # "?&" is the one spelling that both iOS and Android read.
        return settings.number_to_text and f"sms:{settings.number_to_text}?&body={quote(text)}"

    def read_address(self, typed: str) -> str | None:
        return addresses.phone(typed) if typed.strip().startswith(("+", "00")) and "@" not in typed else None

    def init_questions(self) -> InitQuestions:
        from service.channels.sms.setup import QUESTIONS

        return QUESTIONS

    def phone_number(self, address: str) -> str | None:
        return address

    def read(self, arrival: Arrival, records: Records) -> Decoded:
        return reading.read(arrival, records)

    def whole_text(self, arrival: Arrival) -> str:
        return reading.body(arrival)

    def sent_at(self, arrival: Arrival) -> float | None:
        return reading.sent_at(arrival)

    def points_to_files(self, arrival: Arrival) -> bool:
        return reading.has_media(arrival)

    def fetch_files(self, settings: Settings, arrival: Arrival) -> tuple[File, ...]:
        if not reading.has_media(arrival):
            return ()
        from service.channels.sms import media

        return media.fetch(settings, arrival)

    def sender(self, settings: Settings) -> Sender:
        from service.channels.sms.sender import TwilioSender

        return TwilioSender(settings)

    def per_second(self, settings: Settings) -> float:
        return settings.sms_per_second

    def add_routes(self, hooks: "Blueprint", settings: Settings, inbox: Inbox) -> None:
        from service.channels.sms import routes

        routes.add(hooks, settings, inbox)

    def pollers(self, settings: Settings) -> Iterable[Poller]:
        yield Poller(
            name="catch-up",
            seconds=_POLLS_BETWEEN_CATCH_UPS * settings.poll_seconds,
            label="Missed texts sought",
            overdue="Twilio has not been asked for missed texts",
            open=partial(_open_catch_up, settings),
        )

    def checks(self, settings: Settings, prober: Prober | None) -> Iterable[Check]:
        from service.channels.sms import checks

        return checks.checks(settings)

    def check_routes(self, settings: Settings, call: PublicCall) -> Finding | None:
        from service.channels.sms import checks

        return checks.signed_call(settings, call)


SMS = Sms()
