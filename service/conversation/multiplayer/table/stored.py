"""A table as a transaction holds it: loaded, moved, saved and told to its members."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from pydantic import TypeAdapter

from engine.diary import Diary
from engine.events import Event, Refusal
from engine.insomnia.character import Character
from engine.insomnia.table import Sitting, Table
from service.conversation.turn import Turn
from service.games import INSOMNIA
from service.outbox import buttons, enqueue
from service.players import consent, safety
from service.store import codes, counters, gatherings
from service.store.counters import DAY
from service.store.gatherings import Gathering
from service.store.outbox import LetterKind
from service.store.records import Contact, Player
from service.store.work import Work
from templates import gsm
from templates.insomnia import table as words
from templates.letter import Block, Letter
from templates.wording import phrase

KIND = "table"


@dataclass
class TableState:
    table: Table
    recent: list[tuple[float, Event]] = field(default_factory=list)
    """Headlines for the daily prompts, each with its time."""

    def since_yesterday(self, now: float) -> list[tuple[float, Event]]:
        return [(at, told) for at, told in self.recent if at >= now - DAY]


STATE = TypeAdapter(TableState)


def standing(player: Player, table: Table) -> str:
    """What a member's moves are about. It changes when a conflict begins or ends."""
    return f"{KIND} {player.table_id} {table.conflicts} {bool(table.conflict)}"


def state_of(work: Work, player: Player) -> TableState | None:
    """The table alone: a burst of prompts must not load every member for each of them."""
    gathering = gatherings.get(work, player.table_id) if player.table_id else None
    return STATE.validate_json(gathering.state) if gathering else None


class StoredTable:
    def __init__(self, work: Work, gathering: Gathering) -> None:
        self.work = work
        self.gathering = gathering
        self.state = STATE.validate_json(gathering.state)
        self.table = self.state.table
        self.members = {player.id: player for player in work.players(self.table.members)}
        diaries = {who: player.notebook.diary for who, player in self.members.items() if player.notebook}
        self.sitting = Sitting(self.table, diaries, work.chance)
        self._names = dict(self.table.names)
        self._waiting_for = self.table.waiting_for
        self._involved = self._in_conflict()

    @classmethod
    def of(cls, work: Work, player: Player) -> "StoredTable":
        if not player.table_id or not (gathering := gatherings.get(work, player.table_id)):
            raise Refusal("table.none")
        return cls(work, gathering)

    def _in_conflict(self) -> set[int]:
        return {self.table.gm, self.table.conflict.player} if self.table.conflict else set()

    def seat(self, player: Player) -> None:
        gatherings.seat(self.work, self.gathering, player)
        player.table_id = self.gathering.id
        self.members[player.id] = player

    def _name(self, who: int) -> str:
        return self.table.names.get(who) or self._names.get(who) or phrase("table.gm")

    def introduce(self, newcomer: Player) -> None:
        """Each sees the other's name, and the GM their talents, so each can now block or report the other."""
        for member in self.members.values():
            if member is not newcomer:
                shown = " / ".join(self.table.talents[newcomer.id]) if member.id == self.table.gm else ""
                safety.note_heard(self.work, newcomer, member, self._name(member.id))
                safety.note_heard(self.work, member, newcomer, self._name(newcomer.id), shown)

    def apart_from(self, player: Player) -> set[int]:
        """The members who have blocked this one, or whom this one has blocked."""
        return safety.apart_from(self.work, player) & self.members.keys()

    def commit(self, turn: Turn | None = None, unheard_by: Collection[int] = ()) -> None:
        """Save the moves that were made. The one whose turn it is hears in their reply, and the others by notice."""
        self.save()
        spoken = [str(told.facts["line"]) for told in self.sitting.events if told.facts.get("line")]
        for player in self.members.values() if self.sitting.events else ():
            if player.id in unheard_by:
                continue
            if turn and player is turn.player:
                turn.blocks += self._report(player, turn.brief)
                continue
            if turn and spoken:
                safety.note_heard(self.work, player, turn.player, self._name(turn.player.id), *spoken)
            if not player.paused or player.id in self._involved:
                for contact in player.prompted_at:
                    self._notify(player, contact)

    def save(self) -> None:
        work = self.work
        table = self.table
        gathering = self.gathering
        for who, player in self.members.items():
            if player.notebook:
                player.notebook.update(self._with_questions(self.sitting.diaries[who]))
            if who not in table.members:
                player.table_id = None
                gatherings.unseat(work, gathering, player)
                consent.keep_scheduled(work, player)
        if table.closed:
            codes.revoke(work, self.members[table.gm], KIND)
            gatherings.end(work, gathering)
            return
        if table.waiting_for != self._waiting_for:
            gathering.due_at = work.now + DAY if table.conflict else None
        headlines = ((work.now, told) for told in words.headlines(self.sitting.events))
        self.state.recent = [*self.state.since_yesterday(work.now), *headlines]
        gathering.state = STATE.dump_json(self.state).decode()
        gatherings.save(work, gathering)

    def _with_questions(self, diary: Diary[Any]) -> Diary[Any]:
        """Whoever has just rolled, or come to their end, is about to be asked something."""
        character = diary.character
        is_asked = isinstance(character, Character) and (character.last or character.ending)
        return INSOMNIA.view.ask(diary, ()) if is_asked else diary

    def _report(self, player: Player, brief: bool) -> list[Block]:
        who = player.id
        sitting = self.sitting
        diary = player.notebook.diary if player.notebook else sitting.diaries[who]
        return words.report(self.table, who, self._names.get(who, ""), diary, sitting.events, brief)

    def _notify(self, player: Player, contact: Contact) -> None:
        blocks = self._report(player, contact.brief)
        kind = self.sitting.events[-1].kind
        if contact.brief and kind == "table.changed":
            return
        if contact.medium.metered and kind == "table.said":
            blocks = self._within_allowance(contact, blocks)
        if blocks:
            subject = phrase("mail.subject", title=INSOMNIA.view.title, about=phrase("table.subject"))
            moves = buttons.choices(blocks, standing(player, self.table))
            enqueue.send(self.work, contact, Letter(subject, tuple(blocks)), LetterKind.NOTICE, moves=moves)

    def _within_allowance(self, phone: Contact, blocks: list[Block]) -> list[Block]:
        """Other people's talk may use half of a phone's texts for the day, so that its own game always has the rest.

        Every other text that one member can cause waits on a move of somebody else's, a coin, a code or the clock.
        """
        work = self.work
        cost = gsm.segments(enqueue.as_text(blocks))
        left = work.settings.sms_player_cap // 2 - counters.total(work, "table talk", phone.address)
        counters.add(work, "table talk", {phone.address: cost})
        if cost <= left:
            return blocks
        return [Block("text", phrase("table.busy"))] if left >= 0 else []
