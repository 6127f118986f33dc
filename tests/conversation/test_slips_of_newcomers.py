"""What tripped tries as a new user would. The messages are model-written."""

from email.message import EmailMessage

import pytest

DAY = "Mum did pickup and tea for both kids. The vendor on Church Road shouted at me."
CARD = "Claire Dawson | Senior Negotiator\nHartley & Moss Estate Agents\n0113 496 0123"


def setting_up(room, *answers):
    claire = room.phone()
    room.stack("7H QS 3C")
    for text in ("JOIN", "Claire", *answers):
        claire.say(text)
    return claire


@pytest.mark.parametrize(
    ("answer", "taken"),
    [
        ("It said 4 last time! Family.", "Family"),
        ("2. Family? Useless, the lot of them", "Managing alone"),
        ("Family? No chance of that, put 4", "Political activism"),
    ],
)
def test_a_choice_that_stands_alone_outranks_a_number_in_passing(room, answer, taken):
    assert f"Noted: {taken}." in setting_up(room, "3").say(answer)


@pytest.mark.parametrize("answer", ["Family. just go", "1, im an estate agent lol. can we start now"])
def test_an_answer_may_end_with_go(room, answer):
    claire = setting_up(room, "3")
    assert "Day 1, Claire." in claire.say(answer)
    assert claire.reserves == "6/6 1/1 2/2 5/5"
    assert not claire.page["story"]


@pytest.mark.parametrize(
    ("before", "text", "left"),
    [
        ((), "how many more of these?", "4 questions are left."),
        ((), "3 i suppose. how long does this take im between viewings", "3 questions are left."),
        (("3", "fam"), "1. how many more of these", "This is the last question."),
    ],
)
def test_the_questions_that_are_left_are_counted(room, before, text, left):
    assert left in setting_up(room, *before).say(text)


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


def test_a_letters_signature_may_have_a_note_in_brackets(room):
    ken = room.mailbox().join()
    ken.say(f"Dear Dark Diaries,\n\n{DAY}\n\nAll the best,\nKen (Grandad to be)")
    assert ken.page["story"] == DAY


def test_till_then_is_the_day_in_the_sentence_before(room):
    ken = room.phone().join()
    answer = ken.say("I shall not be able to write until the 17th. Please hold my cards till then.")
    assert "Paused. Your next cards come on 17 Mar" in answer


def test_an_event_with_question_marks_is_not_answered(room):
    jay = room.phone().join()
    text = "played pickup bball first time since hs. also marcus called me jason?? bro weve lived together a yr"
    assert "In case you were asking" not in jay.say(text)
    assert jay.page["story"] == text


@pytest.mark.parametrize("text", ["ta", "k gn", "Great thanks x"])
def test_thanks_get_no_offer_to_keep_them(room, text):
    mara = room.phone().join()
    mara.say(f"7H QS {DAY}")
    assert "KEEP" not in mara.say(text)
    assert mara.page["story"] == DAY
    mara.say("KEEP")
    assert mara.page["story"] == f"{DAY}\n\n{text}"


@pytest.mark.parametrize(("text", "is_story"), [("nah im good", False), ("skip", False), ("no", True)])
def test_a_question_may_be_turned_down(room, text, is_story):
    mara = room.phone().join()
    assert "if you like" in mara.say(f"7H QS {DAY}")
    mara.say(text)
    assert mara.page["story"] == (f"{DAY}\n\n{text}" if is_story else DAY)


@pytest.mark.parametrize(("text", "is_named"), [("dread room 12", True), ("dread going back", False)])
def test_dread_needs_no_colon_once_it_has_been_explained(room, text, is_named):
    jo = room.phone().join("7H QS JK")
    jo.say("whats dread mean do i have to")
    assert ("So it has a name" in jo.say(text), jo.page["story"]) == (is_named, None if is_named else text)


