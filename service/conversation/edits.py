"""A message that its writer has changed. Its passage changes with it, and its cards and commands do not run again."""

from dataclasses import replace

from engine import grammar
from service.conversation import story
from service.conversation.reading import Parts
from service.conversation.turn import Turn
from service.store import inbox, pages


def take(turn: Turn, text: str, parts: Parts) -> None:
    work = turn.work
    notebook = turn.player.notebook
    original = inbox.id_of(work, turn.contact.channel, turn.heard.edits)
    standing = pages.standing(work, notebook, original) if notebook and original else []
    # A provider may call it an edit when only a reaction or a link's preview has changed.
    first = inbox.arrival(work, original) if original else None
    is_as_sent = first and first.raw and text == grammar.tidy(turn.contact.medium.whole_text(first))
    if not notebook or not standing:
        if is_as_sent:
            return
        keepable = "" if turn.player.setup else parts.story
        if keepable:
            turn.player.offer_to_keep(keepable)
        turn.say("edit.not_on_a_page", can_keep=bool(keepable))
        return

    # What was story stays story, even if it now reads as a question or a command.
    pieces = story.by_day(parts.story or text)
    if len(pieces) != len(standing):
        pieces = ["\n\n".join(pieces), *[""] * (len(standing) - 1)]
    has_moves = bool(parts.before or parts.after)
    is_changed = False
    for passage, piece in zip(standing, pieces, strict=True):
        page = pages.get(work, notebook, passage.number) or notebook.diary.page
        reading = notebook.game.rules.read(piece, replace(pages.with_hand(work, notebook, page), played=False))
        has_moves |= bool(reading.play)
        if reading.story != passage.text and story.has_room(
            turn, page.written - len(passage.text) + len(reading.story)
        ):
            pages.amend(work, notebook, page, passage, reading.story, turn.message_id)
            is_changed = True
    if is_changed:
        turn.say("edit.done")
    if has_moves and not (turn.refused or is_as_sent):
        (turn.note if is_changed else turn.say)("edit.no_moves")
