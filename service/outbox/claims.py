"""Claiming messages to send. A claim is a lease: while it holds, no other sender touches that address."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pydantic import ValidationError

from service import errors
from service.channels import timeouts
from service.channels.base import Fate, Outcome
from service.channels.registry import CHANNELS
from service.outbox import backoff, caps, night, outcomes, overflow, pace, usage
from service.outbox.caps import Caps
from service.store import notes, outbox, roster
from service.store.outbox import Failure, LetterKind, OutboxEntry, OutboxState
from service.store.work import Work

_CLAIMED_AHEAD = 0.5
"""Seconds' worth of the pace that may be claimed at once."""
_ASKED_AHEAD = 0.4
"""How long before the pace frees the next message to ask for it."""
_LONGEST_TEXT = 48
"""Segments, and so the furthest that one claim can move the pace."""
AT_ONCE = 0.001


class _Unwanted(Exception):
    """Why a message is dropped."""

    def __init__(self, failure: Failure, why: str) -> None:
        super().__init__(why)
        self.failure = failure


@dataclass(frozen=True, slots=True)
class Claim:
    entry: OutboxEntry
    """As it was before it was claimed."""
    letter: str
    at: float
    strikes: int
    other_ids: frozenset[str]
    is_trial: bool = False
    """Its channel is backed off, and this is to see whether that can end."""

    @property
    def risks_a_copy(self) -> bool:
        """Whether the attempt is counted before it is made, lest a process that keeps dying repeat it without end."""
        return self.strikes > 0 and not CHANNELS[self.entry.channel].finds_sent


def _lease_end(work: Work) -> float:
    return work.now + timeouts.CLAIM * work.settings.provider_timeout


def claim(work: Work, channel: str, most: int, per_second: float | None) -> tuple[list[Claim], float | None]:
    """Take the next messages to send, replies first. Also says how soon to ask again, if any were held back.

    An address has one message in flight at most, so its messages keep their order and only one can be in doubt.
    With no `per_second` there is no pace, and no cap.
    """
    # Holding the pace keeps other processes out, so the pace and the caps are exact however many there are.
    free_at = _free_at(work, float(notes.hold(work, pace.key(channel), "0")), per_second)
    backed_off = backoff.of(work, channel)
    if backed_off and backed_off.seconds_left(work.now):
        return [], None
    due = outbox.due(work, channel, most)
    entries = night.put_off(work, due)
    if backed_off:
        # Each has its turn, in case the fault lies with one of them after all.
        entries.sort(key=lambda entry: entry.attempts if _is_sound(entry) else 0)
    is_capped = entries and per_second and CHANNELS[channel].metered
    purse = Caps(work, (entry.address for entry in entries)) if is_capped else None
    claims: dict[str, Claim] = {}
    wait = None
    for entry in entries:
        if free_at > work.now + _CLAIMED_AHEAD:
            wait = free_at - work.now - _ASKED_AHEAD
            break
        if entry.address in claims or not (claimed := _claim_or_drop(work, entry, purse)):
            continue
        claims[entry.address] = replace(claimed, is_trial=True) if backed_off else claimed
        if per_second:
            free_at += (entry.segments or 1) / per_second
        if backed_off:
            backoff.begin_trial(work, channel, backed_off)
            break
    if claims:
        outbox.claim(work, [(one.entry, one.strikes) for one in claims.values()], _lease_end(work))
        notes.put(work, pace.key(channel), str(free_at))
    if purse:
        purse.save()
    if not wait and len(claims) < len(due):
        # Those that were passed over took the places of others that could go.
        wait = AT_ONCE
    return list(claims.values()), wait


def _free_at(work: Work, noted: float, per_second: float | None) -> float:
    """A time further off than any claim could have set was written by a fast clock, or at a slower pace."""
    is_believable = per_second and noted <= work.now + _LONGEST_TEXT / per_second + 2 * _CLAIMED_AHEAD
    return max(noted, work.now) if is_believable else work.now


