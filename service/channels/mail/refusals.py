"""What a mail server's codes and words mean, whether it says them at once or mails them back."""

import re

from service.channels.base import Fate

STATUS = re.compile(r"(?<![\d.])[45]\.[0-7]\.\d{1,3}(?!\.?\d)")
"""An enhanced status code (RFC 3463), and not a piece of an IP address."""
SENDER_REMEDY = "Check the user, the password, that the sender is verified, and the daily sending limit"

_NO_SUCH_ADDRESS = {"5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10"}
_UNSPECIFIC = {"", "5.0.0", "5.1.0", "5.5.0"}
_UNKNOWN_USER = re.compile(
    r"user unknown|unknown (?:user|recipient)|no such (?:user|mailbox|recipient|address)|does(?:n't| not) exist",
    re.IGNORECASE,
)
_CLOSED = re.compile(r"disabled|inactive|discontinued", re.IGNORECASE)
_TOO_FAST = re.compile(r"receiving mail (?:at a rate|too quickly)|rate.?limit|receiving.?rate", re.IGNORECASE)
_SPENT_QUOTA = re.compile(
    r"limit for sending mail|(?:daily|user|hour) sending (?:limit|quota)|daily message quota|SubmissionQuotaExceeded"
    r"|maximum credits exceeded",
    re.IGNORECASE,
)


def is_spent_quota(status: str, words: str) -> bool:
    """Whether our own account may send no more for now."""
    return status == "5.4.5" or bool(_SPENT_QUOTA.search(words))


def is_too_large(status: str) -> bool:
    return status in {"5.2.3", "5.3.4"}


def of_mailbox(status: str, words: str) -> tuple[Fate, str] | None:
    """What is wrong with the recipient's mailbox, if the server has said."""
    # Gmail gives 5.2.1 both for a mailbox that is closed and for one that is only busy.
    if _TOO_FAST.search(words):
        return Fate.UNREACHABLE, "The mailbox is receiving too fast"
    if status in _NO_SUCH_ADDRESS or (status in {*_UNSPECIFIC, "5.2.1"} and _UNKNOWN_USER.search(words)):
        return Fate.DEAD, "The address does not exist"
    if status == "5.2.1" and _CLOSED.search(words):
        return Fate.DEAD, "The mailbox has been closed"
    if status.endswith(".2.2"):
        return Fate.SUSPECT, "The mailbox is full"
    return None
