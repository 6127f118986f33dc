"""A day of Dark Diaries, by text."""

import pytest

from tests.room import QUIET


@pytest.fixture
def mara(room):
    return room.phone().join()


def test_the_worked_example(room, mara):
    assert "3C if good: no change. If bad: -1 Skills for a week" in mara.last
    mara.say("QS 7H")
    assert mara.reserves == "5/3 0/0 3/3 7/7"
    room.tomorrow("2S 9S 4H")
    mara.say("4H 2S")
    assert mara.reserves == "5/5 0/0 4/2 7/7"
    room.tomorrow("JK 8D 9C")
    assert "Wealth" not in mara.say("8D 9C")
    assert (mara.reserves, mara.diary["state"]) == ("5/5 0/0 4/2 7/7", "strained")
    assert mara.diary["rules"]["diamonds acquisition"] == "clear"
    room.tomorrow()
    room.wait(days=4)
    assert mara.reserves == "5/5 0/0 4/2 7/7"
    room.wait(days=1)
    assert mara.reserves == "5/5 0/0 4/4 7/7"


@pytest.mark.parametrize("texts", [["7H QS One.", "Two."], ["7H QS", "One.", "Two."], ["One.", "Two.\n7H QS"]])
def test_cards_and_story_in_any_order_make_the_same_page(mara, texts):
    for text in texts:
        mara.say(text)
    assert (mara.page["positive"], mara.page["negative"], mara.page["story"]) == ("7H", "QS", "One.\n\nTwo.")


def test_a_prompt_gives_both_results_where_the_good_card_changes_the_bad(room):
    both = "7H if good: no change. If bad: -1 Skills for a week (-2 Connections for a week instead if 2C is good)"
    assert both in room.phone().join("QD 7H 2C").last


def test_story_without_cards_is_kept_and_answered_with_what_is_needed(mara):
    assert "two of 7H QS 3C" in mara.say("Pause for breath, she said")
    assert mara.page["story"] == "Pause for breath, she said"


def test_wrong_cards_are_named_with_the_hand(mara):
    assert "AS and AH are not in the hand (7H QS 3C)" in mara.say("As ah walked")
    assert (mara.page["positive"], mara.page["story"]) == (None, "As ah walked")


def test_a_long_text_in_pieces_is_appended_and_acknowledged_once_in_ten_minutes(room, mara):
    mara.say("7H QS one")
    assert [bool(mara.say(piece)) for piece in ("two", "three", "four")] == [True, False, False]
    room.wait(minutes=10)
    assert mara.say("five")
    assert mara.page["story"].split("\n\n") == ["one", "two", "three", "four", "five"]


def test_a_second_play_changes_nothing_and_points_to_undo(mara):
    mara.say("QS 7H")
    assert "UNDO" in mara.say("7H QS More.")
    assert (mara.page["positive"], mara.page["story"]) == ("QS", "More.")


def test_undo_restores_the_sheet_until_the_next_deal(room, mara):
    mara.say("QS 7H Kept.")
    mara.say("Undo.")
    assert (mara.reserves, mara.page["positive"], mara.page["story"]) == ("5/5 0/0 2/2 7/7", None, "Kept.")
    mara.say("QS 7H")
    room.tomorrow()
    assert "Nothing to take back" in mara.say("UNDO")
    assert mara.reserves == "5/3 0/0 3/3 7/7"


@pytest.mark.parametrize(
    ("hand", "chosen", "command", "rule", "mark"),
    [
        (
            "JS 8D KH",
            "from now on, diamonds cost less when bad",
            "HIGHLIGHT clubs advantage",
            "clubs advantage",
            "highlight",
        ),
        ("8D KH 2C", "a pair of diamonds", "erase advantage", "diamonds advantage", "clear"),
    ],
)
def test_changing_a_restored_sub_rule(room, hand, chosen, command, rule, mark):
    mara = room.phone().join(hand)
    before = mara.diary["rules"]
    receipt = mara.say("1 3" if mark == "highlight" else "1 2").splitlines()
    assert "makes future diamonds kinder" in next(line for line in receipt if not line.startswith("You picked"))
    assert chosen in mara.say("CARDS").lower()
    mara.say(command)
    assert mara.diary["rules"] == before | {rule: mark}


