"""What a cap on texts does to players."""

from functools import partial

import pytest

from service.channels.base import Address, Fate
from service.conversation.dispatch import respond
from service.inbox.receive import from_the_web
from service.outbox import caps
from service.store import roster
from tests.outbox.test_claims import Outbox, texts
from tests.room import code_in

PROMPT = "p" * 400
"""Three segments."""


def drain(out, channel="sms"):
    """Each address's texts, until no more will go."""
    sent = {}
    for _ in range(6):
        for claim in out.attempt(Fate.SENT, channel):
            sent.setdefault(claim.entry.address, []).extend(texts([claim]))
        out.skip(seconds=1)
    return sent


def spent(out):
    with out.room.context.read() as work:
        return caps.spent_today(work)


def with_mailbox(room, via):
    phone, mailbox = room.phone().join(), room.mailbox()
    mailbox.say(f"JOIN {code_in(phone.say('CONNECT'))}", fresh=True)
    mailbox.say("yes")
    phone.say(f"VIA {via}")
    return phone, mailbox


def test_each_who_goes_without_is_told_once_and_the_cap_holds(open_room):
    out = Outbox(open_room(sms_daily_cap=10))
    phones = [out.room.phone().join().address for _ in range(4)]
    for address in phones:
        out.write(address, PROMPT, "prompt")
    first = drain(out)
    for address in phones:
        out.write(address, "Filed.", "reply")
    then = drain(out)
    told = "We have run out of texts for the day, so some of yours were not sent. What you send is still filed."
    assert [first[address] for address in phones] == [[PROMPT], [PROMPT], [told], [told]]
    assert then == {phones[0]: [told], phones[1]: [told]}
    assert spent(out) == 10


def test_a_player_is_told_again_only_once_texts_have_reached_them(open_room):
    out = Outbox(open_room(sms_daily_cap=3))
    mara = out.room.phone().join().address
    days = []
    for text in (PROMPT, PROMPT, "Short.", PROMPT):
        out.write(mara, text, "prompt")
        days.append([text[:6] for text in drain(out).get(mara, [])])
        out.skip(days=1)
    assert days == [["We hav"], [], ["Short."], ["We hav"]]


def test_a_players_cap_ends_with_one_notice_and_spares_the_others(open_room):
    out = Outbox(open_room(sms_player_cap=3))
    mara, ines = (out.room.phone().join().address for _ in range(2))
    for address in (mara, mara, mara, mara, ines):
        out.write(address)
    told = "That is today's limit on texts from us. What you send is still filed."
    assert drain(out) == {mara: ["x", "x", told], ines: ["x"]}
    out.skip(days=1)
    out.write(mara)
    assert texts(out.claim()) == ["x"]


@pytest.mark.parametrize(("via", "mails"), [("SMS", [PROMPT]), ("BOTH", [])])
def test_a_capped_prompt_goes_to_the_mailbox_unless_it_has_one_of_its_own(open_room, via, mails):
    out = Outbox(open_room(sms_daily_cap=2))
    phone, mailbox = with_mailbox(out.room, via)
    out.write(phone.address, PROMPT, "prompt", place=(1, 1))
    ((told,),) = drain(out).values()
    assert "yours come by email" in told
    assert drain(out, "email").get(mailbox.address, []) == mails


def test_a_text_that_went_by_mail_can_be_answered_there(open_room):
    room = open_room(sms_daily_cap=0)
    out = Outbox(room)
    phone, mailbox = with_mailbox(room, "SMS")
    out.write(phone.address, "Your cards.", "prompt", place=(1, 1))
    assert out.claim() == []
    room.wait(seconds=1)
    assert "could not be texted" in mailbox.last
    mailbox.say("QS 7H The door was ajar.")
    assert (phone.page["positive"], phone.page["story"]) == ("QS", "The door was ajar.")


def test_a_book_waits_for_the_next_morning(open_room):
    out = Outbox(open_room(sms_daily_cap=4))
    mara = out.room.phone().join().address
    out.write(mara, PROMPT, "reply")
    out.write(mara, "The book.", "book")
    assert "your book will come later" in drain(out)[mara][1]
    out.skip(hours=4)
    assert drain(out) == {}
    out.skip(hours=8)
    assert drain(out) == {mara: ["The book."]}


def test_a_stopped_phone_is_not_told(open_room):
    out = Outbox(open_room(sms_daily_cap=2))
    mara = out.room.phone().join()
    mara.say("STOP")
    out.write(mara.address, PROMPT, "reply")
    assert drain(out) == {}


def test_whether_an_answer_has_room_counts_those_that_are_waiting(open_room):
    out = Outbox(open_room(sms_daily_cap=8))
    mara, ines = (out.room.phone().join().address for _ in range(2))

    def has_room():
        with out.room.context.read() as work:
            return caps.has_room(work, roster.contact(work, Address("sms", mara)))

    out.write(ines, PROMPT, "reply")
    assert has_room()
    out.write(ines, "x", "reply")
    assert not has_room()
    drain(out)
    assert not has_room()


def test_a_command_on_the_web_claims_no_text_that_a_cap_would_drop(open_room):
    room = open_room(sms_daily_cap=0)
    room.phone().join()
    with_mailbox(room, "SMS")

    def answer(player_id, work):
        turn = from_the_web(work, work.player(player_id), "LINK", lambda turn: respond(turn, "LINK"))
        return turn.sent[-1].blocks[0].text

    assert "limit on texts" in room.context.write(partial(answer, 1))
    assert "sent to your mailbox" in room.context.write(partial(answer, 2))
