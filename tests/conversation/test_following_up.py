"""Answers to what we have just asked, and slips that are put right. All are model-written."""

import pytest

DAY = "The gate was open when I got home, and later the boiler packed up for the third time."
ASKS_FOR = {"person": ("7H 2H 3C", "7H 2H"), "object": ("QS KS 3C", "QS KS"), "ability": ("KC 6D 2C", "KC 6D")}


def names(person):
    return [one["name"] for one in person.diary["cast"]]


def plays(person):
    return person.page["positive"], person.page["negative"], person.page["story"]


def asked_for(room, kind):
    hand, play = ASKS_FOR[kind]
    mara = room.phone().join(hand)
    mara.say(play)
    answer = mara.say(DAY)
    assert ("if you like: Wh" in answer, answer.count("?"), "That is all" in answer) == (True, 1, False)
    assert kind.upper() not in answer
    return mara


@pytest.mark.parametrize(
    ("kind", "answer", "name"),
    [
        ("person", "my sister Deb", "Deb"),
        ("person", "my dog biscut. he just lays on my feet", "biscut"),
        ("person", "prob my mom lol", "my mom"),
        ("person", "Carol, thats my wife", "Carol"),
        ("object", "my grandmas rolling pin", "my grandmas rolling pin"),
        ("ability", "i can tell whats wrong with a diesel just by listening", "telling whats wrong with a diesel"),
        ("ability", "Mending clocks.", "Mending clocks"),
        ("ability", "busy one today lmao. im good at counting cash", "counting cash"),
        ("person", "Doreen of course. 48 years in June.", "Doreen"),
        ("person", "my wife tammy of course. and old mrs pruitt on ridge rd", "tammy"),
        ("object", "my daddys old bass boat", "my daddys old bass boat"),
    ],
)
def test_a_plain_answer_is_filed_and_added_only_on_a_yes(room, kind, answer, name):
    mara = asked_for(room, kind)
    assert "If so, reply YES." in mara.say(answer)
    assert names(mara) == []
    mara.say("yes")
    assert (names(mara), mara.page["story"]) == ([name], f"{DAY}\n\n{answer}")
    mara.say("oh id rather not")
    assert (names(mara), mara.page["story"]) == ([], f"{DAY}\n\n{answer}")


@pytest.mark.parametrize(
    ("kind", "answer", "name"),
    [
        ("person", "jess from work", "jess from work"),
        ("person", "Deb", "Deb"),
        ("object", "the brass key", "the brass key"),
        ("ability", "I can hear it in the walls", "hearing it in the walls"),
    ],
)
def test_a_doubtful_answer_is_offered(room, kind, answer, name):
    mara = asked_for(room, kind)
    said = mara.say(answer)
    assert (names(mara), "reply YES" in said, "That is all" in said) == ([], True, False)
    mara.say("yes")
    assert (names(mara), mara.page["story"]) == ([name], f"{DAY}\n\n{answer}")


@pytest.mark.parametrize(
    ("kind", "story"),
    [
        ("person", "nobody really"),
        ("person", "my brother called"),
        ("object", "my car died"),
        ("ability", "going to bed"),
        ("ability", "i can't sleep"),
        ("ability", "I can still hear it"),
    ],
)
def test_more_story_names_nobody(room, kind, story):
    mara = asked_for(room, kind)
    assert ("mention" in mara.say(story), names(mara)) == (False, [])


def test_an_answer_on_the_next_day(room):
    mara = asked_for(room, "ability")
    room.tomorrow()
    mara.say(f"7H QS {DAY}")
    mara.say("oh yea i forgot yesterday, im good at calming down scared animals")
    mara.say("yes")
    assert names(mara) == ["calming down scared animals"]


def test_sentences_after_a_name_are_story_even_if_there_is_no_room_for_it(room):
    mara = room.mailbox().join()
    said = mara.say("Object: Don's green cardigan. It still smells of sawdust.")
    assert "will mention Don's green cardigan." in said
    mara.say("OBJECT: the key")
    mara.say("OBJECT: the lamp. It hums.")
    assert names(mara) == ["Don's green cardigan", "the key"]
    assert mara.page["story"] == "It still smells of sawdust.\n\nIt hums."


def test_words_that_give_no_name_are_kept_and_the_answer_says_so(room):
    mara = room.phone().join()
    typed = "ability: people always seem to tell me their secrets whether I like it or not"
    assert "kept as story" in mara.say(typed)
    assert (names(mara), mara.page["story"]) == ([], typed)


@pytest.mark.parametrize(("story", "is_done"), [(DAY, True), ("Rain.", False), (f"good thing: {DAY}", False)])
def test_half_a_day_is_not_called_all(room, story, is_done):
    mara = room.mailbox().join("AS 2D JH")
    mara.say("PERSON: Ada\nOBJECT: key")
    assert ("That is all" in mara.say(f"AS JH {story}")) == is_done


@pytest.mark.parametrize("then", ["yes", "sorry fat thumbs, meant AD", "ad not as", "AD", "oops 8d ad"])
@pytest.mark.parametrize("story", [None, DAY])
def test_a_mistyped_card(room, then, story):
    mara = room.phone().join("AD JS 8D")
    assert "Did you mean 8D as good and AD as bad?" in mara.say(f"8d as\n{story or ''}")
    mara.say(then)
    assert plays(mara) == ("8D", "AD", story)


def test_the_right_half_keeps_its_way_and_may_take_another_card(room):
    mara = room.phone().join("AD JS 8D")
    assert "Which is good: AD or JS?" in mara.say("4c 8d")
    mara.say("i meant js")
    assert plays(mara) == ("JS", "8D", None)


