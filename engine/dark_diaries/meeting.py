"""Two characters meet: one card, and a day in which to make good on it.

Every function takes both parties and returns a step for each, in the same order.
"""

from dataclasses import dataclass, replace
from datetime import date

from engine.cards import PACK, RANK, SUIT, SUITS, Card, Suit
from engine.chance import Chance
from engine.dark_diaries import day, names
from engine.dark_diaries.day import DarkDiary, DarkStep
from engine.dark_diaries.sheet import WEEK, Bonus, Sheet
from engine.diary import Page, Step, require_live, with_scene
from engine.events import Event, Refusal, event

_ROWS = {(1, 2, 3): "echo", (4, 5): "bonus", (6, 7): "relief", (8, 9, 10): "restore", (11, 12, 13): "gift"}
ROW: dict[Card, str] = {card: row for ranks, row in _ROWS.items() for card in PACK if RANK[card] in ranks}
LONGEST_LINE = 280
LINES_A_MEETING = 5


@dataclass(frozen=True, slots=True)
class Party:
    diary: DarkDiary
    today: date
    """In this player's own zone."""

    @property
    def name(self) -> str:
        return self.diary.name

    @property
    def sheet(self) -> Sheet:
        return self.diary.character.sheet.as_of(self.today)

    def told(self, *events: Event) -> DarkStep:
        return Step(self.diary, events)

    def noted(self, scene: Event) -> DarkStep:
        return Step(with_scene(self.diary, scene), (scene,))


@dataclass(frozen=True, slots=True)
class Offer:
    """A question put to one party, who answers ACCEPT or REFUSE."""

    row: str
    """restore, gift or trade."""
    suit: Suit
    """The reserve in question; in a trade, the bonus that they would give."""
    gets: Suit | None = None


@dataclass(frozen=True, slots=True)
class Side:
    """What a meeting keeps about one party."""

    offer: Offer | None = None
    lines: int = 0


Both = tuple[DarkStep, DarkStep]
Sides = tuple[Side, Side]


def require_free(party: Party) -> None:
    require_live(party.diary)
    if (party.diary.character.met_on or date.min) >= party.today:
        raise Refusal("meet.once_a_day")


def meet(one: Party, two: Party, recent: tuple[Page | None, Page | None], chance: Chance) -> tuple[Card, Sides, Both]:
    """`recent` is each one's last played page."""
    (card,) = chance.cards(PACK, 1)
    first = _arrive(card, one, two, recent[1])
    second = _arrive(card, two, one, recent[0])
    return card, (Side(first[1]), Side(second[1])), (first[0], second[0])


def _arrive(card: Card, me: Party, other: Party, their_page: Page | None) -> tuple[DarkStep, Offer | None]:
    """The meeting from one party's side."""
    row = ROW[card]
    suit = SUIT[card]
    sheet = me.sheet
    diary = me.diary
    offer = None
    if row == "echo":
        diary = replace(diary, tidings=(*diary.tidings, _echo(other.name, their_page)))
        result = event("meet.echo", name=other.name)
    elif row == "bonus":
        highest = max(SUITS, key=lambda suit: other.sheet.reserves[suit].current)
        sheet = sheet.holding(Bonus(highest, me.today + WEEK))
        result = event("meet.bonus", suit=highest, until=(me.today + WEEK).isoformat())
    elif row == "relief":
        if sheet.state == other.sheet.state:
            result = event("meet.no_relief", both=sheet.state == "strained")
        else:
            result = event("meet.relieved" if sheet.state == "strained" else "meet.listened", name=other.name)
            if sheet.state == "strained":
                sheet = replace(sheet, state="steady")
                diary = replace(diary, tidings=(*diary.tidings, event("strain.lifted", name=other.name)))
    elif _can_pay(Offer(row, suit), me, other):
        offer = Offer(row, suit)
        result = event("meet.asked", row=row, suit=suit, name=other.name)
    elif _can_pay(Offer(row, suit), other, me):
        result = event("meet.asking", row=row, suit=suit, name=other.name)
    else:
        tie = sheet.reserves[suit].current == other.sheet.reserves[suit].current
        result = event("meet.tie" if tie else "meet.needless", suit=suit)
    met = Event("met", {"name": other.name, "card": card, "row": row}, (result,))
    diary = replace(diary, character=replace(diary.character, met_on=me.today))
    return day.amend(diary, sheet, met) if sheet != me.sheet else Step(with_scene(diary, met), (met,)), offer


