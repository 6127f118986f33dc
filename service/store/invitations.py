"""Invitations: the codes that let a stranger join, with what the operator needs to tell them apart."""

import json
from collections.abc import Collection
from dataclasses import asdict, dataclass
from typing import Literal

from sqlalchemy import ColumnElement, delete, select, update

from service.channels.base import Address
from service.store import codes, tables
from service.store.work import Work

KIND = "invite"
_CODES = tables.codes.c


@dataclass(frozen=True, slots=True)
class Details:
    """What is stored with the code."""

    label: str = ""
    channel: str = ""
    to: str = ""
    """Where it was sent, if it was."""
    places: int | None = None
    revoked: bool = False


@dataclass(frozen=True, slots=True)
class Invitation:
    code: str
    left: int
    expires_at: float
    state: Literal["open", "used up", "revoked", "expired"]
    details: Details

    @property
    def sent_to(self) -> Address:
        return Address(self.details.channel, self.details.to)


def issue(work: Work, seconds: float, uses: int, label: str, to: Address | None = None) -> str:
    details = Details(label, *(to or ("", "")), places=uses)
    return codes.issue(work, KIND, None, seconds, uses=uses, **asdict(details))


def _found(work: Work, *chosen: ColumnElement[bool]) -> list[Invitation]:
    query = select(tables.codes).where(_CODES.player_id.is_(None), _CODES.kind == KIND, *chosen)
    found = []
    for row in work.connection.execute(query.order_by(_CODES.expires_at, _CODES.code)):
        details = Details(**json.loads(row.data))
        if details.revoked or not row.uses:
            state: Literal["open", "used up", "revoked", "expired"] = "revoked" if details.revoked else "used up"
        else:
            state = "expired" if row.expires_at <= work.now else "open"
        found.append(Invitation(row.code, row.uses, row.expires_at, state, details))
    return found


def every(work: Work) -> list[Invitation]:
    return _found(work)


def find(work: Work, code: str) -> Invitation | None:
    return next(iter(_found(work, _CODES.code == code)), None)


def sent_to(work: Work, at: Address) -> list[Invitation]:
    named = _CODES.data.contains(json.dumps(at.address), autoescape=True)
    return [invitation for invitation in _found(work, named) if invitation.sent_to == at]


def code_for(work: Work, at: Address) -> str:
    """That of an open invitation that went to this address, or an empty string."""
    return next((invitation.code for invitation in sent_to(work, at) if invitation.state == "open"), "")


def revoke(work: Work, invitation: Invitation) -> None:
    """It is kept as an expired one, so that a later try can be explained."""
    data = json.dumps(asdict(invitation.details) | {"revoked": True})
    ended = update(tables.codes).where(_CODES.code == invitation.code)
    work.connection.execute(ended.values(data=data, expires_at=min(work.now, invitation.expires_at)))


def forget(work: Work, addresses: Collection[Address]) -> None:
    theirs = [invitation.code for at in addresses for invitation in sent_to(work, at)]
    work.connection.execute(delete(tables.codes).where(_CODES.code.in_(theirs)))
