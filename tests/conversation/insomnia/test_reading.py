from dataclasses import replace

import pytest

from engine.events import Refusal
from engine.insomnia import creation, options, play
from tests.conversation.insomnia.support import insomniac

PAGE = insomniac(hand="9S 2H AS").page


@pytest.mark.parametrize(
    ("text", "card", "typed", "story"),
    [
        ("9S", "9S", "", ""),
        ("9s.", "9S", "", ""),
        ("9S I ran", "9S", "", "I ran"),
        ("9s I ran", "9S", "", "I ran"),
        ("9S the door gave way", "9S", "", "the door gave way"),
        ("9s: later it stopped", "9S", "", "later it stopped"),
        ("9S I hope she is gone", "9S", "", "I hope she is gone"),
        ("9S I ran until I had no hope left.\nNo power.", "9S", "", "I ran until I had no hope left.\nNo power."),
        ("9S push: I push the door", "9S", "push", "I push the door"),
        ("Two hearts.", "2H", "", ""),
        ("two of hearts\nI ran", "2H", "", "I ran"),
        ("9S. I ran", "9S", "", "I ran"),
        ("9S: Hope is all I had", "9S", "", "Hope is all I had"),
        ("9S\nHope is all I had", "9S", "", "Hope is all I had"),
        ("9S I woke at 3:15", "9S", "", "I woke at 3:15"),
        ("9S Hopeless, as ever", "9S", "", "Hopeless, as ever"),
        ("9S as I ran", "9S", "", "as I ran"),
        ("9S push mad 2: I ran", "9S", "push mad 2", "I ran"),
        ("9S push mad 2:I ran", "9S", "push mad 2", "I ran"),
        ("9S push:3 doors down", "9S", "push", "3 doors down"),
        ("9♠️ PUSH, Mad2 and power\nI ran\n\nfar", "9S", "push mad 2 power", "I ran\n\nfar"),
        ("９Ｓ　ｐｕｓｈ：走った", "9S", "push", "走った"),
        ("nine of spades major hope.", "9S", "major hope", ""),
        ("9 of spades I ran", "9S", "", "I ran"),
        ("2", "2H", "", ""),
        ("2: I ran", "2H", "", "I ran"),
        ("2) I ran", "2H", "", "I ran"),
        ("2) 2H minor: I ran", "2H", "minor", "I ran"),
        ("1 push", "9S", "push", ""),
        ("AS I ran", "AS", "", "I ran"),
        ("as: I ran", "AS", "", "I ran"),
        ("As push: I ran", "AS", "push", "I ran"),
        ("I ran.\n\n9S push", "9S", "push", "I ran."),
        ("2 men waited.\n9S", "9S", "", "2 men waited."),
        ("ok 9S I ran", "9S", "", "I ran"),
        ("Um, I'll take the 9S push: I ran", "9S", "push", "I ran"),
        ("I face 9S. I ran", "9S", "", "I ran"),
        ("face the nine of spades", "9S", "", ""),
        ("roll 9s mad 2", "9S", "mad 2", ""),
        ("(1/2) 9S major: I ran", "9S", "major", "I ran"),
        ("1/2 2H I ran", "2H", "", "I ran"),
        ("(1/2) 2: I ran", "2H", "", "I ran"),
        ("Hi,\n\n9S: I ran", "9S", "", "I ran"),
        ("ok 2", "2H", "", ""),
        ("spades 9 I ran", "9S", "", "I ran"),
        ("Hearts 2 push: I ran", "2H", "push", "I ran"),
        ("S9 I ran", "9S", "", "I ran"),
        ("I ran.\nok 9S", "9S", "", "I ran."),
        ("9s push mr lee from 10th grade is outside", "9S", "push", "mr lee from 10th grade is outside"),
        ("9s push my roommate hugged me", "9S", "push", "my roommate hugged me"),
        ("9s push grabbed my keys and left", "9S", "push", "grabbed my keys and left"),
        ("9S push she is at the door", "9S", "push", "she is at the door"),
        ("9S major the door gives way", "9S", "major", "the door gives way"),
        ("2h minor some dude lives here", "2H", "minor", "some dude lives here"),
        ("9S push mad 2 doors open all down the hall", "9S", "push mad 2", "doors open all down the hall"),
        ("4 weeks?? aight 2h minor: its 4am", "2H", "minor", "4 weeks?? its 4am"),
        ("2 weeks?? ok 9S: I ran", "9S", "", "2 weeks?? I ran"),
        ("9S I ran\npush mad 2", "9S", "push mad 2", "I ran"),
        ("9S: I floor it. use major", "9S", "major", "I floor it."),
        ("9S push: I ran (using my minor talent)", "9S", "push minor", "I ran"),
        ("9S mad 1: I ran. oh and add push pls", "9S", "mad 1 push", "I ran."),
    ],
)
def test_plays(text, card, typed, story):
    reading = play.read(text, PAGE)
    assert (reading.play.args[0], options.read(reading.play.args[1])) == (card, options.read(typed))
    assert reading.story == story


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("9S Hope is all I had", "options"),
        ("9S push the door", "options"),
        ("9S psuh: I ran", "options"),
        ("9S push maya out of the way", "options"),
        ("9S push the door that is stuck", "options"),
        ("9S push through it was all I could do", "options"),
        ("9S push comes to shove", "options"),
        ("9S major headache is back", "options"),
        ("9S minor cuts on both hands", "options"),
        ("9S mad 2 power is out again", "options"),
        ("9S mad 2 is that how it works?", "options"),
        ("9S mad 2 or maybe 2H", "options"),
        ("9S It was only a cut. Minor.", "options"),
        ("9S I ran. dont use major", "options"),
        ("it said to reply like 9S push: I ran", "named"),
        ("what a day. 9S push: I ran. 2H push: I hid", "named"),
        ("9S psuh mad 2: I ran", "options"),
        ("9S mad two: I ran", "options"),
        ("9S: push mad 2", "options"),
        ("9S\npush: I ran", "options"),
        ("9S push: mad 2: I ran", "options"),
        ("9S I ran. Push.", "options"),
        ("9S I ran and ran push mad 2", "options"),
        ("9S\npush mad 2 I ran", "options"),
        ("9S\npush I ran", "options"),
        ("9S\nuse hope", "options"),
        ("push\nI ran\n9S", "options"),
        ("9S use hope", "options"),
        ("9S +2 mad", "options"),
        ("9S +2", "options"),
        ("9S with 2 madness dice I ran", "options"),
        ("2h of sleep last night", "story"),
        ("2H OF SLEEP", "story"),
        ("2h 20m of sleep", "story"),
        ("2h, maybe less", "story"),
        ("2 h later I woke", "story"),
        ("9s later it stopped", "story"),
        ("Two hearts. That is what she drew.", "story"),
        ("Two hearts.\nThat is what she drew.", "story"),
        ("She drew one card.\nTwo hearts.", "story"),
        ("1) milk\n2) salt", "story"),
        ("I counted down.\n3\n2\n1", "story"),
        ("2 men waited", "story"),
        ("3:15 and still awake", "story"),
        ("3: 15 and still awake", "story"),
        ("1, 2, 3 and still awake", "story"),
        ("2.30 again", "story"),
        ("As I walked", "story"),
        ("AS I WALKED", "story"),
        ("Two hearts stopped", "story"),
        ("9S 2H I woke", "two_cards"),
        ("7H push: I ran", "not_in_hand"),
        ("JK", "not_in_hand"),
        ("ok 7H", "not_in_hand"),
        ("Today 2h of sleep", "story"),
        ("So as I walked", "story"),
        ("Tonight, 3: the number of knocks", "story"),
        ("H2 was the ward", "story"),
        ("I held 9S", "named"),
        ("The 9S bus was late", "named"),
        ("push 9S I ran", "named"),
        ("I ran and ran, so it has to be the nine of spades I think", "named"),
        ("not 2H, I want the other one", "named"),
    ],
)
def test_what_might_be_story_is_kept_whole_and_asked_about(text, cause):
    reading = play.read(text, PAGE)
    assert (reading.story, reading.play, reading.problem.kind) == (text, None, f"insomnia.play.{cause}")


