"""Writing to the outbox, in the same transaction as whatever the letter tells of."""

import logging
import secrets
from collections.abc import Iterable, Sequence

from pydantic import TypeAdapter
from sqlalchemy import update

from engine.events import Event
from service import due
from service.games import DARK_DIARIES
from service.store.records import Contact, Notebook, Player
from service.store.tables import outbox
from service.store.work import Work
from templates import gsm, layout
from templates.letter import Block, Letter
from templates.wording import phrase, say

log = logging.getLogger(__name__)

LETTER = TypeAdapter(Letter)
SCHEDULED = {"prompt", "digest", "book"}
_LONGEST_TEXT = 1500
"""Twilio takes 1,600 characters."""

Place = tuple[int, int]
"""A diary's id and a page's number."""


def send(
    work: Work,
    to: Contact,
    letter: Letter,
    kind: str,
    place: Place | None = None,
    *,
    thread: str = "",
    expires_at: float | None = None,
) -> None:
    """`place` is where a reply to this will be filed; without one, on whatever page is then open."""
    if to.brief:
        text = as_text(letter.blocks)
        pieces = [text[at : at + _LONGEST_TEXT] for at in range(0, len(text), _LONGEST_TEXT)]
        parts = [(Letter("", (Block("text", piece),)), gsm.segments(piece)) for piece in pieces]
    else:
        footer = (Block("note", phrase("mail.footer")),) if kind == "prompt" and to.channel == "email" else ()
        parts = [(Letter(letter.subject, letter.blocks + footer, letter.enclosures), 0)]
    for part, segments in parts:
        work.letters.append(
            {
                "channel": to.channel,
                "address": to.address,
                "kind": kind,
                "priority": int(kind in SCHEDULED),
                "written_at": work.now,
                "state": "waiting",
                "due_at": work.now,
                "expires_at": expires_at,
                "attempts": 0,
                "strikes": 0,
                "segments": segments,
                "player_id": to.player_id,
                "diary_id": place and place[0],
                "page": place and place[1],
                "token": None if to.brief else secrets.token_hex(12),
                "thread": thread,
                "letter": LETTER.dump_json(part).decode(),
            }
        )
    work.wakes.add(to.channel)


def as_text(blocks: Sequence[Block]) -> str:
    """Blocks as one SMS. Only a quotation keeps characters outside GSM-7, and a note goes only if it is free."""
    lines = [_line(block) for block in blocks]
    kept = ["" if block.kind == "note" else line for block, line in zip(blocks, lines, strict=True)]
    text = "\n".join(filter(None, kept))
    for at, block in enumerate(blocks):
        if block.kind == "note" and block.text:
            fuller = "\n".join(filter(None, (*kept[:at], lines[at], *kept[at + 1 :])))
            if gsm.segments(fuller) == gsm.segments(text):
                kept[at], text = lines[at], fuller
    return text


def _line(block: Block) -> str:
    if block.kind == "quote":
        return block.text
    return gsm.transliterate(layout.text(Letter("", (block,))) if block.rows else block.text)


def words(player: Player | None, events: Iterable[Event], brief: bool) -> list[Block]:
    if notebook := player and player.notebook:
        return [block for told in events for block in notebook.game.view.tell(notebook.diary, told, brief)]
    return [Block("text", say(told, brief)) for told in events]


def title(player: Player | None) -> str:
    return (player.notebook.game if player and player.notebook else DARK_DIARIES).view.title


def open_place(notebook: Notebook) -> Place:
    """Where more story belongs. Once a play has ended the diary, that is the final page, which is yet to be opened."""
    diary = notebook.diary
    return notebook.id, diary.page.number + (diary.ended and not diary.page.final)


def notify(work: Work, player: Player, events: Sequence[Event], about: str = "") -> None:
    """Tell a player of something that they did not just ask for."""
    for contact in player.prompted_at if events else ():
        subject = phrase("mail.subject", title=title(player), about=about) if about else title(player)
        send(work, contact, Letter(subject, tuple(words(player, events, contact.brief))), "notice")


def stop(work: Work, player: Player, contact: Contact, why: str) -> None:
    """Send nothing more to an address, not even what is waiting."""
    contact.stopped = why
    log.info("player %d gets nothing more by %s: %s", player.id, contact.channel, why)
    work.flush()
    waiting = (outbox.c.address == contact.address) & (outbox.c.state == "waiting")
    work.connection.execute(update(outbox).where(waiting).values(state="dropped", due_at=None))
    if not player.reachable:
        due.reschedule(player, work.now)
