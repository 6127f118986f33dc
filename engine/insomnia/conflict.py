"""A conflict, from the roll to its consequences. Solo play and the table both go through here."""

from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil

from engine.chance import Chance
from engine.events import Event, Refusal, event
from engine.insomnia import dice
from engine.insomnia.dice import POOLS, Faces
from engine.insomnia.options import PLAIN, Options
from engine.insomnia.sheet import MOST_EXHAUSTION, RESPONSES, Pot, Sheet

RESPONSE_KINDS = ("fight", "flight")
CHOICES = (*RESPONSE_KINDS, "rest", "calm")


@dataclass(frozen=True, slots=True)
class Roll:
    pools: dict[str, Faces]
    options: Options
    own: int
    """The player's successes, with their talent."""
    aid: tuple[tuple[str, Faces], ...] = ()
    despair: tuple[str, ...] = ()
    """What each coin did, such as "+pain"."""
    hope: int = 0

    @property
    def successes(self) -> int:
        return self.own + sum(dice.successes(faces) for _, faces in self.aid) + self.hope

    @property
    def against(self) -> int:
        return dice.successes(self.pools["pain"])

    @property
    def short_by(self) -> int:
        return max(0, self.against - self.successes)

    @property
    def dominant(self) -> str:
        return dice.dominant(self.pools)


def _stake(sheet: Sheet, options: Options) -> tuple[Sheet, tuple[int, int, int], int, int]:
    """The sheet once pushed, the sizes of its pools, and the floor and the bonus that a talent gives."""
    if sheet.crashed:
        raise Refusal("insomnia.out")
    if sheet.sleeper:
        if replace(options, hope=False) != PLAIN:
            raise Refusal("insomnia.option.sleeper")
        return sheet, (sheet.discipline, 0, 0), 0, 0
    sheet = sheet.tired(options.push)
    sizes = sheet.discipline, sheet.exhaustion, sheet.madness + options.mad
    return sheet, sizes, sheet.exhaustion * options.minor, sheet.exhaustion * options.major


def odds(sheet: Sheet, pain: int, options: Options = PLAIN, hope: int = 0) -> Fraction:
    """The chance of success without aid. `hope` is the coins that the option of that name could spend."""
    _, sizes, at_least, added = _stake(sheet, options)
    return dice.odds(sum(sizes), pain, at_least, added + hope * options.hope)


def roll(
    sheet: Sheet, pot: Pot, pain: int, options: Options, chance: Chance, helpers: tuple[tuple[str, int], ...] = ()
) -> tuple[Sheet, Pot, Roll]:
    """`helpers` are names, each with its Discipline."""

    def throw(count: int) -> Faces:
        return tuple(sorted(chance.dice(count), reverse=True))

    sheet, sizes, at_least, added = _stake(sheet, options)
    pools = {name: throw(size) for name, size in zip(POOLS, (*sizes, pain), strict=True) if size}
    own = sum(dice.successes(faces) for name, faces in pools.items() if name != "pain")
    rolled = Roll(pools, options, max(own, at_least) + added, tuple((name, throw(size)) for name, size in helpers))
    # A 6 is never a success, so no Despair spent later can alter how much Hope is needed.
    if options.hope and 0 < rolled.short_by <= pot.hope:
        rolled, pot = add_hope(rolled, pot, rolled.short_by)
    return sheet, pot, rolled


def add_hope(rolled: Roll, pot: Pot, coins: int) -> tuple[Roll, Pot]:
    if coins > rolled.short_by:
        raise Refusal("insomnia.hope.needless", short=rolled.short_by)
    return replace(rolled, hope=rolled.hope + coins), pot.less_hope(coins)


def add_despair(rolled: Roll, pot: Pot, sign: str, pool: str) -> tuple[Roll, Pot]:
    """Add a 6 to a pool, or with the sign "-" take one away."""
    if not pot.despair:
        raise Refusal("insomnia.despair.none")
    if pool not in rolled.pools:
        raise Refusal("insomnia.despair.no_pool", pool=pool)
    faces = rolled.pools[pool]
    if sign == "-" and 6 not in faces:
        raise Refusal("insomnia.despair.no_six", pool=pool)
    pools = rolled.pools | {pool: faces[1:] if sign == "-" else (6, *faces)}
    return replace(rolled, pools=pools, despair=(*rolled.despair, sign + pool)), replace(pot, despair=pot.despair - 1)


def automatic_gm(rolled: Roll, pot: Pot) -> tuple[Roll, Pot, str]:
    """Spend Despair to keep Discipline from dominating, and name the penalty for a failure."""
    if pot.despair and rolled.dominant == "discipline":
        for pool in ("madness", "exhaustion", "pain"):
            if pool in rolled.pools and (tried := add_despair(rolled, pot, "+", pool))[0].dominant == pool:
                rolled, pot = tried
                break
    penalty = "response" if rolled.dominant == "exhaustion" else "exhaustion"
    return rolled, pot, penalty if rolled.short_by else ""


def _despair_won(rolled: Roll) -> bool:
    return rolled.dominant == "pain" and not rolled.despair


def pay_out(rolled: Roll, pot: Pot) -> Pot:
    """The pot once the conflict is settled. No choice of the player's alters it."""
    return Pot(pot.despair + _despair_won(rolled), pot.hope + len(rolled.despair))


