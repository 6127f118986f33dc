"""What a play did, and what it asks for next."""

import re

from engine.dark_diaries.day import DarkDiary
from engine.diary import Page
from engine.events import Event
from engine.memory import Asking
from templates import gsm
from templates.dark_diaries import ledger, outlook, prompt, sparks, suggestions
from templates.letter import Block
from templates.wording import phrase, say

_ROOM = gsm.TWO_SEGMENTS - len("Filed on Day 1000 (30 Mar).\n")
"""What a texted receipt may take."""
_HANDS_TO_MENTION_UNDO = 2


def blocks(diary: DarkDiary, played: Event, brief: bool) -> list[Block]:
    page = diary.page
    chosen = sparks.chosen(diary)
    follow_ups = list(filter(None, (_follow_up(told, chosen) for told in played.parts)))
    is_new = prompt.is_first_week(page)
    changes = suggestions.changes(diary) if played.facts["choices"] and not is_new else []
    instead = [phrase("play.instead", command=change.send) for change in changes]
    effects = _effects(page, played)
    if brief:
        return [
            *_picks(page, played, effects),
            *_texted(diary, played, effects, chosen, follow_ups),
            *(Block("note", line) for line in instead),
        ]

    found = [Block("cards", rows=tuple((card, phrase(f"play.{part}")) for part, card in page.parts.items()))]
    found.append(Block("text", effects))
    if diary.ended:
        found += prompt.ending(diary, chosen)
    else:
        if not page.written:
            found.append(Block("text", phrase("play.tell")))
        found += [Block("spark", question) for question in (*_card_questions(diary, chosen), *follow_ups)]
    undo = [phrase("play.undo")] if page.hand <= _HANDS_TO_MENTION_UNDO or diary.ended else []
    notes = " ".join((*instead, *undo)), ledger.whole(page.scores)
    return [*found, *(Block("note", note) for note in notes if note)]


def _picks(page: Page, played: Event, effects: str) -> list[Block]:
    """Who picked what. A card that did nothing has no line, and a newcomer would think that it was missed."""
    picks = {"good": page.parts["positive"], "bad": page.parts["negative"]}
    if played.facts.get("auto"):
        return [Block("text", phrase("play.auto", **picks))]
    is_unnamed = prompt.is_first_week(page) and not set(picks.values()) <= set(re.findall(r"\w+", effects))
    return [Block("note", phrase("play.picked", **picks))] if is_unnamed else []


def _effects(page: Page, played: Event) -> str:
    """A line for each cause, and then what followed from them."""
    caused = [told for told in played.parts if "source" in told.facts and told.kind != "all_penned"]
    lines = outlook.done(caused, page.parts, prompt.usual_detail(page))
    lines += [say(told, prompt.is_first_week(page)) for told in played.parts if told not in caused]
    return "\n".join(filter(None, lines)) or phrase("no_change")


def _follow_up(told: Event, chosen: Asking) -> str:
    question = chosen.questions.get(sparks.slot_of(told), "")
    return phrase("play.spared", question=question) if question and told.kind == "avoided" else question


def _card_questions(diary: DarkDiary, chosen: Asking) -> list[str]:
    """Cards that came without a story are answered with their own two questions."""
    asked = [slot for slot in sparks.played(diary) if slot in chosen.questions and not diary.page.written]
    return [f"{slot}: {chosen.questions[slot]}" for slot in asked]


def _texted(diary: DarkDiary, played: Event, effects: str, chosen: Asking, follow_ups: list[str]) -> list[Block]:
    """The fullest wording that fits. What the play did is never left out, though the totals may be."""
    page = diary.page
    told = [Block("text", effects)]
    if now := ledger.moved(played.parts, page.scores):
        told.append(Block("text" if prompt.is_learning(page) else "note", now))
    needed = "\n".join(block.text for block in told if block.kind == "text")
    if diary.ended:
        asks = [*prompt.texted_endings(diary, chosen), phrase("final.ask", True)]
    else:
        cards = _card_questions(diary, chosen)
        opening = [phrase("play.tell", True)] if cards else []
        asks = [
            "\n".join(lines) for lines in ((*opening, *cards, *follow_ups), (*opening, *cards), cards, follow_ups[:1])
        ]
        asks = [*filter(None, asks), ""]
    ask = next((ask for ask in asks if gsm.units(gsm.transliterate(needed + ask)) < _ROOM), "")
    return [*told, *([Block("spark", ask)] if ask else [])]
