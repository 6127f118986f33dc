"""Sharing a letter's files among as many messages as they need, and saying what became of any that do not fit."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from service import photos
from service.book import export, fitting, making
from service.book.fitting import Made
from service.channels.base import File
from service.errors import PlainError, Unavailable
from service.outbox import compose, enqueue
from service.players import links
from service.store import outbox, pages, pictures
from service.store.context import Context
from service.store.outbox import OutboxEntry
from service.store.work import Work
from templates import layout
from templates.book import wording
from templates.letter import Block, Enclosure, Letter
from templates.wording import phrase

log = logging.getLogger(__name__)

_AROUND_A_FILE = 500
"""Bytes, for its name and type."""


@dataclass(slots=True)
class Parcel:
    """What becomes of each of a letter's enclosures."""

    room: int
    """The bytes of files that one message has room for."""
    files: list[File] = field(default_factory=list)
    enclosed: list[Enclosure] = field(default_factory=list)
    later: list[list[Made]] = field(default_factory=list)
    linked: list[Enclosure] = field(default_factory=list)
    smaller: list[Enclosure] = field(default_factory=list)
    left_out: list[Enclosure] = field(default_factory=list)
    size: int = 0

    @property
    def free(self) -> int:
        return self.room - self.size - _AROUND_A_FILE

    def put(self, enclosure: Enclosure, content: bytes) -> None:
        is_photo = enclosure.photo_id is not None
        self.files.append(
            File(enclosure.name, enclosure.media_type or export.MEDIA_TYPES[enclosure.format], content, is_photo)
        )
        self.enclosed.append(enclosure)
        self.size += len(content) + _AROUND_A_FILE

    def put_now_or_later(self, made: Made) -> None:
        if made.size <= self.free and not self.later:
            self.put(made.enclosure, made.path.read_bytes())
        elif self.later and sum(one.size + _AROUND_A_FILE for one in (*self.later[-1], made)) <= self.room:
            self.later[-1].append(made)
        else:
            self.later.append([made])


def pack(context: Context, letter: Letter, room: int) -> Parcel:
    """Everything but its books. It blocks if there are photos."""
    parcel = Parcel(room)
    previews = _previews(context, [one.photo_id for one in letter.enclosures if one.photo_id is not None])
    for enclosure in letter.enclosures:
        if enclosure.is_book:
            continue
        if enclosure.photo_id is not None:
            content = previews.get(enclosure.photo_id)
        else:
            content = (layout.text(letter) if enclosure.text is None else enclosure.text).encode()
        if content is not None and len(content) <= parcel.free:
            parcel.put(enclosure, content)
        elif enclosure.photo_id is None:
            parcel.left_out.append(enclosure)
    return parcel


def _previews(context: Context, photo_ids: Sequence[int]) -> dict[int, bytes | None]:
    if not photo_ids:
        return {}
    with context.read() as work:
        found = pictures.previews_of(work, photo_ids)
        for photo_id in [photo_id for photo_id, preview in found.items() if not preview]:
            try:
                found[photo_id] = photos.preview(pages.jpeg(work, photo_id))
            except PlainError as error:
                log.warning("photo %d is left out of a digest: %s", photo_id, error)
    return found


def add_books(context: Context, player_id: int, letter: Letter, parcel: Parcel, folder: Path) -> None:
    """It may take minutes. Where there can be a link, that stands for whatever does not fit as it is."""
    can_link = bool(links.base(context.settings))
    for wanted in (one for one in letter.enclosures if one.is_book):
        fit, room = (fitting.whole, parcel.free) if can_link else (fitting.somehow, parcel.room - _AROUND_A_FILE)
        try:
            found = making.run(context, player_id, partial(fit, wanted, room, folder)) if room > 0 else []
        except Unavailable:
            raise
        except PlainError as error:
            log.error("the %s book of player %d could not be made: %s", wanted.format, player_id, error)
            parcel.left_out.append(wanted)
            continue
        if not found:
            (parcel.linked if can_link else parcel.left_out).append(wanted)
        elif found[0].enclosure.photo_side != wanted.photo_side:
            parcel.smaller.append(wanted)
        for made in found:
            parcel.put_now_or_later(made)


def repack(work: Work, entry: OutboxEntry, letter: Letter, parcel: Parcel) -> Letter:
    """Store the letter as it will be sent, since a reply is read against that, and queue what is to follow it."""
    player = work.player(entry.player_id or 0)
    told = list(_notes(work, parcel))
    if parcel.linked and player:
        told += compose.link(phrase("book.read"), links.to_book(work, player, parcel.linked[0].diary_id))
    if parcel.left_out:
        log.warning("%s %d goes without its %s, and says so", entry.kind, entry.id, ", ".join(_forms(parcel.left_out)))
    shown = {one.name for one in parcel.enclosed}
    blocks = [_with_photos(block, shown) for block in letter.blocks]
    at = next((at for at, block in enumerate(blocks) if block.kind == "document"), len(blocks))
    blocks[at:at] = [block for block in told if block not in blocks]
    to = player and player.contact(entry.to)
    place = (entry.diary_id, entry.page) if entry.diary_id and entry.page else None
    for number, files in enumerate(parcel.later, 2):
        subject = phrase("parcel.subject", subject=letter.subject, number=number, count=len(parcel.later) + 1)
        more = Letter(subject, (Block("text", phrase("parcel.rest")),), tuple(made.enclosure for made in files))
        if to and not to.stopped:
            enqueue.send(work, to, more, entry.kind, place)
    return _stored(work, entry, Letter(letter.subject, tuple(blocks), tuple(parcel.enclosed)))


def apologise(work: Work, entry: OutboxEntry, letter: Letter) -> Letter:
    """In place of a letter whose words alone are too large."""
    return _stored(work, entry, Letter(letter.subject, (Block("text", phrase("parcel.too_large")),)))


def _stored(work: Work, entry: OutboxEntry, letter: Letter) -> Letter:
    outbox.replace_letter(work, entry.id, letter)
    return letter


def _notes(work: Work, parcel: Parcel) -> Iterator[Block]:
    if parcel.smaller:
        yield Block("text", phrase("parcel.smaller", forms=_forms(parcel.smaller)))
    if parcel.later:
        yield Block("text", phrase("parcel.more"))
    if parcel.left_out:
        yield Block("text", phrase("parcel.left_out", forms=_forms(parcel.left_out), contact=work.settings.contact))
    if parcel.linked:
        yield Block("text", phrase("parcel.linked", forms=_forms(parcel.linked), days=links.DIARY_DAYS))


def _forms(enclosures: Sequence[Enclosure]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(one.format.upper() for one in enclosures))


def _with_photos(block: Block, shown: set[str]) -> Block:
    if block.kind != "document":
        return block
    elsewhere = "aside", wording.photos_elsewhere(1)
    return replace(
        block, rows=tuple(elsewhere if row[0] == "photo" and row[1] not in shown else row for row in block.rows)
    )
