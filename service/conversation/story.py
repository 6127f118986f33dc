"""Putting a player's words and photos on a page."""

from collections.abc import Sequence
from dataclasses import replace

from engine import diary
from engine.diary import Page
from engine.events import Refusal, event
from engine.grammar import Command, Reading
from service import limits
from service.channels.local import WEB
from service.conversation.turn import Turn
from service.photos import CleanPhoto
from service.players import consent, prompt_times
from service.store import pages
from service.store.records import Notebook
from templates.letter import Block

_QUIET_SECONDS = 600


def locate(turn: Turn) -> tuple[Notebook, Page]:
    """The page that a message is for: the one whose prompt it answers, or else the newest."""
    if turn.answers and turn.is_late:
        notebook = turn.work.notebook(turn.player, turn.answers[0])
        if notebook and (page := pages.get(turn.work, notebook, turn.answers[1])):
            return notebook, page
    return turn.notebook, turn.notebook.diary.page


def write(turn: Turn, text: str, photos: Sequence[CleanPhoto], reading: Reading | None = None) -> None:
    """File a message that is not a command, and make the play in it, if there is one.

    More text for a page is not always acknowledged, unless the answer has something else to say.
    """
    notebook, page = locate(turn)
    is_open = notebook is turn.notebook and page is notebook.diary.page
    reading = reading or _read(notebook, page, text, turn.heard.title if text else "")
    if is_open and notebook.diary.ended and not reading.play:
        notebook.update(diary.final_page(notebook.diary, turn.today))
        page = notebook.diary.page
        reading = Reading(reading.story)

    filed = _file(turn, notebook, page, reading.story)
    _paste(turn, notebook, page, photos)
    has_news = reading.play or reading.problem or turn.blocks
    if filed and (has_news or _may_acknowledge(turn, page)):
        heading = notebook.game.view.heading(page)
        kind = "page.filed" if is_open and page.date >= turn.today - prompt_times.DAY else "page.filed_late"
        turn.say(kind, heading=heading, number=not page.final, date=page.date.isoformat())

    if reading.play:
        _play(turn, reading.play, is_open)
    elif reading.problem:
        turn.tell([reading.problem])
        if not is_open:
            turn.say("page.not_newest")
    elif is_open and turn.blocks:
        turn.blocks.append(Block("text", notebook.game.view.needed(notebook.diary, turn.brief)))
    if turn.blocks and turn.player.paused:
        turn.note("pause.still")
    turn.place = notebook.open_place if is_open else (notebook.id, page.number)


def _read(notebook: Notebook, page: Page, text: str, title: str) -> Reading:
    """A title is the story's first line. The play may be in either."""
    reading = notebook.game.rules.read(text, page)
    if not title:
        return reading
    if reading.play or reading.problem:
        return replace(reading, story=f"{title}\n\n{reading.story}".strip())
    return notebook.game.rules.read(f"{title}\n\n{text}", page)


def _has_room(turn: Turn, characters: int) -> bool:
    if characters > limits.PAGE_CHARACTERS:
        turn.refused = True
        turn.say("page.full", most=limits.PAGE_CHARACTERS)
    return not turn.refused


def _file(turn: Turn, notebook: Notebook, page: Page, story: str) -> bool:
    if fits := bool(story) and _has_room(turn, page.written + len(story)):
        pages.append(turn.work, notebook, page, story, turn.message_id)
    return fits


def rewrite(turn: Turn, notebook: Notebook, page: Page, story: str) -> None:
    """Replace a page's whole story. What it said before stays in its history."""
    if _has_room(turn, len(story)):
        pages.strike(turn.work, notebook, page, turn.message_id)
        _file(turn, notebook, pages.get(turn.work, notebook, page.number) or page, story)
        consent.keep_scheduled(turn.work, turn.player)


def _paste(turn: Turn, notebook: Notebook, page: Page, photos: Sequence[CleanPhoto]) -> None:
    if photos:
        kept = photos[: max(0, limits.PHOTOS_A_PAGE - pages.photo_count(turn.work, notebook, page))]
        for photo in kept:
            pages.add_photo(turn.work, notebook, page, photo.jpeg, (photo.width, photo.height), turn.message_id)
        if kept:
            turn.say("page.photos", count=len(kept))
        if len(kept) < len(photos):
            turn.say("page.too_many_photos", most=limits.PHOTOS_A_PAGE)


def _may_acknowledge(turn: Turn, page: Page) -> bool:
    """A long text may come in many pieces, and each answer costs money."""
    player = turn.player
    now = turn.work.now
    if turn.contact.medium is WEB:
        return True
    if player.acked_page == page.number and now < (player.acked_at or 0) + _QUIET_SECONDS:
        return False
    player.acked_page = page.number
    player.acked_at = now
    return True


def _play(turn: Turn, play: Command, is_open: bool) -> None:
    if not is_open:
        turn.tell([event("page.closed")])
        return
    notebook = turn.notebook
    try:
        turn.apply(notebook.game.rules.act(notebook.diary, play, turn.today, turn.work.chance))
    except Refusal as refusal:
        turn.tell([refusal.event])
    else:
        if not notebook.diary.page.written and not any(block.kind == "spark" for block in turn.blocks):
            turn.note("page.story_next")
