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
SENT_AT, OVERRULED_BY = "x-sent-at", "x-overruled-by"
"""Fields of our own, on a text that was fetched because its webhook was missed."""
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
    fields = json.loads(arrival.raw)
    return "MediaUrl0" in fields or fields.get("NumMedia", "0") != "0"


def sent_at(arrival: Arrival) -> float | None:
    """When a text that was fetched later reached Twilio."""
    fetched = arrival.channel == "sms" and SENT_AT.encode() in arrival.raw
    return float(json.loads(arrival.raw).get(SENT_AT, 0)) or None if fetched else None


def is_consent(text: str) -> bool:
    """Whether Twilio takes this text for opting out or in."""
    word = text.strip().upper()
    return word == "YES" or KEYWORDS.get(word) in ("STOP", "START")


def read(arrival: Arrival, records: Records) -> Reading:
    fields = json.loads(arrival.raw)
    text: str = fields.get("Body", "")
    word = text.strip().upper()
    # YES opts a stopped number back in, but from anyone else it is an ordinary answer.
    if word != "YES" and (keyword := KEYWORDS.get(fields.get("OptOutType", "").upper()) or KEYWORDS.get(word)):
        if OVERRULED_BY in fields:
            return Ignored("a later STOP or START has taken its place")
        # Twilio keeps to itself a call for help that it has answered, unless it marks it.
        return Incoming(keyword, answered=keyword != "HELP" or bool(fields.get("OptOutType")))
    if is_reaction(text, arrival.sender, records):
        return Ignored("a reaction to one of our texts")
    return Incoming(text)