def _echo(name: str, page: Page | None) -> Event:
    if not page:
        return event("echo.blank", name=name)
    # The cast's names are the writer's own words, so their losses stay out.
    outcome = tuple(told for told in page.events if told.kind != "cast.lost")
    return Event("echo.play", {"name": name, "cards": (page.parts["positive"], page.parts["negative"])}, outcome)


def _can_pay(offer: Offer, payer: Party, other: Party) -> bool:
    theirs = other.sheet.reserves[offer.suit]
    higher = payer.sheet.reserves[offer.suit].current > theirs.current
    return higher and (offer.row == "gift" or bool(theirs.exhausted))


def _require_both(me: Party, other: Party) -> None:
    require_live(me.diary)
    if other.diary.ended:
        raise Refusal("meet.gone", name=other.name)


def accept(offer: Offer, me: Party, other: Party) -> Both:
    """The offer is checked again, since either sheet may have changed."""
    _require_both(me, other)
    mine = me.sheet
    theirs = other.sheet
    suit = offer.suit
    if offer.row == "trade":
        given = mine.bonus(suit)
        got = theirs.bonus(offer.gets)
        if not (given and got):
            raise Refusal("trade.ended")
        return (
            day.amend(me.diary, mine.without(given).holding(got), _traded(other, given, got)),
            day.amend(other.diary, theirs.without(got).holding(given), _traded(me, got, given)),
        )
    if not _can_pay(offer, me, other):
        raise Refusal("offer.stale", suit=suit, name=other.name)
    lower = theirs.reserves[suit]
    helped = lower.gain() if offer.row == "gift" else lower.refresh(len(lower.exhausted))
    paid = mine.with_reserve(suit, mine.reserves[suit].exhaust(1, me.today + WEEK))
    return (
        day.amend(me.diary, paid, event("offer.paid", row=offer.row, suit=suit, name=other.name)),
        day.amend(
            other.diary,
            theirs.with_reserve(suit, helped),
            event("offer.helped", row=offer.row, suit=suit, name=me.name),
        ),
    )


def _traded(other: Party, given: Bonus, got: Bonus) -> Event:
    return event("trade.done", name=other.name, gave=given.suit, got=got.suit, until=got.until.isoformat())


def refuse(me: Party, other: Party) -> Both:
    return me.noted(event("offer.you_refused", name=other.name)), other.noted(event("offer.refused", name=me.name))


def give(typed: str, me: Party, other: Party) -> Both:
    _require_both(me, other)
    bonus = day.held_bonus(me.sheet, typed, me.today)
    if bonus.until <= other.today:
        raise Refusal("trade.ended")
    given = event("bonus.given", suit=bonus.suit, name=other.name)
    received = event("bonus.received", suit=bonus.suit, name=me.name, until=bonus.until.isoformat())
    return day.amend(me.diary, me.sheet.without(bonus), given), day.amend(
        other.diary, other.sheet.holding(bonus), received
    )


def propose(mine: str, theirs: str, me: Party, other: Party) -> tuple[Offer, Both]:
    """Offer a swap. The offer is the other party's to answer."""
    _require_both(me, other)
    bonus = day.held_bonus(me.sheet, mine, me.today)
    wanted = other.sheet.bonus(names.suit(theirs))
    if not wanted:
        raise Refusal("trade.not_held", name=other.name, suit=names.suit(theirs))
    return Offer("trade", wanted.suit, bonus.suit), (
        me.told(event("trade.offered", name=other.name)),
        other.told(event("trade.asked", name=me.name, gives=wanted.suit, gets=bonus.suit)),
    )


def share(card: Card, side: Side, line: str, me: Party, other: Party) -> tuple[Side, Both]:
    if len(line) > LONGEST_LINE:
        raise Refusal("share.too_long", most=LONGEST_LINE)
    if side.lines >= LINES_A_MEETING:
        raise Refusal("share.enough", most=LINES_A_MEETING)
    heard = event("share.heard", name=me.name, line=line, theirs=True)
    theirs = other.noted(heard)
    if ROW[card] == "echo":
        tidings = (*(told for told in other.diary.tidings if told.kind != heard.kind), heard)
        theirs = Step(replace(theirs.diary, tidings=tidings), theirs.events)
    return replace(side, lines=side.lines + 1), (me.noted(event("share.said", name=other.name, line=line)), theirs)
