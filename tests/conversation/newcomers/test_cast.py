"""Newcomers' slips: the cast and the dread."""

import pytest

from tests.conversation.newcomers.support import DAY, offered_dale


@pytest.mark.parametrize(("text", "is_named"), [("dread room 12", True), ("dread going back", False)])
def test_dread_needs_no_colon_once_it_has_been_explained(room, text, is_named):
    jo = room.phone().join("7H QS JK")
    jo.say("whats dread mean do i have to")
    assert ("So it has a name" in jo.say(text), jo.page["story"]) == (is_named, None if is_named else text)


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


@pytest.mark.parametrize(
    ("text", "says", "cast"),
    [
        ("haha thats perfect. night", "will mention Connie", ["Connie"]),
        ("Ok but will you kill her off?", "never kills", []),
        ("Hey leave my wife out of the scary stuff", "No new question will mention Connie", []),
    ],
)
def test_what_they_think_of_our_offer_is_no_story(room, text, says, cast):
    dale = room.phone().join("7H 2H 3C")
    for said in ("7H 2H", DAY, "My wife Connie. 28 years in June"):
        dale.say(said)
    story = dale.page["story"]
    assert says in dale.say(text)
    assert (dale.page["story"], [one["name"] for one in dale.diary["cast"]]) == (story, cast)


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


def test_gosh_is_nobody(room):
    teacher = room.phone().join()
    assert "if you like: Who is" in teacher.say(f"7H QS {DAY}")
    teacher.say("oh gosh my sister Becca. we talk every day")
    teacher.say("yes")
    assert [one["name"] for one in teacher.diary["cast"]] == ["Becca"]


@pytest.mark.parametrize(
    ("text", "cast"),
    [
        ("yeah thats fine haha", ["my lil bro josh"]),
        ("ooh yeah nah leave josh out of it pls", []),
        ("forget josh", []),
        ("FORGET: josh", []),
    ],
)
def test_part_of_a_name_is_enough_to_leave_someone_out(room, text, cast):
    tash = room.phone().join()
    tash.say(f"7H QS {DAY}")
    assert "reply YES" in tash.say("my lil bro josh")
    story = tash.page["story"]
    tash.say(text)
    assert ([one["name"] for one in tash.diary["cast"]], tash.page["story"]) == (cast, story)


def test_me_nan_is_their_nan(room):
    assert "mention your nan" in room.phone().join().say("PERSON: me nan")


def test_hemming_before_a_dread_is_no_story(room):
    roxy = room.phone().join("9D JK 3C")
    assert "So it has a name: the mirror at station 3" in roxy.say("oh ok. dread the mirror at station 3")
    assert not roxy.page["story"]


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


def test_a_refusal_may_give_its_reason(room):
    joan = offered_dale(room)
    answer = joan.say("No I would rather you didn't. Dale was my husband, he passed away two years ago.")
    assert "No new question will mention Dale" in answer


@pytest.mark.parametrize("more", ["use Noel instead", "Noel is fine"])
def test_whoever_is_offered_instead_is_not_the_one_left_out(room, more):
    declan = room.phone().join("7H 2H 3C")
    for said in ("7H 2H", "Had chips on the pier with Noel. The gas bill came.", "My mam"):
        declan.say(said)
    answer = declan.say(f"ah no leave mam out of the scary stuff, shes not well. {more}")
    assert "No new question will mention your mam" in answer
    assert "Noel" not in answer.partition("Left out")[0]
