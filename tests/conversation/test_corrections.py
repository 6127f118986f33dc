"""Requests to correct the diary. All are model-written."""

from dataclasses import replace
from datetime import date

import pytest

from engine.cast import Member
from service.conversation.corrections import removing, respelling
from service.conversation.remarks import sorting
from service.conversation.remarks.enquiry import of_kind
from service.store.pages import Passage
from tests.web.support import a_photo

DAY = "Maddie started on Monday. Had a shiver and a biscut with Shivon, then drove to York with my mum."
FIXED = DAY.replace("Maddie", "Maggie")
BOSS = "Rain all day. My boss shouted at me. He never listens. Soup for tea."
DAVID = "I wouldn't want David to see that."


@pytest.mark.parametrize(
    ("said", "old", "new"),
    [
        ("oops the new girls name is Maggie not Maddie can you fix that", "Maddie", "Maggie"),
        ("no not my name, I mean in what I wrote today. I put Maddie and it should be Maggie", "Maddie", "Maggie"),
        ("I put Maddie.\nIt should be Maggie", "Maddie", "Maggie"),
        ("it says Maddie instead of Maggie", "Maddie", "Maggie"),
        ("its Maggie with two gs", "Maddie", "Maggie"),
        ("maggie not maddie", "Maddie", "Maggie"),
        ("its MAGGIE, not Maddie!!", "Maddie", "Maggie"),
        ("new girl Maggie not Maddie", "Maddie", "Maggie"),
        ("not Maddie, its Maggie", "Maddie", "Maggie"),
        ("Maddie -> Maggie", "Maddie", "Maggie"),
        ("her names Maggie", "Maddie", "Maggie"),
        ("can u change her name to Maggie pls", "Maddie", "Maggie"),
        ("where it says Maddie it should say Maggie", "Maddie", "Maggie"),
        ("sorry i wrote maddie but i meant maggie", "Maddie", "Maggie"),
        ("meant shower not shiver", "shiver", "shower"),
        ("Shower not shiver stupid autocorrect", "shiver", "shower"),
        ("shiver was supposed to be shower", "shiver", "shower"),
        ("shower*", "shiver", "shower"),
        ("*Tuesday", "Monday", "Tuesday"),
        ("it was Tuesday not Monday", "Monday", "Tuesday"),
        ("biscuit not biscut lol", "biscut", "biscuit"),
        ("*biscuit", "biscut", "biscuit"),
        ("its spelled Siobhan", "Shivon", "Siobhan"),
        ("change York to Leeds", "York", "Leeds"),
        ("please replace York with New Malden in my diary", "York", "New Malden"),
        ('change "drove to York" to "took the train"', "drove to York", "took the train"),
        ("we went to Leeds not York", "York", "Leeds"),
        ("it was my sister not mum", "mum", "sister"),
    ],
)
def test_the_word_to_change_is_found(said, old, new):
    assert respelling.find(said, [DAY], ()).applied(DAY) == DAY.replace(old, new)


@pytest.mark.parametrize(
    "said",
    [
        "can you fix that",
        "how do i fix a typo",
        "its wrong",
        "Maggie not Molly",
        "that is not my mum",
        "thats not a biscut",
        "why not York",
        "it did not say York",
        "i am not with Shivon",
        "*elephant",
        "*Maddie",
        "my name is Maggie",
        "i want to change Monday to something else",
        "change it to something else",
    ],
)
def test_nothing_is_changed_on_a_guess(said):
    assert respelling.find(said, [DAY], ()) is None


def test_a_title_is_part_of_a_name():
    text = "Saw Dr. Patel."
    assert respelling.find("Dr. Patil not Dr. Patel", [text], ()).applied(text) == "Saw Dr. Patil."


def test_a_lone_word_must_have_one_clear_match_in_the_last_message():
    assert respelling.find("*Maggie", ["Maddie met Mattie."], ()) is None
    assert respelling.find("*Maggie", ["Rain.", DAY], ()) is None


