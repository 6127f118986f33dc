"""An insomniac's numbers, the pot of coins, and what Hope buys between conflicts."""

from dataclasses import dataclass, replace

from engine.events import Event, Refusal, event

RESPONSES = 3
MOST_EXHAUSTION = 6
_REFLECTION = 5
"""Less Discipline, it is the Hope that a point of Discipline costs."""


@dataclass(frozen=True, slots=True)
class Pot:
    despair: int = 0
    hope: int = 0

    def less_hope(self, coins: int) -> "Pot":
        if coins > self.hope:
            raise Refusal("insomnia.hope.short", needed=coins, held=self.hope)
        return replace(self, hope=self.hope - coins)


@dataclass(frozen=True, slots=True)
class Sheet:
    fight: int
    """How many of the Responses are Fight. The rest are Flight."""
    discipline: int = 3
    exhaustion: int = 0
    madness: int = 0
    checked: tuple[str, ...] = ()
    """The kind of each checked Response, oldest first."""
    out: int | None = None
    """After a Crash, the nights still to pass before waking."""
    sleeper: bool = False

    @property
    def crashed(self) -> bool:
        return self.out is not None

    def boxes(self, kind: str) -> int:
        return self.fight if kind == "fight" else RESPONSES - self.fight

    def left(self, kind: str) -> int:
        return self.boxes(kind) - self.checked.count(kind)

    def tired(self, by: int) -> "Sheet":
        return replace(self, exhaustion=self.exhaustion + by)

    def calmed(self) -> "Sheet":
        return replace(self, checked=self.checked[:-1])

    def next_night(self) -> "Sheet":
        if self.out is None:
            return self
        if self.out:
            return replace(self, out=self.out - 1)
        return replace(self, out=None, exhaustion=0, checked=(), sleeper=True)


def spend_hope(sheet: Sheet, pot: Pot, on: str) -> tuple[Sheet, Pot, Event]:
    """Mend "exhaustion", a "response" or "discipline"."""
    if sheet.crashed:
        raise Refusal("insomnia.out")
    if not {"exhaustion": sheet.exhaustion, "response": sheet.checked, "discipline": sheet.madness}[on]:
        raise Refusal("insomnia.hope.nothing", on=on)
    coins = _REFLECTION - sheet.discipline if on == "discipline" else 1
    if on == "discipline":
        sheet = replace(sheet, discipline=sheet.discipline + 1, madness=sheet.madness - 1)
    else:
        sheet = sheet.tired(-1) if on == "exhaustion" else sheet.calmed()
    return sheet, pot.less_hope(coins), event("insomnia.hope.spent", on=on, coins=coins)
