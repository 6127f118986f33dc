"""Doing what a request for a correction asks, or asking first if it takes words out."""

import re
from collections.abc import Sequence
from dataclasses import replace

from engine.events import Refusal
from engine.grammar import Command
from service.conversation import awaiting, dating, phrases, recognise
from service.conversation.corrections import changing, named_day, orders, removing, respelling
from service.conversation.corrections.removing import Span
from service.conversation.corrections.respelling import Respelling, whole_words
from service.conversation.reading import Parts
from service.conversation.remarks import enquiry
from service.conversation.remarks.enquiry import Enquiry
from service.conversation.turn import Turn
from service.conversation.wrapping import unwrapped
from service.store import inbox, pages
from service.store.pages import Passage

_KINDS = ("fix", "edit", "name", "leave")
_RECENT_PAGES = 14
_LONGEST_REQUEST = 400


def may_be_one(asked: Enquiry) -> bool:
    return asked.kind in _KINDS or (asked.kind == "delete" and removing.is_about_details(asked.words))


def correct(turn: Turn, enquiries: Sequence[Enquiry], left_out: str) -> bool:
    """False if we cannot tell what is meant. The sentences that were `left_out` beside a request may complete it."""
    wanted = [one.words.strip() for one in enquiries if may_be_one(one) and not one.is_doubtful]
    if not (wanted and _may_correct(turn)):
        return False
    # `My signature was on that. Take it out.`
    each = (left_out,) if removing.is_about_details(left_out) else dict.fromkeys(("\n".join(wanted), left_out))
    requests = [one for one in each if len(one) <= _LONGEST_REQUEST]
    try:
        with turn.all_or_nothing():
            if any((_remove if _is_a_removal(one) else _respell)(turn, one) for one in requests):
                return True
            for request in requests:
                _refuse_if_absent(turn, request)
            return False
    except Refusal as refusal:
        turn.tell([refusal.event])
        turn.say_left_out(left_out)
        return True


def in_full(turn: Turn, text: str) -> str:
    """`Put it back` after a correction, and `no` when we have asked about one, stand for KEEP. `Keep it` may not."""
    if not (changing.is_offered(turn.player.keepable or "") and recognise.is_short(text)):
        return text
    words = phrases.words(unwrapped(text))
    if _offered(turn) and (narrowed := phrases.whole("corrections", "narrowed").fullmatch(words)):
        return f"please take {narrowed['rest']} out of my diary"
    how = awaiting.just_corrected(turn)
    if how and words == "undo":
        return "KEEP"
    if how == changing.RESPELT and phrases.whole("corrections", "approved").fullmatch(phrases.bare(words)):
        return "OK"
    key = "declined" if _offered(turn) else "put back"
    return "KEEP" if phrases.whole("corrections", key).fullmatch(phrases.bare(unwrapped(text))) else text


def _offered(turn: Turn) -> str:
    """What our last message offered to take out."""
    found = re.search(changing.SPANS, turn.confirming or "")
    return found[0] if found else ""


def sparing_the_character(turn: Turn, parts: Parts) -> Parts:
    """`Change her name to Carol` is no request to rename the player's character, if the diary has such a name."""
    others = [one for one in parts.requests if one.word != "name"]
    if len(others) == len(parts.requests) or not _may_correct(turn):
        return parts
    if not _respelling(turn, parts.keepable):
        is_in_the_cast = any(whole_words(member.name).search(parts.keepable) for member in turn.notebook.diary.cast)
        is_their_own = phrases.somewhere("corrections", "own name").search(phrases.words(parts.keepable))
        return replace(parts, requests=[*others, Command("cast")]) if is_in_the_cast and not is_their_own else parts
    asked = replace(enquiry.of_kind(turn.notebook.rulebook, "name", ""), words=parts.keepable)
    return replace(parts, requests=others, enquiries=[*parts.enquiries, asked])


def _may_correct(turn: Turn) -> bool:
    player = turn.player
    return bool(player.notebook and not player.blocked_at and dating.locate(turn)[0] is player.notebook)


def _recent(turn: Turn, request: str) -> tuple[list[Passage], list[Passage] | None]:
    """Recent passages, the likeliest first; and if the request names a day, those of that day."""
    notebook = turn.notebook
    answered = dating.locate(turn)[1].number
    named = named_day.numbers(turn, request)
    first = min(answered - _RECENT_PAGES, *named or [answered])
    likeliest = named or ([answered] if turn.is_late else [])
    passages = pages.standing_from(turn.work, notebook, first)[::-1]
    passages.sort(key=lambda passage: passage.number not in likeliest)
    return passages, None if named is None else [passage for passage in passages if passage.number in named]


