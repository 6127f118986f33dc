"""From JOIN to a first story, HELP, and the glossary."""

import re
from pathlib import Path

import pytest

from service.channels.base import Address
from service.conversation import dispatch, next_steps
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
    "typed", ["June?", "umm June i guess", "call her June", "my characters name is June.", "Let’s go with June"]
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
    vocabulary, _ = dispatch.grammar_of(rulebook, True)
    assert [word for word in vocabulary.words if not any(glossary.exact(key, word) for key in GAMES)] == []
    for entry in glossary.entries(rulebook):
        assert (gsm.transliterate(entry.means), gsm.segments(entry.means) <= 2) == (entry.means, True)
        assert (
            not entry.usage
            or vocabulary.commands(re.sub(r"\b(word|code)$", "", entry.usage))
            or entry.word in "go back"
        )


def test_the_docs_share_the_glossary():
    assert (Path(__file__).parents[2] / "docs/glossary.md").read_text("utf-8") == page()
