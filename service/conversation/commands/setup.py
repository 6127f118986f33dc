"""Making a character, one question a message."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import TypeAdapter

from engine import diary
from engine.cast import Cast
from engine.diary import Step
from engine.events import Fact, Refusal, event
from engine.grammar import SAYING
from service.conversation import dating, heirs, recognise
from service.conversation.commands import account
from service.conversation.turn import Commands, Turn
from service.games import GAMES, Game
from service.places import times
from service.players import consent
from service.store.records import Player
from templates import glossary
from templates.letter import Block
from templates.view import Suggestion
from templates.wording import phrase

always = Commands()

LONGEST_NAME = 40
_MOST_WORDS_IN_A_NAME = 4
_AROUND_A_NAME = re.compile(
    r"^(?:(?:ok(?:ay)?|u+m+|u+h+|h+m+|hi|hey|hello|oh|well|so|just|maybe|how about"
    r"|let['’]?s (?:go with|say|do|use)"
    r"|i['’]?ll (?:go with|be|use)|i['’]?m|i am|it['’]?s|(?:you can )?call (?:me|her|him|them)"
    r"|(?:(?:my|her|his|their|the) )?(?:character['’]?s? )?name(?: is|['’]s))\b[\s,.!:]+)+(?=\S)"
    r"|(?:[\s,.]+(?:i guess|i suppose|i think|is fine|is good|will do|works|please|thanks|then|lol))+[.!]*$|[?!]+$",
    re.IGNORECASE,
)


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
    def keys(self) -> tuple[str, ...]:
        return ("name", *(question.key for question in self.game.rules.questions), "time")

    @property
    def question(self) -> str:
        return next(key for key in self.keys if key not in self.answers)

    def with_answer(self, key: str, answer: str) -> "Setup":
        return replace(self, answers=self.answers | {key: answer})


_SETUP = TypeAdapter(Setup)


def of(player: Player) -> Setup | None:
    return _SETUP.validate_json(player.setup) if player.setup else None


def when(player: Player) -> dict[str, Fact]:
    """Their prompt's time and place, for a phrase."""
    return {"time": times.show(player.minute), "place": times.place(player.zone)}


def begin(turn: Turn, setup: Setup) -> None:
    turn.player.setup = _SETUP.dump_json(setup).decode()
    ask(turn, setup)


def question_blocks(player: Player, setup: Setup, brief: bool) -> list[Block]:
    key = setup.question
    if key in ("name", "time"):
        return [Block("text", phrase(f"making.{key}", brief, **when(player)))]
    return setup.game.view.question(key, brief)


def ask(turn: Turn, setup: Setup) -> None:
    number = len(setup.answers) + 1
    turn.subject = phrase("making.subject", number=number, question=setup.question, title=setup.game.view.title)
    if number == 2:
        turn.say("making.named", name=setup.answers["name"], left=len(setup.keys) - 1)
    turn.blocks += question_blocks(turn.player, setup, turn.brief)


def suggestions(player: Player, setup: Setup) -> list[Suggestion]:
    key = setup.question
    if key == "name":
        return [Suggestion("AUTO", phrase("making.any_name"))]
    go, back = (Suggestion(word.upper(), glossary.names(glossary.SHARED)[word].does) for word in ("go", "back"))
    if key == "time":
        return [Suggestion("OK", phrase("making.take_time", **when(player))), back]
    menus = [block for block in question_blocks(player, setup, brief=False) if block.kind == "choices"]
    on_the_menu = [Suggestion(row[0], row[1]) for menu in menus for row in menu.rows]
    return [go, *on_the_menu, Suggestion("AUTO", phrase("making.auto")), back]


def is_a_move(setup: Setup, line: str) -> bool:
    """Whether a line steers the set-up, and so is no question or command, whatever else it could be."""
    if any(recognise.means_in_setup(word, line) for word in ("go", "back", "auto")):
        return True
    return setup.question != "name" and recognise.is_agreement(line)


def answer(turn: Turn, setup: Setup, text: str, *, as_it_is: bool = False, holds_hand: bool = False) -> bool:
    """Take an answer, and ask the next question. True once there are no more, and the first hand is dealt."""
    line = " ".join(text.partition("\n")[0].split())
    try:
        if not text:
            raise Refusal("making.unanswered")
        if recognise.means_in_setup("back", line):
            setup = _back(setup)
        elif recognise.means_in_setup("go", line):
            _finish(turn, _by_chance(turn, setup), holds_hand, is_time_offered=True)
            return True
        elif setup.question == "time":
            _set_time(turn, line)
            _finish(turn, setup, holds_hand)
            return True
        else:
            setup = setup.with_answer(setup.question, _read(turn, setup, line, text, as_it_is))
    except Refusal as refusal:
        turn.declined = True
        turn.say(refusal.event.kind, **refusal.event.facts)
    begin(turn, setup)
    return False


