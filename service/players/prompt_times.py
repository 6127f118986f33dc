"""When a player's prompts and digests fall due."""

from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo

from service.store.records import Player

DAY = timedelta(days=1)
_FIRST_TEXT = 8 * 60
_LAST_TEXT = 21 * 60
_GRACE = 2 * 3600


@lru_cache(maxsize=4096)
def moment(day: date, minute: int, zone: str) -> float:
    """A time on the wall clock. If the clocks repeat it, the first; if they skip it, just after the gap."""
    local = datetime.combine(day, time(), ZoneInfo(zone)) + timedelta(minutes=minute)
    while local.astimezone(UTC).astimezone(local.tzinfo).time() != local.time():
        local += timedelta(minutes=1)
    return local.timestamp()


def moment_for(player: Player, day: date) -> float:
    return moment(day, player.minute_on(day), player.zone)


def next_date(player: Player, now: float) -> date:
    """The first date that has had no prompt and whose time is still to come."""
    day = max(player.today(now), (player.prompted_on or date.min) + DAY, player.resume_on or date.min)
    return day if moment_for(player, day) > now else day + DAY


def next_due(player: Player, now: float) -> float | None:
    resting = player.paused and not player.resume_on
    if resting or player.blocked_at or not player.reachable or not _anything_to_send(player):
        return None
    return moment_for(player, next_date(player, now))


def _anything_to_send(player: Player) -> bool:
    if not (notebook := player.notebook):
        return False
    undigested = (
        player.digest_day is not None
        and (player.digest_from or player.digested_on or date.min) <= notebook.diary.page.date
    )
    return not notebook.diary.ended or notebook.book_owed or undigested or player.held


def is_due(player: Player, now: float) -> bool:
    today = player.today(now)
    return today > (player.prompted_on or date.min) and moment_for(player, today) <= now


def prompt_date(player: Player, at: float) -> date:
    """The date of the last prompt time up to this moment."""
    day = player.today(at)
    return day if moment_for(player, day) <= at else day - DAY


def cut_off(day: date, minute: int, zone: str) -> float:
    """The last moment at which the clock may text a player about this date."""
    return max(moment(day, _LAST_TEXT, zone), moment(day, minute, zone) + _GRACE)


def next_texting_time(zone: str, minute: int, now: float) -> float:
    """Now, unless it is night: from the cut-off until eight in the morning, or the player's time if that is sooner."""
    day = datetime.fromtimestamp(now, ZoneInfo(zone)).date() - DAY
    while cut_off(day, minute, zone) < now:
        day += DAY
    return max(now, moment(day, min(minute, _FIRST_TEXT), zone))


def cut_off_for(player: Player, day: date) -> float:
    return cut_off(day, player.minute_on(day), player.zone)


def too_late_to_text(player: Player, now: float) -> bool:
    return now > cut_off_for(player, player.today(now))


def digest_span(player: Player, today: date) -> tuple[date, date] | None:
    """The days that an owed digest covers: the seven before its day, and those of any other that was missed."""
    if player.digest_day is None or player.digested_on is None:
        return None
    latest = _latest(player.digest_day, today)
    if latest <= player.digested_on:
        return None
    weeks = ((latest - player.digested_on).days + 6) // 7
    return min(latest - 7 * weeks * DAY, player.digest_from or date.max), latest - DAY


def mark_digested(player: Player, last: date) -> None:
    player.digested_on = last + DAY
    player.digest_from = None


def move_digest(player: Player, weekday: int | None, now: float) -> None:
    """The next digest comes on the new day, and covers all that the old day's had yet to. None turns it off."""
    if weekday == player.digest_day:
        return
    if player.digest_day is None or player.digested_on is None:
        player.digest_from = None
    elif not player.digest_from:
        player.digest_from = _latest(player.digest_day, player.digested_on)
    today = player.today(now)
    is_still_to_come = today > (player.prompted_on or date.min) and moment_for(player, today) > now
    player.digested_on = today - DAY if is_still_to_come else today
    player.digest_day = weekday


def _latest(weekday: int, day: date) -> date:
    """The last date with this weekday, up to and including `day`."""
    return day - (day.weekday() - weekday) % 7 * DAY
