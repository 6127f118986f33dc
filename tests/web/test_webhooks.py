import hmac
import json
import threading
import time
from urllib.parse import urlencode

import pytest
from flask import Flask
from urllib3 import encode_multipart_formdata
from werkzeug.serving import make_server

from service import limits
from service.channels.base import Fate
from service.channels.sms.sender import TwilioSender
from service.web import webhooks
from tests.channels.support import (
    PHONE,
    PLAYER,
    PUBLIC_URL,
    SECRET,
    TOKEN,
    MemoryInbox,
    mail,
    mail_settings,
    outgoing,
    send,
    sms_settings,
)
from tests.servers.support import HOST
from tests.servers.twilio import sign

TAGGED = f"diary+{TOKEN}@example.org"
BASIC = {"auth": ("anyone", SECRET)}
FIELDS = {"MessageSid": "SM1", "From": PHONE, "Body": " 7♥️ Q♠️\r\nI + you "}


@pytest.fixture
def inbox():
    return MemoryInbox()


def app(settings, inbox):
    flask = Flask(__name__)
    flask.register_blueprint(webhooks.blueprint(settings, inbox))
    return flask


@pytest.fixture
def phones(twilio, inbox):
    return app(sms_settings(twilio), inbox).test_client()


@pytest.fixture
def post(inbox):
    client = app(mail_settings(), inbox).test_client()
    return lambda path="/hooks/mail", **request: client.post(path, **request).status_code


def signed(client, fields, path="/hooks/twilio"):
    return client.post(path, data=fields, headers={"X-Twilio-Signature": sign(PUBLIC_URL + path, fields)})


def test_texts_and_their_news_come_through_a_proxy(twilio, inbox):
    settings = sms_settings(twilio)
    server = make_server(HOST, 0, app(settings, inbox))
    thread = threading.Thread(target=server.serve_forever, args=(0.01,))
    thread.start()
    try:
        twilio.public_url, twilio.behind_proxy = PUBLIC_URL, f"http://{HOST}:{server.port}"
        answer = twilio.deliver(plain := twilio.receive(PHONE, FIELDS["Body"]))
        twilio.deliver(picture := twilio.receive(PHONE, "", media=[("image/png", b"one")]))
        send(TwilioSender(settings), outgoing(PHONE))
        for status in ("delivered", "sent"):
            assert twilio.report(twilio.sent[0], status).ok
    finally:
        server.shutdown()
        thread.join()
    assert (answer.text, answer.headers["Content-Type"]) == ("<Response/>", "text/xml; charset=utf-8")
    assert (list(inbox.inbox), [arrival.key for arrival in inbox.at_once]) == ([plain.sid, picture.sid], [plain.sid])
    assert [(id, it.fate, it.provider_id) for id, it in inbox.reports] == [(7, Fate.DELIVERED, twilio.sent[0].sid)]


@pytest.mark.parametrize(
    "signature",
    [
        None,
        "é",
        sign("http://localhost/hooks/twilio", FIELDS),
        sign(PUBLIC_URL + "/hooks/twilio", FIELDS, token="another"),
        sign(PUBLIC_URL + "/hooks/twilio", FIELDS | {"Body": "STOP"}),
    ],
)
@pytest.mark.parametrize("path", ["/hooks/twilio", "/hooks/twilio/status?id=7"])
def test_a_wrong_signature_is_refused(phones, inbox, signature, path):
    response = phones.post(path, data=FIELDS, headers={"X-Twilio-Signature": signature} if signature else {})
    assert (response.status_code, inbox.arrivals) == (403, [])


def test_a_sha256_signature_under_a_mounted_path(phones, inbox):
    headers = {
        "X-Twilio-Signature": sign(PUBLIC_URL + "/hooks/twilio?a=%20b", FIELDS, digest="sha256"),
        "X-Twilio-Webhooks-Signature-Settings": "key=k,algorithm=HMAC_SHA256",
    }
    phones.post("/hooks/twilio?a=%20b", base_url="http://localhost/game", data=FIELDS, headers=headers)
    assert [json.loads(arrival.raw) for arrival in inbox.arrivals] == [FIELDS]


def test_what_is_not_stored_is_not_acknowledged(phones, post, inbox):
    assert signed(phones, {"Body": "no id"}).status_code == 400
    assert signed(phones, FIELDS | {"Body": "x" * 200_000}).status_code == 413
    inbox.break_down()
    assert signed(phones, FIELDS).status_code == 503
    assert signed(phones, FIELDS | {"MessageStatus": "failed"}, "/hooks/twilio/status?id=7").status_code == 503
    assert post(data=mail("hello"), **BASIC) == 503


@pytest.mark.parametrize(
    ("codes", "fate"),
    [
        (["30001"], Fate.LATER),
        (["30003", "30008"], Fate.UNREACHABLE),
        (["21610"], Fate.OPTED_OUT),
        (["30006"], Fate.DEAD),
        (["30004", "30005"], Fate.SUSPECT),
        (["30007", "30450", "39999", ""], Fate.REFUSED),
        (["30034"], Fate.OUR_FAULT),
    ],
)
def test_an_undelivered_text_is_reported(phones, inbox, codes, fate):
    for code in codes:
        signed(phones, FIELDS | {"MessageStatus": "undelivered", "ErrorCode": code}, "/hooks/twilio/status?id=7")
    assert [outcome.fate for _, outcome in inbox.reports] == [fate] * len(codes)


