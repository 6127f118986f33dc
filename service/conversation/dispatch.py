"""What a player's message does: commands, an answer in set-up, or story."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from engine.chat import without_hemming
from engine.diary import Step
from engine.events import Refusal
from engine.grammar import Command, Reading, Vocabulary
from service.conversation import (
    answering,
    answers,
    awaiting,
    complaints,
    dating,
    edits,
    naming,
    recognise,
    story,
    tapping,
)
from service.conversation.commands import account, helping, safety, setup
from service.conversation.commands.registry import ALWAYS, SHARED
from service.conversation.multiplayer.registry import GATHERING_KINDS
from service.conversation.reading import MOST_COMMANDS, Parts, take_apart
from service.conversation.remarks import enquiry
from service.conversation.remarks.sorting import Mood
from service.conversation.turn import Commands, Turn
from service.conversation.wrapping import unwrapped
from service.games import GAMES
from service.photos import CleanPhoto
from service.players import consent
from service.store.inbox import InboxState
from service.store.records import Player


@dataclass(frozen=True, slots=True)
class Result:
    """What to record on the message's inbox row."""

    state: InboxState
    player: Player | None = None
    text: str | None = None


@cache
def grammar_of(rulebook: str | None, seated: bool) -> tuple[Vocabulary, Commands]:
    for_anyone = Commands(ALWAYS, *(kind.for_anyone for kind in GATHERING_KINDS.values()))
    if not rulebook:
        return Vocabulary(for_anyone.verbs), for_anyone
    theirs = [c.commands for c in GATHERING_KINDS.values() if c.rulebook == rulebook or (seated and c.news)]
    commands = Commands(for_anyone, SHARED, *theirs)
    return Vocabulary([*commands.verbs, *GAMES[rulebook].rules.verbs]), commands


def _grammar(player: Player) -> tuple[Vocabulary, Commands]:
    return grammar_of(player.notebook.rulebook if player.notebook and not player.setup else None, bool(player.table_id))


def is_command(player: Player, text: str) -> bool:
    return bool(_grammar(player)[0].commands(text))


def _take_apart(player: Player, text: str) -> Parts:
    rulebook = helping.game_of(player).key
    return take_apart(_grammar(player)[0], rulebook, text, partial(_play_in, player), _mood(player))


def _mood(player: Player) -> Mood:
    if player.table_id or (player.notebook and player.notebook.diary.ended):
        return Mood.PLAYING_A_PART
    return Mood.TALKING if player.keepable else Mood.WRITING


def _play_in(player: Player, words: str) -> Reading:
    notebook = None if player.setup else player.notebook
    return story.read(notebook, notebook.diary.page, words) if notebook else Reading(words)


def respond(turn: Turn, text: str, photos: Sequence[CleanPhoto] = (), reading: Reading | None = None) -> Result:
    """Take the turn of a player who is known to have written this. A form gives its own `reading` of the text."""
    player = turn.player
    text = text if reading or turn.heard.edits else awaiting.in_full(turn, text)
    parts = Parts() if reading else _take_apart(player, text)
    if turn.heard.edits:
        edits.take(turn, text, parts)
        return finish(turn, text)
    if parts.is_noise:
        player.confirming = turn.confirming
        return Result(InboxState.IGNORED, player)
    parts = parts if reading else complaints.reread(turn, text, parts)
    dating.place(turn, text)
    consent.heard_from(turn.work, player, turn.contact)
    making = setup.of(player)
    if reading:
        story.write(turn, text, photos, reading)
        if text and not turn.refused:
            _overhear(turn, text)
        return finish(turn, text)
    if tapping.is_stale(turn):
        turn.say("button.stale")
        if making:
            setup.ask(turn, making)
    elif making and not turn.answers:
        _set_up(turn, making, text, parts)
        if photos and turn.player.setup:
            turn.say("making.no_page_for_photos", count=len(photos))
        elif photos and not turn.erased:
            story.write(turn, "", photos)
    elif text or photos:
        _act(turn, parts, photos)
    elif not turn.heard.files:
        turn.say("page.empty_message")
    if others := len(turn.heard.files) - len(photos):
        turn.say("page.not_photos", count=others)
    return finish(turn, text)


