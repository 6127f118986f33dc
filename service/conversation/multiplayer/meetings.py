"""Meetings between two Dark Diaries players. Both diaries change in the one transaction."""

from dataclasses import dataclass, replace

from pydantic import TypeAdapter

from engine.dark_diaries import meeting
from engine.dark_diaries.meeting import Both, Party, Side
from engine.dark_diaries.names import SUIT_NAME
from engine.diary import Page
from engine.events import Refusal, event
from engine.grammar import SAYING
from service.conversation.turn import Commands, GatheringKind, Turn
from service.games import DARK_DIARIES
from service.outbox import enqueue
from service.players import safety
from service.store import codes, gatherings, pages, roster
from service.store.counters import DAY
from service.store.gatherings import Gathering
from service.store.records import Notebook, Player
from service.store.work import Work
from templates.view import Suggestion
from templates.wording import phrase

commands = Commands()

CODE_DAYS = 3
WAITING_DAYS = 3
RECENT_DAYS = 30
"""How far back a meeting looks for a page that was played."""


@dataclass(frozen=True)
class Seat:
    diary_id: int
    side: Side


@dataclass
class MeetingState:
    card: str
    seats: dict[int, Seat]
    """By player."""


_STATE = TypeAdapter(MeetingState)


def _is_live(player: Player) -> bool:
    return player.notebook is not None and player.notebook.game is DARK_DIARIES and not player.notebook.diary.ended


def _notebook(player: Player) -> Notebook:
    if not (player.notebook and _is_live(player)):
        raise Refusal("meet.needs_diary")
    return player.notebook


def _party(work: Work, player: Player) -> Party:
    return Party(_notebook(player).diary, player.today(work.now))


def _apply(turn: Turn, other: Player, steps: Both) -> None:
    turn.apply(steps[0])
    theirs = _notebook(other)
    theirs.update(theirs.game.view.ask(steps[1].diary, ()))
    lines = (str(told.facts["line"]) for told in steps[1].events if told.facts.get("line"))
    safety.note_heard(turn.work, other, turn.player, turn.notebook.diary.name, *lines)
    subject = phrase("meet.subject", name=turn.notebook.diary.name)
    enqueue.notify(turn.work, other, steps[1].events, subject, _suggestions(turn.work, other))


@commands.on("meet", "(?: (anyone))?")
def meet(turn: Turn, anyone: str) -> None:
    work = turn.work
    player = turn.player
    meeting.require_free(_party(work, player))
    if not anyone:
        turn.say("meet.code", code=codes.issue(work, "meeting", player, CODE_DAYS * DAY), days=CODE_DAYS)
    elif other := _first_waiting(work, player):
        _begin(turn, other)
    else:
        player.seeking_until = work.now + WAITING_DAYS * DAY
        turn.say("meet.waiting", days=WAITING_DAYS)


def _first_waiting(work: Work, player: Player) -> Player | None:
    for player_id in roster.seeking(work):
        other = work.player(player_id)
        is_waiting = other and other is not player and other.seeking_until and other.status == "active"
        if other and is_waiting and _is_free(work, other) and not safety.are_apart(work, player, other):
            return other
    return None


def _is_free(work: Work, player: Player) -> bool:
    try:
        meeting.require_free(_party(work, player))
    except Refusal:
        return False
    return True


def _join(turn: Turn, code: codes.Code) -> None:
    other = turn.work.player(code.player_id or 0)
    if other is turn.player:
        raise Refusal("meet.yourself")
    if not other:
        raise Refusal("join.bad_code")
    safety.require_not_apart(turn.work, turn.player, [other])
    meeting.require_free(_party(turn.work, turn.player))
    _notebook(other)
    if not _is_free(turn.work, other):
        raise Refusal("meet.they_are_busy")
    codes.spend(turn.work, code)
    _begin(turn, other)


def _begin(turn: Turn, other: Player) -> None:
    work = turn.work
    pair = (turn.player, other)
    recent = _last_play(work, turn.notebook), _last_play(work, _notebook(other))
    card, sides, steps = meeting.meet(_party(work, turn.player), _party(work, other), recent, work.chance)
    state = MeetingState(card, {p.id: Seat(_notebook(p).id, side) for p, side in zip(pair, sides, strict=True)})
    gatherings.start(work, "meeting", _STATE.dump_json(state).decode(), work.now + DAY, *pair)
    turn.player.seeking_until = other.seeking_until = None
    safety.note_heard(work, turn.player, other, _notebook(other).diary.name)
    _apply(turn, other, steps)


def _last_play(work: Work, notebook: Notebook) -> Page | None:
    number = notebook.diary.page.number
    recent = pages.between(work, notebook, number - RECENT_DAYS, number)
    return next((page for page in reversed(recent) if page.parts), None)


