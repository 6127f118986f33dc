"""Reply tokens: 24 hexadecimal digits, each signed for one address.

A letter's token is looked up in the outbox. Its signature matters when a restore has lost that row. The token of a
player's saved address has no row at all.
"""

import hmac
import secrets

from service.channels.base import Address

_LENGTH = 24
GRAIN = 900
"""Every zone's day begins on a quarter of an hour, so a time cut to this keeps its date."""
_TIME_DIGITS = 6
_CHANCE_DIGITS = 7
_PLAYER_DIGITS = 8


def _signed(secret: str, purpose: str, to: Address, opening: str) -> str:
    said = "\0".join((purpose, *to, opening)).encode()
    return (opening + hmac.digest(secret.encode(), said, "sha256").hex())[:_LENGTH]


def for_letter(secret: str, to: Address, now: float) -> str:
    time = int(now // GRAIN)
    chance = secrets.randbits(4 * _CHANCE_DIGITS)
    return _signed(secret, "letter", to, f"{time:0{_TIME_DIGITS}x}{chance:0{_CHANCE_DIGITS}x}")


def written_at(secret: str, to: Address, token: str) -> float | None:
    """When its letter was written, if this is the token of a letter to that address."""
    if hmac.compare_digest(token, _signed(secret, "letter", to, token[: _TIME_DIGITS + _CHANCE_DIGITS])):
        return int(token[:_TIME_DIGITS], 16) * GRAIN
    return None


def for_saving(secret: str, to: Address, player_id: int) -> str:
    """The same for as long as the player keeps this address."""
    return _signed(secret, "saved", to, f"{player_id:0{_PLAYER_DIGITS}x}")


def saved_by(token: str) -> int:
    """The only player whose saved address this could be."""
    return int(token[:_PLAYER_DIGITS], 16)
