"""A second address, and leaving for good."""

from sqlalchemy import delete, exists, select, update

from engine.events import Refusal
from service import due, links, post
from service.channels.mail.intake import NAMELESS
from service.commands.company import COMPANIES
from service.store import codes, gatherings, transcript
from service.store.records import Contact, Player
from service.store.tables import contacts, counters, inbox, outbox, players
from service.store.work import Work
from service.turn import Commands, Turn
from templates.letter import Block, Letter
from templates.wording import phrase

always = Commands()
commands = Commands()

CODE_MINUTES = 60
CODE = r"(?=[a-z-]*\d)[a-z0-9-]{4,40}"
"""What can only be meant as a code."""


@commands.on("connect")
def connect(turn: Turn) -> None:
    settings = turn.work.settings
    ways = (settings.number_to_text, settings.mail_from)
    reply = turn.at_own_address()
    codes.revoke(turn.work, turn.player, "address")
    reply.say(
        "connect.code",
        code=codes.issue(turn.work, "address", turn.player, CODE_MINUTES * 60),
        minutes=CODE_MINUTES,
        ways=tuple(way if isinstance(way, str) else way.address for way in ways if way),
    )
    reply.send()


def connected(turn: Turn) -> None:
    """A new address has proved itself. It takes the place of any other on its channel, and the others are told."""
    work, player, new = turn.work, turn.player, turn.contact
    new.confirmed = True
    others = [contact for contact in player.contacts if contact is not new]
    # The old one may be in other hands, with every link and code that it was sent, and any sign-up that it began.
    if is_replacement := any(old.channel == new.channel for old in others):
        codes.revoke(work, player, *links.KINDS, "address")
    for old in others:
        replaced = old.channel == new.channel
        if replaced or (is_replacement and not old.confirmed):
            post.stop(work, player, Contact(old.address, old.channel), "replaced")
            work.remove_contact(player, old)
        if old.confirmed and not old.stopped:
            notice = Block("text", phrase("connect.notice", channel=new.channel, replaced=replaced))
            post.send(work, old, Letter(post.title(player), (notice,)), "notice")
    due.wake(player, work.now)
    turn.say("connect.done", name=turn.notebook.diary.name, replaced=is_replacement)


@commands.on("via", " (sms|text|email|e-mail|mail|both)")
def via(turn: Turn, typed: str) -> None:
    way = {"text": "sms", "mail": "email", "e-mail": "email"}.get(typed.lower(), typed.lower())
    for channel in ("sms", "email") if way == "both" else (way,):
        if not any(contact.channel == channel for contact in turn.player.reachable):
            raise Refusal("connect.missing", channel=channel)
    turn.player.via = way
    turn.say("connect.via", via=way)


@always.on("delete", f"(?: ({CODE}))?")
def delete_account(turn: Turn, typed: str) -> None:
    work, player = turn.work, turn.player
    if not typed:
        codes.revoke(work, player, "delete")
        turn.say("delete.ask", code=codes.issue(work, "delete", player, CODE_MINUTES * 60))
        return
    code = codes.find(work, typed.upper().replace("-", ""), "delete")
    if not code or code.expired or code.player_id != player.id:
        raise Refusal("join.bad_code")
    erase(work, player)
    turn.erased, turn.blocks, turn.subject, turn.place = True, [], post.title(None), None
    turn.contact = Contact(turn.contact.address, turn.contact.channel, stopped=turn.contact.stopped)
    turn.say("delete.done")
    turn.send("farewell")


def erase(work: Work, player: Player) -> None:
    """Remove every page, message, photo and address of a player's."""
    for gathering in gatherings.of(work, player):
        COMPANIES[gathering.kind].leave(work, gathering, player)
    work.remove_player(player)
    addresses = _addresses_left_by(work, player)
    theirs = (inbox.c.player_id == player.id) | (inbox.c.player_id.is_(None) & inbox.c.sender.in_(addresses))
    work.connection.execute(update(inbox).where(theirs).values(ERASED))
    to_nobody_else = outbox.c.address.in_(addresses) & ~exists().where(players.c.id == outbox.c.player_id)
    work.connection.execute(delete(outbox).where((outbox.c.player_id == player.id) | to_nobody_else))
    work.connection.execute(delete(counters).where(counters.c.subject.in_(addresses)))
    transcript.forget(work, addresses)
    work.wakes.add("scrub")


def _addresses_left_by(work: Work, removed: Player) -> set[str]:
    """Every address that they had or wrote from, but for any that is now another player's."""
    senders = select(inbox.c.sender).where(inbox.c.player_id == removed.id).distinct()
    known = {*work.connection.scalars(senders), *(contact.address for contact in removed.contacts)} - {"", NAMELESS}
    return known - set(work.connection.scalars(select(contacts.c.address).where(contacts.c.address.in_(known))))


ERASED = dict.fromkeys(("player_id", "due_at", "problem", "text")) | {
    "state": "erased",
    "sender": "",
    "recipient": "",
    "raw": b"",
}
"""What is left of an inbox row: its key, by which a replay is known."""
