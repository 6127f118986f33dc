"""Keeping people apart: who may not meet or join, and hiding a blocked player's lines."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from hashlib import sha256

from engine.diary import Page
from engine.events import Event, Refusal
from service import addresses
from service.store import blocks, pages
from service.store.records import Player
from service.store.work import Work

HIDDEN = "safety.hidden"
"""A scene that has no words. Its one part is the scene that it hides."""


def fingerprint(address: str) -> str:
    """How a block names an address, so that it can outlast the account without holding the address itself."""
    return sha256(addresses.mailbox(address).encode()).hexdigest()


def fingerprints(work: Work, player_id: int) -> set[str]:
    """Every one that a player is known by, even if they have been erased since somebody blocked them."""
    return {*map(fingerprint, blocks.addresses_of(work, player_id)), *blocks.fingerprints_of(work, player_id)}


def require_welcome(work: Work, address: str) -> None:
    if None in blocks.blockers(work, None, [fingerprint(address)]):
        raise Refusal("safety.not_admitted")


def are_apart(work: Work, one: Player, other: Player) -> bool:
    """Whether either has blocked the other."""
    return _has_blocked(work, one, other) or _has_blocked(work, other, one)


def apart_from(work: Work, player: Player) -> set[int]:
    """Those who have blocked this player, and those whom this player has blocked."""
    return {one for one in blocks.blockers(work, player.id, ()) | blocks.blocked_by(work, player.id) if one}


def _has_blocked(work: Work, player: Player, other: Player) -> bool:
    theirs = [fingerprint(contact.address) for contact in other.contacts]
    return player.id in blocks.blockers(work, other.id, theirs)


def require_not_apart(work: Work, player: Player, others: Iterable[Player]) -> None:
    """Before a meeting or a seat at a table. Whoever was blocked is not told so."""
    for other in others:
        if _has_blocked(work, player, other):
            raise Refusal("safety.would_meet")
        if _has_blocked(work, other, player):
            raise Refusal("join.bad_code")


def note_heard(work: Work, player: Player, speaker: Player, name: str, *lines: str) -> None:
    """Remember that a player has been shown another's name, and any words of theirs."""
    for line in lines or ("",):
        blocks.hear(work, player.id, speaker.id, name, line)


def hide_lines(work: Work, player: Player, speaker_id: int, name: str, lines: Collection[str]) -> int:
    """Take one speaker's lines off all of a player's pages, and out of their next prompt. Returns how many."""

    def is_theirs(told: Event) -> bool:
        facts = told.facts
        is_named = told.kind == "table.pain" or facts.get("name") in (name, None)
        return bool(facts.get("theirs")) and facts.get("line") in lines and is_named

    def hide(page: Page) -> Page:
        facts = {"theirs": True, "by": speaker_id}
        scenes = tuple(Event(HIDDEN, dict(facts), (one,)) if is_theirs(one) else one for one in page.scenes)
        return replace(page, scenes=scenes)

    if notebook := player.notebook:
        tidings = tuple(told for told in notebook.diary.tidings if told.facts.get("line") not in lines)
        notebook.update(replace(notebook.diary, tidings=tidings))
    return _change_pages(work, player, hide)


def restore_lines(work: Work, player: Player, speaker_id: int) -> int:
    def restore(page: Page) -> Page:
        scenes = (one.parts[0] if one.kind == HIDDEN and one.facts["by"] == speaker_id else one for one in page.scenes)
        return replace(page, scenes=tuple(scenes))

    return _change_pages(work, player, restore)


def _change_pages(work: Work, player: Player, change: Callable[[Page], Page]) -> int:
    """Returns how many scenes changed."""
    count = 0
    for notebook in work.notebooks(player):
        for page in pages.every(work, notebook):
            changed = change(page)
            if changed == page:
                continue
            count += sum(before != after for before, after in zip(page.scenes, changed.scenes, strict=True))
            if page.number == notebook.diary.page.number:
                notebook.update(replace(notebook.diary, page=changed))
            else:
                notebook.changed_pages[page.number] = changed
    return count