def test_a_channel_that_is_not_set_up_has_no_routes(phones, post):
    assert {phones.post("/hooks/mail").status_code, post("/hooks/twilio"), post("/hooks/twilio/status")} == {404}


def multipart(fields):
    return dict(zip(("data", "content_type"), encode_multipart_formdata(fields), strict=True))


def urlencoded(fields):
    return {"data": urlencode(fields), "content_type": "application/x-www-form-urlencoded"}


def mailgun(raw, age=0, key=SECRET):
    timestamp, token = str(int(time.time() - age)), "t" * 50
    signature = hmac.new(key.encode(), (timestamp + token).encode(), "sha256").hexdigest()
    envelope = {"sender": PLAYER, "recipient": TAGGED}
    return {"body-mime": raw, "timestamp": timestamp, "token": token, "signature": signature} | envelope


def sendgrid(raw):
    return multipart({"email": raw, "envelope": json.dumps({"to": [TAGGED], "from": PLAYER})}) | BASIC


@pytest.mark.parametrize(
    ("form", "recipient"),
    [
        (lambda raw: {"data": raw, "content_type": "message/rfc822", **BASIC}, ""),
        (lambda raw: {"data": raw, "headers": {"Authorization": f"Bearer {SECRET}"}}, ""),
        (lambda raw: multipart(mailgun(raw)), TAGGED),
        (lambda raw: multipart(mailgun(("mail.eml", raw))), TAGGED),
        (lambda raw: urlencoded(mailgun(raw)) | {"path": "/hooks/mail/mime"}, TAGGED),
        (sendgrid, TAGGED),
    ],
)
@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-1"])
def test_a_large_mail_arrives_byte_for_byte(post, inbox, form, recipient, charset):
    request = form(raw := mail("Zoë + 100% " * 60_000, charset=charset))
    assert post(**request) == post(**request) == 200
    assert [(arrival.raw == raw, arrival.recipient) for arrival in inbox.arrivals] == [(True, recipient)]


def test_postmark(post, inbox):
    raw = mail("Zoë")
    assert post(json={"RawEmail": raw.decode(), "OriginalRecipient": TAGGED}, **BASIC) == 200
    assert [(arrival.raw, arrival.recipient) for arrival in inbox.arrivals] == [(raw, TAGGED)]


@pytest.mark.parametrize(
    "request_",
    [
        {"data": mail("hello")},
        {"data": mail("hello"), "auth": (SECRET, "")},
        {"data": mail("hello"), "headers": {"Authorization": "Bearer é"}},
        {"data": "junk", "content_type": "multipart/form-data"},
        sendgrid(mail("hello")) | {"auth": None},
        multipart(mailgun(mail("hello"), key="another")),
        multipart(mailgun(mail("hello"), age=86_400)),
    ],
)
def test_mail_without_the_secret_is_refused(post, inbox, request_):
    assert (post(**request_), inbox.arrivals, inbox.notes) == (401, [], {})


def test_a_mailgun_signature_serves_one_mail_however_often_it_is_retried(post, inbox):
    fields = mailgun(raw := mail("hello"), age=8 * 3600)
    inbox.break_down()
    assert post(**multipart(fields)) == 503
    inbox.failure = None
    assert post(**multipart(fields | {"body-mime": mail("another")})) == 406
    assert post(**multipart(fields)) == 200
    assert [arrival.raw for arrival in inbox.arrivals] == [raw]


@pytest.mark.parametrize("request_", [{"json": {"TextBody": "hi"}}, {"json": [1]}, multipart({"text": "hi"}), {}])
def test_a_provider_that_sends_no_raw_mail_is_told_and_may_retry(post, request_, caplog):
    assert post(**request_, **BASIC) == 400
    assert "raw mail" in caplog.text


def test_a_strangers_mail_is_dropped_without_retries(post, inbox):
    assert (post(data=mail("Buy", sender="seller@example.com"), **BASIC), inbox.arrivals) == (200, [])


def test_a_large_post_is_unpacked_as_a_small_one_is(post, inbox):
    large = mail("x" * 1_100_000)
    assert post(**multipart(mailgun(large))) == 200
    assert post(json={"RawEmail": large.decode()}, **BASIC) == 200
    assert post(json={"Other": large.decode()}, **BASIC) == 400
    assert {arrival.raw for arrival in inbox.arrivals} == {large}


def test_oversized_mail(post, inbox, monkeypatch):
    monkeypatch.setattr(limits, "MAIL_BYTES", 1000)
    monkeypatch.setattr(limits, "POSTED_BYTES", 4000)
    large, huge = mail("x" * 1000), mail("x" * 5000)
    assert post(data=large, **BASIC) == 413
    assert post(**multipart(mailgun(huge))) == 406
    assert post(json={"RawEmail": huge.decode()}, **BASIC) == 403
    assert post(**sendgrid(large)) == 200
    assert [arrival.raw for arrival in inbox.arrivals] == [large[:1001]]
