"""A day's prompt, as a letter, and the questions that go with its page."""

from collections.abc import Sequence
from dataclasses import replace

from engine.events import Event
from service.store.records import Notebook
from templates import gsm
from templates.letter import Letter


def prompt(notebook: Notebook, news: Sequence[Event], brief: bool) -> Letter:
    """The first prompt for a page chooses its questions, and the diary remembers them."""
    view = notebook.game.view
    notebook.update(view.ask(notebook.diary, news))
    if brief:
        # A texted prompt is all GSM-7. A shared line that this would spoil was texted whole when it was shared.
        news = [told for told in news if "line" not in told.facts or gsm.survives(str(told.facts["line"]))]
    return view.prompt(notebook.diary, news, brief)


def keep_questions(notebook: Notebook, brief: bool) -> None:
    """After a move or a story: choose what the page now has to ask, and note on it what its player was answering."""
    view = notebook.game.view
    diary = view.ask(notebook.diary, ())
    page = diary.page
    if (page.written or page.events) and (questions := view.answering(diary, brief)) != page.questions:
        diary = replace(diary, page=replace(page, questions=questions))
    notebook.update(diary)
