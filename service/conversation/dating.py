"""Which page a message is for, and whether its writer has seen the hand that it could play.

A mail or a form names its page. Anything else answers the last page that was really sent, or after a rest is today's.
"""

from dataclasses import replace
from datetime import date

from engine import diary
from engine.diary import Page
from engine.events import Refusal
from service.channels.local import WEB
from service.conversation.turn import Turn
from service.players import consent, prompt_times
from service.store import notes, pages, sightings
from service.store.records import Notebook

_LATE = 60
"""Seconds after which a message is placed by what had been sent when it was written, and by nothing seen since."""


def place(turn: Turn, text: str) -> None:
    """Settle `turn.answers`, and bring the diary up to date with what its player has seen and any rest."""
    player = turn.player
    notebook = player.notebook
    if not notebook or player.setup:
        return
    consent.note_rest(player, written_at(turn))
    answered = None if turn.heard.is_new else turn.heard.answers
    if answered and answered.lost_at:
        _place_lost(turn, player.today(answered.lost_at))
    elif turn.answers:
        if turn.answers[0] == notebook.id:
            note_seen(notebook, turn.answers[1])
        if turn.contact.medium is WEB and turn.answers == notebook.open_place:
            # The form is for today, though after a rest it shows an older page.
            turn.answers = None
    else:
        _place_unnamed(turn, text)


def written_at(turn: Turn) -> float:
    return min(turn.heard.received_at or turn.work.now, turn.work.now)


def written_on(turn: Turn) -> date:
    return turn.player.today(written_at(turn))


def note_seen(notebook: Notebook, number: int) -> None:
    """The player has been shown this page, with its hand."""
    number = min(number, notebook.diary.page.number)
    if number > notebook.diary.seen:
        notebook.update(replace(notebook.diary, seen=number))


def _is_rested(notebook: Notebook) -> bool:
    """Whether no prompt has been dealt since a rest."""
    return notebook.diary.rested_after == notebook.diary.page.number


def _place_unnamed(turn: Turn, text: str) -> None:
    notebook = turn.notebook
    medium = turn.contact.medium
    newest = notebook.diary.page
    at = written_at(turn)
    is_late = turn.work.now - at > _LATE
    if newest.parts:
        note_seen(notebook, newest.number)
    number = 0 if is_late else notebook.diary.seen
    dealt = newest.number
    if number < newest.number:
        work = turn.work
        letters = sightings.as_of(work, notebook.id, at) if is_late else sightings.unseen_as_of(work, notebook, at)
        number = max(number, _last_shown(turn, text, letters))
        dealt = letters[0].page if letters and is_late else dealt
        note_seen(notebook, number)
    if medium is WEB:
        return
    if medium.has_reply_tokens:
        # A mail that replies to nothing is about the day on which it was written, whatever became of that prompt.
        number = dealt
    if number <= notebook.diary.rested_after:
        if is_late:
            _place_by_its_date(turn)
        return
    page = pages.get(turn.work, notebook, number) or newest
    if day := _lost_prompt(turn, page, at):
        _place_lost(turn, day)
    elif page is not newest:
        turn.answers = notebook.id, number


def _place_by_its_date(turn: Turn) -> None:
    """For a message that has waited, and follows no prompt that we know of. A restore may have lost that prompt."""
    notebook = turn.notebook
    day = written_on(turn)
    if _is_replayed(turn):
        prompted_on = max(notebook.diary.began, prompt_times.prompt_date(turn.player, written_at(turn)))
        _place_lost(turn, day if notebook.diary.rested_after else prompted_on)
    elif day < notebook.diary.page.date:
        turn.answers = notebook.id, page_on(turn, day).number


def _is_replayed(turn: Turn) -> bool:
    """Whether it was written between a backup and its restoring."""
    restored = notes.dated(turn.work, notes.RESTORED)
    return bool(restored and float(restored.value) < written_at(turn) < restored.noted_at)


def first_date(turn: Turn) -> date:
    """The date of a diary that this message begins. One that a restore lost begins when it did before."""
    return written_on(turn) if _is_replayed(turn) else turn.player.today(turn.work.now)


def _last_shown(turn: Turn, text: str, letters: list[sightings.Sighting]) -> int:
    """A page that has gone only to their other address counts, unless it is still coming to this one."""
    page = turn.notebook.diary.page
    for number in dict.fromkeys(letter.page for letter in letters):
        about = [letter for letter in letters if letter.page == number]
        here = [letter for letter in about if letter.to == turn.contact.at]
        went = any(letter.went for letter in about)
        if any(letter.went for letter in here) or (went and not any(letter.is_coming for letter in here)):
            return number
        is_possible = went or any(letter.may_have_gone for letter in about)
        if is_possible and number == page.number and not page.carried and _names_its_cards(turn.notebook, text):
            return number
    return 0


