"""Finding the play in a message. Dice cannot be taken back, so whatever might be story rolls nothing."""

import re
from dataclasses import dataclass, replace

from engine import grammar
from engine.cards import Card
from engine.chat import HEMMING
from engine.diary import Page
from engine.events import event
from engine.grammar import CARD, Command, Reading
from engine.insomnia import extras
from engine.insomnia.options import RUN, WORD, loosely

_LONGEST = 200
"""No play is longer, so no more of a line than this is searched."""
_LONGEST_CHAT = 400
"""How much may come before a play that does not open its message."""

_ENDED = r" *+(?::|[.!,;]*+ *+$)"
_PICK = re.compile(rf" *+(?:(?:[123][).] *+)?(?P<card>{CARD})|(?P<place>[123])(?![\w'’%])\)?)", re.IGNORECASE)
_OPTIONS = re.compile(rf"(?:[ ,;.+–—-]++(?P<options>{RUN}))?(?={_ENDED})", re.IGNORECASE)
_DICE_THEN_A_SENTENCE = re.compile(rf"[ ,]++(?P<options>(?i:{RUN}))(?:(?<=\d)|(?<=push)|(?<=m[ai][jn]or))(?=\. ++\w)")
"""`7C major mad 2. A boy…` and `qs push. i run` want no colon: no story begins so."""
_OPTIONS_THEN_I = re.compile(
    rf"[ ,]++(?P<options>(?!hope\b){RUN})(?<!hope)(?=[ ,.]++i(?:['’]?(?:m|ll))? )",
    re.IGNORECASE,
)
"""Nor does `9s push i run`."""
_UNCLEAR = re.compile(
    rf"\W*+(?:{WORD}|\w++ *+:(?!\d)|(?:\w++\W++){{1,2}}{WORD}(?:[^:]{{0,20}}:|\W*+$)|\d\W*+$)", re.IGNORECASE
)
"""An option that runs on into story or ends a few words, a bare number, or a word before a colon."""
_SENTENCE_END = re.compile(r"[.!?\n]\s+")
_CLAUSE_END = re.compile(r"[.!?,;:(]| [–—-] ")
_ONE_OPTION_IN_A_SENTENCE = re.compile(rf"(?:\w++ ){{0,3}}?(?i:{WORD}),? [a-z]")
_MEASURE = re.compile(r"\d+[ '’]?[sdhc]")
_AFTER_A_MEASURE = re.compile(
    r",? +(?:maybe|of|later|ago|sleep|left|to go|and|without|since|until|till?|straight|in|on|awake|now)\b",
    re.IGNORECASE,
)
_COUNTING = re.compile(r"^ *\d(?:[).](?!\d)|\W*?$)", re.MULTILINE)
_SECOND_CARD = re.compile(rf"[ ,/&+-]*+({CARD})", re.IGNORECASE)
_WAVERING = re.compile(rf"\b(?:or|wait|about|meant?|instead),? (?:the )?(?!a[shd]\b){CARD}", re.IGNORECASE)
_CLOCK = re.compile(r" *+\d *+: *+\d\d")
_ALSO_WORDS = {"as", "ah", "ad"}
_ANY_CARD = re.compile(rf"(?<![\w'’]){CARD}", re.IGNORECASE)
_FACING = re.compile(
    r"(?:(?:i(?:['’](?:ll|m)| will| want to)? )?(?:face|facing|roll|try|taking) +)?(?:(?<=\w )(?:the|card) +)?",
    re.IGNORECASE,
)
_EXASPERATED = re.compile(
    rf"(?:(?:{HEMMING}|wtf|no+|what|huh|dude|again|just|please|pls|reply|obv(?:iously)?|def(?:initely)?"
    r"|(?:i|a) (?:(?:just|already|literally) )?(?:said|told (?:you|u)|typed|sent|picked|chose|want)"
    r"|filed)(?![\w'’])[\s,.:;!?…–—-]*+)++",
    re.IGNORECASE,
)
"""What goes before a card that is being sent for the second time: `omg.`, `filed?? i said`."""
_SUIT_FIRST = re.compile(r"[a-z]+ ?\d+|[sdhc][jqk]", re.IGNORECASE)
_TABLE_MOVE = re.compile(
    rf"(ROLL|AID|HOPE|PAIN|DESPAIR|SETTLE|WAKE)\b[^:\n]*\n|(?i:(roll|aid|settle)(?: {RUN})?)[ .!]*\n"
)


@dataclass(frozen=True, slots=True)
class _Found:
    card: Card
    options: str
    end: int
    typed: str
    """The card or place, as it was written."""
    doubt: str = ""
    """Why it may be no play."""
    is_sentence: bool = False
    """It is written like one: `Three hearts.`"""


