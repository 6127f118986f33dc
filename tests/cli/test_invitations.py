import json
from contextlib import closing
from functools import partial

import pytest
import segno

from service.settings import Settings
from tests.ops.support import SECRET
from tests.room import Room, code_in

MAIL = {"smtp_url": "smtp://127.0.0.1:1", "mail_from": "diary@example.org", "mail_hook_secret": SECRET}
SMS = {"sms_from": "+12025550100", "public_url": "https://diary.example.org", "twilio_url": "http://127.0.0.1:1"}
TWILIO = {"TWILIO_ACCOUNT_SID": "AC" + "0" * 32, "TWILIO_AUTH_TOKEN": "a token"}


@pytest.fixture
def club(tmp_path, database_url):
    """A room on the real database and the real clock, which takes an invitation to join."""
    room = Room(Settings(data_dir=tmp_path, database_url=database_url, signup="invite"), "diaries")
    with closing(room.context):
        yield room


@pytest.fixture
def run(darkdiaries, database_url):
    return partial(darkdiaries, database_url=database_url, **MAIL)


def sent(room):
    """Also what another process has left in the outbox."""
    room.context.wake_ups["email"]()
    return room.wait(seconds=1)


def test_an_invitation_comes_with_links_and_a_qr_code(run, tmp_path):
    printed = run("invite", "--qr", "card.svg", "--via", "sms", env=TWILIO, **SMS)
    code = code_in(printed.stdout)
    assert printed.stdout == f"JOIN {code}\n"
    text = f"sms:+12025550100?&body=JOIN%20{code}"
    for link in (text, f"mailto:diary@example.org?subject=JOIN%20{code}", f"https://diary.example.org/?invite={code}"):
        assert link in printed.stderr
    segno.make_qr(text).save(tmp_path / "wanted.svg", scale=10, light="white")
    assert (tmp_path / "card.svg").read_bytes() == (tmp_path / "wanted.svg").read_bytes()
    assert "--via takes email" in run("invite", "--via", "sms").stderr
    assert "ends in .png" in run("invite", "--qr", "card.gif").stderr
    assert len(json.loads(run("invites", "list", "--json").stdout)) == 1


@pytest.mark.parametrize("answer", ["JOIN", "Yes please!"])
def test_a_mailed_invitation_is_taken_up_by_replying(club, run, answer):
    ilse = club.mailbox("ilse@example.org")
    assert run("invite", "Ilse <Ilse@Example.org>", "--label", "Tuesdays").exit_code == 0
    (invitation,) = sent(club)
    assert (invitation["to"], "reply JOIN" in invitation["text"]) == (ilse.address, True)
    assert "is still open for them" in run("invite", ilse.address).stdout
    assert "name" in ilse.say(answer)
    assert "they have joined" in run("invite", ilse.address).stdout
    (listed,) = json.loads(run("invites", "list", "--all", "--json").stdout)
    assert (listed["state"], listed["used"], listed["label"], listed["sent_to"]) == (
        "used up",
        1,
        "Tuesdays",
        ilse.address,
    )
    run("players", "remove", ilse.address, "--yes")
    assert ilse.address not in run("invites", "list", "--all").stdout
    run("players", "block", ilse.address)
    assert "you have blocked them" in run("invite", ilse.address).stdout


def test_a_list_is_read_as_people_keep_one_and_no_phone_is_texted(club, run, tmp_path):
    rows = (
        "Name;Email\r\n\"O'Neil, Ann\";o'neil@example.org\r\n;\r\n"
        "Bo <bo@example.org>, cy@example.org\r\nDi;di@\r\nBO@example.org"
    )
    (tmp_path / "club.csv").write_bytes(rows.encode("utf-8-sig"))
    done = run("invite", "--list", "club.csv")
    assert [line.split()[1] for line in done.stderr.splitlines() if line.startswith("Line")] == ["1", "5"]
    assert "never texted first" in run("invite", "ed@example.org", "+12025550101", env=TWILIO, **SMS).stderr
    assert [message["to"] for message in sent(club)] == ["o'neil@example.org", "bo@example.org", "cy@example.org"]


def test_revoking_calls_back_mail_that_has_not_gone(club, run):
    run("invite", "ann@example.org", "bo@example.org", "--label", "Wrong list")
    assert run("invites", "revoke", "wrong", "list").stdout.count(",") == 1
    assert sent(club) == []
    assert "is revoked already" in run("invites", "revoke", "ann@example.org").stderr
    assert "No invitation goes by" in run("invites", "revoke", "nobody").stderr


def test_refused_joins_are_shown_with_their_cause(club, run):
    used, revoked, expired = (code_in(run("invite", "--days", days).stdout) for days in (9, 9, 1))
    run("invites", "revoke", f"JOIN {revoked.lower()}")
    assert "name" in club.phone().say(f"JOIN {used}")
    club.wait(days=2)
    whys = {
        "JOIN": "it gave no code",
        "JOIN 2222222222": "its code is not one of ours",
        f"JOIN {used}": f"invitation {used} was used up",
        f"JOIN {revoked}": f"invitation {revoked} was revoked",
        f"JOIN {expired}": f"invitation {expired} had expired",
    }
    wanted = []
    for text, why in whys.items():
        (stranger := club.phone()).say(text)
        assert stranger.export() is None
        wanted.insert(0, (stranger.address, why))
    assert [(one["address"], one["why"]) for one in json.loads(run("invites", "refused", "--json").stdout)] == wanted
    assert "invites refused" in run("invites", "list").stderr
