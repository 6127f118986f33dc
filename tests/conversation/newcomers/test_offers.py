"""Newcomers' slips: saying yes or no to our questions, and keeping people out of them."""

import pytest

from tests.conversation.newcomers.support import DAY, offered_dale


def names(player):
    return [one["name"] for one in player.diary["cast"]]


def asked_for_a_thing(room):
    sidney = room.phone().join("3S 8S 5C")
    sidney.say("3S 8S")
    assert "if you like: What is a thing" in sidney.say(DAY)
    return sidney


@pytest.mark.parametrize("text", ["yesss kill him first", "haunted uncle lol fine", "dont see why not"])
def test_a_yes_may_be_a_joke(room, text):
    ray = offered_dale(room)
    story = ray.page["story"]
    ray.say(text)
    assert (names(ray), ray.page["story"]) == (["Dale"], story)


def test_a_yes_that_names_them_outlasts_new_cards(room):
    ray = offered_dale(room)
    room.tomorrow("JH 4S 9C")
    ray.say("Yeah you can use Dale. JH 4S Sofia scored two goals and I got a parking ticket")
    assert (names(ray), ray.page["positive"]) == (["Dale"], "JH")
    assert ray.page["story"] == "Sofia scored two goals and I got a parking ticket"


@pytest.mark.parametrize("text", ["ok", "Yeah. The van is fixed at last.", "sure"])
def test_any_other_yes_to_new_cards_adds_nobody(room, text):
    ray = offered_dale(room)
    room.tomorrow()
    ray.say(text)
    assert names(ray) == []


def test_a_refusal_of_another_is_obeyed_and_the_offer_asked_again(room):
    ray = offered_dale(room)
    answer = ray.say("Ya sure but leave my mother out of it")
    assert "No new question will mention your mother" in answer
    assert "mention Dale? If so, reply YES" in answer
    ray.say("yes")
    assert names(ray) == ["Dale"]


def test_a_no_may_give_a_reason_and_ask_a_question(room):
    ray = offered_dale(room)
    story = ray.page["story"]
    answer = ray.say("no not Dale, he is real friend. wealth 0 is i am bankrupt?")
    assert "No new question will mention Dale" in answer
    assert ray.page["story"] == story


def test_a_question_about_the_offer_is_answered_and_ours_asked_again(room):
    ray = offered_dale(room)
    assert "mention Dale? If so, reply YES" in ray.say("will he get killed off?")
    ray.say("ok")
    assert names(ray) == ["Dale"]


@pytest.mark.parametrize("text", ["FORGET: Ma", "FORGET: my mother"])
def test_someone_who_is_not_in_the_cast_can_be_kept_out(room, text):
    maureen = room.mailbox().join("AS 2D JH")
    line = "The furnace whispered in the cellar all night, and ma would have known why."
    maureen.say(f"AS JH {line}")
    assert "No new question will mention" in maureen.say(text)
    for _ in range(9):
        room.tomorrow("AS 2D JH")
        maureen.say(f"AS JH {line}")
    assert not [one for one in maureen.received if one["subject"].startswith("Day") and "furnace" in one["text"]]


def test_forget_needs_no_colon_once_it_has_been_explained(room):
    maureen = room.phone().join()
    maureen.say("what does FORGET do")
    assert "No new question will mention Ma." in maureen.say("Forget Ma")


def test_a_slip_in_a_name_is_no_promise(room):
    mara = room.phone().join()
    mara.say("PERSON: Doreen, my wife")
    assert "nothing has changed" in mara.say("FORGET: Doren")
    assert "may still mention Doreen" in mara.say("FORGET: Dot")


def test_two_people_may_come_in_one_line_and_children_go_together(room):
    dani = room.phone().join()
    dani.say("PERSON: mateo my son and rosa my mom")
    assert names(dani) == ["mateo", "rosa"]
    dani.say("wait no i dont want scary stuff about my kid. take him off")
    assert names(dani) == ["rosa"]


def test_an_aside_before_an_answer_is_nobodys_name(room):
    maureen = room.phone().join("7H 2H 3C")
    for said in ("7H 2H", DAY):
        maureen.say(said)
    assert "mention your mother?" in maureen.say("Well thats ominous. My mother. Ok going to bed")


def test_a_joke_about_a_score_is_not_a_thing_that_they_love(room):
    sidney = asked_for_a_thing(room)
    assert "reply YES" not in sidney.say("wealth 0 lmao accurate")
    assert "mention your scream vhs?" in sidney.say("thing i love is my scream vhs")
    sidney.say("no just scream vhs")
    assert names(sidney) == ["scream vhs"]