def read(text: str, page: Page) -> Reading:
    """A play stands at the start of a message, or alone on its last line. A word or a part number may go before it."""
    if not page.cards:
        move = None if page.final else _TABLE_MOVE.match(text)
        problem = event("table.move_in_story", word=move[1] or move[2].upper()) if move else None
        return Reading(text, problem=problem)
    if not page.played and (closing := extras.closing(text)):
        rest, last = closing
        reading = _read(rest, page)
        if reading.play:
            card, first = reading.play.args
            return Reading(reading.story, Command("play", (card, extras.joined(first, last))))
    return _read(text, page)


def _read(text: str, page: Page) -> Reading:
    candidates = []
    if first := _find_after_lead_in(text, page.cards):
        candidates.append((first, grammar.story_after(text, first.end)))
    story, _, line = text.rpartition("\n")
    if story and (last := _find_after_lead_in(line, page.cards)) and not grammar.story_after(line, last.end):
        candidates.append((last, story.rstrip()))
    candidates = [(_in_context(found, story), story) for found, story in candidates]
    for found, story in candidates:
        if not found.doubt and found.card in page.cards:
            # Nothing will be rolled on a played page, so whatever could be words stays.
            is_words = found.typed != found.card and (story or found.typed.rstrip(")").isdigit())
            return Reading(text if page.played and is_words else story, Command("play", (found.card, found.options)))
    opens_as_story = all(found.doubt == "story" for found, _ in candidates)
    if not page.played and opens_as_story and (inner := _within(text, page.cards)):
        return inner
    for found, _ in candidates:
        if not page.played and (found.card in page.cards or found.doubt != "story"):
            doubt = found.doubt if found.card in page.cards else "not_in_hand"
            offered = offer(found.card, text) if doubt in ("options", "named") else ""
            problem = event(f"insomnia.play.{doubt}", card=found.card, hand=page.cards, offer=offered)
            return Reading(text, problem=problem, offer=offered)
    if not page.played and (named := _mentioned(text, page.cards)):
        offered = offer(named, text)
        return Reading(text, problem=event("insomnia.play.named", card=named, offer=offered), offer=offered)
    return Reading(text)


def _within(text: str, hand: tuple[Card, ...]) -> Reading | None:
    """`oof. aight 9S mad 1: I ran` is written just as we ask, though after words that we do not know."""
    plays = []
    for card in _ANY_CARD.finditer(text, 0, _LONGEST_CHAT):
        rest = text[card.start() :]
        found = _find(rest, hand)
        if not (found and found.card in hand and not found.doubt):
            continue
        before = text[: card.start()]
        sentence = _SENTENCE_END.split(before)[-1]
        if not (rest[found.end :].lstrip().startswith(":") or (found.options and not (sentence or _is_a_word(card)))):
            continue
        opens_it = grammar.lead_in(sentence + rest) >= len(sentence)
        # `Slept badly. Maybe 4h: not enough`
        could_be_words = _is_a_word(card) or (_MEASURE.fullmatch(card[0]) and not found.options)
        is_hours = could_be_words and card[0][-1] == "h" and not _is_a_word(card)
        if (not sentence and not is_hours) or (opens_it and not could_be_words):
            kept = before.removesuffix(sentence)
            plays.append((found, f"{kept}{grammar.story_after(rest, found.end)}".strip()))
    if len(plays) != 1 or _in_context(*plays[0]).doubt:
        return None
    found, story = plays[0]
    return Reading(story, Command("play", (found.card, found.options)))


def offer(card: Card, text: str) -> str:
    """The roll that a doubtful message most likely asks for."""
    return f"{card} {extras.wanted(text)}".strip()


def _mentioned(text: str, hand: tuple[Card, ...]) -> Card | None:
    """The first card of the hand that is named anywhere in the text."""
    is_shouted = text.isupper()
    for found in _ANY_CARD.finditer(grammar.plain(text)):
        is_a_word = found[0].lower() in _ALSO_WORDS and (is_shouted or not found[0].isupper())
        if not is_a_word and (card := grammar.card(found[0])) in hand:
            return card
    return None


def _find_after_lead_in(text: str, hand: tuple[Card, ...]) -> _Found | None:
    start = grammar.lead_in(text)
    if sigh := _EXASPERATED.match(grammar.plain(text[:_LONGEST]), start):
        end = sigh.end() + grammar.lead_in(text[sigh.end() :])
        # `Again? 3` and `ugh, ah` may be story, so only a card that is no other word will do.
        if (card := _ANY_CARD.match(text, end)) and not _is_a_word(card) and _is_set_apart(text[card.end() :]):
            start = end
    if facing := _FACING.match(grammar.plain(text[: start + _LONGEST]), start):
        start = facing.end()
    found = _find(text[start:], hand) if start else None
    if not found:
        return _find(text, hand)
    found = replace(found, end=start + found.end)
    has_words_before = any(map(str.isalpha, text[:start]))
    is_only_a_number = found.typed.rstrip(")").isdigit() and not found.options
    # `Tonight, 3: the number of knocks` is no play, and `ok 3` is.
    if has_words_before and is_only_a_number and grammar.story_after(text, found.end):
        return None if found.doubt else replace(found, doubt="story")
    return found