@pytest.mark.parametrize(
    ("name", "said", "new"),
    [
        ("Carol. thats my wife", "no her name is just Carol", "Carol"),
        ("Carol. thats my wife", "its still got her name wrong. how do i change it to just Carol", "Carol"),
        ("denise obviously", "its still saying denise obviously. her name is Denise can u fix that", "Denise"),
        ("denise obviously", "no her name is just denise lol", "denise"),
        ("Aunt Carrol", "Carol not Carrol", "Aunt Carol"),
        ("Shivon", "its spelled Siobhan", "Siobhan"),
    ],
)
def test_the_name_in_the_cast_is_found(name, said, new):
    found = respelling.find(said, ["Rain."], (Member("person", "Tom"), Member("person", name)))
    assert (found.member.name, found.applied(name)) == (name, new)


def test_naming_the_wrong_person_renames_nobody():
    assert respelling.find("it was Dave not Carol", ["Carol rang."], (Member("person", "Carol"),)).member is None


@pytest.mark.parametrize(
    ("said", "gone"),
    [
        ("dont put that in the diary i was just fixing her name", ["Ada rang. Twice."]),
        ("strike the other one too", ["Ada rang. Twice."]),
        ("delete that last bit", ["Ada rang. Twice."]),
        ("that wasnt meant for the diary", ["Ada rang. Twice."]),
        ("can u remove the last sentence", ["Twice."]),
        ("strike the last 2", [DAVID, "Ada rang. Twice."]),
        ("Also please take out what I said yesterday about not wanting David to see, that was meant for you", [DAVID]),
        ("take out the part about my boss", ["My boss shouted at me. He never listens."]),
        ("pls take the soup bit out", ["Soup for tea."]),
        ('delete "all day"', ["all day"]),
        ("take out the part about the zoo", []),
        ("dont delete that", []),
        ("did you delete that", []),
        ("delete my diary", []),
        ("remove Ada from my cast", []),
        ("how do i delete things", []),
        ("dont put this in the diary", []),
    ],
)
def test_the_words_to_take_out_are_found(said, gone):
    passages = [Passage(at, at, 1, text) for at, text in enumerate(["Ada rang. Twice.", DAVID, BOSS])]
    assert [span.text for span in removing.find(said, passages)] == gone


@pytest.fixture
def ask(monkeypatch):
    """Send a message that is read as a request for a correction, whatever the classifier would make of it."""

    def sent(person, text, **how):
        with monkeypatch.context() as patch:
            asked = replace(of_kind("dark-diaries", "edit", text), words=text)
            patch.setattr(sorting, "sort", lambda *_: sorting.Sorted("", text, [asked]))
            return person.say(text, **how)

    return sent


def stories(person):
    return [page["story"] for page in person.diary["pages"] if page["story"]]


def cast_of(person):
    return [member["name"] for member in person.diary["cast"]]


def test_a_name_is_corrected_and_keep_takes_it_back(room):
    mara = room.mailbox().join()
    mara.say(f"7H QS {DAY}")
    mara.say(BOSS)
    said = "oops the new girls name is Maggie not Maddie can you fix that"
    answer = mara.say(said)
    assert 'Changed "Maddie" to "Maggie" on Day 1' in answer
    assert (stories(mara), mara.diary["name"]) == ([f"{FIXED}\n\n{BOSS}"], "Mara")
    assert "back as they were" in mara.say("KEEP")
    assert stories(mara) == [f"{DAY}\n\n{BOSS}"]
    mara.say("KEEP")
    assert stories(mara) == [f"{DAY}\n\n{BOSS}\n\n{said}"]


@pytest.mark.parametrize(("was", "says"), [("Carole", 'is now "Carol"'), ("Carol", "Carol (person)")])
def test_the_cast_is_renamed_and_not_the_character(room, was, says):
    mara = room.phone().join()
    mara.say(f"PERSON: {was}. thats my wife")
    assert says in mara.say("change her name to Carol")
    assert (cast_of(mara)[-1], mara.diary["name"]) == ("Carol", "Mara")
    mara.say("change my name to June")
    assert mara.diary["name"] == "June"


