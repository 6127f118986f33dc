"""Newcomers' slips: signatures, and mending what was filed."""

from email.message import EmailMessage

import pytest

from tests.conversation.newcomers.support import DAY, setting_up

CARD = "Claire Dawson | Senior Negotiator\nHartley & Moss Estate Agents\n0113 496 0123"


def test_a_letters_signature_may_have_a_note_in_brackets(room):
    ken = room.mailbox().join()
    ken.say(f"Dear Dark Diaries,\n\n{DAY}\n\nAll the best,\nKen (Grandad to be)")
    assert ken.page["story"] == DAY


@pytest.mark.parametrize(
    ("name", "text", "story"),
    [
        ("Claire Dawson", f"{DAY}\n\n{CARD}", DAY),
        ("Claire Dawson", f"{DAY}\n\n{CARD}\n\nSent from my iPhone", DAY),
        ("Marjorie Tate", f"{DAY}\n\nMarjorie Tate\nLibrary Media Specialist\nCedar Ridge Middle School", DAY),
        ("Mara Voss", f"{DAY}\n\nMara Voss is not who I am\nNot any more", None),
        ("Mara Voss", f"{DAY}\n\n{CARD}", None),
        ("Claire Dawson", f"The card under my door said:\n\n{CARD}", None),
        ("Claire Dawson", f"{DAY}\n\n{CARD}\nThat line was cut off years ago.", None),
    ],
)
def test_the_writers_own_card_is_a_signature_at_first_sight(room, name, text, story):
    claire = room.mailbox().join()
    mail = EmailMessage()
    mail["From"] = f"{name} <{claire.address}>"
    mail["To"] = claire.received[-1]["reply_to"]
    mail["Subject"] = "Re: Day 1"
    mail.set_content(text)
    room.post("mail", data=mail.as_bytes(), content_type="message/rfc822")
    assert claire.page["story"] == (story or text)


@pytest.mark.parametrize(
    ("requests", "left"),
    [
        (["oh god my work signature was on that, dont put that in the diary"], DAY),
        (["take out the last thing i sent", "no not all of it just the signature bit with my number"], DAY),
        (["Can you delete my phone number from the diary please"], f"{DAY}\n\n{CARD}".removesuffix("\n0113 496 0123")),
    ],
)
def test_a_signature_or_a_number_comes_out_when_asked(room, requests, left):
    claire = room.mailbox().join()
    claire.say(f"{DAY}\n\n{CARD}")
    for request in requests:
        assert "Take this out" in claire.say(request)
    claire.say("yes")
    assert claire.page["story"] == left


@pytest.mark.parametrize(
    ("story", "text", "right"),
    [
        ("It was $210 for a battery.", "oops it was $120 not 210, can you fix that", "It was $120 for a battery."),
        (
            "Took my father to the hospital.",
            "Sorry, I wrote wrong, is not hospital is clinic",
            "Took my father to the clinic.",
        ),
        ("Saw a dog.", "change dog to stag", "Saw a stag."),
    ],
)
def test_a_correction_changes_no_more_than_its_word(room, story, text, right):
    mara = room.phone().join()
    mara.say(f"7H QS {story}")
    mara.say(text)
    assert mara.page["story"] == right


def test_a_farewell_above_a_postscript_is_no_story(room):
    marian = room.mailbox().join()
    marian.say(f"Dear Diaries,\n\n7H QS {DAY}\n\nYours,\nMarian\n\nP.S. The feather was on my pillow.")
    assert marian.page["story"] == f"{DAY}\n\nP.S. The feather was on my pillow."


def test_an_afterthought_stays_with_its_story(room):
    story = "Got locked out and IT said put in a ticket. which you need to log in for."
    teacher = room.mailbox().join()
    assert "joker" in teacher.say(f"7H QS {story} When does the spooky part start btw?")
    assert teacher.page["story"] == story


@pytest.mark.parametrize("keep", ["KEEP the last part, thats the whole joke! ", "KEEP\n", "KEEP. "])
def test_keep_may_have_more_story_after_it(room, keep):
    teacher = room.mailbox().join()
    teacher.say(f"7H QS {DAY} When does the spooky part start?")
    teacher.say(f"{keep}Becca rang later, as she always does")
    assert teacher.page["story"] == f"{DAY}\n\nWhen does the spooky part start?\n\nBecca rang later, as she always does"


def test_strike_may_follow_dismay(room):
    tash = room.phone().join()
    tash.say(f"ty. 7H QS {DAY}")
    tash.say("The printer jammed.")
    tash.say("omg no. strike")
    assert tash.page["story"] == DAY


def test_a_correction_does_not_double_the_word_after_it(room):
    roxy = room.phone().join()
    roxy.say("7H QS feet are killing me 11 hrs")
    assert "put it back" in roxy.say("oops 12 hrs not 11")
    assert roxy.page["story"] == "feet are killing me 12 hrs"
    roxy.say("put it back")
    assert roxy.page["story"] == "feet are killing me 11 hrs"


def test_noticing_a_slip_is_part_of_asking_to_mend_it(room):
    priya = room.mailbox().join()
    priya.say("7H QS Told Sandra she looked tierd and she went very quiet.")
    priya.say("My mum. She would have said nothing.\n\nSorry just noticed I put tierd, can you change it to tired")
    assert priya.page["story"] == (
        "Told Sandra she looked tired and she went very quiet.\n\nMy mum. She would have said nothing."
    )


@pytest.mark.parametrize("text", ["wait what no i said family!!", "huh i picked family"])
def test_a_startled_correction_is_one(room, text):
    assert "Noted: Family." in setting_up(room, "3", "3").say(text)
