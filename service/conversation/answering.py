"""Answering what a player has asked of us."""

from collections.abc import Sequence

from service.conversation import recognise
from service.conversation.commands import helping
from service.conversation.corrections import asked as corrections
from service.conversation.remarks.classifier import CHAT
from service.conversation.remarks.enquiry import LOST, WORD, Enquiry
from service.conversation.turn import Turn
from templates import glossary
from templates.letter import Block

_MOST_TEXTED = 2
_MOST = 4
_ABOUT_A_PAUSE = ("pause", "daily", "missed", "arrived", "time", LOST)


def answer(turn: Turn, enquiries: Sequence[Enquiry], *, after_story: bool, left_out: str) -> None:
    """If it comes `after_story`, the receipt has already said what is still needed."""
    particular = [one for one in enquiries if one.entries or one.kind not in (CHAT, LOST, "already", "other")]
    if is_corrected := corrections.correct(turn, enquiries, left_out):
        particular = [one for one in particular if not corrections.may_be_one(one)]
        if not particular:
            return
    # A general account of the scores is only a guess at what was meant.
    particular = [
        one for one in particular if one.kind != WORD or one.is_particular or one.is_about_today
    ] or particular
    wanted = list(dict.fromkeys(particular))[: _MOST_TEXTED if turn.brief else _MOST] or enquiries[-1:]
    receipt = turn.blocks
    turn.blocks = []
    if wanted[0].is_doubtful:
        turn.say("help.if_you_asked")
    for one in wanted:
        _answer(turn, one, after_story)
    notebook = turn.player.notebook
    is_resting = all(one.kind in ("missed", "later") for one in wanted)
    if not (after_story or is_resting) and notebook and not turn.is_late:
        turn.blocks.append(Block("text", notebook.game.view.needed(notebook.diary, turn.brief)))
    answers = [block for block in dict.fromkeys(turn.blocks) if block not in receipt]
    at = next((at for at, block in enumerate(receipt) if block.kind in ("spark", "note")), len(receipt))
    turn.blocks = [*receipt[:at], *answers, *receipt[at:]]
    if is_corrected:
        return
    if after_story:
        turn.say_left_out(left_out)
    elif not recognise.is_courtesy(turn.heard.text):
        turn.say("help.not_filed")


def _answer(turn: Turn, asked: Enquiry, after_story: bool) -> None:
    notebook = turn.player.notebook
    page = notebook.diary.page if notebook else None
    if asked.is_about_today and notebook and page and page.played:
        if turn.brief or not after_story:
            turn.say("help.today", changes=notebook.game.view.changes(page))
        if why := glossary.exact(notebook.rulebook, "why"):
            helping.define(turn, why)
            return
    if turn.player.paused and asked.kind in _ABOUT_A_PAUSE and not after_story:
        turn.say("pause.still", next=turn.resumes())
        if asked.kind in ("pause", "daily"):
            return
    for entry in asked.entries:
        helping.define(turn, entry)
    if asked.entries:
        return
    is_done = bool(page and page.played and page.written)
    if asked.kind not in (CHAT, LOST):
        turn.say(f"help.remark.{asked.kind}", written=bool(page and page.written), done=is_done)
    if asked.kind == LOST or (is_done and asked.kind in (CHAT, "arrived")):
        turn.blocks += [Block("text", line) for line in helping.what_to_do(turn).split("\n")]
