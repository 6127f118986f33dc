"""A diary's memory at work: taking in what is written, and offering it back for the cast."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from engine import cast, introducing, noticing
from engine.cast import Cast, Member
from engine.diary import C, Diary, Rulebook, Step
from engine.events import Event, Refusal, event
from engine.memory import Excerpt, Memory

READ_AT_MOST = 4000
"""Characters of one message."""
_LINES_KEPT = 4
_NAMES_KEPT = 10
_OFFERS_KEPT = 20
_PAGES_TO_RECUR = 2
_OPENING_PAGES = 3
"""If the first page has no story, the opening line may come from so far in."""


def filed(diary: Diary[C], number: int, text: str) -> Diary[C]:
    """Take in words that have gone on the page with this number."""
    story = cast.prose(text[:READ_AT_MOST], diary.cast, diary.dread)
    memory = _with_line(diary.memory, number, story) if number > 0 else diary.memory
    names = dict(memory.names)
    for name in noticing.names(story, frozenset(names)):
        if name not in diary.name and not cast.find(diary.cast, name):
            names[name] = tuple(sorted({*names.pop(name, ()), number}))[-_PAGES_TO_RECUR:]
    members = tuple(
        replace(member, doubted=True) if not member.gone and noticing.reads_as_gone(story, member) else member
        for member in diary.cast
    )
    dead = [name for name in names if name in story and noticing.reads_as_gone(story, Member("person", name))]
    memory = replace(
        memory,
        names=dict(list(names.items())[-_NAMES_KEPT:]),
        offered=_offered(memory, dead),
        invited_on=diary.page.number if cast.has_lines(text) else memory.invited_on,
    )
    return replace(diary, memory=memory, cast=members)


def _with_line(memory: Memory, number: int, story: str) -> Memory:
    """Keep one line a page, and only the best few pages' lines."""
    worth, text = noticing.best_line(story)
    if _names_any(text, memory.spared):
        return memory
    line = Excerpt(text, number, worth)
    opening = memory.opening
    if worth > 0 and number <= _OPENING_PAGES and (not opening or (number, -worth) < (opening.page, -opening.worth)):
        return replace(memory, opening=line)
    rival = next((kept for kept in memory.lines if kept.page == number and not kept.keeper), None)
    if worth < noticing.WORTH_QUOTING or (rival and rival.worth >= worth) or (opening and opening.text == text):
        return memory
    inherited = [kept for kept in memory.lines if kept.keeper]
    own = [line, *(kept for kept in memory.lines if not kept.keeper and kept is not rival)]
    # Of equals the older stays, or no line would ever grow old enough to quote.
    best = sorted(own, key=lambda kept: (-kept.worth, kept.page))[:_LINES_KEPT]
    return replace(memory, lines=(*inherited, *best))


def _names_any(text: str, names: Sequence[str]) -> bool:
    words = (word for name in names for word in (name, *introducing.other_words_for(name)))
    return any(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text, re.IGNORECASE) for word in words)


def _without_lines(memory: Memory, is_unwanted: Callable[[Excerpt], bool]) -> Memory:
    asking = memory.asking
    if asking.quote and is_unwanted(asking.quote):
        others = {slot: question for slot, question in asking.questions.items() if slot != asking.quote_slot}
        asking = replace(asking, questions=others, quote=None, quote_slot="")
    lines = tuple(line for line in memory.lines if not is_unwanted(line))
    opening = None if memory.opening and is_unwanted(memory.opening) else memory.opening
    return replace(memory, lines=lines, opening=opening, asking=asking)


def struck(diary: Diary[C], number: int, texts: Sequence[str]) -> Diary[C]:
    """Forget words that have been taken off a page."""
    story = "\n".join(texts)
    memory = _without_lines(diary.memory, lambda line: not line.keeper and line.page == number and line.text in story)
    pages = {name: tuple(n for n in seen if n != number or name not in story) for name, seen in memory.names.items()}
    memory = replace(memory, names={name: seen for name, seen in pages.items() if seen})
    members = tuple(
        replace(member, doubted=False) if member.doubted and noticing.reads_as_gone(story, member) else member
        for member in diary.cast
    )
    return replace(diary, memory=memory, cast=members)


