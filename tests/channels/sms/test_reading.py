import json

import pytest

from service import limits
from service.channels.base import FilesMissing, Ignored, Incoming
from service.channels.sms import media, reading
from tests.channels.support import PHONE, MemoryInbox, sms_settings
from tests.servers.twilio import Fault, Twilio

PROMPT = 'Day 1, Mara. Good/bad:\n1) 7H nothing / exhaust 2 Conn\nWho noticed you today?\nReply: 7H QS I\'m "awake"'
SHORT = "What is your name?"


def read(body, inbox=None, **fields):
    arrival = reading.arrival({"MessageSid": "SM1", "From": PHONE, "Body": body, **fields})
    return reading.read(arrival, inbox or MemoryInbox(PROMPT, SHORT))


@pytest.mark.parametrize(("given", "sender"), [(PHONE, PHONE), ("+1 (202) 555-0101", PHONE), ("22000", ""), ("", "")])
def test_an_arrival_keeps_every_field(given, sender):
    fields = {"MessageSid": "SM1", "From": given, "Body": "é 🎉", "New": "field"}
    arrival = reading.arrival(fields)
    assert (arrival.channel, arrival.key, arrival.sender, json.loads(arrival.raw)) == ("sms", "SM1", sender, fields)


@pytest.mark.parametrize(
    ("words", "command"),
    [
        ("stop stopall unsubscribe cancel end quit revoke optout", "STOP"),
        ("start unstop", "START"),
        ("help info", "HELP"),
    ],
)
def test_carrier_keywords_are_answered_once(words, command):
    for word in words.split():
        assert read(word) == read(f" {word.title()}\n") == Incoming(command, proven=True, answered=command != "HELP")
    assert read("Arrêt", OptOutType=command) == Incoming(command, proven=True, answered=True)


@pytest.mark.parametrize("word", ["STOP", "START"])
def test_on_a_short_code_of_its_own_the_answer_is_ours_to_give(word):
    assert not read(word, To="22000").answered
    assert read(word, To="22000", MessagingServiceSid="MG1").answered
    assert read(word, To="+12025550100").answered


def test_stop_on_a_short_code_is_confirmed_once(room):
    mara = room.phone().join()
    stops = [{"MessageSid": sid, "From": mara.address, "To": "22000", "Body": "STOP"} for sid in ("SM1", "SM2")]
    assert [len(room.practice.receive(reading.arrival(fields))) for fields in stops] == [1, 0]
    assert mara.export()["player"]["status"] == "stopped"


def test_whatsapp_is_neither_answered_by_text_nor_taken_for_the_phone(room):
    mara = room.phone().join()
    for number, body in ((mara.address, "A door."), ("+12025550177", "JOIN")):
        arrival = reading.arrival({"MessageSid": body, "From": f"whatsapp:{number}", "Body": body})
        assert room.practice.receive(arrival) == []
    assert not mara.page["story"]


@pytest.mark.parametrize("body", ["Stop.", "stop it", "The end", "Yes", "HELP!", ""])
def test_anything_else_is_passed_on_unanswered(body):
    inbox = MemoryInbox(PROMPT)
    assert read(body, inbox) == Incoming(body, proven=True)
    assert inbox.lookups == 0


def test_yes_stays_as_typed_when_twilio_calls_it_an_opt_in():
    assert read("Yes", OptOutType="START") == Incoming("Yes", proven=True)


@pytest.mark.parametrize(
    "shape",
    [
        "Liked “{}”",
        'Laughed at "{}"',
        "Emphasized “{}”",
        "Reacted 🎉 to “{}”",
        "Removed a heart from “{}”",
        '👍 to "{}"',
        "\u200a\u200b👍\u200b to “\u200a{}\u200a”\u200a",
        "Le gustó “{}”",
        "A ajouté un « J’aime » à « {} ».",
        "„{}“ gefällt mir",
        "Vindt ‘{}’ leuk",
        "“{}”に「いいね」と応答",
        "Liked “Sent from your Twilio trial account - {}”",
    ],
)
@pytest.mark.parametrize("quoted", [PROMPT, SHORT, PROMPT.replace("\n", " ")[:50], PROMPT[:12] + "…"])
def test_a_reaction_to_our_text_is_no_move(shape, quoted):
    assert isinstance(read(shape.format(quoted)), Ignored)


@pytest.mark.parametrize(
    "body",
    [
        "Loved “Casablanca”",
        "Loved “Day”",
        "Liked “Who noticed you today?”",
        f"She asked “{SHORT}”",
        f"“{SHORT}” Mara",
        f"“{SHORT}”",
        f"7H QS “{PROMPT}”",
        f"Liked “{SHORT}” and then I ran",
        f"Liked “{SHORT}”\nNobody came",
        f"Liked “{PROMPT} Then a door opened”",
        "Liked “…”",
    ],
)
def test_a_story_with_a_quotation_is_kept(body):
    assert read(body) == Incoming(body, proven=True)


def picture_text(twilio, *files):
    return reading.arrival(twilio.fields(twilio.receive(PHONE, "", media=files)))


def test_pictures_are_fetched_and_the_file_store_gets_no_password(twilio):
    arrival = picture_text(twilio, ("image/png", b"one"), ("image/jpeg", b"two"))
    files = media.fetch(sms_settings(twilio), arrival)
    assert [(file.name, file.media_type, file.data) for file in files] == [
        ("mms-1.png", "image/png", b"one"),
        ("mms-2.jpg", "image/jpeg", b"two"),
    ]
    assert twilio.store_credentials == [None, None]
    assert reading.has_media(arrival)
    assert not reading.has_media(reading.arrival({"MessageSid": "SM1", "Body": "MediaUrl0"}))


def test_a_picture_that_is_gone_or_too_large_is_left_empty(twilio, monkeypatch):
    monkeypatch.setattr(limits, "MAIL_BYTES", 10)
    twilio.fail(Fault(410), on="media")
    arrival = picture_text(twilio, *(("image/png", data) for data in (b"gone", b"123456", b"123456", b"last")))
    assert [file.data for file in media.fetch(sms_settings(twilio), arrival)] == [b"", b"123456", b"", b"last"]


@pytest.mark.parametrize("fault", [Fault(503), Fault(429), Fault(404), Fault(drop=True), Fault(hang=True)])
def test_a_passing_failure_asks_for_another_try_and_keeps_what_came(twilio, fault):
    twilio.chaos = lambda call: fault if twilio.calls["media"] > 1 else None
    arrival = picture_text(twilio, ("image/png", b"one"), ("image/png", b"two"))
    with pytest.raises(FilesMissing) as raised:
        media.fetch(sms_settings(twilio, provider_timeout=1 if fault.hang else 20), arrival)
    assert [file.data for file in raised.value.files] == [b"one", b""]
    twilio.chaos = lambda call: None
    assert [file.data for file in media.fetch(sms_settings(twilio), arrival)] == [b"one", b"two"]


def test_a_download_that_dribbles_for_ever_is_cut_off(twilio):
    twilio.dribbling = True
    with pytest.raises(FilesMissing):
        media.fetch(sms_settings(twilio, provider_timeout=0.5), picture_text(twilio, ("image/png", b"one")))


def test_no_other_host_is_called(twilio):
    with Twilio() as other:
        [file] = media.fetch(sms_settings(twilio), picture_text(other, ("image/png", b"one")))
        assert not file.data
        assert not other.calls