@dataclass(frozen=True, slots=True)
class Terms:
    """All that decides what a conflict does to a sheet, kept so that a changed choice needs no new dice."""

    before: Sheet
    roll: Roll
    penalty: str
    """Either "exhaustion" or "response", or empty for none."""
    choices: tuple[str, ...] = ()
    crash_die: int | None = None


@dataclass(frozen=True, slots=True)
class Aftermath:
    terms: Terms
    sheet: Sheet
    events: tuple[Event, ...]


def settle(terms: Terms, chance: Chance) -> Aftermath:
    sheet, events = _consequences(terms)
    if sheet.discipline and sheet.exhaustion > MOST_EXHAUSTION:
        die = terms.crash_die or chance.dice(1)[0]
        terms = replace(terms, crash_die=die)
        sheet = replace(sheet, out=ceil(die / 2))
        events += (event("insomnia.crashed", nights=sheet.out),)
    return Aftermath(terms, sheet, events)


def _consequences(terms: Terms) -> tuple[Sheet, tuple[Event, ...]]:
    """Everything short of a Crash."""
    rolled = terms.roll
    sheet, effect = _dominance(terms)
    events = [_effect(rolled.dominant, effect)]
    if terms.penalty:
        sheet, effect = (sheet.tired(1), "tired") if terms.penalty == "exhaustion" else _check(sheet, terms.choices)
        events.append(_effect("failure", effect))
    if rolled.despair:
        events.append(event("insomnia.hope.gained", coins=len(rolled.despair)))
    return sheet, tuple(events)


def _effect(cause: str, effect: str) -> Event:
    return event("insomnia.effect", cause=cause, effect=effect)


def effects(events: tuple[Event, ...]) -> set[str]:
    return {str(told.facts["effect"]) for told in events if told.kind == "insomnia.effect"}


def snapped(terms: Terms) -> bool:
    return "snap" in effects(_consequences(terms)[1])


def _dominance(terms: Terms) -> tuple[Sheet, str]:
    sheet = terms.before
    match terms.roll.dominant:
        case "discipline" if sheet.checked and not ("rest" in terms.choices and sheet.exhaustion):
            return sheet.calmed(), "calm"
        case "discipline" if sheet.exhaustion:
            return sheet.tired(-1), "rest"
        case "exhaustion":
            return sheet.tired(1), "tired"
        case "madness":
            return _check(sheet, terms.choices)
    return sheet, "despair" if _despair_won(terms.roll) else "nothing"


def _check(sheet: Sheet, choices: tuple[str, ...]) -> tuple[Sheet, str]:
    if len(sheet.checked) == RESPONSES:
        return replace(sheet, discipline=sheet.discipline - 1, madness=sheet.madness + 1, checked=()), "snap"
    kind = max(filter(sheet.left, RESPONSE_KINDS), key=lambda kind: (kind in choices, sheet.left(kind)))
    return replace(sheet, checked=(*sheet.checked, kind)), kind


def with_choice(choices: tuple[str, ...], choice: str) -> tuple[str, ...]:
    """FIGHT takes the place of FLIGHT, and REST of CALM."""
    return (*(kept for kept in choices if (kept in RESPONSE_KINDS) != (choice in RESPONSE_KINDS)), choice)


def change(terms: Terms | None, choice: str, chance: Chance) -> Aftermath:
    """Settle the same dice again with another choice."""
    if not terms:
        raise Refusal("insomnia.choice.none", choice=choice)
    changed = replace(terms, choices=with_choice(terms.choices, choice))
    if choice not in effects(_consequences(changed)[1]):
        raise Refusal("insomnia.choice.impossible", choice=choice)
    return settle(changed, chance)


def alternatives(terms: Terms | None) -> tuple[str, ...]:
    """The choices that would change something."""
    if not terms:
        return ()
    now, _ = _consequences(terms)
    tried = {choice: _consequences(replace(terms, choices=with_choice(terms.choices, choice))) for choice in CHOICES}
    return tuple(choice for choice, (sheet, events) in tried.items() if sheet != now and choice in effects(events))


def called(rolled: Roll) -> tuple[Event, ...]:
    """The options that were used."""
    used = rolled.options
    if not (used.push or used.mad or used.minor):
        return ()
    facts = {"push": used.push, "mad": used.mad, "minor": used.minor, "major": used.major, "power": used.power}
    return (event("insomnia.called", **facts),)


def shown(rolled: Roll) -> Event:
    """The dice as they lie."""
    named = (*rolled.pools.items(), *rolled.aid)
    return event(
        "insomnia.dice",
        pools=tuple(rolled.pools),
        helpers=tuple(name for name, _ in rolled.aid),
        faces=tuple(" ".join(map(str, faces)) for _, faces in named),
    )


def despair_spent(moves: tuple[str, ...]) -> tuple[Event, ...]:
    return tuple(event("insomnia.despair.spent", added=move[0] == "+", pool=move[1:]) for move in moves)


def score(rolled: Roll, kind: str = "insomnia.result") -> Event:
    facts = {"successes": rolled.successes, "against": rolled.against, "hope": rolled.hope}
    return event(kind, won=not rolled.short_by, dominant=rolled.dominant, **facts)
