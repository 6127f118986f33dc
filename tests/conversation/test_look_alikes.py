"""Story and answers that are worded much as some request is. The messages are model-written."""

import pytest

DAY = "Mum did pickup and tea for both kids. The vendor on Church Road shouted at me."


@pytest.fixture
def played(room):
    mara = room.phone().join()
    mara.say(f"7H QS {DAY}")
    return mara


@pytest.mark.parametrize(
    "text",
    [
        "No strike!",
        "strike again",
        "Day 3: STRIKE",
        "Can't do it today. Buried my father this morning.",
        "I cannot today remember her face",
        "Sign on the office door: please no cards until Friday.",
    ],
)
def test_story_is_filed_and_not_obeyed(played, text):
    assert "Paused" not in played.say(text)
    assert played.page["story"] == f"{DAY}\n\n{text}"


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Keep the last part about the joker. Dad died this morning and I found him.", "Dad died"),
        ("KEEP the last part and also Becca rang about the funeral. She was crying.", "Becca rang"),
        ("KEEP it together, I told myself. Then the bus came.", "it together"),
    ],
)
def test_keep_drops_no_story(played, text, kept):
    played.say("When does the spooky part start?")
    played.say(text)
    assert kept in played.page["story"]


@pytest.mark.parametrize("story", ["Got diagnosed with MS.", "Saw my prof."])
def test_what_is_no_title_ends_its_sentence(played, story):
    played.say(f"{story} When does the spooky part start?")
    assert played.page["story"] == f"{DAY}\n\n{story}"


@pytest.mark.parametrize("text", ["Nope. Still no sign of the parcel.", "I proposed. She said yes"])
def test_story_is_no_verdict_on_whom_we_added(played, text):
    played.say("PERSON: my lil bro josh")
    played.say(text)
    assert (len(played.diary["cast"]), played.page["story"].endswith(text)) == (1, True)


@pytest.mark.parametrize("text", ["Forget the night.", 'I said "leave the night nurse out of it"'])
def test_story_forgets_nobody(played, text):
    played.say("PERSON: the night nurse")
    played.say(text)
    assert [one["name"] for one in played.diary["cast"]] == ["the night nurse"]


def test_a_name_that_fits_two_forgets_neither(played):
    played.say("Lunch with Ann.\nPERSON: Ann Lee\nPERSON: Ann Moss")
    assert "nothing has changed" in played.say("FORGET: Ann")
    assert len(played.diary["cast"]) == 2


def test_thanks_to_someone_else_is_story(room):
    marian = room.phone().join("KC 8C 4H")
    marian.say("Carol baked, so that is the four of hearts. The tax is due, eight of clubs.")
    marian.say("Yes. Thanks to Carol for the lovely cake today.")
    assert "lovely cake" in marian.page["story"]


@pytest.mark.parametrize(
    ("answers", "name"), [(["Claire", "no Claire isnt rich, its working"], "Claire"), (["Goodness"], "Goodness")]
)
def test_a_name_stays_a_name(room, answers, name):
    claire = room.phone()
    for text in ("JOIN", *answers, "GO"):
        claire.say(text)
    assert claire.diary["name"] == name


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("Could you send my 3 cards at 9pm", "21:00"),
        ("can you send the cards 2 hours later at 10pm", "22:00"),
        ("can you move my 8 oclock cards to 10pm", "22:00"),
        ("Can you change my time to 9 because I put the kids down at 7", "21:00"),
        ("6am not 8am", "20:00"),
    ],
)
def test_another_number_is_not_the_hour(played, text, time):
    played.say("who can read this?")
    played.say(text)
    assert played.export()["player"]["time"] == time


@pytest.mark.parametrize(
    "text", ["No thanks. He died, please stop texting me.", "Please stop quoting me and stop sending these messages"]
)
def test_a_stop_among_other_requests_stops(room, text):
    ray = room.phone().join()
    ray.say("7H QS Had coffee with Dale this morning at the cafe.")
    room.tomorrow()
    assert "mention Dale?" in ray.say("7H QS Went to the market with Dale and bought plums.")
    ray.say(text)
    assert not room.tomorrow()


@pytest.mark.parametrize("text", ["can the dread be changed later?", "could the haunting be my fault?"])
def test_a_question_about_the_dread_names_none(room, text):
    renee = room.phone().join("9D 3C JK")
    renee.say(text)
    assert not renee.diary.get("dread")


@pytest.mark.parametrize("text", ["can you send me a copy of the link", "can i get a copy of the rules"])
def test_a_copy_of_something_else_is_no_export(room, text):
    joan = room.mailbox().join()
    joan.say(f"7H QS {DAY}")
    assert "Here is everything" not in joan.say(text)


def test_story_that_goes_with_a_request_is_not_left_out_in_silence(room):
    assert "KEEP" in room.phone().join().say("7H QS Went to the shop. Can you show me my diary, my dog died today")


@pytest.mark.parametrize("rest", ["Oh hang on, I got them mixed up", "Stop texting me after this"])
def test_a_yes_that_goes_on_plays_nothing(room, rest):
    karen = room.phone().join("8S 7S 9D")
    assert "Reply YES for 8S" in karen.say("Found my old boots in the loft so thats the 8. The washer leaked, 7s")
    assert "Good 8S" not in karen.say(f"Yes thats right. {rest}")


def test_a_house_number_corrects_no_time(played):
    played.say("TIME 5pm TOMORROW")
    played.say("No 10. That's the house with the red door.")
    assert "No 10." in played.page["story"]


def test_a_word_after_the_hour_moves_nobody(room):
    mara = room.phone().join(time="9 london")
    mara.say("9pm nice one")
    assert mara.export()["player"]["timezone"] == "Europe/London"


def test_what_i_wanted_answers_the_open_question(room):
    mara = room.phone()
    for text in ("JOIN", "Mara", "3", "1"):
        mara.say(text)
    assert "Noted: Money worries" in mara.say("What I wanted was 3")


def test_no_thanks_with_more_to_say_forgets_nobody(room):
    dale = room.phone().join("7H 2H 3C")
    for said in ("7H 2H", DAY, "PERSON: my wife Connie", "No thanks. She can stay, I have nothing to add"):
        dale.say(said)
    assert [one["name"] for one in dale.diary["cast"]] == ["Connie"]


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("can you move my cards from 8 to 10", "22:00"),
        ("can you change it from 8pm to 10pm", "22:00"),
        ("Can you move the one at 8 to 10", "22:00"),
        ("can you send the cards at 7 as I work 9 to 5", "19:00"),
        ("can you change the time to ten to 9", "20:50"),
    ],
)
def test_one_hour_to_another_is_not_minutes_to_an_hour(played, text, time):
    played.say(text)
    assert played.export()["player"]["time"] == time
