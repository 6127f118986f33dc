"""What the clock does: each player's day, and the gatherings whose time is up."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from functools import partial

from sqlalchemy import Table, bindparam, func, select, update

from engine import diary
from engine.events import event
from service import due, faults, held, letters, post
from service.channels.base import Unavailable
from service.commands.company import COMPANIES
from service.core import Core
from service.store import gatherings, tables
from service.store.records import Contact, Notebook, Player
from service.store.work import Work
from templates.letter import Block, Letter
from templates.wording import phrase

log = logging.getLogger(__name__)

BATCH = 100
"""Players in one transaction: few enough that a reply never waits long behind a burst."""
SILENT_PROMPTS = 7
_PUT_OFF = 900


def run_some(core: Core) -> int:
    """Do one batch of whatever is due, and return its size."""
    return _batch(core, tables.gatherings, _call_on) or _batch(core, tables.players, _wake_players)


def next_due(work: Work) -> float | None:
    times = (work.connection.scalar(select(func.min(t.c.due_at))) for t in (tables.players, tables.gatherings))
    return min(filter(None, times), default=None)


def _batch(core: Core, table: Table, job: Callable[[Sequence[int], Work], None]) -> int:
    """If the batch fails, its rows are tried singly, and one that fails alone is put off so that the rest go on."""
    owed = select(table.c.id).where(table.c.due_at.is_not(None), table.c.due_at <= bindparam("now"))
    owed = owed.order_by(table.c.due_at, table.c.id).limit(BATCH).with_for_update(skip_locked=True)
    ids: list[int] = []

    def together(work: Work) -> None:
        ids[:] = work.connection.scalars(owed, {"now": work.now})
        job(ids, work)

    def put_off(row_id: int, problem: str, work: Work) -> None:
        values = {"due_at": work.now + _PUT_OFF} | ({"problem": problem} if "problem" in table.c else {})
        work.connection.execute(update(table).where(table.c.id == row_id).values(values))

    if _failure(core, together):
        for row_id in ids:
            if problem := _failure(core, partial(job, [row_id])):
                log.error("%s row %d is put off for %d minutes: %s", table.name, row_id, _PUT_OFF // 60, problem)
                core.write(partial(put_off, row_id, problem))
    return len(ids)


def _failure(core: Core, job: Callable[[Work], None]) -> str | None:
    try:
        core.write(job)
    except Unavailable:
        raise
    except Exception as error:
        return faults.describe(error)
    return None


def _call_on(ids: Sequence[int], work: Work) -> None:
    for gathering in filter(None, (gatherings.get(work, gathering_id) for gathering_id in ids)):
        if gathering.due_at is not None and gathering.due_at <= work.now:
            COMPANIES[gathering.kind].when_due(work, gathering)


def _wake_players(ids: Sequence[int], work: Work) -> None:
    for player in work.players(ids):
        if player.due_at is None or player.due_at > work.now:
            continue
        late = due.too_late_to_text(player, work.now)
        contacts = [contact for contact in player.prompted_at if not (contact.brief and late)]
        if player.notebook and contacts and due.is_due(player, work.now):
            _day(work, player, player.notebook, contacts)
        else:
            log.info("player %d gets no prompt now: its hour or its date has passed", player.id)
        player.problem = None
        due.reschedule(player, work.now)


def _day(work: Work, player: Player, notebook: Notebook, contacts: Sequence[Contact]) -> None:
    """Yesterday's loose ends, any digest, and last of all today's cards, so that they are what a reply answers."""
    today = player.prompted_on = player.today(work.now)
    player.paused = player.resume_on = None
    if player.held:
        held.ask(work, player)
    if notebook.diary.ended:
        _send_digest(work, player, today)
        letters.send_book(work, player, notebook)
        return
    if player.unanswered >= SILENT_PROMPTS:
        _send_digest(work, player, today)
        player.paused = "silence"
        log.info("player %d is paused: %d prompts went unanswered", player.id, player.unanswered)
        post.notify(work, player, [event("pause.silence", count=player.unanswered)])
        return

    if player.seeking_until and player.seeking_until <= work.now:
        player.seeking_until = None
        notebook.update(replace(notebook.diary, tidings=(*notebook.diary.tidings, event("meet.nobody_came"))))
    played, dealt = diary.morning(notebook.game.rules, notebook.diary, today, work.chance)
    if played:
        notebook.update(played.diary)
        _tell_of_play(work, player, notebook, played, contacts)
    if dealt:
        notebook.update(dealt.diary)
    _send_digest(work, player, today)
    if dealt:
        player.unanswered += 1
        tomorrow = due.moment(today + due.DAY, player.minute, player.zone)
        seated = [company.news for company in COMPANIES.values() if company.news and player.table_id]
        news = (*dealt.events, *(told for news_for in seated for told in news_for(work, player)))
        for contact in contacts:
            prompt = letters.prompt(notebook, news, contact.brief)
            post.send(work, contact, prompt, "prompt", post.open_place(notebook), expires_at=tomorrow)


def _tell_of_play(
    work: Work, player: Player, notebook: Notebook, played: diary.Step[object], contacts: Sequence[Contact]
) -> None:
    heading = notebook.game.view.heading(notebook.diary.page)
    subject = phrase("mail.subject", title=post.title(player), about=phrase("played_for_you", True, heading=heading))
    for contact in contacts if played.events else ():
        # A receipt's small print offers changes, which the deal that follows has already ruled out.
        told = [block for block in post.words(player, played.events, contact.brief) if block.kind != "note"]
        blocks = (Block("text", phrase("played_for_you", contact.brief, heading=heading)), *told)
        post.send(work, contact, Letter(subject.rstrip("."), blocks), "notice", post.open_place(notebook))


def _send_digest(work: Work, player: Player, today: date) -> None:
    if span := due.digest_span(player, today):
        player.digested_on = today
        reader = letters.reader(player.reachable)
        if letter := letters.digest(work, player, *span, reader.brief):
            post.send(work, reader, letter, "digest")
