"""A day's prompt, as a letter."""

from collections.abc import Sequence
from dataclasses import replace

from engine.events import Event
from service.store.records import Notebook
from templates import gsm
from templates.letter import Block, Letter
from templates.wording import phrase


def prompt(notebook: Notebook, news: Sequence[Event], brief: bool) -> Letter:
    page = notebook.diary.page
    view = notebook.game.view
    earlier = None
    if not brief and notebook.line and notebook.line_page and notebook.line_page < page.number:
        heading = view.heading(replace(page, number=notebook.line_page, final=False))
        earlier = Block("quote", notebook.line, ((phrase("prompt.earlier", heading=heading),),))
    if brief:
        # A texted prompt is all GSM-7. A shared line that this would spoil was texted whole when it was shared.
        news = [told for told in news if "line" not in told.facts or gsm.survives(str(told.facts["line"]))]
    return view.prompt(notebook.diary, news, earlier, brief)
