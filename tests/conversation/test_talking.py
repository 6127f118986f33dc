"""Conversations in which people ask, correct themselves and answer by halves. All are model-written."""

import pytest

from tests.room import code_in

GATE = "The gate was open."
INSOMNIA = ("What I did to my brother", "stacking", "seeing through walls", "fight")


def plays(person):
    return person.page["positive"], person.page["negative"], person.page["story"]


@pytest.mark.parametrize(
    ("first", "second"),
    [("7H", "QS"), ("7h is good", "the queen"), ("bad one is the spade", "seven"), ("qs bad", "the harts one i said")],
)
def test_one_card_and_then_the_other(room, first, second):
    mara = room.phone().join()
    assert "Which is" in mara.say(first)
    mara.say(second)
    assert plays(mara) == ("7H", "QS", None)


def test_half_a_play_outlasts_a_question_but_not_its_page(room):
    mara = room.phone().join()
    mara.say("7H")
    mara.say("whats unused mean")
    mara.say("QS")
    assert plays(mara) == ("7H", "QS", None)
    room.tomorrow()
    mara.say("7H")
    room.tomorrow()
    mara.say("QS")
    assert plays(mara) == (None, None, None)


def test_of_two_eights_it_asks_which(room):
    walt = room.mailbox().join("2D 8S 8C")
    assert "Which is good: 8S or 8C?" in walt.say("8 for good, a cruller at Tims. 2 for bad, Stan never taught me.")
    walt.say("the clubs one")
    assert plays(walt)[:2] == ("8C", "2D")


def test_a_number_by_itself_is_story_unless_a_card_was_asked_for(room):
    mara = room.phone().join()
    mara.say("Seven.")
    assert plays(mara) == (None, None, "Seven.")


@pytest.mark.parametrize("yes", ["YES", "yess", "ya thats what i said", "aye"])
def test_yes_takes_the_play_that_was_offered(room, yes):
    mara = room.phone().join()
    story = "Got the contract signed (QS) but spilled tea on my laptop (3C)"
    assert "YES for QS as good and 3C as bad" in mara.say(story)
    mara.say(yes)
    assert plays(mara) == ("QS", "3C", story)


@pytest.mark.parametrize("text", ["thanks", "ok thanks", "why", "omg"])
def test_only_a_yes_takes_an_offer(room, text):
    mara = room.phone().join()
    mara.say("I dreamt of the 7H and then the QS.")
    mara.say(text)
    assert mara.page["positive"] is None


@pytest.mark.parametrize(
    "texts",
    [
        ["what happens if I do 7H good QS bad?"],
        ["is 7H good and QS bad?"],
        ["not 7H QS"],
        ["7H", "not QS"],
        ["7H", "I saw the queen of spades on the mat."],
        ["1, 2, 3, 4, I counted the knocks."],
        ["1. 2 men came to the door"],
        ["1, 2, then a third."],
        ["3 2 1 and the lights went out."],
        ["Make it stop."],
        ["can u text at 9 tmrw i have open house"],
        ["The first, the last, my everything."],
        ["don't pick for me"],
        ["You decide. I can't anymore."],
        ["Will you stop texting me if I miss a day?"],
        ["I need to take a few days off work."],
        ["Should I pause for a week?"],
        ["I'm not in Kansas anymore."],
        ["Mum rang. Can you call at 9pm instead?"],
        ["TIME 9", "It came in the night."],
    ],
)
def test_nothing_is_done_that_was_not_asked_for(room, texts):
    mara = room.phone().join()
    before = mara.export()["player"]
    for text in texts:
        mara.say(text)
    assert (mara.export()["player"], mara.page["positive"]) == (before, None)


@pytest.mark.parametrize("text", ["9S?", "9S or 7D", "7D seems bad, what about 6S?", "9S no wait 7D", "Slept? 6s"])
def test_wavering_rolls_nothing(room, text):
    deek = room.phone().join("9S 7D 6S", answers=INSOMNIA, word="JOIN INSOMNIA")
    assert " hit" not in deek.say(text)


