"""Finding the play in a message. Dice cannot be taken back, so whatever might be story rolls nothing."""

import re
from dataclasses import dataclass

from engine import grammar
from engine.cards import Card
from engine.diary import Page
from engine.events import event
from engine.grammar import CARD, Command, Reading
from engine.insomnia.options import RUN, WORD

_LONGEST = 200
"""No play is longer, so no more of a line than this is searched."""

_ENDED = r" *+(?::|[.!,;]*+ *+$)"
_PICK = re.compile(rf" *+(?:(?:[123][).] *+)?(?P<card>{CARD})|(?P<place>[123])(?![\w'’%])\)?)", re.IGNORECASE)
_OPTIONS = re.compile(rf"(?:[ ,;.+–—-]++(?P<options>{RUN}))?(?={_ENDED})", re.IGNORECASE)
_STRAY_OPTIONS = re.compile(rf"\s*+{RUN}{_ENDED}", re.IGNORECASE | re.MULTILINE)
_UNCLEAR = re.compile(rf"\W*+(?:{WORD}|\w++ *+:(?!\d)|(?:\w++\W++){{1,2}}{WORD}[^:]{{0,20}}:)", re.IGNORECASE)
"""An option that runs on into story, or something before a colon that may be a mistyped one."""
_SECOND_CARD = re.compile(rf"[ ,/&+-]*+({CARD})", re.IGNORECASE)
_CLOCK = re.compile(r" *+\d *+: *+\d\d")
_ALSO_WORDS = {"as", "ah", "ad"}
_TABLE_MOVE = re.compile(r"(ROLL|AID|HOPE|PAIN|DESPAIR|SETTLE|WAKE)\b[^:\n]*\n")


@dataclass(frozen=True, slots=True)
class _Found:
    card: Card
    options: str
    end: int
    doubt: str = ""
    """Why it may be no play."""


def read(text: str, page: Page) -> Reading:
    """A play stands at the very start of a message, or alone on its last line."""
    if not page.cards:
        move = None if page.final else _TABLE_MOVE.match(text)
        return Reading(text, problem=event("table.move_in_story", word=move[1]) if move else None)
    candidates = []
    if first := _find(text, page.cards):
        candidates.append((first, grammar.story_after(text, first.end)))
    story, _, line = text.rpartition("\n")
    if story and (last := _find(line, page.cards)) and not grammar.story_after(line, last.end):
        candidates.append((last, story.rstrip()))
    for found, story in candidates:
        if not found.doubt and found.card in page.cards:
            return Reading(story, Command("play", (found.card, found.options)))
    for found, _ in candidates:
        if not page.played and (found.card in page.cards or found.doubt != "story"):
            doubt = found.doubt if found.card in page.cards else "not_in_hand"
            return Reading(text, problem=event(f"insomnia.play.{doubt}", card=found.card, hand=page.cards))
    return Reading(text)


def _find(text: str, hand: tuple[Card, ...]) -> _Found | None:
    line = re.sub(r"\s", " ", grammar.plain(text.partition("\n")[0][:_LONGEST]))
    if not (pick := _PICK.match(line)):
        return None
    card = grammar.card(pick["card"]) if pick["card"] else hand[int(pick["place"]) - 1]
    after = line[pick.end() :]
    if ended := _OPTIONS.match(line, pick.end()):
        following = grammar.plain(grammar.story_after(text, ended.end())[:_LONGEST])
        doubt = "options" if _STRAY_OPTIONS.match(following) else ""
        if not ended["options"] and (_CLOCK.match(line) or (_is_a_word(pick) and after.strip()[:1] not in ("", ":"))):
            doubt = "story"
        return _Found(card, ended["options"] or "", ended.end(), doubt)
    if _reads_as_story(pick, after):
        doubt = "story"
    elif (second := _SECOND_CARD.match(after)) and second[1].lower() not in _ALSO_WORDS:
        doubt = "two_cards"
    else:
        doubt = "options" if _UNCLEAR.match(after) else ""
    return _Found(card, "", pick.end(), doubt)


def _is_a_word(pick: re.Match[str]) -> bool:
    return pick[0].strip().lower() in _ALSO_WORDS and not pick[0].isupper()


def _reads_as_story(pick: re.Match[str], after: str) -> bool:
    """`2 men waited`, `3:15 and awake`, `As I walked`, `AS I WALKED`, `Two hearts stopped`."""
    if pick["place"]:
        return not pick[0].endswith(")")
    if pick["card"].lower() in _ALSO_WORDS:
        return _is_a_word(pick) or after.isupper()
    spelt_out = len(pick["card"]) > 4
    return spelt_out and after.lstrip()[:1].islower() and not _UNCLEAR.match(after)
