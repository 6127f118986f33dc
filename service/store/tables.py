"""The schema. Times are seconds since the epoch, and dates are the player's own.

A row with a `due_at` is work that is owed. Nothing else keeps a schedule or a queue.
"""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Date,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    false,
    func,
    text,
)

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)
Id = BigInteger().with_variant(Integer, "sqlite")


def _id() -> Column[int]:
    return Column("id", Id, primary_key=True)


def _part_of(owner: str, name: str, *, primary_key: bool = False, nullable: bool = False) -> Column[int]:
    return Column(name, Id, ForeignKey(f"{owner}.id", ondelete="CASCADE"), primary_key=primary_key, nullable=nullable)


def _sparse(*columns: str, present: str, unique: bool = False) -> Index:
    """An index of only the rows in which one column is set."""
    return Index(None, *columns, unique=unique, sqlite_where=text(f"{present} IS NOT NULL"))


def describe_to_postgresql() -> None:
    """Give it the same sparse indexes. To name a dialect imports it, which a short command on SQLite is spared."""
    for table in metadata.tables.values():
        for index in table.indexes:
            if (where := index.dialect_kwargs["sqlite_where"]) is not None:
                index.dialect_kwargs["postgresql_where"] = where


# The columns of players, contacts and diaries are described on their records, in `records`.
players = Table(
    "players",
    metadata,
    _id(),
    Column("zone", Text, nullable=False),
    Column("minute", Integer, nullable=False),
    Column("joined_at", Double, nullable=False),
    Column("due_at", Double),
    Column("prompted_on", Date),
    Column("digest_day", Integer),
    Column("digested_on", Date),
    Column("digest_from", Date),
    Column("paused", Text),
    Column("resume_on", Date),
    Column("blocked_at", Double),
    Column("unanswered", Integer, nullable=False),
    Column("via", Text, nullable=False),
    Column("acked_at", Double),
    Column("acked_page", Integer),
    Column("confirming", Text),
    Column("setup", Text),
    Column("held", Boolean, nullable=False),
    Column("seeking_until", Double),
    Column("table_id", Id),
    Column("diary_id", Id),
    Column("problem", Text),
    Column("counted_on", Integer, nullable=False),
    Column("messages", Integer, nullable=False),
    Column("taught", Text, nullable=False, server_default="|"),
    Column("to_teach", Text, nullable=False, server_default="|"),
    Column("kept_words", Text),
    Column("kept_on", Date),
    Column("once_on", Date),
    Column("once_minute", Integer),
    _sparse("due_at", "id", present="due_at"),
    _sparse("seeking_until", present="seeking_until"),
    sqlite_autoincrement=True,
)

contacts = Table(
    "contacts",
    metadata,
    Column("address", Text, primary_key=True),
    Column("channel", Text, primary_key=True),
    _part_of("players", "player_id"),
    Column("confirmed", Boolean, nullable=False),
    Column("stopped", Text),
    Column("failures", Integer, nullable=False),
    Column("habits", Text, nullable=False),
    Index(None, "player_id"),
)

# Addresses that another has replaced, so that a later message from one is still answered.
former_contacts = Table(
    "former_contacts",
    metadata,
    Column("address", Text, primary_key=True),
    Column("channel", Text, primary_key=True),
    _part_of("players", "player_id"),
    Index(None, "player_id"),
)

# Other addresses that a player has confirmed that they write from. Nothing is ever sent to one.
aliases = Table(
    "aliases",
    metadata,
    Column("address", Text, primary_key=True),
    Column("channel", Text, primary_key=True),
    _part_of("players", "player_id", primary_key=True),
    Index(None, "player_id"),
)