def _is_set_apart(after: str) -> bool:
    """Whether a card is followed by nothing but its options, and then a colon or the end of the line."""
    return bool(_OPTIONS.match(grammar.plain(after[:_LONGEST]).partition("\n")[0]))


def _find(text: str, hand: tuple[Card, ...]) -> _Found | None:
    line = re.sub(r"\s", " ", grammar.plain(text.partition("\n")[0][:_LONGEST]))
    if not (pick := _PICK.match(line)):
        return None
    card = grammar.card(pick["card"]) if pick["card"] else hand[int(pick["place"]) - 1]
    after = line[pick.end() :]
    typed = pick[0].strip()
    forms = (_OPTIONS, _DICE_THEN_A_SENTENCE, _OPTIONS_THEN_I)
    ended = next(filter(None, (form.match(line, pick.end()) for form in forms)), None)
    if not ended and pick["card"] and not (_is_a_word(pick) or _WAVERING.search(after)):
        ended = extras.before_story(line, pick.end())
    if ended:
        following = grammar.plain(grammar.story_after(text, ended.end())[:_LONGEST]).partition("\n")[0]
        doubt = "options" if _opens_with_options(following, after_colon=":" in after) else ""
        is_sentence = after.strip()[:1] not in ("", ":")
        if not ended["options"] and (_CLOCK.match(line) or (_is_a_word(pick) and is_sentence)):
            doubt = "story"
        return _Found(card, ended["options"] or "", ended.end(), typed, doubt, is_sentence and _is_spelt_out(pick))
    if _reads_as_story(pick, after):
        doubt = "story"
    elif after.lstrip().startswith("?"):
        doubt = "named"
    elif _WAVERING.search(after) or ((second := _SECOND_CARD.match(after)) and second[1].lower() not in _ALSO_WORDS):
        doubt = "two_cards"
    else:
        doubt = "options" if _UNCLEAR.match(after) or loosely(after)[0] else ""
    return _Found(card, "", pick.end(), typed, doubt)


def _in_context(found: _Found, story: str) -> _Found:
    """A play that is clear by itself may be a line of the story, or have its options elsewhere in it."""
    if found.doubt:
        return found
    is_counting = found.typed.rstrip(")").isdigit() and _COUNTING.search(story)
    if story and not found.options and (found.is_sentence or is_counting):
        return replace(found, doubt="story")
    lines = grammar.plain(story).splitlines()
    clauses = [line.partition(":")[0] for line in lines] + _CLAUSE_END.split("".join(lines[-1:]).rstrip(".!) "))[-1:]
    if extras.are_asked_for(story) or any(count and not rest for count, rest in map(loosely, clauses)):
        return replace(found, doubt="options")
    return found


def _opens_with_options(line: str, after_colon: bool) -> bool:
    """`push I ran` does, and `Hope is all I had` does not."""
    count, _ = loosely(line)
    is_story = count == 1 and _ONE_OPTION_IN_A_SENTENCE.match(line) and (after_colon or line[0].isupper())
    return bool(count) and not is_story


def _is_spelt_out(pick: re.Match[str]) -> bool:
    return bool(re.search("[a-z]{4}", pick[0], re.IGNORECASE))


def _is_a_word(pick: re.Match[str]) -> bool:
    return pick[0].strip().lower() in _ALSO_WORDS and not pick[0].isupper()


def _reads_as_story(pick: re.Match[str], after: str) -> bool:
    """`2 men waited`, `3:15 and awake`, `AS I WALKED`, `3h of sleep`, `Two hearts stopped`, `S2 of it`."""
    if pick["place"]:
        return not pick[0].endswith(")")
    typed = pick["card"]
    following = after.lstrip(" ,;.–—-")[:1]
    if typed.lower() in _ALSO_WORDS:
        return _is_a_word(pick) or after.isupper()
    if _UNCLEAR.match(after) or _SECOND_CARD.match(after):
        return False
    if _is_spelt_out(pick):
        is_named = (typed[0].isdigit() and " of " in typed.lower()) or _SUIT_FIRST.fullmatch(typed)
        return not (is_named and after[0] == " " and not following.islower())
    if _MEASURE.fullmatch(typed) or _SUIT_FIRST.fullmatch(typed):
        return (
            following.isdigit() or bool(_AFTER_A_MEASURE.match(after)) or (following.islower() and typed[0].isalpha())
        )
    return bool(_MEASURE.fullmatch(typed.lower()) and _AFTER_A_MEASURE.match(after))