@pytest.mark.parametrize(
    ("name", "text", "story"),
    [
        ("Claire Dawson", f"{DAY}\n\n{CARD}", DAY),
        ("Claire Dawson", f"{DAY}\n\n{CARD}\n\nSent from my iPhone", DAY),
        ("Marjorie Tate", f"{DAY}\n\nMarjorie Tate\nLibrary Media Specialist\nCedar Ridge Middle School", DAY),
        ("Mara Voss", f"{DAY}\n\nMara Voss is not who I am\nNot any more", None),
        ("Mara Voss", f"{DAY}\n\n{CARD}", None),
        ("Claire Dawson", f"The card under my door said:\n\n{CARD}", None),
        ("Claire Dawson", f"{DAY}\n\n{CARD}\nThat line was cut off years ago.", None),
    ],
)
def test_the_writers_own_card_is_a_signature_at_first_sight(room, name, text, story):
    claire = room.mailbox().join()
    mail = EmailMessage()
    mail["From"] = f"{name} <{claire.address}>"
    mail["To"] = claire.received[-1]["reply_to"]
    mail["Subject"] = "Re: Day 1"
    mail.set_content(text)
    room.post("mail", data=mail.as_bytes(), content_type="message/rfc822")
    assert claire.page["story"] == (story or text)


@pytest.mark.parametrize(
    ("requests", "left"),
    [
        (["oh god my work signature was on that, dont put that in the diary"], DAY),
        (["take out the last thing i sent", "no not all of it just the signature bit with my number"], DAY),
        (["Can you delete my phone number from the diary please"], f"{DAY}\n\n{CARD}".removesuffix("\n0113 496 0123")),
    ],
)
def test_a_signature_or_a_number_comes_out_when_asked(room, requests, left):
    claire = room.mailbox().join()
    claire.say(f"{DAY}\n\n{CARD}")
    for request in requests:
        assert "Take this out" in claire.say(request)
    claire.say("yes")
    assert claire.page["story"] == left


@pytest.mark.parametrize(
    "text", ["Long day.\n\nשלום", "Long day.\n\nспасибо", "*sighs* Long day.", "“Ça va?” 🙂 <b>no</b> & *never*"]
)
def test_other_alphabets_and_actions_are_story(room, text):
    mara = room.phone().join()
    mara.say(text)
    assert mara.page["story"] == text


def test_a_formal_request_to_stop_is_obeyed(room):
    mara = room.phone().join()
    mara.say("I do not wish to go on. Kindly send no further messages.")
    assert mara.export()["player"]["status"] == "stopped"


def test_a_wish_to_stop_under_a_story_is_told_how(room):
    mara = room.phone().join()
    assert "STOP" in mara.say(f"{DAY} This is not for me, please cancel the game.")


@pytest.mark.parametrize(
    ("text", "dread"),
    [
        ("Oh okay. Dread the fella walking on the shoulder", "the fella walking on the shoulder"),
        ("oh hell yes. dread: the walk in fridge at work", "the walk in fridge at work"),
        ("Long day. I dread the stairs", None),
    ],
)
def test_what_haunts_them_may_follow_a_sentence(room, text, dread):
    dale = room.phone().join("7H QS JK")
    dale.say(text)
    assert dale.diary["dread"] == dread


@pytest.mark.parametrize("text", ["no no other way round, Luis is the good one", "swap them"])
def test_an_offered_play_may_be_turned_round(room, text):
    marjorie = room.phone().join("4H 8D 2D")
    told = "I didnt understand a word, thats the 8. But Luis asked how I was and stopped to listen so 4 of hearts."
    assert "YES for 8D as good" in marjorie.say(told)
    marjorie.say(text)
    assert (marjorie.page["positive"], marjorie.page["negative"], marjorie.page["story"]) == ("4H", "8D", told)


@pytest.mark.parametrize(
    "text",
    ["So am I paused or not", "I thought it starts up again Monday by itself? or do I have to send something", DAY],
)
def test_a_pause_is_told_with_its_end(room, text):
    marjorie = room.phone().join()
    marjorie.say("PAUSE UNTIL 10 MARCH")
    assert "You are paused until 10 Mar, or until you RESUME." in marjorie.say(text)


@pytest.mark.parametrize(
    ("story", "text", "right"),
    [
        ("It was $210 for a battery.", "oops it was $120 not 210, can you fix that", "It was $120 for a battery."),
        (
            "Took my father to the hospital.",
            "Sorry, I wrote wrong, is not hospital is clinic",
            "Took my father to the clinic.",
        ),
        ("Saw a dog.", "change dog to stag", "Saw a stag."),
    ],
)
def test_a_correction_changes_no_more_than_its_word(room, story, text, right):
    mara = room.phone().join()
    mara.say(f"7H QS {story}")
    mara.say(text)
    assert mara.page["story"] == right


