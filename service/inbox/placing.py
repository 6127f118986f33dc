"""What must be known before a message's turn, for `conversation.dating` to tell which page it is for."""

import time

from service.channels.base import Address, Incoming
from service.channels.registry import CHANNELS
from service.store import sightings
from service.store.context import Context
from service.store.inbox import InboxEntry
from service.store.records import Place
from service.store.work import Work

_LOOKS = 20


def named_page(heard: Incoming) -> Place | None:
    """The page of the letter that a message replies to."""
    return heard.answers.place if heard.answers and not heard.is_new else None


def crosses_a_prompt(work: Work, sender: Address) -> bool:
    """Whether a new page is being sent just now to someone whose messages do not say what they answer."""
    player = None if CHANNELS[sender.channel].has_reply_tokens else work.player_at(sender)
    return bool(player and player.notebook and sightings.is_being_sent(work, player.notebook))


def wait_for_crossing(context: Context, entry: InboxEntry) -> None:
    """A send is recorded a moment after it is made. Give it that moment, so as to know whether it went."""
    for _ in range(_LOOKS):
        if context.clock() > entry.received_at + sightings.SAME_MOMENT:
            return
        with context.read() as work:
            if not crosses_a_prompt(work, Address(entry.channel, entry.sender)):
                return
        time.sleep(sightings.SAME_MOMENT / _LOOKS)
