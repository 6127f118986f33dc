"""A Shatter, the book, and the notebook's next keeper."""

import pytest

from tests.room import ANSWERS, HAND, code_in


@pytest.fixture
def mara(room):
    """Shattered on her second day, with her final page written."""
    mara = room.mailbox().join("JK 7H QS")
    mara.say("7H QS First day.\nPERSON: Ada")
    mara.say("Struck out.")
    mara.say("STRIKE")
    room.tomorrow("JK 2S 3S")
    mara.say("As ah woke, the dark woke too.")
    return mara


def shatter_by_pen(room):
    mara = room.phone().join("AS AC KH", answers=("4", "2", "2a 5a 5b 5c 5d"))
    for _ in range(2):
        mara.say("AS AC")
        room.tomorrow("AS AC KH")
    assert "You Shatter" in mara.say("AS AC The last ordinary day.")
    return mara


def test_the_book_follows_the_final_page_and_comes_again_after_more_writing(room, mara):
    assert (mara.diary["state"], mara.page["story"]) == ("shattered", "As ah woke, the dark woke too.")
    (book,) = room.tomorrow()
    assert all(part in book["text"] for part in ("First day.", "the dark woke", "PASS"))
    assert [file["name"] for file in book["files"]] == ["the-diary-of-mara.md", "the-diary-of-mara.pdf"]
    assert room.tomorrow() == []
    assert "has ended" in mara.say("DRAW")
    room.wait(days=20)
    mara.say("A postscript.")
    assert "A postscript." in room.tomorrow()[0]["text"]
    assert room.wait(days=20) == []


def test_two_jokers_at_once(room):
    mara = room.phone().join("JK JK 7H")
    assert (mara.diary["state"], "final page" in mara.last) == ("shattered", True)
    assert "/r/" in room.tomorrow()[0]["text"]


def test_a_shatter_by_pen_can_be_taken_back_until_the_final_page_is_begun(room):
    mara = shatter_by_pen(room)
    mara.say("UNDO")
    assert mara.diary["state"] == "steady"
    mara.say("AS AC")
    mara.say("The awakening.")
    assert [page["story"] for page in mara.diary["pages"][-2:]] == ["The last ordinary day.", "The awakening."]
    assert "closed" in mara.say("UNDO")


def test_an_undone_shatter_sends_no_book(room):
    mara = shatter_by_pen(room)
    mara.say("UNDO\nAUTO")
    assert ["Day 4" in message["text"] for message in room.tomorrow()] == [True]


def test_a_passed_notebook_is_an_invitation_and_its_pages_are_inherited(open_room, mara):
    told = mara.say("PASS")
    assert "able to read every page" in told
    closed = open_room(signup="invite")
    cora = closed.phone("+12025550177").join(name="Cora", word=f"JOIN {code_in(told)}")
    assert [page["story"] for page in cora.diary["inherited"]] == [
        "First day.\nPERSON: Ada",
        "As ah woke, the dark woke too.",
    ]
    assert ([keeper["name"] for keeper in cora.diary["keepers"]], cora.page["cards"]) == (["Mara"], HAND.split())
    assert "wrong" in closed.phone("+12025550178").say(f"JOIN {code_in(told)}")
    assert "already gone" in mara.say("PASS")


def test_sealing_replaces_the_open_code_and_shows_only_name_and_dates(room, mara):
    opened, sealed = code_in(mara.say("PASS")), code_in(mara.say("PASS SEALED"))
    assert "wrong" in room.phone().say(f"JOIN {opened}")
    cora = room.mailbox().join(name="Cora", word=f"JOIN {sealed}")
    assert cora.diary["inherited"] == []
    assert cora.diary["keepers"] == [{"name": "Mara", "began": "2031-03-03", "last": "2031-03-04", "sealed": True}]
    cora.say("7H QS Mine.")
    assert not any(secret in str(cora.export()) for secret in ("First day", "Ada"))


def test_a_line_of_three_keepers_outlives_the_first_ones_account(room, mara):
    cora = room.phone().join("JK JK 7H", "Cora", word=f"JOIN {code_in(mara.say('PASS'))}")
    cora.say("Cora's end.")
    mara.say("DELETE " + code_in(mara.say("DELETE"), "DELETE"))
    dell = room.phone().join(name="Dell", word=f"JOIN {code_in(cora.say('PASS'))}")
    assert [page["keeper"] for page in dell.diary["inherited"]] == ["Mara", "Mara", "Cora"]


