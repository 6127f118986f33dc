"""A trouble that is named by its own words, and not by its card. Only a plain choice rolls: a likely one is asked."""

import re
from collections.abc import Mapping
from dataclasses import replace

from engine import grammar
from engine.cards import Card
from engine.chat import FILLER
from engine.diary import Page
from engine.events import event
from engine.grammar import CARD, Reading
from engine.insomnia import play
from engine.insomnia.options import RUN

_LONGEST = 300
"""No more of a message than this is searched."""

_SURE = r"(?:obv|obvs|obvi|obviously|def|definitely|for sure|ofc)"
_NAME = r"[\w'’]++(?: [\w'’]++){0,%d}?"
_END = rf"(?:,? (?:{_SURE}|{FILLER}|please|pls))*(?:[ ,]+(?P<options>{RUN}))?(?P<end> *(?:[.,:;!\n]|[–—-] |$))"
_THE_ONE = (
    rf"(?:the )?(?P<name>{_NAME % 2}) (?:one|wan|yin|trouble)\b|the one (?:with|about|where) (?P<about>{_NAME % 6})"
)
_CHOICE = re.compile(rf"(?:(?P<card>{CARD})[ ,.:-]+)?(?=the )(?:{_THE_ONE}){_END}", re.IGNORECASE)
_BY_NAME = re.compile(rf"(?P<name>{_NAME % 2}),? {_SURE}{_END}", re.IGNORECASE)
_OPENING = re.compile(rf"(?:(?:{FILLER}|{_SURE}|i(?:['’]ll| will)? face)\b[ ,.!]*)*", re.IGNORECASE)
_DOING = re.compile(r"\b(?:i (?:take|play|do|say)|today|tonight|then|maybe|morning|evening)\b", re.IGNORECASE)
"""`I take the black one` may be what the character does."""
_LATER = re.compile(r"[.!?] the (\w+) one[.,!]", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?\n]")
_WORD = re.compile(r"[^\W\d_]{3,}")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|(?<!s)s)$")
_PLACES = {"first": 0, "1st": 0, "top": 0, "second": 1, "2nd": 1, "middle": 1, "third": 2, "3rd": 2, "last": 2}


def _stems(text: str) -> set[str]:
    return {_ENDING.sub("", word) for word in _WORD.findall(text.lower())}


_COMMON = _stems(
    """the and but not for you your yours are was were has have had been will would can may must with from into onto
    that this these those they them their there then than she her him his its who what when where which why how all any
    each every some someone something somebody nobody everyone one two out off over under down about again back just
    only also too very more still now here come comes came get gets got goes going gone say says said ask asks want
    know make made take took does did see look tonight night today time yet own never ever through behind before"""
)
_VAGUE = _stems("old new same other tall long small black grey dark wet warm kind best real whole next left right far")
"""Any story may have `the old one`."""


def read(text: str, page: Page, troubles: Mapping[Card, str], reading: Reading) -> Reading:
    """Improve on `reading`, which went by the cards alone, for a hand that is still open."""
    opening = grammar.plain(text[:_LONGEST])
    start = grammar.lead_in(text)
    if filler := _OPENING.match(opening, start):
        start = filler.end() + grammar.lead_in(opening[filler.end() :])
    if (choice := _CHOICE.match(opening, start)) and (chosen := _chosen(text, page, troubles, choice, reading)):
        return chosen
    if reading.play or (reading.problem and reading.problem.kind != "insomnia.play.story"):
        return reading
    if (named := _BY_NAME.match(opening, start)) and (card := _only(named["name"], troubles)):
        # `Katie, obviously. I walk her home` needs its first words.
        return _faced(text, page, card, named, keeps_all=True)
    if page.written and opening.count(" ") > 2:
        return reading
    later = _LATER.search(opening)
    first = f"{_SENTENCE_END.split(opening[start:])[0]} {later[1] if later else ''}"
    card = _likeliest(first, troubles, 1) or _likeliest(opening, troubles, 2)
    return _asked(text, card, troubles) if card else reading


def _chosen(
    text: str, page: Page, troubles: Mapping[Card, str], choice: re.Match[str], reading: Reading
) -> Reading | None:
    """`the photo one`, `the one with the bus` or `the second one`, perhaps after its card."""
    name = (choice["name"] or choice["about"]).lower()
    typed = grammar.card(choice["card"]) if choice["card"] else None
    placed = page.cards[_PLACES[name]] if name in _PLACES else None
    meant = placed or _likeliest(name, troubles, 1)
    if typed in page.cards and meant == typed:
        return _faced(text, page, typed, choice)
    if reading.play and (not meant or not typed):
        return None
    if typed in page.cards:
        return _asked(text, meant or typed, troubles)
    if not meant:
        return None
    # `The last one.` is as likely to open a story, and `the second one` may mean `a second person`.
    is_plain_place = not grammar.story_after(text, choice.end()) or ":" in choice["end"]
    is_clear = is_plain_place and _likeliest(name, troubles, 1) in (None, placed) if placed else _only(name, troubles)
    is_other_card = typed and choice["card"].lower() != "ah"
    if is_clear and not is_other_card and not _DOING.search(text, 0, choice.start()):
        return _faced(text, page, meant, choice)
    return _asked(text, meant, troubles)


def _faced(text: str, page: Page, card: Card, choice: re.Match[str], *, keeps_all: bool = False) -> Reading:
    """It is read as though the card had been typed, so that extras are taken with the same care."""
    story = text[choice.end() :].lstrip(" .!\n")
    # `the door one. JS push. I lock it` goes on to name a card, and its extras with it.
    if (again := play.read(story, page)).play:
        return (
            again
            if again.play.args[0] == card
            else Reading(text, problem=event("insomnia.play.two_cards", hand=page.cards))
        )
    reading = play.read(f"{card} {choice['options'] or ''}: {story}", page)
    return replace(reading, story=reading.story if reading.play and not (keeps_all and story) else text)


def _asked(text: str, card: Card, troubles: Mapping[Card, str]) -> Reading:
    offer = play.offer(card, text)
    problem = event("insomnia.play.likely", card=card, trouble=troubles[card], offer=offer)
    return Reading(text, problem=problem, offer=offer)


def _shared(words: set[str], trouble: str) -> set[str]:
    """Those of the words that are in a trouble. `photo` is in one that has `photograph`."""
    its = _stems(trouble) - _COMMON
    return {word for word in words if word in its or (len(word) > 3 and any(one.startswith(word) for one in its))}


def _only(name: str, troubles: Mapping[Card, str]) -> Card | None:
    """The one trouble that has all of a name's words, if they are particular enough to roll on."""
    words = _stems(name) - _COMMON
    found = [card for card, trouble in troubles.items() if _shared(words, trouble) == words]
    is_denied = re.search(r"\b(?:not|no|never|but|except)\b", name, re.IGNORECASE)
    is_sentence = re.match(r"(?:i|we|he|she|they|it)\b", name, re.IGNORECASE)
    return found[0] if len(found) == 1 and words - _VAGUE and not (is_denied or is_sentence) else None


def _likeliest(text: str, troubles: Mapping[Card, str], least: int) -> Card | None:
    """The trouble that shares more words with the text than any other does, and at least so many."""
    words = _stems(text) - _COMMON
    counts = {card: len(_shared(words, trouble)) for card, trouble in troubles.items()}
    best = [card for card, count in counts.items() if count == max(least, *counts.values())]
    return best[0] if len(best) == 1 else None
