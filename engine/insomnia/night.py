"""Playing alone: three troubles a night, against the automatic GM, until Dawn."""

from dataclasses import replace
from math import ceil

from engine.cards import PACK, RANK, Card
from engine.chance import Chance
from engine.diary import Page, Step, require_live
from engine.events import Event, Refusal, event
from engine.insomnia import conflict
from engine.insomnia.character import Character, InsomniaDiary, rewrite
from engine.insomnia.conflict import Aftermath, Terms
from engine.insomnia.options import PLAIN, Options
from engine.insomnia.sheet import spend_hope

InsomniaStep = Step[Character]

DAWN = 150
DAWN_A_PAIN = 20
NIGHTMARE_EVERY = 3


def pain(card: Card, dawn: int) -> int:
    return ceil(RANK[card] / 2) + 1 + dawn // DAWN_A_PAIN


def nightmare_card(page: Page) -> Card | None:
    """In every third hand, the worst trouble is the diary's Nightmare. It changes the story and no number."""
    return max(page.cards, key=RANK.__getitem__) if page.cards and page.hand % NIGHTMARE_EVERY == 0 else None


def deal(diary: InsomniaDiary, chance: Chance) -> InsomniaStep:
    """Begin a night. Someone who has crashed, or sits at a table, gets a page with no cards."""
    character = diary.character
    if diary.draws and (character.seated or character.sheet.crashed):
        raise Refusal("insomnia.no_cards" if character.seated else "insomnia.out")
    sheet = character.sheet.next_night()
    events = (event("insomnia.woke"),) if character.sheet.crashed and not sheet.crashed else ()
    still_open = character.seated and sheet == character.sheet
    character = replace(character, sheet=sheet, last=character.last if still_open else None)
    if sheet.crashed or character.seated:
        return Step(rewrite(diary, character, played=True), events)
    hand = character.hand_aside or chance.cards(PACK, 3)
    return Step(rewrite(diary, replace(character, hand_aside=()), cards=hand), events)


def why_closed(diary: InsomniaDiary) -> Refusal:
    """Why a page that is played takes no roll."""
    character = diary.character
    faced = diary.page.parts.get("faced")
    if diary.ended:
        return Refusal("diary.ended")
    if character.seated:
        return Refusal("insomnia.no_cards")
    return Refusal("insomnia.out") if character.sheet.crashed else Refusal("insomnia.over", card=faced)


def face(diary: InsomniaDiary, card: Card, options: Options, chance: Chance) -> InsomniaStep:
    if diary.page.played:
        raise why_closed(diary)
    character = diary.character
    against = pain(card, character.dawn)
    sheet, pot, rolled = conflict.roll(character.sheet, character.pot, against, options, chance)
    rolled, pot, penalty = conflict.automatic_gm(rolled, pot)
    gained = 0 if rolled.short_by else against
    character = replace(character, pot=conflict.pay_out(rolled, pot), dawn=character.dawn + gained)
    if card == nightmare_card(diary.page):
        character = replace(character, bouts=(*character.bouts, (diary.page.hand, bool(gained))))
    told = (
        event("insomnia.faced", card=card, pain=against),
        *conflict.called(rolled),
        *conflict.despair_spent(rolled.despair),
        conflict.shown(rolled),
        conflict.score(rolled),
        *([event("insomnia.hope.too_few", short=rolled.short_by)] if options.hope and rolled.short_by else []),
        *([event("insomnia.dawn", gained=gained)] if gained else []),
        *([event("insomnia.awake")] if sheet.sleeper else []),
    )
    diary = rewrite(diary, character, parts={"faced": card}, played=True, events=(*diary.page.events, *told))
    outcome = conflict.settle(Terms(replace(sheet, sleeper=False), rolled, penalty), chance)
    diary, consequences = _conclude(diary, outcome)
    return Step(diary, (Event("insomnia.played", parts=(*told, *consequences)),))


def face_lowest(diary: InsomniaDiary, chance: Chance) -> InsomniaStep:
    if diary.page.played:
        raise why_closed(diary)
    return face(diary, min(diary.page.cards, key=RANK.__getitem__), PLAIN, chance)


def choose(diary: InsomniaDiary, choice: str, chance: Chance) -> InsomniaStep:
    if diary.page.final:
        raise Refusal("diary.ended")
    diary, consequences = _conclude(diary, conflict.change(diary.character.last, choice, chance))
    return Step(diary, (Event("insomnia.changed", parts=consequences),))


_CONSEQUENCES = {"insomnia.effect", "insomnia.hope.gained", "insomnia.crashed", "insomnia.ended"}


def _conclude(diary: InsomniaDiary, outcome: Aftermath) -> tuple[InsomniaDiary, tuple[Event, ...]]:
    """Write a conflict's consequences on its page, in the place of any that it had before."""
    character = diary.character
    sheet = outcome.sheet
    events = outcome.events
    crashes = character.crashes - character.sheet.crashed + sheet.crashed
    endings = {"nightmare": not sheet.discipline, "rested": character.dawn >= DAWN, "taken": crashes > 1}
    if ending := next((name for name, reached in endings.items() if reached), ""):
        events = (*(told for told in events if told.kind != "insomnia.crashed"), event("insomnia.ended", how=ending))
    character = replace(character, sheet=sheet, crashes=crashes, ending=ending, last=outcome.terms)
    whole = (*(told for told in diary.page.events if told.kind not in _CONSEQUENCES), *events)
    return rewrite(diary, character, events=whole), events


def mend(diary: InsomniaDiary, on: str) -> InsomniaStep:
    """Spend Hope outside a conflict. Winning back Discipline takes the whole night."""
    require_live(diary)
    character = diary.character
    page = diary.page
    sheet, pot, told = spend_hope(character.sheet, character.pot, on)
    reflects = on == "discipline"
    if reflects and page.played:
        raise Refusal("insomnia.hope.too_late")
    character = replace(character, sheet=sheet, pot=pot, last=None)
    diary = rewrite(diary, character, events=(*page.events, told), played=page.played or reflects)
    return Step(diary, (told,))
