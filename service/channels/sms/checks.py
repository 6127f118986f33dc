"""Twilio's account, number and webhook. They are only looked at: nothing is changed, and no text is sent."""

from collections.abc import Iterator
from functools import partial
from typing import Any
from urllib.parse import urldefrag

from twilio.request_validator import SIGNATURE_HEADER, RequestValidator
from twilio.rest import Client

from service.channels.findings import Check, Finding, PublicCall, fail, ok
from service.channels.sms import api, codes
from service.settings import Settings


def checks(settings: Settings) -> Iterator[Check]:
    signed_in = False

    def account() -> Finding:
        nonlocal signed_in
        with api.connect(settings) as client:
            found = client.api.v2010.accounts(settings.twilio_account_sid).fetch()
        signed_in = True
        if found.status != "active":
            return fail(f"TWILIO_ACCOUNT_SID: the account is {found.status}. See Billing in Twilio's console.")
        if found.type == "Trial":
            return fail(f"TWILIO_ACCOUNT_SID: {codes.TRIAL} under Billing in Twilio's console.")
        return ok("Signed in.")

    yield "Twilio account", account
    if signed_in:
        yield "Twilio sender and webhook", partial(_sender, settings)


def _sender(settings: Settings) -> Finding:
    with api.connect(settings) as client:
        if api.uses_service(settings):
            return _service(settings, client)
        return _number(settings, client, str(settings.sms_from))


def _service(settings: Settings, client: Client) -> Finding:
    context = client.messaging.v1.services(settings.sms_from)
    service = context.fetch()
    numbers = [one.phone_number for one in context.phone_numbers.list()]
    if not (numbers := numbers or [one.short_code for one in context.short_codes.list()]):
        return fail("DARKDIARIES_SMS_FROM: the Messaging Service has no number. Add one to its Sender Pool.")
    findings = (_number(settings, client, number) for number in numbers)
    # With this set, a number's own webhook comes before the service's.
    if service.use_inbound_webhook_on_number:
        return next((one for one in findings if one.verdict != "ok"), ok("Each of the service's numbers calls us."))
    where = 'under Messaging > Services > Integration, choose "Send a webhook" and set it'
    return _webhook(settings, "the Messaging Service", service.inbound_request_url, service.inbound_method, where)


def _number(settings: Settings, client: Client, number: str) -> Finding:
    owned: list[Any]
    if number.startswith("+"):
        owned = [one for one in client.incoming_phone_numbers.list(phone_number=number) if one.phone_number == number]
    else:
        owned = [one for one in client.short_codes.list(short_code=number) if one.short_code == number]
    if not owned:
        return fail(
            f"DARKDIARIES_SMS_FROM: this account has no number {number}. Copy one from Twilio's Active numbers."
        )
    if number.startswith("+") and not owned[0].capabilities.get("sms"):
        return fail(f"DARKDIARIES_SMS_FROM: {number} cannot send texts. Use a number with SMS among its capabilities.")
    # A TwiML app, where one is chosen, is called in place of the webhook.
    url = None if getattr(owned[0], "sms_application_sid", None) else owned[0].sms_url
    return _webhook(settings, number, url, owned[0].sms_method, 'on the number\'s page, set "A message comes in"')


def _webhook(settings: Settings, sender: str, url: str | None, method: str, where: str) -> Finding:
    wanted = f"{settings.public_url}/hooks/twilio"
    if urldefrag(url or "").url == wanted and method == "POST":
        return ok(f"Texts to {sender} go to {wanted}.")
    return fail(
        f"Texts to {sender} do not go to DARKDIARIES_PUBLIC_URL. In Twilio's console, {where} to {wanted}, HTTP POST."
    )


def signed_call(settings: Settings, call: PublicCall) -> Finding | None:
    """News of no message, which changes nothing."""
    path = "/hooks/twilio/status"
    fields = {"MessageSid": "doctor", "MessageStatus": "queued"}
    signature = RequestValidator(settings.twilio_auth_token).compute_signature(f"{settings.public_url}{path}", fields)
    status = call(path, fields, {SIGNATURE_HEADER: signature})
    if status == 204:
        return None
    return fail(
        f"DARKDIARIES_PUBLIC_URL: a call signed as Twilio signs was refused (HTTP {status}). If this setting or "
        "TWILIO_AUTH_TOKEN has changed, restart `darkdiaries serve`. Otherwise let /hooks/ through your proxy."
    )