@pytest.mark.parametrize(
    ("text", "says", "cast"),
    [
        ("haha no thats perfect. night", "That stays as it is", ["Connie"]),
        ("Ok no problem, only don't kill her please haha", "never kills", ["Connie"]),
        ("Hey leave my wife out of the scary stuff", "No new question will mention Connie", []),
    ],
)
def test_what_they_think_of_one_whom_we_added_is_no_story(room, text, says, cast):
    dale = room.phone().join("7H 2H 3C")
    for said in ("7H 2H", DAY, "My wife Connie. 28 years in June"):
        dale.say(said)
    story = dale.page["story"]
    assert says in dale.say(text)
    assert (dale.page["story"], [one["name"] for one in dale.diary["cast"]]) == (story, cast)


@pytest.mark.parametrize("text", ["1 i guess. can we skip the rest baby is on me", "no not pause i just wanna start"])
def test_a_wish_to_get_on_is_go(room, text):
    assert "Day 1, Claire." in setting_up(room, "3").say(text)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("lunchtime, 12.30ish melb time", "Which large city"),
        ("12.30pm melbourne time", "Melbourne time"),
        ("12.30pm lunch time", "Day 1"),
        ("8pm eastern time", "Day 1"),
    ],
)
def test_the_time_of_a_place_that_we_do_not_know_is_asked_about(room, text, says):
    assert says in setting_up(room, "3", "1", "1").say(text)


def test_the_zone_that_we_guessed_may_be_denied(room):
    priya = room.mailbox().join()
    priya.say("not UTC, melbourne!")
    assert (priya.export()["player"]["timezone"], priya.page["story"]) == ("Australia/Melbourne", None)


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


def test_a_farewell_above_a_postscript_is_no_story(room):
    marian = room.mailbox().join()
    marian.say(f"Dear Diaries,\n\n7H QS {DAY}\n\nYours,\nMarian\n\nP.S. The feather was on my pillow.")
    assert marian.page["story"] == f"{DAY}\n\nP.S. The feather was on my pillow."


@pytest.mark.parametrize(
    "text", ["so are u gonna pick the cards evry day now or no", "no i mean tomorow. can u always pick for me"]
)
def test_they_need_never_pick(room, text):
    dale = room.phone().join()
    dale.say(f"7H QS {DAY}")
    assert "You never have to pick" in dale.say(text)


def test_puzzlement_at_the_cards_is_not_about_the_scores(room):
    assert "need not match what happened" in room.phone().join().say("i dont realy get the card thing tbh")


def test_a_cry_in_a_played_story_is_not_answered(room):
    story = 'sum old woman on the bus went "dont answer it 2nite love" WTF. what do i do?? 😭'
    sidney = room.phone().join()
    assert "In case" not in sidney.say(f"7h qs. {story}")
    assert sidney.page["story"] == story


def test_someone_who_is_only_in_the_story_can_be_left_alone(room):
    marian = room.mailbox().join("AS 2D JH")
    line = "The furnace whispered in the cellar all night, and Walt would have known why."
    marian.say(f"AS JH {line}")
    answer = marian.say(
        "Walt was my husband, and I would rather you didn't ask about him or make him part of the game."
    )
    assert "No new question will mention Walt" in answer
    heard = len(marian.received)
    for _ in range(14):
        room.tomorrow("AS 2D JH")
        marian.say(f"AS JH {line}")
    asking = [one["text"] for one in marian.received[heard:] if one["subject"].startswith(("Day", "Re: Day"))]
    assert len(asking) == 28
    assert not [text for text in asking if "Walt" in text]


def test_a_newcomer_hears_only_whether_a_mark_helps_or_hurts(room):
    denise = room.phone().join("10H 4D KH")
    assert "10H if good: makes future cards kinder." in denise.last
    assert "Good 10H: makes future cards kinder." in denise.say(f"10H KH {DAY}")


def test_a_reason_keeps_the_cards_that_it_is_about(room):
    text = "presto ate my money this morning so 4c bad, as good i guess bc i finally poured a decent swan"
    jules = room.phone().join("4C AS 9H")
    jules.say(text)
    assert (jules.page["positive"], jules.page["story"]) == ("AS", text)


def test_ah_may_lead_into_a_play(room):
    jules = room.phone().join()
    jules.say("ah k. 7h qs")
    assert (jules.page["positive"], jules.page["story"]) == ("7H", None)


def test_a_misspelt_evening_is_still_the_evening(room):
    assert "8:30pm, Dublin time" in setting_up(room, "3", "1", "1").say("half 8 in the evenign, dublin")