def _respelling(turn: Turn, request: str) -> Respelling | None:
    diary = turn.notebook.diary
    found = respelling.find(request, [passage.text for passage in _recent(turn, request)[0]], diary.cast)
    return None if found and not found.member and whole_words(found.old).search(diary.name) else found


def _respell(turn: Turn, request: str) -> bool:
    if not (wanted := _respelling(turn, request)):
        return False
    # In `change yesterday to today`, neither names a page.
    rest = whole_words(wanted.new).sub("", whole_words(wanted.old).sub("", request, 1), 1)
    recent, of_the_day = _recent(turn, rest)
    having = [passage for passage in recent if wanted.applied(passage.text) != passage.text]
    if not (having or wanted.member):
        return False
    is_everywhere = wanted.is_ordered and phrases.somewhere("corrections", "everywhere").search(phrases.words(rest))
    passages = having if wanted.member or is_everywhere else _meant(turn, request, wanted, having, of_the_day)
    changing.respell(turn, wanted, passages)
    others = [passage for passage in having if passage not in passages]
    if others and wanted.is_ordered and not wanted.is_an_everyday_word:
        turn.say("correction.also", old=wanted.old, new=wanted.new, days=changing.days(turn, others))
    return True


def _meant(
    turn: Turn, request: str, wanted: Respelling, having: list[Passage], of_the_day: list[Passage] | None
) -> list[Passage]:
    """Of those `having` the old words: all on a day that is named, a slip's on one page, or else one message."""
    if wanted.is_ordered and of_the_day is not None:
        passages = [one for one in having if one in of_the_day]
        cause = "correction.elsewhere"
    else:
        may_go_back = wanted.is_ordered or wanted.is_a_slip or respelling.speaks_of_writing(request)
        passages = [one for one in having if may_go_back or one.number == dating.locate(turn)[1].number]
        passages = [one for one in passages if one.number == passages[0].number] if wanted.is_a_slip else passages[:1]
        cause = "correction.earlier"
    if not passages:
        raise Refusal(cause, old=wanted.old, new=wanted.new, days=changing.days(turn, having[:1]))
    if wanted.is_an_everyday_word and sum(len(wanted.places(one.text)) for one in passages) > 1:
        raise Refusal("correction.which", old=wanted.old)
    return passages


def _refuse_if_absent(turn: Turn, request: str) -> None:
    """Words that we cannot find are a reason to give, where a request that we cannot read gets general help."""
    recent = _recent(turn, request)[0]
    if _is_a_removal(request):
        if removing.says_which(request) and not removing.find(request, recent):
            raise Refusal("correction.nothing_to_take")
    elif old := respelling.sought(request):
        texts = [turn.notebook.diary.name, *(passage.text for passage in recent)]
        if not any(map(whole_words(old).search, texts)):
            raise Refusal("correction.not_found", old=old)


def _is_a_removal(request: str) -> bool:
    """`Change "keep out" to "private"` is none."""
    for order in orders.read(request)[:1]:
        request = request.replace(order.old, "", 1).replace(order.new, "", 1)
    return bool(removing.clause(request))


def _remove(turn: Turn, request: str) -> bool:
    if not _offered(turn) and phrases.whole("corrections", "in their world").fullmatch(phrases.bare(request)):
        return False
    own = pages.standing(turn.work, turn.notebook, turn.message_id)
    passages, of_the_day = _recent(turn, request)
    is_plain = removing.is_plain(request) and not (own or removing.is_about_details(request))
    is_sure = is_plain and removing.is_decided(request)
    if is_sure and _offered(turn) and not re.search(r"^no\b|\blast\b", phrases.words(request)):
        changing.obey(turn, _offered(turn))
        return True
    spans = removing.find(
        request,
        [one for one in passages if one not in own],
        of_the_day and [one for one in of_the_day if one not in own],
    )
    last = inbox.last_before(turn.work, turn.player.id, turn.message_id)
    # A photo cannot be put back, so only STRIKE itself takes one off.
    if not spans or (is_plain and pages.has_photos_from(turn.work, turn.notebook, last)):
        return False
    if is_sure and _is_just_filed(turn, spans[0], last):
        changing.take_out(turn, spans)
        return True
    # A yes can stand for only one thing.
    if any("YES" in block.text for block in turn.blocks):
        return False
    turn.say("correction.ask", words=changing.quoted(spans), days=changing.days(turn, [one.passage for one in spans]))
    awaiting.offer(turn, changing.command(spans))
    # `No, keep it` must not file the request.
    changing.offer_to_take_back(turn)
    if turn.is_late:
        turn.place = None
    return True


def _is_just_filed(turn: Turn, span: Span, last_message: int) -> bool:
    is_current = span.passage.number == dating.locate(turn)[1].number
    return is_current and pages.standing(turn.work, turn.notebook, last_message) == [span.passage]