def test_two_cards_from_another_hand_are_not_story(room):
    mara = room.phone().join()
    assert "Now pick two" in mara.say("4d 9s")
    assert plays(mara) == (None, None, None)


@pytest.mark.parametrize(
    ("hand", "story"),
    [
        (
            "3H JH 5H",
            "Tyler had my walk shoveled, so that is the 5. "
            "My son David has not answered my message from Sunday, that would be the 3. I read a chapter.",
        ),
        ("3C JS 5H", "Got paid so thats hearts. Lost my keys, that'll be clubs."),
    ],
)
def test_cards_that_are_pointed_at_are_offered(room, hand, story):
    mara = room.phone().join(hand)
    mara.say(story)
    mara.say("yes")
    assert plays(mara) == ("5H", hand[:2], story)


@pytest.mark.parametrize(
    ("typed", "story"),
    [
        (
            "ok 4h for good, my brother beto called. bad is the 8 of spades my car ac died again",
            "my brother beto called. my car ac died again",
        ),
        (
            "Long day. 4h for good - Rhys rang me.\n8s bad, the golf rattles",
            "Long day. Rhys rang me.\nthe golf rattles",
        ),
        ("4h for good, because beto called. bad is the 8 of spades, since my ac died", None),
        ("beto called so 4h for good. bad is 8s my ac died", None),
    ],
)
def test_picks_come_off_the_page_where_the_rest_reads_whole(room, typed, story):
    mara = room.phone().join("8S 4C 4H")
    mara.say(typed)
    assert plays(mara)[:2] == ("4H", "8S")
    assert mara.page["story"] == (story or typed)


@pytest.mark.parametrize(
    ("usual", "texts", "time"),
    [
        ("20:00", ["TIME 12", "midnight lol"], "23:59"),
        ("20:00", ["TIME 12", "noon"], "12:00"),
        ("20:00", ["TIME 12:30", "midday please"], "12:30"),
        ("20:00", ["TIME 7", "before work"], "07:00"),
        ("20:00", ["TIME midnight"], "23:59"),
        ("23:30", ["can u send these at 12 instead"], "23:59"),
        ("11am", ["can u send these at 12 instead"], "12:00"),
        ("half 8 ish once the kids are down", [], "20:30"),
        ("6 after work", [], "18:00"),
        ("7 after dinner", [], "19:00"),
        ("10 before bed", [], "22:00"),
        ("7 before work", [], "07:00"),
        ("8 with breakfast", [], "08:00"),
    ],
)
def test_which_half_of_the_day(room, usual, texts, time):
    mara = room.phone().join(time=usual)
    said = "".join(map(mara.say, texts))
    assert (mara.export()["player"]["time"], mara.page["story"]) == (time, None)
    assert ("a minute before midnight" in said) == (time == "23:59")


def test_a_question_about_the_time_is_the_only_one(room):
    mara = room.phone().join("QD 2C 4D")
    assert mara.say(f"QD 2C {DAY}\nTIME 7").count("?") == 1


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("ok pause 2 then, ta", "Paused. Your next"),
        ("yeah time 7:30pm then lol", "7:30pm"),
        ("oh ok SHEET then", "Connections"),
        ("ok cards then", "Your cards"),
        *((f"DIGEST {day}", day.capitalize()) for day in ("mond", "tues", "wedn", "thur", "frid", "satu", "sund")),
    ],
)
def test_a_command_amid_filler_or_cut_short(room, typed, answer):
    mara = room.phone().join()
    assert answer in mara.say(typed)
    assert mara.page["story"] is None


@pytest.mark.parametrize("typed", ["pause 2 nvm", "so pause for breath then", "just cards again", "well pass then"])
def test_filler_makes_no_command_of_other_words(room, typed):
    mara = room.phone().join()
    said = mara.say(typed)
    assert (mara.export()["player"]["status"], "Your cards" in said, "passed on" in said) == ("active", False, False)


@pytest.mark.parametrize(("reply", "cast"), [("huh? no lol", []), ("Yes but her name is just pat", ["pat"])])
def test_an_offer_for_the_cast_is_declined_or_corrected(room, reply, cast):
    mara = asked_for(room, "person")
    assert "If so, reply YES" in mara.say("old pat")
    assert mara.say(reply)
    assert (names(mara), mara.page["story"]) == (cast, f"{DAY}\n\nold pat")


@pytest.mark.parametrize(
    ("said", "left"),
    [
        ("Please leave her out of the spooky stuff.", []),
        ("can you not ask me about Doreen any more", []),
        ("Well I dont like to type it but FORGET: Doreen", []),
        ("pls dont ask about my dad", ["Doreen"]),
        ("Please don't ask about Tina, she is real.", ["Doreen"]),
        ("Tina from work is ill. Please leave her out of your questions.", ["Doreen"]),
        ("please don't leave Doreen out of the questions", ["Doreen"]),
        ("Please leave Doreen alone.", ["Doreen"]),
        ("Leave Doreen out of this.", []),
    ],
)
def test_asking_to_have_someone_left_out(room, said, left):
    mara = room.phone().join()
    mara.say("PERSON: Doreen, my wife")
    mara.say(said)
    assert names(mara) == left


@pytest.mark.parametrize("line", ["Dread - the north slough", "Dread the north slough"])
def test_what_haunts_them_needs_no_colon_once_we_have_asked(room, line):
    mara = room.mailbox().join("7H JK 3C")
    mara.say(f"7H 3C {DAY}\n\n{line}")
    assert "What haunts you: the north slough" in mara.say("did u get the dread thing or did i do it wrong")


def test_a_question_after_a_name_is_answered(room):
    mara = room.phone().join()
    assert "never kills" in mara.say("person: linda. ur not gonna kill her off or somethin right lol")
    assert (names(mara), mara.page["story"]) == (["linda"], None)
