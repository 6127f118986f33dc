"""Newcomers' slips: plays, and the words around them."""

import pytest

from tests.conversation.newcomers.support import DAY, sleepless


@pytest.mark.parametrize(
    ("text", "story"),
    [
        ("oh yeh forgot. 7 for good and the 3 for bad", None),
        ("Blimey thats a lot. Ok 7 good and the 3 bad. Got an offer accepted.", "Got an offer accepted."),
        ("Right you are. 7H 3C Dug the allotment.", "Dug the allotment."),
        ("Forgot my keys. 7H 3C", "Forgot my keys."),
    ],
)
def test_words_that_lead_into_a_play_are_no_story(room, text, story):
    mara = room.phone().join()
    mara.say(text)
    assert (mara.page["positive"], mara.page["negative"], mara.page["story"]) == ("7H", "3C", story)


def test_a_card_may_be_called_yours(room):
    ken = room.phone().join("QC 6H JH")
    answer = ken.say(
        "Susan rang again. So six of hearts, and I was glad. I waved at a stranger, which I think is your Jack."
    )
    assert "YES" in answer
    ken.say("yes")
    assert (ken.page["positive"], ken.page["negative"]) == ("6H", "JH")


def test_a_protest_beside_a_play_gets_no_apology(room):
    ken = room.phone().join("QC 6H JH")
    ken.say(DAY)
    answer = ken.say("I did say the Jack, there is only the one. Six of hearts good, Jack of hearts bad.")
    assert (ken.page["negative"], "Sorry" in answer) == ("JH", False)


@pytest.mark.parametrize("text", ["no no other way round, Luis is the good one", "swap them"])
def test_an_offered_play_may_be_turned_round(room, text):
    marjorie = room.phone().join("4H 8D 2D")
    told = "I didnt understand a word, thats the 8. But Luis asked how I was and stopped to listen so 4 of hearts."
    assert "YES for 8D as good" in marjorie.say(told)
    marjorie.say(text)
    assert (marjorie.page["positive"], marjorie.page["negative"], marjorie.page["story"]) == ("4H", "8D", told)


def test_two_cards_named_by_halves_in_passing_are_offered(room):
    dave = room.phone().join("JC 5S 6D")
    assert "KEEP" in dave.say("wots a bad diamond")
    assert "YES for JC as good and 6D as bad" in dave.say(f"clear as mud. jack and the 6 then. {DAY}")


@pytest.mark.parametrize("opening", ["YESSS 🃏 ", "🃏 ", "omg 🃏😱 "])
def test_a_cheer_for_the_joker_is_no_pick(room, opening):
    sidney = room.phone().join("9D JK 3C")
    assert "Later questions will ask" in sidney.say(f"{opening}9d 3c theres no1 in bed 6 😳 dread: bed 6")
    assert (sidney.page["positive"], sidney.page["story"]) == ("9D", "theres no1 in bed 6 😳\nDREAD: bed 6")


@pytest.mark.parametrize(
    "yes", ["Yes, that's right, and thank you for making the correction.", "Yes. Thanks for asking!"]
)
def test_a_yes_may_come_with_thanks(room, yes):
    marian = room.mailbox().join("KC 8C 4H")
    assert "Reply YES" in marian.say("Carol baked, so that is the four of hearts. The tax is due, eight of clubs.")
    marian.say(f"{yes}\n\nMarian")
    assert (marian.page["positive"], marian.page["negative"]) == ("4H", "8C")


@pytest.mark.parametrize(
    "text", ["so are u gonna pick the cards evry day now or no", "no i mean tomorow. can u always pick for me"]
)
def test_they_need_never_pick(room, text):
    dale = room.phone().join()
    dale.say(f"7H QS {DAY}")
    assert "You never have to pick" in dale.say(text)


def test_a_newcomer_hears_only_whether_a_mark_helps_or_hurts(room):
    denise = room.phone().join("10H 4D KH")
    assert "10H if good: makes future diamonds kinder." in denise.last
    assert "Good 10H: makes future diamonds kinder." in denise.say(f"10H KH {DAY}")


def test_a_reason_keeps_the_cards_that_it_is_about(room):
    text = "presto ate my money this morning so 4c bad, as good i guess bc i finally poured a decent swan"
    jules = room.phone().join("4C AS 9H")
    jules.say(text)
    assert (jules.page["positive"], jules.page["story"]) == ("AS", text)


def test_ah_may_lead_into_a_play(room):
    jules = room.phone().join()
    jules.say("ah k. 7h qs")
    assert (jules.page["positive"], jules.page["story"]) == ("7H", None)


def test_a_no_to_an_offer_may_go_on_to_something_else(room):
    declan = room.mailbox().join("AS 2D JH")
    for _ in range(4):
        if "mention Aoife?" in declan.say("AS JH I did the creche run, and then Aoife made the tea."):
            break
        room.tomorrow("AS 2D JH")
    story = declan.page["story"]
    answer = declan.say("no leave her out of it. did you get that about the weekend? no emails til monday")
    assert "No new question will mention Aoife" in answer
    assert "Paused" in answer
    assert declan.page["story"] == story


