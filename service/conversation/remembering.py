"""What follows a story: its page notes the questions that it answers, and the player may be asked about the cast."""

from engine import recall
from service.conversation.turn import Turn
from service.outbox import enqueue, prompts
from templates import gsm

_RECEIPT_SEGMENTS = 2


def after_story(turn: Turn) -> None:
    """For words that went on the open page. An invitation only rides on an answer that asks nothing else."""
    notebook = turn.notebook
    prompts.keep_questions(notebook, turn.brief)
    diary = notebook.diary
    if not (turn.blocks and diary.page.played) or any(block.kind == "spark" for block in turn.blocks):
        return
    step = recall.invitation(notebook.game.rules, diary, notebook.game.view.cast_wanted(diary))
    if not step:
        return
    # Small print stays last.
    at = max((at for at, block in enumerate(turn.blocks, 1) if block.kind != "note"), default=0)
    blocks = [*turn.blocks[:at], *enqueue.words(turn.player, step.events, turn.brief), *turn.blocks[at:]]
    if not turn.brief or gsm.segments(enqueue.as_text(blocks)) <= _RECEIPT_SEGMENTS:
        notebook.update(step.diary)
        turn.blocks = blocks
