"""Answering the questions that people ask while they are making a character."""

from service.conversation import phrases
from service.conversation.commands.setup import Setup, question_blocks
from service.conversation.remarks import classifier, enquiry
from service.conversation.remarks.enquiry import Enquiry
from service.conversation.turn import Turn
from templates.letter import Block

_MOST_ANSWERED = 2
_ABOUT_OUR_QUESTION = ("word", "talent", "lost", "other")
"""Before the game has begun, a remark of these kinds is about what we have just asked, unless it names a term."""


def explain(turn: Turn, setup: Setup, questions: list[str]) -> None:
    """Answer a question that came in the place of an answer, and ask ours again at full length."""
    if not _answer_questions(turn, setup, questions):
        turn.say("making.a_question", question=setup.question)
    turn.blocks += question_blocks(turn.player, setup, brief=False)
    turn.note("making.keep_it")


def reassure(turn: Turn, setup: Setup, questions: list[str]) -> None:
    """Answer a question that came with an answer. `Chicago??` needs none."""
    if not _answer_questions(turn, setup, questions) and setup.question not in ("name", "time"):
        turn.say("making.no_wrong_answer")


def _answer_questions(turn: Turn, setup: Setup, questions: list[str]) -> bool:
    """Returns whether any was about something other than our own question."""
    said = len(turn.blocks)
    for sentence in questions[:_MOST_ANSWERED]:
        asked = enquiry.likely(setup.rulebook, sentence.strip())
        if phrases.somewhere("setup", "how_many").search(phrases.words(sentence)):
            turn.say("making.left", left=len(setup.keys) - len(setup.answers))
        elif asked.kind == "whom" and setup.question != "name":
            turn.say("making.whom")
        elif _is_for_the_glossary(setup, sentence, asked):
            turn.blocks += [Block("text", entry.means) for entry in asked.entries]
    return len(turn.blocks) > said


def _is_for_the_glossary(setup: Setup, sentence: str, asked: Enquiry) -> bool:
    is_clear = enquiry.stock(setup.rulebook, sentence) or classifier.is_clear(sentence)
    if not (is_clear and asked.is_particular):
        return False
    if asked.kind in _ABOUT_OUR_QUESTION and not enquiry.certain(setup.rulebook, sentence):
        return False
    return asked.entries[0].word != setup.question or asked.kind == "name"
