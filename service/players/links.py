"""Links. Each carries a key, which expires and can be revoked."""

from dataclasses import replace
from datetime import date

from itsdangerous import BadSignature, Signer, base64_decode, base64_encode

from service.channels.base import Address
from service.channels.registry import is_practice
from service.settings import Settings
from service.store import codes
from service.store.counters import DAY
from service.store.outbox import LetterKind
from service.store.records import Player
from service.store.work import Work
from templates.letter import Block, Letter
from templates.wording import phrase

DIARY_DAYS = 14
READING_DAYS = 60
KINDS = ("diary", "week", "book")
_UNASKED = (LetterKind.PROMPT, LetterKind.DIGEST, LetterKind.NOTICE)


def base(settings: Settings) -> str | None:
    if is_practice(settings):
        host = f"[{settings.host}]" if ":" in settings.host else settings.host
        return f"http://{host}:{settings.port}"
    return settings.public_url


def _link(work: Work, player: Player, path: str, kind: str, days: int, **data: object) -> str | None:
    root = base(work.settings)
    return root and f"{root}/{path}/{codes.issue_key(work, kind, player, days * DAY, **data)}"


def to_diary(work: Work, player: Player) -> str | None:
    """Opens everything, to read and to write."""
    return _link(work, player, "open", "diary", DIARY_DAYS)


def to_week(work: Work, player: Player, first: date, last: date) -> str | None:
    """Reads only the pages of these dates."""
    return _link(work, player, "r", "week", READING_DAYS, first=first.isoformat(), last=last.isoformat())


def to_book(work: Work, player: Player, diary_id: int | None) -> str | None:
    """Reads and downloads one diary, or all of them."""
    return _link(work, player, "r", "book", DIARY_DAYS, diary_id=diary_id)


def renewed(work: Work, player: Player, old: codes.Code) -> str | None:
    """A fresh link to just what an old one opened."""
    if old.kind == "diary":
        return to_diary(work, player)
    return _link(work, player, "r", old.kind, READING_DAYS if old.kind == "week" else DIARY_DAYS, **old.data)


class Unsubscribing:
    """One-click links. Each can do nothing but stop one address, and goes on working if that address joins again."""

    def __init__(self, settings: Settings, secret: str) -> None:
        self._root = base(settings)
        self._signer = Signer(secret, salt="unsubscribe")

    def link_for(self, at: Address) -> str | None:
        name = base64_encode(f"{at.channel}:{at.address}")
        return self._root and f"{self._root}/stop/{self._signer.sign(name).decode()}"

    def with_link(self, letter: Letter, at: Address, kind: LetterKind) -> Letter:
        """A letter as it goes out, and so as a reply quotes it: one that was not asked for ends with its link."""
        if kind not in _UNASKED or not (url := self.link_for(at)):
            return letter
        return replace(letter, blocks=(*letter.blocks, Block("link", phrase("web.unsubscribe"), ((url,),))))

    def named_by(self, key: str) -> Address | int | None:
        """The address that a key stops. Keys in older mail give that mail's id in the outbox instead."""
        try:
            name = self._signer.unsign(key)
        except BadSignature:
            return None
        return int(name) if name.isdigit() else Address(*base64_decode(name).decode().split(":", 1))
