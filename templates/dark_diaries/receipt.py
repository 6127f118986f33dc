"""What a play did, and what it asks for next."""

from collections.abc import Mapping
from dataclasses import replace

from engine.dark_diaries.day import DarkDiary
from engine.events import Event
from engine.memory import Asking
from templates import gsm
from templates.dark_diaries import ledger, prompt, sparks, suggestions
from templates.letter import Block
from templates.wording import phrase, say

_ROOM = gsm.TWO_SEGMENTS - len("Filed on Day 1000 (30 Mar).\n")
"""What a texted receipt may take."""


def blocks(diary: DarkDiary, played: Event, brief: bool) -> list[Block]:
    page = diary.page
    chosen = sparks.chosen(diary)
    follow_ups = list(filter(None, (_follow_up(told, chosen, page.number) for told in played.parts)))
    is_new = prompt.is_first_week(page)
    changes = suggestions.changes(diary) if played.facts["choices"] and not is_new else []
    instead = [phrase("play.instead", command=change.send) for change in changes]
    if brief:
        picked = phrase("play.auto", good=page.parts["positive"], bad=page.parts["negative"])
        chance = [Block("text", picked)] if played.facts.get("auto") else []
        return [*chance, *_texted(diary, played, chosen, follow_ups), *(Block("note", line) for line in instead)]

    found = [Block("cards", rows=tuple((card, phrase(f"play.{part}")) for part, card in page.parts.items()))]
    effects = filter(None, (say(_by_card(told, page.parts), is_new) for told in played.parts))
    found.append(Block("text", "\n".join(effects) or phrase("no_change")))
    if diary.ended:
        found += prompt.ending(diary, chosen)
    else:
        if not page.written:
            found.append(Block("text", phrase("play.tell")))
        found += [Block("spark", question) for question in (*_card_questions(diary, chosen), *follow_ups)]
    return [*found, Block("note", " ".join((*instead, phrase("play.undo")))), Block("note", ledger.whole(page.scores))]


def _by_card(told: Event, parts: Mapping[str, str]) -> Event:
    """To a player, what Advantage does is only something more that their good card does."""
    is_advantage = told.facts.get("source") == "advantage"
    return replace(told, facts=told.facts | {"source": parts["positive"]}) if is_advantage else told


def _follow_up(told: Event, chosen: Asking, number: int) -> str:
    question = chosen.questions.get(sparks.slot_of(told), "")
    return phrase("play.spared", question=question, number=number) if question and told.kind == "avoided" else question


def _card_questions(diary: DarkDiary, chosen: Asking) -> list[str]:
    """Cards that came without a story are answered with their own two questions."""
    asked = [slot for slot in sparks.played(diary) if slot in chosen.questions and not diary.page.written]
    return [f"{slot}: {chosen.questions[slot]}" for slot in asked]


def _summary(diary: DarkDiary, played: Event) -> str:
    """The prompt has already said which card does what."""
    page = diary.page
    lines = ledger.moves([told for told in played.parts if told.kind in ledger.MOVES], page.scores)
    lines += [say(told, prompt.is_first_week(page)) for told in played.parts if told.kind not in ledger.MOVES]
    return " ".join(filter(None, lines)) or phrase("no_change")


def _texted(diary: DarkDiary, played: Event, chosen: Asking, follow_ups: list[str]) -> list[Block]:
    """The fullest wording that fits. What the play did is never left out."""
    told = _summary(diary, played)
    if diary.ended:
        asks = [*prompt.texted_endings(diary, chosen), phrase("final.ask", True)]
    else:
        cards = _card_questions(diary, chosen)
        opening = [phrase("play.tell", True)] if cards else []
        asks = [
            "\n".join(lines) for lines in ((*opening, *cards, *follow_ups), (*opening, *cards), cards, follow_ups[:1])
        ]
        asks = [*filter(None, asks), ""]
    ask = next((ask for ask in asks if gsm.units(gsm.transliterate(told + ask)) < _ROOM), "")
    return [Block("text", told), *([Block("spark", ask)] if ask else [])]
