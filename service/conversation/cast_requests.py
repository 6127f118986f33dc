"""The cast's commands as people really put them: `Dread - the cellar`, or `Please leave her out of it`."""

import re
from collections.abc import Callable
from dataclasses import replace

from engine import cast, recall
from engine.chat import without_hemming
from engine.grammar import Command
from service.conversation import awaiting, phrases, recognise
from service.conversation.corrections.respelling import whole_words
from service.conversation.reading import Parts
from service.conversation.remarks.classifier import CHAT
from service.conversation.remarks.enquiry import Enquiry
from service.conversation.turn import Turn
from service.conversation.wrapping import unwrapped

_BARE_DREAD = re.compile(
    r"(?:^|(?<=[.!?\U0001f300-\U0001faff]) |(?<=,) (?=dread:))(?:also )?"
    r"dread(?:: |(?: ?[-–—=;,])? +(?=the |my |our )(?!.*\b(?:tomorrow|next week|\w+day|morning|commute)\b))"
    r"(?=(?:[^\s.,!?]+ ){0,6}[^\s.,!?]+\.?$)",
    re.IGNORECASE | re.MULTILINE,
)
_ONLY_DREAD = re.compile(r"^dread +(?!\w+ing\b|(?:it|is|to|of|this|that)\b)(?=(?:\w+ ){0,2}\w+\.?$)", re.IGNORECASE)
_WHO_MAY_STAY = re.compile(
    r"\b(?:use|mention|ask about|try) (?:my )?\w+ instead\b|\b(?:my )?\w+(?: is|['’]s) (?:fine|ok|okay|grand)\b",
    re.IGNORECASE,
)
_NOT_PLAIN = re.compile(r"[:?!\"“]")
_ANSWERED_BY_IT = ("leave", "edit", "harm", "question", CHAT)


def reply(turn: Turn, text: str) -> Parts | None:
    """For a message that only turns down our question, or says what they think of someone in the cast."""
    if not (turn.player.notebook and recognise.is_short(text)):
        return None
    words = phrases.bare(unwrapped(text))
    is_about_the_added = awaiting.just_added(turn) and len(recognise.sentences(unwrapped(text))) <= 2
    if is_about_the_added and phrases.whole("follow_ups", "content").fullmatch(words):
        return Parts(enquiries=[Enquiry("agreed")], keepable=text)
    if awaiting.is_declined(turn, text):
        return replace(_declining(turn, Parts()), keepable=text)
    if (
        is_about_the_added
        and _has("anxious", words)
        and not phrases.is_narration(re.sub(r"\b(?:her|him)\b", "", words))
    ):
        return Parts(enquiries=[Enquiry("harm")], keepable=text)
    if turn.player.setup or _NOT_PLAIN.search(text):
        return None
    is_to_us = awaiting.just_added(turn) or awaiting.is_talking(turn)
    if is_to_us and (name := _plainly_left_out(turn, words)):
        return Parts(requests=[Command("forget", (name,))], keepable=text, left_out=text)
    if (is_to_us or awaiting.offered_for_the_cast(turn)) and (name := _plainly_put_in(turn, words)):
        return Parts(requests=[Command("person", (name,))], keepable=text, left_out=text)
    return None


def _plainly_put_in(turn: Turn, words: str) -> str:
    """`Yes, you can use Marisol`, where the story has named her."""
    asked = phrases.each("follow_ups", "put in")[0].fullmatch(words)
    named = cast.partly_named(recall.strangers(turn.notebook.diary), asked["name"]) if asked else ()
    return named[0].name if len(named) == 1 else ""


def after_a_yes(turn: Turn, text: str, take_apart: Callable[[str], Parts]) -> Parts | None:
    """For a message that takes our offer of someone for the cast, and says more: `Yes, he would love that`."""
    if not awaiting.offered_for_the_cast(turn):
        return None
    first, *rest = recognise.sentences(unwrapped(text)) or [""]
    words = phrases.words(first)
    is_only_yes = phrases.whole("follow_ups", "only approval").fullmatch(words)
    is_willing = phrases.somewhere("follow_ups", "approval with a reason").match(words)
    if not (is_only_yes or is_willing) or _has("second thoughts", phrases.words("".join((first, *rest[:1])))):
        return None
    parts = take_apart(text)
    if parts.before or any(command.word == "stop" for command in parts.requests):
        return parts
    below = take_apart("".join(rest))
    return replace(
        below,
        requests=list(dict.fromkeys([awaiting.cast_command(turn), *parts.requests, *below.requests])),
        enquiries=[one for one in parts.enquiries if one.kind != CHAT and not one.is_doubtful],
        keepable=f"{first}{below.keepable}".strip(),
        left_out=f"{'' if is_only_yes else first}{below.left_out}".strip(),
        may_be_story=True,
    )


