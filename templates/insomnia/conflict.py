"""A conflict's dice and consequences, as its player and the others at a table read them."""

from dataclasses import replace
from typing import cast

from engine.events import Event
from engine.insomnia import conflict, night
from engine.insomnia.character import Character, InsomniaDiary, scores
from templates.insomnia import sparks
from templates.letter import Block
from templates.wording import phrase, say

DICE = "insomnia.dice"
_COLOURS = {"discipline": "white", "exhaustion": "grey", "madness": "red", "pain": "purple"}


def dice_rows(shown: Event) -> tuple[tuple[str, str, str], ...]:
    pools, helpers, faces = (cast(tuple[str, ...], shown.facts[key]) for key in ("pools", "helpers", "faces"))
    labels = [(pool.title(), _COLOURS[pool]) for pool in pools]
    labels += [(phrase("insomnia.aid", name=name), _COLOURS["discipline"]) for name in helpers]
    return tuple((*label, rolled) for label, rolled in zip(labels, faces, strict=True))


def account(told: Event, brief: bool) -> list[Block]:
    """An event in words. Where there is room, its dice are drawn, between what led to them and what follows."""
    at = next((n for n, part in enumerate(told.parts) if part.kind == DICE), None)
    if at is None:
        return [Block("text", say(told, brief))]
    # The lead-in is worded with its dice left out, but it needs `parts` even when they were the first.
    lead = replace(told, facts=told.facts | {"parts": ()}, parts=told.parts[:at])
    shown = told.parts[at]
    rest = [say(part, brief) for part in told.parts[at + 1 :]]
    if brief:
        return [Block("text", f"{say(lead, True)} {say(shown, True)}\n{' '.join(rest)}")]
    return [Block("text", say(lead)), Block("dice", rows=dice_rows(shown)), Block("text", "\n".join(rest))]


def score_line(character: Character, brief: bool) -> str:
    numbers = {name: number for name, (number,) in scores(character).items()}
    return phrase("insomnia.prompt.scores", brief, goal=0 if character.seated else night.DAWN, **numbers)


def aftermath(diary: InsomniaDiary, told: Event, brief: bool) -> list[Block]:
    """For the one who rolled: where it leaves them, what they may still change, and what to write."""
    character = diary.character
    blocks = [Block("text", score_line(character, brief))]
    if offer := phrase("insomnia.choice.offer", brief, choices=conflict.alternatives(character.last)):
        # A choice that could undo a Crash is worth a segment.
        blocks.append(Block("text" if character.sheet.crashed else "note", offer))
    if character.ending:
        ending = sparks.after(character.ending, diary.page)
        return [*blocks, Block("spark", ending), Block("text", phrase("insomnia.final", brief))]
    asks = episodes(diary, told)
    if not asks and not told.kind.endswith(".changed"):
        asks = [Block("spark", phrase("insomnia.what_came"))]
    return blocks + asks


def episodes(diary: InsomniaDiary, told: Event) -> list[Block]:
    """What to write of a Snap or a Crash."""
    worst = {"snap": "snap" in conflict.effects(told.parts), "crash": diary.character.sheet.crashed}
    return [Block("spark", sparks.after(what, diary.page)) for what, happened in worst.items() if happened]
