"""Clearing out what has no more use. Nothing that a player wrote is ever touched here."""

from sqlalchemy import delete, exists, select, update

from service.commands import addresses
from service.store import counters, tables
from service.store.counters import DAY
from service.store.work import Work

KEPT_DAYS = 30
"""How long strangers' and automatic messages, unanswered sign-ups and expired codes are kept."""


def sweep(work: Work) -> None:
    run, long_ago = work.connection.execute, work.now - KEPT_DAYS * DAY
    inbox, outbox, players, notes = tables.inbox, tables.outbox, tables.players, tables.notes
    run(delete(tables.counters).where(tables.counters.c.day < counters.today(work) - 1))
    run(delete(tables.codes).where(tables.codes.c.expires_at < long_ago))
    run(delete(notes).where(notes.c.key.startswith("mailgun:"), notes.c.noted_at < work.now - DAY))

    confirmed = exists().where(tables.contacts.c.player_id == players.c.id, tables.contacts.c.confirmed)
    unanswered = select(players.c.id).where(players.c.diary_id.is_(None), players.c.joined_at < long_ago, ~confirmed)
    for player in work.players(work.connection.scalars(unanswered.limit(100)).all()):
        addresses.erase(work, player)

    unwanted = (inbox.c.state == "ignored") | (inbox.c.player_id.is_(None) & (inbox.c.state == "done"))
    run(update(inbox).where(unwanted, inbox.c.received_at < long_ago).values(addresses.ERASED))
    # Held mail whose code has long expired keeps its words, but not its attachments.
    run(
        update(inbox)
        .where(inbox.c.state == "asked", inbox.c.received_at < long_ago, inbox.c.raw != b"")
        .values(raw=b"")
    )
    run(delete(outbox).where(outbox.c.player_id.is_(None), outbox.c.due_at.is_(None), outbox.c.written_at < long_ago))
