"""DELETE: leaving for good."""

from engine.events import Refusal
from service.conversation import keywords
from service.conversation.multiplayer.registry import GATHERING_KINDS
from service.conversation.turn import Commands, Turn
from service.outbox import enqueue
from service.players import erasure
from service.store import codes, gatherings
from service.store.outbox import LetterKind
from service.store.records import Contact, Player
from service.store.work import Work

always = Commands()

CODE_MINUTES = 60


@always.on("delete", f"(?: ({keywords.CODE}))?")
def delete_account(turn: Turn, typed: str) -> None:
    work = turn.work
    player = turn.player
    # By address, since someone who joined after a backup has another number when their messages are read again.
    theirs = sorted(" ".join(contact.at) for contact in player.contacts)
    if not typed:
        turn.say("delete.ask", code=codes.derive(work, "delete", theirs[0]))
        return
    code = keywords.as_stored(typed)
    stored = codes.find(work, code, "delete")  # The first release kept these in the database.
    is_stored = stored and not stored.expired and stored.player_id == player.id
    if not is_stored and not codes.is_derived(work, code, "delete", theirs, CODE_MINUTES, turn.message_id):
        raise Refusal("join.bad_code")
    erase(work, player)
    turn.erased = True
    turn.blocks = []
    turn.subject = enqueue.title(None)
    turn.place = None
    turn.contact = Contact(turn.contact.address, turn.contact.channel, stopped=turn.contact.stopped)
    turn.say("delete.done")
    turn.send(LetterKind.FAREWELL)


def erase(work: Work, player: Player) -> None:
    for gathering in gatherings.of(work, player):
        GATHERING_KINDS[gathering.kind].leave(work, gathering, player)
    erasure.erase(work, player)
