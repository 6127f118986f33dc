"""The settings page. Each form calls the handler of the command that does the same by message."""

import calendar
from collections.abc import Callable

from flask import Blueprint, abort

from engine.events import Refusal
from service.conversation.commands import account, addresses, books, leaving
from service.conversation.turn import Turn
from service.places import times
from service.store.records import Player
from service.web import forms
from service.web.forms import Answer, field
from service.web.session import admitted
from templates.wording import phrase

blueprint = Blueprint("preferences", __name__, url_prefix="/diary")


def _pause(turn: Turn, days: str) -> None:
    if days and not days.isdecimal():
        raise Refusal("pause.range", most=account.LONGEST_PAUSE)
    account.pause(turn, days)


_HANDLERS: dict[str, Callable[[Turn, str], None]] = {
    "time": account.set_time,
    "digest": books.digest,
    "via": addresses.via,
    "connect": lambda turn, _: addresses.connect(turn),
    "pause": _pause,
    "resume": lambda turn, _: account.resume(turn),
    "link": account.link,
    "delete": leaving.delete_account,
}
_LONGEST_VALUE = 80


def _ways(player: Player) -> list[tuple[str, str]]:
    """What VIA could choose, each with its label."""
    theirs = [contact.medium for contact in player.reachable if contact.medium.via_words]
    return [
        *((one.via_words[0], phrase(f"channel.{one.key}.way").capitalize()) for one in theirs),
        ("both", "Both ways"),
    ]


@blueprint.get("/settings")
def show(answer: Answer | None = None, word: str = "") -> str:
    with admitted() as visit:
        return visit.render(
            "settings.html",
            player=visit.player,
            when=f"{times.show(visit.player.minute)} {visit.player.zone}",
            digests=[*((day.lower(), f"On {day}s") for day in calendar.day_name), ("off", "Never")],
            ways=_ways(visit.player),
            longest_pause=account.LONGEST_PAUSE,
            answer=answer,
            word=word,
        )


@blueprint.post("/settings")
def change() -> str:
    word = field("do")
    handler = _HANDLERS.get(word) or abort(400)
    # The answers speak of commands, so "DELETE 7K…" or "TIME 8pm" may be copied into the box whole.
    value = " ".join(part for part in field("value")[:_LONGEST_VALUE].split() if part.lower() != word)
    return show(forms.take(f"{word.upper()} {value}".strip(), lambda turn: handler(turn, value)), word)
