"""A message that answers our last: yes to an offer, the other card, morning or evening, or one for the cast.

What is awaited lasts for one message, and only while the same page is the newest.
"""

import re
from itertools import dropwhile

from engine import cast
from engine.grammar import Command, Reading
from service.conversation import phrases, recognise, yes_or_no
from service.conversation.remarks import classifier
from service.conversation.remarks.classifier import YES
from service.conversation.remarks.scene import Mood
from service.conversation.turn import Turn
from service.conversation.wrapping import unwrapped, without_address
from service.places import days, times

_OFFER = "offer"
_HALF = "half"
_HOUR = "hour"
_DAILY = "daily"
_CAST = "cast"
_ANSWER = "answer"
_TALK = "talk"
_ADDED = "added"
_CORRECTED = "corrected"
_CAST_OFFER = re.compile(rf"{_OFFER} (-?\d+): ({'|'.join(cast.KINDS).upper()}): (.+)")
_JUST = re.compile(r"\b(?:just|only) (\w+(?: \w+){0,3}?)\W*(?:lol|tho|though|please|thanks)?\W*$", re.IGNORECASE)
"""`Yes, but her name is just Doreen`"""
_NOT_JUST = re.compile(r"\bnot (?:just|only)\b|\bdo(?: not|n['’]?t)\b", re.IGNORECASE)
_WHICH_THEY_MEAN = r"the \w+(?: \w+)? one"
"""`The spades, the milk one`"""
_THANKS_FOR = re.compile(
    r"(?:(?<=[,.!]) (?:and )?| and )(?:many )?thank(?:s| you)(?: (?:so|very) much)? for(?: [\w'’]+){1,6}[.!]*$",
    re.IGNORECASE,
)


def _key(turn: Turn, what: str) -> str:
    notebook = turn.player.notebook
    return f"{what} {notebook.diary.page.number if notebook else 0}: "


def _expect(turn: Turn, what: str, words: str) -> None:
    if words:
        turn.player.confirming = _key(turn, what) + words


def _expected(turn: Turn, what: str) -> str:
    key = _key(turn, what)
    if turn.player.notebook and turn.is_late:
        return ""
    awaited = (turn.confirming or "").split("\n")
    return next((one.removeprefix(key) for one in awaited if one.startswith(key)), "")


def _now_awaits(turn: Turn, *whats: str) -> bool:
    return (turn.player.confirming or "").startswith(tuple(_key(turn, what) for what in whats))


def is_asking(turn: Turn) -> bool:
    """Whether our answer, so far, asks the player something."""
    return _now_awaits(turn, _OFFER, _HOUR, _CAST) or any(block.kind == "spark" for block in turn.blocks)


def ask_one_thing(turn: Turn) -> None:
    """A further question for the diary gives way to one that we need answered."""
    notebook = turn.player.notebook
    if notebook and notebook.diary.page.written and not notebook.diary.ended and _now_awaits(turn, _OFFER, _HOUR):
        turn.blocks = [block for block in turn.blocks if block.kind != "spark"]


def offer(turn: Turn, words: str) -> None:
    """A yes will stand for these words."""
    _expect(turn, _OFFER, words)
    if words:
        # Whatever comes next is answered, even if it is only more story.
        turn.player.acked_at = None


def offered_for_the_cast(turn: Turn) -> str:
    """The name, if the offer was our last message."""
    command = cast_offer(turn) if _expected(turn, _OFFER) else None
    return command.args[0].partition(",")[0] if command else ""


def cast_offer(turn: Turn) -> Command | None:
    """What would add the one whom we have offered. Unlike any other, this offer lasts through the next page."""
    offered = _CAST_OFFER.match(turn.confirming or "") if turn.player.notebook and not turn.player.setup else None
    if not offered or turn.notebook.diary.ended or turn.notebook.diary.page.number > int(offered[1]) + 1:
        return None
    return Command(offered[2].lower(), (offered[3],))


def is_declined(turn: Turn, text: str) -> bool:
    """Whether a message only turns down our question for the diary."""
    return has_asked(turn) and bool(phrases.whole("follow_ups", "pass").fullmatch(phrases.bare(unwrapped(text))))


