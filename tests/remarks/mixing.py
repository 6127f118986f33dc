"""Single sentences put together into messages, differently for each pass of a fit."""

import re

from service.conversation.remarks.classifier import NO, YES
from tests.remarks.examples import HERE, MOODS, STORY, Message, messages_in

SELDOM_BESIDE_STORY = ("chat", "already", "stop", "question", "other")
"""There, the same words would often be story. So would any very short remark."""
PLAYS = ("{} {} ", "{} {}. ", "{} {}\n", "{} good {} bad. ", "ok {} {} ", "{}, {}\n\n", "good {} bad {} ", "{} ")


def mixed(sentences, chance):
    story = [one for one in sentences if one[0] == STORY]
    remarks = [one for one in sentences if one[0] not in (STORY, YES, NO)]
    answers = [one for one in sentences if one[0] in (YES, NO)]
    chance.shuffle(story)
    chance.shuffle(remarks)
    further = [one for one in (*story, *remarks) if _is_no_answer(one)]
    groups = [[one] for one in answers] + [[one, chance.choice(further)] for one in answers]
    while remarks:
        kind, words = remark = remarks.pop()
        roll = chance.random()
        if roll < 0.55 or kind in SELDOM_BESIDE_STORY or len(words.split()) < 4 or len(story) < 2:
            groups.append([remark, remarks.pop()] if roll < 0.06 and remarks else [remark])
        elif roll < 0.83:
            groups.append([story.pop(), remark])
        else:
            groups.append([remark, story.pop()] if roll < 0.94 else [story.pop(), remark, story.pop()])
    while story:
        groups.append([story.pop() for _ in range(min(len(story), chance.choice((1, 1, 1, 2, 3))))])
    return [_joined(group, chance) for group in groups]


def stressed(messages):
    """Those that are too few to be learned from once a pass: mends, and answers to a yes-or-no question."""
    answers = [one for one in messages if any(kind in (YES, NO) for kind, _ in one.parts)]
    return messages_in(HERE / "messages" / "mended.tsv") * 6 + answers + messages_in(HERE / "messages" / "offers.tsv")


def _joined(group, chance):
    parts = [(kind, words + _joint(words, chance)) for kind, words in group[:-1]] + group[-1:]
    mood = MOODS[chance.choice(_contexts(group))]
    if mood is MOODS["P"] and chance.random() < (0.6 if any(kind == STORY for kind, _ in group) else 0.15):
        cards = [chance.choice([*"A23456789JQK", "10"]) + chance.choice("SHDC") for _ in range(2)]
        play = chance.choice(PLAYS).format(*cards)
        parts.insert(*((0, (STORY, play)) if chance.random() < 0.8 else (len(parts), (STORY, f". {play}"))))
    return Message(mood, parts)


def _contexts(group):
    if group[0][0] in (YES, NO):
        return "O"
    # In set-up, a wish for a time is an answer.
    fits_set_up = all(kind not in ("time", "chat") for kind, _ in group)
    return "PPPQQQDDTT" + "S" * fits_set_up + "O" * all(map(_is_no_answer, group))


def _is_no_answer(sentence):
    """Whether it would keep its kind after a yes-or-no question."""
    kind, words = sentence
    return kind not in ("chat", "already", "leave", "edit", "undo", "later") and len(words.split()) > 4


def _joint(words, chance):
    return chance.choice((". ", ". ", " ", " ", ", ", "\n") if words[-1].isalnum() else (" ", " ", " ", "\n\n"))


def sloppy(message, chance):
    """Now and then with no punctuation, or with a letter dropped."""
    parts = message.parts
    if chance.random() < 0.1:
        parts = [(kind, re.sub(r"[.,?!]", "", words) or words) for kind, words in parts]
    slip = re.compile(r"(?<=\w\w)[a-z]")
    return Message(
        message.mood, [(kind, slip.sub(lambda one: one[0] * (chance.random() > 0.008), words)) for kind, words in parts]
    )
