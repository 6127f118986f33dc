"""DIGEST, WEEK, TITLE and EXPORT."""

import calendar
from dataclasses import replace

from engine.events import Refusal
from engine.grammar import SAYING
from service.conversation import weeks
from service.conversation.turn import Commands, Turn
from service.outbox import compose
from service.players import prompt_times
from templates.markup import one_line

commands = Commands()

LONGEST_TITLE = 80
_DAYS = [name.lower() for name in calendar.day_name]


@commands.on("digest", rf"(?: (?:on )?(off|on|{'|'.join(f'{day}s?|{day[:4]}s?|{day[:3]}' for day in _DAYS)}))?")
def digest(turn: Turn, when: str) -> None:
    player = turn.player
    channel = turn.contact.medium
    when = when.lower()
    if when == "off":
        prompt_times.move_digest(player, None, turn.work.now)
        turn.say("digest.off")
    elif when:
        day = next((n for n, name in enumerate(_DAYS) if name.startswith(when[:3])), calendar.SUNDAY)
        prompt_times.move_digest(player, day, turn.work.now)
        turn.say("digest.day", day=_DAYS[day].capitalize())
    elif letter := compose.week_digest(turn.work, player, turn.today - 6 * prompt_times.DAY, turn.today, channel):
        turn.send_letter(letter)
    else:
        raise Refusal("digest.empty")


@commands.on("week", SAYING, inline=True)
def week(turn: Turn, words: str) -> None:
    weeks.answer(turn, words)


@commands.on("title", SAYING)
def title(turn: Turn, words: str) -> None:
    name = one_line(words)
    if name[:1] in '"“' and name[-1:] in '"”':
        name = name[1:-1].strip()
    name = name.removesuffix(".") if name.count(".") == 1 else name
    if not 0 < len(name) <= LONGEST_TITLE:
        raise Refusal("book.title_length", most=LONGEST_TITLE)
    notebook = turn.notebook
    notebook.book_owed |= notebook.diary.ended and name != notebook.diary.title
    notebook.update(replace(notebook.diary, title=name))
    turn.say("book.titled", title=name, again=notebook.book_owed)


@commands.on("export", "(?: (md|markdown|json|html|pdf|epub))?")
def export(turn: Turn, form: str) -> None:
    forms = [form.lower().replace("markdown", "md")] if form else ["md", "pdf", "json", "epub", "html"]
    reply = turn.at_own_address()
    reply.send_letter(compose.everything(turn.work, turn.player, forms, reply.contact.medium.carries_files))
