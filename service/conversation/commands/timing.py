"""When cards come: TIME, PAUSE and RESUME."""

import re
from dataclasses import replace
from datetime import date

from engine.events import Fact, Refusal
from engine.grammar import Command
from service.conversation import awaiting
from service.conversation.turn import Commands, Turn
from service.places import days, times
from service.players import consent, prompt_times
from service.store.records import Player

commands = Commands()

LONGEST_PAUSE = 365
_OPTIONS_SHOWN = 4
_NEAR_MINUTES = 300
_SMALL_HOURS_END = 4 * 60
_DAY_MINUTES = 24 * 60
_MIDNIGHT = _DAY_MINUTES - 1
"""Whoever asks for midnight means the end of the day that they will write about."""


def described(player: Player, day: date | None = None) -> dict[str, Fact]:
    """The time and place of their prompt, on this day or as a rule, for a phrase."""
    return {"time": times.show(player.minute_on(day) if day else player.minute), "place": times.place(player.zone)}


def next_cards(turn: Turn) -> dict[str, Fact]:
    """The date, time and place of their next cards, for a phrase."""
    coming = turn.next_prompt()
    return {"next": coming, **described(turn.player, date.fromisoformat(coming) if coming else None)}


def _unpaused_date(turn: Turn) -> date:
    return prompt_times.next_date(replace(turn.player, resume_on=None), turn.work.now)


def _date_meant(turn: Turn, typed: str, earliest: date) -> date:
    """Just after midnight, `tomorrow` is the day that has already begun."""
    is_still_up = turn.work.now < prompt_times.moment(turn.today, _SMALL_HOURS_END, turn.player.zone)
    if typed.lower() in ("tomorrow", "tmrw") and is_still_up and _unpaused_date(turn) == turn.today:
        return turn.today
    if not (day := days.date_of(typed, turn.today, earliest)):
        raise Refusal("time.no_such_date")
    return day


@commands.on("pause", rf"(?: (?:for )?(\d{{1,9}})(?: days?)?| (?:until|till?|['’]til) (?:next )?({days.DAY}))?")
def pause(turn: Turn, count: str, until: str = "") -> None:
    player = turn.player
    prompts = _prompts_before(turn, until) if until else int(count) if count else None
    if prompts is not None and until and prompts < 1:
        consent.resume(turn.work, player)
        turn.say("pause.needless", **next_cards(turn))
        return
    if prompts is not None and not 1 <= prompts <= LONGEST_PAUSE:
        raise Refusal("pause.range", most=LONGEST_PAUSE)
    consent.pause(turn.work, player, prompts)
    turn.say("pause.until" if prompts else "pause.open", next=turn.resumes(), today=turn.today.isoformat())


def _prompts_before(turn: Turn, day: str) -> int:
    """A weekday on which the next cards would come anyway is the one after, unless that shortens a pause."""
    coming = _unpaused_date(turn)
    may_be_the_next = turn.player.paused or not day.isalpha()
    return (_date_meant(turn, day, coming if may_be_the_next else coming + prompt_times.DAY) - coming).days


@commands.on("resume")
def resume(turn: Turn) -> None:
    consent.resume(turn.work, turn.player)
    turn.say("pause.resumed", next=turn.next_prompt(), today=turn.today.isoformat())


def _read(player: Player, typed: str, word: str, day: str = "") -> times.When:
    """If it is refused, `word` goes before each suggestion and `day` after, to make it a reply."""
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
        options = tuple(f"{option} {day}".strip() for option in when.options[:_OPTIONS_SHOWN])
        raise Refusal(f"time.{when.cause}", options=options, word=word)
    return replace(when, minute=_MIDNIGHT) if when.minute == 0 else when


def change_time(player: Player, typed: str, now: float, word: str = "") -> None:
    """Take a time, a place or both, for every day from now on."""
    when = _read(player, typed, word)
    today = player.today(now)
    is_moved_today = player.once_on == today
    player.zone = when.zone or player.zone
    if when.minute is not None:
        player.minute = when.minute
        player.once_on = None
    # Today's cards, if they were put off, must not be lost to a time that has passed.
    if is_moved_today and prompt_times.moment_for(player, today) <= now:
        player.once_on = today