@pytest.mark.parametrize(
    "asking", ["Away in Galway the weekend so skip sat and sun, back monday", "no emails til monday"]
)
def test_a_weekend_off_is_a_pause(room, asking):
    declan = room.mailbox().join()
    assert "Paused. Your next cards come on 10 Mar" in declan.say(f"7h qs {DAY} {asking}")
    assert declan.page["story"] == DAY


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


@pytest.mark.parametrize(
    "answers",
    [
        ["oh fun ok! lets go with Ms. Calloway, I always wanted a fancier last name lol"],
        ["Ms", "haha not just Ms, its Ms. Calloway! and 3 I guess, mom was a teacher too"],
        ["Ms", "can you change my name to Ms. Calloway pls"],
    ],
)
def test_a_title_does_not_end_a_name(room, answers):
    teacher = room.phone()
    for text in ("JOIN", *answers, "GO"):
        teacher.say(text)
    assert teacher.diary["name"] == "Ms. Calloway"


def test_just_outside_a_city_is_its_time(room):
    answer = "10:30 at night probly, after I finish grading. Im just outside San Antonio"
    assert "10:30pm, Chicago time" in setting_up(room, "3", "1", "1").say(answer)


def test_a_time_that_is_both_typed_and_asked_for_is_set_once(room):
    answer = room.mailbox().join().say("wait no, Im in Texas not UTC! TIME 10:30pm central.")
    assert answer.count("Cards now come at 10:30pm") == 1


def test_gosh_is_nobody(room):
    teacher = room.phone().join()
    assert "if you like: Who is" in teacher.say(f"7H QS {DAY}")
    teacher.say("oh gosh my sister Becca. we talk every day")
    assert [one["name"] for one in teacher.diary["cast"]] == ["Becca"]


def test_an_afterthought_stays_with_its_story(room):
    story = "Got locked out and IT said put in a ticket. which you need to log in for."
    teacher = room.mailbox().join()
    assert "joker" in teacher.say(f"7H QS {story} When does the spooky part start btw?")
    assert teacher.page["story"] == story


@pytest.mark.parametrize("keep", ["KEEP the last part, thats the whole joke! ", "KEEP\n", "KEEP. "])
def test_keep_may_have_more_story_after_it(room, keep):
    teacher = room.mailbox().join()
    teacher.say(f"7H QS {DAY} When does the spooky part start?")
    teacher.say(f"{keep}Becca rang later, as she always does")
    assert teacher.page["story"] == f"{DAY}\n\nWhen does the spooky part start?\n\nBecca rang later, as she always does"


def test_a_pause_until_a_date_may_be_asked_for(room):
    answer = room.mailbox().join().say(f"7H QS {DAY} can you hold the emails til the 17th? dont want to miss the joker")
    assert "Your next cards come on 17 Mar" in answer


def test_a_place_that_is_said_again_keeps_the_time(room):
    tash = setting_up(room, "3", "1", "1", "like 5.45pm when im on the train home? im in syd")
    assert "5:45pm, Sydney time" in tash.say("sydney?? australia lol")


def test_a_chatty_answer_to_our_question_is_filed(room):
    tash = room.phone().join()
    assert "if you like" in tash.say(f"7H 3C {DAY}")
    tash.say("ya like every month end lmao")
    assert tash.page["story"] == f"{DAY}\n\nya like every month end lmao"


@pytest.mark.parametrize(
    ("text", "cast"),
    [
        ("nah thats fine haha", ["my lil bro josh"]),
        ("ooh yeah nah leave josh out of it pls", []),
        ("forget josh", []),
        ("FORGET: josh", []),
    ],
)
def test_part_of_a_name_is_enough_to_leave_someone_out(room, text, cast):
    tash = room.phone().join()
    tash.say(f"7H QS {DAY}")
    assert "just say so" in tash.say("my lil bro josh")
    story = tash.page["story"]
    tash.say(text)
    assert ([one["name"] for one in tash.diary["cast"]], tash.page["story"]) == (cast, story)


def test_strike_may_follow_dismay(room):
    tash = room.phone().join()
    tash.say(f"ty. 7H QS {DAY}")
    tash.say("The printer jammed.")
    tash.say("omg no. strike")
    assert tash.page["story"] == DAY


def sleepless(room):
    return room.phone().join("QC 3H QD", answers=["AUTO"] * 4, word="JOIN INSOMNIA")


