"""Saying who hosts the game, where its operator has given a name or terms."""

from service.conversation.turn import Reply
from templates.wording import phrase


def introduce(reply: Reply) -> None:
    name = phrase("club.name")
    terms = phrase("club.terms")
    if name or (terms and not reply.brief):
        reply.say("club.hosts", club=name, terms=terms)
