"""What a player's message does: commands, an answer in set-up, or story."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from engine.chat import without_hemming
from engine.events import Refusal
from engine.grammar import Command, Reading, Vocabulary
from engine.introducing import PREPOSITION
from service.conversation import (
    acting,
    amid_filler,
    answering,
    awaiting,
    cast_offers,
    cast_requests,
    complaints,
    dating,
    edits,
    recognise,
    setting_up,
    story,
    tapping,
)
from service.conversation.commands import helping, setup, timing
from service.conversation.commands.registry import ALWAYS
from service.conversation.corrections import asked, changing
from service.conversation.reading import Parts, take_apart
from service.conversation.remarks.classifier import CHAT
from service.conversation.remarks.scene import Mood, Scene
from service.conversation.turn import Turn
from service.photos import CleanPhoto
from service.players import consent
from service.store.inbox import InboxState
from service.store.records import Player

_LONGEST_BARE_REQUEST = 12
"""In words. A longer one may have story in it."""
_KEEP_AND_MORE = re.compile(
    r"KEEP(?: th(?:e|at) (?:\w+ ){0,3}(?:part|bit)(?:, (?:that|it)['’]?s(?: \w+){1,4})?)?[.!\n]\s*+(?=\w)"
)
_DESCRIBED = re.compile(rf"PERSON: (?:(?!(?:{PREPOSITION}),)\w+, my |my \w+ \w+$)")


@dataclass(frozen=True, slots=True)
class Result:
    """What to record on the message's inbox row."""

    state: InboxState
    player: Player | None = None
    text: str | None = None


def is_command(player: Player, text: str) -> bool:
    return bool(acting.grammar_for(player)[0].commands(text))


def _take_apart(turn: Turn, text: str) -> Parts:
    player = turn.player
    rulebook = helping.game_of(player).key
    asked = player.notebook.diary.memory.asking.questions if player.notebook and not player.setup else {}
    scene = Scene(rulebook, partial(_play_in, player), _mood(turn), tuple(asked.values()))
    vocabulary = acting.grammar_for(player)[0]
    read = partial(take_apart, vocabulary, scene)
    if reply := cast_requests.reply(turn, text) or cast_offers.reply(turn, text, read):
        return reply
    text = cast_requests.with_its_colon(turn, text)
    has_words_to_keep = player.keepable and not (player.setup or changing.is_offered(player.keepable))
    if has_words_to_keep and (keeping := _KEEP_AND_MORE.match(text)):
        return replace(read(text[keeping.end() :]), keeps=True)
    if not player.setup and (commands := amid_filler.commands(vocabulary, text)):
        return Parts(before=commands, keepable="" if commands[0].word == "keep" else text)
    return read(text)


def _mood(turn: Turn) -> Mood:
    player = turn.player
    if player.table_id or (player.notebook and player.notebook.diary.ended):
        return Mood.PLAYING_A_PART
    if awaiting.has_asked(turn):
        return Mood.ANSWERING
    if awaiting.is_talking(turn) or awaiting.just_added(turn):
        return Mood.TALKING
    page = player.notebook.diary.page if player.notebook else None
    return Mood.DONE if page and page.played and page.written else Mood.WRITING


def _play_in(player: Player, words: str) -> Reading:
    notebook = None if player.setup else player.notebook
    return story.read(notebook, notebook.diary.page, words) if notebook else Reading(words)


def respond(turn: Turn, text: str, photos: Sequence[CleanPhoto] = (), reading: Reading | None = None) -> Result:
    """Take the turn of a player who is known to have written this. A form gives its own `reading` of the text."""
    player = turn.player
    text = text if reading or turn.heard.edits else awaiting.in_full(turn, asked.in_full(turn, text))
    parts = Parts() if reading else _take_apart(turn, text)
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
            acting.overhear(turn, text)
        return finish(turn, text)
    if tapping.is_stale(turn):
        turn.say("button.stale")
        if making:
            setup.ask(turn, making)
    elif making and not turn.answers:
        setting_up.hear(turn, making, text, parts)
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


