"""A running service's public pages, and its address behind a proxy."""

import re
from contextlib import closing
from types import SimpleNamespace

import pytest

from service import settings
from service.inbox.receive import Receiver
from service.players import links
from service.store.context import Context
from service.web import app
from tests.room import Room
from tests.web.support import Reader

PUBLIC = "https://example.org/night"
CHANNELS = {
    "TWILIO_ACCOUNT_SID": "AC" + "0" * 32,
    "TWILIO_AUTH_TOKEN": "token",
    "DARKDIARIES_TWILIO_URL": "http://127.0.0.1:9",
    "DARKDIARIES_SMS_FROM": "+12025550100",
    "DARKDIARIES_SMTP_URL": "smtp://127.0.0.1:9",
    "DARKDIARIES_MAIL_FROM": "diary@example.org",
    "DARKDIARIES_MAIL_HOOK_SECRET": "s" * 16,
    "DARKDIARIES_PUBLIC_URL": PUBLIC,
    "DARKDIARIES_CONTACT": "Night Desk <desk@example.org>",
}


@pytest.fixture
def start(tmp_path):
    """Makes the real service's web application. Nothing runs beside it, so nothing is sent."""
    cores = []

    def started(without=(), **more):
        given = {name: value for name, value in CHANNELS.items() if not any(part in name for part in without)}
        cores.append(context := Context(settings.parse(given | {"DARKDIARIES_DATA_DIR": str(tmp_path)} | more)))
        return SimpleNamespace(context=context, app=app.create(context, Receiver(context)))

    yield started
    for context in cores:
        context.close()


def test_the_front_page_says_how_to_join_and_what_is_agreed_to(start):
    reader = Reader(start(DARKDIARIES_SIGNUP="open"))
    front = reader.get("/")
    assert front.attributes(".way .button", "href") == [
        "sms:+12025550100?&body=JOIN",
        "mailto:diary@example.org?subject=JOIN",
    ]
    assert front.attributes(".qr svg path", "d")
    for page in (front, reader.get("/terms")):
        for needed in ("frequency varies", "data rates may apply", "STOP", "HELP", "Night Desk <desk@example.org>"):
            assert needed in page.text
    assert "not shared with third parties" in reader.get("/privacy").text
    assert "Set-Cookie" not in front.response.headers


def test_it_asks_for_an_invitation_and_never_offers_a_sid_as_a_number(start):
    front = Reader(start(DARKDIARIES_SMS_FROM="MG" + "0" * 32)).get("/")
    assert "invitation’s code" in front.text
    assert not front.all(".qr")
    assert "MG0" not in front.response.text


def test_in_the_practice_room_it_stands_aside(room):
    assert Reader(room).get("/about").attributes("main .panel a", "href") == ["/"]


def test_behind_a_proxy_every_address_has_the_prefix_and_the_cookie_is_secure(start, tmp_path):
    room = Room(settings.Settings(data_dir=tmp_path), "diaries")
    with closing(room.context):
        room.phone().join()
    service = start()
    link = service.context.write(lambda work: links.to_diary(work, work.player(1)))
    reader = Reader(service)
    entered = reader.client.get(link.removeprefix(PUBLIC))
    assert entered.location == "/night/diary/"
    cookie = entered.headers["Set-Cookie"].split("; ")
    assert {"Secure", "HttpOnly", "SameSite=Lax", "Path=/night/diary"} <= set(cookie)
    reader.client.set_cookie("key", link[-28:])
    today = reader.get("/diary/")
    assert today.all("[aria-current]") == ["Today"]
    addresses = today.attributes("[href]", "href") + today.attributes("form", "action")
    assert [address for address in addresses if not address.startswith("/night/")] == ["#main"]


def test_hooks_meet_no_form_check_and_no_page_headers(start):
    answer = start().app.test_client().post("/hooks/mail", data=b"")
    assert answer.status_code == 401
    assert not {"Content-Security-Policy", "Set-Cookie"} & set(answer.headers.keys())


def test_a_messaging_service_may_be_given_its_number(start):
    front = Reader(start(DARKDIARIES_SMS_FROM="MG" + "0" * 32, DARKDIARIES_SMS_NUMBER="+1 202 555 0100")).get("/")
    assert front.attributes(".way .button", "href")[0] == "sms:+12025550100?&body=JOIN%20"


@pytest.mark.parametrize(
    ("without", "unspoken"),
    [(("TWILIO", "SMS"), r"phone|\btext(s|ed|ing)\b|by text|Twilio"), (("SMTP", "MAIL"), "mail")],
)
def test_a_service_speaks_only_of_the_channels_that_it_has(start, without, unspoken):
    reader = Reader(start(without))
    for path in ("/", "/terms", "/privacy", "/diary/", "/open/nothing", "/done/renewed"):
        assert not re.search(unspoken, reader.get(path).text), path


@pytest.mark.parametrize(("typed", "code"), [("7kq4m2xwcd", "7KQ4M2XWCD"), ("<b>7KQ4M2XWCD", "")])
def test_an_invitations_link_fills_in_its_code(start, typed, code):
    front = Reader(start()).get("/", invite=typed)
    assert front.attributes(".way .button", "href")[0] == f"sms:+12025550100?&body=JOIN%20{code}"
    assert front.all(".way b")[0] == f"JOIN {code}".strip()
