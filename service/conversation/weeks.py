"""The answer to a digest's question. It is filed as story, and the book moves it to the head of its week's chapter."""

from dataclasses import replace
from datetime import date

from engine.diary import Page
from engine.events import Refusal
from service import limits
from service.book import load
from service.book.model import Week
from service.conversation.turn import Turn
from service.outbox import compose
from service.players import prompt_times
from service.store import pages
from service.store.records import Notebook


def take_reply(turn: Turn, story: str) -> None:
    """A story has been filed with no play. If it is the first reply to a digest, it answers that digest."""
    if not (asked := _asked(turn)) or load.WEEK_LINE.search(story):
        return
    if week := load.week(turn.work, turn.player, *asked[:2]):
        notebook, page = _last_page(turn, week)
        filed = pages.stories(turn.work, notebook, page.number, notebook.diary.page.number).values()
        is_answered = page.reflection and any(page.reflection[1] in one.removesuffix(story) for one in filed)
        if notebook is turn.notebook and not is_answered:
            _open_chapter(turn, week, asked[2], story)


def answer(turn: Turn, words: str) -> None:
    """`WEEK: words`, as a message or as the last part of a story. It takes the place of any earlier answer."""
    asked = _asked(turn)
    week = load.week(turn.work, turn.player, *asked[:2]) if asked else _latest_week(turn)
    if not week:
        raise Refusal("week.nothing")
    notebook, page = _last_page(turn, week)
    filed = "\n\n".join(pages.filed_by(turn.work, notebook, turn.message_id))
    if line := load.WEEK_LINE.search(filed):
        words = filed[line.start() :]
    elif page.written + len(words) > limits.PAGE_CHARACTERS:
        turn.if_refused(lambda: setattr(turn, "refused", True))
        raise Refusal("page.full", most=limits.PAGE_CHARACTERS)
    else:
        pages.append(turn.work, notebook, page, words, turn.message_id)
    _open_chapter(turn, week, asked[2] if asked else week.question, words)


def _asked(turn: Turn) -> tuple[date, date, str] | None:
    return compose.asked_of_a_week(turn.heard.answers.letter) if turn.heard.answers else None


def _latest_week(turn: Turn) -> Week | None:
    """That of the last digest or, if there has been none lately, the last seven days."""
    week = 7 * prompt_times.DAY
    sent = turn.player.digested_on
    if (
        sent
        and sent > turn.today - week
        and (found := load.week(turn.work, turn.player, sent - week, sent - prompt_times.DAY))
    ):
        return found
    return load.week(turn.work, turn.player, turn.today - week + prompt_times.DAY, turn.today)


def _last_page(turn: Turn, week: Week) -> tuple[Notebook, Page]:
    volume = week.volumes[-1]
    notebook = turn.work.notebook(turn.player, volume.id)
    page = notebook and pages.get(turn.work, notebook, volume.leaves[-1].number)
    assert notebook
    assert page
    return notebook, page


def _open_chapter(turn: Turn, week: Week, question: str, words: str) -> None:
    notebook, page = _last_page(turn, week)
    pages.keep(notebook, replace(page, reflection=(question, words)))
    notebook.book_owed |= notebook.diary.ended and notebook is turn.notebook
    turn.say("week.answered", first=week.volumes[-1].leaves[0].date.isoformat())