def _back(setup: Setup) -> Setup:
    answered = [key for key in setup.keys if key in setup.answers]
    if not answered:
        raise Refusal("making.no_way_back")
    return replace(setup, answers={key: setup.answers[key] for key in answered[:-1]})


def _by_chance(turn: Turn, setup: Setup) -> Setup:
    if setup.question == "name":
        raise Refusal("making.name_first")
    for question in setup.game.rules.questions:
        if question.key not in setup.answers:
            if not question.pick:
                raise Refusal("making.needs_answer")
            setup = setup.with_answer(question.key, question.pick(turn.work.chance))
    return setup


def _read(turn: Turn, setup: Setup, line: str, text: str, as_it_is: bool) -> str:
    chance = turn.work.chance
    question = next((one for one in setup.game.rules.questions if one.key == setup.question), None)
    is_auto = recognise.means_in_setup("auto", line) and not as_it_is
    if not question:
        return chance.shuffled(phrase("making.names").split("|"))[0] if is_auto else _name(turn, line, as_it_is)
    if is_auto and question.pick:
        picked = question.pick(chance)
        turn.say("making.picked_marks" if question.key == "marks" else "making.picked", answer=picked)
        return picked
    if recognise.is_agreement(line) and not as_it_is:
        if not any(one.send == "OK" for one in suggestions(turn.player, setup)):
            raise Refusal("making.go_or_answer")
        text = "OK"
    return question.read(text)


def _name(turn: Turn, line: str, as_it_is: bool) -> str:
    name = line if as_it_is else _AROUND_A_NAME.sub("", line[: 4 * LONGEST_NAME]).strip('"“” ') or line
    if len(name) > LONGEST_NAME:
        raise Refusal("making.name_length", most=LONGEST_NAME)
    if not as_it_is and (len(name.split()) > _MOST_WORDS_IN_A_NAME or recognise.is_agreement(name)):
        turn.player.offer_to_keep(line)
        raise Refusal("making.not_a_name")
    return name.removesuffix(".") if name.count(".") == 1 and len(name) > 1 else name


def _set_time(turn: Turn, line: str) -> None:
    if not (recognise.is_agreement(line) or recognise.means_in_setup("auto", line)):
        account.change_time(turn.player, line[5:] if line.lower().startswith("time ") else line.rstrip("?"))


def open_diary(turn: Turn, game: Game, name: str, character: object, cast: Cast = ()) -> Step[Any]:
    """End the set-up with a new diary. Gives the step that dealt its first page, which has not been sent."""
    work = turn.work
    player = turn.player
    turn.today = dating.first_date(turn)
    step = diary.begin(game.rules, name, character, cast, turn.today, work.chance)
    waiting = [notebook for notebook in work.notebooks(player) if notebook.inherited and not notebook.heir_id]
    step = heirs.bequeath(work, game, step, waiting)
    player.notebook = notebook = work.add_notebook(player, game, step.diary)
    notebook.changed_pages[1] = step.diary.page
    notebook.book_owed = step.diary.ended
    for earlier in waiting:
        earlier.heir_id = notebook.id

    player.diary_id = notebook.id
    player.setup = None
    player.acked_at = None
    consent.begin_diary(work, player)
    return step


def _finish(turn: Turn, setup: Setup, holds_hand: bool, *, is_time_offered: bool = False) -> None:
    player = turn.player
    name = setup.answers["name"]
    step = open_diary(turn, setup.game, name, setup.game.rules.create(setup.answers), setup.cast)
    if holds_hand:
        return
    ready = event("making.ready", name=name, offered=is_time_offered, **when(player))
    if turn.brief:
        turn.tell([ready])
    turn.deal(step if turn.brief else replace(step, events=(ready, *step.events)))


@always.on("name", SAYING)
def rename(turn: Turn, typed: str) -> None:
    name = _name(turn, " ".join(typed.split()), as_it_is=True)
    if making := of(turn.player):
        if "name" in making.answers and len(making.answers) > 1:
            turn.say("making.renamed", name=name)
        begin(turn, making.with_answer("name", name))
    else:
        turn.notebook.update(replace(turn.notebook.diary, name=name))
        turn.say("making.renamed", name=name)
