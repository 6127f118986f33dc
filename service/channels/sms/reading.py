"""From Twilio's fields to what a person said."""

import json
import re
from collections.abc import Mapping

from service import addresses
from service.channels.base import Arrival, Ignored, Incoming, Reading, Records
from service.channels.sms.reactions import is_reaction

KEYWORDS = {
    **dict.fromkeys(("STOP", "STOPALL", "UNSUBSCRIBE", "CANCEL", "END", "QUIT", "REVOKE", "OPTOUT"), "STOP"),
    **dict.fromkeys(("START", "UNSTOP"), "START"),
    **dict.fromkeys(("HELP", "INFO"), "HELP"),
}
"""The words that Twilio answers itself when they are the whole text."""
_E164 = re.compile(r"\+[1-9][0-9]{6,14}")


def arrival(fields: Mapping[str, str]) -> Arrival:
    sender = fields.get("From", "")
    if not _E164.fullmatch(sender):
        sender = addresses.phone(sender) or ""
    return Arrival("sms", fields["MessageSid"], sender, json.dumps(dict(fields)).encode(), fields.get("To", ""))


def media_urls(arrival: Arrival) -> list[str]:
    fields = json.loads(arrival.raw)
    return [fields[name] for number in range(len(fields)) if (name := f"MediaUrl{number}") in fields]


def has_media(arrival: Arrival) -> bool:
    return b"MediaUrl0" in arrival.raw and bool(media_urls(arrival))


def read(arrival: Arrival, records: Records) -> Reading:
    fields = json.loads(arrival.raw)
    text: str = fields.get("Body", "")
    word = text.strip().upper()
    # YES opts a stopped number back in, but from anyone else it is an ordinary answer.
    if word != "YES" and (keyword := KEYWORDS.get(fields.get("OptOutType", "").upper()) or KEYWORDS.get(word)):
        # Twilio keeps to itself a call for help that it has answered, unless it marks it.
        return Incoming(keyword, answered=keyword != "HELP" or bool(fields.get("OptOutType")))
    if is_reaction(text, arrival.sender, records):
        return Ignored("a reaction to one of our texts")
    return Incoming(text)
