"""Codes that people type, and keys that links carry."""

import hmac
import json
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import delete, insert, select, update

from engine.events import Refusal
from service.store.records import Player
from service.store.tables import codes, inbox
from service.store.work import Work

_LETTERS = "ABCDEFGHJKMNPQRSTVWXYZ"
_DIGITS = "23456789"
SHAPE = f"[{_LETTERS}{_DIGITS}]{{10}}"
"""A pattern for a code as we write it."""
_CLOCKS_DIFFER = 5
"""Minutes by which a provider's clock may be behind ours."""


@dataclass(frozen=True, slots=True)
class Code:
    code: str
    kind: str
    player_id: int | None
    data: dict[str, Any]
    expired: bool


def issue(work: Work, kind: str, player: Player | None, seconds: float, *, uses: int = 1, **data: Any) -> str:
    """A code to type: ten characters that cannot be mistaken for each other. Its digit tells it from a word."""
    characters = [secrets.choice(_LETTERS + _DIGITS) for _ in range(9)]
    characters.insert(secrets.randbelow(10), secrets.choice(_DIGITS))
    return _keep(work, "".join(characters), kind, player, seconds, uses, data)


def derive(work: Work, kind: str, subject: str) -> str:
    """A code that is made from the secret and the time and is not stored, so a restore cannot lose it."""
    return _derived(work, kind, subject, int(work.now // 60))


def is_derived(work: Work, typed: str, kind: str, subjects: Iterable[str], minutes: int, message_id: int) -> bool:
    """Whether it was made for one of these subjects, in the minutes before this message was sent."""
    sent_at = work.connection.scalar(select(inbox.c.received_at).where(inbox.c.id == message_id)) or work.now
    sent = int(sent_at // 60)
    return any(
        hmac.compare_digest(typed.encode(), _derived(work, kind, subject, minute).encode())
        for subject in subjects
        for minute in range(sent - minutes, sent + _CLOCKS_DIFFER)
    )


def _derived(work: Work, kind: str, subject: str, minute: int) -> str:
    first, *rest = hmac.digest(work.secret.encode(), f"{kind} {minute} {subject}".encode(), "sha256")[:10]
    either = _LETTERS + _DIGITS
    return _DIGITS[first % len(_DIGITS)] + "".join(either[byte % len(either)] for byte in rest)


def issue_key(work: Work, kind: str, player: Player, seconds: float, **data: Any) -> str:
    """A key for a link. It is in lower case and far longer than a code, so neither can pass for the other."""
    return _keep(work, secrets.token_hex(14), kind, player, seconds, 1, data)


def _keep(work: Work, code: str, kind: str, player: Player | None, seconds: float, uses: int, data: object) -> str:
    row = {"code": code, "kind": kind, "player_id": player and player.id, "data": json.dumps(data), "uses": uses}
    work.connection.execute(insert(codes), row | {"expires_at": work.now + seconds})
    return code


def find(work: Work, code: str, *kinds: str) -> Code | None:
    """The code, even if it has expired, provided that it is of one of these kinds."""
    row = work.connection.execute(select(codes).where(codes.c.code == code, codes.c.uses > 0)).first()
    if not row or row.kind not in kinds:
        return None
    return Code(row.code, row.kind, row.player_id, json.loads(row.data), row.expires_at <= work.now)


def spend(work: Work, code: Code) -> None:
    """Use it once. It is refused if someone else has just had its last use."""
    spent = update(codes).where(codes.c.code == code.code, codes.c.uses > 0).values(uses=codes.c.uses - 1)
    if not work.connection.execute(spent).rowcount:
        raise Refusal("join.bad_code")


def revoke(work: Work, player: Player, *kinds: str) -> None:
    work.connection.execute(delete(codes).where(codes.c.player_id == player.id, codes.c.kind.in_(kinds)))


def sweep(work: Work, before: float) -> None:
    work.connection.execute(delete(codes).where(codes.c.expires_at < before))
