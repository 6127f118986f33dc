"""Meetings between a phone in one zone and a mailbox in another."""

import re

import pytest

from service.conversation.multiplayer import meetings
from templates import gsm
from tests.room import HAND, MARKS, QUIET, code_in


@pytest.fixture
def mara(room):
    """Connections 5, Wealth 0, Possessions 2, Skills 7."""
    return room.phone().join()


@pytest.fixture
def ada(room, mara):
    """Connections 4, Wealth 5, Possessions 3, Skills 2."""
    return room.mailbox().join(name="Ada", answers=("elite", "family", MARKS), time="3pm New York")


@pytest.fixture
def meet(room, mara, ada):
    def met(card):
        room.stack(card)
        return ada.say("join " + code_in(mara.say("MEET")).lower())

    return met


def bonuses(player):
    return [bonus["reserve"] for bonus in player.diary["bonuses"]]


def refused(player, text, *everyone):
    """The answer to a message that must change nothing."""
    before = [one.export() for one in (player, *everyone)]
    answer = player.say(text)
    assert [one.export() for one in (player, *everyone)] == before
    return answer


@pytest.mark.parametrize("card", ["AS", "2H", "3C"])
def test_an_echo_carries_cards_and_outcome_and_only_a_shared_line(room, meet, mara, ada, card):
    mara.say("QS 7H A private grief.")
    meet(card)
    mara.say("SHARE: The tide came in twice.")
    room.tomorrow(f"{QUIET} {QUIET}")
    assert re.search("Mara's (line|words)", ada.last)
    assert all(part in ada.last for part in ("QS and 7H", "+1 Possessions", "The tide came in twice."))
    assert "Ada's diary is still blank" in mara.last
    assert not any("private" in m["text"] or mara.address in m["raw"] for m in ada.received)
    room.tomorrow()
    assert "Mara" not in ada.last


@pytest.mark.parametrize("card", ["4S", "5D"])
def test_each_gains_a_bonus_for_the_others_highest_reserve(room, meet, mara, ada, card):
    meet(card)
    assert (bonuses(mara), bonuses(ada)) == (["wealth"], ["skills"])
    room.wait(days=6)
    assert bonuses(mara) == ["wealth"]
    room.wait(days=1)
    assert "no bonus" in refused(mara, "BONUS")


@pytest.mark.parametrize("texts", [("BONUS", "QS 7H"), ("QS 7H", "BONUS")])
def test_a_bonus_cancels_the_bad_card_before_or_after_the_play(meet, mara, texts):
    meet("4S")
    for text in texts:
        mara.say(text)
    assert (mara.reserves, bonuses(mara)) == ("5/5 0/0 3/3 7/7", [])
    mara.say("UNDO")
    assert bonuses(mara) == ["wealth"]
    mara.say("7H QS")
    assert "keep your bonus" in refused(mara, "BONUS")


def test_a_boost_lasts_a_week_and_closes_the_play(room, meet, mara):
    meet("4S")
    mara.say("7H QS")
    mara.say("BOOST")
    assert (mara.reserves, bonuses(mara)) == ("5/5 0/1 2/2 7/7", [])
    assert "closed" in refused(mara, "UNDO")
    room.tomorrow(QUIET)
    room.wait(days=6)
    assert mara.reserves == "5/5 0/0 2/2 7/7"


@pytest.mark.parametrize("card", ["6S", "7C"])
@pytest.mark.parametrize(("second", "after"), [(HAND, "steady"), ("JK 2S 3S", "strained")])
def test_strain_lifts_only_if_just_one_is_strained(room, card, second, after):
    mara, ada = room.phone().join("JK 7H QS"), room.phone().join(second, "Ada")
    room.stack(card)
    ada.say("JOIN " + code_in(mara.say("MEET")))
    assert (mara.diary["state"], ada.diary["state"]) == (after, after)


@pytest.mark.parametrize("card", ["8H", "9H", "10H"])
def test_the_higher_may_refresh_the_lower(meet, mara, ada, card):
    ada.say("QS 7H")
    meet(card)
    assert "ACCEPT" in mara.last
    assert "no offer" in refused(ada, "ACCEPT", mara)
    mara.say("ACCEPT")
    assert (mara.reserves[:3], ada.reserves[:3]) == ("5/4", "4/4")
    assert "no offer" in refused(mara, "ACCEPT", ada)
    assert "closed" in refused(ada, "UNDO")


