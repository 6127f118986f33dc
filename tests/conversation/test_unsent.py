"""What was sent is what counts."""

from datetime import timedelta
from functools import partial

import pytest

from service.channels.base import Fate, Outcome
from service.inbox import placing
from service.outbox import claims
from tests.dated import Queue, entries, held, new_mail
from tests.room import MONDAY, QUIET, code_in
from tests.web.support import Reader, link_in

NEXT = "9D 2S 5H"


@pytest.fixture
def queue(room, monkeypatch):
    return Queue(room, monkeypatch)


@pytest.fixture
def mara(room, queue):
    """She has played Monday's hand, and Tuesday's prompt is still waiting to go."""
    mara = room.phone().join()
    mara.say("QS 7H Monday.")
    queue.hold()
    room.tomorrow(NEXT)
    return mara


def test_a_text_belongs_to_the_last_page_that_was_sent(mara, queue):
    assert "not reached you yet" in mara.say("1 2 The end of it.")
    assert (entries(mara), mara.page["positive"]) == ([(3, "Monday.\n\n1 2 The end of it.", "QS")], None)
    assert "9D" in queue.release()[-1]["text"]
    mara.say("1 2 Tuesday.")
    assert entries(mara)[1:] == [(4, "Tuesday.", "9D")]


@pytest.mark.parametrize("text", ["AUTO", "UNDO", "BONUS", "9D 2S", "PACE LONG\nAUTO", "DRAW\nAUTO", "PERSON: Ada"])
def test_no_move_touches_a_hand_that_has_not_been_sent(mara, text):
    before = mara.reserves
    mara.say(text)
    if "DRAW" not in text:
        mara.say("1 2")
    assert (mara.page["positive"], mara.reserves, len(mara.diary["pages"])) == (None, before, 2)


@pytest.mark.parametrize("command", ["CARDS", "DRAW"])
def test_asking_for_the_hand_sends_it(mara, command):
    assert "9D" in mara.say(command)
    mara.say("1 2 Tuesday.")
    assert entries(mara)[1:] == [(4, "Tuesday.", "9D")]


def test_page_and_strike_are_about_the_last_page_sent(mara):
    assert "Monday." in mara.say("PAGE")
    assert "Monday." in mara.say("STRIKE")


def test_a_drawn_hand_is_not_played_before_it_has_gone(room, queue):
    mara = room.phone().join()
    mara.say("QS 7H")
    queue.hold(everything=True)
    for text in ("DRAW", "1 2 More of the first."):
        mara.say(text)
    assert (entries(mara), mara.page["positive"]) == ([(3, "1 2 More of the first.", "QS")], None)


def test_a_first_hand_is_not_played_before_it_has_gone(room, queue):
    queue.hold(everything=True)
    mara = room.phone().join()
    mara.say("1 2 Kept.")
    assert entries(mara) == [(3, "Kept.", None)]


def test_a_hand_that_was_seen_yesterday_can_be_played_while_it_is_sent_again(room, queue):
    mara = room.phone().join()
    queue.hold()
    room.tomorrow()
    mara.say("2 1 Monday.")
    assert (entries(mara), mara.page["positive"]) == ([(3, "Monday.", None)], "QS")


@pytest.mark.parametrize("way", ["phone", "mailbox"])
def test_prompts_that_never_went_are_not_unanswered(room, queue, way):
    mara = getattr(room, way)().join()
    room.wait(days=2)
    queue.hold()
    room.wait(days=20)
    assert mara.export()["player"]["status"] == "active"
    assert len(queue.release()) == 1
    room.wait(days=3)
    assert mara.export()["player"]["status"] == "active"
    room.wait(days=1)
    assert mara.export()["player"]["status"] == "paused"


def test_words_on_a_page_whose_hand_never_went_do_not_play_it(room, queue):
    mara = room.mailbox().join()
    mara.say("QS 7H")
    receipt = mara.received[-1]
    queue.hold(everything=True)
    room.tomorrow(NEXT)
    new_mail(mara, receipt, "Tuesday.")
    room.tomorrow(QUIET)
    assert (entries(mara), mara.page["cards"]) == ([(4, "Tuesday.", None)], NEXT.split())


def test_a_joker_in_a_prompt_that_never_went_is_told_with_the_next(room, queue):
    mara, ada = room.phone().join(), room.phone().join()
    mara.say("QS 7H")
    ada.say("QS 7H\nPAUSE 1")
    queue.hold()
    room.tomorrow("JK 2S 5H")
    room.tomorrow("JK 2S 5H")
    queue.release()
    assert "joker" in ada.last.lower()
    assert "joker" in mara.last.lower()


