import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from service.channels.base import Fate, Ignored, Unreadable
from service.channels.mail.parse.reading import arrival, read
from service.channels.mail.parse.relevance import concerns_us
from tests.channels.mail.parse.post import CLIENTS, PLAYER, TOKEN, Records, mail

PLAIN = {"To": "diary@example.org"}
STRANGER = PLAIN | {"From": "someone@example.com"}


def report(action, status):
    return (
        "From: MAILER-DAEMON@example.net\nTo: diary@example.org\n"
        "Content-Type: multipart/report; report-type=delivery-status; boundary=b\n\n--b\n\nSorry.\n"
        "--b\nContent-Type: message/delivery-status\n\nReporting-MTA: dns; example.net\n\n"
        f"Final-Recipient: rfc822; {PLAYER}\nAction: {action}\nStatus: {status}\n\n"
        f"--b\nContent-Type: text/rfc822-headers\n\nMessage-ID: <{TOKEN}@example.org>\n--b--\n"
    ).encode()


def test_the_key_follows_the_sender_and_message_id():
    one, again = (arrival(bytes(mail(body, Message_ID="<1@x>"))) for body in "ab")
    assert one.key == again.key != arrival(bytes(mail(Message_ID="<1@x>", **STRANGER))).key
    assert arrival(bytes(mail("a"))).key != arrival(bytes(mail("b"))).key


@pytest.mark.parametrize("header", ["Cc", "Delivered_To", "In_Reply_To", "References"])
def test_proof_takes_the_token_and_the_address(header):
    token = {header: f"<{TOKEN.upper()}@example.org>"}
    assert Records().read(mail("x", **PLAIN, **token)).proven
    forwarded = Records().read(mail("x", **STRANGER, **token))
    assert (forwarded.proven, forwarded.answers.token) == (False, TOKEN)


@pytest.mark.parametrize(
    ("body", "headers", "text"),
    [
        ("Sent for you by your mail app.", {"Subject": f"STOP {TOKEN}", "Auto_Submitted": "auto-replied"}, "STOP"),
        ("", {"Subject": "Unsubscribe"}, "STOP"),
        ("The sign said so.", {"Subject": "Stop"}, "The sign said so."),
        ("", {"Subject": "Pause 5"}, "Pause 5"),
        ("", {}, ""),
        ("Thanks!", STRANGER | {"Subject": "join k7mq2xw9ab"}, "JOIN K7MQ2XW9AB"),
        ("JOIN Insomnia\n\nKit", STRANGER, "JOIN INSOMNIA"),
    ],
)
def test_subjects_and_first_lines(body, headers, text):
    assert Records().read(mail(body, **headers)).text == text


@pytest.mark.parametrize(
    ("subject", "ours"), [("JOIN", True), ("Join us on Friday", False), ("Join everywhere", False)]
)
def test_a_personal_mailbox_keeps_its_own_mail(subject, ours):
    assert concerns_us(bytes(mail("Hello", Subject=subject, **STRANGER)), "", Records()) is ours


@pytest.mark.parametrize(
    "message",
    [
        mail("Away", Auto_Submitted="auto-replied"),
        mail("Away", Subject="Automatic reply: Day 4"),
        mail("Ours", Message_ID=f"<{TOKEN}@example.org>"),
        mail("[like] Ines Varga reacted to your message:"),
        mail('{"emoji": "x"}', "vnd.google.email-reaction+json"),
        report("delayed", "4.4.1"),
    ],
)
def test_automatic_mail_is_ignored(message):
    assert isinstance(Records().read(message), Ignored)


def test_the_null_sender_is_ignored():
    assert isinstance(read(arrival(bytes(mail("Away")), null_sender=True), Records()), Ignored)


@pytest.mark.parametrize(("status", "fate"), [("5.1.1", Fate.DEAD), ("5.2.2", Fate.SUSPECT), ("5.7.1", Fate.REFUSED)])
def test_bounces(status, fate):
    assert concerns_us(report("failed", status), "", Records())
    assert Records().read(report("failed", status)).outcome.fate == fate


def test_attachments_are_files_but_seals_are_not():
    message = mail("Look.")
    message.add_attachment(b"jpeg", "image", "jpeg", filename="hall.jpg")
    message.add_attachment(b"seal", "application", "pkcs7-signature", filename="smime.p7s")
    assert [file.name for file in Records().read(message).files] == ["hall.jpg"]


def test_deep_html_is_read_and_deep_mime_is_set_aside():
    assert Records().read(mail("<div>" * 5000 + "<![odd]>Deep.", "html")).text == "Deep."
    nest = "".join(f"Content-Type: multipart/mixed; boundary=b{n}\n\n--b{n}\n" for n in range(2000))
    with pytest.raises(Unreadable) as raised:
        Records().read(f"From: {PLAYER}\nTo: diary+{TOKEN}@example.org\n{nest}".encode())
    assert raised.value.answers.token == TOKEN


SOUND = [*(bytes(client("7H QS\nRain.")) for client in CLIENTS.values()), report("failed", "5.1.1")]


@settings(derandomize=True, deadline=None, database=None)
@given(st.sampled_from(SOUND), st.lists(st.tuples(st.integers(0, 400), st.binary(max_size=9))))
def test_damaged_mail_is_read_or_unreadable(raw, damage):
    for at, junk in damage:
        raw = raw[:at] + junk + raw[at + 1 :]
    assert isinstance(concerns_us(raw, "", Records()), bool)
    with contextlib.suppress(Unreadable):
        assert "\0" not in getattr(Records().read(raw), "text", "")


@pytest.mark.parametrize(
    ("label", "codec", "story"),
    [
        ("iso-8859-8-i", "iso8859_8", "הדלת פתוחה"),
        ("windows-874", "cp874", "ประตูเปิดอยู่…"),
        ("ks_c_5601-1987", "cp949", "똠 문이 열렸다"),
        ("gb2312", "gbk", "門开着"),
        ("shift_jis", "cp932", "①扉"),
        ("iso-8859-1", "cp1252", "“café”"),
        ("us-ascii", "utf-8", "café"),
        ("utf-7", "utf-7", "café"),
        ("nonsense", "utf-8", "café"),
    ],
)
def test_charsets_as_clients_label_them(label, codec, story):
    head = f"From: {PLAYER}\nContent-Type: text/plain; charset={label}\n\n"
    assert Records().read(head.encode() + story.encode(codec)).text == story


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ('It was <a href="https://example.org/g">this <b>gate</b></a>.', "It was this gate <https://example.org/g>."),
        ('<a href="https://example.org/g">this </a>gate', "this <https://example.org/g> gate"),
        ('See <a href="http://www.example.org/">example.org</a>', "See example.org"),
        ('Ask <a href="mailto:a@example.org">a@example.org</a>', "Ask a@example.org"),
        ('<a href="https://scan.example/?u=1" originalsrc="https://a.example">it</a>', "it <https://a.example>"),
        ('At <a href="x-apple-data-detectors://1">3:15</a>, <a href="javascript:go()">go</a>', "At 3:15, go"),
        ("I am <s>not <i>at all</i> </s>alone.", "I am ~~not at all~~ alone."),
        ('<span style="text-decoration: line-through">One<br>Two</span> <del>3</del>', "~~One~~\n~~Two~~ ~~3~~"),
    ],
)
def test_links_keep_their_address_and_struck_words_their_mark(html, text):
    assert Records().read(mail(html, "html")).text == text