@pytest.mark.parametrize("card", ["JC", "QC", "KC"])
def test_the_higher_may_give_a_permanent_point(meet, mara, ada, card):
    assert "ACCEPT" in meet(card)
    ada.say("Accept.")
    assert (mara.reserves.split()[1], ada.reserves.split()[1]) == ("1/1", "5/4")
    assert "Ada presses the money on you: +1 Wealth" in mara.last


def test_a_tie_does_nothing_and_leaves_the_play_open(meet, mara, ada):
    mara.say("QS 7H")
    assert "level" in meet("KS")
    assert "no offer" in refused(ada, "ACCEPT", mara)
    assert "Taken back" in mara.say("UNDO")


def test_refusing(meet, mara, ada):
    meet("KC")
    ada.say("REFUSE")
    assert "Ada lets the moment pass" in mara.last
    assert "no offer" in refused(ada, "ACCEPT", mara)


def test_an_offer_lapses_and_both_are_told(room, meet, mara, ada):
    meet("KC")
    room.wait(hours=24)
    assert "no offer" in refused(ada, "ACCEPT", mara)
    room.tomorrow()
    assert "lapsed" in mara.last
    assert "lapsed" in ada.last


def test_an_offer_is_checked_again(meet, mara, ada):
    meet("KH")
    mara.say("QS 7H")
    assert "no longer" in refused(mara, "ACCEPT", ada)


def test_giving_and_trading_keep_end_dates(meet, mara, ada):
    meet("4S")
    until = mara.diary["bonuses"][0]["until"]
    assert "holds no Wealth bonus" in refused(mara, "TRADE wealth FOR wealth", ada)
    refused(mara, "trade wealth for skills", ada)
    ada.say("ACCEPT")
    assert (bonuses(mara), bonuses(ada)) == (["skills"], ["wealth"])
    ada.say("GIVE wealth")
    assert [(b["reserve"], b["until"]) for b in mara.diary["bonuses"]] == [("skills", until), ("wealth", until)]
    assert "no Wealth bonus" in refused(ada, "GIVE wealth", mara)
    assert "Which bonus" in refused(mara, "BOOST")


def test_a_trade_of_a_bonus_that_has_gone(meet, mara, ada):
    meet("4S")
    mara.say("TRADE wealth FOR skills\nBOOST")
    assert "ended or been spent" in refused(ada, "ACCEPT", mara)


def test_a_bonus_given_away_cannot_be_had_back_by_undo(meet, mara, ada):
    meet("4S")
    mara.say("QS 7H")
    mara.say("GIVE wealth\nUNDO")
    assert (bonuses(mara), bonuses(ada)) == ([], ["skills", "wealth"])


@pytest.mark.parametrize("text", ["GIVE wealth", "TRADE wealth FOR skills", "SHARE: hello"])
def test_nothing_passes_after_a_day(room, meet, mara, ada, text):
    meet("4S")
    room.wait(hours=24)
    assert "needs a meeting" in refused(mara, text, ada)


def test_sharing_has_bounds(meet, mara, ada):
    meet("6S")
    assert "at most 280" in mara.say("SHARE: " + "a" * 281)
    assert ("a" * 281 in mara.page["story"], "aaa" in str(ada.export())) == (True, False)
    mara.say("SHARE: once more\n" * 5)
    assert "room for 5" in refused(mara, "SHARE: again", ada)


def test_the_scene_is_in_both_diaries_and_both_digests(room, meet, mara, ada):
    meet("6S")
    ada.say("SHARE: Mind the third stair.")
    assert "You met Ada" in mara.page["scenes"][0]
    assert all(part in ada.say("DIGEST") for part in ("You met Mara", "third stair"))
    week = room.web.get(mara.say("DIGEST").split()[-1], follow_redirects=True).text
    assert all(part in week for part in ("You met Ada", "third stair"))


def test_codes_that_will_not_do(room, mara, ada):
    cora, code = room.phone().join(name="Cora"), code_in(mara.say("MEET"))
    assert "wrong" in refused(ada, "JOIN AAAAAAAAA2", mara)
    assert "your own" in refused(mara, f"JOIN {code}")
    second = code_in(mara.say("MEET"))
    ada.say(f"JOIN {code}")
    assert "used" in refused(cora, f"JOIN {code}", mara)
    assert "They have had" in refused(cora, f"JOIN {second}", mara)
    assert "You have had" in refused(ada, "JOIN " + code_in(cora.say("MEET")), cora)
    assert "You have had" in refused(ada, "MEET")
    room.wait(days=3)
    assert "out of date" in refused(cora, f"JOIN {second}", mara)


def test_a_shattered_diary_meets_nobody(room, mara):
    gone = room.phone().join("JK JK 7H")
    assert "live" in refused(gone, "JOIN " + code_in(mara.say("MEET")), mara)