def test_yeh_is_a_yes(room):
    jodie = sleepless(room)
    assert "reply YES" in jodie.say("sorry was checkin someone in. the 3h one. i find the old night porters name")
    jodie.say("yeh")
    assert jodie.page["faced"] == "3H"


def test_whoever_cannot_play_tonight_is_not_asked_to(room):
    marcus = room.phone().join()
    answer = marcus.say("cant tonite man")
    assert ("Missing a day costs nothing" in answer, "Now pick" in answer, "KEEP" in answer) == (True, False, True)


def test_a_grudging_play_is_no_story(room):
    morag = room.mailbox().join("QC JC KC")
    morag.say("Oh alright. Queen for the good one then and keep the king as bad")
    assert (morag.page["positive"], morag.page["negative"], morag.page["story"]) == ("QC", "KC", None)


@pytest.mark.parametrize(
    ("naming", "between", "text"),
    [
        ("", (), "no leave the dug out of it. dont want anythin bad happening to her"),
        ("PERSON: ", ("so is Bonnie out the scary bits aye or no",), "i did say so. keep Bonnie out of it"),
    ],
)
def test_saying_so_is_enough(room, naming, between, text):
    archie = room.phone().join()
    archie.say(f"7H QS {DAY}")
    assert "mention Bonnie" in archie.say(f"{naming}Bonnie, my dug")
    story = archie.page["story"]
    for other in between:
        archie.say(other)
    assert "No new question will mention Bonnie" in archie.say(text)
    assert (archie.diary["cast"], archie.page["story"]) == ([], story)


def test_a_favour_is_no_request_to_pick(room):
    archie = room.phone().join()
    archie.say(f"7H 3C {DAY}")
    archie.say("big Sandy next door put them oot for me")
    assert archie.page["story"] == f"{DAY}\n\nbig Sandy next door put them oot for me"


def test_a_misspelt_because_still_ends_a_pick(room):
    deb = room.mailbox().join("10S 6S QS")
    deb.say("10S for good, the dog came home. Queen for bad becuase there is a blue dish on the step")
    assert (deb.page["positive"], deb.page["negative"]) == ("10S", "QS")


def test_a_newcomer_is_told_of_a_pick_that_did_nothing(room):
    assert "You picked 7H good, QS bad." in room.phone().join().say(f"7H QS {DAY}")
    assert "You picked" not in room.phone().join().say(f"QS 7H {DAY}")


def test_the_other_card_may_come_with_what_it_is_for(room):
    owen = room.mailbox().join("10S QH 10H")
    assert "Which is bad: 10S or 10H?" in owen.say("Queen good, 10 bad. The milk had turned.")
    owen.say("Sorry the spades, the milk one\n\nSent from my iPad")
    assert (owen.page["positive"], owen.page["negative"]) == ("QH", "10S")


def test_a_hesitant_play_or_entry_is_no_grumble(room):
    kayla = room.phone().join()
    kayla.say("when does it get spooky")
    kayla.say("7H QS? ok")
    kayla.say("when does it get spooky")
    kayla.say("The funeral? Fine I guess")
    assert kayla.page["positive"] == "7H"
    assert kayla.page["story"].endswith("The funeral? Fine I guess")


def test_a_joker_from_their_own_pack_takes_no_place_among_the_two_cards(room):
    mara = room.phone().join()
    mara.say(f"7H QS {DAY}")
    mara.say("DECK OWN")
    room.tomorrow()
    mara.say("DREW JK 9D 3C")
    mara.say("1 2 A long day at work.")
    assert (mara.page["positive"], mara.page["negative"]) == ("9D", "3C")


def test_leaving_the_pick_to_us_may_be_insisted_on(room):
    nia = room.phone().join()
    nia.say(DAY)
    assert "Good " in nia.say("i said u pick lol")


def test_ranks_alone_may_head_their_sentences(room):
    dana = room.phone().join("QC 8S AS")
    dana.say("home w pink eye boy. ace bad he dropped my phone in the toilet. 8 good it hit 60")
    assert (dana.page["positive"], dana.page["negative"]) == ("8S", "AS")
    assert dana.page["story"] == "home w pink eye boy. he dropped my phone in the toilet. it hit 60"


@pytest.mark.parametrize(
    "replies",
    [("i told you the duece. 2 of spades",), ("it has to be 2s really",), ("I suppose it was the 2.", "yes")],
)
def test_a_short_reply_that_names_the_other_card_completes_the_play(room, replies):
    walt = room.mailbox().join("JS QH 2S")
    assert "Which is bad: JS or 2S?" in walt.say("Fish fry at St Stans. so the queen is the good one.")
    for reply in replies:
        walt.say(reply)
    assert (walt.page["positive"], walt.page["negative"]) == ("QH", "2S")


@pytest.mark.parametrize("text", ["2 bad nights in a row", "Jack came round with the ladder", "the 2 of us went out"])
def test_story_completes_no_play(room, text):
    walt = room.mailbox().join("JS QH 2S")
    walt.say("Fish fry at St Stans. so the queen is the good one.")
    walt.say(text)
    assert (walt.page["positive"], walt.page["story"].endswith(text)) == (None, True)
