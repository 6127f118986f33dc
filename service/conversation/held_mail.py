"""Mail that may or may not be a player's: it has their address or one of their tokens, but not both."""

from collections.abc import Sequence

from service.channels.base import NAMELESS, Address, Incoming
from service.conversation import keywords, phrases, recognise, saved_address, yes_or_no
from service.conversation.turn import Turn
from service.conversation.wrapping import unwrapped
from service.outbox import enqueue
from service.players import consent
from service.store import aliases, codes, counters, inbox, roster
from service.store.counters import DAY
from service.store.inbox import InboxEntry, InboxState
from service.store.outbox import LetterKind
from service.store.records import Contact, Player
from service.store.work import Work
from templates.letter import Block, Letter
from templates.wording import phrase

CODE_DAYS = 7
A_DAY = 20
"""More than this for one player are refused unread, so that a forger cannot fill the disk."""
_SHOWN = 5
_EXCERPT = 300


def own_address(player: Player, channel: str) -> Contact | None:
    """One that has proved itself, or that a player who has no other is joining from."""
    theirs = [contact for contact in player.contacts if contact.channel == channel]
    return next((contact for contact in theirs if contact.confirmed or len(player.contacts) == 1), None)


def where_to_ask(player: Player) -> Contact | None:
    own = (own_address(player, contact.channel) for contact in player.contacts if contact.medium.needs_proof)
    return next((contact for contact in own if contact and contact.stopped in (None, consent.IMPORTED)), None)


def ask(work: Work, player: Player, *, invited: bool = False) -> None:
    """Show the player, at their own address, what is held. Unless they have just invited it, once a day at most.

    The code releases only what this letter shows, so a forgery cannot ride in behind a true message.
    """
    mailbox = where_to_ask(player)
    found = inbox.of_player(work, player.id, InboxState.HELD, _SHOWN + 1)
    player.held = bool(found and mailbox)
    if not (found and mailbox) or not (invited or counters.count(work, "asked", mailbox.address) == 1):
        return
    shown = found[:_SHOWN]
    player.held = len(found) > _SHOWN
    ids = [row.id for row in shown]
    inbox.mark_asked(work, ids)
    others = _other_addresses(work, player, mailbox, shown)
    code = codes.issue(work, "held", player, CODE_DAYS * DAY, ids=ids, aliases=others, channel=mailbox.channel)
    count = len(ids)
    blocks = [Block("text", phrase("held.ask", count=count)), *(_excerpt(row) for row in shown if row.text)]
    if others:
        blocks.append(Block("text", phrase("held.alias", addresses=others)))
    choice = (f"JOIN {code}", phrase("held.choice", count=count))
    blocks.append(Block("choices", phrase("held.confirm", count=count, days=CODE_DAYS), (choice,)))
    saved = Letter("", ()) if others else saved_address.with_card(work, player, mailbox)
    subject = phrase("mail.subject", title=enqueue.title(player), about=phrase("held.subject"))
    enqueue.send(work, mailbox, Letter(subject, (*blocks, *saved.blocks), saved.enclosures), LetterKind.NOTICE)


def _excerpt(row: InboxEntry) -> Block:
    text = row.text or ""
    sender = () if row.sender == NAMELESS else ((phrase("held.sender", address=row.sender),),)
    return Block("quote", text[:_EXCERPT] + "…" * (len(text) > _EXCERPT), sender)


def _other_addresses(work: Work, player: Player, own: Contact, held: Sequence[InboxEntry]) -> tuple[str, ...]:
    """The senders that could become aliases. An address that the player has replaced may be in other hands."""
    return tuple(
        sender.address
        for sender in dict.fromkeys(Address(row.channel, row.sender) for row in held)
        if sender.address not in ("", NAMELESS)
        and own.address not in aliases.written_for(work, sender)
        and roster.former_owner(work, sender) != player.id
    )


def asked_with(heard: Incoming) -> str:
    """The line that confirms, if this message answers the letter that `ask` wrote."""
    if not heard.answers or heard.is_new or not heard.answers.letter.subject.endswith(phrase("held.subject")):
        return ""
    lines = (block.rows[0][0] for block in heard.answers.letter.blocks if block.kind == "choices")
    return next(filter(keywords.join_request, lines), "")


def code_in(work: Work, text: str) -> codes.Code | None:
    request = keywords.join_request(text)
    return codes.find(work, request.code, "held") if request else None


def take_reply(turn: Turn, line: str, text: str) -> str:
    """Act on a freely worded reply to the letter that we `asked_with` this line. Returns what else it says."""
    if keywords.codes_in(text) or keywords.is_stop(text):
        return text
    first, *others = recognise.sentences(unwrapped(text)) or [""]
    rest = text.partition(first)[2].strip() if others else ""
    if keywords.is_no(unwrapped(text)) or _says("not mine", first, ("held", "no")):
        turn.say("held.declined")
        return rest
    code = code_in(turn.work, line)
    if not code or code.expired:
        return text
    is_theirs = _says("mine", first, ("yes", "words")) or (not others and recognise.is_yes(first))
    is_theirs = is_theirs and not yes_or_no.is_qualified(rest)
    # Only a plain yes lets another address in.
    if is_theirs and not code.data.get("aliases"):
        codes.spend(turn.work, code)
        release(turn, code)
    else:
        choice = (line, phrase("held.choice", count=len(code.data["ids"])))
        turn.blocks.append(Block("choices", phrase("held.still"), (choice,)))
    return rest if is_theirs else text


def _says(key: str, sentence: str, also: tuple[str, str]) -> bool:
    words = phrases.words(sentence) if recognise.is_short(sentence) and "?" not in sentence else ""
    is_all = phrases.run_of(("held", key), ("held", "besides"), ("common", "filler"), also).fullmatch(f"{words} ")
    return bool(is_all and phrases.somewhere("held", key).search(words))


def release(turn: Turn, code: codes.Code) -> None:
    """Put confirmed messages back in the inbox, where their `player_id` now vouches for them."""
    work = turn.work
    player = turn.player
    others = tuple(code.data.get("aliases", ()))
    for address in others:
        aliases.add(work, player, Address(code.data["channel"], address))
    # What came from a new alias meanwhile bore a token too, so it is no longer in doubt.
    waiting = [row for state in (InboxState.HELD, InboxState.ASKED) for row in inbox.of_player(work, player.id, state)]
    ids = [row.id for row in waiting if row.id in code.data["ids"] or row.sender in others]
    inbox.mark_asked(work, ids)
    inbox.release(work, ids)
    if not turn.contact.confirmed:
        consent.confirm(work, player, turn.contact)
    turn.say("held.released", count=len(ids), addresses=others)
    turn.send()
    ask(work, player, invited=True)
