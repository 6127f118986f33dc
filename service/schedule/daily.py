"""What the clock does: each player's day, and the gatherings whose time is up."""

import logging
import time
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import partial

from engine import diary
from engine.events import Event, event
from service import errors
from service.conversation import dating, held_mail
from service.conversation.multiplayer.registry import GATHERING_KINDS
from service.errors import Unavailable
from service.outbox import compose, enqueue, prompts
from service.players import consent, prompt_times
from service.store import counters, gatherings, pages, roster, sightings
from service.store.context import Context
from service.store.outbox import LetterKind
from service.store.records import Contact, Notebook, Player
from service.store.work import Work
from templates.letter import Block, Letter
from templates.wording import phrase

log = logging.getLogger(__name__)

BATCH = 100
"""The most players in one transaction."""
_SMALLEST_BATCH = 25
_BATCH_SECONDS = 0.1
"""Replies wait behind a batch, and so does the sending of its letters."""
_PUT_OFF = 900


def run_some(context: Context, most: int = BATCH) -> int:
    """Do one batch of whatever is due, and return its size."""
    return _batch(context, _GATHERINGS, most) or _batch(context, _PLAYERS, most)


def batches(context: Context, run: Callable[[Context, int], int] = run_some) -> Generator[int, None, None]:
    """Do all that is due, and give each batch's size. Digests take longer, so each is sized by the one before."""
    most = _SMALLEST_BATCH
    while True:
        began = time.perf_counter()
        if not (size := run(context, most)):
            return
        would_fit = int(size * _BATCH_SECONDS / (time.perf_counter() - began))
        most = min(max(would_fit, _SMALLEST_BATCH), BATCH)
        yield size


def next_due(work: Work) -> float | None:
    return min(filter(None, (roster.earliest_due(work), gatherings.earliest_due(work))), default=None)


@dataclass(frozen=True)
class _Duty:
    """One kind of row that falls due."""

    name: str
    due: Callable[[Work, int], Sequence[int]]
    run: Callable[[Sequence[int], Work], None]
    put_off: Callable[[Work, int, float, str], None]


