"""Playing at a table: a GM, up to six players, one pot and one conflict at a time."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any

from engine.chance import Chance
from engine.diary import Diary, with_scene
from engine.events import Event, Refusal, event
from engine.insomnia import conflict
from engine.insomnia.character import Character, rewrite
from engine.insomnia.conflict import Aftermath, Roll, Terms
from engine.insomnia.options import PLAIN, Options
from engine.insomnia.sheet import Pot, Sheet, spend_hope

MOST_PLAYERS = 6
MOST_PAIN = 20
LONGEST_LINE = 1000


@dataclass(frozen=True, slots=True)
class Conflict:
    player: int
    pain: int
    helpers: tuple[int, ...] = ()
    roll: Roll | None = None
    choices: tuple[str, ...] = ()


@dataclass(slots=True)
class Table:
    gm: int
    names: dict[int, str] = field(default_factory=dict)
    """The players, by the names that the table knows them by."""
    pot: Pot = field(default_factory=Pot)
    conflict: Conflict | None = None
    closed: bool = False
    talents: dict[int, tuple[str, str]] = field(default_factory=dict)
    """Each player's Exhaustion and Madness talents, which the GM may see."""
    talkers: set[int] = field(default_factory=set)
    """Those who let the table hear all that they write."""
    conflicts: int = 0
    """How many have been opened."""

    @property
    def members(self) -> list[int]:
        return [] if self.closed else [self.gm, *self.names]

    @property
    def waiting_for(self) -> int | None:
        """Whose move it is in the open conflict."""
        if not self.conflict:
            return None
        return self.gm if self.conflict.roll else self.conflict.player


