"""From Twilio's fields to what a person said."""

import json
import re
from collections.abc import Mapping
from functools import lru_cache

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
_SHORT_CODE = re.compile(r"[0-9]{3,8}")
_OTHER_NETWORK = re.compile(r"(?!rcs:)[a-z]+:", re.IGNORECASE)
"""Twilio brings WhatsApp and the like to the same webhook. RCS is the phone's own texting, by another road."""


def arrival(fields: Mapping[str, str]) -> Arrival:
    sender = fields.get("From", "")
    if _OTHER_NETWORK.match(sender):
        sender = ""
    elif not _E164.fullmatch(sender):
        sender = addresses.phone(sender) or ""
    return Arrival(CHANNEL, fields["MessageSid"], sender, json.dumps(dict(fields)).encode(), fields.get("To", ""))


@lru_cache(maxsize=16)
def _fields(raw: bytes) -> Mapping[str, str]:
    """Each step of a text's way in asks for them."""
    fields: dict[str, str] = json.loads(raw)
    return fields


def media_urls(arrival: Arrival) -> list[str]:
    fields = _fields(arrival.raw)
    return [fields[name] for number in range(len(fields)) if (name := f"MediaUrl{number}") in fields]


def has_media(arrival: Arrival) -> bool:
    fields = _fields(arrival.raw)
    return "MediaUrl0" in fields or fields.get("NumMedia", "0") != "0"


def sent_at(arrival: Arrival) -> float | None:
    """When a text that was fetched later reached Twilio."""
    if SENT_AT.encode() not in arrival.raw:
        return None
    return float(_fields(arrival.raw).get(SENT_AT, 0)) or None


def body(arrival: Arrival) -> str:
    return str(_fields(arrival.raw).get("Body", ""))


def is_consent(text: str) -> bool:
    """Whether Twilio takes this text for opting out or in."""
    word = text.strip().upper()
    return word == "YES" or KEYWORDS.get(word) in ("STOP", "START")


def _is_answered(keyword: str, fields: Mapping[str, str]) -> bool:
    """Twilio keeps to itself a call for help that it has answered, unless it marks it."""
    if fields.get("OptOutType"):
        return True
    is_lone_short_code = _SHORT_CODE.fullmatch(fields.get("To", "")) and not fields.get("MessagingServiceSid")
    return keyword != "HELP" and not is_lone_short_code


def read(arrival: Arrival, records: Records) -> Decoded:
    fields = _fields(arrival.raw)
    if _OTHER_NETWORK.match(fields.get("From", "")):
        return Ignored("it is not a text, and its sender has not asked for any")
    text = fields.get("Body", "")
    word = text.strip().upper()
    # YES opts a stopped number back in, but from anyone else it is an ordinary answer.
    if word != "YES" and (keyword := KEYWORDS.get(fields.get("OptOutType", "").upper()) or KEYWORDS.get(word)):
        if OVERRULED_BY in fields:
            return Ignored("a later STOP or START has taken its place")
        return Incoming(keyword, proven=True, answered=_is_answered(keyword, fields))
    if is_reaction(text, arrival.sender, records):
        return Ignored("a reaction to one of our texts")
    return Incoming(text, proven=True)