def _is_sound(entry: OutboxEntry) -> bool:
    return all(isinstance(count, int) for count in (entry.attempts, entry.strikes, entry.segments))


def _claim_or_drop(work: Work, entry: OutboxEntry, purse: Caps | None) -> Claim | None:
    if not _is_sound(entry):
        outcomes.give_up(work, entry, Failure.MESSAGE, "its row is damaged")
        return None
    try:
        _require_wanted(work, entry)
        if purse and not caps.is_paid_for(entry) and (cap := purse.charge(entry)):
            overflow.divert(work, entry, cap)
            return None
    except _Unwanted as why:
        outcomes.give_up(work, entry, why.failure, str(why), OutboxState.DROPPED)
        return None
    except (TypeError, ValidationError) as error:
        outcomes.give_up(work, entry, Failure.MESSAGE, f"its row is damaged: {errors.describe(error)}")
        return None
    # A message in doubt is looked for by its words, which others to the same address may share.
    other_ids = outbox.provider_ids(work, entry.to) if entry.in_doubt_since else frozenset()
    return Claim(entry, entry.letter, work.now, _strikes(entry), other_ids)


def _require_wanted(work: Work, entry: OutboxEntry) -> None:
    """Raises `_Unwanted`."""
    if entry.attempts and _is_stopped(work, entry):
        raise _Unwanted(Failure.STOPPED, "its address was stopped while it was being tried")
    if entry.expires_at and entry.expires_at <= work.now:
        raise _Unwanted(Failure.OVERTAKEN, "it could not be sent in time")
    # Without tokens a reply is for the newest page, so an old one's cards would be played on the wrong hand.
    would_mislead = entry.attempts and not entry.kind.keeps and not CHANNELS[entry.channel].has_reply_tokens
    if entry.overtaken and (entry.kind is LetterKind.PROMPT or would_mislead):
        raise _Unwanted(Failure.OVERTAKEN, "a newer page was sent before it")
    if entry.strikes >= outcomes.MOST_STRIKES:
        raise _Unwanted(
            Failure.IN_DOUBT, f"its sending was cut off {outcomes.MOST_STRIKES} times, and it may have gone"
        )


def _is_stopped(work: Work, entry: OutboxEntry) -> bool:
    """Stopping an address drops what is waiting for it, but cannot reach a message in flight that then fails."""
    if entry.kind in (LetterKind.REPLY, LetterKind.FAREWELL):
        return False
    contact = roster.contact(work, entry.to)
    return bool(contact and contact.stopped)


def _strikes(entry: OutboxEntry) -> int:
    """A message whose sender died may have gone. Its first such attempt is counted here, and later ones by `renew`."""
    may_have_gone = entry.state is OutboxState.SENDING and not CHANNELS[entry.channel].finds_sent
    return entry.strikes or int(may_have_gone)


def renew(work: Work, claimed: Claim, *, begun: bool) -> float | None:
    """Start a claim's lease again, and give the time. None if it has been lost. Its outcome corrects the count."""
    strikes = claimed.strikes + (begun and claimed.risks_a_copy)
    return work.now if outbox.extend_claim(work, claimed.entry, _lease_end(work), strikes) else None


def record(work: Work, finished: Sequence[tuple[Claim, Outcome]]) -> None:
    """End claims with what became of their attempts."""
    ended = [
        (claimed.entry, outcomes.after_attempt(work, claimed.entry, outcome, claimed.strikes, claimed.at))
        for claimed, outcome in finished
    ]
    outbox.end_claims(work, ended)
    went = [claimed for claimed, outcome in finished if outcome.fate in (Fate.SENT, Fate.DELIVERED)]
    usage.count_sent(work, (claimed.entry for claimed in went))
    for claimed in went:
        if claimed.is_trial:
            backoff.trial_went(work, claimed.entry.channel, claimed.at)