def test_a_yes_to_a_play_may_have_story_after_it(room):
    jo = room.phone().join()
    assert "Reply YES" in jo.say("I dreamt of the 7H and then the QS.")
    jo.say("Yes thats right. The boiler went out again at six.")
    assert jo.page["positive"] == "7H"
    assert jo.page["story"].endswith("QS.\n\nThe boiler went out again at six.")


@pytest.mark.parametrize(
    "text",
    [
        "Dale is fine. He got out of hospital today.",
        "Yes, only if he agrees",
        "yeah right",
        "Yeah maybe, let me think about it",
        "Yeah if he says it's ok",
        "Yes. Only joking.",
        "No, not just Dale",
        "no just Dale",
    ],
)
def test_what_is_not_plain_consent_adds_nobody(room, text):
    ray = offered_dale(room)
    ray.say(text)
    assert names(ray) == []


@pytest.mark.parametrize("text", ["no and delete my account", "No, delete my diary"])
def test_a_no_swallows_no_request(room, text):
    assert "DELETE" in offered_dale(room).say(text)


def test_a_no_may_be_for_two(room):
    assert "will mention your wife" in offered_dale(room).say("No, and not my wife either")


@pytest.mark.parametrize(
    ("named", "forgotten", "left"),
    [
        ("PERSON: Tim, my dog walker", "my dog", ["Tim"]),
        ("PERSON: Josh, my oldest son\nPERSON: Ana, my daughter", "my kids", []),
        ("OBJECT: my mother's ring", "my mother", ["my mother's ring"]),
        ("PERSON: Pat, my baby sister", "my kids", ["Pat"]),
        ("PERSON: Ada, my ex wife\nPERSON: Jo, my wife", "my wife", ["Ada"]),
    ],
)
def test_a_relation_means_only_that_relation(room, named, forgotten, left):
    mara = room.phone().join()
    mara.say(named)
    mara.say(f"FORGET: {forgotten}")
    assert names(mara) == left


@pytest.mark.parametrize(
    ("named", "forgotten"), [("DREAD: the cellar", "cellars"), ("PERSON: Ada\nPERSON: Bob", "Ada Bob")]
)
def test_nothing_is_promised_that_will_not_be_kept(room, named, forgotten):
    mara = room.phone().join()
    mara.say(named)
    assert "nothing has changed" in mara.say(f"FORGET: {forgotten}")


def test_a_goodbye_is_no_part_of_a_name(room):
    ceri = room.phone().join("7H 2H 3C")
    for said in ("7H 2H", DAY):
        ceri.say(said)
    assert "mention your mam?" in ceri.say("my mam right taxis here night x")
    assert "No new question will mention your mam" in ceri.say("lol what no")


@pytest.mark.parametrize("text", ["Taught 3C all afternoon, they were lovely", "I live in flat 3C"])
def test_a_card_in_the_story_completes_no_play(room, text):
    jo = room.phone().join()
    jo.say("7H good")
    jo.say(text)
    assert (jo.page["positive"], jo.page["story"]) == (None, text)


def test_beside_a_joker_one_card_needs_only_a_yes(room):
    loretta = room.phone().join("KS 4S JK")
    assert "That leaves 4S as bad" in loretta.say("King is good")
    loretta.say("yes")
    assert (loretta.page["positive"], loretta.page["negative"]) == ("KS", "4S")


def test_a_thumb_is_no_story(room):
    darryl = room.phone().join()
    darryl.say(f"7H QS {DAY}")
    darryl.say("👍")
    assert darryl.page["story"] == DAY


def test_an_offer_lapses_after_the_next_page(room):
    ray = offered_dale(room)
    for _ in range(2):
        room.tomorrow()
    ray.say("No, Dale never showed up")
    assert ray.page["story"] == "No, Dale never showed up"


@pytest.mark.parametrize("text", ["3C. Not sure though", "3C, hmm, maybe"])
def test_second_thoughts_complete_no_play(room, text):
    jo = room.phone().join()
    jo.say("7H good")
    jo.say(text)
    assert jo.page["positive"] is None


@pytest.mark.parametrize(
    ("forgotten", "is_quoted"), [(["my dad"], True), (["my mother", "my dad", "my gran", "my kids"], False)]
)
def test_forgetting_several_relations_keeps_the_first_out_too(room, forgotten, is_quoted):
    maureen = room.mailbox().join("AS 2D JH")
    maureen.say("AS JH The kettle was already warm when I came down, and there were two cups on the rack.")
    for name in forgotten:
        maureen.say(f"FORGET: {name}")
    for _ in range(14):
        room.tomorrow("AS 2D JH")
        maureen.say("AS JH The furnace whispered in the cellar all night, and ma would have known why.")
    prompts = [one["text"] for one in maureen.received if one["subject"].startswith("Day")]
    assert any("furnace whispered" in text for text in prompts) == is_quoted