def _plainly_left_out(turn: Turn, words: str) -> str:
    """`forget josh`, or `I did say so. Keep Bonnie out of it`, where that is one of the cast."""
    asked = (pattern.fullmatch(words) for pattern in phrases.each("follow_ups", "leave out"))
    name = next((found["name"] for found in asked if found), "")
    return name if cast.partly_named(turn.notebook.diary.cast, name) else ""


def after_a_no(turn: Turn, text: str, take_apart: Callable[[str], Parts]) -> Parts | None:
    """For a message that turns down someone for the cast in so many words, and goes on."""
    first, *rest = recognise.sentences(text) or [""]
    is_asked = awaiting.just_added(turn) or awaiting.offered_for_the_cast(turn)
    if not (is_asked and rest and _has("firm no", phrases.words(first)) and awaiting.is_declined(turn, first)):
        return None
    parts = _declining(turn, take_apart("".join(rest)))
    return replace(parts, keepable=f"{first}{parts.keepable}".strip())


def _declining(turn: Turn, parts: Parts) -> Parts:
    offered = awaiting.offered_for_the_cast(turn)
    name = awaiting.just_added(turn) or (offered if offered in turn.notebook.diary.memory.names else "")
    if name:
        return replace(parts, requests=[Command("forget", (name,)), *parts.requests])
    return replace(parts, enquiries=[Enquiry("declined"), *parts.enquiries])


def with_its_colon(turn: Turn, text: str) -> str:
    """While we are asking what haunts them, a line that names it needs no colon, and after their question no `the`."""
    diary = turn.notebook.diary if turn.player.notebook and not turn.player.setup else None
    if not (diary and diary.page.mood and not diary.dread):
        return text
    text = _BARE_DREAD.sub(lambda found: "\nDREAD: " if found[0][0] == " " else "DREAD: ", text)
    if (named := without_hemming(text).lstrip()).startswith("DREAD: "):
        return named
    return _ONLY_DREAD.sub("DREAD: ", text) if awaiting.is_talking(turn) else text


def leaving_out(turn: Turn, parts: Parts) -> Parts:
    """A request to keep someone out of our questions is FORGET:, if it is plain who."""
    is_asked = any(one.kind in ("leave", "edit") and not one.is_doubtful for one in parts.enquiries)
    if not (is_asked and turn.player.notebook and (name := _meant(turn, parts))):
        return parts
    others = [one for one in parts.enquiries if one.kind not in _ANSWERED_BY_IT]
    return replace(parts, enquiries=others, requests=list(dict.fromkeys([*parts.requests, Command("forget", (name,))])))


def _meant(turn: Turn, parts: Parts) -> str:
    """`Leave Carol alone` may be story, so a request must speak of our questions, or follow our word about them."""
    request = _WHO_MAY_STAY.sub("", parts.keepable)
    words = phrases.words(request)
    added = awaiting.just_added(turn) or awaiting.offered_for_the_cast(turn)
    is_an_edit = all(one.kind != "leave" for one in parts.enquiries) and not _has("out of our questions", words)
    if is_an_edit or _has("leave in", words) or not (added or _has("of our questions", words)):
        return ""
    members = [one for one in turn.notebook.diary.cast if not one.lost]
    named = [one.name for one in members if whole_words(one.name).search(request)]
    named = named or [
        one.name for one in recall.strangers(turn.notebook.diary) if whole_words(one.name).search(request)
    ]
    named = named or [one.name for one in members if one.about and whole_words(one.about).search(request)]
    rare = [word for word in words.split() if word not in phrases.common_words()]
    named = named or list({one.name for word in rare for one in cast.partly_named(members, word)})
    if not (named or rare or _has("someone else", words)):
        people = [one.name for one in members if one.kind == "person" and _has("them", words) and not parts.story]
        named = [added] if added else people
    return named[0] if len(named) == 1 else ""


def _has(key: str, words: str) -> bool:
    return bool(phrases.somewhere("follow_ups", key).search(words))
