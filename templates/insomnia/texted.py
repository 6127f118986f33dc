"""A roll made alone, in the plain sentences of a text. A mail and the page keep the full account."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import cast

from engine.events import Event, Fact
from engine.insomnia import dice, night
from engine.insomnia.character import Character, InsomniaDiary
from templates import gsm
from templates.letter import Block
from templates.wording import phrase, say

_TOLD_AS_THEY_ARE = ("insomnia.hope.too_few", "insomnia.awake", "insomnia.crashed")
_EXHAUSTION = {"tired": 1, "rest": -1}
_DETAILS = ("hit", "idle talent", "saved six", "tie")
"""What a receipt can do without, in the order in which it goes."""
_FULLY_TOLD_NIGHTS = 3
_MOST_SEGMENTS = 3
_FILED = "Filed."


def receipt(diary: InsomniaDiary, told: Event, after: Sequence[Block]) -> list[Block]:
    """The first nights tell everything. Later ones leave out any detail that would cost a segment."""

    def worded(details: Sequence[str]) -> list[Block]:
        return [*_Account(diary.character, told, details).blocks(), *after]

    if diary.page.hand <= _FULLY_TOLD_NIGHTS:
        return worded(_DETAILS)
    wordings = [worded(_DETAILS[at:]) for at in range(len(_DETAILS) + 1)]
    fullest = min(wordings, key=lambda one: max(2, _segments(one)))
    if _segments(fullest) <= _MOST_SEGMENTS:
        return fullest
    headline, rolled, effects, *rest = wordings[-1]
    # The final page needs the room more than a sheet that will not be used again.
    return [headline, Block("note", rolled.text), Block("note" if diary.ended else "text", effects.text), *rest]


def _segments(blocks: Sequence[Block]) -> int:
    lines = (_FILED, *(block.text for block in blocks if block.text and block.kind != "note"))
    return gsm.segments(gsm.transliterate("\n".join(lines)))


def _sentence(name: str, **facts: Fact) -> str:
    found = phrase(f"insomnia.texted.{name}", **facts)
    return found[:1].upper() + found[1:]


def _line(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


class _Account:
    def __init__(self, character: Character, told: Event, details: Sequence[str]) -> None:
        self._details = details
        self._character = character
        self._told = told
        self._parts = {part.kind.removeprefix("insomnia."): part for part in told.parts}
        self._result = self._parts["result"].facts
        self._called = self._parts["called"].facts if "called" in self._parts else {}
        self._effects = {
            str(part.facts["cause"]): str(part.facts["effect"]) for part in told.parts if part.kind == "insomnia.effect"
        }
        shown = cast(dict[str, tuple[str, ...]], self._parts["dice"].facts)
        self._pools = dict(zip(shown["pools"], shown["faces"], strict=True))
        self._highest = str(self._result["dominant"])

    def blocks(self) -> list[Block]:
        rolled = _sentence("dice", **{pool: self._pools.get(pool, "") for pool in dice.POOLS})
        hit = _sentence("hit") if "hit" in self._details else ""
        rest = (say(part, True) for part in self._told.parts if part.kind in _TOLD_AS_THEY_ARE)
        return [
            Block("text", _line(say(self._parts["faced"], True), say(self._parts["result"], True), self._dawn())),
            Block("text", _line(rolled, hit, self._talent())),
            Block("text", _line(self._despair(), *self._nerves(), self._exhaustion(), *rest)),
            Block("text", self._saved_six()),
        ]

    def _dawn(self) -> str:
        if "dawn" not in self._parts:
            return ""
        gained = self._parts["dawn"].facts["gained"]
        return _sentence("dawn", gained=gained, dawn=self._character.dawn, goal=night.DAWN)

    def _talent(self) -> str:
        """Why there are more hits than the dice show."""
        if not (self._called.get("major") or self._called.get("minor")):
            return ""
        own = (faces for pool, faces in self._pools.items() if pool != "pain")
        shown = dice.successes(tuple(map(int, " ".join(own).split())))
        added = cast(int, self._result["successes"]) - cast(int, self._result["hope"]) - shown
        return _sentence("talent", added=added) if added or "idle talent" in self._details else ""

    def _despair(self) -> str:
        spent = self._parts.get("despair.spent")
        return _sentence("added_six", pool=spent.facts["pool"]) if spent else ""

    def _saved_six(self) -> str:
        is_saved = self._effects[self._highest] == "despair" and "ended" not in self._parts
        return (
            _sentence("saved_six", cause=self._cause(self._highest))
            if is_saved and "saved six" in self._details
            else ""
        )

    def _nerves(self) -> list[str]:
        """A panic, or the end of one."""
        panics = len(self._character.sheet.checked)
        return [
            _sentence("nerves", cause=self._cause(cause), effect=effect, panics=panics)
            for cause, effect in self._effects.items()
            if effect in ("calm", "fight", "flight", "snap")
        ]

    def _exhaustion(self) -> str:
        """The net change, and all that went into it."""
        is_pushed = bool(self._called.get("push"))
        by_dice = _EXHAUSTION.get(self._effects[self._highest], 0)
        by_losing = self._effects.get("failure") == "tired"
        if not (is_pushed or by_dice or by_losing):
            return ""
        return _sentence(
            "exhaustion",
            extra="major" if self._called.get("major") else "push" if is_pushed else "",
            lost=by_losing,
            highest=self._cause(self._highest) if by_dice else "",
            eased=by_dice < 0,
            change=is_pushed + by_dice + by_losing,
            now=self._character.sheet.exhaustion,
        )

    def _cause(self, cause: str) -> str:
        """Where two pools have the same top face, it shows the faces that told them apart."""
        if cause == "failure":
            return phrase("insomnia.texted.lost")
        best = self._pools[cause].split()
        rival = max(faces.split() for pool, faces in self._pools.items() if pool != cause)
        differ = next((at for at, (one, other) in enumerate(zip_longest(best, rival)) if one != other), 0)
        return phrase(
            "insomnia.texted.highest",
            pool=cause,
            best=" ".join(best[: differ + 1]) if differ and "tie" in self._details else "",
            rival=" ".join(rival[: differ + 1]),
            level=best == rival,
        )
