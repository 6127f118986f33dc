"""The ways of playing with other people. Each is a kind of gathering, and the kind of code that leads to it."""

from service.conversation.multiplayer import meetings, table
from service.conversation.turn import GatheringKind

GATHERING_KINDS: dict[str, GatheringKind] = {"meeting": meetings.KIND_OF_GATHERING, "table": table.KIND_OF_GATHERING}
