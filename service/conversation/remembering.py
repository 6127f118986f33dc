"""What follows a story: its page notes the questions that it answers, and the player may be asked about the cast."""

from collections.abc import Sequence
from dataclasses import replace

from engine import recall
from service.conversation import awaiting
from service.conversation.turn import Turn
from service.outbox import enqueue, prompts
from service.store import pages
from templates import gsm
from templates.letter import Block

_RECEIPT_SEGMENTS = 2


def after_story(turn: Turn, number: int) -> None:
    """For a message to the page with this number. An invitation only rides on an answer that asks nothing else."""
    notebook = turn.notebook
    if number != notebook.diary.page.number:
        _keep_on_earlier_page(turn, number)
        return
    prompts.keep_questions(notebook, turn.brief)
    diary = notebook.diary
    is_told = diary.page.played and diary.page.written
    if turn.has_business or not (turn.blocks and is_told) or awaiting.is_asking(turn):
        return
    step = recall.invitation(notebook.game.rules, diary, notebook.game.view.cast_wanted(diary))
    if not step:
        return
    blocks = above_small_print(turn.blocks, enqueue.words(turn.player, step.events, turn.brief))
    if not turn.brief or gsm.segments(enqueue.as_text(blocks)) <= _RECEIPT_SEGMENTS:
        notebook.update(step.diary)
        turn.blocks = blocks
        turn.player.acked_at = None
        if (told := step.events[0]).kind == "cast.recurring":
            awaiting.offer(turn, f"PERSON: {told.facts['name']}")
        elif told.kind.startswith("cast.wanted."):
            awaiting.one_of_the_cast(turn, told.kind.rpartition(".")[2])


def above_small_print(blocks: Sequence[Block], more: Sequence[Block]) -> list[Block]:
    """Add to a receipt, whose ledger and hints stay last."""
    at = max((at for at, block in enumerate(blocks, 1) if block.kind != "note"), default=0)
    return [*blocks[:at], *more, *blocks[at:]]


def _keep_on_earlier_page(turn: Turn, number: int) -> None:
    """A hand that was sent on several days asked the same on each. Older hands' questions are no longer known."""
    notebook = turn.notebook
    newest = notebook.diary.page
    page = pages.get(turn.work, notebook, number) if number >= newest.dealt_on else None
    if page and page.written:
        answering = replace(notebook.diary, page=replace(newest, written=page.written, questions=page.questions))
        pages.keep(notebook, replace(page, questions=notebook.game.view.answering(answering, turn.brief)))