def test_one_of_the_cast_changes_on_every_recent_page(room, ask):
    mara = room.phone().join()
    mara.say(f"7H QS {DAY}")
    mara.say("PERSON: Maddie, from work")
    room.tomorrow()
    mara.say("7H QS Maddie's car broke down.")
    assert "in 2 places" in ask(mara, "Maggie not Maddie")
    assert (stories(mara), cast_of(mara)[-1]) == ([FIXED, "Maggie's car broke down."], "Maggie")
    assert "Maddie" not in str(mara.diary)
    mara.say("no put it back")
    assert (stories(mara), cast_of(mara)[-1]) == ([DAY, "Maddie's car broke down."], "Maddie")


def test_the_last_message_goes_at_once_and_comes_back_in_its_place(room, ask):
    mara = room.phone().join()
    mara.say(f"7H QS {DAY}")
    mara.say(BOSS)
    assert "Reply KEEP to put it back" in ask(mara, "dont put that in the diary i was just moaning")
    assert stories(mara) == [DAY]
    mara.say("keep")
    assert stories(mara) == [f"{DAY}\n\n{BOSS}"]


@pytest.mark.parametrize("no", ["no", "keep it", "nah", "leave it"])
def test_an_earlier_message_is_asked_about_and_a_no_changes_nothing(room, ask, no):
    mara = room.phone().join()
    mara.say(f"7H QS {DAY}")
    mara.say("SHEET")
    assert "Reply YES" in ask(mara, "delete that")
    assert "stays as it is" in mara.say(no)
    assert stories(mara) == [DAY]


def test_yesterdays_words_go_on_a_yes_and_return_to_their_day(room):
    mara = room.mailbox().join()
    mara.say(f"7H QS {BOSS}")
    room.tomorrow()
    mara.say(f"7H QS {DAY}")
    assert "Take this out of Day 1" in mara.say("please take out what I said yesterday about my boss")
    assert stories(mara) == [BOSS, DAY]
    mara.say("yes please")
    assert stories(mara) == ["Rain all day. Soup for tea.", DAY]
    mara.say("KEEP")
    assert stories(mara) == [BOSS, DAY]


def test_a_yes_works_in_the_thread_of_an_older_day(room, ask):
    mara = room.mailbox().join()
    first = mara.received[-1]
    mara.say(f"7H QS {BOSS}")
    room.tomorrow()
    mara.say(f"7H QS {DAY}")
    ask(mara, "remove the last sentence", to=first)
    mara.say("YES")
    assert stories(mara) == [BOSS.removesuffix(" Soup for tea."), DAY]


def test_asking_again_is_a_yes(room, ask):
    mara = room.phone().join()
    for text in (f"7H QS {DAY}", BOSS, "Ada rang twice in the night."):
        mara.say(text)
    ask(mara, "strike the last 2")
    ask(mara, "yes take it out")
    assert stories(mara) == [DAY]


def test_strike_still_takes_the_last_message_with_its_photo(room, ask):
    mara = room.mailbox().join()
    mara.say(f"7H QS {DAY}")
    room.tomorrow()
    mara.say(f"7H QS {BOSS}", files=[a_photo()])
    ask(mara, "Stew not Soup")
    ask(mara, "Maggie not Maddie")
    assert "1 photo taken off" in mara.say("STRIKE")
    assert stories(mara) == [FIXED]
    assert "has changed since" in mara.say("KEEP")


def test_a_photo_is_not_removed_on_a_request_in_other_words(room, ask):
    mara = room.mailbox().join()
    mara.say(f"7H QS {DAY}")
    mara.say("", files=[a_photo()])
    assert "Send STRIKE" in ask(mara, "delete that")
    assert stories(mara) == [DAY]


