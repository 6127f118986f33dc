"""A diary that takes notice of its story: the cast, the dread, and the questions that a page answered."""

import re

import pytest

from engine import noticing
from templates import asking

HEARTS = "AH 2H JH"
"""Played as `AH JH`, it does no harm, and each of its cards can ask about a person."""


@pytest.fixture
def mara(room):
    return room.mailbox().join()


def prompts(room, player, days, cards=HEARTS):
    found = []
    for _ in range(days):
        player.say("AUTO")
        found.append(room.tomorrow(cards)[-1]["text"])
    return found


def asked_of(name, texts):
    return [line.strip() for text in texts for line in text.splitlines() if name in line and "?" in line]


def test_by_mail_the_question_comes_first_and_the_ledger_last_and_each_play_is_a_link(room, mara):
    (text,) = prompts(room, mara, 1, "7H QS 3C")
    paragraphs = text.split("\n\n")
    assert paragraphs[2].rstrip().endswith("?")
    assert text.index("3C if good:") < text.index("You have Connections")
    assert mara.received[-1]["raw"].count('href="mailto:') >= 6


def test_the_second_day_says_how_a_diary_goes_and_ends(room, mara):
    assert ["A second joker ends" in text for text in prompts(room, mara, 2)] == [True, False]


def test_a_page_keeps_its_leading_question_and_those_of_its_two_cards(mara):
    prompt = mara.last
    mara.say("QS 7H Rain.")
    lead, good, bad = mara.page["questions"]
    assert lead in prompt
    assert re.search(rf"Queen of spades\s+If it is good: {re.escape(good)}", prompt)
    assert f"If it is bad: {bad}" in prompt.split("Queen of spades")[0]
    mara.say("UNDO")
    mara.say("7H QS")
    assert (mara.page["questions"][0], good in mara.page["questions"]) == (lead, False)


@pytest.mark.parametrize(("play", "is_answered"), [("7H QS", True), ("QS 7H", False)])
def test_by_text_a_page_keeps_only_a_question_that_was_seen(room, play, is_answered):
    mara = room.phone().join()
    question = re.search("7H [ai]s good: (.*)", mara.last)[1]
    mara.say(f"{play} Rain.")
    assert mara.page["questions"] == [question] * is_answered


def test_cards_without_a_story_are_answered_with_their_two_questions(room):
    mara = room.phone().join()
    asked = re.findall("(?:QS good|7H bad): (.*)", mara.say("QS 7H"))
    mara.say("Rain.")
    assert (len(asked), mara.page["questions"]) == (2, asked)


def test_a_hand_that_waits_keeps_its_questions(room, mara):
    before = re.findall("If it is .*", mara.last)
    assert re.findall("If it is .*", room.tomorrow()[-1]["text"]) == before


def test_a_card_suggests_one_of_the_cast_but_not_every_day(room, mara):
    assert "if you like: Who is" in mara.say("7H QS Rain.")
    room.tomorrow()
    assert not re.search("One more, if you like", mara.say("7H QS More rain."))


def test_nobody_is_asked_for_in_the_answer_to_a_story_that_names_someone(mara):
    assert "One more, if you like" not in mara.say("7H QS Rain.\nPERSON: Ada")


def test_a_name_that_keeps_turning_up_is_offered_once(room, mara):
    answers = []
    for story in ("Lunch with Priya in Leeds.", "Priya rang from Leeds.", "I told Priya."):
        answers.append(mara.say(f"7H QS {story}"))
        room.tomorrow()
    assert ["mention Priya?" in answer for answer in answers] == [False, True, False]


def test_the_gone_get_questions_of_their_own_and_no_others(room, mara):
    mara.say("PERSON: Mr Okafor, my neighbour")
    assert "Mr Okafor is gone" in mara.say("7H QS They carried him down.\nGONE: okafor, on the stairs")
    assert (mara.diary["cast"][0]["gone"], "on the stairs" in mara.say("CAST")) == (True, True)
    asked = asked_of("Okafor", prompts(room, mara, 7))
    assert len(asked) == 2
    assert {line.replace("Mr Okafor", "{gone}") for line in asked} <= set(asking.pools()["gone"]["any"])
    assert "is back" in mara.say("PERSON: Mr Okafor")


def test_a_death_in_the_story_stops_the_questions_until_the_player_says(room, mara):
    mara.say("PERSON: Ada")
    assert "GONE: Ada" in mara.say("7H QS Ada died last night.")
    assert not asked_of("Ada", prompts(room, mara, 3))
    mara.say("PERSON: Ada")
    assert asked_of("Ada", prompts(room, mara, 1))


def test_gone_takes_a_name_from_the_story_and_refuses_one_from_nowhere(mara):
    mara.say("7H QS I found Tobias on the towpath.")
    assert "Tobias is gone" in mara.say("GONE: Tobias")
    assert "nothing has changed" in mara.say("Gone: all the milk")
    assert mara.page["story"].endswith("Gone: all the milk")


def test_the_week_after_a_joker_draws_the_dread_nearer_and_then_the_jokers_return(room):
    mara = room.phone().join()
    mara.say("PERSON: Ada\nOBJECT: My key")
    (joker,) = prompts(room, mara, 1, "JK 7H QS")
    assert "DREAD:" in joker
    mara.say("DREAD: The hum in my walls")
    week = prompts(room, mara, 7)
    assert all("the hum in your walls" in text and ("Ada" in text or "your key" in text) for text in week)
    assert ["may be the last" in text for text in week] == [False] * 6 + [True]
    assert mara.diary["dread"] == "The hum in my walls"


def test_with_no_name_it_still_builds(room):
    mara = room.phone().join("JK 7H QS")
    stages = asking.pools("templates.dark_diaries")["strained"]
    for number, text in enumerate(prompts(room, mara, 6), 1):
        assert any(question in text for question in stages[f"day{number}"])


def test_a_dread_too_long_for_a_name_is_kept_as_story(mara):
    long = "DREAD: " + "it goes on and on " * 5
    assert "up to 60" in mara.say(long)
    assert (mara.page["story"], bool(mara.diary["dread"])) == (long.strip(), False)


def test_on_paper_there_is_no_talk_of_a_respite(room, mara):
    assert "18 days" in mara.say("PACE PAPER")
    assert not re.search(
        "six days|jokers are back", "".join(prompts(room, mara, 1, "JK 7H QS") + prompts(room, mara, 7))
    )


def test_cast_lines_do_not_print_as_prose(mara):
    mara.say("7H QS I knocked.\nPERSON: Ada, my landlady\nDREAD: the hum\nShe did not come.")
    digest = mara.say("DIGEST")
    assert ("I knocked." in digest, "PERSON:" in digest, "DREAD:" in digest) == (True, False, False)


def test_thing_names_an_object_and_a_street_is_nobody(room):
    mara = room.phone().join()
    assert "will mention the brass punch" in mara.say("THING: the brass punch")
    assert noticing.names("I followed Dennis down Chapel Steps.", frozenset()) == ["Dennis"]
