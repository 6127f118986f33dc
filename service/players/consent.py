"""Whether and when a player is written to: stopping, resting, proving an address, and the due time that follows.

Texts, mail, the web, the schedule and the operator all come here. Nothing else sets these fields.
"""

import logging
from dataclasses import replace
from datetime import date, timedelta

from service.players import links, prompt_times
from service.store import aliases, codes, outbox, roster
from service.store.records import Contact, Pause, Player
from service.store.work import Work

log = logging.getLogger(__name__)

SAID_STOP = "asked"
"""`Contact.stopped` when its owner chose that. Any other value is the provider's reason."""
IMPORTED = "imported, and has not written yet"
"""`Contact.stopped` for an address that the operator named. Its first message ends that."""
UNANSWERED_BEFORE_PAUSE = 7
REFUSALS_THAT_STOP = 3
"""Suspect refusals of one address since it last wrote to us."""


def reschedule(work: Work, player: Player) -> None:
    player.due_at = prompt_times.next_due(player, work.now)
    player.problem = None


def keep_scheduled(work: Work, player: Player) -> None:
    """Put a player back on the schedule if they are off it, without disturbing a prompt that is owed."""
    if player.due_at is None:
        reschedule(work, player)


# Addresses.


def add_address(work: Work, player: Player, contact: Contact) -> None:
    contact.confirmed = not contact.medium.needs_proof
    work.add_contact(player, contact)


def confirm(work: Work, player: Player, contact: Contact) -> list[Contact]:
    """An address has proved itself. It takes the place of any other on its channel, and those are returned."""
    contact.confirmed = True
    replaced = [old for old in player.contacts if old.channel == contact.channel and old is not contact]
    for old in replaced:
        remove_address(work, player, old)
        if old.confirmed:
            roster.keep_former(work, old)
    if replaced:
        # The old one may be in other hands, with all that it was sent.
        close_ways_in(work, player)
    keep_scheduled(work, player)
    return replaced


def take_in(work: Work, player: Player, contact: Contact, *, resting: bool) -> None:
    """An imported player. They have not asked to hear from this service, so nothing is sent until they write."""
    contact.stopped = IMPORTED
    work.add_contact(player, contact)
    player.digested_on = player.today(work.now)
    if player.notebook and player.notebook.diary.page.date == player.digested_on:
        player.prompted_on = player.digested_on
    if resting:
        pause(work, player)


def remove_address(work: Work, player: Player, contact: Contact) -> None:
    outbox.drop_waiting(work, contact.at)
    work.remove_contact(player, contact)


def close_ways_in(work: Work, player: Player) -> None:
    """End every link and alias, every code for a second address, and any connection that one of those has begun."""
    codes.revoke(work, player, *links.KINDS, "address")
    aliases.forget(work, player)
    for pending in [contact for contact in player.contacts if not contact.confirmed]:
        remove_address(work, player, pending)


def stop(work: Work, player: Player, contact: Contact, why: str = SAID_STOP) -> None:
    """Send nothing more to an address, not even what is waiting."""
    contact.stopped = why
    work.wakes.add("ledger")
    log.info("player %d gets nothing more by %s: %s", player.id, contact.channel, why)
    outbox.drop_waiting(work, contact.at)
    if not player.reachable:
        reschedule(work, player)


def start(work: Work, player: Player, contact: Contact) -> None:
    """Undo a stop. A rest that was asked for goes on."""
    note_rest(player, work.now)
    contact.stopped = None
    work.wakes.add("ledger")
    keep_scheduled(work, player)


def refused_by_provider(work: Work, player: Player, contact: Contact, why: str, *, for_certain: bool) -> None:
    if contact.stopped:
        return
    contact.failures += 1
    if for_certain or contact.failures >= REFUSALS_THAT_STOP:
        stop(work, player, contact, why)


def heard_from(work: Work, player: Player, contact: Contact) -> None:
    """The player has written, so they are not silent, and an address that seemed dead is not."""
    player.unanswered = 0
    contact.failures = 0
    if contact.stopped != SAID_STOP:
        contact.stopped = None
    if player.paused == Pause.SILENCE:
        player.paused = None
    keep_scheduled(work, player)


# Rests.


def pause(work: Work, player: Player, prompts: int | None = None) -> None:
    """Skip this many prompts, or all of them until `resume`."""
    player.paused = Pause.ASKED
    player.resume_on = None
    if prompts:
        player.resume_on = prompt_times.next_date(player, work.now) + timedelta(days=prompts)
    reschedule(work, player)
    log.info("player %d is paused, as was asked", player.id)


def resume(work: Work, player: Player) -> None:
    """An address that has been stopped stays stopped: only its owner can undo that."""
    if player.paused:
        note_rest(player, work.now)
        _end_rest(player)
        player.unanswered = 0
        reschedule(work, player)
    keep_scheduled(work, player)


def note_rest(player: Player, now: float) -> None:
    """If a pause or a stop has cost them a prompt, what they write next is no answer to the one before it."""
    notebook = player.notebook
    if not notebook or (player.prompted_at and not player.paused):
        return
    page = notebook.diary.page
    if prompt_times.prompt_date(player, now) > page.date:
        notebook.update(replace(notebook.diary, rested_after=page.number))


def _end_rest(player: Player) -> None:
    player.paused = None
    player.resume_on = None


# The operator's block, which nothing that the player sends can lift.


def block(work: Work, player: Player) -> None:
    player.blocked_at = work.now
    note_rest(player, work.now)
    reschedule(work, player)
    log.info("player %d is blocked", player.id)


def unblock(work: Work, player: Player) -> None:
    note_rest(player, work.now)
    player.blocked_at = None
    player.unanswered = 0
    reschedule(work, player)


# The schedule.


def begin_day(player: Player, today: date) -> None:
    """A player's time has come, so any rest has run out."""
    _end_rest(player)
    player.prompted_on = today


def forget_the_future(work: Work, player: Player) -> None:
    """A clock that was days fast has used up dates that are still to come."""
    today = player.today(work.now)
    if player.prompted_on and player.prompted_on > today + prompt_times.DAY:
        player.prompted_on = today
        player.digested_on = player.digested_on and min(player.digested_on, today)
    reschedule(work, player)


def count_prompt(player: Player) -> None:
    player.unanswered += 1


def discount_prompt(player: Player) -> None:
    """The last prompt never reached them, so it was not left unanswered."""
    player.unanswered = max(0, player.unanswered - 1)


def pause_if_silent(player: Player) -> bool:
    if player.unanswered < UNANSWERED_BEFORE_PAUSE:
        return False
    player.paused = Pause.SILENCE
    log.info("player %d is paused: %d prompts went unanswered", player.id, player.unanswered)
    return True


def begin_diary(work: Work, player: Player) -> None:
    """A diary's first hand counts as that date's prompt."""
    today = player.today(work.now)
    begin_day(player, today)
    player.unanswered = 1
    if not prompt_times.digest_span(player, today):
        player.digested_on = today
    reschedule(work, player)
