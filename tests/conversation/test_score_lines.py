"""What a prompt and a receipt say of the scores, to someone who has read nothing."""

import re
from itertools import product

import pytest

from engine.dark_diaries.sheet import SUB_RULES
from templates.wording import phrase

STORY = "The bus was late again."


@pytest.mark.parametrize("way", ["phone", "mailbox"])
def test_effects_that_cancel_are_each_given_with_their_cause(room, way):
    mara = getattr(room, way)().join("QS 9S 2S")
    lines = (
        "More than one spade: +1 Possessions.",
        "Good QS: +1 Possessions.",
        "Bad 9S: -1 Possessions for a week.",
        "2S, not picked: -1 Possessions for a week.",
    )
    assert "\n".join(lines) in mara.say(f"QS 9S {STORY}")


@pytest.mark.parametrize("way", ["phone", "mailbox"])
def test_a_first_week_has_no_notation_to_learn(room, way):
    mara = getattr(room, way)().join()
    for hand in ("8D 7S 9H", "KS 10D 4C", "JC 2H 7D", "6D 8H QC"):
        mara.say(f"AUTO\n{STORY}")
        room.tomorrow(hand)
    said = "\n".join(message["text"] for message in mara.received)
    assert re.findall(r"\d of \d|[Rr]egain|luck with (?:dia|hea|clu|spa)|Good: nothing|[Uu]nused|PACE", said) == []


def test_a_point_gained_and_a_point_back_in_one_score_add_up(room):
    mara = room.phone().join()
    mara.say(f"QS 7H {STORY}")
    assert "KH if good: +2 Connections." in room.tomorrow("KH 2D 3C")[0]["text"]


def test_the_first_loss_forever_says_why(room):
    mara = room.phone().join("6H 2D JS", answers=("2", "1", "OK"))
    assert "-1 Connections forever" in mara.last
    assert "does not come back" in mara.last
    mara.say(f"JS 2D {STORY}")
    assert "does not come back" not in room.tomorrow("6H 2D JS")[0]["text"]


def test_a_changed_rule_says_which_cards_it_touches_and_when():
    for rule, how in product(SUB_RULES, ("pen", "pencil", "erase", "highlight")):
        said = phrase("ahead.marked", rule=rule, how=how, detail=2)
        assert rule.split()[0] in said
        assert any(when in said for when in ("tomorrow", "always", "from now on", "forever", "for a while"))


def test_a_mails_text_has_a_line_for_each_card_and_its_html_the_six_plays(room):
    mara = room.mailbox().join()
    assert (mara.last.count(" if good: "), "3C QS" in mara.last) == (3, False)
    assert mara.received[-1]["raw"].count('href="mailto:') >= 6
    assert "3C QS: " in mara.say("CARDS")


def test_only_the_first_two_mailed_receipts_mention_undo(room):
    mara = room.mailbox().join()
    mentions = []
    for _ in range(3):
        mentions.append("UNDO" in mara.say(f"QS 7H {STORY}"))
        room.tomorrow()
    assert mentions == [True, True, False]


@pytest.mark.parametrize(("story", "is_asked"), [(STORY, True), ("", False)])
def test_more_of_the_bad_part_is_asked_only_once_there_is_a_story(room, story, is_asked):
    assert ("On the bad part" in room.mailbox().join().say(f"7H 3C {story}")) == is_asked


def test_the_example_of_changing_the_time_keeps_their_place(room):
    mara = room.phone("+447700900123")
    said = [mara.say(text) for text in ("JOIN", "Mara", "GO")]
    assert "TIME 9pm London" in said[-1]