def test_yeh_is_a_yes(room):
    jodie = sleepless(room)
    assert "reply YES" in jodie.say("sorry was checkin someone in. the 3h one. i find the old night porters name")
    jodie.say("yeh")
    assert jodie.page["faced"] == "3H"


def test_a_command_may_be_insisted_on(room):
    jodie = sleepless(room)
    assert "no Hope was spent" in jodie.say("i just did?? HOPE EXHAUSTION")
    assert not jodie.page["story"]


def test_a_slip_after_a_commands_word_is_named(room):
    assert "Did you mean HOPE EXHAUSTION?" in sleepless(room).say("hope exaustion")
    assert "Did you mean PACE USUAL?" in room.phone().join().say("pace usaul")


def test_a_why_late_in_a_sentence_is_answered(room):
    jodie = sleepless(room)
    jodie.say("3h i run down the stairs")
    assert "In case you were asking us" in jodie.say("4th floor by the lift. thought i won tho why am i more tired")


def test_me_nan_is_their_nan(room):
    assert "mention your nan" in room.phone().join().say("PERSON: me nan")


def test_whoever_cannot_play_tonight_is_not_asked_to(room):
    marcus = room.phone().join()
    answer = marcus.say("cant tonite man")
    assert ("Missing a day costs nothing" in answer, "Now pick" in answer, "KEEP" in answer) == (True, False, True)


def test_a_grudging_play_is_no_story(room):
    morag = room.mailbox().join("QC JC KC")
    morag.say("Oh alright. Queen for the good one then and keep the king as bad")
    assert (morag.page["positive"], morag.page["negative"], morag.page["story"]) == ("QC", "KC", None)


@pytest.mark.parametrize(
    ("between", "text"),
    [
        ((), "no leave the dug out of it. dont want anythin bad happening to her"),
        (("so is Bonnie out the scary bits aye or no",), "i did say so. keep Bonnie out of it"),
    ],
)
def test_saying_so_is_enough(room, between, text):
    archie = room.phone().join()
    archie.say(f"7H QS {DAY}")
    assert "just say so" in archie.say("Bonnie, my dug")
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


def test_a_correction_does_not_double_the_word_after_it(room):
    roxy = room.phone().join()
    roxy.say("7H QS feet are killing me 11 hrs")
    assert "put it back" in roxy.say("oops 12 hrs not 11")
    assert roxy.page["story"] == "feet are killing me 12 hrs"
    roxy.say("put it back")
    assert roxy.page["story"] == "feet are killing me 11 hrs"


def test_a_joined_emoji_leaves_nothing_in_a_name(room):
    assert room.phone().join(name="ooh ok lets do Roxy 💇\u200d♀️").diary["name"] == "Roxy"


def test_hemming_before_a_dread_is_no_story(room):
    roxy = room.phone().join("9D JK 3C")
    assert "So it has a name: the mirror at station 3" in roxy.say("oh ok. dread the mirror at station 3")
    assert not roxy.page["story"]


def test_no_mails_until_monday_is_a_pause(room):
    daria = room.mailbox().join()
    assert "Paused" in daria.say(f"7H QS {DAY}\n\nOn weekend I am in Leipzig, so please no mails until monday.")


def test_a_town_that_we_do_not_know_is_not_taken_for_utc(room):
    deb = room.mailbox()
    for text in ("JOIN", "Marjorie", "3", "1", "1"):
        deb.say(text)
    assert "Which large city" in deb.say("After supper is best, say 7:30? Burlington VT is closest")
    assert "7:30pm, New York time" in deb.say("Boston")


def test_the_day_of_their_return_may_follow_the_request(room):
    deb = room.mailbox().join()
    answer = deb.say(f"7H QS {DAY}\n\nWe're at my daughters this weekend so can you skip Sat and Sun? Back Monday.")
    assert "Paused. Your next cards come on 10 Mar" in answer


def test_a_misspelt_because_still_ends_a_pick(room):
    deb = room.mailbox().join("10S 6S QS")
    deb.say("10S for good, the dog came home. Queen for bad becuase there is a blue dish on the step")
    assert (deb.page["positive"], deb.page["negative"]) == ("10S", "QS")


def offered_dale(room):
    ray = room.phone().join()
    ray.say("7H QS We grilled ribs with Dale. The dolly lost a wheel.")
    room.tomorrow()
    assert "mention Dale? If so, reply YES" in ray.say("3C QS Diesel went up again and Dale said it would. Ribs again.")
    return ray


