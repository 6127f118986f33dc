"""The address that a player saves, to write whenever something happens."""

from service.conversation.turn import Turn
from service.outbox import enqueue
from service.players import tokens
from service.store.records import Contact, Player
from service.store.work import Work
from templates.letter import Block, Enclosure, Letter
from templates.wording import phrase


def offer(turn: Turn) -> None:
    found = with_card(turn.work, turn.player, turn.contact)
    turn.blocks += found.blocks
    turn.enclosures += found.enclosures


def with_card(work: Work, player: Player, contact: Contact) -> Letter:
    """A paragraph and a contact card to add to a letter. Both are empty where the channel has no such address."""
    address = contact.medium.reply_address(work.settings, tokens.for_saving(work.secret, contact.at, player.id))
    if not address:
        return Letter("", ())
    name = enqueue.title(player)
    card = Enclosure(f"{name}.vcf", "vcf", _card(name, address), media_type="text/vcard")
    return Letter("", (Block("note", phrase("saved.address", address=address)),), (card,))


def _card(name: str, address: str) -> str:
    """vCard 3.0, which every address book opens."""
    name = name.translate({ord(sign): f"\\{sign}" for sign in "\\,;"})
    fields = ("VERSION:3.0", f"N:;{name};;;", f"FN:{name}", f"EMAIL;TYPE=INTERNET:{address}")
    return "".join(f"{line}\r\n" for line in ("BEGIN:VCARD", *fields, "END:VCARD"))