@pytest.mark.parametrize("play", ["1/2: QS 3C", "1/2) QS 3C", "Part 1: QS 3C", "1 of 2: QS 3C", "ok 2 3", "SQ C3"])
def test_what_stands_in_front_of_a_play(room, play):
    mara = room.phone().join()
    mara.say(f"{play} {GATE}")
    assert plays(mara) == ("QS", "3C", GATE)


@pytest.mark.parametrize(
    "text", ["Silence.", "Okay for now.", "What is happening to me?", "What did I do?", "I want out."]
)
def test_a_few_plain_words_are_story(room, text):
    mara = room.phone().join()
    mara.say("7H QS")
    mara.say(text)
    assert mara.page["story"] == text


def test_keep_outlasts_a_play(room):
    mara = room.phone().join()
    for text in ("Who is this?", "7H QS", "KEEP"):
        mara.say(text)
    assert plays(mara) == ("7H", "QS", "Who is this?")


def test_a_question_to_the_gm_is_heard_at_the_table(room):
    keeper, noor = (room.phone().join(answers=INSOMNIA, word="JOIN INSOMNIA") for _ in range(2))
    noor.say("JOIN " + code_in(keeper.say("TABLE")))
    noor.say("TALK ON")
    for texts in (["Can I read the note?"], ["what do I do", "KEEP"]):
        for text in texts:
            noor.say(text)
        assert texts[0] in keeper.last


def test_an_offer_lasts_for_one_message(room):
    mara = room.phone().join()
    for text in ("I dreamt of the 7H and then the QS.", GATE, "Yes"):
        mara.say(text)
    assert plays(mara) == (None, None, f"I dreamt of the 7H and then the QS.\n\n{GATE}\n\nYes")


@pytest.mark.parametrize("answer", ["9 at night please", "evening obviously", "pm"])
def test_morning_or_evening(room, answer):
    mara = room.phone().join()
    assert "Morning or evening" in mara.say("TIME 9")
    mara.say(answer)
    assert (mara.export()["player"]["time"], mara.page["story"]) == ("21:00", None)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("wait so do i just tell u what happened at work or am i supposed to make up scary stuff", "plain truth"),
        ("whats a joker do, is that when the world ends", "two jokers"),
        ("whats this dread thing it keeps going on about do i have to do it", "You do not have to"),
        ("no dont put that in the diary lol. how do i change the time zone", "TIME"),
        ("oh wait the dev one shoulda been the good one, can u swap it", "UNDO"),
        ("is it bad that I've no wealth and no possessions?", "ends"),
        ("do i need to buy cards for this?", "need no pack"),
    ],
)
def test_a_remark_is_answered_and_not_filed(room, text, says):
    mara = room.phone().join()
    assert says in mara.say(text)
    assert mara.page["story"] is None


def test_asking_why_tells_what_each_card_did(room):
    mara = room.phone().join("9H KD AD")
    mara.say(f"9H KD {GATE}")
    assert "The card not picked: -1 Skills" in mara.say(
        "hang on why have me skills gone down it said the king was nothing"
    )
    assert mara.page["story"] == GATE


@pytest.mark.parametrize(
    "asked",
    [" btw can i read the whole diary somewhere", "\n\ncan i see what i wrote so far? Darlene wants to read it"],
)
def test_a_question_is_taken_off_the_end_of_a_story_and_keep_puts_it_back(room, asked):
    mara = room.mailbox().join()
    story = "some lady at the shop goes is it still humming and i never seen her in my life"
    assert "LINK" in mara.say(f"7H QS {story}{asked}")
    assert plays(mara) == ("7H", "QS", story)
    mara.say("KEEP")
    assert mara.page["story"] == f"{story}\n\n{asked.strip()}"