@pytest.mark.parametrize(("said", "quotes"), [("take out the bit about the cellar", 0), ("attic not cellar", 1)])
def test_a_question_that_quoted_the_words_follows_them(room, ask, said, quotes):
    mara = room.mailbox().join()
    mara.say("7H QS Rain.")
    lines = ["I saw the light go out behind the door.", "I heard somebody breathing in the cellar again last night."]
    for line in [*lines, *["Rain."] * 10]:
        room.tomorrow("AS JH 3C")
        mara.say(f"AS JH {line}")
        if str(mara.diary).count(lines[1]) > 1:
            break
    assert str(mara.diary).count(lines[1]) > 1
    if "Reply YES" in ask(mara, said):
        mara.say("YES")
    assert "cellar again" not in str(mara.diary)
    assert str(mara.diary).count("attic again") == 2 * quotes


def test_another_players_passage_cannot_be_named(room):
    mara = room.phone().join()
    mara.say(f"7H QS {DAY}")
    room.phone().join(name="Tom").say("STRIKE #1:0-20")
    assert stories(mara) == [DAY]


@pytest.mark.parametrize("said", ["Take it off", "Please get rid of it", "delete that?"])
def test_what_may_be_story_or_doubt_takes_nothing_out(room, ask, said):
    mara = room.phone().join()
    mara.say(f"7H QS {DAY}")
    ask(mara, said)
    assert stories(mara) == [DAY]


@pytest.mark.parametrize("said", ["Need to swap Monday for Thursday", "It was Karen, not Maddie.", "*shiner*"])
def test_what_may_be_story_changes_no_earlier_day(room, ask, said):
    mara = room.phone().join()
    mara.say(f"7H QS {DAY}")
    room.tomorrow()
    assert "KEEP" in ask(mara, said)
    assert stories(mara) == [DAY]


@pytest.mark.parametrize(
    ("name", "new", "story"),
    [
        ("Will", "Bill", "{} came round. I will never forgive him. He read Mum's will."),
        ("Rose", "Ruth", "{} rang as the sun rose."),
    ],
)
def test_a_name_changes_but_not_the_word_that_is_spelt_like_it(room, ask, name, new, story):
    mara = room.phone().join()
    mara.say(f"PERSON: {name}, my friend")
    mara.say(f"7H QS {story.format(name)}")
    ask(mara, f"sorry the name is {new} not {name}")
    assert (stories(mara), cast_of(mara)[-1]) == ([story.format(new)], new)


@pytest.mark.parametrize(
    ("story", "said", "then", "right"),
    [
        ("I filled in the form. It came form the bank.", "i meant from not form", "came form", "came from"),
        ("I paid 20 for the taxi at 10:20.", "20 should be 30", "paid 20", "paid 30"),
        ("Had a pear and a apple.", "change a to an", "a apple", "an apple"),
        ("Won 6-4, then lost 6-4.", "it was 6-5 not 6-4", "lost 6-4", "lost 6-5"),
    ],
)
def test_a_word_that_may_be_right_elsewhere_needs_its_neighbour(room, ask, story, said, then, right):
    mara = room.phone().join()
    mara.say(f"7H QS {story}")
    assert "more than once" in ask(mara, said)
    assert stories(mara) == [story]
    ask(mara, f'change "{then}" to "{right}"')
    assert stories(mara) == [story.replace(then, right)]


@pytest.mark.parametrize("said", ["delete my last message", "wait, delete that? why"])
def test_another_request_is_no_yes_to_the_first(room, ask, said):
    mara = room.phone().join()
    mara.say(f"7H QS {BOSS}")
    mara.say(DAY)
    ask(mara, "take out the bit about my boss")
    ask(mara, said)
    assert stories(mara) == [f"{BOSS}\n\n{DAY}"]
    mara.say("yes")
    assert stories(mara) == [BOSS]


@pytest.mark.parametrize(("replies", "story"), [(["thanks", "KEEP"], DAY), (["undo"], DAY), (["keep it"], FIXED)])
def test_a_reply_to_a_correction_is_about_it(room, ask, replies, story):
    mara = room.phone().join()
    mara.say(f"7H QS {DAY}")
    ask(mara, "Maggie not Maddie")
    for reply in replies:
        mara.say(reply)
    assert (stories(mara), mara.page["positive"]) == ([story], "7H")


