"""Putting a player's words and photos on a page."""

import re
from collections.abc import Sequence
from dataclasses import replace

from engine import cast, diary
from engine.diary import Page
from engine.events import Refusal, event
from engine.grammar import Command, Reading, ReadsHalves
from service import limits
from service.channels.local import WEB
from service.conversation import awaiting, cast_answers, dating, phrases, remembering, weeks
from service.conversation.turn import Turn
from service.photos import CleanPhoto
from service.players import consent, prompt_times
from service.store import pages, pictures
from service.store.records import Notebook
from templates.letter import Block

_QUIET_SECONDS = 600
_FIRST_PAGES = 7
_A_WHOLE_DAY = 60
"""Fewer characters than this seldom tell both what went well and what went wrong."""
_YESTERDAY = re.compile(r"(?:\A(?i:yesterday)|\bYESTERDAY) *:|\AYESTERDAY$", re.MULTILINE)
"""It opens a message, in any case, or stands in capitals before the part that belongs to the day before."""


def write(
    turn: Turn, text: str, photos: Sequence[CleanPhoto], reading: Reading | None = None, *, play_follows: bool = False
) -> None:
    """File a message that is not a command, and make the play in it. If a `play_follows`, none is asked for."""
    title = turn.heard.title if text else ""
    marked = None if reading else _YESTERDAY.search(f"{title}\n\n{text}".strip())
    if not marked:
        _write(turn, text, photos, reading, title, play_follows=play_follows)
        return
    if todays := marked.string[: marked.start()].strip():
        _write(turn, todays, (), play_follows=play_follows)
    _write_under_yesterday(turn, marked.string[marked.end() :].strip(), photos)


def by_day(text: str) -> list[str]:
    """The parts of a story that would go on different pages, today's first."""
    return [part.strip() for part in _YESTERDAY.split(text, 1) if part.strip()]


def _write_under_yesterday(turn: Turn, text: str, photos: Sequence[CleanPhoto]) -> None:
    if not (text or photos):
        turn.say("page.yesterday_empty")
        return
    answers = turn.answers
    page = dating.page_on(turn, dating.written_on(turn) - prompt_times.DAY)
    turn.answers = turn.notebook.id, page.number
    _write(turn, text, photos, by_date=True)
    turn.answers = answers


def _write(
    turn: Turn,
    text: str,
    photos: Sequence[CleanPhoto],
    reading: Reading | None = None,
    title: str = "",
    *,
    by_date: bool = False,
    play_follows: bool = False,
) -> None:
    """More text for a page is not always acknowledged, unless the answer has something else to say."""
    notebook, page = dating.locate(turn)
    reading = reading or _read(turn, notebook, _hand(turn, notebook, page), text, title)
    if reading.story or photos:
        notebook, page = dating.locate_for_writing(turn)
    is_newest = notebook is turn.notebook and page is notebook.diary.page
    if is_newest and notebook.diary.ended and not reading.play:
        notebook.update(diary.final_page(notebook.diary, page.date))
        page = notebook.diary.page
        reading = Reading(reading.story)

    names_date = by_date or not is_newest or page.date < turn.today - prompt_times.DAY
    filed = _file(turn, notebook, page, reading.story)
    paste(turn, notebook, page, photos)
    is_plain = not (reading.play or reading.problem or turn.has_business or cast.has_lines(text))
    has_news = bool(not is_plain or turn.blocks or by_date or text.endswith("?"))
    if (filed or photos) and _may_acknowledge(turn, page, has_news=has_news) and (filed or names_date):
        _acknowledge(turn, notebook, page, names_date)
    if filed and not (reading.play or by_date):
        weeks.take_reply(turn, reading.story)

    if reading.play or reading.problem:
        # The answer may ask something, and a reply to that is not just more story.
        turn.player.acked_at = None
    shows_hand = _answer_play(turn, reading, play_follows)
    if notebook is turn.notebook:
        if filed and not (reading.play or reading.problem):
            cast_answers.take(turn, reading.story)
        remembering.after_story(turn, page.number)
    if is_newest and (filed or reading.play) and turn.blocks and not turn.has_business:
        _say_if_done(turn, notebook.diary.page, reading.story)
    if turn.blocks and turn.player.paused:
        turn.note("pause.still", next=turn.resumes())
    # Once a letter about a page has gone, its hand counts as seen.
    if shows_hand or notebook.diary.hand_is_seen or page.number < notebook.diary.page.dealt_on:
        turn.place = notebook.open_place if is_newest else (notebook.id, page.number)


def _acknowledge(turn: Turn, notebook: Notebook, page: Page, names_date: bool) -> None:
    turn.say(
        "page.filed_late" if names_date else "page.filed",
        heading=notebook.game.view.heading(page),
        number=not page.final,
        date=page.date.isoformat(),
        today=turn.today.isoformat(),
    )


def _say_if_done(turn: Turn, page: Page, story: str) -> None:
    """A newcomer cannot tell whether more is wanted."""
    is_told = page.played and page.written and page.number <= _FIRST_PAGES
    if is_told and not (awaiting.is_asking(turn) or page.final or turn.player.table_id):
        turn.note("page.half_told" if _is_half_told(page, story) else "page.done")