def test_a_doubtful_question_is_both_filed_and_answered(room):
    mara = room.phone().join()
    answer = mara.say(f"7H QS {GATE} Who is this?")
    assert ("In case you were asking us" in answer, mara.page["story"]) == (True, f"{GATE} Who is this?")


@pytest.mark.parametrize(
    ("text", "fact", "value"),
    [
        ("nah not chicago, MELBOURNE. australia", "timezone", "Australia/Melbourne"),
        ("could you send it at 9 instead", "time", "21:00"),
        ("wait i said 7 not 8", "time", "19:00"),
        ("no thats not for the diary! strike that. I want the emails at 9.30pm", "time", "21:30"),
        ("no not chicago im in denver", "timezone", "America/Denver"),
        ("I was asking you to change my name to Peggy.", "name", "Peggy"),
        ("well theyre all rubbish you pick", "positive", "QS"),
        ("oh right dread: the damp patch", "dread", "the damp patch"),
    ],
)
def test_a_plain_request_is_carried_out(room, text, fact, value):
    mara = room.phone().join()
    mara.say(text)
    assert ((mara.export()["player"] | mara.diary | mara.page)[fact], mara.page["story"]) == (value, None)


@pytest.mark.parametrize(
    ("texts", "time", "zone"),
    [
        (["not chicago! im in edinburgh. half 9 at night?"], "21:30", "Europe/London"),
        (["Yes, seven in the morning please"], "07:00", "America/New_York"),
        (["7 ohio", "evening and i said ohio"], "19:00", "America/New_York"),
        (["7pm portland", "oregon lol"], "19:00", "America/Los_Angeles"),
        (["i dont get off til like 11 so 1130pm im in tucson"], "23:30", "America/Phoenix"),
        (["im up at 2am anyway. denver"], "02:00", "America/Denver"),
    ],
)
def test_the_time_in_set_up(room, texts, time, zone):
    mara = room.phone()
    for text in ("JOIN", "Mara", "4", "1", "nah im good", *texts):
        mara.say(text)
    assert (mara.export()["player"]["time"], mara.export()["player"]["timezone"]) == (time, zone)


@pytest.mark.parametrize("answer", ["ye go on add him", "biscuit is my cat"])
def test_adding_someone_who_keeps_turning_up(room, answer):
    mara = room.phone().join("AS 2D JH")
    for _ in range(4):
        if "mention Biscuit?" in mara.say("AS JH I fed the cat, and then Biscuit sat on the stairs."):
            break
        room.tomorrow("AS 2D JH")
    assert "will mention Biscuit" in mara.say(answer)


def test_a_command_that_we_suggested_needs_no_colon(room):
    mara = room.phone().join()
    assert "if you like: Who is" in mara.say(f"7H QS {GATE}")
    mara.say("person marco the other line cook whos always late")
    assert ("marco" in mara.say("CAST"), mara.page["story"]) == (True, GATE)


def test_a_name_is_corrected_in_the_middle_of_set_up(room):
    donna = room.phone()
    for text in (
        "JOIN",
        "Dona",
        "haha no my names not Dona its Donna",
        "can you change my name to Don please",
        "Sorry, I meant number 4, the working class.",
    ):
        donna.say(text)
    for text in (
        "fam 100% 🙏🏾",
        "ya the usual is fine",
        "chicago?? im in liverpool love, half 7 after ive shut the salon",
    ):
        donna.say(text)
    player = donna.export()["player"]
    assert (donna.diary["name"], donna.diary["class"], donna.diary["capital"]) == ("Don", "working", "family")
    assert (player["time"], player["timezone"]) == ("19:30", "Europe/London")


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("ooh horror go on then its Donna x", "Donna"),
        ("Oh lord, horror! Bernie never said that. Call me Peggy so, after my mother.", "Peggy"),
        ("lmaooo wait the world is gonna end?? 😭 ok just call me nia", "Nia"),
        ("oh god im bad at names. Moss", "Moss"),
        ("Clara. no wait, Nora", "Nora"),
        *((name, name) for name in ("Dr. No", "Can Yilmaz", "My Linh", "J. R. Smith")),
        ("The Stranger", "The Stranger"),
        ("Dr. J. Okafor", "Dr. J. Okafor"),
    ],
)
def test_a_name_among_other_words(room, text, name):
    person = room.phone()
    person.say("JOIN")
    assert f"{name} it is." in person.say(text)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("6s i go oot in ma slippers", ""),
        ("6s the rocker is warm when i sit down", ""),
        ("6s push i kick the pallets over", "Pushed"),
        ("ok 6s push. guy in a uniform follows me", "Pushed"),
        ("oh man. 6s mad 1 power: i listen at the wall", "Madness"),
    ],
)
def test_a_trouble_is_faced_as_people_type_it(room, text, options):
    deek = room.phone().join("9S 7D 6S", answers=INSOMNIA, word="JOIN INSOMNIA")
    answer = deek.say(text)
    assert ("6S: " in answer, options in answer, "nothing was rolled" in answer) == (True, True, False)


