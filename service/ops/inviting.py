"""Inviting people: by a code that the operator passes on, or by a letter where the channel allows one."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import urlencode

from service import games
from service.channels import registry
from service.channels.base import Address
from service.errors import RequestRefused
from service.outbox import enqueue
from service.settings import Settings
from service.store import invitations, outbox, roster
from service.store.counters import DAY
from service.store.invitations import Invitation
from service.store.outbox import LetterKind
from service.store.records import Contact
from service.store.work import Work
from templates.letter import Block, Letter
from templates.wording import phrase


def links(settings: Settings, code: str) -> dict[str, str]:
    """By channel. The front page, which offers every way, comes first if there is one."""
    found = {
        one.key: link for one in registry.configured(settings) if (link := one.join_link(settings, f"JOIN {code}"))
    }
    return ({"web": f"{settings.public_url}/?{urlencode({'invite': code})}"} if settings.public_url else {}) | found


def ways(settings: Settings) -> tuple[str, ...]:
    return tuple(filter(None, (channel.own_address(settings) for channel in registry.configured(settings))))


def addresses_in(line: str) -> list[Address]:
    """Those that can be invited, from a line of a list, a mail's To: field or a spreadsheet's row."""
    channels = [channel for channel in registry.with_providers() if channel.takes_invitations]
    words = [word.strip("'.") for word in re.split(r'[\s,;|<>()"“”‘]+', line)]
    return [Address(one.key, address) for word in words for one in channels if (address := one.read_address(word))]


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


def revoke(work: Work, typed: str) -> list[Invitation]:
    """The open invitations that have this code, label or address."""
    wanted = typed.strip().casefold()
    code = wanted.removeprefix("join").strip().replace("-", "").upper()
    found = [
        one
        for one in invitations.every(work)
        if wanted and (one.code in (code, wanted.upper()) or wanted in (one.details.label.casefold(), one.details.to))
    ]
    if not (still_open := [one for one in found if one.state == "open"]):
        why = f"That invitation is {found[-1].state} already." if found else f"No invitation goes by {typed}."
        raise RequestRefused(f"{why} `darkdiaries invites list` shows the open ones.")
    for invitation in still_open:
        invitations.revoke(work, invitation)
        if invitation.details.to and not roster.contact(work, invitation.sent_to):
            outbox.drop_waiting(work, invitation.sent_to)
    return still_open
