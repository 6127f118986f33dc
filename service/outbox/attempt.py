"""One attempt at a claimed message. It must end while the claim holds, or another sender could make one beside it."""

import asyncio
import logging
from functools import partial

from service import errors
from service.book import export
from service.channels import timeouts
from service.channels.base import Fate, File, Outcome, Outgoing, Sender
from service.errors import Unavailable
from service.outbox import claims
from service.outbox.claims import Claim
from service.players.links import Unsubscribing
from service.store.context import Context
from service.store.outbox import LETTER, LetterKind
from templates.letter import Enclosure, Letter

log = logging.getLogger(__name__)


class Attempts:
    """Shares a channel's connections among the messages that are claimed."""

    def __init__(self, context: Context, sender: Sender, stopping: asyncio.Event) -> None:
        self._context = context
        self._sender = sender
        self._stopping = stopping
        self._timeout = context.settings.provider_timeout
        self._unsubscribing = Unsubscribing(context.settings, context.secret)
        self._connections = asyncio.Semaphore(context.settings.connections)
        self._render_lock = asyncio.Lock()
        self._send_gate = asyncio.Lock()

    async def make(self, claim: Claim) -> Outcome:
        letter = LETTER.validate_json(claim.letter)
        has_books = any(enclosure.text is None for enclosure in letter.enclosures)
        files = await self._render_books(claim, letter) if has_books else self._files(claim, letter)
        async with self._connections:
            # One start for each turn of the loop. Connections that move in step all wait for each other's work.
            async with self._send_gate:
                await asyncio.sleep(0)
            if not await self._has_time(claim, renew=has_books or claim.risks_a_copy):
                return Outcome(Fate.LATER, "the messages ahead of it were slow to go")
            message = self._outgoing(claim, letter, files)
            try:
                async with asyncio.timeout(timeouts.ATTEMPT * self._timeout):
                    return await self._sender.send(message)
            except Exception as error:
                return Outcome(Fate.UNKNOWN, f"the attempt was cut off: {errors.describe(error)}")

    async def _has_time(self, claim: Claim, *, renew: bool) -> bool:
        """Whether an attempt that began now would end before the claim does."""
        if self._stopping.is_set():
            return False
        held_since = await self._renew(claim, begun=True) if renew else claim.at
        return held_since is not None and self._context.clock() <= held_since + timeouts.LATEST_START * self._timeout

    async def _renew(self, claim: Claim, *, begun: bool) -> float | None:
        return await asyncio.to_thread(self._context.write, partial(claims.renew, claimed=claim, begun=begun))

    async def _render_books(self, claim: Claim, letter: Letter) -> tuple[File, ...]:
        """A book may take minutes and much memory. So one is made at a time, off the connections, keeping its claim."""
        begun = asyncio.Event()

        async def render_in_turn() -> tuple[File, ...]:
            async with self._render_lock:
                if self._stopping.is_set() or not await self._renew(claim, begun=True):
                    raise Unavailable("the books ahead of it were slow to make")
                begun.set()
                return await asyncio.to_thread(self._files, claim, letter)

        rendering = asyncio.create_task(render_in_turn())
        while True:
            await asyncio.wait([rendering], timeout=self._timeout)
            if rendering.done():
                return rendering.result()
            try:
                await self._renew(claim, begun=begun.is_set())
            except Unavailable as error:
                log.warning("the claim on message %d could not be renewed: %s", claim.entry.id, error)

    def _files(self, claim: Claim, letter: Letter) -> tuple[File, ...]:
        return tuple(
            File(one.name, one.media_type or export.MEDIA_TYPES[one.format], self._content(claim, one))
            for one in letter.enclosures
        )

    def _content(self, claim: Claim, enclosure: Enclosure) -> bytes:
        if enclosure.text is not None:
            return enclosure.text.encode()
        with self._context.read() as work:
            (player,) = work.players([claim.entry.player_id or 0])
            return export.render(work, player, enclosure.format, enclosure.diary_id)

    def _outgoing(self, claim: Claim, letter: Letter, files: tuple[File, ...]) -> Outgoing:
        entry = claim.entry
        return Outgoing(
            id=entry.id,
            to=entry.address,
            letter=letter,
            token=entry.token or "",
            written_at=entry.written_at,
            is_reply=entry.kind in (LetterKind.REPLY, LetterKind.FAREWELL),
            thread=entry.thread,
            files=files,
            unsubscribe_url=self._unsubscribing.url(entry.id) if entry.token and entry.player_id else None,
            in_doubt_since=entry.in_doubt_since,
            other_ids=claim.other_ids,
        )
