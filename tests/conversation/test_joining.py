"""Strangers, invitations and set-up."""

import pytest

from service import limits
from service.store import codes
from tests.room import MARKS, code_in


def invitation(room, **options):
    return "JOIN " + room.context.write(lambda work: codes.issue(work, "invite", None, 86_400, **options))


@pytest.fixture
def closed(open_room):
    return open_room(signup="invite")


def test_the_welcome_says_what_this_is_and_how_to_stop(room):
    assert all(
        word in room.phone().say("Join please!") for word in ("real days", "horror fiction", "a day", "STOP", "name?")
    )


def test_menus_take_numbers_names_and_auto(room):
    mara = room.phone().join(name="Mara.", answers=("Middle class!", "5", "AUTO"))
    assert (mara.diary["name"], mara.reserves) == ("Mara", "5/5 2/2 2/2 5/5")
    assert sorted(mara.diary["rules"].values())[11:] == ["highlight", "pen", "pen", "pencil", "pencil"]


@pytest.mark.parametrize(
    ("good", "wrong", "why"),
    [
        (0, "M" * 41, "up to 40"),
        (1, "upper middle", "which one"),
        (2, "9", "which one"),
        (3, "spades avoid", "five are needed"),
        (4, "7:30", "7:30am or 7:30pm"),
        (4, "8pm Narnia", "not one that we know"),
    ],
)
def test_a_wrong_answer_is_explained_and_asked_again(room, good, wrong, why):
    mara, answers = room.phone(), ["Mara", "4", "2", MARKS, "OK"]
    for text in ("JOIN", *answers[:good]):
        mara.say(text)
    assert why in mara.say(wrong)
    for text in answers[good:]:
        mara.say(text)
    assert mara.export()["player"].items() >= {"timezone": "America/New_York", "time": "20:00"}.items()


def test_a_name_may_be_a_command_word(room):
    assert room.phone().join(name="Page").diary["name"] == "Page"


def test_join_from_a_player_is_story_unless_it_is_meant(room):
    mara = room.phone().join()
    assert "already playing" in mara.say("Join")
    mara.say("Join us.")
    assert mara.page["story"] == "Join us."


def test_an_invitation_is_needed_and_is_spent(closed):
    assert "by invitation" in closed.phone().say("JOIN")
    word = invitation(closed)
    assert closed.phone().join(word=word.lower() + "\nSent from my phone").diary["name"] == "Mara"
    assert "wrong, used" in closed.phone().say(word)


def test_an_invitation_expires(closed):
    word = invitation(closed, uses=5)
    closed.wait(days=1)
    assert "out of date" in closed.phone().say(word)


def test_a_meeting_code_is_no_invitation(closed):
    mara = closed.phone().join(word=invitation(closed))
    assert "by invitation" in closed.phone().say("JOIN " + code_in(mara.say("MEET")))


def test_a_stranger_gets_one_answer_of_each_kind_a_day(closed):
    stranger = closed.phone()
    texts = ("hello", "JOIN", "JOIN AAAAAAAAA2", "HELP", "JOIN AAAAAAAAA3", "HELP")
    assert [bool(stranger.say(text)) for text in texts] == [1, 0, 1, 1, 0, 0]
    closed.wait(days=1)
    assert stranger.say("hello")


def test_many_strangers_together_get_only_so_many(closed):
    assert sum(bool(closed.phone(f"+1202556{n:04}").say("hello")) for n in range(110)) == 100


def test_guessing_is_cut_off_for_the_day(closed):
    guesser, word = closed.phone(), invitation(closed)
    for _ in range(limits.GUESSES_A_DAY):
        guesser.say("JOIN AAAAAAAAA2")
    guesser.say(word)
    assert guesser.export() is None
    assert "Welcome" in closed.mailbox().say(word)


def test_a_mailbox_that_does_not_answer_hears_nothing_more(room):
    victim = room.mailbox()
    for text in ("JOIN", "JOIN", "Mara", "HELP"):
        victim.say(text, fresh=True)
    room.wait(days=10)
    assert len(victim.received) == 1
    assert "name?" in victim.say("JOIN", fresh=True)


def test_a_strangers_other_mail_gets_no_answer(room):
    assert room.mailbox().say("Dear friend, I write about an inheritance.") == ""


def test_answers_as_people_give_them(room):
    mara = room.phone().join(name="I’m Mara", time="Ok, thanks! 👍\nI woke with dirt under my nails.")
    assert (mara.diary["name"], mara.page["story"]) == ("Mara", "I woke with dirt under my nails.")