def _offered(memory: Memory, names: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*memory.offered, *names)))[-_OFFERS_KEPT:]


def invitation(rules: Rulebook[C], diary: Diary[C], wanted: Sequence[str]) -> Step[C] | None:
    """What to say of the cast after a story, if anything. `wanted` are the kinds that the page's cards suggest."""
    memory = diary.memory
    number = diary.page.number

    def has_room(kind: str) -> bool:
        return len(cast.present(diary.cast, kind)) < rules.cast_limit(diary.character, kind)

    def invite(told: Event, *names: str, kind: str = "") -> Step[C]:
        invited = replace(memory, offered=_offered(memory, names), invited_on=number, wanted=kind)
        return Step(replace(diary, memory=invited), (told,))

    if diary.ended or memory.invited_on == number:
        return None
    for member in diary.cast:
        if member.doubted and f"{member.name}?" not in memory.offered:
            return invite(event("cast.doubted", kind=member.kind, name=member.name), f"{member.name}?")
    for name, seen in memory.names.items():
        is_new = name not in (*memory.offered, *memory.spared) and not cast.find(diary.cast, name)
        if len(seen) >= _PAGES_TO_RECUR and is_new and has_room("person"):
            return invite(event("cast.recurring", name=name), name)
    # The fuller the cast and the older the diary, the less often it asks.
    if memory.invited_on and number - memory.invited_on < 2 + len(diary.cast) // 2 + number // 10:
        return None
    kinds = sorted(filter(has_room, wanted), key=lambda kind: len(cast.present(diary.cast, kind)))
    return invite(event(f"cast.wanted.{kinds[0]}", number=number), kind=kinds[0]) if kinds else None


def strangers(diary: Diary[C]) -> Cast:
    """Those whom the story names, and the cast does not."""
    return tuple(Member("person", name) for name in diary.memory.names if not cast.partly_named(diary.cast, name))


def forget(diary: Diary[C], text: str, others: Cast = ()) -> Step[C]:
    """From now on they are not asked about, offered for the cast or quoted. `others` may be meant, though unknown."""
    members, told = cast.forget(diary.cast, text, (*strangers(diary), *others))
    name = str(told.facts["name"])
    # The story may call Ann Lee just Ann.
    names = [name, *(word for word in name.split() if word.istitle())]
    memory = _without_lines(diary.memory, lambda line: _names_any(line.text, names))
    spared = tuple(dict.fromkeys((*memory.spared, *names)))[-_OFFERS_KEPT:]
    return Step(replace(diary, cast=members, memory=replace(memory, spared=spared)), (told,))


def mark_gone(diary: Diary[C], text: str) -> Step[C]:
    members, told = cast.mark_gone(diary.cast, text, strangers(diary))
    name = str(told.facts["name"])
    memory = diary.memory
    # The next page asks about them, however lately they were named.
    memory = replace(memory, called={other: page for other, page in memory.called.items() if other != name})
    if not (diary.page.played or diary.page.written):
        # This hand may be sent again, and must not ask after them as if nothing had happened.
        word = name.split()[-1]
        kept = {slot: question for slot, question in memory.asking.questions.items() if word not in question}
        memory = replace(memory, asking=replace(memory.asking, questions=kept))
    return Step(replace(diary, cast=members, memory=memory), (told,))


def name_dread(diary: Diary[C], text: str) -> Step[C]:
    name = " ".join(text.split()).strip(" .!")
    if not name or len(name) > cast.LONGEST_DREAD:
        raise Refusal("dread.unnamed", most=cast.LONGEST_DREAD)
    return Step(replace(diary, dread=name), (event("dread.named", name=name, is_new=not diary.dread),))