def test_a_command_amid_filler_can_be_kept(room):
    mara = room.phone().join()
    mara.say("so TIME 3am again")
    mara.say("KEEP")
    assert stories(mara) == ["so TIME 3am again"]


SCHOOL = "Noticed Amira in 9B had read ahead. Saw a dog, and my boss drove to York. Won 6-4."


@pytest.mark.parametrize(
    ("said", "old", "new"),
    [
        ("change Amira to A", "Amira", "A"),
        ("That's what I said. change Amira to A", "Amira", "A"),
        ("Hmm. Can you change Amira to just A on the first day please, safeguarding", "Amira", "A"),
        ("change Amira on day one to A", "Amira", "A"),
        ("change the name Amira to the letter A for safeguarding", "Amira", "A"),
        ("I said change Amira to A", "Amira", "A"),
        ("she was upset so can you change Amira's name to A or something", "Amira", "A"),
        ("change York to leeds we went there instead", "York", "Leeds"),
        ("change dog to cat if possible", "dog", "cat"),
        ("change amira to x", "Amira", "X"),
        ("change Amira to K", "Amira", "K"),
        ("change Amira to A.K", "Amira", "A.K"),
        ("replace Amira with ***", "Amira", "***"),
        ("replace Amira with [pupil] thanks", "Amira", "[pupil]"),
        ("change Amira to her", "Amira", "her"),
        ("change Amira to Amira Jane Khan", "Amira", "Amira Jane Khan"),
        ("change Amira to a girl in my class please", "Amira", "a girl in my class"),
        ("change York to Leeds as that's where we went", "York", "Leeds"),
        ("change York to Leeds when does the scary bit start", "York", "Leeds"),
        ("change dog to a stag", "dog", "stag"),
        ("change a dog to stag", "dog", "stag"),
        ("change my boss to Dave", "my boss", "Dave"),
        ("change drove to York to took the train", "drove to York", "took the train"),
        ("change 6-4 to 6-5", "6-4", "6-5"),
        ("sorry it was 6-5 not 6-4 when does the scary bit start", "6-4", "6-5"),
    ],
)
def test_the_new_words_may_be_anything(said, old, new):
    assert respelling.find(said, [SCHOOL], ()).applied(SCHOOL) == SCHOOL.replace(old, new)


@pytest.mark.parametrize(
    "said",
    [
        "change Amira to something else",
        "change Amira to a different name",
        "change Amira to her initial",
        "how do i change Amira",
        "she said to change York to somewhere by the sea",
        "change that to a thing I can show people",
    ],
)
def test_what_only_looks_like_an_order_changes_nothing(said):
    assert respelling.find(said, [f"{SCHOOL} Fancy that."], ()) is None


@pytest.fixture
def teacher(room):
    """She has written of Amira on each of three days."""
    mara = room.mailbox().join()
    mara.say("7H QS Amira brought a cake to school.")
    for text in ("Amira was late.", "Amira sang."):
        room.tomorrow()
        mara.say(f"7H QS {text}")
    return mara


@pytest.mark.parametrize(
    ("day", "changed"),
    [
        ("on the first day", [0]),
        ("on day two", [1]),
        ("in my 2nd entry", [1]),
        ("the day before yesterday", [0]),
        ("from 2 days ago", [0]),
        ("in yesterday's entry", [1]),
        ("on {:%A}", [0]),
        ("on {0.day} {0:%B}", [0]),
        ("", [2]),
        ("everywhere", [0, 1, 2]),
    ],
)
def test_a_day_is_named_as_people_name_it(teacher, ask, day, changed):
    first = date.fromisoformat(teacher.diary["pages"][0]["date"])
    answer = ask(teacher, f"Can you change Amira to just A {day.format(first)} please, safeguarding")
    assert [at for at, story in enumerate(stories(teacher)) if story.startswith("A ")] == changed
    assert ('"Amira" is still on' in answer) == (day != "everywhere")


