"""DIGEST and EXPORT."""

import calendar

from engine.events import Refusal
from service.conversation.turn import Commands, Turn
from service.outbox import compose
from service.players import prompt_times

commands = Commands()

_DAYS = [name.lower() for name in calendar.day_name]


@commands.on("digest", rf"(?: (?:on )?(off|on|{'|'.join(f'{day}s?|{day[:4]}s?|{day[:3]}' for day in _DAYS)}))?")
def digest(turn: Turn, when: str) -> None:
    player = turn.player
    when = when.lower()
    if when == "off":
        prompt_times.move_digest(player, None, turn.work.now)
        turn.say("digest.off")
    elif when:
        day = next((n for n, name in enumerate(_DAYS) if name.startswith(when[:3])), calendar.SUNDAY)
        prompt_times.move_digest(player, day, turn.work.now)
        turn.say("digest.day", day=_DAYS[day].capitalize())
    elif letter := compose.digest(turn.work, player, turn.today - 6 * prompt_times.DAY, turn.today, turn.brief):
        turn.send_letter(letter)
    else:
        raise Refusal("digest.empty")


@commands.on("export", "(?: (md|markdown|json|html|pdf|epub))?")
def export(turn: Turn, form: str) -> None:
    forms = [form.lower().replace("markdown", "md")] if form else ["md", "json", "html", "epub", "pdf"]
    reply = turn.at_own_address()
    reply.send_letter(compose.everything(turn.work, turn.player, forms, reply.contact.medium.carries_files))
