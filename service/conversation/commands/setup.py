"""Making a character, one question a message."""

import re
from dataclasses import dataclass, field, replace

from pydantic import TypeAdapter

from engine import diary
from engine.cast import Cast
from engine.events import Refusal, event
from service.conversation.commands import account
from service.conversation.turn import Turn
from service.games import GAMES, Game
from service.places import times
from service.players import consent
from service.store.records import Player
from templates.wording import phrase

LONGEST_NAME = 40
_AGREEMENT = re.compile(
    r"(?:(?:ok(?:ay)?|k|auto|y|yes|yep|sure|fine|good|thanks|please|that.?s)\b\W*|👍\W*)+", re.IGNORECASE
)
_INTRODUCTION = re.compile(r"^(?:i['’]?m|i am|my name is|call me) (?=\S)", re.IGNORECASE)


@dataclass(frozen=True)
class Setup:
    rulebook: str
    answers: dict[str, str] = field(default_factory=dict)
    cast: Cast = ()
    then: str | None = None
    """A code to redeem once there is a character."""

    @property
    def game(self) -> Game:
        return GAMES[self.rulebook]

    @property
    def question(self) -> str:
        keys = ("name", *(question.key for question in self.game.rules.questions), "time")
        return next(key for key in keys if key not in self.answers)


_SETUP = TypeAdapter(Setup)


def of(player: Player) -> Setup | None:
    return _SETUP.validate_json(player.setup) if player.setup else None


def begin(turn: Turn, setup: Setup) -> None:
    turn.player.setup = _SETUP.dump_json(setup).decode()
    ask(turn, setup)


def ask(turn: Turn, setup: Setup) -> None:
    player = turn.player
    key = setup.question
    view = setup.game.view
    turn.subject = phrase("join.subject", number=len(setup.answers) + 1, question=key, title=view.title)
    if key in ("name", "time"):
        turn.say(f"ask.{key}", time=times.show(player.minute), place=times.place(player.zone))
    else:
        turn.blocks += view.question(key, turn.brief)


def answer(turn: Turn, setup: Setup, text: str) -> bool:
    """Take an answer, and ask the next question. True once there are no more, and the first hand is dealt."""
    key = setup.question
    try:
        if not text:
            raise Refusal("setup.unanswered")
        if key == "time":
            _set_time(turn, text.partition("\n")[0])
            _finish(turn, setup)
            return True
        setup = replace(setup, answers=setup.answers | {key: _read(turn, setup, text)})
    except Refusal as refusal:
        turn.say(refusal.event.kind, **refusal.event.facts)
    begin(turn, setup)
    return False


def _read(turn: Turn, setup: Setup, text: str) -> str:
    line = " ".join(text.partition("\n")[0].split())
    chance = turn.work.chance
    question = next((q for q in setup.game.rules.questions if q.key == setup.question), None)
    if line.strip(" .!,").lower() == "auto" and (not question or question.pick):
        pick = question.pick if question else None
        picked = pick(chance) if pick else chance.shuffled(phrase("join.names").split("|"))[0]
        turn.say("join.picked", answer=picked, question=setup.question)
        return picked
    if question:
        return question.read(text)
    line = _INTRODUCTION.sub("", line)
    if len(line) > LONGEST_NAME:
        raise Refusal("setup.name_length", most=LONGEST_NAME)
    return line.removesuffix(".") if line.count(".") == 1 and len(line) > 1 else line


def _set_time(turn: Turn, line: str) -> None:
    if not _AGREEMENT.fullmatch(line[:40]):
        account.change_time(turn.player, line[5:] if line.lower().startswith("time ") else line)


def _finish(turn: Turn, setup: Setup) -> None:
    work = turn.work
    player = turn.player
    game = setup.game
    name = setup.answers["name"]
    turn.today = today = player.today(work.now)
    step = diary.begin(game.rules, name, game.rules.create(setup.answers), setup.cast, today, work.chance)
    waiting = [notebook for notebook in work.notebooks(player) if notebook.inherited and not notebook.heir_id]
    player.notebook = notebook = work.add_notebook(player, game, step.diary)
    notebook.changed_pages[1] = step.diary.page
    notebook.book_owed = step.diary.ended
    for earlier in waiting:
        earlier.heir_id = notebook.id

    player.diary_id = notebook.id
    player.setup = None
    player.acked_at = None
    consent.begin_diary(work, player)

    ready = event("join.ready", name=name, time=times.show(player.minute), place=times.place(player.zone))
    if turn.brief:
        turn.tell([ready])
    turn.deal(step if turn.brief else replace(step, events=(ready, *step.events)))
