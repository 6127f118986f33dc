"""From a raw mail to what a person said in it."""

import hashlib
import re
from dataclasses import replace
from email.message import Message
from email.utils import parseaddr, parsedate_tz

from service import addresses
from service.channels.base import Arrival, Bounce, Decoded, File, Ignored, Incoming, Records, Sent, Unreadable
from service.channels.mail.parse import automatic, mime, quotes
from service.channels.mail.parse.lines import Line, as_text
from service.channels.mail.parse.originals import Originals
from service.channels.mail.parse.signatures import Habits, Trimmer, digest

CHANNEL = "email"
_LONGEST_HEAD = 200_000
_MOST_TOKENS = 50
_MOST_QUOTED = 5
_RECIPIENTS = ("To", "Cc", "Delivered-To", "X-Original-To")
_TOKEN = re.compile(r"(?:(?<=%2[0b])|(?<![0-9a-f]))[0-9a-f]{24}(?![0-9a-f])", re.IGNORECASE)
_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]++@[\w.-]+")
_STOP_LINK = re.compile(r"stop(?: |%20|\+)[0-9a-f]{24}", re.IGNORECASE)
_UNSUBSCRIBE_BOILERPLATE = re.compile(r"[^\n]{0,80}(?:automatically generated|unsubscribe)[^\n]{0,120}", re.IGNORECASE)
_REPLY_PREFIX = re.compile(r"(?:re|aw|sv|vs|r|res|odp|antw|fwd?|wg|tr|回复|回覆)(?:\[\d+\])? ?[:：]", re.IGNORECASE)
_SAYS_NOTHING = re.compile(r"\W*(?:no subject|hello|hi|hey)\W*", re.IGNORECASE)
# What the standard library's mail and HTML parsers raise on input that they cannot follow.
_MALFORMED = (ValueError, TypeError, LookupError, RecursionError)


def arrival(raw: bytes, recipient: str = "", null_sender: bool = False) -> Arrival:
    """Name a mail by its headers. One that has the null sender is given no sender."""
    head = mime.headers(raw)
    sender = _sender(head)[1]
    key = hashlib.sha256(sender.encode() + b"\0" + (head.get("Message-ID", "").encode() or raw)).hexdigest()
    return Arrival(CHANNEL, key, "" if null_sender else sender, raw, recipient)


def concerns_us(raw: bytes, recipient: str, records: Records) -> bool:
    """Whether a mail, in a mailbox that may be somebody's own, is for the service."""
    head = mime.headers(raw)
    sender = _sender(head)[1]
    if records.by_token(_tokens(head, recipient)) or records.is_player(sender) or records.was_player(sender):
        return True
    if automatic.why_automatic(head, sender):
        return automatic.is_report(head) and bool(records.by_token(_returned_tokens(raw)))
    if automatic.is_list_mail(head):
        return False
    try:
        return bool(_join_subject(head, records) or records.is_join(_first_line(mime.body(mime.parse(raw)).lines)))
    except (Unreadable, *_MALFORMED):
        return False


def read(arrival: Arrival, records: Records) -> Decoded:
    head = mime.headers(arrival.raw)
    if records.by_token(_TOKEN.findall(head.get("Message-ID", "").lower())):
        return Ignored("our own mail")
    sent = records.by_token(_tokens(head, arrival.recipient))
    answers = next((one for one in sent if one.to == arrival.sender), sent[0] if sent else None)
    offset = (parsedate_tz(head.get("Date", "")) or [None])[-1]
    said = Incoming(
        "STOP",
        proven=answers is not None and answers.to == arrival.sender,
        answers=answers,
        thread=head.get("Message-ID", ""),
        utc_offset=offset // 60 if offset is not None and abs(offset) <= 14 * 3600 else None,
    )
    # Some clients mark the mail behind their Unsubscribe button as automatic.
    if arrival.sender and _STOP_LINK.fullmatch(_subject(head)):
        return said
    if why := automatic.why_automatic(head, arrival.sender):
        return _bounce(arrival, sent, records) or Ignored(why)
    if automatic.is_list_mail(head) and not said.proven:
        return Ignored("a mailing list")
    try:
        mail = mime.parse(arrival.raw)
        body = mime.body(mail)
    except Unreadable as error:
        raise Unreadable(str(error), answers) from None
    except _MALFORMED:
        raise Unreadable("it is malformed", answers) from None
    return _written(arrival, mail, body, sent, said, records)


def is_proven(arrival: Arrival, records: Records) -> bool:
    """Its headers are enough to tell."""
    headers = re.split(rb"\r?\n\r?\n", arrival.raw[:_LONGEST_HEAD], maxsplit=1)[0]
    try:
        decoded = read(replace(arrival, raw=headers), records)
    except Unreadable as error:
        return error.answers is not None and error.answers.to == arrival.sender
    return isinstance(decoded, Incoming) and decoded.proven


def whole_text(arrival: Arrival) -> str:
    return "\n".join(line.text for line in mime.body(mime.parse(arrival.raw)).lines)


