"""What a message does while its writer is making a character: an answer, a question, a command or a correction."""

from engine.diary import Step
from engine.grammar import Command, Reading
from service.conversation import (
    acting,
    answers,
    asking_back,
    naming,
    phrases,
    recognise,
    story,
)
from service.conversation.commands import setup
from service.conversation.commands.registry import ALWAYS
from service.conversation.multiplayer.registry import GATHERING_KINDS
from service.conversation.reading import Parts
from service.conversation.remarks import enquiry
from service.conversation.turn import Turn
from service.conversation.wrapping import unwrapped


def hear(turn: Turn, making: setup.Setup, text: str, parts: Parts) -> None:
    inside = text if _ends_with_go(text) else unwrapped(text)
    if "name" in making.answers and (renaming := answers.renaming(inside, making.answers["name"])):
        name, inside = renaming
        making = making.with_answer("name", name)
        turn.say("making.renamed", name=name)
        if not _goes_on_after_a_change(turn, making, inside):
            return
    if (changed := setup.corrected(turn, making, inside)) is not making:
        making = changed
        inside = "".join(recognise.sentences(inside)[1:])
        if not _goes_on_after_a_change(turn, making, inside):
            return
    inside = "BACK" if _asks_to_go_back(inside) else _with_go_below(turn, making, inside)
    line = inside.partition("\n")[0]
    rest, asked = answers.without_questions(inside, wants_a_time=making.question == "time")
    if setup.is_a_move(turn.player, making, line) or _ends_with_go(inside):
        take_answer(turn, making, inside)
    elif parts.before and not parts.story:
        acting.obey(turn, acting.grammar_for(turn.player)[1], parts.before)
    elif asked and setup.can_take(turn, making, rest):
        asking_back.reassure(turn, making, asked)
        take_answer(turn, making, rest)
    elif asked and not any(map(recognise.is_asking, asked)) and setup.can_take(turn, making, inside):
        asking_back.answer_questions(turn, making, asked, is_answered=True)
        take_answer(turn, making, inside)
    elif asked or enquiry.stock(making.rulebook, inside):
        turn.player.offer_to_keep(inside)
        asking_back.explain(turn, making, asked or [inside])
    elif line.isupper() and acting.grammar_of(making.rulebook, False)[0].commands(line):
        turn.say("join.finish_first")
        setup.ask(turn, making)
    elif (
        turn.player.notebook
        and making.question == "name"
        and len(line) > answers.LONGEST_NAME
        and not naming.name_in(line)
    ):
        story.write(turn, text, ())
        setup.ask(turn, making)
    else:
        take_answer(turn, making, inside)


def _asks_to_go_back(text: str) -> bool:
    """`Can I go back? I picked family.` The reason is no answer to either question."""
    first, *rest = recognise.sentences(text) or [""]
    has_a_reason = len(rest) == 1 and phrases.somewhere("setup", "what was picked").search(phrases.words(rest[0]))
    return bool(has_a_reason) and recognise.means_in_setup("back", first)


def _ends_with_go(text: str) -> bool:
    return recognise.means_in_setup("go", text.partition("\n")[2])


def _with_go_below(turn: Turn, making: setup.Setup, text: str) -> str:
    """`Family. just go` is an answer, and then GO."""
    *before, last = recognise.sentences(text) or [""]
    answer = "".join(before).strip()
    is_hurried = making.question != "name" and phrases.somewhere("setup", "hurry").search(phrases.words(last))
    if "\n" in answer or not (is_hurried or recognise.means_in_setup("go", last)):
        return text
    if setup.can_take(turn, making, answer):
        return f"{answer}\nGO"
    return "GO" if is_hurried and recognise.is_short(text) and not setup.can_take(turn, making, last) else text


def _goes_on_after_a_change(turn: Turn, making: setup.Setup, rest: str) -> bool:
    """Keep a changed answer. Unless the rest of the message answers the open question, ask that again."""
    setup.keep(turn, making)
    if setup.can_take(turn, making, rest):
        return True
    setup.ask(turn, making)
    return False


def take_answer(turn: Turn, making: setup.Setup, text: str, *, as_it_is: bool = False) -> None:
    turn.player.offer_to_keep(None)
    rest = text.partition("\n")[2].strip()
    is_time_below = making.question == "time" and not answers.gives_a_time(text.partition("\n")[0])
    # Whoever is about to be seated plays no hand of their own, unless the seat is refused.
    seats = any(kind.news and kind.rulebook == making.rulebook for kind in GATHERING_KINDS.values())
    holds_hand = bool(making.then) and seats
    if setup.answer(turn, making, text, as_it_is=as_it_is, holds_hand=holds_hand):
        if making.then:
            acting.obey(turn, ALWAYS, [Command("join", (making.then,))])
        if holds_hand and not turn.player.table_id:
            turn.deal(Step(turn.notebook.diary))
        if making.story:
            turn.say("making.story_filed")
            story.write(turn, making.story, (), Reading(making.story))
        # A few words under a mail's answer are a signature.
        if rest and (not turn.contact.medium.has_reply_tokens or (answers.is_story(rest) and not is_time_below)):
            acting.write(turn, rest, ())
    elif recognise.means_in_setup("go", rest) and (further := setup.of(turn.player)) and further != making:
        turn.blocks = []
        take_answer(turn, further, rest)
    elif making.question != "time":
        setup.hold_story(turn, making, text if turn.declined else rest)
