"""The night's prompt: three troubles, and how to face one."""

from collections.abc import Iterator, Sequence

from engine.events import Event
from engine.insomnia import night
from engine.insomnia.character import InsomniaDiary
from templates import asking, gsm
from templates.insomnia import odds, sparks
from templates.insomnia.conflict import quotation, score_line
from templates.insomnia.quoting import clipped
from templates.insomnia.sparks import heading
from templates.letter import Block, Letter
from templates.view import masthead
from templates.wording import phrase, say

_LESSONS = {1: "", 2: "push", 3: "major"}
"""The first nights each teach something, and their example reply uses this extra."""


def letter(diary: InsomniaDiary, news: Sequence[Event], brief: bool) -> Letter:
    diary = sparks.ask(diary)
    if brief:
        return Letter("", (Block("text", _text(diary, news)), *_inherited(diary, brief)))
    subject, blocks = masthead(heading(diary.page), diary)
    if lines := [*map(say, news), *_sleeper(diary, news, False)]:
        blocks.append(Block("text", "\n".join(lines)))
    if diary.page.cards:
        blocks += [troubles(diary), Block("spark", phrase("insomnia.prompt.ask")), *_inherited(diary, brief)]
        blocks += _plays(diary)
    else:
        blocks += _without_cards(diary, False)
    return Letter(subject, (*blocks, Block("note", score_line(diary.character, False))))


def _inherited(diary: InsomniaDiary, brief: bool) -> list[Block]:
    """An heir's first night opens with the last keeper's words."""
    chosen = asking.asking(diary)
    if "heir" not in chosen.questions or not chosen.quote:
        return []
    return [quotation(diary, chosen.quote, brief), Block("spark", chosen.questions["heir"])]


def reply(diary: InsomniaDiary, brief: bool) -> str:
    character = diary.character
    is_awake = not character.sheet.sleeper
    extra = _LESSONS.get(diary.page.hand, odds.advised(character)) if is_awake else ""
    return phrase("insomnia.prompt.reply", brief, card=diary.page.cards[0], awake=is_awake, extra=extra)


def _lesson(diary: InsomniaDiary, brief: bool) -> str:
    if diary.page.hand not in _LESSONS or diary.character.sheet.sleeper:
        return ""
    talent = clipped(diary.character.exhaustion_talent)
    return phrase(f"insomnia.lesson.{diary.page.hand}", brief, goal=night.DAWN, talent=talent)


def _sleeper(diary: InsomniaDiary, news: Sequence[Event], brief: bool) -> list[str]:
    is_news = any(told.kind == "insomnia.woke" for told in news)
    is_owed = diary.character.sheet.sleeper and diary.page.cards and not is_news
    return [phrase("insomnia.prompt.sleeper", brief)] if is_owed else []


def _without_cards(diary: InsomniaDiary, brief: bool) -> list[Block]:
    sheet = diary.character.sheet
    if not (question := sparks.chosen(diary).get("night")):
        return []
    if not sheet.crashed:
        return [Block("spark", f"{phrase('insomnia.prompt.private')} {question}")]
    return [Block("spark", question), Block("text", phrase("insomnia.prompt.crashed", brief, nights=sheet.out))]


def troubles(diary: InsomniaDiary) -> Block:
    found = sparks.troubles(diary)
    rows = (
        (
            stake.card,
            phrase("insomnia.prompt.frame", topic=found[stake.card][0]),
            found[stake.card][1],
            phrase("insomnia.prompt.trouble", pain=stake.pain, odds=stake.odds),
        )
        for stake in odds.stakes(diary)
    )
    return Block("cards", rows=tuple(rows))


