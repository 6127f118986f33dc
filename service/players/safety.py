"""Keeping people apart: who may not meet or join, and hiding a blocked player's lines."""

import hmac
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from engine.events import Event, Fact, Refusal
from service import addresses
from service.store import blocks, pages
from service.store.blocks import Heard
from service.store.records import Player
from service.store.work import Work

HIDDEN = "safety.hidden"
"""A scene that has no words. Its one part is the scene that it hides, less the line, which `heard` names."""


def fingerprint(work: Work, address: str) -> str:
    """How a block names an address, so as to outlast the account. It is keyed, as every phone number can be tried."""
    return hmac.new(work.secret.encode(), f"block {addresses.mailbox(address)}".encode(), "sha256").hexdigest()


def fingerprints(work: Work, player_id: int) -> set[str]:
    """Every one that a player is known by, even if they have been erased since somebody blocked them."""
    present = (fingerprint(work, address) for address in blocks.addresses_of(work, player_id))
    return {*present, *blocks.fingerprints_of(work, player_id)}


def require_welcome(work: Work, address: str) -> None:
    if None in blocks.blockers(work, None, [fingerprint(work, address)]):
        raise Refusal("safety.not_admitted")


def are_apart(work: Work, one: Player, other: Player) -> bool:
    """Whether either has blocked the other."""
    return _has_blocked(work, one, other) or _has_blocked(work, other, one)


def apart_from(work: Work, player: Player) -> set[int]:
    """Those who have blocked this player, and those whom this player has blocked."""
    return {one for one in blocks.blockers(work, player.id, ()) | blocks.blocked_by(work, player.id) if one}


def _has_blocked(work: Work, player: Player, other: Player) -> bool:
    theirs = [fingerprint(work, contact.address) for contact in other.contacts]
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


def hide_lines(work: Work, player: Player, heard: Sequence[Heard]) -> int:
    """Take one speaker's lines off all of a player's pages, and out of their next prompt. Returns how many."""
    ids = {one.line: one.id for one in heard if one.line}
    names = {None, *(one.name for one in heard)}

    def hide(told: Event) -> Event:
        facts = told.facts
        line = str(facts.get("line", ""))
        # A GM's trouble bears the name of the player who faces it.
        is_theirs = facts.get("theirs") and (facts.get("name") in names or "pain" in facts)
        if line not in ids or not is_theirs:
            return told
        return Event(HIDDEN, {"theirs": True, "heard": ids[line]}, (_with_line(told, ""),))

    def without(news: tuple[Event, ...]) -> tuple[Event, ...]:
        return tuple(told for told in news if told.facts.get("line") not in ids)

    if notebook := player.notebook:
        diary = notebook.diary
        notebook.update(replace(diary, tidings=without(diary.tidings), news=without(diary.news)))
    return _change_scenes(work, player, hide)


def restore_lines(work: Work, player: Player, heard: Sequence[Heard]) -> int:
    lines: dict[Fact, str] = {one.id: one.line for one in heard}

    def restore(told: Event) -> Event:
        is_theirs = told.kind == HIDDEN and told.facts["heard"] in lines
        return _with_line(told.parts[0], lines[told.facts["heard"]]) if is_theirs else told

    return _change_scenes(work, player, restore)


def _with_line(told: Event, line: str) -> Event:
    return replace(told, facts=told.facts | {"line": line})


def _change_scenes(work: Work, player: Player, change: Callable[[Event], Event]) -> int:
    """Returns how many scenes changed."""
    count = 0
    for notebook in work.notebooks(player):
        for page in pages.every(work, notebook):
            changed = replace(page, scenes=tuple(map(change, page.scenes)))
            if changed == page:
                continue
            count += sum(before != after for before, after in zip(page.scenes, changed.scenes, strict=True))
            if page.number == notebook.diary.page.number:
                notebook.update(replace(notebook.diary, page=changed))
            else:
                notebook.changed_pages[page.number] = changed
    return count