class _Open:
    """A meeting of the last 24 hours, from the side of the player whose turn it is."""

    def __init__(self, turn: Turn, gathering: Gathering) -> None:
        self._turn = turn
        self._gathering = gathering
        self.state = _STATE.validate_json(gathering.state)
        self.my_id = turn.player.id
        (self.their_id,) = self.state.seats.keys() - {self.my_id}

    def side(self, player_id: int) -> Side:
        return self.state.seats[player_id].side

    def set_side(self, player_id: int, side: Side) -> None:
        self.state.seats[player_id] = replace(self.state.seats[player_id], side=side)
        self._gathering.state = _STATE.dump_json(self.state).decode()
        gatherings.save(self._turn.work, self._gathering)

    def _other(self) -> Player:
        other = self._turn.work.player(self.their_id)
        if not other or any(p.diary_id != self.state.seats[p.id].diary_id for p in (other, self._turn.player)):
            raise Refusal("meet.needs_diary")
        return other

    def parties(self) -> tuple[Party, Party]:
        return _party(self._turn.work, self._turn.player), _party(self._turn.work, self._other())

    def apply(self, steps: Both) -> None:
        _apply(self._turn, self._other(), steps)


def _recent(work: Work, player: Player) -> list[Gathering]:
    """Newest first. There are two when one was late yesterday and another early today."""
    return [one for one in gatherings.of(work, player) if one.kind == "meeting" and (one.due_at or 0) > work.now]


def _open(turn: Turn) -> list[_Open]:
    return [_Open(turn, one) for one in _recent(turn.work, turn.player)]


def _latest(turn: Turn) -> _Open:
    if not (found := _open(turn)):
        raise Refusal("meet.none")
    return found[0]


def _take_offer(turn: Turn) -> tuple[_Open, meeting.Offer] | None:
    """An offer is answered once, even if it turns out that it no longer holds."""
    for met in _open(turn):
        if offer := (side := met.side(met.my_id)).offer:
            met.set_side(met.my_id, replace(side, offer=None))
            return met, offer
    return None


@commands.on("accept")
def accept(turn: Turn) -> None:
    if not (taken := _take_offer(turn)):
        raise Refusal("offer.none")
    met, offer = taken
    me, other = met.parties()
    try:
        met.apply(meeting.accept(offer, me, other))
    except Refusal as stale:
        met.apply((me.told(stale.event), other.told(event("offer.lapsed", name=me.name))))


@commands.on("refuse")
def refuse(turn: Turn) -> None:
    if taken := _take_offer(turn):
        taken[0].apply(meeting.refuse(*taken[0].parties()))
    elif turn.player.seeking_until:
        turn.player.seeking_until = None
        turn.say("meet.not_waiting")
    else:
        raise Refusal("offer.none")


@commands.on("give", f" ({SUIT_NAME})")
def give(turn: Turn, bonus: str) -> None:
    met = _latest(turn)
    met.apply(meeting.give(bonus, *met.parties()))


@commands.on("trade", f" ({SUIT_NAME}) for ({SUIT_NAME})")
def trade(turn: Turn, mine: str, theirs: str) -> None:
    met = _latest(turn)
    me, other = met.parties()
    offer, steps = meeting.propose(mine, theirs, me, other)
    if (side := met.side(met.their_id)).offer:
        raise Refusal("trade.busy", name=other.name)
    met.set_side(met.their_id, replace(side, offer=offer))
    met.apply(steps)


@commands.on("share", SAYING)
def share(turn: Turn, line: str) -> None:
    met = _latest(turn)
    side, steps = meeting.share(met.state.card, met.side(met.my_id), line, *met.parties())
    met.set_side(met.my_id, side)
    met.apply(steps)


def _suggestions(work: Work, player: Player) -> list[Suggestion]:
    if not _is_live(player):
        return []
    recent = _recent(work, player)
    sides = [_STATE.validate_json(one.state).seats[player.id].side for one in recent]
    about = str([(one.id, side.offer) for one, side in zip(recent, sides, strict=True)])
    is_asked = any(side.offer for side in sides)
    fitting = (
        ("ACCEPT", "accept", is_asked),
        ("REFUSE", "refuse", is_asked),
        ("REFUSE", "stop_waiting", player.seeking_until and not is_asked),
        ("SHARE:", "share", sides and sides[0].lines < meeting.LINES_A_MEETING),
    )
    return [Suggestion(send, phrase(f"meet.suggest.{key}"), about=about) for send, key, fits in fitting if fits]


def _lapse(work: Work, gathering: Gathering) -> None:
    """The 24 hours are up."""
    seats = _STATE.validate_json(gathering.state).seats
    pair = [(p, p.notebook) for p in work.players(list(seats)) if p.notebook and p.diary_id == seats[p.id].diary_id]
    if len(pair) == len(seats) and any(seat.side.offer for seat in seats.values()):
        for (_, notebook), (_, theirs) in (pair, pair[::-1]):
            lapsed = event("offer.lapsed", name=theirs.diary.name)
            notebook.update(replace(notebook.diary, tidings=(*notebook.diary.tidings, lapsed)))
    gatherings.end(work, gathering)


def _leave(work: Work, gathering: Gathering, player: Player) -> None:
    gatherings.end(work, gathering)


KIND_OF_GATHERING = GatheringKind(DARK_DIARIES.key, commands, _join, _lapse, _leave, suggestions=_suggestions)