def test_yes_rolls_the_extras_that_were_offered(room):
    deek = room.phone().join("9S 7D 6S", answers=INSOMNIA, word="JOIN INSOMNIA")
    assert "YES to roll 9S push" in deek.say("9s push a boot the pallets ower")
    assert "Pushed" in deek.say("aye")


def test_asking_why_in_insomnia_explains_the_dice(room):
    deek = room.phone().join("9S 7D 6S", answers=INSOMNIA, word="JOIN INSOMNIA")
    deek.say("9S: I ran")
    assert "as many hits" in deek.say("wait how did i lose i had a 6")


def test_of_two_tens_the_other_card_is_remembered(room):
    dani = room.phone().join("10S JS 10H")
    assert "Which is good: 10S or 10H?" in dani.say("10 and the jack. upstairs guy bowls at midnight")
    dani.say("oh the hearts one")
    assert plays(dani) == ("10H", "JS", "10 and the jack. upstairs guy bowls at midnight")


@pytest.mark.parametrize("text", [f"{GATE} 7h and the queen", f"ooo ok. 7h qs. {GATE}"])
def test_a_play_in_a_sentence_of_its_own(room, text):
    mara = room.phone().join()
    assert "Left out" not in mara.say(text)
    assert plays(mara) == ("7H", "QS", GATE)


@pytest.mark.parametrize(
    "text",
    [
        "ok whatever. person linda my wife",
        "person: linda my wife",
        "person: linda obviously",
        "person: linda. shes my wife",
    ],
)
def test_a_person_with_no_comma(room, text):
    rick = room.phone().join()
    rick.say(text)
    assert ([one["name"] for one in rick.diary["cast"]], rick.page["story"]) == (["linda"], None)


def test_story_beside_a_question_is_always_confirmed(room):
    mara = room.phone().join()
    mara.say(f"7H QS {GATE}")
    mara.say("The dog was gone.")
    answer = mara.say("burrito wrapped her in a towel, old peds trick. also when does this get scary lol")
    assert answer.startswith("Filed.")
    assert "makes future" not in answer


def test_an_answer_that_repeats_our_question_is_story_and_is_confirmed(room):
    mara = room.phone().join("QD 2C 4D")
    mara.say(GATE)
    question = next(line for line in mara.say("QD 2C").splitlines() if line.endswith("?"))
    answer = question.rpartition(": ")[2].replace("you", "I").removesuffix("?") + ", id have took that course"
    assert "Filed" in mara.say(answer)
    assert mara.page["story"] == f"{GATE}\n\n{answer}"


def test_keep_in_other_words(room):
    mara = room.phone().join()
    mara.say("Who is this?")
    mara.say("Keep it please, the bit about who")
    assert mara.page["story"] == "Who is this?"


def test_the_other_card_with_an_excuse(room):
    bo = room.phone().join("9S 8H 3C")
    assert "Which is bad: 8H or 3C?" in bo.say("9s 8j found my chalk box")
    bo.say("the 8. fat fingers")
    assert plays(bo)[:2] == ("9S", "8H")