def _batch(context: Context, duty: _Duty, most: int) -> int:
    """If the batch fails, its rows are tried singly, and one that fails alone is put off so that the rest go on."""
    ids: list[int] = []

    def together(work: Work) -> None:
        ids[:] = duty.due(work, most)
        duty.run(ids, work)

    def put_off(row_id: int, problem: str, work: Work) -> None:
        duty.put_off(work, row_id, work.now + _PUT_OFF, problem)

    if problem := _failure(context, together):
        log.warning("a batch of %s failed, so they are tried one by one: %s", duty.name, problem)
        for row_id in ids:
            if problem := _failure(context, partial(duty.run, [row_id])):
                log.error("%s row %d is put off for %d minutes: %s", duty.name, row_id, _PUT_OFF // 60, problem)
                context.write(partial(put_off, row_id, problem))
    return len(ids)


def _failure(context: Context, job: Callable[[Work], None]) -> str | None:
    try:
        context.write(job)
    except Unavailable:
        raise
    except Exception as error:
        return errors.describe(error)
    return None


def _call_on(ids: Sequence[int], work: Work) -> None:
    work.by_clock = True
    for gathering in filter(None, (gatherings.get(work, gathering_id) for gathering_id in ids)):
        if gathering.due_at is not None and gathering.due_at <= work.now:
            GATHERING_KINDS[gathering.kind].when_due(work, gathering)


def _wake_players(ids: Sequence[int], work: Work) -> None:
    work.by_clock = True
    players = [player for player in work.players(ids) if player.due_at is not None and player.due_at <= work.now]
    _note_sent(work, [player.notebook for player in players if player.notebook])
    for player in players:
        late = prompt_times.too_late_to_text(player, work.now)
        contacts = [contact for contact in player.prompted_at if not (contact.brief and late)]
        if player.notebook and contacts and prompt_times.is_due(player, work.now):
            _day(work, player, player.notebook, contacts)
        else:
            log.info("player %d gets no prompt now: its hour or its date has passed", player.id)
        consent.reschedule(work, player)


def _note_sent(work: Work, notebooks: Sequence[Notebook]) -> None:
    """Learn whether the last prompts went, of those that nobody has answered."""
    unsure = {notebook.id: notebook for notebook in notebooks if notebook.diary.seen < notebook.diary.page.number}
    for diary_id, number in sightings.newest_sent(work, unsure).items():
        dating.note_seen(unsure[diary_id], number)


def _day(work: Work, player: Player, notebook: Notebook, contacts: Sequence[Contact]) -> None:
    """Yesterday's loose ends, any digest, and last of all today's cards, so that they are what a reply answers."""
    today = player.today(work.now)
    if player.paused:
        consent.note_rest(player, work.now - counters.DAY)
    consent.begin_day(player, today)
    if player.held:
        held_mail.ask(work, player)
    last = notebook.diary.page
    was_sent = notebook.diary.seen >= last.number
    if last.final and last.cards and notebook.book_owed and not was_sent:
        ending = diary.retell_ending(notebook.diary, today)
        pages.turn(work, notebook, ending.diary)
        _send_prompt(work, player, notebook, ending.events, contacts)
        return
    if notebook.diary.ended:
        _send_digest(work, player, today)
        compose.send_book(work, player, notebook)
        return
    if not was_sent:
        consent.discount_prompt(player)
    if consent.pause_if_silent(player):
        _send_digest(work, player, today)
        enqueue.notify(work, player, [event("pause.silence", count=player.unanswered)])
        return

    if player.seeking_until and player.seeking_until <= work.now:
        player.seeking_until = None
        notebook.update(replace(notebook.diary, tidings=(*notebook.diary.tidings, event("meet.nobody_came"))))
    played, dealt = diary.morning(notebook.game.rules, notebook.diary, today, work.chance)
    if played:
        notebook.update(played.diary)
        _tell_of_play(work, player, notebook, played, contacts)
    if dealt:
        pages.turn(work, notebook, dealt.diary)
    _send_digest(work, player, today)
    if dealt:
        consent.count_prompt(player)
        seated = [kind.news for kind in GATHERING_KINDS.values() if kind.news and player.table_id]
        news = (*dealt.events, *(told for news_for in seated for told in news_for(work, player)))
        _send_prompt(work, player, notebook, news, contacts)


def _send_prompt(
    work: Work, player: Player, notebook: Notebook, news: Sequence[Event], contacts: Sequence[Contact]
) -> None:
    """One that cannot go before the next is due, or by text before the evening's cut-off, does not go."""
    today = player.today(work.now)
    tomorrow = prompt_times.moment_for(player, today + prompt_times.DAY)
    for contact in contacts:
        prompt = prompts.prompt(notebook, news, contact.brief)
        expires_at = prompt_times.cut_off_for(player, today) if contact.brief else tomorrow
        enqueue.send(work, contact, prompt, LetterKind.PROMPT, notebook.open_place, expires_at=expires_at)


def _tell_of_play(
    work: Work, player: Player, notebook: Notebook, played: diary.Step[object], contacts: Sequence[Contact]
) -> None:
    heading = notebook.game.view.heading(notebook.diary.page)
    subject = phrase("mail.subject", title=enqueue.title(player), about=phrase("played_for_you", True, heading=heading))
    for contact in contacts if played.events else ():
        # A receipt's small print offers changes, which the deal that follows has already ruled out.
        told = [block for block in enqueue.words(player, played.events, contact.brief) if block.kind != "note"]
        blocks = (Block("text", phrase("played_for_you", contact.brief, heading=heading)), *told)
        enqueue.send(work, contact, Letter(subject.rstrip("."), blocks), LetterKind.NOTICE, notebook.open_place)


def _send_digest(work: Work, player: Player, today: date) -> None:
    if span := prompt_times.digest_span(player, today):
        prompt_times.mark_digested(player, span[1])
        reader = compose.reader(player.reachable)
        if letter := compose.week_digest(work, player, *span, reader.medium):
            enqueue.send(work, reader, letter, LetterKind.DIGEST)


def _put_off_gathering(work: Work, gathering_id: int, until: float, _problem: str) -> None:
    gatherings.put_off(work, gathering_id, until)


_GATHERINGS = _Duty("gatherings", gatherings.due, _call_on, _put_off_gathering)
_PLAYERS = _Duty("players", roster.due, _wake_players, roster.put_off)