@pytest.mark.parametrize(("card", "word"), [("2C", "pen"), ("4C", "pencil")])
def test_changing_a_crossed_out_sub_rule(room, card, word):
    mara = room.phone().join(f"AS {card} JH", answers=("4", "2", "2a 5a 4c 3b 3d"))
    before = mara.diary["rules"]
    assert f"Bad {card}: makes future clubs kinder" in mara.say("1 2")
    assert "unpicked clubs stop costing" in mara.say("CARDS").lower()
    assert "clubs advantage" in mara.say(f"{word} spades advantage")
    mara.say(f"{word} 5d")
    assert mara.diary["rules"] == before | {"clubs acquisition": word}


def test_changing_the_reserves_of_avoid_and_advantage(room, mara):
    assert "Play today's hand first" in mara.say("USE connections")
    mara.say("7H 3C")
    assert mara.reserves == "5/5 0/0 2/1 7/6"
    assert "Skills or Connections" in mara.say("USE wealth")
    mara.say("USE connections")
    assert mara.reserves == "5/4 0/0 2/1 7/7"
    room.tomorrow("AS KC 2H")
    mara.say("AS KC")
    assert mara.reserves == "5/4 0/0 2/2 7/7"
    mara.say("REFRESH connections")
    assert mara.reserves == "5/5 0/0 2/1 7/7"
    assert "no such choice" in mara.say("PEN clubs avoid")


def test_a_silent_day_keeps_its_hand_and_its_joker_acts_once(room):
    mara = room.phone().join("JK 7H QS")
    room.tomorrow("2S 3S 4S")
    assert [(page["date"], page["cards"]) for page in mara.diary["pages"]] == [("2031-03-04", ["JK", "7H", "QS"])]
    assert mara.diary["state"] == "strained"
    assert "DREAD:" in mara.last


def test_story_without_a_play_is_played_for_them(room, mara):
    mara.say("Only words.")
    told, prompt = room.tomorrow(QUIET)
    first, second = mara.diary["pages"]
    assert (first["positive"], first["negative"], first["date"]) == ("QS", "3C", "2031-03-03")
    assert ("played for you" in told["text"], "AS" in prompt["text"], second["story"]) == (True, True, None)


def test_a_reply_after_midnight_lands_on_the_prompts_day(room, mara):
    room.wait(hours=6)
    mara.say("QS 7H Late.")
    assert "10 Mar" in mara.say("SHEET")
    assert mara.page["date"] == "2031-03-03"


def test_draw_needs_a_played_hand_and_stops_at_three(room, mara):
    assert "Play the hand" in mara.say("DRAW")
    for _ in range(4):
        room.stack(QUIET)
        answer = mara.say("AUTO\nDRAW")
    assert "the most" in answer
    assert [page["date"] for page in mara.diary["pages"]] == ["2031-03-03"] * 4
    room.tomorrow(QUIET)
    room.stack(QUIET)
    assert "Day 6" in mara.say("AUTO\nDRAW")


def test_strike_takes_off_the_last_text_only(room, mara):
    mara.say("One.")
    mara.say("Two.")
    assert "Two." in mara.say("STRIKE")
    assert mara.page["story"] == "One."
    mara.say("STRIKE")
    assert "no text" in mara.say("STRIKE")
    room.tomorrow(QUIET)
    assert mara.page["cards"] == ["7H", "QS", "3C"]


@pytest.mark.parametrize("way", ["phone", "mailbox"])
@pytest.mark.parametrize(
    ("command", "shows"),
    [
        ("CARDS", "3C 7H"),
        ("SHEET", "Minority Independence"),
        ("RULES", "encilled"),
        ("PAGE", "Ça va 🙂"),
        ("CAST", "PERSON:"),
        ("help?", "STOP"),
        ("COMMANDS ALL", "STRIKE"),
    ],
)
def test_looking_changes_nothing(room, way, command, shows):
    mara = getattr(room, way)().join()
    mara.say("Ça va 🙂")
    before = mara.export()
    assert shows in mara.say(command)
    assert mara.export() == before


