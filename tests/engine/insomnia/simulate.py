"""Whole diaries played by rote. `python -m tests.engine.insomnia.simulate` prints the figures in docs/insomnia.md."""

from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from random import Random
from statistics import mean, median

from engine import diary
from engine.chance import Chance
from engine.events import Refusal
from engine.insomnia import conflict, night, options
from engine.insomnia.character import rewrite
from service.outbox import enqueue
from templates import gsm
from templates.insomnia import sparks
from templates.insomnia.view import InsomniaView
from templates.letter import Block
from tests.conversation.insomnia.support import RULES, TODAY, sheet

VIEW = InsomniaView()


def timid(book, chance):
    """The lowest card, with no options."""
    return night.face_lowest(book, chance)


def sensible(book, chance):
    """Spend Hope when worn, use the talent while there is room, and face the trouble that promises most Dawn."""
    for on, needed in (
        ("exhaustion", book.character.sheet.exhaustion > 3),
        ("response", book.character.sheet.checked[1:]),
    ):
        with suppress(Refusal):
            book = night.mend(book, on).diary if needed else book
    character, now = book.character, book.character.sheet
    typed = ("major" if now.exhaustion < 3 else "minor") + " mad 3" * (len(now.checked) < 2) + " hope"
    used = options.read("hope" if now.sleeper else typed)

    def promise(card):
        pain = night.pain(card, character.dawn)
        return pain * conflict.odds(now, pain, used) ** 2

    return night.face(book, max(book.page.cards, key=promise), used, chance)


def play(way, seed, worded=False):
    """How the diary ends, on which night, and if `worded` each night's texts: its prompt and any receipt."""
    chance, nights = Chance(Random(seed)), []
    step = begin(seed, chance)
    while step:
        book = VIEW.ask(step.diary, step.events) if worded else step.diary
        texts = [VIEW.prompt(book, step.events, True).blocks] if worded else []
        if not book.page.played:
            step = way(book, chance)
            book = VIEW.ask(step.diary, step.events) if worded else step.diary
            texts += [(Block("text", "Filed."), *VIEW.tell(book, step.events[0], True))] if worded else []
        nights.append(list(map(enqueue.as_text, texts)))
        _, step = next_night(book, chance)
    return book.character.ending, book.page.number, nights


def begin(seed, chance):
    """With the answers that GO deals. They have their own luck, so that they alter no roll."""
    picks = Chance(Random(seed))
    character = RULES.create({question.key: question.pick(picks) for question in RULES.questions})
    return diary.begin(RULES, "Mara", replace(character, sheet=sheet()), (), TODAY + timedelta(days=seed), chance)


def next_night(book, chance):
    return diary.morning(RULES, book, book.page.date + timedelta(days=1), chance)


def repeats(way, seed, nights=40):
    """The share of troubles, and of questions, that were seen before. The diary is kept from ending."""
    chance, seen = Chance(Random(seed)), {"troubles": [], "questions": []}
    book = begin(seed, chance).diary
    for _ in range(nights):
        book = VIEW.ask(book, ())
        if not book.page.played:
            book = way(book, chance).diary
            character = book.character
            whole = character.sheet if character.sheet.discipline else sheet()
            dawn = character.dawn % night.DAWN
            book = rewrite(book, replace(character, sheet=whole, dawn=dawn, crashes=0, ending=""))
            book = VIEW.ask(book, ())
        for slot, text in sparks.chosen(book).items():
            seen["troubles" if slot.split()[0] in book.page.cards else "questions"].append(text)
        book = next_night(book, chance)[1].diary
    return tuple(1 - len(set(texts)) / len(texts) for texts in seen.values())


def segments(nights):
    return [sum(map(gsm.segments, texts)) for texts in nights]


if __name__ == "__main__":
    for way in (sensible, timid):
        ends = [play(way, seed) for seed in range(1500)]
        rested = [last for ending, last, _ in ends if ending == "rested"]
        costs = [cost for seed in range(100) for cost in segments(play(way, seed, worded=True)[2][3:])]
        troubles, questions = zip(*(repeats(way, seed) for seed in range(100)), strict=True)
        print(f"{way.__name__}: {len(rested) / len(ends):.0%} rested, in a median of {median(rested)} nights")
        print(f"  segments from the fourth night: a median of {median(costs)}, and at most {max(costs)}")
        for name, shares in (("troubles", troubles), ("questions", questions)):
            print(f"  {name} repeated in 40 nights: {mean(shares):.1%}, and at most {max(shares):.1%}")