def _act(turn: Turn, parts: Parts, photos: Sequence[CleanPhoto]) -> None:
    vocabulary, commands = acting.grammar_for(turn.player)
    if parts.keeps:
        acting.obey(turn, commands, [Command("keep")])
    if line := _invited(turn, vocabulary, parts.story):
        parts = replace(parts, story="", after=[*vocabulary.commands(line), *parts.after], keepable=parts.story)
    parts = cast_requests.leaving_out(turn, asked.sparing_the_character(turn, parts))
    typed = parts.story or (parts.keepable if parts.enquiries and " " in parts.keepable else "")
    if word := vocabulary.misspelt(typed):
        turn.player.offer_to_keep(typed)
        turn.say("help.did_you_mean", word=word)
        turn.say("help.not_filed")
        parts = Parts()
    else:
        _offer_to_keep(turn.player, parts)
    acting.obey(turn, commands, parts.before)
    after = [*parts.after, *(timing.with_nearest_hour(turn.player, one) for one in parts.requests)]
    turn.has_business = bool(after or parts.offer or any(one.kind != CHAT for one in parts.enquiries))
    if (parts.story or photos) and not turn.erased:
        has_auto = any(command.word == "auto" for command in after)
        was_open = has_auto and _is_open(turn)
        acting.write(turn, parts.story, photos, play_follows=was_open)
        # AUTO under a story is its play, unless the story made one.
        if was_open and not _is_open(turn):
            after = [command for command in after if command.word != "auto"]
    acting.obey(turn, commands, after)
    if turn.erased:
        return
    awaiting.hold_on(turn)
    if parts.enquiries:
        turn.place = turn.place or turn.answers
        answering.answer(turn, parts.enquiries, after_story=bool(parts.story or after), left_out=parts.left_out)
    elif parts.story or parts.may_be_story or len(parts.left_out.split()) > _LONGEST_BARE_REQUEST:
        turn.say_left_out(parts.left_out)
    if parts.offer and not awaiting.is_asking(turn):
        cast_offers.make(turn, parts.offer)


def _offer_to_keep(player: Player, parts: Parts) -> None:
    """What was on offer lapses with more story or another remark, but not with mere thanks."""
    is_mere_thanks = player.keepable and recognise.is_courtesy(parts.keepable)
    if (parts.keepable and not is_mere_thanks) or (player.keepable and _play_in(player, parts.story).story):
        player.offer_to_keep(parts.keepable)


def _is_open(turn: Turn) -> bool:
    return bool(turn.player.notebook and not turn.notebook.diary.page.played)


def _invited(turn: Turn, vocabulary: Vocabulary, text: str) -> str | None:
    """`person marco the cook` is that command without its colon. With less to go on, we must have suggested it."""
    if not turn.player.notebook or "\n" in text or not (line := vocabulary.without_colon(without_hemming(text))):
        return None
    diary = turn.notebook.diary
    if line.startswith("DREAD"):
        named = cast_requests.with_its_colon(turn, without_hemming(text))
        return line if named.startswith("DREAD: ") else None
    return line if _DESCRIBED.match(line) or diary.memory.invited_on == diary.page.number else None


@ALWAYS.on("keep", "(?: (?:it|that))?")
def keep(turn: Turn) -> None:
    """Take as story, or as the answer, words that were taken for something else. After a correction, take it back."""
    if not (words := turn.player.keepable):
        raise Refusal("help.nothing_to_keep")
    turn.player.offer_to_keep(None)
    if changing.is_offered(words):
        request = changing.take_back(turn, words)
        turn.player.offer_to_keep(request)
        turn.say_left_out(request)
    elif making := setup.of(turn.player):
        setting_up.take_answer(turn, making, words, as_it_is=True)
    else:
        turn.player.acked_at = None
        story.write(turn, words, (), Reading(words))
        acting.overhear(turn, words)


def finish(turn: Turn, text: str) -> Result:
    if turn.erased:
        return Result(InboxState.ERASED)
    awaiting.ask_one_thing(turn)
    if any(block.kind == "spark" for block in turn.blocks):
        # Whatever answers our question is not just more story.
        turn.player.acked_at = None
        awaiting.an_answer(turn)
    elif turn.has_business:
        awaiting.more_talk(turn)
    tapping.offer(turn)
    turn.send()
    consent.keep_scheduled(turn.work, turn.player)
    return Result(InboxState.REFUSED, turn.player, text) if turn.refused else Result(InboxState.DONE, turn.player)
