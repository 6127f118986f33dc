"""Clearing out what has no more use. Nothing that a player wrote is ever touched here."""

from datetime import UTC, datetime

from service.conversation.commands import leaving
from service.store import codes, counters, downloads, inbox, notes, outbox, pictures, receipts, roster
from service.store.counters import DAY
from service.store.work import Work

KEPT_DAYS = 30
"""How long strangers' and automatic messages, unanswered sign-ups and expired codes are kept."""
_PREVIEW_DAYS = 15
"""By then a photo's digest has gone."""
_SIGN_UPS_AT_ONCE = 100


def sweep(work: Work) -> None:
    long_ago = work.now - KEPT_DAYS * DAY
    counters.sweep(work)
    downloads.sweep(work, work.now - DAY)
    receipts.sweep(work, work.now - DAY)
    pictures.sweep_previews(work, datetime.fromtimestamp(work.now - _PREVIEW_DAYS * DAY, UTC).date())
    codes.sweep(work, long_ago)
    notes.sweep(work, "mailgun:", work.now - DAY)
    for player in work.players(roster.never_answered(work, long_ago, _SIGN_UPS_AT_ONCE)):
        leaving.erase(work, player)
    inbox.sweep(work, long_ago)
    outbox.sweep(work, long_ago)
