import re
import textwrap

import pytest

from templates import gsm
from tests.conversation.insomnia.support import HAND, Party, faces, join, numbers, rolling, scenes
from tests.room import code_in


@pytest.fixture
def party(room):
    return Party(room)


def test_aid_despair_hope_a_snap_and_a_crash(room, party):
    gm, mara, ilse = party.gm, party.mara, party.ilse
    gm.say("PAIN 3 Mara: The stairs go on too long.")
    assert all("The stairs go on too long." in person.last for person in (mara, ilse))
    assert "Ilse aids Mara" in ilse.say("AID")
    rolling(mara, "ROLL: I climb.", "144 611 155")
    assert all("Winning so far, 2 hits to 2, and Pain is highest" in person.last for person in (gm, mara, ilse))
    gm.say("SETTLE")
    assert numbers(ilse, "despair", "hope") == (1, 0)

    party.conflict("ROLL mad 1", "511 4 44", settle="")
    assert "Madness is highest" in gm.say("DESPAIR +madness")
    assert "no Despair" in gm.say("DESPAIR +pain")
    gm.say("SETTLE")
    assert numbers(mara, "checked", "despair", "hope", "dawn") == (1, 0, 1, 0)

    party.conflict("ROLL mad 1", "144 6 11", settle="")
    assert "HOPE adds a hit" in mara.last
    assert "Winning so far, 2 hits to 2" in mara.say("HOPE")
    assert "no penalty" in gm.say("SETTLE RESPONSE")
    gm.say("SETTLE")
    assert numbers(mara, "checked", "hope") == (2, 0)

    assert "SNAP" in party.conflict("ROLL mad 1", "444 6 1", "SETTLE RESPONSE")
    assert "Write what you did when you snapped" in mara.last
    assert numbers(mara, "discipline", "madness", "checked") == (2, 1, 0)

    party.conflict("ROLL push", "44 6 4 1", "SETTLE EXHAUSTION")
    party.conflict("ROLL push", "44 6444 4 1", "SETTLE EXHAUSTION")
    party.conflict("ROLL", "44 644444 4 1", settle="")
    assert "asleep for 1 night" in rolling(gm, "SETTLE", "2")
    assert "still asleep" in gm.say("PAIN 2 Mara")
    room.tomorrow()
    assert (mara.diary["state"], mara.page["cards"]) == ("crashed", [])
    assert "Mara lost and Crashed" in ilse.last
    room.tomorrow()
    assert numbers(mara, "state", "exhaustion") == ("sleeper", 0)
    gm.say("PAIN 1 Mara")
    assert "only your own dice" in mara.say("ROLL push")
    rolling(mara, "ROLL", "61 1")
    gm.say("SETTLE")
    assert mara.diary["state"] == "sleeper"
    gm.say("wake mara")
    assert mara.diary["state"] == "awake"
    assert mara.diary["pages"][0]["story"] == "I climb."
    assert all("SNAP" in scenes(person) for person in (gm, mara, ilse))


def test_a_day_of_silence_rolls_and_another_settles(room, party):
    party.conflict("ROLL", "111 6")
    party.gm.say("PAIN 2 Ilse")
    room.stack(dice=faces("544 11"))
    room.wait(hours=23, minutes=45)
    assert "Waiting for Ilse to roll" in party.mara.last
    room.wait(minutes=15)
    assert "rolled with no extras" in party.gm.last
    room.wait(hours=23, minutes=59)
    assert numbers(party.ilse, "exhaustion", "despair", "hope") == (0, 1, 0)
    room.wait(minutes=1)
    assert "without the GM. Despair adds a 6 to Pain" in party.ilse.last
    assert numbers(party.ilse, "exhaustion", "despair", "hope") == (1, 0, 1)
    assert "Mara faces" in party.gm.say("PAIN 1 Mara")


