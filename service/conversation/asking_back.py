"""Answering the questions that people ask while they are making a character."""

from service.conversation import phrases
from service.conversation.commands.setup import Setup, question_blocks
from service.conversation.remarks import classifier, enquiry
from service.conversation.remarks.classifier import Stretch
from service.conversation.remarks.enquiry import Enquiry
from service.conversation.remarks.scene import Mood
from service.conversation.turn import Turn
from templates.letter import Block

_MOST_ANSWERED = 2
_CLEAR = 0.5
_ABOUT_OUR_QUESTION = ("word", "talent", "lost", "other")
"""Before the game has begun, a remark of these kinds is about what we have just asked, unless it names a term."""


def explain(turn: Turn, setup: Setup, questions: list[str]) -> None:
    """Answer a question that came in the place of an answer, and ask ours again at full length."""
    if not answer_questions(turn, setup, questions, is_answered=False):
        turn.say("making.a_question", question=setup.question)
    turn.blocks += question_blocks(turn.player, setup, brief=False)
    turn.note("making.keep_it")


def reassure(turn: Turn, setup: Setup, questions: list[str]) -> None:
    """Answer a question that came with an answer. `Chicago??` needs none."""
    if not answer_questions(turn, setup, questions, is_answered=True) and setup.question not in ("name", "time"):
        turn.say("making.no_wrong_answer")


def answer_questions(turn: Turn, setup: Setup, questions: list[str], *, is_answered: bool) -> bool:
    """Returns whether any was about something other than our own question, which perhaps `is_answered` too."""
    said = len(turn.blocks)
    for sentence in questions[:_MOST_ANSWERED]:
        remark = classifier.as_one(sentence, Mood.SETTING_UP)
        asked = enquiry.likely(setup.rulebook, remark)
        if asked.kind == "effort" and remark.clarity > _CLEAR:
            turn.say("help.remark.effort")
        if phrases.somewhere("setup", "how_many").search(phrases.words(sentence)):
            turn.say("making.left", left=len(setup.keys) - len(setup.answers) - is_answered)
        elif asked.kind == "whom" and setup.question != "name":
            turn.say("making.whom")
        elif _is_for_the_glossary(setup, remark, asked):
            turn.blocks += [Block("text", entry.means) for entry in asked.entries]
    return len(turn.blocks) > said


def _is_for_the_glossary(setup: Setup, remark: Stretch, asked: Enquiry) -> bool:
    sentence = remark.text
    is_trusted = len(sentence.split()) > 2 and remark.is_asking and remark.clarity > _CLEAR
    is_clear = enquiry.stock(setup.rulebook, sentence) or is_trusted
    if not (is_clear and asked.is_particular):
        return False
    if asked.kind in _ABOUT_OUR_QUESTION and not enquiry.certain(setup.rulebook, sentence):
        return False
    return asked.entries[0].word != setup.question or asked.kind == "name"