def _set_up(turn: Turn, making: setup.Setup, text: str, parts: Parts) -> None:
    inside = unwrapped(text) if not recognise.means_in_setup("go", text.partition("\n")[2]) else text
    if "name" in making.answers and (renaming := answers.renaming(making.rulebook, inside)):
        name, inside = renaming
        making = making.with_answer("name", name)
        turn.say("making.renamed", name=name)
        setup.keep(turn, making)
        if not setup.can_take(turn, making, inside):
            setup.ask(turn, making)
            return
    line = inside.partition("\n")[0]
    rest, asked = answers.without_questions(making.rulebook, inside, wants_a_time=making.question == "time")
    if setup.is_a_move(turn.player, making, line):
        _take_answer(turn, making, inside)
    elif parts.before and not parts.story:
        _obey(turn, _grammar(turn.player)[1], parts.before)
    elif asked and setup.can_take(turn, making, rest):
        setup.reassure(turn, making, asked)
        _take_answer(turn, making, rest)
    elif asked and not any(map(recognise.is_asking, asked)) and setup.can_take(turn, making, inside):
        _take_answer(turn, making, inside)
    elif asked or enquiry.stock(making.rulebook, inside):
        turn.player.offer_to_keep(inside)
        setup.explain(turn, making, asked or [inside])
    elif line.isupper() and grammar_of(making.rulebook, False)[0].commands(line):
        turn.say("join.finish_first")
        setup.ask(turn, making)
    elif (
        turn.player.notebook
        and making.question == "name"
        and len(line) > answers.LONGEST_NAME
        and not naming.name_in(line)
    ):
        story.write(turn, text, ())
        setup.ask(turn, making)
    else:
        _take_answer(turn, making, inside)


def _take_answer(turn: Turn, making: setup.Setup, text: str, *, as_it_is: bool = False) -> None:
    turn.player.offer_to_keep(None)
    rest = text.partition("\n")[2].strip()
    is_time_below = making.question == "time" and not answers.gives_a_time(text.partition("\n")[0])
    # Whoever is about to be seated plays no hand of their own, unless the seat is refused.
    seats = any(kind.news and kind.rulebook == making.rulebook for kind in GATHERING_KINDS.values())
    holds_hand = bool(making.then) and seats
    if setup.answer(turn, making, text, as_it_is=as_it_is, holds_hand=holds_hand):
        if making.then:
            _obey(turn, ALWAYS, [Command("join", (making.then,))])
        if holds_hand and not turn.player.table_id:
            turn.deal(Step(turn.notebook.diary))
        if making.story:
            story.write(turn, making.story, (), Reading(making.story))
        # A few words under a mail's answer are a signature.
        if rest and (not turn.contact.medium.has_reply_tokens or (answers.is_story(rest) and not is_time_below)):
            _write(turn, rest, ())
    elif recognise.means_in_setup("go", rest) and (further := setup.of(turn.player)) and further != making:
        turn.blocks = []
        _take_answer(turn, further, rest)
    elif making.question != "time":
        setup.hold_story(turn, making, text if turn.declined else rest)


def _act(turn: Turn, parts: Parts, photos: Sequence[CleanPhoto]) -> None:
    vocabulary, commands = _grammar(turn.player)
    if line := _invited(turn, vocabulary, parts.story):
        parts = replace(parts, story="", after=[*vocabulary.commands(line), *parts.after], keepable=parts.story)
    if word := vocabulary.misspelt(parts.story):
        turn.player.offer_to_keep(parts.story)
        turn.say("help.did_you_mean", word=word)
        turn.say("help.not_filed")
        parts = Parts()
    elif parts.keepable or (turn.player.keepable and _play_in(turn.player, parts.story).story):
        turn.player.offer_to_keep(parts.keepable)
    _obey(turn, commands, parts.before)
    after = [*parts.after, *(account.with_nearest_hour(turn.player, one) for one in parts.requests)]
    if (parts.story or photos) and not turn.erased:
        has_auto = any(command.word == "auto" for command in after)
        was_open = has_auto and _is_open(turn)
        _write(turn, parts.story, photos, play_follows=was_open)
        # AUTO under a story is its play, unless the story made one.
        if was_open and not _is_open(turn):
            after = [command for command in after if command.word != "auto"]
    _obey(turn, commands, after)
    if turn.erased:
        return
    awaiting.hold_on(turn)
    if parts.enquiries:
        turn.place = turn.place or turn.answers
        answering.answer(turn, parts.enquiries, after_story=bool(parts.story or after), left_out=parts.keepable)
    elif parts.keepable and parts.story:
        answering.say_left_out(turn, parts.keepable)


