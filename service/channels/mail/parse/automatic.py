"""Mail that no person wrote: bounces, away notices, read receipts and reactions."""

import re
from collections.abc import Sequence
from email.message import Message

from service.channels.base import Fate, Outcome
from service.channels.mail.parse.lines import Line
from service.channels.mail.parse.mime import words

_AUTO_REPLY_HEADERS = ("X-Autoreply", "X-Autorespond", "X-Autoresponder", "X-Mail-Autoreply", "X-Failed-Recipients")
_AUTO_REPLY_SUBJECT = re.compile(
    r"(?:auto|auto[- ]?(?:reply|response)|automat(?:ic|ed) (?:reply|response)|out of (?:the )?office(?: \w+)?"
    r"|automatische antwort|abwesenheitsnotiz|réponse automatique|respuesta automática|risposta automatica"
    r"|resposta automática|automatisch antwoord|undeliverable|(?:not )?read|自動応答) ?(?::| re:)",
    re.IGNORECASE,
)
_OUTLOOK_REACTION = re.compile(r"[^\n.!?]{1,100} reacted to your message:")
_NO_SUCH_ADDRESS = re.compile(
    r"user unknown|unknown (?:user|recipient)|no such (?:user|mailbox|recipient|address)|does(?:n't| not) exist",
    re.IGNORECASE,
)
_FAILURE_SUBJECT = re.compile(r"(?!re:).*(?:deliver|fail|returned|error|配信)", re.IGNORECASE)
_NULL_PATH = re.compile(r"<>|<?mailer-daemon\b", re.IGNORECASE)


def is_report(mail: Message) -> bool:
    return mail.get_content_type() == "multipart/report"


def why_automatic(mail: Message, sender: str) -> str | None:
    """What the headers show this mail to be, if no person wrote it."""
    if is_report(mail) or _is_from_a_mail_system(mail, sender):
        return "a mail system's notice"
    if (
        not re.match(r"no\b|$", mail.get("Auto-Submitted", ""), re.IGNORECASE)
        or mail.get("Precedence", "").lower() in {"auto_reply", "bulk", "junk", "list"}
        or any(mail.get(name, "no").lower() not in {"no", "false"} for name in _AUTO_REPLY_HEADERS)
        or _AUTO_REPLY_SUBJECT.match(words(mail.get("Subject", "")))
    ):
        return "an automatic mail"
    return None


def _is_from_a_mail_system(mail: Message, sender: str) -> bool:
    if not sender or sender.startswith("mailer-daemon@") or _NULL_PATH.match(mail.get("Return-Path", "")):
        return True
    # Someone with a domain of their own may play from this address.
    return sender.startswith("postmaster@") and bool(_FAILURE_SUBJECT.match(words(mail.get("Subject", ""))))


def is_list_mail(mail: Message) -> bool:
    return "List-Id" in mail or "List-Unsubscribe" in mail


def is_reaction(mail: Message, written: Sequence[Line], text: str) -> bool:
    return (
        any(
            part.get_content_type() == "text/vnd.google.email-reaction+json"
            or part.get_content_disposition() == "reaction"
            for part in mail.walk()
        )
        or bool(_OUTLOOK_REACTION.fullmatch(text))
        or (text.endswith(":") and any("/assets/reaction/" in source for line in written for source in line.images))
    )


def failure(report: Message, address: str) -> Outcome | None:
    """What a delivery report (RFC 3464) says became of a mail to this address, unless it may yet arrive."""
    for part in report.walk():
        if not part.get_content_subtype().endswith("delivery-status"):
            continue
        for fields in part.walk():
            if fields.get("Action", "").lower().startswith("failed"):
                return _outcome(fields, address)
    return None


def _outcome(fields: Message, address: str) -> Outcome:
    found = re.match(r"[45]\.[0-9]{1,3}\.[0-9]{1,3}", fields.get("Status", ""))
    status = found[0] if found else "5.0.0"
    missing = status in {"5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10", "5.2.1"} or (
        status in {"5.0.0", "5.1.0", "5.5.0"} and _NO_SUCH_ADDRESS.search(fields.get("Diagnostic-Code", ""))
    )
    # Where mail is forwarded, the address that failed may be only one of those behind the player's.
    named = {
        fields.get(f"{which}-Recipient", "").rpartition(";")[2].strip(" <>").lower() for which in ("Original", "Final")
    }
    if missing and address in named:
        return Outcome(Fate.DEAD, f"bounced: no such address ({status})")
    if status.endswith(".2.2"):
        return Outcome(Fate.SUSPECT, f"bounced: the mailbox is full ({status})")
    if status[2] in "67" or status in {"5.1.7", "5.1.8", "5.2.3", "5.3.4"}:
        return Outcome(Fate.REFUSED, f"bounced: refused for its sender, size or content ({status})")
    return Outcome(Fate.SUSPECT, f"bounced ({status})")
