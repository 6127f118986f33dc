"""A day's moves: the deal, the play, and changing one's mind."""

import re
from dataclasses import replace
from datetime import date, timedelta

from engine import cast, grammar
from engine.cards import JOKER, PACK, Card, jokers_last
from engine.chance import Chance
from engine.dark_diaries import names
from engine.dark_diaries.resolve import Resolution, every_play, merit
from engine.dark_diaries.sheet import CAST_SUIT, RESERVE, WEEK, Bonus, Character, Choices, Sheet, State, Undo
from engine.diary import Diary, Scores, Step, require_live
from engine.events import Event, Refusal, event

DarkDiary = Diary[Character]
DarkStep = Step[Character]

_AFTER_A_JOKER: dict[State, State] = {"steady": "strained", "strained": "shattered", "shattered": "shattered"}
_USUAL_PACK = (*PACK, JOKER, JOKER)
_LONG_PACK = (*PACK, JOKER)

RESPITE = 6
"""Hands dealt without jokers, after one that held a joker."""


def scores(sheet: Sheet) -> Scores:
    return {name: (sheet.reserves[suit].permanent, sheet.reserves[suit].current) for suit, name in RESERVE.items()}


def _mood(sheet: Sheet) -> str:
    return "" if sheet.state == "steady" else sheet.state


def hands_since_joker(diary: DarkDiary) -> int | None:
    """0 for the hand that held it, and None before the first."""
    character = diary.character
    page = diary.page
    if character.joker_hand:
        return page.hand - character.joker_hand
    if not character.strained_on:
        return None
    return 0 if JOKER in page.cards else max(0, min(page.hand - 1, (page.date - character.strained_on).days))


def in_respite(diary: DarkDiary) -> bool:
    """Whether the open page's hand is one of those dealt without jokers."""
    return not diary.character.paper_pace and 0 < (hands_since_joker(diary) or 0) <= RESPITE


def as_of(diary: DarkDiary, today: date) -> DarkStep:
    if not diary.character.joker_hand and (since := hands_since_joker(diary)) is not None:
        diary = replace(diary, character=replace(diary.character, joker_hand=diary.page.hand - since))
    before = diary.character.sheet
    after = before.as_of(today)
    if after == before:
        return Step(diary)
    back = {suit: len(before.reserves[suit].exhausted) - len(after.reserves[suit].exhausted) for suit in RESERVE}
    events = tuple(event("returned", suit=suit, points=points) for suit, points in back.items() if points)
    return Step(replace(diary, character=replace(diary.character, sheet=after)), events)


def deal(diary: DarkDiary, chance: Chance) -> DarkStep:
    character = diary.character
    pack = _LONG_PACK if character.long_pace else _USUAL_PACK
    most_jokers = 2 if character.paper_pace else 0 if in_respite(diary) else 1
    step = _take_hand(diary, () if character.own_deck else chance.hand(pack, 3, most_jokers))
    if step.diary.character.sheet.state != "strained" or character.paper_pace:
        return step
    warning = {RESPITE: "joker.last_safe", RESPITE + 1: "joker.back"}.get(hands_since_joker(step.diary) or 0)
    return Step(step.diary, (event(warning),)) if warning else step


def _take_hand(diary: DarkDiary, hand: tuple[Card, ...]) -> DarkStep:
    """Put a hand on the page. Its jokers act at once."""
    sheet = diary.character.sheet
    character = diary.character
    events = []
    for _ in range(hand.count(JOKER)):
        if sheet.state != "shattered":
            sheet = replace(sheet, state=_AFTER_A_JOKER[sheet.state])
            character = replace(character, strained_on=diary.page.date, joker_hand=diary.page.hand)
            events.append(event(f"joker.{sheet.state}"))
    ended = sheet.state == "shattered"
    character = replace(character, sheet=sheet, choices={}, undo=None)
    page = replace(diary.page, cards=hand, mood=_mood(sheet), played=ended, final=ended)
    return Step(replace(diary, character=character, page=page, ended=ended), tuple(events[-1:]))