def other_half(turn: Turn, half: str) -> None:
    """It is remembered beside any offer, since either may be answered."""
    offered = turn.player.confirming if half and _now_awaits(turn, _OFFER) else ""
    _expect(turn, _HALF, half)
    if offered:
        turn.player.confirming = f"{offered}\n{turn.player.confirming}"


def first_half(turn: Turn) -> str:
    return _expected(turn, _HALF)


def hold_on(turn: Turn) -> None:
    """Half of a play is remembered for as long as the hand is open."""
    if not turn.player.confirming and turn.player.notebook and not turn.notebook.diary.page.played:
        other_half(turn, first_half(turn))


def rest_of_a_time(turn: Turn, so_far: str) -> None:
    """What is in doubt stays so, as in `9 portland`, and is asked again if the answer does not settle it."""
    _expect(turn, _HOUR, so_far)


def an_answer(turn: Turn) -> None:
    """We have asked a question for the diary."""
    if not turn.player.confirming:
        _expect(turn, _ANSWER, _ANSWER)


def has_asked(turn: Turn) -> bool:
    return bool(_expected(turn, _ANSWER)) or has_asked_for_the_cast(turn)


def more_talk(turn: Turn) -> None:
    """We have answered a remark."""
    if not turn.player.confirming:
        _expect(turn, _TALK, _TALK)


def is_talking(turn: Turn) -> bool:
    return bool(_expected(turn, _TALK) or just_corrected(turn))


def added(turn: Turn, name: str) -> None:
    """They may think better of it, and say only `him`."""
    if not (turn.player.confirming or is_asking(turn)):
        _expect(turn, _ADDED, name)


def just_added(turn: Turn) -> str:
    return _expected(turn, _ADDED)


def corrected(turn: Turn, how: str) -> None:
    """We have just changed their words, so an UNDO is about those and not about the cards."""
    if not turn.player.confirming:
        _expect(turn, _CORRECTED, how)


def just_corrected(turn: Turn) -> str:
    return _expected(turn, _CORRECTED)


def every_day(turn: Turn, command: str) -> None:
    """We took a time to be for one day, and may hear that it was not."""
    _expect(turn, _DAILY, command)


def one_of_the_cast(turn: Turn, kind: str) -> None:
    _expect(turn, _CAST, kind)


def has_asked_for_the_cast(turn: Turn) -> bool:
    return bool(_expected(turn, _CAST))


def in_full(turn: Turn, text: str) -> str:
    """The message, or what it stands for."""
    is_short = recognise.is_short(text)
    if (
        turn.player.keepable
        and is_short
        and phrases.whole("follow_ups", "keep").fullmatch(phrases.bare(unwrapped(text)))
    ):
        return "KEEP"
    if not turn.confirming:
        return text
    offered = _expected(turn, _OFFER) or first_half(turn)
    if offered and (more := _after_a_yes(turn, text)) is not None:
        return f"{offered}\n{more}".strip()
    is_swapped = is_short and phrases.somewhere("follow_ups", "swapped").match(phrases.words(unwrapped(text)))
    if is_swapped and (cards := _offered_play(turn)):
        return " ".join(reversed(cards))
    if is_short and (play := _corrected_play(turn, text)):
        return play
    if (daily := _expected(turn, _DAILY)) and phrases.whole("follow_ups", "every day").fullmatch(phrases.bare(text)):
        return daily
    if command := _other_time(turn, text):
        return command
    # Asked who Priya is, `priya is the junior at work` says so.
    command, _, name = offered.partition(": ")
    just = _JUST.search(unwrapped(text)) if name and is_short and not _NOT_JUST.search(text) else None
    is_shorter = just and just[1].casefold() != name.partition(",")[0].casefold()
    if just and is_shorter and cast.partly_named([cast.Member(command, name.partition(",")[0])], just[1]):
        return f"{command}: {just[1]}"
    if name and (
        told := re.fullmatch(
            rf"{re.escape(name)}(?: is|['’]?s) ((?:my|the|an?|our) [^.!?\n]{{1,50}})\.?", text, re.IGNORECASE
        )
    ):
        return f"{command}: {name}, {told[1]}"
    if (option := _expected(turn, _HOUR)) and is_short and (whole := _time(turn, option, text)):
        return whole if turn.player.setup else f"TIME {whole}"
    return text