class Sitting:
    """A table with its members' diaries, which its moves replace. A move that is refused has changed nothing.

    The GM's diary may be of any rulebook. What happens is gathered in `events`, and is a scene in every diary.
    """

    def __init__(self, table: Table, diaries: dict[int, Diary[Any]], chance: Chance) -> None:
        self.table = table
        self.diaries = diaries
        self._chance = chance
        self.events: list[Event] = []
        for who in table.names.keys() - table.talents.keys():
            self._show_talents(who)

    def _show_talents(self, who: int) -> None:
        character: Character = self.diaries[who].character
        self.table.talents[who] = character.exhaustion_talent, character.madness_talent

    def sheet(self, who: int) -> Sheet:
        character: Character = self.diaries[who].character
        return character.sheet

    def _amend(self, who: int, **changes: Any) -> None:
        diary = self.diaries[who]
        if isinstance(diary.character, Character):
            self.diaries[who] = rewrite(diary, replace(diary.character, **changes))

    def _happen(self, told: Event, speaker: int | None = None, left_out: Collection[int] = ()) -> None:
        self.events.append(told)
        theirs = replace(told, facts=told.facts | {"theirs": True}) if speaker is not None else told
        for who in self.table.members:
            self._amend(who, table_pot=self.table.pot)
            if who not in left_out:
                self.diaries[who] = with_scene(self.diaries[who], told if who == speaker else theirs)

    def require_gm(self, who: int) -> None:
        if who != self.table.gm:
            raise Refusal("table.gm_only")

    def _name(self, player: int) -> str:
        if player not in self.table.names:
            raise Refusal("table.players_only")
        return self.table.names[player]

    def _open(self, *, rolled: bool, mine: int | None = None) -> Conflict:
        """The conflict, provided that it is at this stage and, if asked, this player's."""
        if mine is not None:
            self._name(mine)
        if not (current := self.table.conflict):
            raise Refusal("table.no_conflict")
        name = self._name(current.player)
        if mine not in (None, current.player):
            raise Refusal("table.not_yours", name=name)
        if rolled != bool(current.roll):
            raise Refusal("table.not_rolled" if rolled else "table.already_rolled", name=name)
        return current

    def _rolled(self, mine: int | None = None) -> tuple[Conflict, Roll]:
        current = self._open(rolled=True, mine=mine)
        assert current.roll
        return current, current.roll

    # Coming and going

    def open(self) -> None:
        self._put_hand_aside(self.table.gm)
        self._happen(event("table.opened"))

    def join(self, who: int, name: str, diary: Diary[Any]) -> None:
        if not isinstance(diary.character, Character) or diary.ended:
            raise Refusal("table.needs_insomnia", live=not diary.ended)
        if len(self.table.names) >= MOST_PLAYERS:
            raise Refusal("table.full", most=MOST_PLAYERS)
        self.table.names[who] = name
        self.diaries[who] = diary
        self._show_talents(who)
        self._put_hand_aside(who)
        self._happen(event("table.joined", name=name))

    def _put_hand_aside(self, who: int) -> None:
        diary = self.diaries[who]
        if isinstance(diary.character, Character) and not diary.page.played:
            character = replace(diary.character, hand_aside=diary.page.cards)
            self.diaries[who] = rewrite(diary, character, cards=(), played=True)
        self._amend(who, last=None)

    def leave(self, who: int, kind: str = "table.left") -> None:
        """Dice that are on the table are settled first. A GM who leaves closes it."""
        table = self.table
        if table.conflict and who in (table.gm, table.conflict.player):
            if table.conflict.roll:
                self._settle_automatically()
            else:
                table.conflict = None
                self._happen(event("table.called_off"))
        if who == table.gm:
            self._happen(event("table.closed"))
            for member in table.members:
                self._amend(member, table_pot=None, last=None)
            if getattr(self.diaries[who].character, "is_gm", False):
                self._amend(who, ending="closed")
            table.closed = True
        elif who in table.names:
            self._happen(event(kind, name=table.names[who]))
            self._unseat(who)

    def _unseat(self, who: int) -> None:
        del self.table.names[who], self.table.talents[who]
        self.table.talkers.discard(who)
        self._amend(who, table_pot=None, last=None)

    def say(self, who: int, line: str, left_out: Collection[int] = ()) -> None:
        """It goes in every member's diary, but for those `left_out`."""
        _require_short(line)
        self._happen(event("table.said", name=self.table.names.get(who), line=line), who, left_out)

    def talk(self, who: int, *, aloud: bool) -> None:
        self.table.talkers = self.table.talkers | {who} if aloud else self.table.talkers - {who}

    # The GM's moves

    def remove(self, who: int, player: int) -> None:
        self.require_gm(who)
        self.leave(player, "table.removed")

    def pain(self, who: int, player: int, pain: int, line: str) -> None:
        self.require_gm(who)
        if self.table.conflict:
            raise Refusal("table.one_at_a_time", name=self._name(self.table.conflict.player))
        if not 1 <= pain <= MOST_PAIN:
            raise Refusal("table.pain_range", most=MOST_PAIN)
        self._require_conscious(player)
        _require_short(line)
        self.table.conflict = Conflict(player, pain)
        self.table.conflicts += 1
        self._amend(player, last=None)
        self._happen(event("table.pain", name=self._name(player), pain=pain, line=line), who if line else None)

    def _require_conscious(self, player: int) -> None:
        name = self._name(player)
        if self.sheet(player).crashed:
            raise Refusal("table.out", name=name)

    def despair(self, who: int, sign: str, pool: str) -> None:
        self.require_gm(who)
        current, rolled = self._rolled()
        rolled, self.table.pot = conflict.add_despair(rolled, self.table.pot, sign, pool)
        self._show(
            "table.despair", current, rolled, *conflict.despair_spent(rolled.despair[-1:]), conflict.shown(rolled)
        )

    def _show(self, kind: str, current: Conflict, rolled: Roll, *parts: Event) -> None:
        self.table.conflict = replace(current, roll=rolled)
        self._happen(
            Event(kind, {"name": self._name(current.player)}, (*parts, conflict.score(rolled, "table.so_far")))
        )

    def settle(self, who: int, penalty: str) -> None:
        self.require_gm(who)
        current, rolled = self._rolled()
        if penalty and not rolled.short_by:
            raise Refusal("table.no_penalty")
        self._settle("table.settled", current, rolled, penalty)

    def _settle_automatically(self) -> None:
        current, rolled = self._rolled()
        final, self.table.pot, penalty = conflict.automatic_gm(rolled, self.table.pot)
        spent = conflict.despair_spent(final.despair[len(rolled.despair) :])
        self._settle("table.settled_unasked", current, final, penalty, *spent)

    def _settle(self, kind: str, current: Conflict, rolled: Roll, penalty: str, *first: Event) -> None:
        player = current.player
        self.table.conflict = None
        self.table.pot = conflict.pay_out(rolled, self.table.pot)
        diary = self.diaries[player]
        self.diaries[player] = rewrite(diary, diary.character, events=(*diary.page.events, conflict.shown(rolled)))
        outcome = conflict.settle(Terms(self.sheet(player), rolled, penalty, current.choices), self._chance)
        self._conclude(kind, player, outcome, *first, conflict.score(rolled))

    def _conclude(self, kind: str, player: int, outcome: Aftermath, *first: Event) -> None:
        sheet = outcome.sheet
        name = self._name(player)
        self._amend(player, sheet=sheet, last=outcome.terms, ending="" if sheet.discipline else "nightmare")
        facts = {"won": not outcome.terms.roll.short_by, "snapped": "snap" in conflict.effects(outcome.events)}
        self._happen(Event(kind, {"name": name, "crashed": sheet.crashed, **facts}, (*first, *outcome.events)))
        if not sheet.discipline:
            self._happen(event("table.nightmare", name=name))
            self._unseat(player)

    def wake(self, who: int, player: int) -> None:
        self.require_gm(who)
        self._require_conscious(player)
        if not self.sheet(player).sleeper:
            raise Refusal("table.not_sleeper", name=self._name(player))
        self._amend(player, sheet=replace(self.sheet(player), sleeper=False), last=None)
        self._happen(event("table.woke", name=self._name(player)))

    # The players' moves

    def aid(self, who: int) -> None:
        self._require_conscious(who)
        current = self._open(rolled=False)
        if who == current.player or who in current.helpers:
            raise Refusal("table.aid_self" if who == current.player else "table.aid_twice")
        self.table.conflict = replace(current, helpers=(*current.helpers, who))
        self._happen(event("table.aided", name=self._name(who), helped=self._name(current.player)))

    def roll(self, who: int, options: Options, kind: str = "table.rolled") -> None:
        current = self._open(rolled=False, mine=who)
        able = (one for one in current.helpers if one in self.table.names and not self.sheet(one).crashed)
        helpers = tuple((self._name(one), self.sheet(one).discipline) for one in able)
        sheet, self.table.pot, rolled = conflict.roll(
            self.sheet(who), self.table.pot, current.pain, options, self._chance, helpers
        )
        self._amend(who, sheet=sheet)
        self._show(kind, current, rolled, *conflict.called(rolled), conflict.shown(rolled))

    def hope(self, who: int, coins: int) -> None:
        current, rolled = self._rolled(mine=who)
        rolled, self.table.pot = conflict.add_hope(rolled, self.table.pot, coins)
        self._show("table.hope", current, rolled)

    def mend(self, who: int, on: str) -> None:
        name = self._name(who)
        if self.table.conflict and self.table.conflict.player == who:
            raise Refusal("table.in_conflict")
        sheet, self.table.pot, told = spend_hope(self.sheet(who), self.table.pot, on)
        self._amend(who, sheet=sheet, last=None)
        self._happen(Event("table.mended", {"name": name}, (told,)))

    def choose(self, who: int, choice: str) -> bool:
        """Change a settled conflict's choice. In one still open it is only noted, and the answer is False."""
        self._name(who)
        if (current := self.table.conflict) and current.player == who:
            self.table.conflict = replace(current, choices=conflict.with_choice(current.choices, choice))
            return False
        outcome = conflict.change(self.diaries[who].character.last, choice, self._chance)
        self._conclude("table.changed", who, outcome)
        return True

    def time_out(self) -> None:
        """Go on without whoever is being waited for."""
        if self.table.conflict and self.table.conflict.roll:
            self._settle_automatically()
        elif self.table.conflict:
            self.roll(self.table.conflict.player, PLAIN, "table.rolled_unasked")


def _require_short(line: str) -> None:
    if len(line) > LONGEST_LINE:
        raise Refusal("table.too_long", most=LONGEST_LINE)