@pytest.mark.parametrize(
    ("text", "filed"),
    [
        ("Yes he would get a kick out of that", ""),
        ("Yea thats fine he wont get no texts from this will he", ""),
        ("sure why not lol", ""),
        ("Thats fine as long as he never sees it", ""),
        ("Ok well yes you can use Dale", ""),
        ("Yes. The porch light was on when I got home.", "The porch light was on when I got home."),
        ("Yes Dale is my brother", ""),
    ],
)
def test_a_yes_to_one_for_the_cast_may_say_more(room, text, filed):
    ray = offered_dale(room)
    before = ray.page["story"]
    assert "will mention Dale" in ray.say(text)
    assert [one["name"] for one in ray.diary["cast"]] == ["Dale"]
    assert ray.page["story"].removeprefix(before).strip() == filed


def test_what_was_said_with_a_yes_can_be_kept(room):
    ray = offered_dale(room)
    assert "KEEP" in ray.say("Yes he is the only one who still visits")
    ray.say("KEEP")
    assert ray.page["story"].endswith("Yes he is the only one who still visits")


@pytest.mark.parametrize(
    "text",
    [
        "yeah no",
        "Yes. No wait",
        "Yeah. No.",
        "Yeah but id rather you didnt",
        "Of course not",
        "Of course not. He died in March and I would find it upsetting.",
        "Yeah not Dale, he passed away last year",
        "That's okay, no thanks",
        "Thats ok leave him be",
        "Yeah I don't think so",
        "Yeah, please don't",
        "Yeah I'd prefer not",
        "Ya know what, no",
        "Yeah just not in the scary ones",
        "Yes. Just not in the scary ones",
        "Yeah what do you mean by mention?",
    ],
)
def test_a_no_that_opens_like_a_yes_adds_nobody(room, text):
    ray = offered_dale(room)
    ray.say(text)
    assert ray.diary["cast"] == []


@pytest.mark.parametrize(
    "text",
    [
        "Sure enough the dog was back",
        "Yeah he died last year",
        "Of course it rained the whole way home and I lost my keys.",
        "Sure was cold in the shop today.",
        "Ya know I really miss my dad tonight",
        "Yeah so the basement is flooding again and I can't find the pump",
    ],
)
def test_story_that_opens_like_a_yes_is_filed_and_adds_nobody(room, text):
    ray = offered_dale(room)
    ray.say(text)
    assert ray.page["story"].endswith(text)
    assert ray.diary["cast"] == []


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("Yeah please stop texting me", "START"),
        ("Yes. Please stop texting me", "START"),
        ("Yes, pause until Friday", "Paused"),
        ("Yeah can you pause until Friday", "Paused"),
        ("Yes and can you send my cards at 9pm", "9pm"),
    ],
)
def test_a_request_beside_a_yes_is_obeyed(room, text, answer):
    assert answer in offered_dale(room).say(text).partition("Left out")[0]


def test_leave_to_use_something_is_story_unless_we_were_talking(room):
    ray = room.phone().join()
    ray.say("7H QS We bought ribs at the market and paid with Venmo.")
    ray.say("You can use Venmo")
    assert ray.page["story"].endswith("You can use Venmo")


def test_leave_to_mention_someone_may_come_later(room):
    ray = offered_dale(room)
    assert "Nobody that you write about is contacted" in ray.say("who can read this?")
    assert "will mention Dale" in ray.say("Ok well yes you can use Dale")


@pytest.mark.parametrize(
    ("text", "zone"),
    [
        ("Im in the UK so half 8 in the evening would be best, after tea. You didnt say if its free?", "Europe/London"),
        ("9pm, im in the netherlands btw", "Europe/Amsterdam"),
        ("I’m on the west coast so like 9pm would be good", "America/Los_Angeles"),
        ("im in southern california, 9pm", "America/Los_Angeles"),
        ("we live in rural minnesota so 9pm", "America/Chicago"),
        ("9pm as I am in the north of england", "Europe/London"),
        ("I'm on the west coast of Scotland, 9pm", "Europe/London"),
        ("I'm from the UK originally, now living on the west coast. 9pm", "America/Los_Angeles"),
        ("I'm from the Philippines but living in the UK, 9pm", "Europe/London"),
        ("I'm in the central valley so 9pm", "America/New_York"),
        ("9pm, in the morning I am in the office", "America/New_York"),
        ("9pm since im on the phone all day", "America/New_York"),
        ("9pm, before that im in the reading room", "America/New_York"),
    ],
)
def test_where_they_live_may_have_a_word_before_it(room, text, zone):
    helen = setting_up(room, "3", "1", "1", text)
    assert helen.export()["player"]["timezone"] == zone


