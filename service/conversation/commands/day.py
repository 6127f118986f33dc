"""Looking at the diary, and the moves that every rulebook shares."""

from engine import diary
from engine.events import Refusal
from service.book import load
from service.conversation import story
from service.conversation.turn import Commands, Turn
from service.store import pages
from templates.letter import Block
from templates.wording import long_date, short_date

commands = Commands()

_TEXTED_STORY = 450
_RECALLED = 40


@commands.on("cards")
def cards(turn: Turn) -> None:
    turn.blocks += turn.notebook.game.view.cards(turn.notebook.diary, turn.brief)


@commands.on("sheet")
def sheet(turn: Turn) -> None:
    turn.blocks += turn.notebook.game.view.sheet(load.present(turn.work, turn.player, turn.notebook), turn.brief)


@commands.on("rules")
def rules(turn: Turn) -> None:
    turn.blocks += turn.notebook.game.view.rules(turn.notebook.diary, turn.brief)


@commands.on("page")
def page(turn: Turn) -> None:
    notebook, found = story.locate(turn)
    (leaf,) = load.leaves(turn.work, notebook, [found])
    if turn.brief:
        hand = ", ".join(f"{card} {part}".strip() for card, part in leaf.cards)
        turn.blocks.append(Block("text", f"{leaf.heading}, {short_date(leaf.date)}. {hand}"))
    else:
        turn.blocks += [Block("title", leaf.heading), Block("note", long_date(leaf.date))]
        turn.blocks.append(Block("cards", rows=tuple((card, part.title()) for card, part in leaf.cards)))
    cut = turn.brief and len(leaf.story) > _TEXTED_STORY
    if leaf.story:
        turn.blocks.append(Block("quote", "..." + leaf.story[-_TEXTED_STORY:] if cut else leaf.story))
    if cut or not leaf.story:
        turn.say("page.more" if cut else "page.blank")
    if not turn.brief:
        turn.blocks += [Block("dice", rows=leaf.dice), Block("text", "\n".join((*leaf.scenes, *leaf.changes)))]
        turn.blocks.append(Block("note", " · ".join(map(" ".join, leaf.scores))))
    turn.place = (notebook.id, found.number)


@commands.on("strike")
def strike(turn: Turn) -> None:
    text, photos = pages.strike_last(turn.work, *story.locate(turn), turn.message_id)
    if not (text or photos):
        raise Refusal("page.nothing_to_strike")
    if text:
        start = " ".join(text[: _RECALLED * 2].split())
        turn.say("page.struck", start=start if len(start) <= _RECALLED else start[:_RECALLED] + "...")
    if photos:
        turn.say("page.photos_removed", count=photos)


@commands.on("draw")
def draw(turn: Turn) -> None:
    turn.deal(diary.draw(turn.notebook.game.rules, turn.notebook.diary, turn.today, turn.work.chance))
