"""What a mail's headers say: who it is from, and which of our tokens it bears."""

import re
from collections.abc import Iterable
from email.message import Message
from functools import lru_cache

from service import addresses
from service.channels.base import Records, Sent
from service.channels.mail.parse import mime

TOKEN = re.compile(r"[0-9a-fA-F](?:(?<=%2[0bB].)|(?<![0-9a-fA-F].))[0-9a-fA-F]{23}(?![0-9a-fA-F])")
_MOST_TOKENS = 50
_RECIPIENTS = ("To", "Cc", "Delivered-To", "X-Original-To")
_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]++@[\w.-]+")
_FORWARD = r"fwd?|wg|tr|rv|enc|转发"
_FORWARD_PREFIX = re.compile(rf"(?:{_FORWARD}) ?[:：]", re.IGNORECASE)
_REPLY_PREFIX = re.compile(rf"(?:re|aw|sv|vs|r|res|odp|antw|回复|回覆|{_FORWARD})(?:\[\d+\])? ?[:：]", re.IGNORECASE)


def sender(head: Message) -> tuple[str, str]:
    """The name and the normalised address."""
    return _sender(head.get("From", ""))


@lru_cache(maxsize=16)
def _sender(header: str) -> tuple[str, str]:
    try:
        name, address = addresses.name_and_address(header)
        return mime.words(name), addresses.email(address) or ""
    except RecursionError:
        return "", ""


def subject(head: Message) -> str:
    return mime.words(head.get("Subject", ""))


def recipients(head: Message, recipient: str) -> str:
    """The envelope's recipient, then every header that names one, in lower case."""
    return " ".join([recipient, *(value for name in _RECIPIENTS for value in head.get_all(name, []))]).lower()


def addresses_in(text: str) -> list[str]:
    return _ADDRESS.findall(text.lower())


def has_reply_prefix(head: Message) -> bool:
    return bool(_REPLY_PREFIX.match(subject(head)))


def is_reply(head: Message) -> bool:
    return bool(head.get("In-Reply-To")) or has_reply_prefix(head)


def is_forward(head: Message) -> bool:
    return bool(_FORWARD_PREFIX.match(subject(head)))


def tokens_in(*texts: str) -> list[str]:
    return _unique(TOKEN.findall(" ".join(texts)))


def tokens(head: Message, recipient: str) -> list[str]:
    """Whatever could be a token of ours, the most direct first."""
    direct = tokens_in(recipients(head, recipient), head.get("In-Reply-To", ""))
    return _unique([*direct, *TOKEN.findall(head.get("References", ""))[::-1], *tokens_in(subject(head))])


def returned_tokens(raw: bytes) -> list[str]:
    """From the mail that a report returns. A provider may have replaced its Message-ID, but not its Reply-To."""
    text = raw[:500_000].decode("latin-1")
    return tokens_in(*re.findall(r"(?i)\nmessage-id:\s{0,9}<([0-9a-f]{24})@", text), text)


def _unique(found: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(token.lower() for token in found))[:_MOST_TOKENS]


def bearing(found: list[str], writer: str, records: Records) -> list[Sent]:
    """What these tokens stand for, in their order. The saved address comes last, since it names no letter."""
    known = {sent.token: sent for sent in records.by_token(found)}
    if found and found[0] not in known:
        known |= {sent.token: sent for sent in records.signed([one for one in found if one not in known], writer)}
    return sorted((known[token] for token in found if token in known), key=is_saved_address)


def is_saved_address(sent: Sent) -> bool:
    return not (sent.id or sent.lost_at or sent.letter.blocks)


def is_our_own(head: Message, records: Records) -> bool:
    """A mail that we sent, come back whole, as it does to a player who shares our mailbox."""
    found = tokens_in(head.get("Message-ID", ""))
    return bool(found) and bool(bearing(found, sender(head)[1], records))
