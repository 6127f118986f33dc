"""Key contacts by channel and address, remember replaced addresses, and store why a send failed as a value."""

import json
from datetime import date, datetime
from typing import Any
from zoneinfo import ZoneInfo

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")

_FAILURES = """
UPDATE outbox SET failure = CASE
    WHEN problem LIKE '%SMS_PLAYER_CAP%' THEN 'player cap'
    WHEN problem LIKE '%SMS_DAILY_CAP%' THEN 'daily cap'
    WHEN problem LIKE 'its address was stopped%' THEN 'stopped'
    WHEN problem LIKE '%next prompt was due' OR problem LIKE 'a newer page%' THEN 'overtaken'
    WHEN problem LIKE '%cut off%' OR problem LIKE '%did not say whether%' THEN 'in doubt'
    WHEN problem LIKE '%TWILIO%' OR problem LIKE '%SMS_FROM%' OR problem LIKE '%MAIL_FROM%' THEN 'settings'
    WHEN due_at IS NOT NULL THEN 'provider'
    ELSE 'message'
END
WHERE problem IS NOT NULL
"""


def _create_book_tables() -> None:
    op.create_table(
        "previews",
        sa.Column("photo_id", ID, nullable=False),
        sa.Column("jpeg", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["photo_id"], ["photos.id"], name="fk_previews_photo_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("photo_id", name="pk_previews"),
    )
    op.create_table(
        "downloads",
        sa.Column("id", ID, nullable=False),
        sa.Column("player_id", ID, nullable=False),
        sa.Column("form", sa.Text(), nullable=False),
        sa.Column("diary_id", ID),
        sa.Column("asked_at", sa.Double(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("problem", sa.Text()),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_downloads_player_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_downloads"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "download_parts",
        sa.Column("download_id", ID, nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["download_id"], ["downloads.id"], name="fk_download_parts_download_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("download_id", "number", name="pk_download_parts"),
    )


_USAGE = """
INSERT INTO counters (day, name, subject, total)
SELECT CAST({at} AS BIGINT) / 86400, 'kept:' || channel || ':{measure}', '', {total}
FROM {rows} GROUP BY 1, 2
"""


def upgrade() -> None:
    with op.batch_alter_table("contacts") as contacts:
        contacts.drop_constraint("pk_contacts", type_="primary")
        contacts.create_primary_key("pk_contacts", ["address", "channel"])
    op.create_table(
        "former_contacts",
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("player_id", ID, nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_former_contacts_player_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("address", "channel", name="pk_former_contacts"),
    )
    op.create_index("ix_former_contacts_player_id", "former_contacts", ["player_id"])
    op.add_column("inbox", sa.Column("reason", sa.Text()))
    explained = sa.text("reason IS NOT NULL")
    op.create_index("ix_inbox_reason", "inbox", ["reason"], sqlite_where=explained, postgresql_where=explained)
    op.create_table(
        "aliases",
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("player_id", ID, nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_aliases_player_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("address", "channel", "player_id", name="pk_aliases"),
    )
    op.create_index("ix_aliases_player_id", "aliases", ["player_id"])
    op.create_table(
        "receipts",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("player_id", ID, nullable=False),
        sa.Column("written_at", sa.Double(), nullable=False),
        sa.Column("data", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_receipts_player_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("key", name="pk_receipts"),
    )
    op.create_index("ix_receipts_player_id", "receipts", ["player_id"])
    _create_book_tables()
    op.add_column("inbox", sa.Column("has_files", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.execute("UPDATE inbox SET has_files = true WHERE state IN ('new', 'held', 'asked', 'aside')")
    op.add_column("players", sa.Column("digest_from", sa.Date()))
    op.add_column("players", sa.Column("taught", sa.Text(), nullable=False, server_default="|"))
    op.add_column("players", sa.Column("to_teach", sa.Text(), nullable=False, server_default="|"))
    op.add_column("players", sa.Column("kept_words", sa.Text()))
    op.add_column("players", sa.Column("kept_on", sa.Date()))
    op.execute("UPDATE players SET via = 'sms email' WHERE via = 'both'")
    op.add_column("outbox", sa.Column("failure", sa.Text()))
    op.execute(_FAILURES)
    op.execute("UPDATE outbox SET failure = 'stopped' WHERE state = 'dropped' AND problem IS NULL")
    op.add_column("outbox", sa.Column("sent_at", sa.Double()))
    op.add_column("outbox", sa.Column("by_clock", sa.Boolean()))
    op.add_column("passages", sa.Column("first_id", sa.BigInteger().with_variant(sa.Integer(), "sqlite")))
    placed = sa.text("page IS NOT NULL")
    op.create_index(
        "ix_outbox_diary_id_page", "outbox", ["diary_id", "page"], sqlite_where=placed, postgresql_where=placed
    )
    # Copies of a story's first words, for an echo that the diary's own memory now gives.
    op.drop_column("diaries", "line")
    op.drop_column("diaries", "line_page")
    _add_blocks()
    _add_bundles()
    op.create_table(
        "inbox_rests",
        sa.Column("message_id", ID, nullable=False),
        sa.Column("raw", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["message_id"], ["inbox.id"], name="fk_inbox_rests_message_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("message_id", name="pk_inbox_rests"),
    )
    _count_past_usage()
    _number_open_pages_by_the_calendar()


def _add_blocks() -> None:
    op.add_column("players", sa.Column("blocked_at", sa.Double()))
    op.create_table(
        "heard_lines",
        sa.Column("id", ID, nullable=False),
        sa.Column("player_id", ID, nullable=False),
        sa.Column("speaker_id", ID, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("line", sa.Text(), nullable=False),
        sa.Column("heard_at", sa.Double(), nullable=False),
        sa.Column("reported_at", sa.Double()),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_heard_lines_player_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_heard_lines"),
    )
    op.create_index("ix_heard_lines_player_id_speaker_id", "heard_lines", ["player_id", "speaker_id"])
    reported = sa.text("reported_at IS NOT NULL")
    op.create_index(
        "ix_heard_lines_reported_at", "heard_lines", ["reported_at"], sqlite_where=reported, postgresql_where=reported
    )
    op.create_table(
        "blocks",
        sa.Column("id", ID, nullable=False),
        sa.Column("player_id", ID),
        sa.Column("blocked_id", ID),
        sa.Column("fingerprint", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_blocks_player_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_blocks"),
    )
    op.create_index("ix_blocks_player_id", "blocks", ["player_id"])
    op.create_index("ix_blocks_fingerprint", "blocks", ["fingerprint"])


def _add_bundles() -> None:
    op.create_table(
        "bundles",
        sa.Column("id", ID, nullable=False),
        sa.Column("player_id", ID, nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_bundles_player_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_bundles"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_bundles_player_id", "bundles", ["player_id"])
    op.add_column("inbox", sa.Column("bundle_id", ID))
    op.add_column("outbox", sa.Column("bundle_id", ID))


def _count_past_usage() -> None:
    """From the messages that remain. A text that was received is taken for one segment."""
    sent = "outbox WHERE state IN ('sent', 'delivered') AND channel IN "
    for at, measure, total, rows in (
        ("written_at", "sent", "COUNT(*)", sent + "('sms', 'email')"),
        ("written_at", "segments_sent", "SUM(segments)", sent + "('sms')"),
        ("received_at", "received", "COUNT(*)", "inbox WHERE channel IN ('sms', 'email')"),
        ("received_at", "segments_received", "COUNT(*)", "inbox WHERE channel = 'sms'"),
    ):
        op.get_bind().exec_driver_sql(_USAGE.format(at=at, measure=measure, total=total, rows=rows))


_LIVE_DIARIES = "SELECT diaries.id, state, zone FROM players JOIN diaries ON diaries.id = players.diary_id"
_DATE_BEFORE = "SELECT date FROM pages WHERE diary_id = :diary AND number = :old - 1"
_LETTERS = "SELECT id, kind, written_at FROM outbox WHERE diary_id = :diary AND page = :old ORDER BY id"
_RENUMBERING = (
    "UPDATE diaries SET state = :state WHERE id = :diary",
    "UPDATE pages SET number = :new, data = :page WHERE diary_id = :diary AND number = :old",
    "UPDATE passages SET number = :new WHERE diary_id = :diary AND number = :old",
    "UPDATE photos SET number = :new WHERE diary_id = :diary AND number = :old",
)


def _execute(statement: str, **values: object) -> sa.CursorResult[*tuple[Any, ...]]:
    return op.get_bind().execute(sa.text(statement), values)


def _number_open_pages_by_the_calendar() -> None:
    """An unplayed page kept its number while its date moved on. Give each date that it passed a number of its own.

    Pages that have been played keep the numbers by which their players know them.
    """
    for diary_id, state, zone in _execute(_LIVE_DIARIES).all():
        diary = json.loads(state)
        if not (diary.get("ended") or diary["page"].get("played")):
            _renumber(diary_id, diary, ZoneInfo(zone))


def _renumber(diary_id: int, diary: dict[str, Any], zone: ZoneInfo) -> None:
    page = diary["page"]
    old = page["number"]
    before = _execute(_DATE_BEFORE, diary=diary_id, old=old).scalar()
    days = (date.fromisoformat(page["date"]) - date.fromisoformat(str(before or diary["began"]))).days
    ages = {letter: min(age, days) for letter, age in _ages(diary_id, old, zone).items()}
    carried = max(ages.values(), default=0)
    skipped = max(carried, days - 1 if before else days)
    if skipped <= 0:
        return
    new = old + skipped
    page.update(number=new, carried=carried, skipped=skipped)
    for statement in _RENUMBERING:
        _execute(statement, diary=diary_id, old=old, new=new, state=json.dumps(diary), page=json.dumps(page))
    for letter, age in ages.items():
        _execute("UPDATE outbox SET page = :page WHERE id = :letter", page=new - age, letter=letter)


def _ages(diary_id: int, number: int, zone: ZoneInfo) -> dict[int, int]:
    """For each letter about a page, how many days the page has moved since. Only a prompt moved it."""
    dates = {}
    day = None
    for letter, kind, written_at in _execute(_LETTERS, diary=diary_id, old=number).all():
        if day is None or kind == "prompt":
            day = datetime.fromtimestamp(written_at, zone).date()
        dates[letter] = day
    return {letter: (max(dates.values()) - then).days for letter, then in dates.items()}
