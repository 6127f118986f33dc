"""The settings page. Each field calls the handler of the command that does the same by message."""

from collections.abc import Callable, Mapping
from functools import partial
from hashlib import sha256

from flask import Blueprint, Response, abort, request

from engine.events import Refusal
from service.conversation.commands import account, addresses, books, leaving, timing
from service.conversation.turn import Turn
from service.places import times, zones
from service.places.days import WEEKDAYS
from service.store.records import Player
from service.web import forms
from service.web.forms import field
from service.web.session import COOKIE, admitted
from templates.wording import phrase, phrases

blueprint = Blueprint("preferences", __name__, url_prefix="/diary")

_LONGEST_VALUE = 80


def _pause(turn: Turn, days: str) -> None:
    if days and not days.isdecimal():
        raise Refusal("pause.range", most=timing.LONGEST_PAUSE)
    timing.pause(turn, days)


_FIELDS: dict[str, Callable[[Turn, str], None]] = {
    "time": timing.set_time,
    "digest": books.digest,
    "via": addresses.via,
    "pause": _pause,
}


def _values(player: Player) -> dict[str, str]:
    """Each field as the settings stand."""
    chosen = [contact.medium for contact in player.prompted_at]
    return {
        "time": f"{times.show(player.minute)} {zones.spelling(player.zone)}",
        "digest": "off" if player.digest_day is None else WEEKDAYS[player.digest_day],
        "via": chosen[0].via_words[0] if len(chosen) == 1 and chosen[0].via_words else "both",
        "pause": "",
    }


def _ways(player: Player) -> list[tuple[str, str]]:
    """What VIA could choose, each with its label."""
    theirs = [contact.medium for contact in player.reachable if contact.medium.via_words]
    ways = [(one.via_words[0], phrase(f"channel.{one.key}.way")) for one in theirs]
    return [*((word, way[0].upper() + way[1:]) for word, way in ways), ("both", "Both ways")]


@blueprint.get("/settings")
def show() -> str:
    with admitted() as visit:
        return visit.render(
            "settings.html",
            player=visit.player,
            values=_values(visit.player),
            digests=[*((day, f"On {day.title()}s") for day in WEEKDAYS), ("off", "Never")],
            ways=_ways(visit.player),
            longest_pause=timing.LONGEST_PAUSE,
            answer=forms.receipt(visit),
        )


def _value(name: str) -> str:
    """A command may be copied into its box whole, as in "TIME 8pm"."""
    return " ".join(part for part in field(name)[:_LONGEST_VALUE].split() if part.lower() != name)


@blueprint.post("/settings")
def change() -> Response:
    """Every button saves every field that was changed, so a change made by message meanwhile is not undone."""
    changed = {name: _value(name) for name in _FIELDS if _value(name) not in ("", field(f"was-{name}"))}
    pressed = field("do")
    if pressed == "pause":
        changed.setdefault("pause", "")
    elif pressed not in ("save", "resume", "connect"):
        abort(400)
    lines = [f"{name.upper()} {value}".strip() for name, value in changed.items()]
    text = "\n".join(lines if pressed in ("save", "pause") else [*lines, pressed.upper()])
    return forms.take(text, partial(_change, changed, pressed), uses=list(_FIELDS)).show("preferences.show")


def _change(changed: Mapping[str, str], pressed: str, turn: Turn) -> None:
    """The commands' own answers tell of other commands, so the page has words of its own."""
    try:
        for name, value in changed.items():
            _FIELDS[name](turn, value)
        if pressed == "resume":
            timing.resume(turn)
        turn.blocks = []
        if changed or pressed != "connect":
            _say_how_things_stand(turn, saved=bool(changed) or pressed == "resume")
        if pressed == "connect":
            addresses.connect(turn)
    except Refusal as refusal:
        kind = f"web.{refusal.event.kind}"
        why = phrase(kind if kind in phrases() else refusal.event.kind, **refusal.event.facts)
        raise Refusal("web.settings.refused", why=why, unsaved=bool(changed)) from None


def _say_how_things_stand(turn: Turn, *, saved: bool) -> None:
    player = turn.player
    turn.say(
        "web.settings.stand",
        saved=saved,
        **timing.next_cards(turn),
        today=turn.today.isoformat(),
        resting=bool(player.paused),
        ended=turn.notebook.diary.ended,
    )


@blueprint.post("/links")
def end_links() -> Response:
    return forms.take("LINK OFF", lambda turn: account.link(turn, "off")).show("preferences.show")


def _erasing_code() -> str:
    """Typing it shows that this is meant. It is no secret from whoever holds the link."""
    digest = sha256(b"erase " + request.cookies.get(COOKIE, "").encode()).hexdigest()
    return str(int(digest, 16) % 900_000 + 100_000)


@blueprint.get("/delete")
def ask_to_delete() -> str:
    with admitted() as visit:
        return visit.render("delete.html", code=_erasing_code(), answer=forms.receipt(visit))


@blueprint.post("/delete")
def delete() -> Response:
    is_right = "".join(filter(str.isdecimal, field("code"))) == _erasing_code()
    return forms.take("DELETE", partial(_delete, is_right)).show("preferences.ask_to_delete")


def _delete(is_right: bool, turn: Turn) -> None:
    if not is_right:
        raise Refusal("web.wrong_code")
    leaving.erase(turn.work, turn.player)
    turn.erased = True
