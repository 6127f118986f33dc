"""Whole diaries played by rote. `python -m tests.insomnia.simulate` prints the figures in docs/insomnia.md."""

from contextlib import suppress
from random import Random
from statistics import median

from engine import diary
from engine.chance import Chance
from engine.events import Refusal
from engine.insomnia import conflict, night, options
from engine.insomnia.character import Character
from service.outbox import enqueue
from templates import gsm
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
    step = diary.begin(RULES, "Mara", Character("a call", "running", "mirrors", sheet()), (), TODAY, chance)
    while step:
        book = step.diary
        texts = [VIEW.prompt(book, step.events, None, True).blocks] if worded else []
        if not book.page.played:
            step = way(book, chance)
            book = step.diary
            texts += [(Block("text", "Filed."), *VIEW.tell(book, step.events[0], True))] if worded else []
        nights.append(list(map(enqueue.as_text, texts)))
        _, step = diary.morning(RULES, book, TODAY, chance)
    return book.character.ending, book.page.number, nights


def segments(nights):
    return [sum(map(gsm.segments, texts)) for texts in nights]


if __name__ == "__main__":
    for way in (sensible, timid):
        ends = [play(way, seed) for seed in range(1500)]
        rested = [last for ending, last, _ in ends if ending == "rested"]
        costs = [cost for seed in range(100) for cost in segments(play(way, seed, worded=True)[2])]
        print(f"{way.__name__}: {len(rested) / len(ends):.0%} rested, in a median of {median(rested)} nights;", end=" ")
        print(f"{median(costs)} segments a night, {sum(cost > 4 for cost in costs) / len(costs):.0%} of nights more")
