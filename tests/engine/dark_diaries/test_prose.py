"""Picks that are made in prose, and story that looks like them. The messages are model-written."""

import pytest

from engine.dark_diaries import assignment, completing
from engine.grammar import Reading

HAND = ("AS", "8H", "2C")


def read(text, hand=HAND):
    reading = assignment.read(text, hand)
    return reading.play and " ".join(reading.play.args), reading.story


@pytest.mark.parametrize(
    ("text", "story"),
    [
        ("home all day. ace bad he dropped my phone. 8 good it hit 60", "home all day. he dropped my phone. it hit 60"),
        ("eight good we got paid\nace bad the van died", "we got paid\nthe van died"),
        ("8H good, got paid. bad is the ace my van died", "got paid. my van died"),
        ("hearts good she rang, spades bad they towed it", "she rang, they towed it"),
    ],
)
def test_half_a_name_may_head_a_sentence(text, story):
    assert read(text) == ("8H AS", story)


def test_a_doubtful_pair_is_offered_good_card_first():
    text = "ace bad dropped my phone. 8 good sun came out"
    reading = assignment.read(text, HAND)
    assert (reading.play, reading.offer, reading.story) == (None, "8H AS", text)


@pytest.mark.parametrize(
    "text",
    [
        "8 good reasons to stay",
        "2 bad nights in a row",
        "ace bad luck",
        "8 good reasons to stay. 2 bad nights in a row",
        "ace bad luck. 8 good years gone",
        "2 bad he left before the cake",
        "Good 2 my word I went. Bad 8 the whole cake.",
        "Up at 8 good the kids slept. Down by 2 bad the dog barked.",
        "Good was the tea. Bad was the to-do list.",
        "Bad is the for sale sign. Good is the eighth floor.",
        "I ate good. Too bad it rained.",
        "Took 2 off work.",
    ],
)
def test_story_that_looks_like_a_pick(text):
    assert assignment.read(text, HAND) == Reading(text)


@pytest.mark.parametrize(
    "bad", ["the deuce", "the duece", "duce", "duece of clubs", "too of clubs", "to of clubs", "2 off clubs", "the too"]
)
@pytest.mark.parametrize("good", ["the eigth", "ate of hearts", "the ate"])
def test_a_name_may_be_misspelt_or_misheard(good, bad):
    assert read(f"Good is {good}, got paid. Bad is {bad}, van died.") == ("8H 2C", "got paid. van died.")


@pytest.mark.parametrize("word", ["queue", "tree", "there", "Sven", "fire"])
def test_another_word_is_no_misspelling(word):
    for hand in (("AS", "QH", "3C"), ("AS", "7H", "5C")):
        assert read(f"Ace good. Bad is the {word}, it took an hour.", hand)[0] is None


def test_a_card_that_a_phone_made_a_word_of_is_offered():
    text = "KFC 4d. My feet hurt."
    reading = assignment.read(text, ("4D", "10D", "KC"))
    assert (reading.play, reading.offer, reading.story) == (None, "KC 4D", text)
    assert not assignment.read("KFC ok. My feet hurt.", ("4D", "10D", "KC")).offer


@pytest.mark.parametrize(
    ("text", "story"),
    [
        ("Home. Eight good ace bad day off at last", "Home. day off at last"),
        ("Home. bad first: 2c, the taxi. good is ace, a plaster", "Home. the taxi. a plaster"),
        ("Home. Good one is the hearts, had tea. Bad is AS, they've moved it", "Home. had tea. they've moved it"),
        (
            "Home. 8 of hearts good Sofia scored bad is the ace of spades I got a ticket",
            "Home. Sofia scored I got a ticket",
        ),
    ],
)
def test_labels_that_head_a_clause_are_left_out(text, story):
    play, left = read(text)
    assert (bool(play), left) == (True, story)


@pytest.mark.parametrize(
    "text",
    [
        "Home. 8H good news from Mum. AS bad traffic.",
        "Home. 8H good, got paid. What made it bad is the ace of spades I suppose",
        "Home. The soup tasted good 8H. AS bad, it rained.",
        "Home. 8H good, because I got paid. AS bad, it rained.",
        "Got paid, 8H good. AS bad, it rained.",
    ],
)
def test_both_picks_stay_if_either_is_woven_in(text):
    assert read(text) == ("8H AS", text)


def test_labels_are_left_out_while_one_card_is_still_asked_for():
    reading = assignment.read("Home. Queen good ten bad day off", ("QH", "10C", "10S"))
    assert (reading.half, reading.story) == ("good QH", "Home. day off")


@pytest.mark.parametrize(
    ("text", "story"),
    [
        ("i told you the duece. 2 of clubs", ""),
        ("the 2 like i said", ""),
        ("Are you deaf. The 2.", "Are you deaf."),
        ("no, the club", ""),
        ("2 obviously", ""),
        ("No not that. The 2", "No not that."),
        ("like I said before the 2 is the bad one", None),
        ("it has to be 2c really", "it has to be 2c really"),
        ("good grief, the two of clubs, the barber one", None),
    ],
)
def test_a_short_reply_gives_the_other_card(text, story):
    reading = completing.read("good 8H", text, HAND)
    assert reading.play.args == ("8H", "2C")
    assert reading.story == (text if story is None else story)


@pytest.mark.parametrize(
    "text", ["I missed the 2.", "the 2 you fool", "the two, dead in their jar", "Found the two of clubs on the mat"]
)
def test_a_reply_that_may_be_story_is_offered(text):
    reading = completing.read("bad 8H", text, HAND)
    assert (reading.play, reading.offer, reading.story) == (None, "2C 8H", text)


@pytest.mark.parametrize(
    "text",
    [
        *("not the 2", "anything but 2C", "i dont want 2c", "what does 2C do", "the ace or the 2", "2C is good"),
        *("The note said 8H 2C", "The second, the last, my everything."),
        *("no 2c", "not the 2 lol", "it did the club good"),
        *("the 2 of us went out", "2 bad nights in a row", "bed at 2.", "ace bad luck", "home at last", "8H, I said"),
        "We walked a long way by the river and talked of nothing much, and at the end of it took the 2.",
    ],
)
def test_a_reply_that_gives_no_other_card(text):
    assert completing.read("good 8H", text, HAND) is None