@pytest.mark.parametrize(
    "text",
    [
        "I ran",
        "Ah, well",
        "Three clubs were open",
        "12 hours",
        "2am",
        "I held 7H",
        "4",
        "Today 2 men came",
        "Cold as ever",
        "Face it, I ran",
        "They listed it as minor: a scratch",
    ],
)
def test_story(text):
    reading = play.read(text, PAGE)
    assert (reading.story, reading.play, reading.problem) == (text, None, None)


@pytest.mark.parametrize("text", ["2: I ran", "3) The last reason", "How many were left?\n2", "1 push", "9s I counted"])
def test_a_played_page_keeps_every_word(text):
    assert play.read(text, replace(PAGE, played=True)).story == text


@pytest.mark.parametrize(
    ("text", "offer"),
    [
        ("9S push the door open", "9S push"),
        ("9S psuh mad 2: I ran", "9S push mad 2"),
        ("9S mad two: I ran", "9S mad 2"),
        ("9S with 2 madness dice I ran", "9S mad 2"),
        ("9S push: mad 2: I ran", "9S push mad 2"),
        ("9S I ran and ran push mad 2", "9S push mad 2"),
        ("9S i hop on and floor it use major", "9S major"),
        ("9S use major. I push the door", "9S major"),
        ("9S I ran. Push.", "9S push"),
        ("push\nI ran\n9S", "9S push"),
        ("push 9S I ran", "9S push"),
        ("it has to be 2H minor i think", "2H minor"),
        ("I held 9S and lost all hope", "9S"),
    ],
)
def test_an_offer_keeps_the_extras(text, offer):
    assert play.read(text, PAGE).offer == offer


RESPONSES = creation.QUESTIONS[-1]


@pytest.mark.parametrize(
    ("text", "fight"),
    [
        ("2 fight 1 flight", 2),
        ("Flight: 2, Fight: 1.", 1),
        ("two fights and one flight", 2),
        ("2/1", 2),
        ("0 fight 3 flight", 0),
        ("all flight", 0),
        ("3 fight", 3),
        ("2 flight", 1),
        ("fight fight flight", 2),
        ("FIGHT", 2),
        ("I lash out", 2),
        ("run, mostly", 1),
    ],
)
def test_responses(text, fight):
    assert RESPONSES.read(text) == f"{fight} fight {3 - fight} flight"


@pytest.mark.parametrize(
    "text", ["2 fight 2 flight", "4 fight", "I never run", "fight or flight", "what?", "2", "1 1 1"]
)
def test_responses_that_do_not_come_to_three(text):
    with pytest.raises(Refusal):
        RESPONSES.read(text)
