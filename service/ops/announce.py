"""One message from the operator to every player who has not stopped."""

from collections import Counter
from dataclasses import dataclass

from service.errors import RequestRefused
from service.outbox import enqueue, usage
from service.outbox.caps import Caps
from service.players import prompt_times
from service.store import audience
from service.store.outbox import LetterKind
from service.store.records import Contact, Player
from service.store.work import Work
from templates import gsm
from templates.letter import Block, Letter
from templates.wording import phrase


@dataclass(frozen=True)
class Estimate:
    players: Counter[str]
    """By channel."""
    segments: int
    cost: float
    asleep: int
    """Those who are not texted until their morning."""
    over_cap: int
    """Segments for which today's cap has no room."""


def estimate(work: Work, text: str) -> Estimate:
    """Raises `RequestRefused`."""
    each = enqueue.segments(_letter(text, brief=True))
    everyone = _everyone(work)
    segments = each * sum(to.medium.metered for _, to in everyone)
    if segments and each >= min(work.settings.sms_player_cap, work.settings.sms_daily_cap):
        raise RequestRefused(f"By text this is {each:,} segments, which is more than a day's cap allows. Shorten it.")
    return Estimate(
        players=Counter(to.channel for _, to in everyone),
        segments=segments,
        cost=usage.cost(work.settings, segments),
        asleep=sum(to.medium.rings and _is_night(player, work.now) for player, to in everyone),
        over_cap=max(segments - Caps(work).left(), 0),
    )


def send(work: Work, text: str) -> int:
    """Write it to the outbox, and say to how many. Raises `RequestRefused`."""
    letters = {brief: _letter(text, brief) for brief in (True, False)}
    everyone = _everyone(work)
    work.by_clock = True
    for _, to in everyone:
        enqueue.send(work, to, letters[to.brief], LetterKind.ANNOUNCEMENT)
    return len(everyone)


def _everyone(work: Work) -> list[tuple[Player, Contact]]:
    """Each player once, where their prompts go. Of two such addresses, the one that costs nothing."""
    return [
        (player, min(contacts, key=lambda contact: contact.medium.metered))
        for player in audience.copies(work)
        if (contacts := player.prompted_at)
    ]


def _is_night(player: Player, now: float) -> bool:
    return prompt_times.next_texting_time(player.zone, player.minute, now) > now


def _letter(text: str, brief: bool) -> Letter:
    if not (text := text.strip()):
        raise RequestRefused("There is nothing to announce: the text is empty.")
    opening = Block("text", phrase("announcement.opening", brief))
    if brief:
        # Only a quotation is texted in its own alphabet, at the higher price.
        return Letter("", (opening, Block("text" if gsm.survives(text) else "quote", text)))
    subject = phrase("announcement.subject", title=enqueue.title(None))
    return Letter(subject, (opening, Block("text", text), Block("note", phrase("announcement.replies"))))