def test_three_of_a_rank_are_picked_by_suit(room):
    mara = room.phone().join("JS JD JH")
    mara.say("3 jacks?? 😳 diamonds good spades bad. my mom taught me to braid")
    assert plays(mara)[:2] == ("JD", "JS")


@pytest.mark.parametrize("text", [f"i did lol. 7h qs. {GATE}", f"i did?? 7H QS {GATE}"])
def test_words_round_a_play(room, text):
    mara = room.phone().join()
    mara.say(text)
    assert plays(mara) == ("7H", "QS", GATE)


def test_a_command_that_is_run_on(room):
    mara = room.phone().join()
    mara.say("the gate was open. also person: my sister Bri")
    assert "Bri (person)" in mara.say("is bri in my cast too? i sent her yesterday")


@pytest.mark.parametrize(
    ("reply", "cast"), [("my right airpod lmao", ["my right airpod"]), ("my knee hurts", []), ("the bus was late", [])]
)
def test_a_bare_answer_to_our_suggestion(room, reply, cast):
    mara = room.phone().join("QS KD 3C")
    assert "What is a thing" in mara.say(f"QS KD {GATE}")
    if "reply YES" in mara.say(reply):
        mara.say("yes")
    assert [one["name"] for one in mara.diary["cast"]] == cast
    assert reply in mara.page["story"]


def test_a_short_reply_to_our_question_is_its_answer(room):
    mara = room.phone().join("QD 2C 4D")
    assert "?" in mara.say(f"QD 2C {GATE}")
    mara.say("ignoring it? lol")
    assert mara.page["story"] == f"{GATE}\n\nignoring it? lol"


def test_keep_at_the_end_of_a_protest(room):
    mara = room.phone().join()
    mara.say("Who is this?")
    mara.say("no that was my answer haha. keep")
    assert mara.page["story"] == "Who is this?"


def test_as_i_said_is_no_ace(room):
    walt = room.mailbox().join("6D 6H JH")
    walt.say("Bad: jack of hearts.")
    walt.say("The six of hearts, as I said.")
    assert plays(walt) == ("6H", "JH", None)


def test_someone_who_is_added_as_dead_is_not_asked_about_as_living(room):
    walt = room.mailbox().join()
    walt.say("PERSON: Joan, my late wife. She died two years ago")
    assert "GONE: Joan" in walt.say(f"7H QS {GATE}")


def test_a_receipt_adds_up(room):
    beto = room.phone().join("QD 9C 8D", answers=("4", "1", "OK"))
    receipt = "Good QD: +1 Skills.\n8D, not picked: -1 Skills for a week.\nYou now have Skills 6."
    assert receipt in beto.say(f"qd 9c {GATE}")


def test_an_ace_that_is_also_a_word(room):
    mara = room.phone().join("AH 9D 3C")
    mara.say(f"oh ok. ah good 9d bad. {GATE}")
    assert plays(mara) == ("AH", "9D", GATE)


@pytest.mark.parametrize(
    ("hand", "second", "bad"), [("AH 2C AD", "the other ace", "AD"), ("AH 10S 4H", "The hearts, I'm afraid.", "4H")]
)
def test_the_other_card_may_be_named_by_what_it_shares_with_the_first(room, hand, second, bad):
    mara = room.phone().join(hand)
    mara.say("AH is good")
    mara.say(second)
    assert plays(mara) == ("AH", bad, second if "," in second else None)


def test_a_question_and_who_is_asking_it(room):
    bo = room.phone().join()
    assert "is free" in bo.say(f"7H QS {GATE} is this thing costing me anything? tammy wants to no")


def test_a_person_who_is_named_last(room):
    mara = room.phone().join()
    mara.say("person: my roommate from college, Dani")
    assert [one["name"] for one in mara.diary["cast"]] == ["Dani"]
