"""One attempt at a claimed message. It must end while the claim holds, or another sender could make one beside it."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from service import errors
from service.channels import timeouts
from service.channels.base import Fate, File, Outcome, Outgoing, Sender
from service.channels.registry import CHANNELS
from service.errors import Unavailable
from service.outbox import claims, parcels
from service.outbox.claims import Claim
from service.outbox.parcels import Parcel
from service.players.links import Unsubscribing
from service.store.context import Context
from service.store.outbox import LETTER, LetterKind
from service.store.work import Work
from templates import layout
from templates.letter import Letter

log = logging.getLogger(__name__)

_AROUND_THE_WORDS = 20_000
"""Bytes, for a message's headers and layout."""


class Attempts:
    """Shares a channel's connections among the messages that are claimed."""

    def __init__(self, context: Context, sender: Sender, stopping: asyncio.Event) -> None:
        self._context = context
        self._sender = sender
        self._stopping = stopping
        self._timeout = context.settings.provider_timeout
        self._unsubscribing = Unsubscribing(context.settings, context.secret)
        self._connections = asyncio.Semaphore(context.settings.connections)
        self._books = asyncio.Lock()
        self._making: Claim | None = None
        self._send_gate = asyncio.Lock()

    async def make(self, claim: Claim) -> Outcome:
        letter = LETTER.validate_json(claim.letter)
        if _has_books(letter):
            outcome = await self._keeping(claim, asyncio.create_task(self._send_books(claim, letter)))
        elif letter.enclosures:
            outcome = await self._send_with_files(claim, letter)
        else:
            outcome = await self._send(claim, letter, (), renew=claim.risks_a_copy)
        if outcome.fate is Fate.TOO_LARGE:
            apology = await self._rewrite(claim, partial(parcels.apologise, entry=claim.entry, letter=letter))
            return await self._send(claim, apology, (), renew=True)
        return outcome

    async def _keeping(self, claim: Claim, sending: asyncio.Task[Outcome]) -> Outcome:
        """A book may take minutes, and its claim is renewed meanwhile."""
        while True:
            await asyncio.wait([sending], timeout=self._timeout)
            if sending.done():
                return sending.result()
            try:
                await self._renew(claim, begun=self._making is claim)
            except Unavailable as error:
                log.warning("the claim on message %d could not be renewed: %s", claim.entry.id, error)

    async def _send_books(self, claim: Claim, letter: Letter) -> Outcome:
        """One letter's books are in memory at a time."""
        async with self._books:
            if self._stopping.is_set() or not await self._renew(claim, begun=True):
                raise Unavailable("the books ahead of it were slow to make")
            self._making = claim
            return await self._send_with_files(claim, letter)

    async def _send_with_files(self, claim: Claim, letter: Letter) -> Outcome:
        """A provider may refuse less than it said it would take. Then there is half as much room."""
        room = await self._room(claim, letter)
        while True:
            parcel = await self._pack(claim, letter, room)
            renew = claim.risks_a_copy or _has_books(letter)
            if parcel.later or tuple(parcel.enclosed) != letter.enclosures:
                repack = partial(parcels.repack, entry=claim.entry, letter=letter, parcel=parcel)
                letter = await self._rewrite(claim, repack)
            outcome = await self._send(claim, letter, tuple(parcel.files), renew=renew)
            if outcome.fate is not Fate.TOO_LARGE or not parcel.files:
                return outcome
            room = parcel.size // 2

    async def _room(self, claim: Claim, letter: Letter) -> int:
        """For files. The words go twice, as text and laid out."""
        channel = CHANNELS[claim.entry.channel]
        largest = channel.largest_message
        if not _is_all_text(letter):
            async with self._connections:
                largest = min(largest, await self._sender.largest())
        words = _AROUND_THE_WORDS + 5 * len(layout.text(letter).encode())
        return int((largest - words) / channel.file_growth)

    async def _pack(self, claim: Claim, letter: Letter, room: int) -> Parcel:
        if _is_all_text(letter):
            return parcels.pack(self._context, letter, room)
        parcel = await asyncio.to_thread(parcels.pack, self._context, letter, room)
        if _has_books(letter):
            with TemporaryDirectory(prefix="darkdiaries-") as folder:
                player_id = claim.entry.player_id or 0
                await asyncio.to_thread(parcels.add_books, self._context, player_id, letter, parcel, Path(folder))
        return parcel

    async def _rewrite(self, claim: Claim, change: Callable[[Work], Letter]) -> Letter:
        def if_still_ours(work: Work) -> Letter | None:
            return change(work) if claims.renew(work, claim, begun=True) else None

        if not (letter := await asyncio.to_thread(self._context.write, if_still_ours)):
            raise Unavailable("its files were slow to make")
        return letter

    async def _send(self, claim: Claim, letter: Letter, files: tuple[File, ...], *, renew: bool) -> Outcome:
        async with self._connections:
            # One start for each turn of the loop. Connections that move in step all wait for each other's work.
            async with self._send_gate:
                await asyncio.sleep(0)
            if not await self._has_time(claim, renew=renew):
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

    def _outgoing(self, claim: Claim, letter: Letter, files: tuple[File, ...]) -> Outgoing:
        entry = claim.entry
        can_unsubscribe = entry.token and entry.player_id
        return Outgoing(
            id=entry.id,
            to=entry.address,
            letter=self._unsubscribing.with_link(letter, entry.to, entry.kind) if can_unsubscribe else letter,
            token=entry.token or "",
            written_at=entry.written_at,
            is_reply=entry.kind in (LetterKind.REPLY, LetterKind.FAREWELL),
            thread=entry.thread,
            files=files,
            unsubscribe_url=self._unsubscribing.link_for(entry.to) if can_unsubscribe else None,
            in_doubt_since=entry.in_doubt_since,
            other_ids=claim.other_ids,
            provider_id=entry.provider_id or "",
        )


def _has_books(letter: Letter) -> bool:
    return any(enclosure.is_book for enclosure in letter.enclosures)


def _is_all_text(letter: Letter) -> bool:
    return all(enclosure.is_body or enclosure.text is not None for enclosure in letter.enclosures)