def test_two_questions_in_one_sentence_are_both_answered(room):
    answer = setting_up(room, "3", "1").say("1 probably. How long does this go on for btw, and is it free?")
    assert "3 or 4 weeks" in answer
    assert "The game is free" in answer


def test_a_grumble_at_our_answer_is_no_story(room):
    kayla = room.phone().join()
    kayla.say(f"7H QS {DAY}")
    kayla.say("when does it get spooky")
    kayla.say("2 weeks?? ugh ok")
    assert kayla.page["story"] == DAY


def test_a_newcomer_is_told_of_a_pick_that_did_nothing(room):
    assert "You picked 7H good, QS bad." in room.phone().join().say(f"7H QS {DAY}")
    assert "You picked" not in room.phone().join().say(f"QS 7H {DAY}")


def test_mere_approval_needs_no_word_of_keep(room):
    assert offered_dale(room).say("Sure he wont mind") == "Later questions, scary ones too, will mention Dale."


def test_the_other_card_may_come_with_what_it_is_for(room):
    owen = room.mailbox().join("10S QH 10H")
    assert "Which is bad: 10S or 10H?" in owen.say("Queen good, 10 bad. The milk had turned.")
    owen.say("Sorry the spades, the milk one\n\nSent from my iPad")
    assert (owen.page["positive"], owen.page["negative"]) == ("QH", "10S")


@pytest.mark.parametrize(
    "text", ["Hey I never got my cards last night is this thing still going", "where are my cards"]
)
def test_one_who_is_waiting_for_cards_is_told_when_they_come(room, text):
    dan = room.phone().join()
    dan.say(f"7H QS {DAY}")
    assert "The next cards come on 4 Mar at 8pm." in dan.say(text)
    assert dan.page["story"] == DAY


def test_a_dictated_dread_may_follow_an_also(room):
    dan = room.phone().join("9D JK 3C")
    dan.say("Mike would think it's hilarious. Also dread the baby monitor")
    assert (dan.diary["dread"], dan.page["story"].partition("\n")[0]) == (
        "the baby monitor",
        "Mike would think it's hilarious.",
    )


@pytest.mark.parametrize(
    "story",
    [
        "I hate the nights now. And dread the morning.",
        "The house was cold. Also dread the meeting tomorrow",
        "Now I lie awake every night\nand dread the sound of the stairs.",
    ],
)
def test_dreading_something_is_story(room, story):
    dan = room.phone().join("9D 3C JK")
    dan.say(f"9D 3C {story}")
    assert (dan.page["story"], bool(dan.diary["dread"])) == (story, False)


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


def test_noticing_a_slip_is_part_of_asking_to_mend_it(room):
    priya = room.mailbox().join()
    priya.say("7H QS Told Sandra she looked tierd and she went very quiet.")
    priya.say("My mum. She would have said nothing.\n\nSorry just noticed I put tierd, can you change it to tired")
    assert priya.page["story"] == (
        "Told Sandra she looked tired and she went very quiet.\n\nMy mum. She would have said nothing."
    )


def test_asking_to_be_sent_everything_brings_the_diary(room):
    priya = room.mailbox().join()
    priya.say(f"7H QS {DAY}")
    assert "/open/" in priya.say("Could you send me everything I've written so far? Would like to show Meena")


def test_a_trouble_that_is_ruled_out_is_not_the_answer(room):
    tess = setting_up(room, "4", "1", "def not money 💀 stuff breaking i guess, everything in our apt is broken", "OK")
    assert tess.diary["rules"]["spades avoid"] == "highlight"


def test_whether_the_cards_mean_anything_is_about_picking(room):
    answer = room.phone().join().say("wait so do i just pick any 2? the cards dont mean anything?")
    assert "They need not match what happened" in answer


