"""Keeping, for the operator, why a stranger's JOIN was refused. The stranger is told less."""

from service.store import codes, invitations, reasons
from service.store.work import Work


def note(work: Work, message_id: int, typed: str, refusal: str) -> None:
    """`typed` is the code as we store codes, and `refusal` the kind of event."""
    reasons.note(work, message_id, reasons.JOIN_REFUSED + _why(work, typed, refusal))


def _why(work: Work, typed: str, refusal: str) -> str:
    if refusal == "join.guesses":
        return "too many wrong codes today"
    if refusal == "safety.not_admitted":
        return "you have blocked its address"
    if refusal not in ("join.invitation", "join.bad_code"):
        return refusal.rpartition(".")[2].replace("_", " ")
    if not typed:
        return "it gave no code"
    if invitation := invitations.find(work, typed):
        return f"invitation {invitation.code} {'had' if invitation.state == 'expired' else 'was'} {invitation.state}"
    if refusal == "join.invitation":
        return "its code is for a meeting or a table, and is no invitation"
    return "its code had expired" if codes.find(work, typed, "notebook", "address") else "its code is not one of ours"
