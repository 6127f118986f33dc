"""Removing every page, message, photo and address of a player's."""

from service.channels.base import NAMELESS, Address
from service.store import counters, inbox, invitations, ledger, outbox, roster, transcript
from service.store.records import Player
from service.store.work import Work


def erase(work: Work, player: Player) -> None:
    """They must have left their gatherings first."""
    ledger.note_erased(work, player)
    work.remove_player(player)
    addresses = _addresses_left_by(work, player)
    inbox.erase_player(work, player.id, addresses)
    outbox.erase_player(work, player.id, addresses)
    invitations.forget(work, addresses)
    counters.forget(work, [at.address for at in addresses])
    transcript.forget(work, [at.address for at in addresses])
    work.wakes.add("scrub")


def _addresses_left_by(work: Work, removed: Player) -> set[Address]:
    """Every address that they had or wrote from, but for any that is now another player's."""
    known = inbox.senders(work, removed.id) | {contact.at for contact in removed.contacts}
    named = {at for at in known if at.address not in ("", NAMELESS)}
    return named - roster.in_use(work, named)
