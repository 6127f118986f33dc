"""Whether a mail is for the service. One that is not is neither stored nor answered."""

from email.message import Message
from enum import Enum, auto

from service.channels.base import Records, Unreadable
from service.channels.mail.parse import automatic, envelope, mime
from service.channels.mail.parse.signatures import without_footers

_OPENING_LINES = 40
_OPENING_BYTES = 1_000_000
"""A mail's words come before its attachments, and parsing takes several times its size in memory."""


class Setting(Enum):
    """Where a mail was found, which decides how plainly it must be meant for us."""

    OURS = auto()
    """At the game's own address."""
    PERSONAL = auto()
    """At an address that is also somebody's own."""
    JUNK = auto()


def concerns_us(raw: bytes, recipient: str, records: Records, setting: Setting = Setting.OURS) -> bool:
    head = mime.headers(raw)
    sender = envelope.sender(head)[1]
    is_personal = setting is Setting.PERSONAL
    tokens = _own_tokens(head, recipient) if is_personal else envelope.tokens(head, recipient)
    # A signature is quicker to check than a token is to look up.
    if records.signed(tokens[:1], sender) or envelope.bearing(tokens, sender, records):
        return True
    if envelope.is_our_own(head, records):
        return False
    if setting is Setting.OURS and (records.address_of(sender) or records.was_player(sender)):
        return True
    if automatic.why_automatic(head, sender):
        return bool(records.by_token(envelope.returned_tokens(raw)))
    if automatic.is_list_mail(head):
        return False
    try:
        lines = without_footers(mime.body(mime.parse(raw[:_OPENING_BYTES])).lines)
    except (Unreadable, *mime.MALFORMED):
        return False
    subject = "" if envelope.is_reply(head) else envelope.subject(head)
    rows = [line.text.strip() for line in lines if not line.blank and not line.depth][:_OPENING_LINES]
    body = "\n".join(rows)
    if setting is Setting.JUNK:
        return records.holds_code(f"{subject}\n{body}")
    if is_personal:
        return _is_plainly_for_us(subject, rows, sender, records) and not envelope.is_reply(head)
    return bool(records.join_in(f"{subject}\n{body}")) or any(map(_is_help, map(records.keyword, (subject, body))))


def _is_help(keyword: str) -> bool:
    return keyword == "HELP"


def _own_tokens(head: Message, recipient: str) -> list[str]:
    """A prompt that is forwarded to the mailbox's owner, or talked over with them, has our token further back."""
    replied = () if envelope.is_forward(head) else (head.get("In-Reply-To", ""), envelope.subject(head))
    return envelope.tokens_in(envelope.recipients(head, recipient), *replied)


def _is_plainly_for_us(subject: str, rows: list[str], sender: str, records: Records) -> bool:
    """A bare JOIN, a code that works, or a player's command in capitals with nothing else."""
    if any(map(records.is_join, [subject, *rows[:1]])):
        return True
    if not records.address_of(sender):
        return records.holds_code("\n".join([subject, *rows]))
    said = {subject, *rows} - {""}
    return len(said) == 1 and all(word.isupper() and word.isalpha() and records.keyword(word) for word in said)
