"""Single sentences put together into messages, differently for each pass of a fit."""

import re

from tests.remarks.examples import MOODS, STORY, Message

SELDOM_BESIDE_STORY = ("chat", "already", "stop", "question", "other")
"""There, the same words would often be story. So would any very short remark."""
PLAYS = ("{} {} ", "{} {}. ", "{} {}\n", "{} good {} bad. ", "ok {} {} ", "{}, {}\n\n", "good {} bad {} ", "{} ")


def mixed(sentences, chance):
    story = [one for one in sentences if one[0] == STORY]
    remarks = [one for one in sentences if one[0] != STORY]
    chance.shuffle(story)
    chance.shuffle(remarks)
    groups = []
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


def _joined(group, chance):
    parts = [(kind, words + _joint(words, chance)) for kind, words in group[:-1]] + group[-1:]
    # In set-up, a wish for a time is an answer.
    mood = MOODS[chance.choice("PPPQQQDDTT" + "S" * all(kind not in ("time", "chat") for kind, _ in group))]
    if mood is MOODS["P"] and chance.random() < (0.6 if any(kind == STORY for kind, _ in group) else 0.15):
        cards = [chance.choice([*"A23456789JQK", "10"]) + chance.choice("SHDC") for _ in range(2)]
        play = chance.choice(PLAYS).format(*cards)
        parts.insert(*((0, (STORY, play)) if chance.random() < 0.8 else (len(parts), (STORY, f". {play}"))))
    return Message(mood, parts)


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
