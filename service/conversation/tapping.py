"""The buttons under an answer, and whether one that is tapped still stands."""

from service.conversation import next_steps
from service.conversation.turn import Turn
from service.outbox import buttons

_MOST_UNLISTED = 3
"""Moves that an answer offers without naming them, besides the plays."""


def is_stale(turn: Turn) -> bool:
    stamp = turn.heard.stamp
    player = turn.player
    if not stamp or stamp == buttons.stamp(player):
        return False
    return all(stamp != buttons.stamp(player, move.about) for move in next_steps.of(turn.work, player))


def offer(turn: Turn) -> None:
    """Call it once the turn has made all its changes."""
    if not (turn.contact.medium.has_buttons and turn.blocks):
        return
    player = turn.player
    steps = next_steps.of(turn.work, player)
    if player.setup or player.status == "stopped":
        turn.buttons = buttons.for_moves(player, steps)
        return
    steps = [step for step in steps if step.is_harmless]
    abouts = {step.send.split()[0]: step.about for step in steps}
    unfinished = {step.send.strip() for step in steps if step.send.endswith(" ")}
    # A list may also hold mere examples, such as a TIME for somewhere else.
    listed = [
        move._replace(about=abouts.get(move.send.split()[0], ""))
        for move in buttons.choices(turn.blocks)
        if move.is_play or (move.send.split()[0] in abouts and move.send not in unfinished)
    ]
    # At a table a slip of the thumb could end the game for everyone, so only the moves that are listed are offered.
    unlisted = [] if player.table_id else steps
    plays = [step for step in unlisted if step.is_play and turn.notebook.diary.hand_is_seen]
    others = [step for step in unlisted if not step.is_play and not step.send.endswith((":", " "))]
    turn.buttons = buttons.for_moves(player, [*listed, *plays, *others[:_MOST_UNLISTED]])
