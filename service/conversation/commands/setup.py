"""Making a character, one question a message."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import TypeAdapter

from engine import diary
from engine.cast import Cast
from engine.diary import Question, Step
from engine.events import Refusal, event
from engine.grammar import SAYING
from service.conversation import answers, dating, heirs, naming, phrases, recognise, story
from service.conversation.answers import LONGEST_NAME
from service.conversation.commands import timing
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

_PLAIN_ANSWER = 3
"""In words."""
_WHERE_THEY_ARE = re.compile(r"\bi['’]?m in (?!bed)([a-z]+)\W*$", re.IGNORECASE)
_CAPITALISED = re.compile(r" ([A-Z][a-z]{3,})\b")
"""It may be their town, which matters most where we could not even guess a zone."""
_THEIR_TIME = re.compile(r"\d\w* (?:[ap]m )?([a-z]{3,}) time\b", re.IGNORECASE)


@dataclass(frozen=True)
class Setup:
    rulebook: str
    answers: dict[str, str] = field(default_factory=dict)
    cast: Cast = ()
    then: str | None = None
    """A code to redeem once there is a character."""
    story: str = ""
    """What was written before there was a page. It goes on the first."""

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


def keep(turn: Turn, setup: Setup) -> None:
    turn.player.setup = _SETUP.dump_json(setup).decode()


def begin(turn: Turn, setup: Setup) -> None:
    before = of(turn.player)
    keep(turn, setup)
    if list(setup.answers) == ["name"] and (not before or before.answers.get("name") != setup.answers["name"]):
        turn.say("making.named", name=setup.answers["name"], left=len(setup.keys) - 1)
    ask(turn, setup)


def question_blocks(player: Player, setup: Setup, brief: bool) -> list[Block]:
    key = setup.question
    if key in ("name", "time"):
        return [Block("text", phrase(f"making.{key}", brief, **timing.described(player)))]
    return setup.game.view.question(key, brief)


def ask(turn: Turn, setup: Setup) -> None:
    number = len(setup.answers) + 1
    turn.subject = phrase("making.subject", number=number, question=setup.question, title=setup.game.view.title)
    turn.blocks += question_blocks(turn.player, setup, turn.brief)


def hold_story(turn: Turn, before: Setup, words: str) -> None:
    setup = of(turn.player)
    if not setup or not answers.is_story(words) or turn.player.keepable:
        return
    is_the_answer = " ".join(words.split())[:20] in " ".join(setup.answers.get(before.question, "").split())
    is_the_answer = is_the_answer or (turn.declined and _is_a_try(before, words))
    held = f"{setup.story}\n\n{words}".strip()
    if not is_the_answer and story.has_room(turn, len(held)):
        keep(turn, replace(setup, story=held))
        turn.note("making.story_held")


def _is_a_try(setup: Setup, words: str) -> bool:
    """Whether they name some of a menu's choices, though not just one."""
    try:
        return bool((question := _question(setup)) and question.read(words))
    except Refusal as refusal:
        return bool(refusal.event.facts.get("is_a_try"))


def corrected(turn: Turn, setup: Setup, text: str) -> Setup:
    """With the last menu's answer changed, if the text begins as `no i meant the other one` does."""
    first = next(iter(recognise.sentences(text)), "")
    if len(setup.answers) < 2 or not phrases.somewhere("follow_ups", "corrects").match(phrases.words(first)):
        return setup
    before = _back(setup)
    question = _question(before)
    if not question or (setup.question == "time" and re.search(r"\d", first)) or not _menu(turn, before):
        return setup
    try:
        taken = question.read(first)
    except Refusal:
        return setup
    _confirm(turn, before, question, "", taken)
    return setup.with_answer(question.key, taken)


def suggestions(player: Player, setup: Setup) -> list[Suggestion]:
    key = setup.question
    if key == "name":
        return [Suggestion("AUTO", phrase("making.any_name"))]
    go, back = (Suggestion(word.upper(), glossary.names(glossary.SHARED)[word].does) for word in ("go", "back"))
    if key == "time":
        return [Suggestion("OK", phrase("making.take_time", **timing.described(player))), back]
    on_the_menu = [Suggestion(send, label) for send, label in _choices(player, setup, brief=False).items()]
    return [go, *on_the_menu, Suggestion("AUTO", phrase("making.auto")), back]


def is_a_move(player: Player, setup: Setup, line: str) -> bool:
    """Whether a line steers the set-up, and so is no question or command, whatever else it could be."""
    if any(recognise.means_in_setup(word, line) for word in ("go", "back", "auto")):
        return True
    asked = " ".join(block.text for block in question_blocks(player, setup, brief=True))
    is_offered = line.isupper() and line in re.findall(r"\w+", asked) and line != "HELP"
    return setup.question != "name" and (is_offered or recognise.is_agreement(line))


def can_take(turn: Turn, setup: Setup, text: str) -> bool:
    """Whether words that came with a question are plainly an answer. Free words never are."""
    if setup.question == "time":
        return bool(times.within(text) or times.place_within(text) or answers.says_yes(text))
    question = _question(setup)
    if not text or not question:
        return not question and bool(naming.name_in(text))
    if _offers_ok(turn, setup) and answers.keeps_the_usual(text):
        return True
    try:
        return question.read(text) != " ".join(text.split())
    except Refusal:
        return False


