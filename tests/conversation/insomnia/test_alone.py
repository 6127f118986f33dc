import re
from statistics import median

import pytest

from engine import diary
from engine.events import Refusal
from engine.insomnia import night, options
from tests.conversation.insomnia.support import (
    ANSWERS,
    HAND,
    RULES,
    TODAY,
    Loaded,
    insomniac,
    join,
    numbers,
    rolling,
    written,
)
from tests.engine.insomnia import simulate

FULL = ("fight", "flight", "fight")


def face(book, dice, typed="", card="2H"):
    chance = Loaded(dice)
    book = night.face(book, card, options.read(typed), chance).diary
    assert chance.left == 0
    return book


def next_night(book):
    return diary.morning(RULES, book, TODAY, Loaded())[1].diary


@pytest.mark.parametrize(
    ("card", "dawn", "pain"), [("AS", 0, 2), ("2S", 19, 2), ("3S", 0, 3), ("QS", 20, 8), ("KS", 149, 15)]
)
def test_pain(card, dawn, pain):
    assert night.pain(card, dawn) == pain


def test_only_success_brings_dawn():
    assert face(insomniac(), "144 14").character.dawn == 2
    lost = face(insomniac(), "144 11").character
    assert (lost.dawn, lost.sheet.exhaustion) == (0, 1)


def test_despair_spent_on_a_roll_is_not_yet_hope_for_it():
    after = face(insomniac(despair=1), "544 11", "hope").character
    assert (after.dawn, after.pot.despair, after.pot.hope) == (0, 0, 1)


def test_a_crash_passes_without_cards_and_a_sleeper_wakes_after_one_conflict():
    book = face(insomniac(exhaustion=6, checked=("fight",)), "111 611111 11 3")
    for _ in range(2):
        with pytest.raises(Refusal, match="out"):
            diary.draw(RULES, book, TODAY, Loaded())
        book = next_night(written(book))
        assert (book.character.state, book.page.cards) == ("crashed", ())
    book = next_night(written(book))
    assert (book.character.state, book.character.sheet.exhaustion, book.character.sheet.checked) == ("sleeper", 0, ())
    assert face(book, "611 11").character.state == "awake"


def test_a_changed_choice_can_undo_a_crash_and_brings_back_the_same_one():
    crashed = face(insomniac(exhaustion=6, checked=("fight",), crashes=1), "611 1111111 11 5", "push")
    assert (crashed.ended, crashed.character.state) == (True, "taken")
    rested = night.choose(crashed, "rest", Loaded()).diary
    assert (rested.ended, rested.character.state, rested.character.crashes) == (False, "awake", 1)
    again = night.choose(rested, "calm", Loaded()).diary
    assert (again.character.sheet, again.page) == (crashed.character.sheet, crashed.page)


def test_choices_close_with_the_page_or_once_hope_is_spent():
    book = face(insomniac(hope=1), "111 6 11", "mad 1")
    for closed in (next_night(book), night.mend(book, "response").diary):
        with pytest.raises(Refusal, match=r"choice\.none"):
            night.choose(closed, "flight", Loaded())
    with pytest.raises(Refusal, match="impossible"):
        night.choose(book, "rest", Loaded())


def test_endings_are_checked_in_order():
    near = {"dawn": 149, "crashes": 1, "exhaustion": 6}
    pain = "4" * night.pain("2H", 149)
    last_snap = insomniac(discipline=1, madness=2, checked=FULL, **near)
    assert face(last_snap, f"1 1111111 61 {pain}", "push").character.state == "nightmare"
    assert face(insomniac(**near), f"111 611111 {pain} 1").character.state == "rested"
    assert face(insomniac(**near), f"444 644444 {pain.replace('4', '1')} 1").character.state == "taken"


def test_reflection_takes_the_place_of_the_nights_conflict():
    worn = insomniac(discipline=2, madness=1, hope=3)
    mended = night.mend(worn, "discipline").diary
    assert (mended.character.sheet.discipline, mended.character.pot.hope) == (3, 0)
    with pytest.raises(Refusal, match="over"):
        face(mended, "")
    with pytest.raises(Refusal, match="too_late"):
        night.mend(face(worn, "61 1 11"), "discipline")


def test_sensible_play_mostly_rests_and_timid_play_hardly_ever():
    sensible, timid = ([simulate.play(way, seed) for seed in range(100)] for way in (simulate.sensible, simulate.timid))
    nights = [last for ending, last, _ in sensible if ending == "rested"]
    assert len(nights) >= 74
    assert 22 <= median(nights) <= 29
    assert sum(ending == "rested" for ending, _, _ in timid) <= 8