@pytest.mark.parametrize(
    ("who", "text", "answer"),
    [
        ("ilse", "ROLL push: I go first", "This trouble is Mara's"),
        ("ilse", "PAIN 5 Mara: My turn to be cruel", "the GM's"),
        ("mara", "ROLL mad 9: Everything at once", "from 1 to 6 Madness dice"),
        ("mara", "ROLL push I run", "Write it like ROLL"),
        ("mara", "ROLL: push mad 2", "Write it like ROLL"),
        ("mara", "roll push\nI run", "message of its own"),
        ("mara", "AID: myself", "your own"),
        ("mara", "SAY: " + "x" * 1001, "at most 1,000"),
        ("gm", "ROLL: for them", "a player's"),
        ("gm", "PAIN 2 Ilse: And another thing", "still open"),
        ("gm", "PAIN 2 Bob: Who?", "Mara or Ilse"),
        ("gm", "DESPAIR everything", "Write it like DESPAIR"),
    ],
    ids=lambda value: value[:20],
)
def test_a_refused_move_keeps_its_words_and_nobody_else_hears(room, party, who, text, answer):
    party.gm.say("PAIN 2 Mara")
    room.stack(dice=faces("654 32"))
    sender, before = getattr(party, who), len(room.sent)
    assert answer in sender.say(text)
    assert {message["to"] for message in room.sent[before:]} == {sender.address}
    assert sender.page["story"] == text
    assert "Discipline 6 5 4, Pain 3 2" in party.mara.say("ROLL")


def test_moves_out_of_order(party):
    gm, mara, ilse = party.gm, party.mara, party.ilse
    assert "Nobody is facing a trouble" in mara.say("ROLL")
    assert "from 1 to 20" in gm.say("PAIN 0 Mara")
    gm.say("PAIN 2 Mara")
    assert "not rolled yet" in gm.say("SETTLE")
    assert "already aiding" in ilse.say("AID\nAID Mara")
    rolling(mara, "ROLL", "444 11 444")
    assert "already rolled" in mara.say("ROLL push")
    assert "you have none" in mara.say("HOPE")
    assert "wait until" in mara.say("HOPE EXHAUSTION")
    assert "the GM's" in mara.say("SETTLE")
    assert "no cards" in mara.say("DRAW")
    assert mara.diary["exhaustion"] == 0


def test_a_choice_is_made_before_or_after_the_settling(party):
    party.conflict("ROLL mad 1", "111 6 1", settle="")
    assert "noted" in party.mara.say("FLIGHT")
    assert "a Flight Response is used" in party.gm.say("SETTLE")
    assert "a Fight Response is used" in party.mara.say("FIGHT")
    assert party.mara.diary["responses"]["fight"]["checked"] == party.mara.diary["checked"] == 1


def test_one_player_spends_the_hope_that_another_earned(party):
    party.conflict("ROLL", "111 6")
    party.gm.say("PAIN 1 Ilse")
    rolling(party.ilse, "ROLL push", "111 5 1")
    party.gm.say("DESPAIR + exhaustion\nSETTLE")
    party.ilse.say("HOPE EXHAUSTION")
    assert (party.ilse.diary["exhaustion"], party.mara.diary["hope"]) == (1, 0)


def test_only_what_is_said_reaches_the_others(room, party):
    party.mara.say("My own secret.\nSAY: 誰か、いる？\nAnother secret.")
    party.ilse.say("Ilse's confession.")
    digest = party.ilse.say("DIGEST")
    assert 'Mara: "誰か、いる？"' in digest
    assert "confession" in digest
    assert party.mara.page["story"].count("secret") == 2
    for person in (party.gm, party.mara, party.ilse):
        seen = str(person.export()) + "".join(message["text"] for message in person.received)
        assert ("secret" in seen, "confession" in seen) == (person is party.mara, person is party.ilse)
        assert not any(other.address in seen for other in (party.gm, party.mara, party.ilse) if other is not person)


def test_talk_cannot_run_up_a_phone(room, party):
    before = len(party.mara.received)
    for _ in range(3):
        answer = party.ilse.say("\n".join(["SAY: " + "word " * 100] * 20))
    texts = [message["text"] for message in party.mara.received[before:]]
    assert sum(map(gsm.segments, texts)) <= 31
    assert "not texted" in texts[-1]
    assert "the most" in answer
    assert scenes(party.mara).count("Ilse: ") == 50
    party.gm.say("PAIN 2 Mara")
    assert "Your move" in party.mara.last