def drew(diary: DarkDiary, typed: str) -> DarkStep:
    require_live(diary)
    if diary.page.cards or diary.page.played:
        raise Refusal("drew.has_hand" if diary.character.own_deck else "drew.not_own_deck")
    hand = jokers_last(grammar.card(name) for name in re.findall(grammar.CARD, typed, re.IGNORECASE))
    if len(hand) != 3 or any(hand.count(card) > _USUAL_PACK.count(card) for card in hand):
        raise Refusal("drew.three")
    step = _take_hand(diary, hand)
    return Step(step.diary, (*step.events, event("dealt")))


def set_deck(diary: DarkDiary, own: bool, chance: Chance) -> DarkStep:
    require_live(diary)
    diary = replace(diary, character=replace(diary.character, own_deck=own))
    told = event("deck.own" if own else "deck.auto")
    if own or diary.page.cards or diary.page.played:
        return Step(diary, (told,))
    step = deal(diary, chance)
    return Step(step.diary, (told, *step.events, event("dealt")))


def set_pace(diary: DarkDiary, pace: str) -> DarkStep:
    """`pace` is long, usual or paper."""
    require_live(diary)
    character = replace(diary.character, long_pace=pace == "long", paper_pace=pace == "paper")
    return Step(replace(diary, character=character), (event(f"pace.{pace}"),))


def other_choices(diary: DarkDiary) -> dict[str, list[str]]:
    """For each choice that today's play made, what else it could have taken."""
    resolved = _replay(diary, diary.character.choices)
    return {
        choice: [option for option in options if option != resolved.chosen[choice]]
        for choice, options in resolved.options.items()
        if len(options) > 1
    }


def plays(diary: DarkDiary) -> list[Resolution]:
    """Every play of today's hand, from the sheet as it stood before any of them."""
    character = diary.character
    sheet = character.undo.sheet if character.undo else character.sheet
    return every_play(sheet, diary.page.cards, diary.page.date, character.choices)


def play(diary: DarkDiary, positive: Card, negative: Card) -> DarkStep:
    _require_open(diary)
    return _settle(diary, _resolve(diary, positive, negative, diary.character.choices), diary.character.choices)


def auto(diary: DarkDiary) -> DarkStep:
    _require_open(diary)
    step = _settle(diary, max(plays(diary), key=merit), diary.character.choices)
    (played,) = step.events
    return Step(step.diary, (replace(played, facts=played.facts | {"auto": True}),))


def _require_open(diary: DarkDiary) -> None:
    if diary.page.played:
        if diary.character.undo and not diary.page.final:
            raise Refusal("play.already", positive=diary.page.parts["positive"], negative=diary.page.parts["negative"])
        raise Refusal("diary.ended" if diary.ended else "page.closed")
    if not diary.page.cards:
        raise Refusal("drew.needed_calm" if in_respite(diary) else "drew.needed")


def _resolve(diary: DarkDiary, positive: Card, negative: Card, choices: Choices) -> Resolution:
    return Resolution(diary.character.sheet, diary.page.cards, positive, negative, diary.page.date, choices)


def _settle(diary: DarkDiary, resolved: Resolution, choices: Choices) -> DarkStep:
    """Write a resolved play into the diary."""
    sheet = resolved.sheet
    members, lost = _fit_cast(diary.cast, sheet)
    events = (*resolved.events, *_losses(lost))
    parts = {"positive": resolved.positive, "negative": resolved.negative, "discard": resolved.discard}
    page = replace(diary.page, parts=parts, played=True, events=events, scores=scores(sheet), mood=_mood(sheet))
    character = replace(diary.character, sheet=sheet, choices=choices, undo=Undo(diary.character.sheet, lost))
    open_choices = tuple(choice for choice, options in resolved.options.items() if len(options) > 1)
    return Step(
        replace(diary, character=character, page=page, cast=members, ended=sheet.state == "shattered"),
        (Event("played", {"choices": open_choices}, events),),
    )


def _fit_cast(members: cast.Cast, sheet: Sheet) -> tuple[cast.Cast, cast.Cast]:
    return cast.fit(members, {kind: sheet.reserves[suit].permanent for kind, suit in CAST_SUIT.items()})


