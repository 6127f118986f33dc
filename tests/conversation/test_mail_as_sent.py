"""Mail as people send it: from other addresses, unprompted, and started by a link."""

import re
from email import message_from_string, policy
from email.message import EmailMessage
from email.utils import make_msgid
from html import unescape
from urllib.parse import parse_qs, unquote, urlsplit

import pytest

from service.channels.base import Address
from service.conversation import held_mail
from service.players import tokens
from tests.room import QUIET, code_in

US = "diary@practice.test"


@pytest.fixture
def mara(room):
    return room.mailbox("wren.t+diary@gmail.com").join()


def stories(player):
    return [page["story"] for page in player.diary["pages"]]


def post(room, sender, body, to=US, subject="", **headers):
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"], mail["Message-ID"] = sender, to, subject, make_msgid(domain="x.org")
    for name, value in headers.items():
        mail[name.replace("_", "-")] = value
    mail.set_content(body)
    return room.post("mail", data=mail.as_bytes(), content_type="message/rfc822")


def parsed(message):
    return message_from_string(message["raw"], policy=policy.default)


def saved_address(message):
    (card,) = parsed(message).iter_attachments()
    assert card.get_content_type() == "text/vcard"
    address = re.search(r"^EMAIL.*:(\S+)", card.get_content(), re.MULTILINE)[1]
    assert address in message["text"]
    return address


@pytest.mark.parametrize("spelling", ["wren.t@gmail.com", "WrenT@googlemail.com", "w.r.e.n.t+other@gmail.com"])
def test_another_spelling_needs_no_confirming(room, mara, spelling):
    assert room.mailbox(spelling).say("7H QS Same mailbox.", to=mara.received[-1]) == ""
    assert (stories(mara), mara.page["positive"]) == (["Same mailbox."], "7H")


def test_dots_count_where_the_provider_counts_them(room):
    ada = room.mailbox("a.da@example.org").join()
    room.mailbox("ada@example.org").say("Somebody else.", to=ada.received[-1])
    assert stories(ada) == [None]


def test_two_players_in_one_mailbox_are_told_apart_by_the_token(room, mara):
    second = room.mailbox("wren.t+second@gmail.com").join(name="Ada")
    room.mailbox("wren.t@gmail.com").say("For Ada.", to=second.received[-1])
    assert (stories(mara), stories(second)) == ([None], ["For Ada."])


@pytest.mark.parametrize("confirmed_from_alias", [True, False])
def test_an_alias_is_confirmed_once(room, mara, confirmed_from_alias):
    alias, stranger, prompt = room.mailbox("wren@work.example.org"), room.mailbox(), mara.received[-1]
    alias.say("One.", to=prompt)
    notice = mara.received[-1]
    assert "lets wren@work.example.org write" in notice["text"]
    alias.say("Two.", to=prompt)
    (alias if confirmed_from_alias else mara).say("Yes, that was me!", to=notice)
    alias.say("7H QS Three.", to=prompt)
    stranger.say("Forwarded to me.", to=prompt)
    assert (stories(mara), mara.page["positive"], alias.received) == (["One.\n\nTwo.\n\nThree."], "7H", [])


def test_an_alias_still_needs_a_token_and_link_off_ends_it(room, mara):
    alias, prompt = room.mailbox(), mara.received[-1]
    alias.say("One.", to=prompt)
    mara.say("yes")
    alias.say("Anyone could forge this.", fresh=True)
    mara.say("LINK OFF")
    alias.say("Two.", to=prompt)
    assert stories(mara) == ["One."]


def test_no_files_nothing(room, mara):
    room.mailbox().say("Not hers.", to=mara.received[-1])
    assert "Nothing has been added" in mara.say("No, that wasn't me")
    assert stories(mara) == [None]


def test_an_alias_can_answer_the_welcome(room):
    mara, alias = room.mailbox(), room.mailbox()
    mara.say("JOIN")
    for text in ("Mara", "yes", "Mara", "GO"):
        alias.say(text, to=mara.received[-1])
    assert (mara.diary["name"], alias.received) == ("Mara", [])


def test_new_mail_to_the_saved_address_or_an_old_one_lands_on_todays_page(room, mara):
    saved, old = saved_address(mara.received[0]), mara.received[-1]["reply_to"]
    mara.say("7H QS Monday.")
    room.tomorrow(QUIET)
    post(room, mara.address, "One.", saved)
    post(room, "wrent@gmail.com", "Two.", old)
    post(room, mara.address, "Three.", old, "Re: The cellar", In_Reply_To="<own@x.org>")
    post(room, mara.address, "AS JH", saved)
    assert (stories(mara), mara.page["positive"]) == (["Monday.", "One.\n\nTwo.\n\nThree."], "AS")


