"""A conflict's dice and consequences, as its player and the others at a table read them."""

from dataclasses import replace
from textwrap import shorten
from typing import cast

from engine.events import Event
from engine.insomnia import conflict, night
from engine.insomnia.character import Character, InsomniaDiary, scores
from engine.insomnia.sheet import MOST_EXHAUSTION, RESPONSES
from engine.memory import Excerpt
from templates import asking, gsm
from templates.insomnia import sparks, texted
from templates.letter import Block
from templates.wording import phrase, say

DICE = "insomnia.dice"
_HEADLINE = ("insomnia.faced", "insomnia.result", "insomnia.dawn")
_ENDED = "insomnia.ended"
_COLOURS = {"discipline": "white", "exhaustion": "grey", "madness": "red", "pain": "purple"}
_LONGEST_TEXTED_QUOTE = 100


def dice_rows(shown: Event) -> tuple[tuple[str, str, str], ...]:
    pools, helpers, faces = (cast(tuple[str, ...], shown.facts[key]) for key in ("pools", "helpers", "faces"))
    labels = [(pool.title(), _COLOURS[pool]) for pool in pools]
    labels += [(phrase("insomnia.aid", name=name), _COLOURS["discipline"]) for name in helpers]
    return tuple((*label, rolled) for label, rolled in zip(labels, faces, strict=True))


def _said(parts: tuple[Event, ...], brief: bool) -> str:
    return (" " if brief else "\n").join(filter(None, (say(part, brief) for part in parts)))


def account(told: Event, brief: bool) -> list[Block]:
    """An event in words. Where there is room, its dice are drawn, between what led to them and what follows."""
    at = next((n for n, part in enumerate(told.parts) if part.kind == DICE), None)
    if at is None:
        return [Block("text", say(told, brief))]
    # The lead-in is worded with its dice left out, but it needs `parts` even when they were the first.
    lead = replace(told, facts=told.facts | {"parts": ()}, parts=told.parts[:at])
    shown = told.parts[at]
    rest = _said(told.parts[at + 1 :], brief)
    if brief:
        return [Block("text", f"{say(lead, True)} {say(shown, True)}\n{rest}")]
    return [Block("text", say(lead)), Block("dice", rows=dice_rows(shown)), Block("text", rest)]


def receipt(diary: InsomniaDiary, told: Event, brief: bool, *, asks: bool = True) -> list[Block]:
    """A roll made alone. A mail puts its question above the dice, and a text puts it last, next to the reply."""
    asked = questions(diary, brief) if asks else []
    ended = [Block("text", say(part, brief)) for part in told.parts if part.kind == _ENDED]
    if brief:
        after = standing(diary, brief, with_scores=False) if asks else []
        return texted.receipt(diary, told, [*ended, *after, *asked])
    headline = " ".join(say(part) for part in told.parts if part.kind in _HEADLINE)
    shown = next(part for part in told.parts if part.kind == DICE)
    rest = _said(tuple(part for part in told.parts if part.kind not in (*_HEADLINE, DICE, _ENDED)), brief)
    if sparks.scene_reached(diary) and not diary.ended:
        rest = f"{rest}\n{phrase('insomnia.harder')}".strip()
    after = standing(diary, brief) if asks else []
    return [Block("text", headline), *ended, *asked, Block("dice", rows=dice_rows(shown)), Block("text", rest), *after]


def score_line(character: Character, brief: bool) -> str:
    if character.is_gm:
        return ""
    numbers = {name: number for name, (number,) in scores(character).items()}
    return phrase("insomnia.prompt.scores", brief, goal=0 if character.seated else night.DAWN, **numbers)


def standing(diary: InsomniaDiary, brief: bool, *, with_scores: bool = True) -> list[Block]:
    """For the one who rolled: what they may still change, and where it leaves them."""
    character = diary.character
    sheet = character.sheet
    choices = conflict.alternatives(character.last)
    does = tuple(phrase(f"insomnia.suggest.{choice}") for choice in choices)
    blocks = []
    if not (diary.ended or sheet.crashed):
        edges = {"crash": sheet.exhaustion == MOST_EXHAUSTION, "snap": len(sheet.checked) == RESPONSES}
        blocks.append(Block("text", phrase("insomnia.near", **edges)))
    if choices and not brief:
        rows = tuple(zip(map(str.upper, choices), does, strict=True))
        blocks.append(Block("choices", phrase("insomnia.choice.heading"), rows))
    if with_scores and not (brief and diary.ended):
        blocks.append(Block("note", score_line(character, brief)))
    if choices and brief:
        # A choice that could undo a Crash is worth a segment.
        offer = phrase("insomnia.choice.offer", choices=choices, does=does)
        blocks.append(Block("text" if sheet.crashed and "rest" in choices else "note", offer))
    return [block for block in blocks if block.text]


def questions(diary: InsomniaDiary, brief: bool) -> list[Block]:
    """What to write, now that the dice have fallen."""
    diary = sparks.ask(diary)
    chosen = asking.asking(diary)
    if diary.character.ending:
        return final_page(diary, brief)
    question = chosen.questions.get(sparks.after_slot(diary))
    is_plain = sparks.after_slot(diary).startswith("after roll")
    # A line that a text would spoil comes with the usual question too, for a text to ask in its place.
    if chosen.quote and "echo" in chosen.questions and is_plain and not (brief and question):
        return [quotation(diary, chosen.quote, brief), Block("spark", chosen.questions["echo"])]
    return [Block("spark", question)] if question else []


def quotation(diary: InsomniaDiary, line: Excerpt, brief: bool) -> Block:
    quoted = asking.quoted(diary, line, sparks.heading)
    if not brief:
        return quoted
    shown = shorten(line.text, _LONGEST_TEXTED_QUOTE, placeholder="...")
    return Block("text", phrase("insomnia.quoted_by_text", source=quoted.rows[0][0], line=shown))


def final_page(diary: InsomniaDiary, brief: bool) -> list[Block]:
    """It remembers the Nightmare, the first night, what kept them awake, and the cast."""
    character = diary.character
    chosen = sparks.chosen(diary)
    blocks = []
    if parting := sparks.parting(diary):
        won = sum(won for _, won in character.bouts)
        tally = phrase("insomnia.bouts", name=sparks.nightmare_name(diary), won=won, lost=len(character.bouts) - won)
        blocks += [Block("note" if brief else "text", tally), Block("text", parting)]
    if (opening := diary.memory.opening) and (not brief or gsm.survives(opening.text)):
        quoted = quotation(diary, opening, brief)
        blocks.append(replace(quoted, kind="note") if brief else quoted)
    asked = (chosen.get(slot) for slot in (f"after {character.ending}", "after cast"))
    return [*blocks, Block("spark", " ".join(filter(None, asked))), Block("text", phrase("insomnia.final", brief))]


def aftermath(diary: InsomniaDiary, told: Event, brief: bool) -> list[Block]:
    """What follows the account of a roll at a table, or of a changed choice, for the one who rolled."""
    is_same = told.kind.endswith(".changed") and not (diary.ended or diary.character.sheet.crashed)
    asked = [] if is_same else questions(diary, brief)
    return [*standing(diary, brief), *asked] if brief else [*asked, *standing(diary, brief)]