def test_meet_anyone_pairs_only_those_who_asked(room, mara, ada):
    cora = room.phone().join(name="Cora")
    assert "next player" in mara.say("MEET ANYONE")
    mara.say("REFUSE")
    assert "next player" in ada.say("meet anyone")
    assert "You met Ada" in cora.say("MEET ANYONE")
    assert mara.page["scenes"] == []
    mara.say("MEET ANYONE")
    room.wait(days=4)
    assert "Nobody came" in mara.last


def test_a_newcomer_with_a_code_meets_once_they_have_a_character(room, mara):
    cora = room.phone().join(f"{HAND} 6S", "Cora", word="JOIN " + code_in(mara.say("MEET")))
    assert "You met Mara" in cora.last


def test_both_diaries_change_or_neither_does(meet, mara, ada, monkeypatch):
    def fail(*_):
        raise RuntimeError

    monkeypatch.setattr(meetings.enqueue, "notify", fail)
    assert "set aside" in meet("4S")
    assert (bonuses(mara), bonuses(ada), mara.page["scenes"]) == ([], [], [])


def test_changing_zone_buys_no_second_meeting(meet, mara):
    mara.say("TIME 8pm Pacific/Kiritimati")
    meet("4S")
    mara.say("TIME 8pm UTC")
    assert "You have had" in mara.say("MEET")


def test_a_long_shared_line_does_not_swell_a_texted_prompt(room, meet, mara, ada):
    ada.say("QS 7H")
    meet("AS")
    ada.say("SHARE: " + "word " * 50)
    room.tomorrow(f"{QUIET} {QUIET}")
    assert (mara.received[-1]["segments"] <= 4, "word word" in mara.last, "Ada's" in mara.last) == (True, False, True)


@pytest.mark.parametrize(("line", "in_prompt"), [("门后有人。 Não está só 😱", False), ("It’s here…", True)])
def test_a_shared_line_is_texted_as_typed_and_a_prompt_never_spoils_it(room, meet, mara, ada, line, in_prompt):
    meet("AS")
    ada.say(f"SHARE: {line}")
    assert mara.last == f'Ada told you: "{line}"'
    assert mara.say(f"SHARE: {line}") == ('You told Ada: "It\'s here..."' if in_prompt else "You told Ada.")
    assert line in ada.last
    room.tomorrow(f"{QUIET} {QUIET}")
    assert ("told you" in mara.last, gsm.transliterate(mara.last)) == (in_prompt, mara.last)
    assert line in ada.last


def test_a_low_card_asks_each_for_a_line_and_a_late_one_still_shapes_a_prompt(room, meet, mara, ada):
    room.wait(hours=12)
    assert "Lend Mara one line" in meet("2C")
    assert "Lend Ada a line" in mara.last
    mara.say("AUTO")
    room.wait(hours=12)
    mara.say("AUTO")
    ada.say("SHARE: The tide came in twice.")
    room.tomorrow(f"{QUIET} {QUIET}")
    assert ("The tide came in twice." in mara.last, bool(re.search("Ada's (line|words)", mara.last))) == (True, True)
    mara.say("AS JH Mine.")
    assert ("Ada's" in mara.page["questions"][0], "tide" in str(mara.page["questions"])) == (True, False)


def test_an_offer_is_a_scene_and_its_page_has_no_instructions(meet, mara, ada):
    assert "Mara is counting coins" in meet("KC")
    assert "Ada sees you look at the prices" in mara.last
    assert "Mara" in ada.say("ACCEPT").split("?")[0].splitlines()[-1]
    assert "ACCEPT" not in str(ada.page["scenes"])


def test_the_story_notices_when_the_strain_lifts(room):
    mara, ada = room.phone().join("JK 7H QS"), room.phone().join(name="Ada")
    mara.say("7H QS It hums.\nDREAD: the hum")
    room.stack("6S")
    assert "Mara is no longer Strained" in ada.say("JOIN " + code_in(mara.say("MEET")))
    assert "You are no longer Strained" in mara.last
    room.tomorrow(f"{QUIET} {QUIET}")
    (question,) = [line for line in mara.last.splitlines() if "?" in line]
    assert ("Ada" in question, "the hum" in question, "Strained" in mara.last) == (True, True, False)


def test_a_meetings_moves_are_offered_only_while_they_would_work(meet, mara, ada):
    meet("KC")
    assert ("ACCEPT" in ada.say("COMMANDS"), "ACCEPT" in mara.say("COMMANDS")) == (True, False)
    ada.say("REFUSE")
    assert "ACCEPT" not in ada.say("COMMANDS")