diaries = Table(
    "diaries",
    metadata,
    _id(),
    _part_of("players", "player_id"),
    Column("rulebook", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("book_owed", Boolean, nullable=False),
    Column("passed", Boolean, nullable=False),
    Column("inherited", Text),
    Column("heir_id", Id),
    Index(None, "player_id"),
    sqlite_autoincrement=True,
)

pages = Table(
    "pages",
    metadata,
    _part_of("diaries", "diary_id", primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("date", Date, nullable=False),
    Column("data", Text, nullable=False),
    Column("packed", LargeBinary),  # In the place of `data`. See `old_pages`.
)

# A page's story is its passages that are not struck, in order. None is ever changed, so every version can be had.
passages = Table(
    "passages",
    metadata,
    _id(),
    _part_of("diaries", "diary_id"),
    Column("number", Integer, nullable=False),
    Column("text", Text, nullable=False),
    Column("message_id", Id),  # The inbox row that put it on the page.
    Column("struck_by", Id),  # The inbox row that took it off.
    Column("first_id", Id),  # If its message was edited: the first version, whose place on the page it has.
    Index(None, "diary_id", "number"),
)
PASSAGE_ORDER = func.coalesce(passages.c.first_id, passages.c.id)

photos = Table(
    "photos",
    metadata,
    _id(),
    _part_of("diaries", "diary_id"),
    Column("number", Integer, nullable=False),
    Column("message_id", Id),
    Column("width", Integer, nullable=False),
    Column("height", Integer, nullable=False),
    Column("jpeg", LargeBinary, nullable=False),
    Index(None, "diary_id", "number"),
    sqlite_autoincrement=True,
)

# A photo made small, for a digest. One that is missing is made when it is wanted.
previews = Table(
    "previews",
    metadata,
    _part_of("photos", "photo_id", primary_key=True),
    Column("jpeg", LargeBinary, nullable=False),
)

# A book that the web has asked a worker for. It comes back in parts, and is deleted once they have been fetched.
downloads = Table(
    "downloads",
    metadata,
    _id(),
    _part_of("players", "player_id"),
    Column("form", Text, nullable=False),
    Column("diary_id", Id),
    Column("asked_at", Double, nullable=False),
    Column("state", Text, nullable=False),
    Column("problem", Text),
    sqlite_autoincrement=True,
)

download_parts = Table(
    "download_parts",
    metadata,
    _part_of("downloads", "download_id", primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)

# Old messages, compressed. A row of the inbox or the outbox that names one has given up its own copy.
bundles = Table(
    "bundles",
    metadata,
    _id(),
    _part_of("players", "player_id"),
    Column("size", Integer, nullable=False),  # Before compression.
    Column("data", LargeBinary, nullable=False),
    Index(None, "player_id"),
    sqlite_autoincrement=True,
)

# The columns of the inbox and the outbox are described on their entries, in `inbox` and `outbox`.
inbox = Table(
    "inbox",
    metadata,
    _id(),
    Column("channel", Text, nullable=False),
    Column("key", Text, nullable=False),
    Column("sender", Text, nullable=False),
    Column("recipient", Text, nullable=False),
    Column("received_at", Double, nullable=False),
    Column("state", Text, nullable=False),
    Column("due_at", Double),
    Column("attempts", Integer, nullable=False),
    Column("player_id", Id),
    Column("problem", Text),
    Column("text", Text),
    Column("has_files", Boolean, nullable=False, server_default=false()),
    Column("raw", LargeBinary, nullable=False),
    Column("reason", Text),  # Why it was ignored or held, or its JOIN refused. See `reasons`.
    Column("bundle_id", Id),
    _sparse("reason", present="reason"),
    UniqueConstraint("channel", "key"),
    Index(None, "player_id"),
    _sparse("id", present="due_at"),
    _sparse("received_at", present="problem"),
    sqlite_autoincrement=True,
)

# What follows the opening of a large message. SQLite copies a whole row to change any of it, so this is kept apart.
inbox_rests = Table(
    "inbox_rests",
    metadata,
    _part_of("inbox", "message_id", primary_key=True),
    Column("raw", LargeBinary, nullable=False),
)

outbox = Table(
    "outbox",
    metadata,
    _id(),
    Column("channel", Text, nullable=False),
    Column("address", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("priority", Integer, nullable=False),
    Column("written_at", Double, nullable=False),
    Column("state", Text, nullable=False),
    Column("due_at", Double),
    Column("expires_at", Double),
    Column("attempts", Integer, nullable=False),
    Column("strikes", Integer, nullable=False),
    Column("in_doubt_since", Double),
    Column("provider_id", Text),
    Column("failure", Text),
    Column("problem", Text),
    Column("segments", Integer, nullable=False),
    Column("player_id", Id),
    Column("diary_id", Id),
    Column("page", Integer),
    Column("token", Text),
    Column("thread", Text, nullable=False),
    Column("letter", Text, nullable=False),
    Column("sent_at", Double),
    Column("by_clock", Boolean),
    Column("bundle_id", Id),
    _sparse("diary_id", "page", present="page"),
    Index(None, "address"),
    _sparse("channel", "priority", "id", present="due_at"),
    _sparse("token", present="token", unique=True),
    _sparse("written_at", present="problem"),
    sqlite_autoincrement=True,
)

# Whatever is redeemed or opened by knowing it: the codes that follow JOIN, and the keys in links.
codes = Table(
    "codes",
    metadata,
    Column("code", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    _part_of("players", "player_id", nullable=True),
    Column("data", Text, nullable=False),
    Column("uses", Integer, nullable=False),
    Column("expires_at", Double, nullable=False),
    Index(None, "player_id"),
)

# State that several players share: a meeting, or a table.
gatherings = Table(
    "gatherings",
    metadata,
    _id(),
    Column("kind", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("due_at", Double),
    _sparse("due_at", present="due_at"),
    sqlite_autoincrement=True,
)

seats = Table(
    "seats",
    metadata,
    _part_of("gatherings", "gathering_id", primary_key=True),
    _part_of("players", "player_id", primary_key=True),
    Index(None, "player_id"),
)

# What each player has been told by another, so that they can block or report its writer.
heard_lines = Table(
    "heard_lines",
    metadata,
    _id(),
    _part_of("players", "player_id"),
    Column("speaker_id", Id, nullable=False),
    Column("name", Text, nullable=False),
    Column("line", Text, nullable=False),
    Column("heard_at", Double, nullable=False),
    Column("reported_at", Double),
    Index(None, "player_id", "speaker_id"),
    _sparse("reported_at", present="reported_at"),
)

# Who is kept away from one player, or from the whole service where `player_id` is null. It outlasts their account.
blocks = Table(
    "blocks",
    metadata,
    _id(),
    _part_of("players", "player_id", nullable=True),
    Column("blocked_id", Id),
    Column("fingerprint", Text, nullable=False),  # A hash of one of their addresses.
    Index(None, "player_id"),
    Index(None, "fingerprint"),
)

# What a web form was answered, for the page that it redirects to.
receipts = Table(
    "receipts",
    metadata,
    Column("key", Text, primary_key=True),
    _part_of("players", "player_id"),
    Column("written_at", Double, nullable=False),
    Column("data", Text, nullable=False),
    Index(None, "player_id"),
)

counters = Table(
    "counters",
    metadata,
    Column("day", Integer, primary_key=True),  # Whole UTC days since the epoch.
    Column("name", Text, primary_key=True),
    Column("subject", Text, primary_key=True),
    Column("total", Integer, nullable=False),
    sqlite_with_rowid=False,
)

# What the service remembers for itself: its secret, its place in the mailbox, its last tick.
notes = Table(
    "notes",
    metadata,
    Column("key", Text, primary_key=True),
    Column("value", Text, nullable=False),
    Column("noted_at", Double, nullable=False),
)