def _written(
    arrival: Arrival, mail: Message, body: mime.Body, sent: list[Sent], said: Incoming, records: Records
) -> Decoded:
    sender = arrival.sender
    quotable = sent[:_MOST_QUOTED] or records.latest(sender, _MOST_QUOTED)
    pieces = quotes.written(body.lines, Originals([one.letter for one in quotable]), _parties(arrival, mail, sent))
    kept = [line for piece in pieces for line in piece]
    if automatic.is_reaction(mail, kept, as_text(kept)):
        return Ignored("a reaction")

    habits = Habits.load(records.habits(sender))
    program = mail.get("X-Mailer", "") or mail.get("User-Agent", "") or said.thread.rpartition("@")[2]
    trimmer = Trimmer(habits, digest(re.sub(r"\(.*|[\d.]+", "", program).encode()))
    first = _first_line(kept)
    join = _join_subject(mail, records)
    if records.is_join(first) and (join or not records.is_player(sender)):
        text = max(first, join, key=len)
        trimmer.under_join(kept[next(at for at, line in enumerate(kept) if not line.blank) + 1 :])
    elif join:
        text = join
        trimmer.under_join(kept)
    else:
        text = as_text(trimmer.answer(pieces) if records.is_joining(sender) else trimmer.story(pieces))

    files = _files(body, kept, trimmer)
    subject = _subject(mail)
    if records.is_stop(subject) and (not text or _UNSUBSCRIBE_BOILERPLATE.fullmatch(text)):
        text = "STOP"
    elif not text and not _is_reply(mail):
        text = subject
    is_title = not _is_reply(mail) and not _SAYS_NOTHING.fullmatch(subject) and not text.startswith(subject)
    mentioned = records.by_token(_unique(_TOKEN.findall(text)))
    tokens = {one.token for one in (*sent, *mentioned)}
    return replace(
        said,
        text=_without(tokens, mime.printable(text)).strip(),
        files=tuple(replace(file, name=_without(tokens, file.name)) for file in files),
        habits=habits.dump(),
        title=_without(tokens, subject).strip() if is_title else "",
    )


def _files(body: mime.Body, kept: list[Line], trimmer: Trimmer) -> list[File]:
    """All but the pictures of a quoted mail and of a signature."""
    shown = {source for line in kept for source in line.images}
    quoted = {source for line in body.lines for source in line.images} - shown
    signed = {source for line in kept if line.signature for source in line.images}
    signed |= {source for line in trimmer.removed for source in line.images}
    return [
        file
        for source, file in body.files
        if source not in quoted
        and not (source in shown and trimmer.habits.is_logo(file.name, file.data, source in signed))
    ]


def _bounce(arrival: Arrival, sent: list[Sent], records: Records) -> Bounce | None:
    about = records.by_token(_returned_tokens(arrival.raw)) or sent
    if not about:
        return None
    try:
        outcome = automatic.failure(mime.parse(arrival.raw), about[0].to)
    except (Unreadable, *_MALFORMED):
        return None
    return Bounce(about[0], outcome) if outcome else None


def _sender(head: Message) -> tuple[str, str]:
    """The name and the normalised address."""
    try:
        name, address = parseaddr(head.get("From", ""))
    except RecursionError:
        return "", ""
    return mime.words(name), addresses.email(address) or ""


def _parties(arrival: Arrival, mail: Message, sent: list[Sent]) -> quotes.Parties:
    written_to = _ADDRESS.findall(" ".join([arrival.recipient, mail.get("To", "")]).lower())[:_MOST_QUOTED]
    ours = {*written_to, *(re.sub(r"\+[0-9a-f]{24}@", "@", address) for address in written_to)}
    parent = mail.get("In-Reply-To", "").lower()
    follows_own_mail = bool(parent) and not any(one.token in parent for one in sent)
    return quotes.Parties(tuple(ours - {arrival.sender}), arrival.sender, _sender(mail)[0].lower(), follows_own_mail)


def _tokens(head: Message, recipient: str) -> list[str]:
    """Whatever could be a token of ours, the most direct first."""
    direct = [recipient, *(value for name in (*_RECIPIENTS, "In-Reply-To") for value in head.get_all(name, []))]
    references = _TOKEN.findall(head.get("References", ""))
    return _unique([*_TOKEN.findall(" ".join(direct)), *references[::-1], *_TOKEN.findall(_subject(head))])


def _returned_tokens(raw: bytes) -> list[str]:
    """From the headers of the mail that a report returns."""
    return _unique(
        [token.decode() for token in re.findall(rb"(?i)\nmessage-id:\s{0,9}<([0-9a-f]{24})@", raw[:500_000])]
    )


def _unique(tokens: list[str]) -> list[str]:
    return list(dict.fromkeys(token.lower() for token in tokens))[:_MOST_TOKENS]


def _without(tokens: set[str], text: str) -> str:
    present = [token for token in tokens if token in text.lower()]
    return re.sub(rf"(?i)\+?(?:{'|'.join(present)})", "", text) if present else text


def _subject(head: Message) -> str:
    return mime.words(head.get("Subject", ""))


def _is_reply(head: Message) -> bool:
    return bool(head.get("In-Reply-To") or _REPLY_PREFIX.match(_subject(head)))


def _join_subject(head: Message, records: Records) -> str:
    return subject if records.is_join(subject := _subject(head)) and not _is_reply(head) else ""


def _first_line(lines: list[Line]) -> str:
    return next((line.text.strip() for line in lines if not line.blank), "")