def _is_open(turn: Turn) -> bool:
    return bool(turn.player.notebook and not turn.notebook.diary.page.played)


def _invited(turn: Turn, vocabulary: Vocabulary, text: str) -> str | None:
    """`person marco the cook` is that command without its colon, if we have just suggested it."""
    if not turn.player.notebook or "\n" in text or not (line := vocabulary.without_colon(without_hemming(text))):
        return None
    diary = turn.notebook.diary
    if line.startswith("DREAD"):
        return line if diary.page.mood and not diary.dread and line.split()[1].lower() in ("the", "my") else None
    return line if diary.memory.invited_on == diary.page.number else None


def _write(turn: Turn, text: str, photos: Sequence[CleanPhoto], *, play_follows: bool = False) -> None:
    vocabulary, commands = _grammar(turn.player)
    if not turn.player.notebook:
        turn.player.offer_to_keep(text)
        turn.say("help.no_page")
        return
    notebook = turn.notebook
    head, _, last = text.rpartition("\n")
    before = vocabulary.commands(head)[:MOST_COMMANDS]
    if before and all(command.on_page for command in before):
        # UNDO or BONUS on one line, and just the play on the next.
        reading = notebook.game.rules.read(last, notebook.diary.page)
        if reading.play and not reading.story:
            _obey(turn, commands, before)
            text = last
    if word := vocabulary.near_miss(text):
        turn.say("page.near_miss", word=word)
    elif line := vocabulary.without_colon(text):
        turn.say("page.no_colon", line=line)
        awaiting.offer(turn, line)
    story.write(turn, text, photos, play_follows=play_follows)
    if not turn.refused:
        # These lines are on the page already, whatever becomes of them as commands.
        _obey(turn, commands, [replace(command, line="") for command in vocabulary.within(text)[:MOST_COMMANDS]])
        _overhear(turn, text)


def _overhear(turn: Turn, text: str) -> None:
    if complaints.withholds(turn, text):
        return
    for kind in GATHERING_KINDS.values():
        if turn.player.table_id and kind.overhear:
            kind.overhear(turn, text)


@ALWAYS.on("keep", "(?: (?:it|that))?")
def keep(turn: Turn) -> None:
    """Take as story, or as the answer, words that were taken for something else."""
    if not (words := turn.player.keepable):
        raise Refusal("help.nothing_to_keep")
    turn.player.offer_to_keep(None)
    if making := setup.of(turn.player):
        _take_answer(turn, making, words, as_it_is=True)
    else:
        turn.player.acked_at = None
        story.write(turn, words, (), Reading(words))
        _overhear(turn, words)


def _obey(turn: Turn, commands: Commands, found: Sequence[Command]) -> None:
    for command in found:
        if turn.erased:
            return
        try:
            with turn.all_or_nothing():
                _run(turn, commands, command)
        except Refusal as refusal:
            turn.tell([refusal.event])
            account.await_the_rest(turn, refusal)
            if _is_story_after_all(command, refusal):
                story.write(turn, command.line, (), Reading(command.line))


def _run(turn: Turn, commands: Commands, command: Command) -> None:
    safety.require_allowed(turn, command.word)
    if command.on_page:
        dating.require_hand(turn)
    if handler := commands.handlers.get(command.word):
        handler(turn, *command.args)
    else:
        turn.apply(turn.notebook.game.rules.act(turn.notebook.diary, command, turn.today, turn.work.chance))


def _is_story_after_all(command: Command, refusal: Refusal) -> bool:
    """`Forget: that is all I want` goes on the page when it is refused. So do words that were too many to take."""
    too_many = refusal.event.kind in ("cast.unnamed", "dread.unnamed", "share.too_long")
    return bool(command.line) and (too_many or not command.line.startswith(command.word.upper()))


def finish(turn: Turn, text: str) -> Result:
    if turn.erased:
        return Result(InboxState.ERASED)
    tapping.offer(turn)
    turn.send()
    consent.keep_scheduled(turn.work, turn.player)
    return Result(InboxState.REFUSED, turn.player, text) if turn.refused else Result(InboxState.DONE, turn.player)
