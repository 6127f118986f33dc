"""Texts out, through Twilio."""

import asyncio
from functools import cached_property

from twilio.rest import Client

from service.channels.base import Fate, Outcome, Outgoing, Sender
from service.channels.sms import api, codes
from service.settings import Settings
from templates import layout

CLOCK_SLACK = 300
"""Seconds by which our clock may be ahead of Twilio's."""
LATEST = 100
"""How many of a number's latest texts are searched for one that is in doubt."""


class TwilioSender(Sender):
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._from = {"messaging_service_sid" if api.uses_service(settings) else "from_": settings.sms_from}

    @cached_property
    def _client(self) -> Client:
        return api.connect_async(self._settings)

    async def send(self, message: Outgoing) -> Outcome:
        body = layout.text(message.letter)
        creating = False
        try:
            async with asyncio.timeout(self._settings.provider_timeout):
                if message.in_doubt_since is not None and (
                    earlier := await self._find(message, body, message.in_doubt_since)
                ):
                    return earlier
                creating = True
                text = await self._client.messages.create_async(
                    to=message.to,
                    body=body,
                    status_callback=f"{self._settings.public_url}/hooks/twilio/status?id={message.id}",
                    **self._from,
                )
        except api.FAILURES as error:
            outcome = api.explain(error)
            return outcome if creating or outcome.fate is Fate.OUR_FAULT else Outcome(Fate.LATER, outcome.reason)
        return codes.of_status(text.status, text.error_code, text.sid)

    async def _find(self, message: Outgoing, body: str, since: float) -> Outcome | None:
        # No filter by date: a text that is still queued has no date sent.
        for text in await self._client.messages.page_async(to=message.to, page_size=LATEST):
            if text.sid in message.other_ids or text.date_created.timestamp() < since - CLOCK_SLACK:
                continue
            # A trial account puts a line of its own in front.
            if (text.body or "").strip().endswith(body.strip()):
                return codes.of_status(text.status, text.error_code, text.sid)
        return None

    async def close(self) -> None:
        if client := vars(self).pop("_client", None):
            await client.http_client.close()