def _losses(lost: cast.Cast) -> tuple[Event, ...]:
    return tuple(event("cast.lost", kind=member.kind, name=member.name) for member in lost)


def _unplay(diary: DarkDiary) -> DarkDiary:
    character = diary.character
    if not diary.page.played:
        raise Refusal("undo.unplayed")
    if not character.undo or diary.page.final:
        raise Refusal("page.closed")
    sheet = character.undo.sheet
    return replace(
        diary,
        character=replace(character, sheet=sheet, choices={}, undo=None),
        page=replace(diary.page, parts={}, played=False, events=(), scores=scores(sheet), mood=_mood(sheet)),
        cast=cast.restore(diary.cast, character.undo.lost),
        ended=False,
    )


def undo(diary: DarkDiary) -> DarkStep:
    before = _unplay(diary)
    members, lost = _fit_cast(before.cast, before.character.sheet)
    return Step(replace(before, cast=members), (event("undone", hand=diary.page.cards), *_losses(lost)))


def _replay(diary: DarkDiary, choices: Choices) -> Resolution:
    return _resolve(_unplay(diary), diary.page.parts["positive"], diary.page.parts["negative"], choices)


def choose(diary: DarkDiary, choice: str, meant: list[str]) -> DarkStep:
    """Change one of the engine's choices to whichever of `meant` qualifies."""
    if not diary.page.played:
        raise Refusal("choice.unplayed")
    options = _replay(diary, diary.character.choices).options.get(choice)
    if not options:
        raise Refusal("choice.none", choice=choice)
    fitting = [option for option in options if option in meant]
    if len(fitting) != 1:
        raise Refusal("choice.options", choice=choice, options=tuple(fitting or options))
    choices = diary.character.choices | {choice: fitting[0]}
    return _settle(_unplay(diary), _replay(diary, choices), choices)


def held_bonus(sheet: Sheet, typed: str, today: date) -> Bonus:
    """The named bonus; with no name, the one that would end first."""
    suit = names.suit(typed)
    if bonus := sheet.as_of(today).bonus(suit):
        return bonus
    raise Refusal("bonus.none", suit=suit)


def spend_bonus(diary: DarkDiary, typed: str, today: date) -> DarkStep:
    """Cancel today's negative event, before or after the play."""
    before = _unplay(diary) if diary.page.played else diary
    # A reply after midnight still belongs to the page, and so does a bonus that lasted until then.
    day = max(diary.page.date, today - timedelta(days=1))
    choices = diary.character.choices | {"bonus": held_bonus(before.character.sheet, typed, day).suit}
    if not diary.page.played:
        return Step(replace(diary, character=replace(diary.character, choices=choices)), (event("bonus.ready"),))
    resolved = _replay(diary, choices)
    if resolved.sheet.bonuses == before.character.sheet.bonuses:
        raise Refusal("bonus.needless", card=resolved.negative)
    return _settle(before, resolved, choices)


def boost(diary: DarkDiary, typed: str, today: date) -> DarkStep:
    require_live(diary)
    sheet = diary.character.sheet.as_of(today)
    if not typed and len(held := {bonus.suit for bonus in sheet.bonuses}) > 1:
        raise Refusal("boost.which", suits=tuple(sorted(held)))
    bonus = held_bonus(sheet, typed, today)
    reserve = sheet.reserves[bonus.suit]
    sheet = sheet.without(bonus).with_reserve(bonus.suit, replace(reserve, boosts=(*reserve.boosts, today + WEEK)))
    boosted = event("boosted", suit=bonus.suit, until=(today + WEEK).isoformat())
    return amend(diary, sheet, boosted)


def amend(diary: DarkDiary, sheet: Sheet, *scenes: Event) -> DarkStep:
    """Change the sheet outside a play. Today's play, which knew nothing of this, can no longer be taken back."""
    page = replace(diary.page, scores=scores(sheet), scenes=(*diary.page.scenes, *scenes))
    return Step(replace(diary, character=replace(diary.character, sheet=sheet, undo=None), page=page), scenes)
