"""Looking at the diary, and the moves that every rulebook shares."""

from engine import diary
from engine.diary import Page, Step
from engine.events import Refusal
from service.book import load
from service.conversation import dating
from service.conversation.corrections import changing
from service.conversation.turn import Commands, Turn
from service.store import pages
from service.store.records import Notebook
from templates.letter import Block
from templates.wording import long_date, phrase

commands = Commands()

_TEXTED_STORY = 450
_RECALLED = 40
_JUST_NOW = 600


@commands.on("cards")
def cards(turn: Turn) -> None:
    dating.bring_hand_to_today(turn)
    turn.blocks += turn.notebook.game.view.cards(turn.notebook.diary, turn.brief)
    turn.place = turn.notebook.open_place


@commands.on("sheet")
def sheet(turn: Turn) -> None:
    turn.blocks += turn.notebook.game.view.sheet(load.present(turn.work, turn.player, turn.notebook), turn.brief)


@commands.on("rules")
def rules(turn: Turn) -> None:
    turn.blocks += turn.notebook.game.view.rules(turn.notebook.diary, turn.brief)


@commands.on("page")
def page(turn: Turn) -> None:
    notebook, found = dating.locate(turn)
    (leaf,) = load.leaves(turn.work, notebook, [found])
    if turn.brief:
        hand = ", ".join(f"{card} {_part(part)}".strip() for card, part in leaf.cards)
        turn.say("page.top", heading=leaf.heading, date=leaf.date.isoformat(), hand=hand)
    else:
        turn.blocks += [Block("title", leaf.heading), Block("note", long_date(leaf.date))]
        turn.blocks.append(Block("cards", rows=tuple((card, _part(part)) for card, part in leaf.cards)))
    cut = turn.brief and len(leaf.story) > _TEXTED_STORY
    if leaf.story:
        turn.blocks.append(Block("quote", "..." + leaf.story[-_TEXTED_STORY:] if cut else leaf.story))
    if cut or not leaf.story:
        turn.say("page.more" if cut else "page.blank")
    if not turn.brief:
        turn.blocks += [Block("dice", rows=leaf.dice), Block("text", "\n".join((*leaf.scenes, *leaf.changes)))]
        turn.blocks.append(Block("note", " · ".join(_score(name, numbers) for name, numbers in found.scores.items())))
    if found.cards and not found.played:
        turn.say("page.unplayed")
    turn.place = (notebook.id, found.number)


def _score(name: str, numbers: tuple[int, ...]) -> str:
    return phrase("ledger.score", name=name, current=numbers[-1])


def _part(part: str) -> str:
    """What the player made of a card, in their words."""
    return phrase("page.part", part=part) if part else ""


@commands.on("strike", f"({changing.SPANS})?")
def strike(turn: Turn, spans: str) -> None:
    if spans:
        changing.obey(turn, spans)
        return
    text, photos = pages.strike_last(turn.work, *_last_written(turn), turn.message_id)
    if not (text or photos):
        raise Refusal("page.nothing_to_strike")
    if text:
        start = " ".join(text[: _RECALLED * 2].split())
        turn.say("page.struck", start=start if len(start) <= _RECALLED else start[:_RECALLED] + "...")
    if photos:
        turn.say("page.photos_removed", count=photos)


def _last_written(turn: Turn) -> tuple[Notebook, Page]:
    """The page that was written on just now, which may be the day before; or else the one that the message is for."""
    notebook, page = dating.locate(turn)
    is_named = turn.heard.answers and turn.answers
    lately = None if is_named else pages.written_since(turn.work, notebook, turn.work.now - _JUST_NOW)
    return notebook, lately or page


@commands.on("draw")
def draw(turn: Turn) -> None:
    """Someone whose next hand is dealt already, and has yet to reach them, gets that one."""
    notebook = turn.notebook
    if turn.answers_lost:
        raise Refusal("page.lost")
    if not notebook.diary.page.played and not notebook.diary.hand_is_seen:
        turn.deal(Step(notebook.diary, notebook.diary.news))
        return
    step = diary.draw(notebook.game.rules, notebook.diary, turn.today, turn.work.chance)
    pages.turn(turn.work, notebook, step.diary)
    turn.deal(step)
