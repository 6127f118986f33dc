"""From Twilio's fields to what a person said."""

import json
import re
from collections.abc import Mapping

from service import addresses
from service.channels.base import Arrival, Decoded, Ignored, Incoming, Records
from service.channels.sms.reactions import is_reaction

CHANNEL = "sms"
KEYWORDS = {
    **dict.fromkeys(("STOP", "STOPALL", "UNSUBSCRIBE", "CANCEL", "END", "QUIT", "REVOKE", "OPTOUT"), "STOP"),
    **dict.fromkeys(("START", "UNSTOP"), "START"),
    **dict.fromkeys(("HELP", "INFO"), "HELP"),
}
"""The words that Twilio answers itself when they are the whole text."""
SENT_AT = "x-sent-at"
OVERRULED_BY = "x-overruled-by"
"""Fields of our own, on a text that was fetched because its webhook was missed."""
_E164 = re.compile(r"\+[1-9][0-9]{6,14}")


def arrival(fields: Mapping[str, str]) -> Arrival:
    sender = fields.get("From", "")
    if not _E164.fullmatch(sender):
        sender = addresses.phone(sender) or ""
    return Arrival(CHANNEL, fields["MessageSid"], sender, json.dumps(dict(fields)).encode(), fields.get("To", ""))


def media_urls(arrival: Arrival) -> list[str]:
    fields = json.loads(arrival.raw)
    return [fields[name] for number in range(len(fields)) if (name := f"MediaUrl{number}") in fields]


def has_media(arrival: Arrival) -> bool:
    fields = json.loads(arrival.raw)
    return "MediaUrl0" in fields or fields.get("NumMedia", "0") != "0"


def sent_at(arrival: Arrival) -> float | None:
    """When a text that was fetched later reached Twilio."""
    if SENT_AT.encode() not in arrival.raw:
        return None
    return float(json.loads(arrival.raw).get(SENT_AT, 0)) or None


def body(arrival: Arrival) -> str:
    return str(json.loads(arrival.raw).get("Body", ""))


def is_consent(text: str) -> bool:
    """Whether Twilio takes this text for opting out or in."""
    word = text.strip().upper()
    return word == "YES" or KEYWORDS.get(word) in ("STOP", "START")


def read(arrival: Arrival, records: Records) -> Decoded:
    fields = json.loads(arrival.raw)
    text: str = fields.get("Body", "")
    word = text.strip().upper()
    # YES opts a stopped number back in, but from anyone else it is an ordinary answer.
    if word != "YES" and (keyword := KEYWORDS.get(fields.get("OptOutType", "").upper()) or KEYWORDS.get(word)):
        if OVERRULED_BY in fields:
            return Ignored("a later STOP or START has taken its place")
        # Twilio keeps to itself a call for help that it has answered, unless it marks it.
        return Incoming(keyword, proven=True, answered=keyword != "HELP" or bool(fields.get("OptOutType")))
    if is_reaction(text, arrival.sender, records):
        return Ignored("a reaction to one of our texts")
    return Incoming(text, proven=True)
