"""The commands that every rulebook has. A new module of them is a line here."""

from service.conversation.commands import (
    account,
    addresses,
    books,
    cast,
    day,
    endings,
    helping,
    joining,
    leaving,
    safety,
    setup,
    timing,
)
from service.conversation.turn import Commands

ALWAYS = Commands(account.always, helping.always, joining.always, leaving.always, safety.always, setup.always)
"""Those that work even while a character is being made."""
SHARED = Commands(
    account.commands,
    addresses.commands,
    books.commands,
    cast.commands,
    day.commands,
    endings.commands,
    timing.commands,
)