def test_an_open_hand_waits_out_the_table(room):
    gm, mara = join(room.phone(), "Gee"), join(room.phone())
    mara.say("A story, but no card.")
    mara.say(f"JOIN {code_in(gm.say('TABLE'))}")
    mara.say("9S push")
    room.tomorrow("3C 4C 5C")
    assert all(not page["cards"] and not page["dice"] for one in (gm, mara) for page in one.diary["pages"])
    assert "LEAVE your table" in mara.say("NEW INSOMNIA")
    mara.say("LEAVE")
    room.tomorrow("3C 4C 5C")
    assert mara.page["cards"] == HAND.split()


def test_leaving_does_not_escape_the_dice(party):
    party.conflict("ROLL", "444 61", settle="")
    party.mara.say("LEAVE")
    assert numbers(party.mara, "exhaustion", "despair", "at_table") == (1, 0, False)
    assert party.ilse.diary["despair"] == 1
    party.gm.say("PAIN 2: With one player, no name is needed.")
    party.ilse.say("LEAVE")
    assert "called off" in party.gm.last


@pytest.mark.parametrize("erased", [False, True])
def test_the_table_closes_with_its_gm(room, party, erased):
    party.gm.say("PAIN 2 Mara")
    party.gm.say(f"DELETE {code_in(party.gm.say('DELETE'), 'DELETE')}" if erased else "LEAVE")
    assert all("table is closed" in player.last for player in (party.mara, party.ilse))
    assert "wrong, used or out of date" in party.mara.say(f"JOIN {party.code}")
    room.tomorrow()
    assert party.mara.page["cards"] == HAND.split()


def test_an_erased_helper_lends_no_dice(party):
    party.gm.say("PAIN 1 Mara")
    party.ilse.say("AID")
    party.ilse.say(f"DELETE {code_in(party.ilse.say('DELETE'), 'DELETE')}")
    assert "Ilse leaves" in party.gm.last
    assert "0 hits to 1" in rolling(party.mara, "ROLL", "444 1 111")


def test_a_nightmare_leaves_the_table(party):
    while (discipline := party.mara.diary["discipline"]) > 0:
        party.conflict("ROLL mad 1", f"{'4' * discipline} {'6' * (4 - discipline)} 1", "SETTLE RESPONSE")
    assert "final page" in party.mara.last
    assert "becomes a Nightmare" in party.ilse.last
    assert numbers(party.mara, "state", "at_table") == ("nightmare", False)
    assert "Mara" not in party.gm.say("TABLE")


@pytest.mark.parametrize("word", ["PAUSE", "STOP"])
def test_someone_who_is_away_is_left_in_peace(party, word):
    party.mara.say(word)
    before = len(party.mara.received)
    party.ilse.say("SAY: Where is she?")
    assert "paused or stopped" in party.gm.say("PAIN 3 Mara")
    assert len(party.mara.received) == before
    assert "Where is she?" in scenes(party.mara)


def test_names(room, party):
    twin, zoe = join(room.phone(), "mara"), join(room.phone(), "Dr: Zoë Łuk")
    assert "You are Mara 2" in twin.say(f"JOIN {party.code}")
    zoe.say(f"JOIN {party.code}")
    for typed, player in (("2 Mara 2", twin), ("2 MARA", party.mara), ("zoe 2", zoe)):
        party.gm.say(f"PAIN {typed}: Boo")
        assert "Your move" in player.last
        player.say("LEAVE")


def test_who_may_sit_down(room, party):
    assert "NEW INSOMNIA" in room.phone().join().say(f"JOIN {party.code}")
    assert "already at this table" in party.mara.say(f"JOIN {party.code}")
    newcomers = [room.phone().join(HAND, f"N{n}", ["AUTO"] * 4, word=f"JOIN {party.code}") for n in range(5)]
    assert [one.diary["at_table"] for one in newcomers] == [True] * 4 + [False]
    assert "6 players already" in newcomers[-1].received[-2]["text"]


