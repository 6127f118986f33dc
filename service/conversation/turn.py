"""One message being answered, and how commands are declared."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from textwrap import shorten
from typing import Any

from engine.diary import Step
from engine.events import Event, Fact, Refusal
from engine.grammar import Verb
from service.channels.base import Incoming
from service.channels.local import WEB
from service.outbox import caps, enqueue, prompts
from service.store.codes import Code
from service.store.gatherings import Gathering
from service.store.outbox import LetterKind
from service.store.records import Contact, Notebook, Place, Player
from service.store.work import Work
from templates.letter import Block, Button, Enclosure, Letter
from templates.view import Suggestion
from templates.wording import phrase

_RECALLED = 40


class Reply:
    """The answer to a message. What is said gathers into one letter, until `send`."""

    def __init__(self, work: Work, contact: Contact, message_id: int, heard: Incoming) -> None:
        self.work = work
        self.contact = contact
        self.message_id = message_id
        self.heard = heard
        self.brief = contact.brief
        self.blocks: list[Block] = []
        self.enclosures: list[Enclosure] = []
        self.buttons: tuple[Button, ...] = ()
        self.subject = ""
        self.place: Place | None = None
        """Where a reply to this answer belongs."""
        self.sent: list[Letter] = []
        self.declined = False
        """Something that it asked for was refused."""
        self._after_refusal: list[Callable[[], object]] = []

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """If the block raises `Refusal`, nothing that it changed or said remains, but for what `if_refused` names."""
        before = {name: copy(value) if isinstance(value, list) else value for name, value in vars(self).items()}
        self._after_refusal = []
        try:
            with self.work.all_or_nothing():
                yield
        except Refusal:
            wanted = self._after_refusal
            vars(self).update(before)
            self.declined = True
            for action in wanted:
                action()
            raise

    def if_refused(self, action: Callable[[], object]) -> None:
        """Name something that a refusal of this command must do, such as counting a wrong guess."""
        self._after_refusal.append(action)

    def say(self, kind: str, /, **facts: Fact) -> None:
        self.blocks.append(Block("text", phrase(kind, self.brief, **facts)))

    def note(self, kind: str, /, **facts: Fact) -> None:
        """Small print, which a text carries only if it costs nothing."""
        self.blocks.append(Block("note", phrase(kind, self.brief, **facts)))

    def say_left_out(self, words: str) -> None:
        if words:
            self.say("help.left_out", words=shorten(words, _RECALLED, placeholder="..."))

    def send(self, kind: LetterKind = LetterKind.REPLY, *, even_if_stopped: bool = False) -> None:
        blocks = tuple(block for block in self.blocks if block.text or block.rows)
        enclosures = tuple(self.enclosures)
        self.blocks = []
        self.enclosures = []
        if blocks:
            letter = Letter(self.subject or self._subject(), blocks, enclosures, self.buttons)
            self._enqueue(letter, kind, self.place, self.heard.thread, even_if_stopped=even_if_stopped)

    def send_letter(self, letter: Letter, place: Place | None = None) -> None:
        """Send a letter of its own, after whatever has been said so far."""
        self.send()
        self._enqueue(letter, LetterKind.REPLY, place, "")

    def _subject(self) -> str:
        heard = self.heard
        subject = heard.answers.letter.subject if heard.answers and not heard.is_new else ""
        return "Re: " + subject.removeprefix("Re: ") if subject else enqueue.title(None)

    def _enqueue(
        self, letter: Letter, kind: LetterKind, place: Place | None, thread: str, *, even_if_stopped: bool = False
    ) -> None:
        self.sent.append(letter)
        contact = self.contact
        is_wanted = not contact.stopped or even_if_stopped
        if is_wanted and contact.medium is not WEB and not self.heard.answered:
            enqueue.send(self.work, contact, letter, kind, place, thread=thread)


class Turn(Reply):
    """A player's message. `answers` is the page that it is for, if that may not be the newest. See `dating`."""

    def __init__(
        self,
        work: Work,
        player: Player,
        contact: Contact,
        message_id: int,
        heard: Incoming,
        answers: Place | None = None,
    ) -> None:
        super().__init__(work, contact, message_id, heard)
        self.player = player
        self.answers = answers
        self.answers_lost = False
        """It answers a prompt that a restore has lost, so nobody knows its cards."""
        self.for_date: date | None = None
        """The date that its next words are about, if their page was chosen by date."""
        self.today = player.today(work.now)
        self.confirming = player.confirming
        player.confirming = None
        self.has_business = False
        """Besides any story, it asks or orders something. Its answer then confirms the story, and offers no tips."""
        self.refused = False
        """Its words could not go on a page."""
        self.erased = False
        """It was the player's last: nothing of theirs may be kept."""

    @property
    def notebook(self) -> Notebook:
        if not self.player.notebook:
            raise Refusal("join.finish_first")
        return self.player.notebook

    @property
    def is_late(self) -> bool:
        """Whether it answers a page from before the newest hand."""
        if not self.answers:
            return False
        return self.answers[0] != self.notebook.id or self.answers[1] < self.notebook.diary.page.dealt_on

    def tell(self, events: Iterable[Event]) -> None:
        self.blocks += enqueue.words(self.player, events, self.brief)

    def apply(self, step: Step[Any]) -> None:
        self.notebook.update(step.diary)
        prompts.keep_questions(self.notebook, self.brief)
        self.tell(step.events)
        # Once a letter about a page has gone, its hand counts as seen.
        self.place = self.notebook.open_place if step.diary.hand_is_seen else self.answers

    def deal(self, step: Step[Any]) -> None:
        """Apply a step that deals a hand, and send its prompt."""
        self.notebook.update(step.diary)
        self.send_letter(prompts.prompt(self.notebook, step.events, self.brief), self.notebook.open_place)

    def confirm(self, request: str, kind: str, /, **facts: Fact) -> None:
        """Go on only if the last message asked for the same thing; otherwise ask whether they mean it."""
        if self.confirming != request:
            self.if_refused(partial(setattr, self.player, "confirming", request))
            raise Refusal(kind, **facts)

    def at_own_address(self, *, even_if_stopped: bool = False) -> Reply:
        """An answer that may hold a key. It is never shown on the web, where a leaked link could renew itself."""
        if self.contact.medium is not WEB:
            return self
        contacts = self.player.prompted_at
        if even_if_stopped and not contacts:
            contacts = [one for one in self.player.contacts if one.confirmed and not one.medium.blocks_after_stop]
        if not contacts:
            raise Refusal("link.nowhere")
        contact = next((one for one in (*contacts, *self.player.reachable) if caps.has_room(self.work, one)), None)
        if not contact:
            raise Refusal("trouble.no_room")
        self.say("link.sent", channel=contact.channel)
        return Reply(self.work, contact, self.message_id, Incoming(""))

    def resumes(self) -> str | None:
        """The date on which a pause ends by itself."""
        return self.player.resume_on.isoformat() if self.player.resume_on else None

    def next_prompt(self) -> str | None:
        """The date of their next cards, if any will come."""
        player = self.player
        if player.due_at is None or not player.notebook or player.notebook.diary.ended:
            return None
        return player.today(player.due_at).isoformat()