def test_a_stranger_cannot_use_the_saved_address_and_it_never_reaches_a_page(room, mara):
    saved = saved_address(mara.received[0])
    (notice,) = post(room, "other@example.org", "Not hers.", saved)
    post(room, mara.address, f"I wrote to {saved} again.", saved)
    assert (notice["to"], stories(mara)) == (mara.address, [f"I wrote to {US} again."])


def test_whoever_writes_to_the_plain_address_is_given_their_own(mara):
    mara.say("It happened just now.", fresh=True)
    assert saved_address(mara.received[-1]) == saved_address(mara.received[0])


def links(message):
    html = parsed(message).get_body(("html",)).get_content()
    for link in map(urlsplit, map(unescape, re.findall(r'href="(mailto:[^"]+)"', html))):
        fields = parse_qs(link.query)
        yield unquote(link.path), fields["subject"][0], fields["body"][0]


def test_a_reply_that_a_link_starts_goes_to_its_prompts_page(room, mara):
    to, subject, play = next(links(mara.received[-1]))
    post(room, mara.address, f"{play}On time.", to, subject)
    room.tomorrow(QUIET)
    post(room, mara.address, "Late.", to, subject)
    assert stories(mara) == ["On time.\n\nLate.", None]
    assert mara.diary["pages"][0]["positive"] == play.split()[0]


@pytest.mark.parametrize(
    ("subject", "body"),
    [("LINK", ""), ("", "link"), ("Hello", "Hi,\n\nLINK\n\nThanks,\nWren"), ("LINK", "please\n\nSent from my iPhone")],
)
@pytest.mark.parametrize("sender", ["wren.t+diary@gmail.com", "wrent@gmail.com"])
def test_link_in_a_new_mail_works_at_once(room, mara, sender, subject, body):
    (answer,) = post(room, sender, body, subject=subject, Reply_To="forger@example.org")
    assert (answer["to"], "/open/" in answer["text"], stories(mara)) == (mara.address, True, [None])


def test_help_and_stop_work_at_once_and_only_the_player_hears(room, mara):
    stranger, prompt = room.mailbox(), mara.received[-1]
    assert "STOP ends" in mara.say("HELP", fresh=True)
    assert "eras" in mara.say("HELP pencil", fresh=True)
    assert stranger.say("LINK", to=prompt) == ""
    assert "/open/" in mara.last
    for _ in range(held_mail.A_DAY):
        mara.say("Forged.", fresh=True)
    assert "START" in mara.say("Please unsubscribe me", fresh=True)
    assert mara.export()["player"]["status"] == "stopped"


@pytest.mark.parametrize("text", ["Help came too late.", "Help her", "The link broke.", "Stop, she said.\nI did not."])
def test_unproven_story_that_begins_like_them_is_only_held(mara, text):
    before = mara.export()
    assert code_in(mara.say(text, fresh=True))
    assert mara.export() == before


def test_a_command_above_unproven_story_runs_and_the_story_waits(mara):
    said = mara.say("LINK\n\nThe door was open.", fresh=True)
    assert ("/open/" in said, "The door was open." in said, stories(mara)) == (True, True, [None])


def test_a_name_that_is_an_address(room, mara):
    prompt = mara.received[-1]
    for name in (mara.address, "Tate, Wren"):
        room.post("mail", data=f"From: {name} <{mara.address}>\nTo: {prompt['reply_to']}\n\nIt is {len(name)}.")
    assert stories(mara) == ["It is 22.\n\nIt is 10."]


def test_a_token_is_signed_for_one_address_and_keeps_its_date():
    mine, other = Address("email", "a@example.org"), Address("email", "b@example.org")
    token = tokens.for_letter("secret", mine, 1_900_000_799)
    assert re.fullmatch("[0-9a-f]{24}", token)
    assert tokens.written_at("secret", mine, token) == 1_899_999_900
    later = f"{int(token[:6], 16) + 1:06x}{token[6:]}"
    wrong = [("another", mine, token), ("secret", other, token), ("secret", mine, later)]
    assert [tokens.written_at(*one) for one in wrong] == [None] * 3
