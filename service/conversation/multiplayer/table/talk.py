"""What a table hears: a SAY line, or with TALK ON all that a member writes."""

import re

from engine.events import Refusal
from service.conversation.multiplayer.table.stored import StoredTable, state_of
from service.conversation.turn import Commands, Turn
from service.store import counters

commands = Commands()

TIMES_A_DAY = 50
"""For what one member says, and for their changes of mind: each is written into every diary at the table."""

_MEANT_TO_BE_SAID = re.compile(r"^\W*say\b", re.IGNORECASE | re.MULTILINE)


def ration(turn: Turn, what: str) -> None:
    if counters.count(turn.work, what, str(turn.player.id)) > TIMES_A_DAY:
        raise Refusal("table.enough", most=TIMES_A_DAY)


def speak(turn: Turn, stored: StoredTable, words: str, *, is_filed: bool = False) -> None:
    """Words that are already on their writer's page are not put there again, or read back to them."""
    ration(turn, "table say")
    left_out = stored.apart_from(turn.player) | ({turn.player.id} if is_filed else set())
    stored.sitting.say(turn.player.id, words, left_out)
    stored.commit(turn, unheard_by=left_out)


def pass_on(turn: Turn, story: str) -> None:
    """Let the table hear story that has been filed. It is one paragraph, so no line of it can pass for another's."""
    try:
        with turn.all_or_nothing():
            speak(turn, StoredTable.of(turn.work, turn.player), " ".join(story.split()), is_filed=True)
            turn.say("table.overheard")
    except Refusal as refusal:
        turn.tell([refusal.event])


def overhear(turn: Turn, story: str) -> None:
    if not story or not (state := state_of(turn.work, turn.player)):
        return
    if turn.player.id in state.table.talkers:
        pass_on(turn, story)
    elif _MEANT_TO_BE_SAID.search(story):
        turn.say("table.not_said")
    elif turn.blocks:
        turn.note("table.private")


def _is_meant(line: str) -> bool:
    """`Talk.` may be story."""
    return line.startswith("TALK") or len(line.split()) == 2


@commands.on("talk", "(?: (on|off))?", accepts=_is_meant)
def set_talk(turn: Turn, setting: str) -> None:
    stored = StoredTable.of(turn.work, turn.player)
    if setting:
        stored.sitting.talk(turn.player.id, aloud=setting.lower() == "on")
        stored.save()
    turn.say("table.talk", is_on=turn.player.id in stored.table.talkers)
