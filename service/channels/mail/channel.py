"""Email, as the rest of the service sees it."""

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING
from urllib.parse import quote

from service import addresses
from service.channels.base import Arrival, Decoded, Inbox, Records, Sender
from service.channels.channel import Channel, Closable, Fetcher, Poller
from service.channels.findings import Check, Prober
from service.channels.mail import addressing
from service.channels.setup import InitQuestions
from service.settings import Settings

if TYPE_CHECKING:
    from flask import Blueprint


def _open_mailbox(settings: Settings, inbox: Inbox) -> Fetcher:
    from service.channels.mail.transport.imap import ImapReader

    return ImapReader(settings, inbox)


class Mail(Channel):
    key = addressing.CHANNEL
    setting = "smtp_url"
    via_words = ("email", "e-mail", "mail")
    carries_files = True
    largest_message = 14_000_000  # Sending takes seven times a mail's size in memory.
    file_growth = 78 / 57  # Base64, in lines.
    shows_documents = True
    has_reply_tokens = True
    has_footer = True
    takes_invitations = True

    def own_address(self, settings: Settings) -> str | None:
        return addressing.of_the_game(settings)

    def join_link(self, settings: Settings, text: str) -> str | None:
        address = self.own_address(settings)
        return address and f"mailto:{quote(address, safe='@')}?subject={quote(text)}"

    def read_address(self, typed: str) -> str | None:
        return addresses.email(typed)

    def init_questions(self) -> InitQuestions:
        from service.channels.mail.setup import QUESTIONS

        return QUESTIONS

    def reply_address(self, settings: Settings, token: str) -> str | None:
        ours = settings.mail_from or addressing.PRACTICE
        return addressing.tagged(ours.address, token) if settings.plus_addressing else None

    def sent_at(self, arrival: Arrival) -> float | None:
        return arrival.received_at

    def read(self, arrival: Arrival, records: Records) -> Decoded:
        from service.channels.mail.parse import reading

        return reading.read(arrival, records)

    def whole_text(self, arrival: Arrival) -> str:
        from service.channels.mail.parse import reading

        return reading.whole_text(arrival)

    def without_pictures(self, raw: bytes) -> bytes:
        from service.channels.mail.parse import slimming

        return slimming.without_pictures(raw)

    def is_proven(self, arrival: Arrival, records: Records) -> bool:
        from service.channels.mail.parse import reading

        return reading.is_proven(arrival, records)

    def sender(self, settings: Settings) -> Sender:
        from service.channels.mail.transport.smtp import SmtpSender

        return SmtpSender(settings)

    def per_second(self, settings: Settings) -> float:
        return settings.mail_per_second

    def add_routes(self, hooks: "Blueprint", settings: Settings, inbox: Inbox) -> None:
        from service.channels.mail.transport import routes
        from service.channels.mail.transport.intake import Intake

        if settings.mail_hook_secret:
            routes.add(hooks, settings.mail_hook_secret, Intake(settings, inbox))

    def pollers(self, settings: Settings) -> Iterable[Poller]:
        if settings.imap_url:
            yield Poller(
                name="mailbox",
                seconds=settings.poll_seconds,
                label="Mailbox read",
                overdue="The mailbox has not been read",
                open=partial(_open_mailbox, settings),
            )

    async def listen(self, settings: Settings, inbox: Inbox) -> Closable | None:
        from service.channels.mail.transport import listener

        return await listener.listen(settings, inbox) if settings.smtp_listen else None

    def checks(self, settings: Settings, prober: Prober | None) -> Iterable[Check]:
        from service.channels.mail import checks

        return checks.checks(settings, prober)


MAIL = Mail()
