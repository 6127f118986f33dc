"""Invitations as the operator handles them: their links, whom they can go to, and revoking one."""

import re
from urllib.parse import urlencode

from service.channels import registry
from service.channels.base import Address
from service.errors import RequestRefused
from service.settings import Settings
from service.store import invitations, outbox, roster
from service.store.invitations import Invitation
from service.store.work import Work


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
