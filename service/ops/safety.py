"""Keeping someone out, and reading what players have reported."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime

from service import addresses
from service.conversation.multiplayer.registry import GATHERING_KINDS
from service.errors import RequestRefused
from service.ops import players
from service.players import consent, safety
from service.store import blocks, codes, gatherings, roster
from service.store.blocks import Heard
from service.store.work import Work

_LONGEST_ID = 9


def _find(work: Work, typed: str) -> tuple[int | None, set[str]]:
    """The player, if it is or was one's, and the fingerprints to keep out. The address need not be a player's."""
    typed = typed.strip()
    if typed.isdecimal() and len(typed) <= _LONGEST_ID and (known := safety.fingerprints(work, int(typed))):
        return int(typed), known
    if roster.owners(work, [typed, *addresses.spellings(typed)]):
        player_id = players.find(work, typed)
        return player_id, safety.fingerprints(work, player_id)
    if address := addresses.email(typed) or (typed.startswith("+") and addresses.phone(typed)):
        return None, {safety.fingerprint(work, address)}
    raise RequestRefused(f"No player has the address {typed}. Give a whole email address, or a number with its +.")


def block(work: Work, typed: str) -> bool:
    """Returns whether there is a diary, which is kept."""
    return keep_out(work, *_find(work, typed))


def keep_out(work: Work, player_id: int | None, fingerprints: set[str]) -> bool:
    blocks.add(work, None, player_id, fingerprints)
    if player_id:
        blocks.close_reports(work, player_id)
    if not (player := work.player(player_id or 0)):
        return False
    consent.block(work, player)
    player.seeking_until = None
    codes.revoke(work, player, "notebook", "address", *GATHERING_KINDS)
    for gathering in gatherings.of(work, player):
        GATHERING_KINDS[gathering.kind].leave(work, gathering, player)
    return True


def unblock(work: Work, typed: str) -> None:
    player_id, fingerprints = _find(work, typed)
    if not blocks.remove(work, None, player_id, fingerprints):
        raise RequestRefused(f"{typed} is not blocked. Blocks that players have made are theirs to lift.")
    if player := work.player(player_id or 0):
        consent.unblock(work, player)


def dismiss(work: Work, typed: str) -> None:
    typed = typed.strip()
    is_id = typed.isdecimal() and len(typed) <= _LONGEST_ID
    if not blocks.close_reports(work, int(typed) if is_id else players.find(work, typed)):
        raise RequestRefused(f"No report about {typed} is open. `darkdiaries players reports` lists them.")


def open_reports(work: Work) -> list[list[Heard]]:
    """Each is all that one player heard from another, oldest first."""
    found = defaultdict(list)
    for heard in blocks.reported(work):
        found[heard.speaker_id, heard.player_id].append(heard)
    return list(found.values())


def _said(report: list[Heard]) -> list[Heard]:
    return [one for one in report if one.name]


def _reasons(report: list[Heard]) -> list[str]:
    return [" ".join(one.line.split()) for one in report if not one.name]


def listing(work: Work) -> Iterator[str]:
    reports = open_reports(work)
    for report in reports:
        last = _said(report)[-1]
        yield f"{_when(last.reported_at or 0)}  {_who(work, last.player_id)} reported {_who(work, last.speaker_id)}:"
        for heard in [one for one in _said(report) if one.line] or [last]:
            said = f"{heard.name}: {heard.line}" if heard.line else f"{heard.name} (only the name; no line was sent)"
            yield f"  {_when(heard.heard_at)}  {said}"
        yield from (f"  Reason given: {reason}" for reason in _reasons(report))
        yield ""
    if reports:
        yield "`darkdiaries players block ID` keeps a player out. `players reports --dismiss ID` closes a report alone."
    else:
        yield "No report is open."


def as_data(work: Work) -> list[dict[str, object]]:
    return [
        {
            "at": datetime.fromtimestamp(int(report[-1].reported_at or 0), UTC),
            "by": report[-1].player_id,
            "about": report[-1].speaker_id,
            "name": _said(report)[-1].name,
            "lines": [heard.line for heard in _said(report) if heard.line],
            **({"reasons": reasons} if (reasons := _reasons(report)) else {}),
        }
        for report in open_reports(work)
    ]


def _who(work: Work, player_id: int) -> str:
    return f"player {player_id} ({', '.join(sorted(blocks.addresses_of(work, player_id))) or 'since erased'})"


def _when(at: float) -> str:
    return f"{datetime.fromtimestamp(at, UTC):%Y-%m-%d %H:%M} UTC"