Handler = Callable[..., None]
"""Takes the turn, then the groups of its verb's pattern. A `Refusal` undoes all that it did."""


class Commands:
    """Verbs, and the functions that obey them."""

    def __init__(self, *others: "Commands") -> None:
        self.verbs: list[Verb] = [verb for other in others for verb in other.verbs]
        self.handlers: dict[str, Handler] = {word: run for other in others for word, run in other.handlers.items()}

    def on(self, word: str, rest: str = "", **options: Any) -> Callable[[Handler], Handler]:
        def declare(handler: Handler) -> Handler:
            self.verbs.append(Verb(word, rest, **options))
            self.handlers[word] = handler
            return handler

        return declare


@dataclass(frozen=True)
class GatheringKind:
    """A way of playing with other people."""

    rulebook: str
    commands: Commands
    """For players of that rulebook, and for anyone whose `table_id` is a gathering of this kind."""
    join: Callable[[Turn, Code], None]
    """Redeem its code."""
    when_due: Callable[[Work, Gathering], None]
    leave: Callable[[Work, Gathering, Player], None]
    """The player's account is about to be erased."""
    for_anyone: Commands = field(default_factory=Commands)
    """For a player of any rulebook, even one who is still making a character."""
    news: Callable[[Work, Player], Sequence[Event]] | None = None
    """What the daily prompt adds for a player with a `table_id`. Only the kind that seats players has it."""
    suggestions: Callable[[Work, Player], Sequence[Suggestion]] | None = None
    """The moves open to a player in one. It is asked of every player, and they go before their own game's."""
    how_to_play: Callable[[Work, Player, bool], str] | None = None
    """What HELP tells a player with a `table_id`, in the place of their own game's. Takes `brief`."""
    part: Callable[[Work, Gathering, Player, Player], None] | None = None
    """The first player has blocked the second. Without this, the first leaves."""
    overhear: Callable[[Turn, str], None] | None = None
    """A player with a `table_id` has sent this story, which is now on their page."""
