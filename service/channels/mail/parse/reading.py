"""From a raw mail to what a person said in it."""

import hashlib
import re
from dataclasses import replace
from email.message import Message
from email.utils import parsedate_tz

from service.channels.base import Arrival, Bounce, Decoded, File, Ignored, Incoming, Records, Sent, Unreadable
from service.channels.mail import addressing
from service.channels.mail.parse import automatic, bounces, envelope, mime, quotes
from service.channels.mail.parse.lines import Line, as_text, letters
from service.channels.mail.parse.originals import Originals
from service.channels.mail.parse.signatures import Habits, Trimmer, digest, without_footers

CHANNEL = addressing.CHANNEL
_MOST_QUOTED = 5
_STOP_LINK = re.compile(r"stop(?: |%20|\+)[0-9a-f]{24}", re.IGNORECASE)
_UNSUBSCRIBE_BOILERPLATE = re.compile(r"[^\n]{0,80}(?:automatically generated|unsubscribe)[^\n]{0,120}", re.IGNORECASE)
_SAYS_NOTHING = re.compile(r"\W*(?:no subject|hello|hi|hey)\W*", re.IGNORECASE)


def arrival(raw: bytes, recipient: str = "", null_sender: bool = False) -> Arrival:
    """Name a mail by its headers. One that has the null sender is given no sender."""
    head = mime.headers(raw)
    sender = envelope.sender(head)[1]
    key = hashlib.sha256(sender.encode() + b"\0" + (head.get("Message-ID", "").encode() or raw)).hexdigest()
    return Arrival(CHANNEL, key, "" if null_sender else sender, raw, recipient)


def read(arrival: Arrival, records: Records) -> Decoded:
    head = mime.headers(arrival.raw)
    if envelope.is_our_own(head, records):
        return Ignored("our own mail")
    sent = envelope.bearing(envelope.tokens(head, arrival.recipient), arrival.sender, records)
    theirs = _written_for(arrival.sender, sent, records)
    answers = theirs or next(iter(sent), None)
    offset = (parsedate_tz(head.get("Date", "")) or [None])[-1]
    said = Incoming(
        "STOP",
        proven=bool(theirs),
        answers=answers,
        thread=head.get("Message-ID", ""),
        utc_offset=offset // 60 if offset is not None and abs(offset) <= 14 * 3600 else None,
    )
    # Some clients mark the mail behind their Unsubscribe button as automatic.
    if arrival.sender and _STOP_LINK.fullmatch(envelope.subject(head)):
        return said
    if why := automatic.why_automatic(head, arrival.sender):
        return _bounce(arrival, [one for one in sent if one.id], records) or Ignored(why)
    if automatic.is_list_mail(head) and not said.proven:
        return Ignored("a mailing list")
    try:
        mail = mime.parse(arrival.raw)
        body = mime.body(mail)
    except Unreadable as error:
        raise Unreadable(str(error), answers) from None
    except mime.MALFORMED:
        raise Unreadable("it is malformed", answers) from None
    return _written(arrival, mail, body, sent, said, records)


def _written_for(sender: str, sent: list[Sent], records: Records) -> Sent | None:
    """The first of these that went to the sender, under any spelling or as a confirmed alias."""
    return next((one for one in sent if one.to == sender or (sender and records.writes_for(sender, one.to))), None)


def is_proven(arrival: Arrival, records: Records) -> bool:
    """Its headers are enough to tell."""
    head = mime.headers(arrival.raw)
    if envelope.is_our_own(head, records) or automatic.why_automatic(head, arrival.sender):
        return False
    sent = envelope.bearing(envelope.tokens(head, arrival.recipient), arrival.sender, records)
    return bool(_written_for(arrival.sender, sent, records))


def whole_text(arrival: Arrival) -> str:
    return "\n".join(line.text for line in mime.body(mime.parse(arrival.raw)).lines)


