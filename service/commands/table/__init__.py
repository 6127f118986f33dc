"""Insomnia at a table. Every member's diary changes in the one transaction."""

from service.commands.table import moves, seats
from service.games import INSOMNIA
from service.turn import Commands, Company

COMPANY = Company(
    INSOMNIA.key,
    Commands(moves.commands, seats.commands),
    seats.join,
    seats.time_out,
    seats.erase,
    for_anyone=seats.for_anyone,
    news=seats.news,
)
