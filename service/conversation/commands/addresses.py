"""A second address, and where prompts go."""

import re

from engine.events import Refusal
from service.channels import registry
from service.channels.channel import Channel
from service.conversation import keywords, saved_address
from service.conversation.turn import Commands, Turn
from service.outbox import enqueue
from service.players import consent
from service.store import codes
from service.store.outbox import LetterKind
from service.store.records import Contact
from templates.letter import Block, Letter
from templates.wording import phrase

commands = Commands()

CODE_MINUTES = 60
_NO = re.compile(r"(?:no|nope|not me|wrong)\b", re.IGNORECASE)


@commands.on("connect")
def connect(turn: Turn) -> None:
    work = turn.work
    player = turn.player
    reply = turn.at_own_address(even_if_stopped=True)
    codes.revoke(work, player, "address")
    ways = (channel.own_address(work.settings) for channel in registry.configured(work.settings))
    reply.say(
        "connect.code",
        code=codes.issue(work, "address", player, CODE_MINUTES * 60),
        minutes=CODE_MINUTES,
        ways=tuple(filter(None, ways)),
        has=tuple(contact.channel for contact in player.contacts if contact.confirmed),
    )
    reply.send(even_if_stopped=not reply.contact.medium.blocks_after_stop)


def ask_to_confirm(turn: Turn) -> None:
    new = turn.contact
    replaces = any(old.channel == new.channel and old.confirmed for old in turn.player.contacts)
    turn.say("connect.confirm", name=turn.notebook.diary.name, channel=new.channel, replaces=replaces)


def take_confirmation(turn: Turn, text: str) -> str | None:
    """Read the answer of an address that asked to be connected. After a clear yes, gives whatever else it says."""
    first, _, rest = text.partition("\n")
    if keywords.is_yes(first):
        connected(turn)
        return rest.strip()
    if _NO.match(first) or keywords.is_stop(first):
        consent.remove_address(turn.work, turn.player, turn.contact)
        turn.contact = Contact(turn.contact.address, turn.contact.channel)
        turn.say("connect.declined")
    else:
        turn.say("connect.unclear")
        ask_to_confirm(turn)
    return None


def connected(turn: Turn) -> None:
    """A new address has proved itself, and the others are told."""
    work = turn.work
    player = turn.player
    new = turn.contact
    others = [contact for contact in player.reachable if contact is not new]
    replaced = consent.confirm(work, player, new)
    for old in others:
        notice = Block("text", phrase("connect.notice", channel=new.channel, replaced=old in replaced))
        enqueue.send(work, old, Letter(enqueue.title(player), (notice,)), LetterKind.NOTICE)
    turn.say("connect.done", name=turn.notebook.diary.name, replaced=bool(replaced), several=len(player.reachable) > 1)
    saved_address.offer(turn)


def _named(word: str) -> Channel | None:
    return next((channel for channel in registry.CHANNELS.values() if word.lower() in channel.via_words), None)


def _is_a_way(line: str) -> bool:
    word = line.split()[-1].rstrip(".!?,;:")
    return word.lower() == "both" or bool(_named(word))


@commands.on("via", r" ([a-z][a-z-]{0,19})", accepts=_is_a_way)
def via(turn: Turn, typed: str) -> None:
    working = {contact.channel for contact in turn.player.reachable}
    if channel := _named(typed):
        chosen = [channel.key]
    elif typed.lower() == "both":
        on_offer = [channel.key for channel in registry.with_providers()]
        chosen = sorted(on_offer, key=lambda key: key not in working)[:2]
    else:
        raise Refusal("connect.which_way")
    for key in chosen:
        if key not in working:
            raise Refusal("connect.missing", channel=key)
    turn.player.via = " ".join(chosen)
    turn.say("connect.via", via=tuple(chosen))