def test_a_night_by_text(room):
    mara = join(room.phone())
    assert re.search(r"^9S .+ \(25% for 6 Dawn\)$", mara.last, re.MULTILINE)
    assert "For 6 Dawn: 25%, push 38%" in mara.say("CARDS")
    receipt = rolling(mara, "9S push mad 2: I ran", "521 3 66 554421")
    assert all(part in receipt for part in ("Madness dice 6 6", "Won, 3 hits to 2", "panic and lash out", "?"))
    assert "a Flight Response is used" in mara.say("flight")
    assert "nothing more was rolled" in mara.say("KD")
    assert "cannot be taken back" in mara.say("UNDO")
    mara.say("2 doors slammed")
    assert numbers(mara, "rulebook", "state", "exhaustion", "checked", "dawn") == ("insomnia", "awake", 1, 1, 6)
    assert mara.diary["responses"]["flight"] == {"boxes": 1, "checked": 1}
    assert (mara.page["story"], mara.page["dice"]["Madness"]) == ("I ran\n\n2 doors slammed", "6 6")


def test_a_night_by_mail(room):
    mara = join(room.mailbox())
    prompt = mara.received[-1]
    assert "25% to win 6 Dawn" in prompt["text"]
    assert "Discipline: 5 2 1\nExhaustion: 3\nMadness: 6 6" in rolling(mara, "1 push mad 2", "521 3 66 554421")
    colours = [row[:2] for row in simulate.VIEW.dice(face(insomniac(), "111 1 1 11", "push mad 1").page)]
    assert colours == [("Discipline", "white"), ("Exhaustion", "grey"), ("Madness", "red"), ("Pain", "purple")]
    room.tomorrow(HAND)
    assert "closed" in mara.say("9S: too late", to=prompt)
    assert "closed" in mara.say("FLIGHT", to=prompt)
    assert [page["story"] for page in mara.diary["pages"]] == ["too late", None]


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("9S mad 9: I ran", "I ran"),
        ("9S power: I ran", "I ran"),
        ("9S Hope is all I had", "9S Hope is all I had"),
        ("3:15 and still awake", "3:15 and still awake"),
        ("ROLL push: I ran", "ROLL push: I ran"),
        ("I think it has to be the 9S", "I think it has to be the 9S"),
        ("Wake up", "Wake up"),
        ("Aid arrived", "Aid arrived"),
        ("Pain 24 hours a day", "Pain 24 hours a day"),
        ("Roll over, she said", "Roll over, she said"),
    ],
)
def test_a_doubtful_message_is_kept_and_rolls_nothing(room, text, kept):
    mara = join(room.phone())
    assert mara.say(text)
    assert (mara.page["story"], mara.page["dice"]) == (kept, {})


def test_a_silent_hand_waits_and_a_story_faces_the_lowest_pain(room):
    mara = join(room.phone())
    room.tomorrow("3C 4C 5C")
    assert [page["cards"] for page in mara.diary["pages"]] == [HAND.split()]
    mara.say("I could not choose.")
    room.stack(dice=[6, 1, 1, 4, 4])
    room.tomorrow("3C 4C 5C")
    assert (mara.diary["pages"][0]["faced"], mara.diary["dawn"]) == ("2H", 2)
    assert "Won, 2 hits to 0" in mara.received[-2]["text"]
    assert re.search(r"^3C .+ for 3 Dawn", mara.last, re.MULTILINE)


def test_an_ending_opens_a_final_page(room):
    mara = join(room.phone())
    for _ in range(4):
        rolling(mara, "2H mad 1", "111 6 11")
        room.tomorrow(HAND)
    assert numbers(mara, "discipline", "madness", "checked") == (2, 1, 0)
    while mara.diary["state"] == "awake":
        room.tomorrow(HAND)
        receipt = rolling(mara, "2H mad 1", "1" * mara.diary["discipline"] + "6" + "1" * 6)
    assert "Nightmare" in receipt
    mara.say("2 windows are lit.")
    assert (mara.diary["state"], mara.page["final"], mara.page["story"]) == ("nightmare", True, "2 windows are lit.")


def test_auto_answers_every_question(room):
    mara = room.phone().join(HAND, answers=["AUTO"] * 4, word="JOIN INSOMNIA")
    assert mara.diary["talents"]["madness"] in mara.say("SHEET")
    assert all(mara.say(word) for word in ("RULES", "HELP", "COMMANDS", "HOPE", "HOPE EXHAUSTION", "REST", "AUTO"))
    assert mara.page["faced"] == "2H"


def test_awaken_carries_the_name_and_cast(room):
    mara = room.phone().join("JK 2H 3H")
    mara.say("PERSON: Ada, my landlady")
    mara.say("AUTO")
    room.tomorrow("JK 4H 5H")
    for text in ("AWAKEN", *ANSWERS, "OK"):
        mara.say(text)
    assert numbers(mara, "rulebook", "name") == ("insomnia", "Mara")
    assert [member["name"] for member in mara.diary["cast"]] == ["Ada"]


def test_each_question_by_mail_has_a_subject_in_words(room):
    mara = room.mailbox().join(word="JOIN INSOMNIA", answers=ANSWERS)
    assert [mail["subject"].removesuffix(" (Insomnia)") for mail in mara.received[:5]] == [
        "1. Your name",
        "2. What keeps you awake",
        "3. What you do when tired",
        "4. The impossible thing",
        "5. When you panic",
    ]
