"""Mail that may or may not be a player's: it has their address or one of their tokens, but not both."""

from sqlalchemy import select, update

from service import post
from service.store import codes, counters
from service.store.counters import DAY
from service.store.records import Player
from service.store.tables import inbox
from service.store.work import Work
from service.turn import Turn
from templates.letter import Block, Letter
from templates.wording import phrase

CODE_DAYS = 7
A_DAY = 20
"""More than this for one player are refused unread, so that a forger cannot fill the disk."""
_SHOWN = 5
_EXCERPT = 300


def ask(work: Work, player: Player, *, invited: bool = False) -> None:
    """Show the player, at their own address, what is held. Unless they have just invited it, once a day at most.

    The code releases only what this letter shows, so a forgery cannot ride in behind a true message.
    """
    mailbox = next((contact for contact in player.reachable if contact.channel == "email"), None)
    unasked = select(inbox.c.id, inbox.c.text).where(inbox.c.player_id == player.id, inbox.c.state == "held")
    found = work.connection.execute(unasked.order_by(inbox.c.id).limit(_SHOWN + 1)).all()
    player.held = bool(found and mailbox)
    if not (found and mailbox) or not (invited or counters.count(work, "asked", mailbox.address) == 1):
        return
    shown, player.held = found[:_SHOWN], len(found) > _SHOWN
    ids = [row.id for row in shown]
    work.connection.execute(update(inbox).where(inbox.c.id.in_(ids)).values(state="asked"))
    code = codes.issue(work, "held", player, CODE_DAYS * DAY, ids=ids)
    blocks = (
        Block("text", phrase("held.ask", count=len(ids))),
        Block("text", phrase("held.confirm", count=len(ids), code=code, days=CODE_DAYS)),
        *(Block("quote", row.text[:_EXCERPT] + "…" * (len(row.text) > _EXCERPT)) for row in shown if row.text),
    )
    subject = phrase("mail.subject", title=post.title(player), about=phrase("held.subject"))
    post.send(work, mailbox, Letter(subject, blocks), "notice")


def release(turn: Turn, code: codes.Code) -> None:
    """Put confirmed messages back in the inbox, where their `player_id` now vouches for them."""
    work, ids = turn.work, code.data["ids"]
    confirmed = update(inbox).where(inbox.c.id.in_(ids), inbox.c.state == "asked")
    work.connection.execute(confirmed.values(state="new", due_at=work.now, attempts=0))
    work.wakes.add("inbox")
    turn.say("held.released", count=len(ids))
    turn.send()
    ask(work, turn.player, invited=True)