def await_the_rest(turn: Turn, refusal: Refusal) -> None:
    """If it has asked which hour or zone was meant, `evening` or `oregon` will do for an answer."""
    options = refusal.event.facts.get("options")
    if not (refusal.event.kind.startswith("time.") and isinstance(options, tuple) and options):
        return
    apart = [days.apart(str(option)) for option in options]
    clocks, _, places = zip(*(time.partition(" ") for time, _ in apart), strict=True)
    clock = clocks[0] if len(set(clocks)) == 1 else clocks[0].removesuffix("am")
    place = places[0] if len(set(places)) == 1 else times.place_within(turn.heard.text) or places[0]
    awaiting.rest_of_a_time(turn, " ".join(filter(None, (clock, place, apart[0][1]))))


def _apart(typed: str) -> tuple[str, str]:
    """In `8 tonight` the day also gives the half."""
    time, day = days.apart(typed)
    return (times.within(f"{time} {day}") if day.lower() == "tonight" else time), day


def _minutes_apart(one: int, other: int) -> int:
    """The shorter way round the clock."""
    return min((one - other) % _DAY_MINUTES, (other - one) % _DAY_MINUTES)


def with_nearest_hour(player: Player, request: Command) -> Command:
    """From someone whose cards come at 8pm, `make it 9` means 9pm."""
    if request.word != "time":
        return request
    typed, day = _apart(request.args[0])
    when = times.read(typed, player.zone)
    for option in when.options if isinstance(when, times.Unclear) and when.cause == "am_or_pm" else ():
        meant = times.read(option, player.zone)
        if isinstance(meant, times.When) and _minutes_apart(meant.minute or 0, player.minute) < _NEAR_MINUTES:
            return replace(request, args=(f"{option} {day}".strip(),))
    return request


def _is_a_time(line: str) -> bool:
    """`Time stood still` is story. Whatever is written as a clock time, or after TIME in capitals, is meant as one."""
    word = line[:4]
    rest, day = _apart(line[4:].strip(" :.!?"))
    if day and line.startswith("Time:"):
        return False
    when = times.read(rest)
    if not rest or isinstance(when, times.When):
        return True
    words = len(rest.split())
    clearly = word.isupper() or words == 1 or when.options or (when.cause == "unknown_place" and words == 2)
    return bool(clearly) and any(map(str.isdecimal, rest))


@commands.on("time", r"(?::? (.{1,80}))?", accepts=_is_a_time)
def set_time(turn: Turn, typed: str) -> None:
    player = turn.player
    time, day = _apart(typed.rstrip(".!?"))
    if day:
        _set_for_one_day(turn, _read(player, time, "TIME ", day.upper()), _date_meant(turn, day, _unpaused_date(turn)))
        return
    if typed:
        change_time(player, typed, turn.work.now, "TIME ")
        consent.reschedule(turn.work, player)
    facts = {"next": turn.next_prompt(), "today": turn.today.isoformat(), **described(player)}
    turn.say("time.set" if typed else "time.is", **facts)
    if typed:
        _explain_midnight(turn, player.minute)
    if player.once_on and player.once_on >= _unpaused_date(turn):
        _say_once(turn, player.once_on)


def _set_for_one_day(turn: Turn, when: times.When, day: date) -> None:
    player = turn.player
    prompted_on = player.prompted_on or date.min
    if player.paused and day < (player.resume_on or date.max):
        raise Refusal("time.paused")
    if player.once_on and day != player.once_on and player.once_on > prompted_on and player.once_on >= turn.today:
        raise Refusal("time.one_at_a_time", date=player.once_on.isoformat(), **described(player, player.once_on))
    player.zone = when.zone or player.zone
    player.once_on = day
    player.once_minute = when.minute
    if day <= prompted_on or prompt_times.moment_for(player, day) <= turn.work.now:
        raise Refusal("time.too_late", **described(player, day))
    consent.reschedule(turn.work, player)
    _say_once(turn, day)
    _explain_midnight(turn, player.minute_on(day))
    awaiting.every_day(turn, f"TIME {times.show(player.minute_on(day))}")


def _explain_midnight(turn: Turn, minute: int) -> None:
    if minute == _MIDNIGHT:
        turn.say("time.midnight")


def _say_once(turn: Turn, day: date) -> None:
    turn.say("time.once", date=day.isoformat(), usual=times.show(turn.player.minute), **described(turn.player, day))
