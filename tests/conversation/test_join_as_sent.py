"""JOIN, from people who have read nothing."""

import pytest

from service.conversation import keywords
from service.outbox import enqueue
from service.store import codes
from service.store.outbox import LetterKind
from service.store.records import Contact
from templates.letter import Block, Letter
from tests.conversation.test_mail_as_sent import post
from tests.room import code_in

CODE = "7KQ4M2XWCD"


@pytest.fixture
def closed(open_room):
    return open_room(signup="invite")


def invite(room):
    return room.context.write(lambda work: codes.issue(work, "invite", None, 86_400))


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (f"Hi there,\n\nJOIN {CODE}\n\nThanks,\nWren", f"JOIN {CODE}"),
        (f"Hello! I'd like to join, my code is {CODE.lower()}.", f"JOIN {CODE}"),
        (f"Ada said to send “JOIN {CODE}” to this address", f"JOIN {CODE}"),
        (f"Ada gave me {CODE} for joining", f"JOIN {CODE}"),
        (f"JOIN\n{CODE}", f"JOIN {CODE}"),
        (f"{CODE}\njoin insomnia", f"JOIN INSOMNIA {CODE}"),
        (f"Dark Diaries\nJOIN {CODE} INSOMNIA", f"JOIN INSOMNIA {CODE}"),
        (f"Code: {CODE}", f"JOIN {CODE}"),
        ("7kq4m-2xwcd", f"JOIN {CODE}"),
        ("JOIN 7KQ4M 2XWCD", f"JOIN {CODE}"),
        ("7KQ4M2XWC", "JOIN 7KQ4M2XWC"),
        ("Hi, join TKQAMZXWCD please", "JOIN TKQAMZXWCD"),
        ("Good evening,\nCould I join the game, please?", "JOIN"),
        ("I have insomnia and I’d love to join!", "JOIN"),
        ("can i play insomnia", "JOIN INSOMNIA"),
        ("Hi\nJOIN\nWren Tate\n2025550123", "JOIN"),
        ("Joining the diary game\nDear Sir or Madam,\nTerry says I should write.", "JOIN"),
        ("Hello\nDear Sir,\nOne.\nTwo.\nThree.\nFour. I would like to\njoin please if there is room.", "JOIN"),
        ("I am very interested in taking part in your horror game and have time.", "JOIN"),
        ("I was wondering if I could have a go?", "JOIN"),
        ("Joining us on Friday?", None),
        ("Join the sales club today and save", None),
        ("I would like to play tennis.", None),
        ("I want to join\nyour meeting.", None),
        ("Join us on Friday", None),
        ("JOIN US FOR THE SALE OF THE YEAR", None),
        ("Can I join you for lunch?", None),
        ("I don't want to join.", None),
        ("Would you like to join?", None),
        (f"Your order {CODE} has shipped", None),
        (f"Join the call at https://example.org/{CODE}", None),
        ("7H QS sad day", None),
    ],
)
def test_what_a_strangers_words_amount_to(text, line):
    request = keywords.strangers_join(text, lambda code: False)
    assert (request and request.line) == line


@pytest.mark.parametrize(
    ("subject", "body"),
    [
        ("", "Hi,\n\nJOIN {}\n\nThanks"),
        ("The game", "Hello, I would like to join with {}."),
        ("JOIN", "{}\n\nSent from my iPhone"),
        ("JOIN", "Hi!\nHere it is: {}"),
        ("{}", "JOIN"),
        ("{}", ""),
        ("Hello", "{}"),
        ("Joining the diary game", "Dear Sir or Madam,\n\nMy friend gave me this: {}\n\nKind regards,\nDennis"),
        ("Fwd: come and play", "JOIN {}"),
    ],
)
def test_by_mail_and_by_text(closed, subject, body):
    code = invite(closed)
    (welcome,) = post(closed, "new@example.org", body.format(code), subject=subject.format(code))
    assert "Welcome" in welcome["text"]
    assert "horror" in closed.phone().say(f"{subject}\n{body}".format(invite(closed)))


def test_a_mistyped_code_and_help_are_answered_the_same_day_and_only_once(closed):
    code, stranger = invite(closed), closed.mailbox()
    said = [stranger.say(text, fresh=True) for text in ("JOIN", code[:-1] + "0", "HELP", "help", code[1:] + "1", code)]
    wanted = ["by invitation", "wrong, used", "send JOIN", "", "", "Welcome"]
    assert [want in text and bool(want) == bool(text) for want, text in zip(wanted, said, strict=True)] == [True] * 6


@pytest.mark.parametrize("answer", ["Yes please!", "JOIN", "I'd love to join"])
def test_an_invitation_can_simply_be_answered(closed, answer):
    guest, letter = closed.mailbox(), Letter("Come and play", (Block("text", f"Send JOIN {invite(closed)} to play."),))
    closed.context.write(lambda work: enqueue.send(work, Contact(guest.address, "email"), letter, LetterKind.NOTICE))
    closed.wait(minutes=1)
    assert "Welcome" in guest.say(answer)


@pytest.mark.parametrize("form", ["{}", "Hi, I'd like to join {} please", "Hello,\nJOIN {}"])
def test_a_player_can_send_a_code_in_the_same_ways(room, form):
    mara, ada = room.phone().join(), room.phone().join(name="Ada")
    assert "Mara" in ada.say(form.format(code_in(mara.say("MEET"))))
    assert ada.page["story"] is None


@pytest.mark.parametrize("story", ["I want to join.", CODE, "The tag on the body said {}."])
def test_from_a_player_the_like_is_story(room, story):
    mara, ada = room.phone().join(), room.phone().join(name="Ada")
    story = story.format(code_in(mara.say("MEET")))
    ada.say(story)
    assert ada.page["story"] == story