def _question(setup: Setup) -> Question | None:
    return next((one for one in setup.game.rules.questions if one.key == setup.question), None)


def _offers_ok(turn: Turn, setup: Setup) -> bool:
    return any(one.send == "OK" for one in suggestions(turn.player, setup))


def answer(turn: Turn, setup: Setup, text: str, *, as_it_is: bool = False, holds_hand: bool = False) -> bool:
    """Take an answer, and ask the next question. True once there are no more, and the first hand is dealt."""
    line = " ".join(text.partition("\n")[0].split())
    try:
        if not text:
            raise Refusal("making.unanswered")
        if recognise.means_in_setup("back", line):
            setup = _back(setup)
        elif recognise.means_in_setup("go", line):
            _finish(turn, _by_chance(turn, setup), holds_hand, "offered")
            return True
        elif setup.question == "time":
            _set_time(turn, text)
            place = times.place_within(text)
            is_guessed = not (place or answers.says_yes(text))
            is_elsewhere = bool(place) and times.place(turn.player.zone).lower() not in place
            _finish(turn, setup, holds_hand, "offered" if is_guessed else "alike" if is_elsewhere else "")
            return True
        else:
            setup = setup.with_answer(setup.question, _read(turn, setup, line, text, as_it_is))
    except Refusal as refusal:
        turn.declined = True
        turn.say(refusal.event.kind, **refusal.event.facts)
        timing.await_the_rest(turn, refusal)
        if refusal.event.facts.get("options"):
            return False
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
    question = _question(setup)
    is_auto = recognise.means_in_setup("auto", line) and not as_it_is
    if not question:
        return (
            chance.shuffled(phrase("making.names").split("|"))[0]
            if is_auto
            else _name(turn, line if as_it_is else text, as_it_is)
        )
    if is_auto and question.pick:
        picked = question.pick(chance)
        turn.say("making.picked_marks" if question.key == "marks" else "making.picked", answer=picked)
        return picked
    if as_it_is:
        return question.read(text)
    try:
        if recognise.is_agreement(line):
            raise Refusal("making.go_or_answer")
        taken = question.read(answers.without_hedges(text))
    except Refusal:
        if _offers_ok(turn, setup) and answers.keeps_the_usual(text):
            return question.read("OK")
        raise
    _confirm(turn, setup, question, text, taken)
    return taken


def _confirm(turn: Turn, setup: Setup, question: Question, text: str, taken: str) -> None:
    """Whoever answers a menu with `my wife lol` cannot tell which choice that was."""
    for number, label in _menu(turn, setup).items():
        if (number not in text or len(text.split()) > _PLAIN_ANSWER) and question.read(number) == taken:
            turn.say("making.taken", answer=label.partition(",")[0])


def _choices(player: Player, setup: Setup, brief: bool) -> dict[str, str]:
    menus = [block for block in question_blocks(player, setup, brief) if block.kind == "choices"]
    return {row[0]: row[1] for menu in menus for row in menu.rows}


def _menu(turn: Turn, setup: Setup) -> dict[str, str]:
    return {send: label for send, label in _choices(turn.player, setup, brief=True).items() if send.isdecimal()}


def _name(turn: Turn, line: str, as_it_is: bool) -> str:
    if not (name := line if as_it_is else naming.name_in(line)):
        turn.player.offer_to_keep(line.partition("\n")[0])
        raise Refusal("making.not_a_name")
    if len(name) > LONGEST_NAME:
        raise Refusal("making.name_length", most=LONGEST_NAME)
    return name.removesuffix(".") if name.count(".") == 1 and len(name) > 1 else name


def _set_time(turn: Turn, text: str) -> None:
    line = text.partition("\n")[0]
    place = times.place_within(line)
    named = [*_THEIR_TIME.findall(line), *(_CAPITALISED.findall(line) if turn.player.zone == "UTC" else ())]
    is_unknown = any(word.lower() not in phrases.common_words() for word in named)
    if (
        not place
        and (is_unknown or _WHERE_THEY_ARE.search(line))
        and not _has_a_zone(turn, line)
        and (time := times.within(line))
    ):
        raise Refusal("time.where", options=(time,))
    says_more = place or times.within(re.sub(r"\b(?:that|usual) one\b", "", line))
    if says_more or not (answers.says_yes(line) or recognise.means_in_setup("auto", line)):
        is_whole = times.is_whole(line, turn.player.zone)
        timing.change_time(turn.player, line if turn.brief or is_whole else text, turn.work.now)


def _has_a_zone(turn: Turn, line: str) -> bool:
    when = times.read(line, turn.player.zone)
    return bool(when.zone if isinstance(when, times.When) else when.options)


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


def _finish(turn: Turn, setup: Setup, holds_hand: bool, zone: str) -> None:
    """Their `zone` may have been "offered" by us, or be "alike" in its clocks to the place that they named."""
    player = turn.player
    name = setup.answers["name"]
    step = open_diary(turn, setup.game, name, setup.game.rules.create(setup.answers), setup.cast)
    if holds_hand:
        return
    ready = event("making.ready", name=name, zone=zone, **timing.described(player))
    if turn.brief:
        turn.tell([ready])
        turn.blocks += setup.game.view.opening(step.diary)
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
