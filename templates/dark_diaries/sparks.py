"""Which of the questions in sparks.toml a page asks, as its diary goes through three acts.

A page has one question that leads, two for each card, and any that its play or a meeting calls for.
"""

from collections.abc import Iterator, Sequence
from functools import partial

from engine.cards import JOKER, SUIT, Card
from engine.dark_diaries import day
from engine.dark_diaries.day import DarkDiary
from engine.dark_diaries.sheet import Character
from engine.events import Event
from engine.memory import Asking
from templates import asking, gsm, naming
from templates.asking import Asker
from templates.dark_diaries import outlook

GOOD = "good"
BAD = "bad"
FINAL = "final"
PARTING = "parting"
ECHO = "echo"
LENT = "lent"
SINISTER = "sinister"
ORDINARY = "ordinary"

_LEADS = {
    "steady": (LENT, "lifted", ECHO, "sealed", "gone", "after", ORDINARY),
    "strained": (LENT, "sinister echo", "sinister gone", SINISTER),
}
"""The slots that may lead a page, of which the first that is filled does."""
_EARLY_HANDS = 7
_FIRST_SINISTER_ECHO = 4
"""Hands after the joker. Until then, only what is wrong is asked about."""
_TEXT_ROOM = 345
"""What three segments leave for the cards and a quoted line, after the heading and a question of usual length."""
_LEAD_REST = 2
_MOURNING_REST = 5
_HANDS_BETWEEN_AFTERSHOCKS = 3


def _pool(table: str, key: str) -> Sequence[str]:
    found: Sequence[str] = asking.pools("templates.dark_diaries")[table][key]
    return found


def card_slot(card: Card, way: str) -> str:
    return f"{card} {way}"


def is_of_a_card(slot: str) -> bool:
    return slot.partition(" ")[0] in SUIT


def ask(diary: DarkDiary, news: Sequence[Event]) -> DarkDiary:
    page = diary.page
    asker = Asker(diary)
    state = diary.character.sheet.state
    if not (page.played or diary.ended):
        _ask_of_news(asker, news, state)
        if state == "strained" and not any(slot in asker.questions for slot in _LEADS[state]):
            _lead_strained(asker, diary)
        elif not lead(diary, asker.questions):
            _lead_steady(asker, diary)
        if state == "strained" and not _can_be_texted(asker):
            _ask_sinister(asker, diary)
    for card in page.cards:
        if card != JOKER and not page.final:
            _ask_of_card(asker, card, is_cast_free=state == "steady")
    if not page.played and (slot := texted(diary, asker.questions, _can_be_texted(asker))):
        asker.put(slot)
    if page.parts and not page.written:
        asker.put(*played(diary))
    for slot, pool, name in _follow_ups(diary):
        asker.ask(slot, pool, name=name)
        asker.put(slot)
    if state == "shattered":
        asker.ask(FINAL, _pool("final", "awakening"), rest=0)
        asker.ask(PARTING, _pool("final", "parting"), rest=1)
    return asker.diary


def chosen(diary: DarkDiary) -> Asking:
    """The open page's questions. A diary that has none stored gets those that `ask` would store."""
    found = asking.asking(diary)
    return found if found.put else asking.asking(ask(diary, ()))


def _ask_of_card(asker: Asker[Character], card: Card, *, is_cast_free: bool) -> None:
    """Once life is Strained, the cast is kept for the question that leads."""
    for way in (GOOD, BAD):
        slot = card_slot(card, way)
        if slot not in asker.questions:
            pool = _pool(way, card)
            asker.ask(slot, pool if is_cast_free else [one for one in pool if "{" not in one] or pool)


def _ask_of_news(asker: Asker[Character], news: Sequence[Event], state: str) -> None:
    by_kind = {told.kind: told for told in news}
    if "carried" in by_kind:
        # What another player lent is told only once, and this hand has been sent before.
        asker.drop(LENT)
    for kind, key in (("share.heard", "line"), ("echo.play", "cards"), ("echo.blank", "blank")):
        if kind in by_kind:
            asker.ask(LENT, _pool("lent", key), name=str(by_kind[kind].facts["name"]))
    if "strain.lifted" in by_kind and state == "steady":
        asker.ask("lifted", _pool("lifted", "first"), name=str(by_kind["strain.lifted"].facts["name"]))


def _lead_steady(asker: Asker[Character], diary: DarkDiary) -> None:
    hand = diary.page.hand
    shared = asking.pools()
    if hand == 1:
        if not (asker.echo(ECHO) or asker.ask("sealed", shared["heir"]["sealed"])):
            asker.ask(ORDINARY, _pool("steady", "first"))
    elif diary.cast and asker.has_fresh(shared["gone"]["any"], rest=_MOURNING_REST):
        asker.ask("gone", shared["gone"]["any"], rest=_MOURNING_REST)
    elif not asker.echo(ECHO, room=partial(_room_for_a_line, diary)):
        was_strained = diary.character.strained_on and not hand % _HANDS_BETWEEN_AFTERSHOCKS
        if was_strained and asker.has_fresh(_pool("lifted", "after")):
            asker.ask("after", _pool("lifted", "after"))
        else:
            is_early = hand <= _EARLY_HANDS or not asker.has_fresh(_pool("steady", "later"))
            asker.ask(ORDINARY, _pool("steady", "early" if is_early else "later"))


