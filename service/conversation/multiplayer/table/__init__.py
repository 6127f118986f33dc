"""Insomnia at a table. Every member's diary changes in the one transaction."""

from service.conversation.multiplayer.table import moves, seats, talk
from service.conversation.turn import Commands, GatheringKind
from service.games import INSOMNIA

KIND_OF_GATHERING = GatheringKind(
    INSOMNIA.key,
    Commands(moves.commands, seats.commands, talk.commands),
    seats.join,
    seats.time_out,
    seats.erase,
    for_anyone=seats.for_anyone,
    news=seats.news,
    suggestions=seats.suggest,
    how_to_play=seats.how_to_play,
    part=seats.part,
    overhear=moves.overhear,
)