def test_the_digest_says_how_to_read_a_score(room):
    priya = room.mailbox().join()
    priya.say(f"QS 7H {DAY}")
    assert "Connections 5/3 means usually 5, and 3 for now." in priya.say("DIGEST")


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("btw im at 5 a side tomorrow can u text us at 10 instead", "10pm"),
        ("We are going to my sisters for tea tomorrow so could you send tomorrows one a bit later, say 9?", "9pm"),
    ],
)
def test_the_hour_that_is_asked_for_is_the_one_that_is_set(room, text, time):
    callum = room.phone().join()
    callum.say(f"7H QS {DAY}")
    assert f"On 4 Mar only, cards will come at {time}" in callum.say(text)


@pytest.mark.parametrize(
    "text", ["no not 5, 10pm tomorrow", "No not 5pm dear, 10 at night.", "10pm not 5", "sorry I meant 10pm"]
)
def test_one_days_time_can_be_corrected(room, text):
    callum = room.phone().join()
    callum.say(f"7H QS {DAY}")
    callum.say("TIME 5pm TOMORROW")
    assert "On 4 Mar only, cards will come at 10pm. Other days stay at 8pm" in callum.say(text)
    assert callum.page["story"] == DAY


def test_story_with_an_hour_in_it_corrects_no_time(room):
    callum = room.phone().join()
    callum.say("TIME 5pm TOMORROW")
    callum.say("No sleep until 3am again.")
    assert callum.page["story"] == "No sleep until 3am again."


def test_a_refusal_may_give_its_reason(room):
    joan = offered_dale(room)
    answer = joan.say("No I would rather you didn't. Dale was my husband, he passed away two years ago.")
    assert "No new question will mention Dale" in answer


@pytest.mark.parametrize("text", ["can you send me a copy of my diary", "could I have a pdf"])
def test_a_copy_may_be_asked_for_in_their_own_words(room, text):
    joan = room.mailbox().join()
    joan.say(f"7H QS {DAY}")
    assert "Here is everything" in joan.say(text)


@pytest.mark.parametrize(
    "answer", ["def family, my mom watches my son like 3 days a week", "family, i have like 4 sisters", "fam. 2 boys"]
)
def test_a_number_that_counts_something_is_no_choice(room, answer):
    assert "Noted: Family." in setting_up(room, "3").say(answer)


@pytest.mark.parametrize("text", ["wait what no i said family!!", "huh i picked family"])
def test_a_startled_correction_is_one(room, text):
    assert "Noted: Family." in setting_up(room, "3", "3").say(text)


@pytest.mark.parametrize("text", ["can i go back? u put racial privilege and i picked family", "can I go back"])
def test_going_back_may_be_asked_for(room, text):
    assert "What has helped you most" in setting_up(room, "3", "3").say(text)


@pytest.mark.parametrize(
    "answers",
    [
        ["night. oregon not LA but sure"],
        ["night", "oregon"],
        ["oregon", "pm"],
        ["9pm Los Angeles"],
        ["pm", "los angeles"],
        ["pm", "9pm Los Angeles"],
    ],
)
def test_neither_the_zone_nor_the_half_of_the_day_is_guessed(room, answers):
    mateo = setting_up(room, "3", "1", "OK", "like 9ish, im in portland", *answers)
    player = mateo.export()["player"]
    assert (player["time"], player["timezone"]) == ("21:00", "America/Los_Angeles")


def test_a_yes_to_one_whom_we_added_is_acknowledged(room):
    dale = room.phone().join("7H 2H 3C")
    for said in ("7H 2H", DAY, "My wife Connie. 28 years in June"):
        dale.say(said)
    assert "That stays as it is" in dale.say("ya thats fine")


def test_asking_whether_that_is_all_is_told_when_the_next_cards_come(room):
    karen = room.phone().join()
    karen.say(f"7H QS {DAY}")
    assert "The next cards come on 4 Mar" in karen.say("Had a hobnob. Is that it for today then?")


@pytest.mark.parametrize("more", ["use Noel instead", "Noel is fine"])
def test_whoever_is_offered_instead_is_not_the_one_left_out(room, more):
    declan = room.phone().join("7H 2H 3C")
    for said in ("7H 2H", "Had chips on the pier with Noel. The gas bill came.", "My mam"):
        declan.say(said)
    answer = declan.say(f"ah no leave mam out of the scary stuff, shes not well. {more}")
    assert "No new question will mention your mam" in answer
    assert "Noel" not in answer.partition("Left out")[0]


def test_leaving_the_pick_to_us_may_be_insisted_on(room):
    nia = room.phone().join()
    nia.say(DAY)
    assert "Good " in nia.say("i said u pick lol")