def _is_half_told(page: Page, story: str) -> bool:
    """Whether a page has only a few words, or only `the good thing was...`."""
    words = phrases.words(story) if page.written <= len(story) else ""
    halves = [half for half in ("good half", "bad half") if phrases.somewhere("follow_ups", half).search(words)]
    return len(halves) == 1 or (not halves and page.written < _A_WHOLE_DAY)


def _answer_play(turn: Turn, reading: Reading, play_follows: bool) -> bool:
    """Make the play, or say what is wrong with it or still needed. Returns whether that names the open hand."""
    notebook = turn.notebook
    is_for_the_hand = not (turn.is_late or turn.answers_lost)
    if reading.play:
        return _play(turn, reading.play)
    if reading.problem:
        turn.declined = True
        turn.tell([event("page.lost") if turn.answers_lost else reading.problem])
        if turn.is_late and not turn.answers_lost:
            turn.say("page.not_newest")
        if is_for_the_hand:
            awaiting.offer(turn, reading.offer)
            awaiting.other_half(turn, reading.half)
        if is_for_the_hand and reading.problem.kind == "play.not_in_hand":
            turn.blocks.append(Block("text", notebook.game.view.needed(notebook.diary, turn.brief)))
    elif is_for_the_hand and turn.blocks and not play_follows:
        turn.blocks.append(Block("text", notebook.game.view.needed(notebook.diary, turn.brief)))
    return is_for_the_hand and bool(turn.blocks)


def _hand(turn: Turn, notebook: Notebook, page: Page) -> Page:
    """The hand to read a message against. In the place of a lost one, any will show what is meant as a play."""
    if not turn.answers_lost:
        return pages.with_hand(turn.work, notebook, page)
    return replace(pages.with_hand(turn.work, notebook, notebook.diary.page), played=False)


def read(notebook: Notebook, page: Page, text: str) -> Reading:
    reading = notebook.game.rules.read(text, page)
    is_open = page is notebook.diary.page and not page.played
    return notebook.game.view.reread(notebook.diary, text, reading) if is_open else reading


def _read(turn: Turn, notebook: Notebook, page: Page, text: str, title: str) -> Reading:
    """A title is the story's first line. The play may be in either."""
    reading = read(notebook, page, text)
    rules = notebook.game.rules
    if isinstance(rules, ReadsHalves) and not page.played and (half := awaiting.first_half(turn)):
        reading = rules.complete(half, text, page.cards) or reading
    if not title:
        return reading
    if reading.play or reading.problem:
        return replace(reading, story=f"{title}\n\n{reading.story}".strip())
    return rules.read(f"{title}\n\n{text}", page)


def has_room(turn: Turn, characters: int) -> bool:
    if characters > limits.PAGE_CHARACTERS:
        turn.refused = True
        turn.say("page.full", most=limits.PAGE_CHARACTERS)
    return not turn.refused


def _file(turn: Turn, notebook: Notebook, page: Page, story: str) -> bool:
    if fits := bool(story) and has_room(turn, page.written + len(story)):
        pages.append(turn.work, notebook, page, story, turn.message_id)
    return fits


def rewrite(turn: Turn, notebook: Notebook, page: Page, story: str) -> None:
    """Replace a page's whole story. What it said before stays in its history."""
    if has_room(turn, len(story)):
        pages.strike(turn.work, notebook, page, turn.message_id)
        _file(turn, notebook, pages.get(turn.work, notebook, page.number) or page, story)
        consent.keep_scheduled(turn.work, turn.player)


def paste(turn: Turn, notebook: Notebook, page: Page, photos: Sequence[CleanPhoto]) -> None:
    if photos:
        kept = photos[: max(0, limits.PHOTOS_A_PAGE - pages.photo_count(turn.work, notebook, page))]
        for photo in kept:
            pictures.add(turn.work, notebook.id, page.number, photo, turn.message_id)
        if kept:
            pages.keep(notebook, pages.get(turn.work, notebook, page.number) or page)
        if kept and turn.heard.album != "more":
            turn.say("page.album" if turn.heard.album else "page.photos", count=len(kept))
        if len(kept) < len(photos):
            turn.say("page.too_many_photos", most=limits.PHOTOS_A_PAGE)


def _may_acknowledge(turn: Turn, page: Page, *, has_news: bool) -> bool:
    """A long text may come in many pieces, and each answer costs money."""
    player = turn.player
    if page.number != player.acked_page:
        player.acked_page = page.number
        player.acked_at = None
    if has_news or turn.contact.medium is WEB:
        return True
    if player.acked_at and 0 <= turn.work.now - player.acked_at < _QUIET_SECONDS:
        return False
    player.acked_at = turn.work.now
    return True


def _play(turn: Turn, play: Command) -> bool:
    """Returns whether it was made."""
    notebook = turn.notebook
    try:
        dating.require_hand(turn)
        turn.apply(notebook.game.rules.act(notebook.diary, play, turn.today, turn.work.chance))
    except Refusal as refusal:
        turn.declined = True
        turn.tell([refusal.event])
        return False
    if not dating.locate(turn)[1].written and not any(block.kind == "spark" for block in turn.blocks):
        turn.note("page.story_next")
    return True