def _plays(diary: InsomniaDiary) -> list[Block]:
    """Each trouble as it is, and from the second night with the extra that suits this sheet."""
    is_first = diary.page.hand == 1
    extra = "" if is_first else odds.advised(diary.character)
    rows = []
    for stake in odds.stakes(diary):
        rows.append((f"{stake.card}:", phrase("insomnia.suggest.plain", odds=stake.odds)))
        if extra and stake.chances[extra] != stake.odds:
            does = phrase("insomnia.suggest.boosted", extra=extra, odds=stake.chances[extra])
            rows.append((f"{stake.card} {extra}:", does))
    blocks = [Block("choices", phrase("insomnia.prompt.plays"), tuple(rows))]
    if lesson := _lesson(diary, False):
        blocks.append(Block("text", lesson))
    if not is_first and not diary.character.sheet.sleeper:
        blocks.append(Block("note", phrase("insomnia.prompt.more")))
    return blocks


def chances(diary: InsomniaDiary) -> Block:
    stakes = odds.stakes(diary)
    headings = (phrase("insomnia.prompt.chance"), *diary.page.cards)
    rows = (
        (way or phrase("insomnia.prompt.plain"), *(stake.chances[way] for stake in stakes)) for way in stakes[0].chances
    )
    return Block("table", rows=(headings, *rows))


def chances_text(diary: InsomniaDiary) -> str:
    found = sparks.troubles(diary)
    lines = [phrase("insomnia.prompt.odds")]
    for stake in odds.stakes(diary):
        ways = tuple(f"{way} {chance}".strip() for way, chance in stake.chances.items() if way != "major mad 2")
        trouble = found[stake.card][1]
        lines.append(
            phrase("insomnia.prompt.odds_line", card=stake.card, trouble=trouble, pain=stake.pain, chances=ways)
        )
    return "\n".join(lines)


def extra_does(diary: InsomniaDiary, extra: str) -> str:
    character = diary.character
    word, _, count = extra.partition(" ")
    talent = character.madness_talent if word == "power" else character.exhaustion_talent
    return phrase(f"insomnia.rules.{word}", talent=clipped(talent), count=int(count or 0))


def extras(diary: InsomniaDiary) -> Block:
    rows = ((way, extra_does(diary, way)) for way in ("push", "mad 2", "minor", "major", "power", "hope"))
    return Block("table", rows=(tuple(phrase("insomnia.rules.columns").split("|")), *rows))


def _text(diary: InsomniaDiary, news: Sequence[Event]) -> str:
    """The fullest wording that fits two segments, or else the barest. The first nights take a third, to teach."""
    lesson = _lesson(diary, True) if diary.page.cards else ""
    for text in map(gsm.transliterate, _wordings(diary, news)):
        if lesson or gsm.units(text) <= gsm.TWO_SEGMENTS:
            break
    return f"{text}\n{gsm.transliterate(lesson)}".strip()


def _wordings(diary: InsomniaDiary, news: Sequence[Event]) -> Iterator[str]:
    page = diary.page
    scores = score_line(diary.character, True)
    named = f"{heading(page)}, {diary.name}. {scores}".strip()
    unnamed = f"{heading(page)}. {scores}".strip()
    bare = f"{heading(page)}."
    told = [*(say(one, True) for one in news if one.kind != "carried"), *_sleeper(diary, news, True)]
    if not page.cards:
        asked = [block.text for block in _without_cards(diary, True)]
        yield "\n".join((named, *told, *asked))
        yield "\n".join((bare, *told, *asked))
        return

    found = sparks.troubles(diary)
    lines = [
        phrase("insomnia.prompt.trouble", True, card=card, pain=pain, odds=chances[""], spark=found[card][1])
        for card, pain, chances in odds.stakes(diary)
    ]
    example = reply(diary, True)
    bare_reply = phrase("insomnia.prompt.reply_bare", card=page.cards[0])
    dawn = f"{heading(page)}. {phrase('insomnia.prompt.dawn', dawn=diary.character.dawn, goal=night.DAWN)}"
    for top in (named, unnamed, dawn, bare):
        yield "\n".join((top, *told, *lines, example))
        if top != named:
            yield "\n".join((top, *told, *lines, bare_reply))
    yield "\n".join((bare, *told, *lines))
