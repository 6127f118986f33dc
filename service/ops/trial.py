"""The operator's test message. It takes the way that players' messages take, so it shows whether theirs can go."""

from service import addresses
from service.channels import registry
from service.channels.base import Address
from service.errors import RequestRefused
from service.ops import players
from service.outbox import backoff, enqueue
from service.store import outbox, roster
from service.store.outbox import LetterKind, OutboxEntry, OutboxState
from service.store.records import Contact
from service.store.work import Work
from templates.letter import Block, Letter
from templates.wording import phrase

_WORTH_SENDING_FOR = 600


def send(work: Work, typed: str) -> list[int]:
    """Write one to this address, or to each of a numbered player's, and give their ids. Raises `RequestRefused`."""
    title = enqueue.title(None)
    ids = []
    for to in _recipients(work, typed.strip()):
        said = Block("text", phrase("test_message.text", to.brief, title=title))
        letter = Letter(phrase("test_message.subject", title=title), (said,))
        enqueue.send(work, to, letter, LetterKind.NOTICE, expires_at=work.now + _WORTH_SENDING_FOR)
        backoff.hurry(work, to.channel)
        work.flush()
        ids.append(outbox.latest(work, to.at, 1)[0].id)
    return ids


def _recipients(work: Work, typed: str) -> list[Contact]:
    for channel in registry.configured(work.settings):
        if channel.takes_invitations and (address := channel.read_address(typed)):
            known = roster.contact(work, Address(channel.key, address))
            return _willing([known or Contact(address, channel.key)])
    try:
        theirs = players.contacts_of(work, players.find(work, typed))
    except RequestRefused as refusal:
        raise RequestRefused(f"{refusal} Only a mailbox is written to before it has joined.") from None
    meant = {typed, *addresses.spellings(typed)}
    return _willing([contact for contact in theirs if contact.address in meant] or theirs)


def _willing(contacts: list[Contact]) -> list[Contact]:
    if not (willing := [contact for contact in contacts if not contact.stopped]):
        raise RequestRefused("That address is stopped, so nothing is sent to it. `darkdiaries players show` says why.")
    return willing


def has_gone(entry: OutboxEntry) -> bool:
    return entry.state in (OutboxState.SENT, OutboxState.DELIVERED)


def is_tried(entry: OutboxEntry) -> bool:
    return has_gone(entry) or bool(entry.problem) or entry.due_at is None


def verdict(entry: OutboxEntry) -> str:
    if has_gone(entry):
        return f"Sent by {entry.channel}. If the provider later fails to deliver it, `darkdiaries status` will say why."
    if is_tried(entry):
        return f"Not sent by {entry.channel}: {entry.problem or entry.failure}"
    return f"It is still waiting to go by {entry.channel}. Is `darkdiaries serve` running?"
