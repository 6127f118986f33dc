"""When messages come, and the link to the web diary."""

import re
from dataclasses import replace

from engine.events import Refusal
from engine.grammar import Command
from service.channels.local import WEB
from service.conversation import awaiting, keywords
from service.conversation.turn import Commands, Turn
from service.outbox import compose
from service.places import times
from service.players import consent, links
from service.store.records import Player
from templates.wording import phrase

always = Commands()
"""Those that work even while a character is being made."""
commands = Commands()

LONGEST_PAUSE = 365
_OPTIONS_SHOWN = 4
_NEAR_MINUTES = 180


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
        turn.say("pause.still")


@commands.on("pause", r"(?: (?:for )?(\d{1,9})(?: days?)?)?")
def pause(turn: Turn, days: str) -> None:
    player = turn.player
    if days and not 1 <= int(days) <= LONGEST_PAUSE:
        raise Refusal("pause.range", most=LONGEST_PAUSE)
    consent.pause(turn.work, player, int(days) if days else None)
    resumes = player.resume_on.isoformat() if player.resume_on else None
    turn.say("pause.until" if days else "pause.open", next=resumes, today=turn.today.isoformat())


@commands.on("resume")
def resume(turn: Turn) -> None:
    consent.resume(turn.work, turn.player)
    turn.say("pause.resumed", next=turn.next_prompt(), today=turn.today.isoformat())


def change_time(player: Player, typed: str, word: str = "") -> None:
    """Take a time, a place or both. If it is refused, `word` goes before each suggestion to make it a reply."""
    when = times.read(typed, player.zone)
    if (
        isinstance(when, times.Unclear)
        and not when.options
        and (plainer := times.within(typed) or times.place_within(typed))
    ):
        # A place that we do not know is worth a second asking. Other words round a time are not.
        is_place = when.cause == "unknown_place" and re.search(r"\b[A-Z][a-z]+\W*$", typed)
        when = when if is_place and " " not in plainer else times.read(plainer, player.zone)
    if isinstance(when, times.Unclear):
        raise Refusal(f"time.{when.cause}", options=when.options[:_OPTIONS_SHOWN], word=word)
    player.minute = player.minute if when.minute is None else when.minute
    player.zone = when.zone or player.zone


def await_the_rest(turn: Turn, refusal: Refusal) -> None:
    """If it has asked which hour or zone was meant, `evening` or `oregon` will do for an answer."""
    options = refusal.event.facts.get("options")
    if refusal.event.kind.startswith("time.") and isinstance(options, tuple) and options:
        awaiting.rest_of_a_time(turn, str(options[0]))


def with_nearest_hour(player: Player, request: Command) -> Command:
    """From someone whose cards come at 8pm, `make it 9` means 9pm."""
    when = times.read(request.args[0], player.zone) if request.word == "time" else None
    for option in when.options if isinstance(when, times.Unclear) and when.cause == "am_or_pm" else ():
        meant = times.read(option, player.zone)
        if isinstance(meant, times.When) and abs((meant.minute or 0) - player.minute) <= _NEAR_MINUTES:
            return replace(request, args=(option,))
    return request


def _is_a_time(line: str) -> bool:
    """`Time stood still` is story. Whatever is written as a clock time, or after TIME in capitals, is meant as one."""
    word = line[:4]
    rest = line[4:].strip(" :.!?")
    when = times.read(rest)
    if not rest or isinstance(when, times.When):
        return True
    words = len(rest.split())
    clearly = word.isupper() or words == 1 or when.options or (when.cause == "unknown_place" and words == 2)
    return bool(clearly) and any(map(str.isdecimal, rest))


@commands.on("time", r"(?::? (.{1,80}))?", accepts=_is_a_time)
def set_time(turn: Turn, typed: str) -> None:
    player = turn.player
    if typed:
        change_time(player, typed, "TIME ")
        consent.reschedule(turn.work, player)
    facts = {"time": times.show(player.minute), "place": times.place(player.zone), "next": turn.next_prompt()}
    turn.say("time.set" if typed else "time.is", today=turn.today.isoformat(), **facts)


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