@pytest.mark.parametrize(
    ("said", "cause"),
    [
        ("change Amina to A", '"Amina" is not on any page'),
        ("sorry it was 6-5 not 6-4", '"6-4" is not on any page'),
        ("change late to early on the first day", "It is on Day 2"),
        ("change late to early on day 40", "It is on Day 2"),
        ("she was early not late", '"late" is on Day 2'),
        ("take out the part about the zoo", "no such words"),
        ("take out where it says yes it was", "no such words"),
    ],
)
def test_a_correction_that_cannot_be_made_says_why(teacher, ask, said, cause):
    before = stories(teacher)
    answer = ask(teacher, said)
    assert cause in answer
    assert "STRIKE" not in answer
    assert stories(teacher) == before
    teacher.say("KEEP")
    assert stories(teacher)[-1].endswith(said)


@pytest.mark.parametrize("said", ["how do i fix a typo", "how do i delete a photo", "change her name to Zed"])
def test_a_request_that_names_no_words_gets_general_help(teacher, ask, said):
    assert "Send STRIKE" in ask(teacher, said)


def test_the_words_of_an_order_name_no_day_and_take_nothing_out(room, ask):
    mara = room.phone().join()
    mara.say("7H QS It came yesterday. The sign said keep out.")
    ask(mara, "change yesterday to last Friday")
    ask(mara, 'change "keep out" to "private"')
    assert stories(mara) == ["It came last Friday. The sign said private."]


def test_one_of_the_cast_can_become_an_initial_and_come_back(room, ask):
    mara = room.phone().join()
    mara.say("PERSON: Amira, a pupil")
    mara.say("7H QS Lent Amira a pen.")
    room.tomorrow()
    before = mara.diary
    ask(mara, "change Amira to A")
    assert (stories(mara), cast_of(mara)[-1]) == (["Lent A a pen."], "A")
    mara.say("put it back")
    assert (mara.diary["pages"], mara.diary["cast"]) == (before["pages"], before["cast"])


def test_a_score_is_corrected_between_story_and_a_question(room, monkeypatch):
    mara = room.phone().join()
    mara.say("7H QS won 6-4 at five a side")
    remarks = {"fix": "sorry it was 6-5 not 6-4.", "spooky": "when does the scary bit start"}
    asked = [of_kind("dark-diaries", kind, words) for kind, words in remarks.items()]
    found = sorting.Sorted("me mums old watch.", " ".join(remarks.values()), asked)
    monkeypatch.setattr(sorting, "sort", lambda *_: found)
    answer = mara.say(f"{found.story} {found.remarks}")
    assert 'Changed "6-4" to "6-5"' in answer
    assert "joker" in answer
    assert stories(mara) == ["won 6-5 at five a side\n\nme mums old watch."]


@pytest.mark.parametrize(
    ("said", "gone"),
    [
        (
            "You got saturday wrong. take out where it says yes I wrote it who else would. And the part about finding"
            " my mike is not in there",
            "Yes I wrote it, who else would?",
        ),
        ("where it says yes i wrote it who else would, take that out", "Yes I wrote it, who else would?"),
        ("delete the bit that says it was all my fault please", "it was all my fault"),
        ("remove where I said I lost everything that year", "I lost everything that year."),
        ("take out where it says mike", "My mike is gone and it was all my fault."),
    ],
)
def test_words_that_are_cited_are_offered_and_go_on_a_yes(room, ask, said, gone):
    walt = room.mailbox().join()
    walt.say("7H QS My mike is gone and it was all my fault. I lost everything that year.")
    walt.say("Pie for tea. Yes I wrote it, who else would?")
    room.tomorrow()
    walt.say(f"7H QS {DAY}")
    assert f'"{gone}" Reply YES' in ask(walt, said)
    assert gone in stories(walt)[0]
    walt.say("YES")
    assert gone not in stories(walt)[0]
    assert stories(walt)[1] == DAY


def test_citing_words_to_be_left_in_takes_nothing_out():
    assert not removing.find("dont take out where it says soup for tea", [Passage(1, 1, 1, BOSS)])
