import email
import email.policy

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from service.channels.base import File
from service.channels.mail.transport.compose import compose
from service.settings import Mailbox
from templates import layout
from tests.channels.support import PLAYER, TOKEN, letter, outgoing

US = Mailbox("Dark Diaries, Zoë's", "diary@example.org")


def composed(plus=True, sender=US, **more):
    raw = compose(outgoing(PLAYER, **more), sender, plus)
    assert raw.isascii()
    assert all(len(line) <= 998 and b"\n" not in line and b"\r" not in line for line in raw.split(b"\r\n"))
    mail = email.message_from_bytes(raw, policy=email.policy.default)
    assert not any(part.defects for part in mail.walk())
    return mail


def test_a_prompt_has_its_token_and_both_parts():
    words = letter("Zoë woke 🎉\n.\nFrom here on\n--=_letter\n" + "long " * 500 + "end")
    mail = composed(letter=words)
    assert mail["From"].addresses[0].display_name == US.name
    assert (mail["To"], mail["Subject"], mail["Date"].datetime.timestamp()) == (PLAYER, "Day 1", 2e9)
    assert (mail["Reply-To"], mail["Message-ID"]) == (f"diary+{TOKEN}@example.org", f"<{TOKEN}@example.org>")
    assert mail["List-Unsubscribe"] == f"<mailto:diary+{TOKEN}@example.org?subject=STOP%20{TOKEN}>"
    assert (mail["Auto-Submitted"], mail["In-Reply-To"], mail["List-Unsubscribe-Post"]) == (
        "auto-generated",
        None,
        None,
    )
    parts = [part.get_content().replace("\r\n", "\n") for part in mail.iter_parts()]
    assert parts == [layout.text(words), layout.html(words)]


@pytest.mark.parametrize(("plus", "address"), [(False, "diary@example.org"), (True, "d" * 40 + "@example.org")])
def test_without_room_for_a_tag_replies_go_to_the_bare_address(plus, address):
    mail = composed(plus, Mailbox("Diary", address))
    assert mail["Reply-To"] == address
    assert mail["List-Unsubscribe"] == f"<mailto:{address}?subject=STOP%20{TOKEN}>"


def test_a_long_one_click_address_is_written_whole():
    url = "https://diary.example.org/stop/" + "x" * 200
    assert f"List-Unsubscribe: <{url}>, <mailto:".encode() in compose(outgoing(PLAYER, unsubscribe_url=url), US, True)
    assert composed(unsubscribe_url=url)["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    assert composed(unsubscribe_url="http://diary.example.org/stop")["List-Unsubscribe-Post"] is None


@pytest.mark.parametrize(
    ("thread", "header"),
    [("<a@b>", "<a@b>"), ("a@b", "<a@b>"), ("<a@b>\r\nBcc: c@d", None), ("<é@b>", None), ("x" * 2000, None)],
)
def test_a_reply_is_threaded_only_under_a_sound_id(thread, header):
    mail = composed(is_reply=True, thread=thread)
    assert (mail["In-Reply-To"], mail["References"], mail["Bcc"]) == (header, header, None)
    assert mail["Auto-Submitted"] == "auto-replied"


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(st.text(st.characters(categories=["L", "N", "P", "S"]) | st.sampled_from(" \r\n"), max_size=40))
@example("Mara\r\nBcc: someone@example.com")
@example("=?utf-8?q?Eve?=")
@example('a"; filename="b')
@example("🎉" * 40)
def test_subjects_and_file_names_stay_text(name):
    file = File(f"x{name}x.md", "text/markdown", "# Zoë\n".encode())
    mail = composed(letter=letter(subject=name), files=(file,))
    [attached] = mail.iter_attachments()
    assert (mail["Subject"], mail["Bcc"]) == (" ".join(name.split()), None)
    assert attached.get_filename() == " ".join(
        file.name.replace("/", " ").replace("\\", " ").replace("=?", " ").split()
    )
    assert attached.get_content() == "# Zoë\n"


def test_any_line_end_becomes_crlf():
    assert composed(letter=letter("a\r\nb\rc\nd")).get_body(["plain"]).get_content() == "a\r\nb\r\nc\r\nd"


def test_very_long_names_and_binary_files_fit():
    file = File("🎉" * 500 + ".pdf", "application/pdf", bytes(range(256)) * 50)
    mail = composed(letter=letter(subject="x" * 3000), files=(file,))
    [attached] = mail.iter_attachments()
    assert (mail["Subject"], attached.get_content()) == ("x" * 3000, file.data)
    assert attached.get_filename().endswith("🎉.pdf")
