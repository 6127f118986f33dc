"""Help, and when messages come."""

import calendar
import logging
from datetime import timedelta

from engine.events import Refusal
from service import due, letters, links, post, times
from service.games import DARK_DIARIES
from service.store import codes
from service.store.records import Player
from service.turn import WEB, Commands, Reply, Turn
from templates.wording import phrase

log = logging.getLogger(__name__)

always = Commands()
"""Those that work even while a character is being made."""
commands = Commands()

LONGEST_PAUSE = 365
_OPTIONS_SHOWN = 4
_DAYS = [name.lower() for name in calendar.day_name]


def explain(reply: Reply, how: str) -> None:
    settings = reply.work.settings
    reply.say("help.text", how=how, contact=settings.contact, support=settings.support_line)


@always.on("help")
def show_help(turn: Turn) -> None:
    game = turn.player.notebook.game if turn.player.notebook else DARK_DIARIES
    explain(turn, game.view.how_to_play(turn.brief))


@always.on("commands")
def list_commands(turn: Turn) -> None:
    game = turn.player.notebook.game if turn.player.notebook else DARK_DIARIES
    turn.say("help.commands", game=phrase(f"help.{game.key}", turn.brief))


@always.on("unsubscribe")
@always.on("stop")
def stop(turn: Turn) -> None:
    if turn.contact.channel == WEB:
        raise Refusal("stop.on_the_web")
    if not turn.contact.stopped:
        # Stopping drops what is waiting, so the one last answer is written after it.
        post.stop(turn.work, turn.player, turn.contact, "asked")
        turn.contact.stopped = None
        turn.say("stop.stopped")
        turn.send()
    turn.contact.stopped = "asked"


@always.on("start")
def start(turn: Turn) -> None:
    turn.contact.stopped = None
    unpause(turn)
    turn.say("stop.started", next=turn.next_prompt())


@commands.on("pause", r"(?: (?:for )?(\d{1,9})(?: days?)?)?")
def pause(turn: Turn, days: str) -> None:
    player, now = turn.player, turn.work.now
    if days and not 1 <= int(days) <= LONGEST_PAUSE:
        raise Refusal("pause.range", most=LONGEST_PAUSE)
    player.paused, player.resume_on = "asked", None
    if days:
        player.resume_on = due.next_date(player, now) + timedelta(days=int(days))
    due.reschedule(player, now)
    log.info("player %d asked for a pause", player.id)
    turn.say("pause.until" if days else "pause.open", next=player.resume_on.isoformat() if player.resume_on else None)


def unpause(turn: Turn) -> None:
    player = turn.player
    if player.paused:
        player.paused = player.resume_on = player.due_at = None
    due.wake(player, turn.work.now)


@commands.on("resume")
def resume(turn: Turn) -> None:
    unpause(turn)
    turn.say("pause.resumed", next=turn.next_prompt())


def change_time(player: Player, typed: str, word: str = "") -> None:
    """Take a time, a place or both. If it is refused, `word` goes before each suggestion to make it a reply."""
    when = times.read(typed, player.zone)
    if isinstance(when, times.Unclear):
        raise Refusal(f"time.{when.cause}", options=when.options[:_OPTIONS_SHOWN], word=word)
    player.minute = player.minute if when.minute is None else when.minute
    player.zone = when.zone or player.zone


def _is_a_time(line: str) -> bool:
    """`Time stood still` is story. Whatever is written as a clock time, or after TIME in capitals, is meant as one."""
    word, rest = line[:4], line[4:].strip(" :.!?")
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
        due.reschedule(player, turn.work.now)
    facts = {"time": times.show(player.minute), "place": times.place(player.zone), "next": turn.next_prompt()}
    turn.say("time.set" if typed else "time.is", **facts)


@commands.on("digest", rf"(?: (?:on )?(off|on|{'|'.join(f'{day}s?|{day[:4]}s?|{day[:3]}' for day in _DAYS)}))?")
def digest(turn: Turn, when: str) -> None:
    player, when = turn.player, when.lower()
    if when == "off":
        player.digest_day = None
        turn.say("digest.off")
    elif when:
        day = next((n for n, name in enumerate(_DAYS) if name.startswith(when[:3])), calendar.SUNDAY)
        if day != player.digest_day:
            player.digest_day, player.digested_on = day, due.next_date(player, turn.work.now) - due.DAY
        turn.say("digest.day", day=_DAYS[day].capitalize())
    elif letter := letters.digest(turn.work, player, turn.today - 6 * due.DAY, turn.today, turn.brief):
        turn.send_letter(letter)
    else:
        raise Refusal("digest.empty")


@commands.on("link", "(?: (off))?")
def link(turn: Turn, off: str) -> None:
    if off:
        codes.revoke(turn.work, turn.player, *links.KINDS)
        turn.say("link.off")
    elif links.base(turn.work.settings):
        reply = turn.at_own_address()
        reply.blocks += letters.link(phrase("link.diary"), links.to_diary(turn.work, turn.player))
        reply.say("link.warning", days=links.DIARY_DAYS)
        reply.send()
    else:
        raise Refusal("link.none")


@commands.on("export", "(?: (md|markdown|json|html|pdf|epub))?")
def export(turn: Turn, form: str) -> None:
    forms = [form.lower().replace("markdown", "md")] if form else ["md", "json", "html", "epub", "pdf"]
    reply = turn.at_own_address()
    reply.send_letter(letters.everything(turn.work, turn.player, forms, reply.contact.channel == "email"))
