"""What the practice room offers a player. The moves are those of `next_steps`, and the page only shows them."""

from dataclasses import dataclass, field, replace

from service import games
from service.channels.base import Address, Incoming
from service.conversation import next_steps
from service.conversation.commands import setup
from service.conversation.multiplayer.registry import GATHERING_KINDS
from service.conversation.turn import Turn
from service.store import outbox, transcript
from service.store.records import Contact, Notebook, Player
from service.store.work import Work
from templates.view import Suggestion
from templates.wording import phrase

_WEEK = 7
_MAILS_SEARCHED = 20


@dataclass(frozen=True, slots=True)
class Guide:
    hint: str
    steps: list[Suggestion]
    """The first is the one to take."""
    hand: tuple[str, ...] = ()
    options: list[Suggestion] = field(default_factory=list)
    zone: str | None = None
    go_back_to: int | None = None
    """Set if the message being answered belongs to an older page: the newest that does not."""


def of(work: Work, at: Address, answering: int | None = None) -> Guide:
    """`answering` is the outbox id of the message that they have open."""
    player = work.player_at(at)
    if not player or not (contact := player.contact(at)):
        return Guide(phrase("room.hint.join"), [*_ways_to_join(), *_invitations(work, None)])
    if answering and _is_old(work, player, contact, answering):
        recent = outbox.latest(work, at, _MAILS_SEARCHED)
        current = next((entry.id for entry in recent if not _is_old(work, player, contact, entry.id)), None)
        if current:
            return Guide(phrase("room.hint.old"), [], zone=player.zone, go_back_to=current)
    return replace(_for_player(work, player, contact), zone=player.zone)


def _ways_to_join() -> list[Suggestion]:
    return [
        Suggestion("JOIN" if game is games.DEFAULT else f"JOIN {key.upper()}", game.view.title)
        for key, game in games.GAMES.items()
    ]


def _is_old(work: Work, player: Player, contact: Contact, outbox_id: int) -> bool:
    """Whether a reply to this message would be filed on a page other than the one in hand."""
    place = outbox.place_of(work, outbox_id)
    if not place or player.setup:
        return bool(place)
    return Turn(work, replace(player), contact, 0, Incoming(""), place).is_late


def _for_player(work: Work, player: Player, contact: Contact) -> Guide:
    notebook = player.notebook
    if notebook and not contact.confirmed:
        return Guide(phrase("room.hint.confirm"), [Suggestion("OK", "")])
    steps = next_steps.of(work, player)
    if player.status == "stopped":
        return Guide(phrase("room.hint.stopped"), steps)
    making = setup.of(player)
    if making or not notebook:
        return Guide(phrase("room.hint.making", question=making.question if making else ""), steps)
    diary = notebook.diary
    plays = [step for step in steps if step.is_play]
    hint, sample = _day(notebook, plays)
    first = [Suggestion(sample, phrase("room.sample"))] if sample else []
    return Guide(
        phrase("room.hint.resting") if player.paused else hint,
        [*_invitations(work, player), *first, *steps],
        diary.page.cards if plays else (),
        notebook.game.view.options(diary) if plays else [],
    )


def _day(notebook: Notebook, plays: list[Suggestion]) -> tuple[str, str]:
    """What the page needs, and a whole message that would supply it."""
    diary = notebook.diary
    page = diary.page
    stories = phrase("room.stories").splitlines()
    story = "" if page.written else stories[(page.number - 1) % len(stories)]
    if plays:
        cards = len(plays[0].send.split())
        return phrase("room.hint.play", cards=cards), f"{plays[0].send} {story}".strip()
    if diary.ended:
        is_written = page.final and page.written
        return (phrase("room.hint.ended"), "") if is_written else (phrase("room.hint.final"), phrase("room.last_words"))
    if needed := notebook.game.view.needed(diary, True):
        return needed, ""
    return phrase("room.hint.write" if story else "room.hint.done", is_a_week=page.number >= _WEEK), story


def _invitations(work: Work, player: Player | None) -> list[Suggestion]:
    """Codes that others in the room hold for a friend. One that opens its owner's own diary is never among them."""
    notebook = player and player.notebook
    if not player or not notebook:
        kinds = ["notebook", *GATHERING_KINDS]
    elif player.table_id:
        kinds = []
    elif notebook.diary.ended:
        kinds = ["notebook"]
    else:
        kinds = [key for key, kind in GATHERING_KINDS.items() if kind.rulebook == notebook.rulebook]
    found = transcript.codes_of_others(work, player, kinds)
    return [Suggestion(f"JOIN {code}", phrase("room.invitation")) for code in found]
