import asyncio
import logging
import time

import pytest

from service.channels.base import Fate
from service.channels.sms import api
from service.channels.sms.sender import TwilioSender
from tests.channels.support import PHONE, PUBLIC_URL, letter, outgoing, send, sms_settings
from tests.servers.support import free_port
from tests.servers.twilio import NUMBER, SERVICE, Fault


def sender(twilio, **more):
    return TwilioSender(sms_settings(twilio, **more))


@pytest.mark.parametrize(("sms_from", "service"), [(NUMBER, None), (SERVICE, SERVICE)])
def test_a_text_is_sent(twilio, sms_from, service):
    [outcome] = send(sender(twilio, sms_from=sms_from), outgoing(PHONE, letter=letter("Zoë + £5 & more")))
    [text] = twilio.sent
    assert (outcome.fate, outcome.provider_id) == (Fate.SENT, text.sid)
    assert (text.to, text.body, text.service) == (PHONE, "Zoë + £5 & more", service)
    assert text.callback == f"{PUBLIC_URL}/hooks/twilio/status?id=7"


def test_edge_and_region_leave_another_base_url_alone(twilio, monkeypatch):
    monkeypatch.setenv("TWILIO_EDGE", "dublin")
    monkeypatch.setenv("TWILIO_REGION", "ie1")
    with api.connect(sms_settings(twilio)) as client:
        client.messages.create(to=PHONE, from_=NUMBER, body="Here.")
    assert [text.body for text in twilio.sent] == ["Here."]


def test_concurrent_sends_each_get_their_own_answer(twilio):
    async def burst(sms):
        outcomes = await asyncio.gather(*(sms.send(outgoing(PHONE, letter=letter(str(n)))) for n in range(100)))
        await sms.close()
        return outcomes

    outcomes = asyncio.run(burst(sender(twilio, connections=16)))
    assert {text.body: text.sid for text in twilio.sent} == {str(n): it.provider_id for n, it in enumerate(outcomes)}


@pytest.mark.parametrize(
    ("fault", "fate"),
    [
        (Fault(429, 20429), Fate.LATER),
        (Fault(429, 21611), Fate.LATER),
        (Fault(400, 21610), Fate.OPTED_OUT),
        (Fault(400, 21610, problem_json=True), Fate.OPTED_OUT),
        (Fault(400, 21211), Fate.DEAD),
        (Fault(400, 21614), Fate.DEAD),
        (Fault(400, 21408), Fate.BARRED),
        (Fault(429, 63038), Fate.OUR_FAULT),
        (Fault(400, 572006), Fate.OUR_FAULT),
        (Fault(400, 30023), Fate.OUR_FAULT),
        (Fault(400, 21606), Fate.OUR_FAULT),
        (Fault(401, 20003), Fate.OUR_FAULT),
        (Fault(404), Fate.OUR_FAULT),
        (Fault(400, 99999), Fate.REFUSED),
        (Fault(500), Fate.UNKNOWN),
        (Fault(503), Fate.UNKNOWN),
        (Fault(drop=True), Fate.UNKNOWN),
    ],
)
def test_each_refusal_has_its_fate_and_names_no_number(twilio, caplog, fault, fate):
    caplog.set_level(logging.DEBUG, "twilio")
    twilio.fail(fault)
    refused, next_one = send(sender(twilio), outgoing(PHONE), outgoing(PHONE))
    assert (refused.fate, next_one.fate) == (fate, Fate.SENT)
    assert refused.reason
    assert "555" not in refused.reason
    assert not caplog.records


def test_no_connection_is_certainly_not_sent(twilio):
    [outcome] = send(sender(twilio, twilio_url=f"http://127.0.0.1:{free_port()}"), outgoing(PHONE))
    assert outcome.fate is Fate.LATER


def test_a_text_accepted_without_an_answer_is_not_repeated(twilio):
    began = time.time()
    twilio.fail(Fault(accept=True, hang=True))
    [cut_off] = send(sender(twilio, provider_timeout=1), outgoing(PHONE))
    [again] = send(sender(twilio), outgoing(PHONE, in_doubt_since=began))
    [text] = twilio.sent
    assert (cut_off.fate, again.fate, again.provider_id) == (Fate.UNKNOWN, Fate.SENT, text.sid)


def test_a_doubtful_text_is_sent_if_twilio_has_only_others(twilio):
    send(sender(twilio), outgoing(PHONE), outgoing(PHONE, letter=letter("Other")), outgoing("+12025550102"))
    twilio.sent[0].at -= 3600
    send(sender(twilio), outgoing(PHONE, in_doubt_since=time.time() - 60))
    assert len(twilio.sent) == 4


def test_an_earlier_text_with_the_same_words_is_not_taken_for_the_doubtful_one(twilio):
    [earlier] = send(sender(twilio), outgoing(PHONE))
    doubtful = outgoing(PHONE, in_doubt_since=time.time(), other_ids=frozenset([earlier.provider_id]))
    outcomes = send(sender(twilio), doubtful, doubtful)
    assert [outcome.provider_id for outcome in outcomes] == [twilio.sent[1].sid] * 2


def test_a_doubtful_text_that_failed_is_reported_so(twilio):
    send(sender(twilio), outgoing(PHONE))
    text = twilio.sent[0]
    text.status, text.error_code, text.body = "undelivered", 30006, "Sent from your Twilio trial account - " + text.body
    [outcome] = send(sender(twilio), outgoing(PHONE, in_doubt_since=text.at))
    assert (outcome.fate, len(twilio.sent)) == (Fate.DEAD, 1)


@pytest.mark.parametrize("fault", [Fault(500), Fault(429), Fault(400, 21211)])
def test_nothing_is_repeated_until_twilio_can_be_asked(twilio, fault):
    twilio.fail(fault, on="list")
    [outcome] = send(sender(twilio), outgoing(PHONE, in_doubt_since=time.time()))
    assert (outcome.fate, twilio.sent) == (Fate.LATER, [])
