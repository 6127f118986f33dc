"""Texts that Twilio holds and whose webhook never reached us."""

import json
import time
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from twilio.rest import Client
from twilio.rest.api.v2010.account.message import MessageInstance

from service.channels.base import Inbox
from service.channels.errors import ProviderError
from service.channels.sms import api, reading
from service.settings import Settings

OVERLAP = 3600
"""Seconds that each pass looks at again, since a text may be listed late. The inbox drops repeats."""
_FURTHEST_BACK = 24 * OVERLAP
PAGE_SIZE = 1000
PAGES = 500


@dataclass(frozen=True)
class CatchUp:
    settings: Settings
    inbox: Inbox

    def poll(self) -> None:
        catch_up(self.settings, self.inbox)

    def close(self) -> None:
        """Each pass has its own connection."""


def catch_up(settings: Settings, inbox: Inbox) -> None:
    """Hand in what has arrived since the last pass, oldest first. Raises `ProviderError` or `Unavailable`."""
    key = f"twilio:{settings.sms_from}"
    now = int(time.time())
    if (note := inbox.recall(key)) is None:
        inbox.remember(key, note := json.dumps({"since": now}))
    noted: int = json.loads(note)["since"]
    # A place in the future was noted by a fast clock, which may have hidden texts for a while.
    since = noted if noted <= now else now - _FURTHEST_BACK
    with api.connect(settings) as client:
        listed = list(_listed(settings, client, since))
        # Our clock may be fast, so the place moves only as far as Twilio's own is known to have.
        latest = min(now, int(max(map(_arrived, listed), default=0)))
        resume = max(since, latest - OVERLAP)
        texts = [text for text in listed if _is_for_us(settings, text)]
        # Times are in whole seconds, so the listing's own order settles ties.
        texts.reverse()
        texts.sort(key=_arrived)
        last_word = {text.from_: text for text in texts if reading.is_consent(text.body or "")}
        for text in texts:
            if text.status == "receiving":
                resume = max(min(resume, int(_arrived(text))), latest - _FURTHEST_BACK, since)
            else:
                inbox.receive(reading.arrival(_fields(text, last_word.get(text.from_, text))))
    if resume != noted:
        inbox.remember(key, json.dumps({"since": resume}))


def _arrived(text: MessageInstance) -> float:
    return float((text.date_sent or text.date_created).timestamp())


def _listed(settings: Settings, client: Client, since: int) -> Iterator[MessageInstance]:
    """Newest first."""
    # Twilio filters by whole days in UTC, and the SDK takes any time that it is given for UTC.
    day = datetime.fromtimestamp(since, UTC).replace(hour=0, minute=0, second=0) - timedelta(days=1)
    only_ours = {} if api.uses_service(settings) else {"to": settings.sms_from}
    page = client.messages.page(date_sent_after=day, page_size=PAGE_SIZE, **only_ours)
    seen: set[str] = set()
    for _ in range(PAGES):
        texts = [text for text in page or () if text.sid not in seen]
        seen.update(text.sid for text in texts)
        yield from (text for text in texts if _arrived(text) >= since)
        if not texts or since > _arrived(texts[0]) > _arrived(texts[-1]):
            return
        page = page.next_page()
    raise ProviderError(
        f"Twilio lists over {PAGES * PAGE_SIZE:,} texts to search for DARKDIARIES_SMS_FROM's. None was read."
    )


def _is_for_us(settings: Settings, text: MessageInstance) -> bool:
    return text.direction == "inbound" and settings.sms_from in {text.to, text.messaging_service_sid}


def _fields(text: MessageInstance, last_word: MessageInstance) -> dict[str, str]:
    """What the webhook would have brought. `last_word` is the number's latest STOP or START."""
    fields = {"MessageSid": text.sid, "From": text.from_, "To": text.to, "Body": text.body or ""}
    fields |= {"NumMedia": str(text.num_media or 0), reading.SENT_AT: str(_arrived(text))}
    if last_word is not text and reading.is_consent(fields["Body"]):
        fields[reading.OVERRULED_BY] = last_word.sid
    return fields
