"""From JOIN to a first story, HELP, and the glossary."""

import re
from pathlib import Path

import pytest

from service.channels.base import Address
from service.conversation import acting, next_steps
from service.games import GAMES
from templates import glossary, gsm
from templates.glossary.__main__ import page
from tests.room import HAND, QUIET


@pytest.mark.parametrize("way", ["phone", "mailbox"])
@pytest.mark.parametrize("word", ["JOIN", "JOIN INSOMNIA"])
def test_the_fourth_message_is_a_story(room, way, word):
    mara = getattr(room, way)()
    room.stack(HAND)
    assert "three" in mara.say(word)
    assert "GO" in mara.say("Mara")
    assert "7H" in mara.say("go!")
    mara.say("The gate was open.")
    assert (mara.diary["name"], mara.page["story"]) == ("Mara", "The gate was open.")


@pytest.mark.parametrize(
    "typed", ["june", "June?", "umm June i guess", "call her June", "my characters name is June.", "Let’s go with June"]
)
def test_a_name_as_people_give_it(room, typed):
    assert room.phone().join(name=typed).diary["name"] == "June"


@pytest.mark.parametrize(
    "typed",
    ["wait do i use my real name?", "what", "hi", "ok", "GO", "is there a wrong answer", "i really cant think of one"],
)
def test_what_is_no_name_is_answered_and_asked_again(room, typed):
    mara = room.phone()
    mara.say("JOIN")
    assert "name?" in mara.say(typed)
    mara.say("Mara")
    mara.say("GO")
    assert (mara.diary["name"], mara.page["story"]) == ("Mara", None)


def test_keep_takes_a_question_as_the_answer(room):
    noor = room.phone()
    for text in ("JOIN INSOMNIA", "Noor", "Did I lock the door?", "KEEP", "GO"):
        noor.say(text)
    assert noor.diary["kept_awake_by"] == "Did I lock the door?"


def test_back_a_new_name_a_slip_and_the_suggested_marks(room):
    mara = room.phone()
    room.stack(HAND)
    for text in ("JOIN", "Mara", "elite", "back", "workin class", "NAME: June", "famly", "ok", "OK"):
        mara.say(text)
    assert (mara.diary["name"], mara.reserves) == ("June", "7/7 0/0 1/1 6/6")
    assert mara.diary["rules"]["spades avoid"] == "highlight"
    mara.say("Name: Odile")
    assert mara.diary["name"] == "Odile"


def test_help_fits_where_the_player_is(room):
    mara = room.phone()
    mara.say("JOIN")
    assert "reply with a name" in mara.say("help?")
    mara.say("Mara")
    assert "GO starts" in mara.say("help?")
    room.stack(HAND)
    mara.say("GO")
    assert "7H" in mara.say("help?")
    mara.say("7H QS")
    assert "a few lines" in mara.say("help?")
    assert ("UNDO" in (offered := mara.say("COMMANDS")), "TRADE" in offered) == (True, False)
    assert "TRADE" in mara.say("COMMANDS ALL")
    assert "no word" in mara.say("HELP zzyzx")


def test_every_step_that_set_up_suggests_works(room):
    mara = room.phone()
    mara.say("JOIN")
    while not mara.export()["diaries"]:
        with room.context.read() as work:
            steps = next_steps.of(work, work.player_at(Address("sms", mara.address)))
        before = mara.last
        assert mara.say(next(step.send for step in steps if step.send != "GO")) != before


def test_a_word_is_taught_once(room):
    mara = room.mailbox().join(QUIET)
    for _ in range(4):
        mara.say("AS JH Nothing.")
        room.tomorrow(QUIET)
    lesson = glossary.exact("dark-diaries", "reserve").teach
    assert sum(lesson in message["text"] for message in mara.received) == 1


@pytest.mark.parametrize("rulebook", list(GAMES))
def test_the_glossary_has_every_command_and_can_be_texted(rulebook):
    vocabulary, _ = acting.grammar_of(rulebook, True)
    assert [word for word in vocabulary.words if not any(glossary.exact(key, word) for key in GAMES)] == []
    for entry in glossary.entries(rulebook):
        assert (gsm.transliterate(entry.means), gsm.segments(entry.means) <= 2) == (entry.means, True)
        # These three are read by the set-up and the story, and are no verbs.
        assert (
            not entry.usage
            or vocabulary.commands(re.sub(r"\b(word|code)$", "", entry.usage))
            or entry.word in ("go", "back", "yesterday")
        )


def test_the_docs_share_the_glossary():
    assert (Path(__file__).parents[2] / "docs/glossary.md").read_text("utf-8") == page()


def test_a_polite_newcomer_by_mail(room):
    dennis = room.mailbox()
    room.stack(HAND)
    dennis.say("JOIN")
    for text in (
        "Hello and thank you for getting back to me,\nMy name is Dennis Holroyd but Dennis will do fine.",
        "Hello,\nI would say number 4, working class. My dad was on the railways.",
        "Hello,\nI am not sure what you mean by capital, is that me? I suppose it would be family, my wife mostly.",
        "Goodness, that has gone right over my head. OK I will take the usual set please.",
        "Hello,\nI am in Leeds, England not Chicago. About 7 in the evening would suit, after our tea.",
    ):
        dennis.say(f"{text}\nRegards,\nDennis")
    assert (dennis.diary["name"], dennis.reserves) == ("Dennis", "7/7 0/0 1/1 6/6")
    assert dennis.export()["player"].items() >= {"timezone": "Europe/London", "time": "19:00"}.items()


def test_a_hasty_newcomer_by_text(room):
    jess = room.phone()
    room.stack(HAND)
    for text in ("join insomnia", "uhh jess lol", "wait wdym like irl or made up", "my phone lol", "idk yapping"):
        jess.say(text)
    for text in ("i can hear what ppl r typing", "flight 100%", "back", "FLIGHT", "what cards", "like 11pm ig"):
        jess.say(text)
    assert (jess.diary["name"], jess.diary["kept_awake_by"]) == ("Jess", "my phone")
    assert (jess.diary["talents"]["exhaustion"], jess.export()["player"]["time"]) == ("yapping", "23:00")


def test_a_time_in_a_sentence(room):
    player = room.phone().join(time="after work like 7 im in ohio").export()["player"]
    assert (player["time"], player["timezone"]) == ("19:00", "America/New_York")