def test_the_gms_own_diary_carries_on(room, party):
    party.gm.say("QS 7H I kept my own counsel.")
    room.tomorrow()
    assert party.gm.diary["pages"][0]["positive"] == "QS"
    assert all(part in party.gm.last for part in ("Day 2", "Mara sat down", "PAIN 5 Mara"))


SPEECH = "There is a light under the door and it moves when I do, so stay where you are. " * 2 + "Do not call out."


def test_options_that_run_into_story_get_the_form(party):
    party.gm.say("PAIN 2 Mara")
    assert "ROLL push mad 2: I run" in party.mara.say("roll push mad 2 I ran")
    assert party.mara.page["story"] == "roll push mad 2 I ran"
    assert "Mara rolls" not in scenes(party.gm)


@pytest.mark.parametrize("width", [60, 66, 72])
@pytest.mark.parametrize(("who", "move"), [("ilse", "SAY:"), ("mara", "SAY:"), ("gm", "PAIN 2 Mara:")])
def test_a_wrapped_paragraph_is_heard_whole_and_the_next_is_private(party, who, move, width):
    answer = getattr(party, who).say(textwrap.fill(f"{move} {SPEECH}", width) + "\n\nMy secret.")
    assert "The rest of your message stays on your own page" in answer
    assert "Only you" not in answer
    assert SPEECH in scenes(party.gm)
    assert "secret" not in scenes(party.gm)


@pytest.mark.parametrize(
    "text", ["SAY: hello\nmy secret", "SAY: Is anyone else out there in the dark with me, or am I alone\nMy secret"]
)
def test_a_typed_line_break_ends_what_is_said(party, text):
    party.mara.say("An earlier note, so that no receipt is due.")
    assert "heard only that much" in party.mara.say(text)
    assert "secret" not in scenes(party.gm)


def test_a_message_that_is_all_heard_says_so(party):
    assert "heard all of that" in party.mara.say(textwrap.fill(f"SAY: {SPEECH}", 60))


def test_the_digest_heads_the_scenes_as_a_tables(party):
    party.ilse.say("SAY: Is anyone there?")
    assert "## At the table" in party.ilse.say("DIGEST")


def test_words_reach_other_phones_as_typed(party):
    line = "门后有人。 Não está só 😱"
    assert party.mara.say(f"SAY: {line}") == "The table heard you."
    assert party.gm.last == f'Mara: "{line}"'
    assert party.gm.say(f"SAY: {line}") == "The table heard you."
    assert party.mara.last == f'The GM: "{line}"'
    assert party.gm.say(f"PAIN 3 Mara: {line}").startswith("Mara faces a trouble of 3 Pain dice.")
    assert line in party.mara.last


def test_a_gm_needs_no_character(room):
    gm = room.phone()
    gm.say("JOIN INSOMNIA")
    opening = gm.say("TABLE")
    assert all(part in opening for part in ("You are the GM", "PAIN 4", "ROLL", "SETTLE", "REMOVE"))
    gm.say("TIME 20:00 UTC")
    mara = join(room.phone())
    mara.say(f"JOIN {code_in(opening)}")
    assert "You are the GM" in gm.say("HELP")
    assert "PAIN 4 Mara:" in gm.say("COMMANDS")
    gm.say("PAIN 2 Mara: The stairs go on.")
    assert "ROLL push" in mara.say("COMMANDS")
    rolling(mara, "ROLL", "111 44")
    gm.say("SETTLE")
    room.tomorrow()
    assert "Mara won" in gm.last
    assert (gm.diary["gm"], gm.page["cards"]) == (True, [])
    assert all("Exhaustion" not in answer for answer in (gm.last, gm.say("SHEET")))
    assert "a player's" in gm.say("HOPE EXHAUSTION")
    assert "How did the night end for each of them?" in gm.say("LEAVE")
    gm.say("Mara got home.")
    assert (gm.page["final"], gm.page["story"]) == (True, "Mara got home.")
    assert "The stairs go on." in scenes(gm)
    assert "The table is open" in gm.say("TABLE")
    assert len(gm.export()["diaries"]) == 2


