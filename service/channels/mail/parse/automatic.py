"""Mail that no person wrote: bounces, away notices, read receipts and reactions."""

import re
from collections.abc import Sequence
from email.message import Message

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
_FAILURE_SUBJECT = re.compile(r"(?!re:).*(?:deliver|fail|returned|error|配信)", re.IGNORECASE)
_NULL_PATH = re.compile(r"<>|<?mailer-daemon\b", re.IGNORECASE)


def why_automatic(mail: Message, sender: str) -> str | None:
    """What the headers show this mail to be, if no person wrote it."""
    if mail.get_content_type() == "multipart/report" or _is_from_a_mail_system(mail, sender):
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