def test_an_ending_that_never_went_comes_before_its_book(room, queue):
    mara = room.mailbox().join()
    mara.say("QS 7H")
    queue.hold()
    room.tomorrow("JK JK 5H")
    assert room.tomorrow() == []
    (ending,) = queue.release()
    assert "final page" in ending["subject"].lower()
    mara.say("The end.")
    assert entries(mara) == [(5, "The end.", None)]
    assert "The end." in room.tomorrow()[-1]["text"]


class TestTwoAddresses:
    def connect(self, room, via):
        phone, mailbox = room.phone().join(), room.mailbox()
        mailbox.say(f"JOIN {code_in(phone.say('CONNECT'))}", fresh=True)
        mailbox.say("YES")
        phone.say(f"VIA {via}")
        phone.say("QS 7H")
        return phone, mailbox

    def test_a_hand_that_only_goes_by_mail_can_be_played_by_text(self, room):
        phone, _ = self.connect(room, "EMAIL")
        room.tomorrow(NEXT)
        phone.say("1 2")
        assert phone.page["positive"] == "9D"

    @pytest.mark.parametrize(("play", "positive"), [("1 2", None), ("9D 2S", "9D")])
    def test_while_its_text_is_still_coming_only_named_cards_show_that_the_mail_was_read(
        self, room, queue, play, positive
    ):
        phone, _ = self.connect(room, "BOTH")
        queue.hold("sms")
        room.tomorrow(NEXT)
        phone.say(play)
        assert phone.page["positive"] == positive


def test_a_hand_that_was_seen_on_the_web_can_be_played_by_text(room, mara):
    assert "9D" in Reader(room).get(link_in(mara.say("LINK"))).html.html
    mara.say("1 2 Tuesday.")
    assert entries(mara)[1:] == [(4, "Tuesday.", "9D")]


class TestTheEveningCutOff:
    @pytest.mark.parametrize(("minutes", "texts"), [(89, 1), (91, 0)])
    def test_a_prompt_that_misses_it_is_not_texted(self, room, mara, queue, minutes, texts):
        room.wait(minutes=minutes)
        assert len(queue.release()) == texts
        assert "9D" in room.tomorrow()[-1]["text"]

    def test_a_mailed_prompt_has_none(self, room, queue):
        room.mailbox().join()
        queue.hold()
        room.wait(days=1, hours=6)
        assert len(queue.release()) == 1

    def test_all_else_that_the_clock_texts_waits_for_the_morning(self, room, queue):
        mara = room.phone().join()
        mara.say("DIGEST TUESDAY")
        mara.say("Only words.")
        queue.hold(everything=True)
        room.clock(MONDAY + timedelta(days=1, hours=6, minutes=36))
        assert queue.release() == []
        assert mara.say("SHEET")
        room.wait(hours=4, minutes=53)
        assert queue.release() == []
        room.wait(minutes=2)
        assert ["played for you" in message["text"] for message in queue.release()] == [True, False]


@pytest.mark.parametrize(("fate", "positive"), [(Fate.SENT, "9D"), (Fate.LATER, None), (None, None)])
def test_a_text_that_crosses_its_prompt_waits_to_learn_whether_that_went(
    room, mara, queue, monkeypatch, fate, positive
):
    queue.hold("email")
    (claim,), _ = room.context.write(partial(claims.claim, channel="sms", most=1, per_second=None))
    outcomes = [(claim, Outcome(fate))] if fate else []
    monkeypatch.setattr(placing.time, "sleep", lambda _: room.context.write(partial(claims.record, finished=outcomes)))
    room.practice.receiver.receive_now(held(mara, "1 2", room.now))
    assert room.practice.receiver.read_some() == 1
    assert mara.page["positive"] == positive


def test_named_cards_show_that_a_prompt_in_doubt_did_arrive(room, mara, queue):
    queue.hold("email")
    (claim,), _ = room.context.write(partial(claims.claim, channel="sms", most=1, per_second=None))
    room.context.write(partial(claims.record, finished=[(claim, Outcome(Fate.UNKNOWN))]))
    mara.say("1 2")
    assert mara.page["positive"] is None
    mara.say("9D 2S")
    assert mara.page["positive"] == "9D"
