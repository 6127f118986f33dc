"""What follows from an attempt to send, or from later news of one: done, try again, or give up."""

import logging
from dataclasses import replace

from service.channels.base import Fate, Outcome
from service.channels.registry import CHANNELS
from service.outbox import backoff, caps
from service.players import consent
from service.store import outbox
from service.store.outbox import Failure, OutboxEntry, OutboxState, Progress
from service.store.work import Work

log = logging.getLogger(__name__)

MOST_STRIKES = 3
"""Attempts that may have reached the player or been paid for, and so are not repeated without end."""
_MOST_TAKEN_AND_REFUSED = 200
"""Trials of one message, two days' worth, after which the fault that is blamed on us may well be its own."""
_FIRST_WAIT = 0.5
_FIRST_WAIT_IF_UNREACHABLE = 6
"""These two are in polls."""

_SUCCESSES = {Fate.SENT: OutboxState.SENT, Fate.DELIVERED: OutboxState.DELIVERED}
_PASSING = {Fate.LATER, Fate.UNKNOWN, Fate.OUR_FAULT, Fate.BARRED, Fate.UNREACHABLE}
_FAILURES = {
    Fate.LATER: Failure.PROVIDER,
    Fate.UNKNOWN: Failure.IN_DOUBT,
    Fate.OUR_FAULT: Failure.SETTINGS,
    Fate.BARRED: Failure.SETTINGS,
    Fate.REFUSED: Failure.MESSAGE,
    Fate.TOO_LARGE: Failure.MESSAGE,
    Fate.UNREACHABLE: Failure.ADDRESS,
    Fate.SUSPECT: Failure.ADDRESS,
    Fate.DEAD: Failure.ADDRESS,
    Fate.OPTED_OUT: Failure.ADDRESS,
}


def after_attempt(work: Work, entry: OutboxEntry, outcome: Outcome, strikes: int, began: float) -> Progress:
    """`entry` is as it was before it was claimed."""
    if outcome.fate in _SUCCESSES:
        return _success(entry, outcome, strikes)
    if outcome.fate is Fate.OUR_FAULT:
        backoff.fault(work, entry.channel, outcome.reason, is_told_late=bool(outcome.provider_id))
    is_in_doubt = outcome.fate is Fate.UNKNOWN
    in_doubt_since = entry.in_doubt_since or (began if is_in_doubt else None)
    tried = replace(entry, attempts=entry.attempts + 1, strikes=strikes, in_doubt_since=in_doubt_since)
    risks_a_copy = is_in_doubt and not CHANNELS[entry.channel].finds_sent
    return _setback(work, tried, outcome, is_strike=risks_a_copy or outcome.fate is Fate.UNREACHABLE)


def report(work: Work, outbox_id: int, outcome: Outcome) -> None:
    """Record later news: a delivery status or a bounce. A message's state only moves forward."""
    entry = outbox.get(work, outbox_id)
    if not entry or not _is_news(entry, outcome.provider_id):
        return
    if outcome.fate in _SUCCESSES:
        outbox.move_on(work, entry, _success(entry, outcome, entry.strikes))
        return
    is_ours = outcome.fate is Fate.OUR_FAULT
    if is_ours and entry.attempts >= _MOST_TAKEN_AND_REFUSED:
        give_up(work, entry, Failure.SETTINGS, outcome.reason)
        return
    if is_ours:
        backoff.fault(work, entry.channel, outcome.reason, is_told_late=True)
    outbox.move_on(work, entry, _setback(work, replace(entry, in_doubt_since=None), outcome, is_strike=not is_ours))


def _is_news(entry: OutboxEntry, provider_id: str | None) -> bool:
    if entry.state is OutboxState.SENT:
        is_of_an_earlier_try = provider_id and entry.provider_id not in (None, provider_id)
        return not is_of_an_earlier_try
    may_have_gone = entry.state is OutboxState.SENDING or (entry.state is OutboxState.WAITING and entry.in_doubt_since)
    led_to_this_try = provider_id and provider_id == entry.provider_id
    return bool(may_have_gone) and not led_to_this_try


def give_up(
    work: Work, entry: OutboxEntry, failure: Failure, why: str, state: OutboxState = OutboxState.FAILED
) -> None:
    log.warning("%s %d for player %s was not sent: %s", entry.kind, entry.id, entry.player_id, why)
    ended = Progress(state, None, entry.strikes, entry.in_doubt_since, entry.provider_id, failure, why)
    outbox.move_on(work, entry, ended)


def _success(entry: OutboxEntry, outcome: Outcome, strikes: int) -> Progress:
    return Progress(_SUCCESSES[outcome.fate], None, strikes, None, outcome.provider_id or entry.provider_id, None, None)


def _setback(work: Work, entry: OutboxEntry, outcome: Outcome, *, is_strike: bool) -> Progress:
    fate = outcome.fate
    provider_id = outcome.provider_id or entry.provider_id
    log.warning("%s %d for player %s: %s (%s)", entry.kind, entry.id, entry.player_id, outcome.reason, fate)
    if fate in (Fate.DEAD, Fate.OPTED_OUT, Fate.SUSPECT):
        _blame_address(work, entry, outcome)
    strikes = entry.strikes + is_strike
    progress = Progress(OutboxState.FAILED, None, strikes, None, provider_id, _FAILURES[fate], outcome.reason)
    if fate not in _PASSING or strikes >= MOST_STRIKES:
        return progress
    # One that fails through the operator's fault is charged when it is next claimed.
    pays_now = is_strike and CHANNELS[entry.channel].metered and progress.failure is not Failure.SETTINGS
    if pays_now and not caps.charge_again(work, entry):
        return progress
    progress.state = OutboxState.WAITING
    progress.due_at = work.now + (outcome.retry_after or _wait(work, fate, entry.attempts))
    progress.in_doubt_since = None if fate is Fate.UNREACHABLE else entry.in_doubt_since
    return progress


def _wait(work: Work, fate: Fate, attempts: int) -> float:
    if fate is Fate.OUR_FAULT:
        return 0  # It waits with its whole channel.
    polls = _FIRST_WAIT_IF_UNREACHABLE if fate is Fate.UNREACHABLE else _FIRST_WAIT
    doubled = polls * 2.0 ** min(attempts - 1, 16)
    return min(doubled * work.settings.poll_seconds, backoff.LONGEST_WAIT)


def _blame_address(work: Work, entry: OutboxEntry, outcome: Outcome) -> None:
    player = work.player_at(entry.to)
    if player and (contact := player.contact(entry.to)):
        why = consent.SAID_STOP if outcome.fate is Fate.OPTED_OUT else outcome.reason
        consent.refused_by_provider(work, player, contact, why, for_certain=outcome.fate is not Fate.SUSPECT)
