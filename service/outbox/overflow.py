"""What becomes of a text that a cap has no room for. It goes another way, waits, or is dropped; its player is told."""

import logging

from service.outbox import enqueue, outcomes
from service.settings import variable
from service.store import audience, counters, outbox
from service.store.counters import DAY
from service.store.outbox import LETTER, Failure, LetterKind, OutboxEntry, OutboxState
from service.store.records import Contact, Player
from service.store.work import Work
from templates.letter import Block, Letter
from templates.wording import phrase

log = logging.getLogger(__name__)

_WHY = {
    Failure.PLAYER_CAP: f"the player has had the day's {variable('sms_player_cap')} segments",
    Failure.DAILY_CAP: f"the day's {variable('sms_daily_cap')} segments are used up",
}
_NOTICES = {Failure.PLAYER_CAP: "trouble.capped", Failure.DAILY_CAP: "trouble.all_capped"}


def divert(work: Work, entry: OutboxEntry, cap: Failure) -> None:
    work.flush()
    player = next(audience.copies(work, [entry.player_id or 0]), None)
    reachable = player.reachable if player and entry.kind is not LetterKind.CAPPED else []
    phone = next((contact for contact in reachable if contact.at == entry.to), None)
    other = next((contact for contact in reachable if phone and not contact.medium.metered), None)
    if other and not (player and _went_to_both(entry, player, other)):
        _move(work, entry, other)
    elif entry.kind.keeps:
        log.warning("%s %d for player %s waits a day: %s", entry.kind, entry.id, entry.player_id, _WHY[cap])
        outbox.hold_over(work, entry, (counters.today(work) + 1) * DAY, cap, _WHY[cap])
    else:
        outcomes.give_up(work, entry, cap, _WHY[cap], OutboxState.DROPPED)
    # Nobody misses an announcement.
    if phone and entry.kind is not LetterKind.ANNOUNCEMENT and not _has_been_told(work, phone):
        said = phrase(_NOTICES[cap], True, other=other.channel if other else "", book=entry.kind is LetterKind.BOOK)
        enqueue.send(work, phone, Letter("", (Block("text", said),)), LetterKind.CAPPED)


def _went_to_both(entry: OutboxEntry, player: Player, other: Contact) -> bool:
    return entry.kind in (LetterKind.PROMPT, LetterKind.NOTICE) and other in player.prompted_at


def _move(work: Work, entry: OutboxEntry, to: Contact) -> None:
    log.info("%s %d for player %s goes by %s, for a cap", entry.kind, entry.id, entry.player_id, to.channel)
    blocks = (*LETTER.validate_json(entry.letter).blocks, Block("note", phrase("trouble.in_place_of_text")))
    enqueue.readdress(work, entry, to, Letter(enqueue.title(None), blocks))


def _has_been_told(work: Work, phone: Contact) -> bool:
    """Once is enough until texts have reached them again, and never twice in a day."""
    notice = outbox.latest_of_kind(work, phone.at, LetterKind.CAPPED)
    if not notice:
        return False
    if notice.written_at // DAY == counters.today(work):
        return True
    return notice.state not in (OutboxState.DROPPED, OutboxState.FAILED) and not outbox.went_after(work, notice)
