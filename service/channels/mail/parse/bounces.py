"""What a mail system's notice says became of one of our mails."""

import logging
import re
from email.message import Message

from service import errors
from service.channels.base import Fate, Outcome, Unreadable
from service.channels.mail import refusals
from service.channels.mail.parse import mime

log = logging.getLogger(__name__)

_MOST_BYTES = 200_000
"""The notice comes first. The rest is our own mail, which may be a whole book."""
_MOST_WORDS = 5000
_RETURNED_MAIL = re.compile(r"^\W{0,4}(?:received|return-path|message-id|mime-version|dkim-signature):", re.I | re.M)
_QUOTED_REFUSAL = re.compile(r"\b55\d[ -]#?5\.\d\.\d")
_LIMIT_REACHED = "The mail provider has written to say that our sending limit is reached."


def outcome(raw: bytes, address: str) -> Outcome | None:
    """None unless a mail has failed for good. `address` is where we sent it."""
    from flufl.bounce import all_failures

    try:
        notice = mime.parse(raw[:_MOST_BYTES])
        delayed, failed = all_failures(notice)
        status, words = _cause(notice)
    except (Unreadable, ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        log.warning("a mail system's notice could not be read: %s", errors.describe(error))
        return None
    if delayed and not failed:
        return None
    if refusals.is_spent_quota(status, words):
        return Outcome(Fate.OUR_FAULT, _LIMIT_REACHED)
    # Each of our mails has one recipient, so a refusal that is quoted need not name them.
    if not failed and not _QUOTED_REFUSAL.search(words):
        return None
    code = f" ({status})" if status else ""
    if mailbox := refusals.of_mailbox(status, words):
        fate, why = mailbox
        # Where mail is forwarded, the address that failed may be only one of those behind the player's.
        if fate is not Fate.DEAD or address.encode() in {one.lower() for one in failed}:
            return Outcome(fate, f"Bounced. {why}{code}.")
    if status[2:3] in {"6", "7"} or status in {"5.1.7", "5.1.8"} or refusals.is_too_large(status):
        return Outcome(Fate.REFUSED, f"Bounced. It was refused for its sender, size or content{code}.")
    return Outcome(Fate.SUSPECT, f"Bounced{code}.")


def _cause(notice: Message) -> tuple[str, str]:
    """The status code, if there is one, and the notice's own words. A story in the returned mail is none of them."""
    report = next((part for part in notice.walk() if part.get("Action", "").lower().startswith("fail")), Message())
    text = next((part for part in notice.walk() if part.get_content_maintype() == "text"), Message())
    written = "\n".join(line.text for line in mime.body(text).lines)
    words = " ".join(f"{report.get('Diagnostic-Code', '')} {_RETURNED_MAIL.split(written, 1)[0][:_MOST_WORDS]}".split())
    codes = refusals.STATUS.findall(f"{report.get('Status', '')} {words}")
    return next((code for code in codes if not code.endswith(".0.0")), codes[0] if codes else ""), words
