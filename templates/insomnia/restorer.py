"""An insomniac, from an export."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from engine.diary import Page
from engine.events import Event, event
from engine.insomnia.character import Character
from engine.insomnia.conflict import RESPONSE_KINDS
from engine.insomnia.dice import POOLS
from engine.insomnia.sheet import RESPONSES, Pot, Sheet
from templates.insomnia.conflict import DICE
from templates.restoring import Restorer, whole

_ENDINGS = ("rested", "nightmare", "taken")
_LABEL = re.compile(r"(?P<name>.*?)(?P<aid>'s aid)?(?: \((?P<roll>\d+)\))?", re.DOTALL)


class InsomniaRestorer(Restorer[Character]):
    scores = frozenset(("discipline", "exhaustion", "madness", "responses", "despair", "hope", "dawn"))

    def character(self, fields: Mapping[str, Any], pages: Sequence[Page]) -> Character:
        state = fields["state"]
        responses = fields["responses"]
        sheet = Sheet(
            fight=whole(responses["fight"]["boxes"], RESPONSES),
            discipline=whole(fields["discipline"]),
            exhaustion=whole(fields["exhaustion"]),
            madness=whole(fields["madness"]),
            checked=tuple(kind for kind in RESPONSE_KINDS for _ in range(whole(responses[kind]["checked"], RESPONSES))),
            out=0 if state == "crashed" else None,
            sleeper=state == "sleeper",
        )
        pot = Pot(whole(fields["despair"]), whole(fields["hope"]))
        return Character(
            fields["kept_awake_by"],
            fields["talents"]["exhaustion"],
            fields["talents"]["madness"],
            sheet,
            pot=Pot() if fields["at_table"] else pot,
            dawn=whole(fields["dawn"]),
            crashes=int(state in ("crashed", "sleeper")),
            ending=state if state in _ENDINGS else "",
            table_pot=pot if fields["at_table"] else None,
        )

    def keeper(self, pages: Sequence[Page]) -> Character:
        last = {name: numbers[0] for name, numbers in pages[-1].scores.items()}
        sheet = Sheet(0, last["discipline"], last["exhaustion"], last["madness"])
        return Character("", "", "", sheet, Pot(last["despair"], last["hope"]), last["dawn"])

    def has_ended(self, character: Character) -> bool:
        return bool(character.ending)

    def pages(self, character: Character, pages: Sequence[Page]) -> list[Page]:
        *earlier, last = pages
        played = bool(last.parts or last.final or character.ending or not last.cards)
        mood = "" if character.state == "awake" else character.state
        return [*(replace(page, played=True) for page in earlier), replace(last, played=played, mood=mood)]

    def rolls(self, dice: Mapping[str, str]) -> tuple[Event, ...]:
        pools: dict[str, dict[str, str]] = defaultdict(dict)
        aid: dict[str, dict[str, str]] = defaultdict(dict)
        for label, faces in dice.items():
            named = _LABEL.fullmatch(label)
            assert named
            if named["aid"]:
                aid[named["roll"]][named["name"]] = faces
            elif named["name"].lower() in POOLS:
                pools[named["roll"]][named["name"].lower()] = faces
            else:
                raise ValueError("a pool of dice is not known")
        return tuple(
            event(DICE, pools=tuple(own), helpers=tuple(aid[roll]), faces=(*own.values(), *aid[roll].values()))
            for roll, own in pools.items()
        )

    def alone(self, character: Character) -> Character:
        if not character.seated:
            return character
        return replace(character, table_pot=None, last=None, ending="closed" if character.is_gm else character.ending)
