"""DIGEST, WEEK, TITLE and EXPORT."""

import calendar
from dataclasses import replace

from engine.events import Refusal
from engine.grammar import SAYING
from service.conversation import weeks
from service.conversation.turn import Commands, Turn
from service.outbox import compose
from service.places import days
from service.players import prompt_times
from templates.markup import one_line

commands = Commands()

LONGEST_TITLE = 80


@commands.on("digest", rf"(?: (?:on )?(off|on|(?:{days.WEEKDAY})s?))?")
def digest(turn: Turn, when: str) -> None:
    player = turn.player
    channel = turn.contact.medium
    when = when.lower()
    if when == "off":
        prompt_times.move_digest(player, None, turn.work.now)
        turn.say("digest.off")
    elif when:
        named = days.weekday(when)
        day = calendar.SUNDAY if named is None else named
        prompt_times.move_digest(player, day, turn.work.now)
        turn.say("digest.day", day=days.WEEKDAYS[day].capitalize())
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