def test_a_pack_of_ones_own(room, mara):
    assert "DECK OWN" in mara.say("DREW 2S 3S 4S")
    mara.say("DECK OWN")
    assert "already has its hand" in mara.say("DREW 2S 3S 4S")
    mara.say("7H QS")
    assert "DREW" in room.tomorrow()[0]["text"]
    assert "DREW" in mara.say("Story first.")
    assert "three different" in mara.say("DREW 2S 2S 4S")
    assert "is a joker" in mara.say("drew joker, ten of hearts and 4♠️")
    mara.say("TH 4S")
    assert (mara.page["cards"], mara.page["positive"], mara.diary["state"]) == (["10H", "4S", "JK"], "10H", "strained")
    room.tomorrow()
    mara.say("The pack stayed in its box.")
    room.tomorrow(QUIET)
    mara.say("DECK AUTO")
    assert [page["cards"] for page in mara.diary["pages"][-2:]] == [[], QUIET.split()]


def test_long_pace_takes_one_joker_out(room, mara):
    mara.say("PACE LONG\nAUTO")
    room.tomorrow("JK JK 7H QS")
    assert (mara.page["cards"], mara.diary["state"]) == (["JK", "7H", "QS"], "strained")


class TestCast:
    def test_alone_or_within_a_story_that_keeps_the_line(self, mara):
        mara.say("PERSON: Ada, my landlady")
        mara.say("7H QS I knocked.\nobject: the brass key\nIt fitted.")
        assert [(m["kind"], m["name"]) for m in mara.diary["cast"]] == [("person", "Ada"), ("object", "the brass key")]
        assert mara.page["story"] == "I knocked.\nobject: the brass key\nIt fitted."

    def test_one_too_many_is_refused_with_the_way_to_make_room(self, mara):
        assert "FORGET: lamp" in mara.say("OBJECT: key\nOBJECT: lamp\nOBJECT: rope")
        mara.say("FORGET: LAMP\nOBJECT: rope")
        assert [member["name"] for member in mara.diary["cast"]] == ["key", "rope"]
        assert "nothing has changed" in mara.say("FORGET: the lamp on the stairs")

    def test_a_fallen_score_loses_the_newest_and_undo_brings_it_back(self, room):
        mara = room.phone().join("AH 6S KC", answers=("4", "2", "4a 2a 4c 3b 3d"))
        mara.say("OBJECT: key\nOBJECT: lamp")
        assert mara.say("AH 6S").count("lamp") == 2
        assert [member["lost"] for member in mara.diary["cast"]] == [False, True]
        mara.say("UNDO")
        assert [member["lost"] for member in mara.diary["cast"]] == [False, False]

    def test_prompts_call_on_it_by_name(self, room, mara):
        mara.say("PERSON: Ada\nAUTO")
        assert "Ada" in room.tomorrow("AH 2D KC")[0]["text"]


def test_a_jokers_line_says_nothing_of_discards(room):
    lines = room.phone().join("JK 8D 9C").last.splitlines()
    assert [line for line in lines if "if good:" in line] == [
        "8D if good: makes future diamonds kinder. If bad: -2 Skills for a week",
        "9C if good: makes future diamonds kinder. If bad: no change",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Person: the man from the bus who keeps looking at me like he knows",
        "Forget: that is all I want to do tonight, and I cannot.",
        "Share: the last of the bread",
        "2 3 times I knocked",
        "1 2 3 I counted again",
    ],
)
def test_what_is_refused_as_a_move_goes_on_the_page_whole(mara, text):
    mara.say("7H QS")
    assert "Filed" in mara.say(text)
    assert mara.page["story"] == text


@pytest.mark.parametrize(
    ("text", "hint"),
    [("QS it rained", "only one card"), ("Draw near", "command DRAW"), ("Auto.\nI woke", "command AUTO")],
)
def test_a_near_miss_is_answered_even_in_the_quiet_minutes(mara, text, hint):
    mara.say("First.")
    assert hint in mara.say(text)
    assert mara.page["story"] == f"First.\n\n{text}"


def test_undo_and_a_new_play_in_one_message(mara):
    mara.say("7H QS Kept.")
    mara.say("UNDO\nQS 7H")
    assert (mara.page["positive"], mara.page["story"]) == ("QS", "Kept.")