def _written(
    arrival: Arrival, mail: Message, body: mime.Body, sent: list[Sent], said: Incoming, records: Records
) -> Decoded:
    answers = said.answers
    player = answers.to if answers and said.proven else records.address_of(arrival.sender)
    writer = player or arrival.sender
    quotable = [one for one in sent if one.letter.blocks][:_MOST_QUOTED]
    if not quotable and (envelope.is_reply(mail) or not sent):
        quotable = records.latest(writer, _MOST_QUOTED)
    originals = Originals([one.letter for one in quotable], lost=bool(answers and answers.lost_at))
    pieces = quotes.written(body.lines, originals, _parties(arrival, mail, sent))
    kept = [line for piece in pieces for line in piece]
    if automatic.is_reaction(mail, kept, as_text(kept)):
        return Ignored("a reaction")

    habits = Habits.load(records.habits(writer))
    program = mail.get("X-Mailer", "") or mail.get("User-Agent", "") or said.thread.rpartition("@")[2]
    trimmer = Trimmer(habits, digest(re.sub(r"\(.*|[\d.]+", "", program).encode()), envelope.sender(mail)[0])
    subject = "" if envelope.is_reply(mail) else envelope.subject(mail)
    if text := _join(subject, kept, said, arrival.sender, records):
        trimmer.under_join(kept, records.join_in)
    else:
        text = as_text(trimmer.answer(pieces) if records.is_joining(writer) else trimmer.story(pieces))
        text = _with_command(subject, text, envelope.subject(mail), records)

    is_title = not _SAYS_NOTHING.fullmatch(subject) and not text.startswith(subject)
    mentioned = envelope.bearing(envelope.tokens_in(text), arrival.sender, records)
    tokens = {one.token for one in (*sent, *mentioned)}
    return replace(
        said,
        text=_without(tokens, mime.printable(text)).strip(),
        files=tuple(replace(file, name=_without(tokens, file.name)) for file in _files(body, kept, trimmer)),
        habits=habits.dump(),
        title=_without(tokens, subject).strip() if is_title else "",
        is_new=answers is not None and _is_new(mail, answers, has_quote=len(pieces) > 1),
    )


def _join(subject: str, kept: list[Line], said: Incoming, sender: str, records: Records) -> str:
    """A JOIN may lie in the subject, the body or both. From a player, the subject must be one."""
    first = next((line.text.strip() for line in kept if not line.blank), "")
    is_plain = records.is_join(subject) or (records.is_join(first) and not records.is_player(sender))
    if not is_plain and (said.answers or records.address_of(sender)):
        return ""
    body = as_text(without_footers(kept))
    line = records.join_in(f"{subject}\n{body}")
    is_only_a_title = said.proven and line == "JOIN" and body and not subject.isupper() and not records.is_join(first)
    return "" if is_only_a_title else line


def _with_command(subject: str, text: str, as_sent: str, records: Records) -> str:
    """A new mail's subject stands for an empty body, and STOP, HELP or LINK in capitals stands above any."""
    if (not text or _UNSUBSCRIBE_BOILERPLATE.fullmatch(text)) and records.is_stop(as_sent):
        return "STOP"
    if not text:
        return subject
    if not (subject.isupper() and (word := records.keyword(subject))):
        return text
    return subject if word in (records.keyword(text), records.keyword(f"{subject} {text}")) else f"{subject}\n\n{text}"


def _is_new(mail: Message, answers: Sent, has_quote: bool) -> bool:
    """Whether it only went to the address of a letter, as a saved contact does, and is no reply to it.

    A reply that a link started has no thread headers. One that follows the player's own mail has no token in them.
    """
    if envelope.is_saved_address(answers):
        return True
    thread = f"{mail.get('In-Reply-To', '')} {mail.get('References', '')}".lower()
    if answers.token in thread:
        return False
    if not thread.strip():
        return not (has_quote or envelope.has_reply_prefix(mail))
    asked = letters(answers.letter.subject.removeprefix("Re: "))
    return asked not in letters(envelope.subject(mail))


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
    about = records.by_token(envelope.returned_tokens(arrival.raw)) or sent
    if not about:
        return None
    outcome = bounces.outcome(arrival.raw, about[0].to)
    return Bounce(about[0], outcome) if outcome else None


def _parties(arrival: Arrival, mail: Message, sent: list[Sent]) -> quotes.Parties:
    written_to = envelope.addresses_in(f"{arrival.recipient} {mail.get('To', '')}")[:_MOST_QUOTED]
    plain = {re.sub(r"\+[0-9a-f]{24}@", "@", address) for address in written_to if envelope.TOKEN.search(address)}
    # A player may share our mailbox, but a copy to themselves does not make their address ours.
    ours = plain | ({*written_to} - {arrival.sender} or {*written_to})
    parent = mail.get("In-Reply-To", "").lower()
    follows_own_mail = bool(parent) and not any(one.token in parent for one in sent)
    return quotes.Parties(tuple(ours), arrival.sender, envelope.sender(mail)[0].lower(), follows_own_mail)


def _without(tokens: set[str], text: str) -> str:
    present = [token for token in tokens if token in text.lower()]
    return re.sub(rf"(?i)(?:\+|%2b)?(?:{'|'.join(present)})", "", text) if present else text
