"""Writing to the outbox, in the same transaction as whatever the letter tells of."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from engine.events import Event
from service import games
from service.outbox import buttons, teaching
from service.players import tokens
from service.store import outbox
from service.store.outbox import LetterKind, OutboxEntry
from service.store.records import Contact, Place, Player
from service.store.work import Work
from templates import gsm, layout
from templates.letter import Block, Letter
from templates.view import Suggestion
from templates.wording import phrase, say

_LONGEST_TEXT = 1500
"""Twilio takes 1,600 characters."""


def send(
    work: Work,
    to: Contact,
    letter: Letter,
    kind: LetterKind,
    place: Place | None = None,
    *,
    thread: str = "",
    expires_at: float | None = None,
    moves: Sequence[Suggestion] = (),
) -> None:
    """`place` is where a reply to this will be filed; without one, on whatever page is then open.

    Where there are buttons, they are for the `moves`, or else for the choices in a letter about a page.
    """
    medium = to.medium
    letter = teaching.with_lessons(work, to, letter, kind, as_text)
    letter = _with_footer(letter, to, kind)
    if medium.has_buttons and not letter.buttons and (player := work.loaded_player(to.player_id or 0)):
        offered = moves or (buttons.choices(letter.blocks) if place else ())
        letter = replace(letter, buttons=buttons.for_moves(player, offered))
    for part, segments in _as_texts(letter) if medium.brief else [(letter, 0)]:
        outbox.add(
            work,
            to.at,
            part,
            kind,
            player_id=to.player_id,
            place=place,
            token=_token(work, to),
            thread=thread,
            segments=segments,
            expires_at=expires_at,
        )


def readdress(work: Work, entry: OutboxEntry, to: Contact, letter: Letter) -> None:
    """Send this in a waiting message's place, to another of its player's addresses."""
    outbox.readdress(work, entry, to.at, _with_footer(letter, to, entry.kind), _token(work, to))


def _with_footer(letter: Letter, to: Contact, kind: LetterKind) -> Letter:
    if to.medium.has_footer and kind is LetterKind.PROMPT:
        return replace(letter, blocks=(*letter.blocks, Block("note", phrase("mail.footer"))))
    return letter


def _token(work: Work, to: Contact) -> str | None:
    return tokens.for_letter(work.secret, to.at, work.now) if to.medium.has_reply_tokens else None


def segments(letter: Letter) -> int:
    return sum(count for _, count in _as_texts(letter))


def _as_texts(letter: Letter) -> list[tuple[Letter, int]]:
    """Each with its segments."""
    text = as_text(letter.blocks)
    pieces = [text[at : at + _LONGEST_TEXT] for at in range(0, len(text), _LONGEST_TEXT)]
    return [(Letter("", (Block("text", piece),)), gsm.segments(piece)) for piece in pieces]


def as_text(blocks: Sequence[Block]) -> str:
    """Blocks as one SMS. Only a quotation keeps characters outside GSM-7, and a note goes only if it is free."""
    lines = [_line(block) for block in blocks]
    kept = ["" if block.kind == "note" else line for block, line in zip(blocks, lines, strict=True)]
    text = "\n".join(filter(None, kept))
    for at, block in enumerate(blocks):
        if block.kind == "note" and block.text:
            fuller = "\n".join(filter(None, (*kept[:at], lines[at], *kept[at + 1 :])))
            if gsm.segments(fuller) == gsm.segments(text):
                kept[at] = lines[at]
                text = fuller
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
    return (player.notebook.game if player and player.notebook else games.DEFAULT).view.title


def notify(
    work: Work, player: Player, events: Sequence[Event], about: str = "", moves: Sequence[Suggestion] = ()
) -> None:
    """Tell a player of something that they did not just ask for."""
    if not events:
        return
    subject = phrase("mail.subject", title=title(player), about=about) if about else title(player)
    for contact in player.prompted_at:
        letter = Letter(subject, tuple(words(player, events, contact.brief)))
        send(work, contact, letter, LetterKind.NOTICE, moves=moves)