def _lead_strained(asker: Asker[Character], diary: DarkDiary) -> None:
    since = day.hands_since_joker(diary) or 0
    if since > 1 and diary.cast and asker.has_fresh(_pool("strained", "gone"), rest=_MOURNING_REST):
        asker.ask("sinister gone", _pool("strained", "gone"), rest=_MOURNING_REST)
        return
    is_for_the_dread = since < _FIRST_SINISTER_ECHO or since in (day.RESPITE, day.RESPITE + 1)
    room = partial(_room_for_a_line, diary)
    if is_for_the_dread or not asker.echo("sinister echo", _pool("strained", "echo"), room):
        _ask_sinister(asker, diary)


def _room_for_a_line(diary: DarkDiary) -> int:
    cards = diary.page.cards
    return _TEXT_ROOM - (len(outlook.ByCard(cards, day.plays(diary)).lines(0)) if cards else 0)


def _ask_sinister(asker: Asker[Character], diary: DarkDiary) -> None:
    since = day.hands_since_joker(diary) or 0
    stage = f"day{since}" if since <= day.RESPITE else "brink"
    if not since:
        stage = "again" if diary.dread else "first"
    asker.ask(SINISTER, _pool("strained", stage), rest=_LEAD_REST)


def _can_be_texted(asker: Asker[Character]) -> bool:
    return not asker.quote or gsm.survives(asker.quote.text)


def lead(diary: DarkDiary, questions: dict[str, str]) -> str:
    """The slot that leads the page, or "" if none does."""
    # A meeting may have lifted the strain since the page was asked.
    acts = ("steady", "strained") if diary.character.sheet.state == "steady" else ("strained", "steady")
    return next((slot for act in acts for slot in _LEADS[act] if slot in questions), "")


def texted(diary: DarkDiary, questions: dict[str, str], can_quote: bool) -> str:
    """The one slot that a text has room for: the lead, unless the day is ordinary; then a card's, if it can by name."""
    slot = lead(diary, questions)
    page = diary.page
    if slot.endswith(ECHO) and not (can_quote or page.hand == 1):
        slot = SINISTER if SINISTER in questions else ORDINARY
    if slot != ORDINARY or not page.cards:
        return slot if slot in questions else ""
    cards = [card for card in page.cards if card != JOKER]
    ways = (GOOD, BAD) if page.hand % 2 else (BAD, GOOD)
    slots = [card_slot(cards[(page.hand - 1 + at) % len(cards)], way) for way in ways for at in range(len(cards))]
    put = asking.asking(diary).put
    names = [naming.spoken(member.kind, member.name).removeprefix("your") for member in diary.cast]
    return max(slots, key=lambda slot: (slot in put, any(name in questions.get(slot, "") for name in names)))


def played(diary: DarkDiary) -> tuple[str, ...]:
    """The slots of the good card and the bad, once they are picked."""
    parts = diary.page.parts
    return (card_slot(parts["positive"], GOOD), card_slot(parts["negative"], BAD)) if parts else ()


def slot_of(told: Event) -> str:
    """Where the question that follows an event is kept."""
    return f"{told.kind} {told.facts.get('name') or told.facts.get('suit')}"


def _follow_ups(diary: DarkDiary) -> Iterator[tuple[str, Sequence[str], str]]:
    """For each thing on the page that calls for a scene: its slot, its pool and the name in it."""
    for told in (*diary.page.events, *diary.page.scenes):
        name = str(told.facts.get("name", ""))
        if told.kind == "avoided" and diary.page.written:
            yield slot_of(told), _pool("avoid", str(told.facts["suit"])), name
        elif told.kind == "cast.lost":
            kind = str(told.facts["kind"])
            yield slot_of(told), _pool("lost", kind), naming.spoken(kind, name)
        elif told.kind == "met":
            yield slot_of(told), _pool("meeting", str(told.facts["row"])), name
        elif told.kind in ("offer.paid", "offer.helped"):
            yield slot_of(told), _pool("meeting", told.kind.removeprefix("offer.")), name


def answering(diary: DarkDiary, brief: bool) -> tuple[str, ...]:
    page = diary.page
    if page.final:
        return asking.answered(diary, (FINAL, PARTING), brief=False)[: 1 if brief else None]
    scenes = [slot for slot, _, _ in _follow_ups(diary)]
    if page.handless:
        return asking.answered(diary, scenes, brief)
    found = asking.asking(diary)
    cards = played(diary) or [slot for slot in found.put if brief and is_of_a_card(slot)][:1]
    first = lead(diary, found.questions)
    leads = [first, SINISTER] if brief and first != SINISTER and SINISTER in found.put else [first]
    return asking.answered(diary, (*leads, *cards, *scenes), brief)
