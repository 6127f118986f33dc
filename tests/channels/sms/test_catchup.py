import json
import time

import pytest

from service.channels.errors import ProviderError
from service.channels.sms import catchup, media
from service.channels.sms.catchup import catch_up
from service.errors import Unavailable
from tests.channels.support import PHONE, MemoryInbox, sms_settings
from tests.servers.support import free_port
from tests.servers.twilio import NUMBER, SERVICE, Fault

HOUR = 3600


def started(settings, ago):
    inbox, then = MemoryInbox(), time.time() - ago
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(time, "time", lambda: then)
        catch_up(settings, inbox)
    return inbox


def bodies(inbox):
    return [json.loads(arrival.raw)["Body"] for arrival in inbox.arrivals]


@pytest.mark.parametrize("sms_from", [NUMBER, SERVICE])
def test_texts_from_three_days_down_come_oldest_first_and_none_from_before(twilio, sms_from):
    settings, now = sms_settings(twilio, sms_from=sms_from), time.time()
    twilio.page_size = 2
    twilio.receive(PHONE, "before the first start", at=now - 73 * HOUR)
    inbox = started(settings, 72 * HOUR)
    for hours in (70, 40, 2):
        twilio.receive(PHONE, f"{hours} hours ago", at=now - hours * HOUR)
    twilio.receive(PHONE, "to another number", to="+12025550199", service=None)
    twilio.receive(NUMBER, "our own", to=PHONE, direction="outbound-api")
    for piece in "abc":
        twilio.receive(PHONE, piece)
    catch_up(settings, inbox)
    assert bodies(inbox) == ["70 hours ago", "40 hours ago", "2 hours ago", "a", "b", "c"]
    assert [arrival.key for arrival in inbox.arrivals[3:]] == [text.sid for text in twilio.received[-3:]]

    inbox.inbox.clear()
    twilio.receive(PHONE, "listed late", at=now - 600)
    catch_up(settings, inbox)
    assert bodies(inbox) == ["listed late", "a", "b", "c"]


def test_pictures_come_too_once_they_have_arrived(twilio):
    settings = sms_settings(twilio)
    inbox = started(settings, 3 * HOUR)
    text = twilio.receive(PHONE, "", media=[("image/png", b"one")], status="receiving", at=time.time() - 2 * HOUR)
    catch_up(settings, inbox)
    assert not inbox.arrivals
    text.status = "received"
    catch_up(settings, inbox)
    assert [file.data for file in media.fetch(settings, *inbox.arrivals)] == [b"one"]


def test_a_failed_pass_loses_nothing(twilio):
    settings = sms_settings(twilio)
    inbox = started(settings, 9 * HOUR)
    twilio.page_size = 1
    for hours in (8, 7):
        twilio.receive(PHONE, str(hours), at=time.time() - hours * HOUR)
    twilio.fail(None, Fault(500), on="list")
    with pytest.raises(ProviderError):
        catch_up(settings, inbox)
    inbox.break_down()
    with pytest.raises(Unavailable):
        catch_up(settings, inbox)
    inbox.failure = None
    catch_up(settings, inbox)
    assert bodies(inbox) == ["8", "7"]


def test_paging_stops_at_old_texts_and_has_a_bound(twilio, monkeypatch):
    settings = sms_settings(twilio)
    inbox = started(settings, 60)
    twilio.page_size = 2
    for minutes in range(2, 20):
        twilio.receive(PHONE, "old", at=time.time() - minutes * 60)
    twilio.calls.clear()
    catch_up(settings, inbox)
    assert twilio.calls["list"] == 1

    monkeypatch.setattr(catchup, "PAGES", 2)
    for _ in range(9):
        twilio.receive(PHONE, "new")
    with pytest.raises(ProviderError, match="texts to search"):
        catch_up(settings, inbox)


def test_failures_name_the_setting(twilio):
    with pytest.raises(ProviderError, match="TWILIO_AUTH_TOKEN"):
        catch_up(sms_settings(twilio, twilio_auth_token="wrong"), MemoryInbox())
    with pytest.raises(ProviderError, match="DARKDIARIES_TWILIO_URL"):
        catch_up(sms_settings(twilio, twilio_url=f"http://127.0.0.1:{free_port()}"), MemoryInbox())
