"""A new link in place of one that has expired."""

from functools import partial

from flask import Response

from service.outbox import caps, compose, enqueue
from service.players import links
from service.store import counters, receipts
from service.store.outbox import LetterKind
from service.store.work import Work
from service.web import forms
from service.web.session import Visit, context, holder, notice, see_notice
from templates.letter import Block, Letter
from templates.wording import phrase

RENEWALS_A_DAY = 3
OUTCOMES = ("renewed", "unreachable", "capped", "renewed_enough")


def send_another(key: str) -> Response:
    outcome = context().write(partial(_once, key, f"renewal {forms.identity(key)}"))
    return see_notice(outcome) if outcome else notice("gone", 403)


def _once(key: str, form: str, work: Work) -> str | None:
    if not (visit := holder(work, key, *links.KINDS)):
        return None
    if earlier := receipts.get(work, visit.player, form):
        return earlier
    outcome = _send(visit)
    if outcome == "renewed":
        receipts.add(work, visit.player, form, outcome)
    return outcome


def _send(visit: Visit) -> str:
    """Whoever holds the old link may not be the player, so the new one goes only to the player's own address."""
    work = visit.work
    player = visit.player
    if not player.reachable:
        return "unreachable"
    if not (with_room := [contact for contact in player.reachable if caps.has_room(work, contact)]):
        return "capped"
    if counters.count(work, "renewals", str(player.id)) > RENEWALS_A_DAY:
        return "renewed_enough"
    to = compose.reader(with_room)
    blocks = compose.link(phrase(f"web.link.{visit.code.kind}"), links.renewed(work, player, visit.code))
    if visit.is_owner:
        blocks += (Block("text", phrase("link.warning", to.brief, days=links.DIARY_DAYS)),)
    subject = phrase("mail.subject", title=enqueue.title(player), about=phrase("web.link.subject"))
    enqueue.send(work, to, Letter(subject, blocks), LetterKind.NOTICE)
    return "renewed"