def _offered_play(turn: Turn) -> list[str]:
    cards = _expected(turn, _OFFER).split()
    hand = turn.player.notebook.diary.page.cards if turn.player.notebook else ()
    return cards if len(cards) == 2 and all(card in hand for card in cards) else []


def _other_time(turn: Turn, text: str) -> str:
    """`No, not 5, 10pm`, when we have just set one day's time wrongly."""
    if not (day := turn.player.once_on if _expected(turn, _DAILY) else None):
        return ""
    inside = unwrapped(text)
    words = phrases.words(inside)
    if not (phrases.whole("follow_ups", "other time").fullmatch(words) and (time := times.within(inside))):
        return ""
    when = "tomorrow" if "tomorrow" in words else f"{day.day} {day:%B}"
    return f"TIME {time} {when}"


def _corrected_play(turn: Turn, text: str) -> str:
    """The whole play, if half of it is known and `sorry, meant AD` gives the rest."""
    if not (half := first_half(turn)) or "?" in text:
        return ""
    words = phrases.words(unwrapped(text))
    apology = phrases.run_of(("common", "filler"), ("follow_ups", "slip")).pattern
    found = re.fullmatch(rf"{apology}(?P<card>.+?) (?:{_WHICH_THEY_MEAN} )?{apology}", f"{words} ")
    if not found or found["card"] == words:
        return ""
    notebook = turn.notebook
    for play in (found["card"], f"{half}, {found['card']}"):
        reading = notebook.game.rules.read(play, notebook.diary.page)
        if reading.play and not reading.story:
            return play
    return ""


def _after_a_yes(turn: Turn, text: str) -> str | None:
    """Whatever else a yes asks for. None if it is no yes: `Yes. No wait`, or `Sure. That's what he told me`."""
    first, *rest = recognise.sentences(_THANKS_FOR.sub("", unwrapped(without_address(text)))) or [""]
    if not recognise.is_yes(first):
        return None
    more = "".join(dropwhile(recognise.is_yes, rest)).strip()
    if not more or phrases.somewhere("follow_ups", "and also").match(phrases.words(more)):
        return more
    # Two cards can be taken back, as dice cannot.
    notebook = turn.notebook
    is_only_story = _offered_play(turn) and first[:2].lower() == "ye"
    is_only_story = is_only_story and notebook.game.rules.read(more, notebook.diary.page) == Reading(more)
    is_only_story = is_only_story and not any(part.kind for part in classifier.stretches(more, Mood.DONE))
    return more if is_only_story and yes_or_no.read(text).kind == YES else None


def _time(turn: Turn, option: str, text: str) -> str:
    time, day = days.apart(option)
    clock, _, place = time.partition(" ")
    if not clock[0].isdecimal() or set(re.findall(r"\d+", text)) - set(re.findall(r"\d+", clock)):
        return ""
    if turn.player.setup and times.is_whole(unwrapped(text)):
        return ""
    hour = clock.rstrip("apm")
    words = phrases.bare(unwrapped(text))
    if phrases.whole("hour", "twelve").fullmatch(words):
        twelve = times.within(words)
        return " ".join(filter(None, (hour + twelve[-2:] if clock.startswith("12") else twelve, place, day)))
    # In set-up there is no page yet, so no story could be taken for the answer.
    is_loose = bool(turn.player.setup)
    half = times.half_of_day(words) if is_loose or phrases.whole("hour", "half").fullmatch(words) else ""
    named = times.place_within(text) if is_loose or not half else ""
    named = named if is_loose or words.removeprefix("i am ").removeprefix("in ").removesuffix(" time") == named else ""
    whole = filter(None, (hour + half if half else clock, named or place, day))
    return " ".join(whole) if half or named else ""
