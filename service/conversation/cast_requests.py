"""The cast's commands as people really put them: `Dread - the cellar`, or `Please leave her out of it`."""

import re
from dataclasses import replace

from engine import cast, introducing, recall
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
    r"(?:^|(?<=[.!?\U0001f300-\U0001faff]) |(?<=,) (?=dread:)|(?<=\blol) )(?:also )?"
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
    """For a message that only turns down our question, or puts someone in the cast or out of it."""
    if not (turn.player.notebook and recognise.is_short(text)):
        return None
    words = phrases.bare(unwrapped(text))
    if awaiting.is_declined(turn, text):
        return Parts(enquiries=[Enquiry("declined")], keepable=text)
    if (added := awaiting.just_added(turn)) and phrases.whole("follow_ups", "no").fullmatch(words):
        return Parts(requests=[Command("forget", (added,))], keepable=text)
    if turn.player.setup or _NOT_PLAIN.search(text):
        return None
    is_to_us = awaiting.is_talking(turn) or awaiting.offered_for_the_cast(turn)
    name = _plainly_left_out(turn, words) if is_to_us or added else ""
    if name and (is_to_us or not name.startswith("the ")):
        return Parts(requests=[Command("forget", (name,))], keepable=text, left_out=text)
    if is_to_us and (name := _plainly_put_in(turn, words)):
        return Parts(requests=[Command("person", (name,))], keepable=text, left_out=text)
    return None


def _plainly_put_in(turn: Turn, words: str) -> str:
    """`Yes, you can use Marisol`, where the story has named her."""
    asked = phrases.each("follow_ups", "put in")[0].fullmatch(words)
    named = cast.partly_named(recall.strangers(turn.notebook.diary), asked["name"]) if asked else ()
    return named[0].name if len(named) == 1 else ""


def _plainly_left_out(turn: Turn, words: str) -> str:
    """`forget josh`, or `I did say so. Keep Bonnie out of it`."""
    asked = (pattern.fullmatch(words) for pattern in phrases.each("follow_ups", "leave out"))
    name = next((found["name"] for found in asked if found), "")
    diary = turn.notebook.diary
    if named := cast.partly_named((*diary.cast, *recall.strangers(diary), *_offered(turn)), name):
        return named[0].name if len({one.name for one in named}) == 1 else name
    return (name if " " in name else name.title()) if introducing.is_kin(name) else ""


def _offered(turn: Turn) -> list[cast.Member]:
    if not (command := awaiting.cast_offer(turn)):
        return []
    one = introducing.read(command.word, command.args[0])
    return [cast.Member(command.word, one.name, one.about)]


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
    # `Yes, but not in the scary ones` is no yes.
    requests = [one for one in parts.requests if not (one.args and introducing.as_typed(one.args[0]) == name)]
    offer = None if name == awaiting.offered_for_the_cast(turn) else parts.offer
    return replace(parts, enquiries=others, requests=[*requests, Command("forget", (name,))], offer=offer)


def _meant(turn: Turn, parts: Parts) -> str:
    """`Leave Carol alone` may be story, so a request must speak of our questions, or follow our word about them."""
    request = _WHO_MAY_STAY.sub("", parts.keepable.removeprefix(parts.answer))
    words = phrases.words(request)
    added = awaiting.just_added(turn) or awaiting.offered_for_the_cast(turn)
    is_an_edit = all(one.kind != "leave" for one in parts.enquiries) and not _has("out of our questions", words)
    if is_an_edit or _has("leave in", words) or not (added or _has("of our questions", words)):
        return ""
    members = [one for one in turn.notebook.diary.cast if not one.lost] + _offered(turn)
    named = [one.name for one in members if whole_words(one.name).search(request)]
    named = named or [
        one.name for one in recall.strangers(turn.notebook.diary) if whole_words(one.name).search(request)
    ]
    named = named or [one.name for one in members if one.about and whole_words(one.about).search(request)]
    rare = [word for word in words.split() if word not in phrases.common_words()]
    named = named or list({one.name for word in rare for one in cast.partly_named(members, word)})
    named = named or introducing.kin_in(words)
    if not (named or rare or parts.story or _has("someone else", words)):
        people = [one.name for one in members if one.kind == "person" and _has("them", words)]
        named = [added] if added else people
    return named[0] if len(named) == 1 else ""


def _has(key: str, words: str) -> bool:
    return bool(phrases.somewhere("follow_ups", key).search(words))