def test_a_line_that_a_friend_shared_is_not_passed_on(room):
    mara, ada = room.phone().join("JK 7H QS"), room.phone().join(name="Ada")
    room.stack("4S")
    ada.say("JOIN " + code_in(mara.say("MEET")))
    ada.say("SHARE: for you alone")
    mara.say("AUTO")
    room.tomorrow("JK 2S 3S")
    cora = room.phone().join(name="Cora", word=f"JOIN {code_in(mara.say('PASS'))}")
    assert ("You met Ada" in str(cora.export()), "for you alone" in str(cora.export())) == (True, False)


def test_a_player_with_a_live_diary_is_asked_before_taking_a_notebook(room, mara):
    code, cora = code_in(mara.say("PASS")), room.phone().join(name="Cora")
    assert "your own" in mara.say(f"JOIN {code}")
    assert "has ended" in cora.say("PASS")
    assert "again" in cora.say(f"JOIN {code}")
    cora.join(name="Dell", word=f"JOIN {code}")
    assert [(diary["name"], "inherited" in diary) for diary in cora.export()["diaries"]] == [
        ("Cora", False),
        ("Dell", True),
    ]


def test_new_asks_first_while_a_diary_is_live(room):
    mara = room.phone().join()
    assert "again" in mara.say("NEW")
    mara.say("7H QS I changed my mind.")
    assert "again" in mara.say("NEW")
    mara.join(name="Ilse", word="NEW")
    assert [(d["name"], d["pages"][0]["story"]) for d in mara.export()["diaries"]] == [
        ("Mara", "I changed my mind."),
        ("Ilse", None),
    ]
    assert len(room.tomorrow()) == 1


def test_starting_again_at_once_still_brings_the_old_book(room, mara):
    mara.join(name="Ilse", word="NEW", answers=ANSWERS)
    room.tomorrow()
    assert sum("the dark woke" in message["text"] for message in mara.received) == 1


def test_after_new_the_old_diary_still_takes_words_and_can_be_passed(room):
    mara, more = room.phone().join("JK JK 7H"), "One more thing, before I start again: the door was never locked."
    mara.say("NEW")
    assert "Finish making" in mara.say("PASS")
    mara.join(word=more, name="Ilse")
    assert [(d["name"], d["pages"][-1]["story"]) for d in mara.export()["diaries"]] == [("Mara", more), ("Ilse", None)]
    assert "Mara's notebook" in mara.say("PASS")


def told_diary(room):
    """Three days and a final page."""
    mara = room.mailbox().join()
    mara.say("7H QS The lift at Calloway House smelled of oranges.\nPERSON: Ada\nOBJECT: my brass key")
    room.tomorrow("JK 7H QS")
    mara.say("7H QS Somebody left brown shoes on every landing.\nDREAD: the ninth floor")
    room.tomorrow("JK 2S 3S")
    return mara


def test_the_final_page_asks_from_page_one_the_cast_and_the_dread(room):
    mara = told_diary(room)
    assert all(part in mara.last for part in ("smelled of oranges", "your brass key", "the ninth floor", "Ada"))
    mara.say("I pressed nine.")
    assert "the ninth floor" in mara.page["questions"][0]


@pytest.mark.parametrize("way", ["phone", "mailbox"])
def test_an_heir_has_the_last_words_an_object_and_later_the_old_pages(room, way):
    mara = told_diary(room)
    mara.say("I pressed nine. Take the stairs.")
    cora = getattr(room, way)().join(name="Cora", word=f"JOIN {code_in(mara.say('PASS'))}")
    assert all(part in cora.last for part in ("I pressed nine. Take the stairs.", "Mara's brass key"))
    assert [member["name"] for member in cora.diary["cast"]] == ["Mara's brass key"]
    assert not cora.diary["dread"]
    for _ in range(8):
        cora.say("AUTO")
        room.tomorrow()
    heard = "".join(message["text"] for message in cora.received if "good:" in message["text"].lower())
    assert (heard.count("smelled of oranges"), heard.count("brown shoes"), "PERSON: Ada\n" in heard) == (1, 1, False)


def test_a_sealed_notebook_gives_its_heir_nothing_but_a_name(room):
    mara = told_diary(room)
    mara.say("I pressed nine.")
    cora = room.mailbox().join(name="Cora", word=f"JOIN {code_in(mara.say('PASS SEALED'))}")
    assert "Mara's" in cora.last
    for _ in range(5):
        cora.say("AUTO")
        room.tomorrow()
    seen = str(cora.export()) + "".join(message["text"] for message in cora.received)
    assert [
        word for word in ("oranges", "brown shoes", "ninth floor", "pressed nine", "Mara's brass") if word in seen
    ] == []
