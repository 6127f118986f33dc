"""Stopping and starting messages, and the link to the web diary."""

from engine.events import Refusal
from service.channels.local import WEB
from service.conversation import keywords
from service.conversation.turn import Commands, Turn
from service.outbox import compose
from service.players import consent, links
from templates.wording import phrase

always = Commands()
"""Those that work even while a character is being made."""
commands = Commands()


def stop(turn: Turn) -> None:
    if turn.contact.medium is WEB:
        raise Refusal("stop.on_the_web")
    was_stopped = turn.contact.stopped
    consent.stop(turn.work, turn.player, turn.contact)
    if not was_stopped:
        turn.say("stop.stopped")
        turn.send(even_if_stopped=True)


for _word in keywords.STOP_WORDS:
    always.on(_word)(stop)


@always.on("start")
def start(turn: Turn) -> None:
    consent.start(turn.work, turn.player, turn.contact)
    turn.say("stop.started", next=turn.next_prompt(), today=turn.today.isoformat())
    if turn.player.paused and not turn.player.resume_on:
        turn.say("pause.still", next=turn.resumes())


@commands.on("link", "(?: (off))?")
def link(turn: Turn, off: str) -> None:
    if off:
        consent.close_ways_in(turn.work, turn.player)
        turn.say("link.off")
    elif links.base(turn.work.settings):
        reply = turn.at_own_address()
        reply.blocks += compose.link(phrase("link.diary"), links.to_diary(turn.work, turn.player))
        reply.say("link.warning", days=links.DIARY_DAYS)
        reply.send()
    else:
        raise Refusal("link.none")