def test_a_table_closes_an_ended_diary_only_when_asked_twice(room):
    mara = room.phone().join("JK 2H 3H")
    mara.say("PACE PAPER")
    mara.say("AUTO")
    room.tomorrow("JK 4H 5H")
    assert "Send TABLE again" in mara.say("TABLE")
    assert len(mara.export()["diaries"]) == 1
    assert "You are the GM" in mara.say("TABLE")


def test_the_gm_sees_talents_and_nothing_else_of_a_character(party):
    shown = party.gm.say("TABLE")
    assert all(part in shown for part in ("Mara's talents", '"running"', '"I walk through mirrors"'))
    assert "mirrors" not in party.mara.say("TABLE")
    assert "let ring" not in "".join(message["text"] for message in party.gm.received)


def test_the_gm_is_offered_a_new_trouble_each_time_and_auto_gives_it(room):
    gm, mara = room.mailbox().join(), join(room.phone())
    mara.say(f"JOIN {code_in(gm.say('TABLE'))}")
    offers = []
    for _ in range(8):
        offers.append(re.search(r"PAIN 5 Mara: AUTO: (.+)", gm.last)[1])
        gm.say("PAIN 5 Mara: AUTO")
        assert offers[-1] in mara.last
        rolling(mara, "ROLL", "611 44444")
        gm.say("SETTLE")
    assert len(set(offers)) == len(offers)
    assert all(talent in " ".join(offers) for talent in ("running", "mirrors"))


def test_remove_takes_a_seat_and_ends_the_code(room, party):
    assert "the GM's" in party.ilse.say("REMOVE Mara")
    for vague in ("REMOVE", "Remove il", "Remove the mirror"):
        assert "Mara or Ilse" in party.gm.say(vague)
    party.conflict("ROLL", "444 61", settle="")
    assert "no longer works" in party.gm.say("remove mara")
    assert all("has removed Mara" in player.last for player in (party.mara, party.ilse))
    assert numbers(party.mara, "at_table", "exhaustion") == (False, 1)
    assert "wrong, used or out of date" in party.mara.say(f"JOIN {party.code}")
    room.tomorrow()
    assert party.mara.page["cards"] == HAND.split()


def test_talk_on_is_heard_until_talk_off_or_the_next_table(party):
    mara = party.mara
    assert "hears everything" in mara.say("TALK ON")
    assert "The table heard that" in mara.say("I open the dryer.\nThe GM: it is empty.")
    assert party.gm.last == 'Mara: "I open the dryer. The GM: it is empty."'
    party.gm.say("PAIN 1 Mara")
    rolling(mara, "ROLL: I reach in.", "111 4")
    assert scenes(party.ilse).count("I reach in.") == 1
    assert "dryer" not in scenes(mara)
    assert mara.page["story"].endswith("I reach in.")
    assert "at most 1,000" in mara.say("A secret. " * 101)
    mara.say("A secret.\nSAY: Just this.")
    party.ilse.say("Ilse's secret.")
    mara.say("talk off")
    mara.say("Another secret.")
    mara.say("TALK ON")
    mara.say("LEAVE")
    mara.say(f"JOIN {party.code}")
    mara.say("A last secret.")
    assert "secret" not in scenes(party.gm)


@pytest.mark.parametrize("text", ["say I open the dryer", "Say, I open the dryer", "It is dark.\nsay I open the dryer"])
def test_say_with_no_colon_is_never_filed_in_silence(party, text):
    party.mara.say("An earlier note, so that no receipt is due.")
    assert "The table did not hear that" in party.mara.say(text)
    assert party.mara.page["story"].endswith(text)
    assert "dryer" not in scenes(party.gm)


def test_say_in_capitals_needs_no_colon(party):
    party.mara.say("SAY I open the dryer at 3:15.")
    assert party.gm.last == 'Mara: "I open the dryer at 3:15."'


def test_a_newcomer_with_a_tables_code_is_dealt_a_hand_only_if_the_seat_is_refused(room, party):
    seated, late = room.phone(), room.phone()
    for newcomer in (seated, late):
        newcomer.say(f"JOIN {party.code}")
        newcomer.say("Noor")
    assert "Face one" not in seated.say("GO")
    assert "You are Noor here" in seated.last
    party.gm.say("LEAVE")
    assert "Face one" in late.say("GO")