def _names_its_cards(notebook: Notebook, text: str) -> bool:
    """Whether a message plays the open hand by name, which shows that it was seen. `1 2` would fit any hand."""
    page = notebook.diary.page
    read = notebook.game.rules.read
    play = read(text, page).play
    return bool(play) and play == read(text, replace(page, cards=page.cards[1:] + page.cards[:1])).play


def _lost_prompt(turn: Turn, last_sent: Page, at: float) -> date | None:
    """The date of a later prompt than this, if one fell between a backup and its restoring."""
    player = turn.player
    if prompt_times.prompt_date(player, at) <= last_sent.date or turn.notebook.diary.ended:
        return None
    if not (restored := notes.dated(turn.work, notes.RESTORED)):
        return None
    day = prompt_times.prompt_date(player, min(at, restored.noted_at))
    was_lost = prompt_times.moment_for(player, day) > float(restored.value)
    return day if was_lost and day > last_sent.date else None


def _place_lost(turn: Turn, day: date) -> None:
    """Nobody knows what cards that prompt offered. The hand that we hold must be sent afresh before it is played."""
    notebook = turn.notebook
    before = notebook.diary.page
    page = page_on(turn, day)
    if notebook.diary.page.number > before.number:
        pages.keep(notebook, replace(notebook.diary.page, carried=0))
    turn.answers = notebook.id, page.number
    turn.answers_lost = True


def _turn_to(turn: Turn, day: date) -> None:
    notebook = turn.notebook
    turned = diary.turn_to(notebook.game.rules, notebook.diary, day)
    if _is_rested(notebook):
        turned = replace(turned, rested_after=turned.page.number)
    pages.turn(turn.work, notebook, turned)


def page_on(turn: Turn, day: date) -> Page:
    """The page for words about a date. If the diary has no place for that date, the newest."""
    turn.for_date = day
    notebook = turn.notebook
    newest = notebook.diary.page
    if day > newest.date:
        _turn_to(turn, day if newest.played else max(day, turn.today))
    return pages.on_date(turn.work, notebook, day) or notebook.diary.page


def locate(turn: Turn) -> tuple[Notebook, Page]:
    """The page that a message is for."""
    if turn.answers:
        notebook = turn.work.notebook(turn.player, turn.answers[0])
        if notebook and (page := pages.get(turn.work, notebook, turn.answers[1])):
            return notebook, page
    return turn.notebook, turn.notebook.diary.page


def locate_for_writing(turn: Turn) -> tuple[Notebook, Page]:
    """The same, but that after a rest a page is begun for today. Says so if the words cannot have their date."""
    if not turn.answers and _is_rested(turn.notebook):
        _turn_to(turn, written_on(turn))
    notebook, page = locate(turn)
    wanted = turn.for_date
    turn.for_date = None
    if not wanted and (asked_on := _asked_before(turn, notebook, page)):
        own = pages.on_date(turn.work, notebook, asked_on)
        if not own:
            wanted = asked_on
        elif own.number == 0:
            # Any other number stands for a letter of its own, and the date differs only by a change of time zone.
            page = own
            turn.answers = notebook.id, own.number
    if wanted and wanted != page.date:
        today = turn.today.isoformat()
        turn.say("page.no_such_date", wanted=wanted.isoformat(), date=page.date.isoformat(), today=today)
    return notebook, page


def _asked_before(turn: Turn, notebook: Notebook, page: Page) -> date | None:
    """The date of the letter that is answered, if its page has a later one. The first release moved pages' dates."""
    letter = turn.heard.answers
    if turn.heard.is_new or not (turn.answers and letter and letter.written_at):
        return None
    day = turn.player.today(letter.written_at)
    return day if notebook.diary.began <= day < page.date else None


def require_hand(turn: Turn) -> None:
    """Before any move on the open hand: the message must be for it, and from someone who has seen it."""
    book = turn.notebook.diary
    if turn.answers_lost:
        raise Refusal("page.lost")
    if turn.player.table_id and not book.page.cards and not turn.heard.answers:
        # At a table the dice outlast the page.
        return
    is_unseen = bool(book.page.cards) and not book.page.played and not book.hand_is_seen
    if turn.is_late:
        raise Refusal("page.closed_and_next_unseen" if is_unseen else "page.closed")
    if book.page.handless:
        raise Refusal("page.no_hand")
    if is_unseen:
        raise Refusal("page.unseen")
    bring_hand_to_today(turn)


def bring_hand_to_today(turn: Turn) -> None:
    """A hand that has waited through a rest is played on today's sheet, and its cost runs from today."""
    if _is_rested(turn.notebook) and not turn.notebook.diary.page.played:
        _turn_to(turn, written_on(turn))
