"""Sending invitations, on a channel that allows a first word from us."""

from collections.abc import Iterator, Sequence

from service import games
from service.channels import registry
from service.channels.base import Address
from service.errors import RequestRefused
from service.ops.inviting import ways
from service.outbox import enqueue
from service.players import safety
from service.settings import Settings
from service.store import blocks, invitations, roster
from service.store.counters import DAY
from service.store.outbox import LetterKind
from service.store.records import Contact
from service.store.work import Work
from templates.letter import Block, Letter
from templates.wording import phrase


def send(work: Work, invited: Sequence[Address], days: int, label: str) -> list[str]:
    """One invitation each. Gives a line for each address, saying what was done."""
    for channel in {registry.CHANNELS[at.channel] for at in invited}:
        if not channel.is_configured(work.settings):
            raise RequestRefused(f"Nothing can be sent by {channel.key}. Set it up with `darkdiaries init`.")
    return list(_send_each(work, invited, days, label))


def _send_each(work: Work, invited: Sequence[Address], days: int, label: str) -> Iterator[str]:
    open_to = {one.sent_to: one.code for one in invitations.every(work) if one.state == "open"}
    for at in dict.fromkeys(invited):
        if roster.contact(work, at):
            yield f"{at.address}: not sent, since they have joined"
        elif None in blocks.blockers(work, None, [safety.fingerprint(work, at.address)]):
            yield f"{at.address}: not sent, since you have blocked them"
        elif at in open_to:
            yield f"{at.address}: not sent, since JOIN {open_to[at]} is still open for them"
        else:
            code = invitations.issue(work, days * DAY, 1, label, at)
            letter = _letter(work.settings, code, days)
            enqueue.send(
                work, Contact(at.address, at.channel), letter, LetterKind.NOTICE, expires_at=work.now + days * DAY
            )
            yield f"{at.address}: JOIN {code}"


def _letter(settings: Settings, code: str, days: int) -> Letter:
    title = games.DEFAULT.view.title
    club = phrase("club.name")
    text = phrase("invitation.text", title=title, club=club, code=code, days=days, ways=ways(settings))
    note = phrase("invitation.note", contact=settings.contact)
    notes = (Block("note", words) for words in (phrase("club.terms"), note) if words)
    return Letter(phrase("invitation.subject", title=title, club=club), (Block("text", text), *notes))
