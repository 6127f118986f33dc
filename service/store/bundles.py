"""A player's old messages, compressed together. Each day's repeat most of the last's, and so cost little more.

A bundle is a `.tar.xz` with a member for each row, such as `inbox/17`. It is only ever added to.
A mail's lines of base64 would hide what it repeats, so they are kept decoded, and the member's header says where.
"""

import logging
import lzma
import re
import tarfile
from base64 import b64decode, encodebytes
from collections import defaultdict
from dataclasses import dataclass, field
from io import BytesIO
from typing import IO, NamedTuple

from sqlalchemy import ColumnElement, Table, delete, insert, select, tuple_, update

from service.store.tables import bundles, inbox, outbox
from service.store.work import Work

log = logging.getLogger(__name__)

FULL = 1_000_000
"""Bytes before compression. Reading one message opens its whole bundle."""
_FILTERS = ({"id": lzma.FILTER_LZMA2, "preset": 6, "dict_size": 2 * FULL, "nice_len": 128, "pb": 0},)
_BASE64_LINES = re.compile(rb"((?:\r\n[A-Za-z0-9+/]{76}){4,})")
"""Whole lines have no padding, so they are encoded again exactly."""
_RUNS = "DARKDIARIES.runs"
"""The lengths of a member's runs, which are plain and decoded by turns."""

_LOOSE_ARRIVAL = inbox.c.bundle_id.is_(None) & inbox.c.state.in_(("done", "refused")) & inbox.c.player_id.is_not(None)
_LOOSE_LETTER = outbox.c.bundle_id.is_(None) & outbox.c.due_at.is_(None) & outbox.c.player_id.is_not(None)


class Member(NamedTuple):
    table: Table
    id: int

    @property
    def is_arrival(self) -> bool:
        return self.table is inbox

    @property
    def name(self) -> str:
        return f"{self.table.name}/{self.id}"


@dataclass(slots=True)
class Bundle:
    id: int | None = None
    stored_size: int = 0
    contents: dict[str, bytes] = field(default_factory=dict)
    """By member's name."""
    added: list[Member] = field(default_factory=list)

    @property
    def size(self) -> int:
        return sum(map(len, self.contents.values()))

    def add(self, member: Member, content: bytes) -> None:
        self.contents[member.name] = content
        self.added.append(member)

    def packed(self) -> bytes:
        """It is slow, so call it outside a write."""
        whole = BytesIO()
        with tarfile.open(fileobj=whole, mode="w") as tar:
            for name, content in self.contents.items():
                runs = _BASE64_LINES.split(content)
                runs[1::2] = map(b64decode, runs[1::2])
                header = tarfile.TarInfo(name)
                header.size = sum(map(len, runs))
                if len(runs) > 1:
                    header.pax_headers = {_RUNS: " ".join(str(len(run)) for run in runs)}
                tar.addfile(header, BytesIO(b"".join(runs)))
        return lzma.compress(whole.getbuffer(), filters=_FILTERS)


def _as_it_came(header: tarfile.TarInfo, file: IO[bytes]) -> bytes:
    runs = [file.read(int(length)) for length in header.pax_headers.get(_RUNS, str(header.size)).split()]
    runs[1::2] = [(b"\n" + encodebytes(run)[:-1]).replace(b"\n", b"\r\n") for run in runs[1::2]]
    return b"".join(runs)


def contents(work: Work, bundle_id: int) -> dict[str, bytes]:
    """By member's name. A damaged bundle has none."""
    data = work.connection.scalar(select(bundles.c.data).where(bundles.c.id == bundle_id))
    try:
        with tarfile.open(fileobj=BytesIO(lzma.decompress(data or b"")), mode="r:") as tar:
            return {header.name: _as_it_came(header, file) for header in tar if (file := tar.extractfile(header))}
    except (lzma.LZMAError, tarfile.TarError):
        log.warning("bundle %d is damaged, so the messages in it cannot be read", bundle_id)
        return {}


def owed(work: Work, before: float) -> dict[int, list[str]]:
    """The players with a loose message from before this time, each with the addresses of such letters."""
    found = defaultdict[int, list[str]](list)
    writers = select(inbox.c.player_id).where(_LOOSE_ARRIVAL, inbox.c.received_at < before).distinct()
    found |= {player_id: [] for player_id in work.connection.scalars(writers)}
    readers = select(outbox.c.player_id, outbox.c.address).where(_LOOSE_LETTER, outbox.c.written_at < before).distinct()
    for player_id, address in work.connection.execute(readers):
        found[player_id].append(address)
    return found


def loose(work: Work, player_id: int, addresses: list[str], before: float) -> list[Member]:
    """Their settled messages from before this time that are in no bundle, oldest first."""
    arrivals = select(inbox.c.received_at, inbox.c.id).where(_LOOSE_ARRIVAL, inbox.c.player_id == player_id)
    letters = select(outbox.c.written_at, outbox.c.id).where(
        _LOOSE_LETTER, outbox.c.player_id == player_id, outbox.c.address.in_(addresses)
    )
    found = [
        (at, Member(table, row_id))
        for table, query in ((inbox, arrivals), (outbox, letters))
        for at, row_id in work.connection.execute(query)
        if at < before
    ]
    return [member for _, member in sorted(found, key=lambda pair: pair[0])]


def loose_letter(work: Work, member: Member) -> bytes:
    letter: str = work.connection.execute(select(outbox.c.letter).where(outbox.c.id == member.id)).scalar_one()
    return letter.encode()


def newest(work: Work, player_id: int) -> Bundle:
    """Their last bundle if it has room, or else a new one."""
    last = select(bundles.c.id, bundles.c.size).where(bundles.c.player_id == player_id).order_by(bundles.c.id.desc())
    row = work.connection.execute(last.limit(1)).first()
    if row and row.size < FULL and (held := contents(work, row.id)):
        return Bundle(row.id, row.size, held)
    return Bundle()


def save(work: Work, player_id: int, bundle: Bundle, packed: bytes) -> bool:
    """Keep it, and empty the rows that were added. False if it has grown meanwhile, or its player has gone."""
    if not work.player_without_diary(player_id):
        return False
    values = {"player_id": player_id, "size": bundle.size, "data": packed}
    as_read = update(bundles).where(bundles.c.id == bundle.id, bundles.c.size == bundle.stored_size)
    kept = (as_read if bundle.id else insert(bundles)).returning(bundles.c.id)
    if not (bundle_id := work.connection.scalar(kept, values)):
        return False
    arrivals = inbox.c.id.in_([member.id for member in bundle.added if member.is_arrival])
    letters = [(one.id, bundle.contents[one.name].decode()) for one in bundle.added if not one.is_arrival]
    unchanged = outbox.c.id.in_(dict(letters)) & tuple_(outbox.c.id, outbox.c.letter).in_(letters)
    _shrink(work, inbox, arrivals & _LOOSE_ARRIVAL, bundle_id=bundle_id, raw=b"")
    _shrink(work, outbox, unchanged & _LOOSE_LETTER, bundle_id=bundle_id, letter="")
    return True


def _shrink(work: Work, table: Table, chosen: ColumnElement[bool], **values: object) -> None:
    """The rows are written anew under their ids. After an UPDATE, SQLite would never use the room that they left.

    The rest of a large message goes with its old row.
    """
    rows = work.connection.execute(delete(table).where(chosen).returning(table)).mappings().all()
    if rows:
        work.connection.execute(insert(table), [{**row, **values} for row in rows])
