"""Putting right a player's hour or address, at the operator's word."""

from engine.events import Refusal
from service.channels import registry
from service.channels.base import Address
from service.conversation.commands import timing
from service.errors import RequestRefused
from service.outbox import enqueue
from service.players import consent
from service.store import roster
from service.store.outbox import LetterKind
from service.store.records import Contact, Player
from service.store.work import Work
from templates.letter import Block, Letter
from templates.wording import phrase, say


def set_time(work: Work, player: Player, typed: str) -> None:
    """It is read as a player's own TIME would be."""
    try:
        timing.change_time(player, typed, work.now)
    except Refusal as refusal:
        raise RequestRefused(f"The time was not changed. A player would be told: {say(refusal.event)}") from None
    consent.reschedule(work, player)


def offer_address(work: Work, player: Player, typed: str) -> str:
    """A slip of the keys must not hand a diary to a stranger, so the address has to say yes. Gives what comes next."""
    at = _read(work, typed)
    if not player.notebook:
        raise RequestRefused("They have no character yet. Remove them, and invite the right address.")
    if (holder := roster.contact(work, at)) and (holder.confirmed or holder.player_id != player.id):
        raise RequestRefused(f"{at.address} is player {holder.player_id}'s already.")
    for pending in [old for old in player.contacts if old.channel == at.channel and not old.confirmed]:
        consent.remove_address(work, player, pending)
    old = next((old for old in player.contacts if old.channel == at.channel), None)
    new = Contact(at.address, at.channel, confirmed=False)
    work.add_contact(player, new)
    outcome = f"takes the place of {old.address}" if old else "is added"
    if not new.medium.takes_invitations:
        ours = new.medium.own_address(work.settings) or "the service"
        return f"Nothing is sent to {at.address} first. Once it sends OK to {ours}, it {outcome}."
    asked = phrase("connect.confirm", name=player.notebook.diary.name, channel=at.channel, replaces=bool(old))
    enqueue.send(work, new, Letter(enqueue.title(player), (Block("text", asked),)), LetterKind.NOTICE)
    return f"{at.address} is asked to confirm. Once it replies OK, it {outcome}."


def _read(work: Work, typed: str) -> Address:
    for channel in registry.configured(work.settings) or registry.with_providers():
        if address := channel.read_address(typed):
            return Address(channel.key, address)
    raise RequestRefused(f"{typed} is no address on a channel that is set up here. A number needs its country code.")
