"""Mail that may or may not be a player's: it has their address or one of their tokens, but not both."""

from service.conversation.turn import Turn
from service.outbox import enqueue
from service.store import codes, counters, inbox
from service.store.counters import DAY
from service.store.inbox import InboxState
from service.store.outbox import LetterKind
from service.store.records import Contact, Player
from service.store.work import Work
from templates.letter import Block, Letter
from templates.wording import phrase

CODE_DAYS = 7
A_DAY = 20
"""More than this for one player are refused unread, so that a forger cannot fill the disk."""
_SHOWN = 5
_EXCERPT = 300


def where_to_ask(player: Player) -> Contact | None:
    return next((contact for contact in player.reachable if contact.medium.needs_proof), None)


def ask(work: Work, player: Player, *, invited: bool = False) -> None:
    """Show the player, at their own address, what is held. Unless they have just invited it, once a day at most.

    The code releases only what this letter shows, so a forgery cannot ride in behind a true message.
    """
    mailbox = where_to_ask(player)
    found = inbox.of_player(work, player.id, InboxState.HELD, _SHOWN + 1)
    player.held = bool(found and mailbox)
    if not (found and mailbox) or not (invited or counters.count(work, "asked", mailbox.address) == 1):
        return
    shown = found[:_SHOWN]
    player.held = len(found) > _SHOWN
    ids = [row.id for row in shown]
    inbox.mark_asked(work, ids)
    code = codes.issue(work, "held", player, CODE_DAYS * DAY, ids=ids)
    blocks = (
        Block("text", phrase("held.ask", count=len(ids))),
        Block("text", phrase("held.confirm", count=len(ids), code=code, days=CODE_DAYS)),
        *(Block("quote", row.text[:_EXCERPT] + "…" * (len(row.text) > _EXCERPT)) for row in shown if row.text),
    )
    subject = phrase("mail.subject", title=enqueue.title(player), about=phrase("held.subject"))
    enqueue.send(work, mailbox, Letter(subject, blocks), LetterKind.NOTICE)


def release(turn: Turn, code: codes.Code) -> None:
    """Put confirmed messages back in the inbox, where their `player_id` now vouches for them."""
    work = turn.work
    ids = code.data["ids"]
    inbox.release(work, ids)
    turn.say("held.released", count=len(ids))
    turn.send()
    ask(work, turn.player, invited=True)
