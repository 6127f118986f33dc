"""Where Twilio calls us. Success is answered only once the inbox has the message."""

import logging
from hmac import compare_digest

from flask import Blueprint, Response, abort, request
from twilio.request_validator import (
    HMAC_SHA1,
    SIGNATURE_HEADER,
    SIGNATURE_SETTINGS_HEADER,
    RequestValidator,
    get_signature_algorithm,
)

from service.channels.base import Fate, Inbox
from service.channels.sms import codes, reading
from service.settings import Settings

log = logging.getLogger(__name__)

TWILIO_BYTES = 100_000


def add(hooks: Blueprint, settings: Settings, inbox: Inbox) -> None:
    validator = RequestValidator(settings.twilio_auth_token)

    def is_signed(url: str, fields: dict[str, str], signature: str, algorithm: str) -> bool:
        """`validate` always signs twice, with and without the port. Nearly every call has the address as it is."""
        as_it_is = algorithm == HMAC_SHA1 and validator.compute_signature(url, fields).encode()
        if as_it_is and compare_digest(as_it_is, signature.encode()):
            return True
        return bool(validator.validate(url, fields, signature, algorithm))

    def signed_fields() -> dict[str, str]:
        request.max_content_length = TWILIO_BYTES
        if not (signature := request.headers.get(SIGNATURE_HEADER)):
            abort(Response(status=403))
        # Twilio signs the address that it called, which a proxy has changed by now.
        query = request.query_string.decode("latin-1")
        url = f"{settings.public_url}{request.path}{'?' if query else ''}{query}"
        fields = request.form.to_dict()
        algorithm = get_signature_algorithm(request.headers.get(SIGNATURE_SETTINGS_HEADER))
        if not is_signed(url, fields, signature, algorithm):
            log.warning(
                "A webhook's signature was wrong. If it was Twilio's, check TWILIO_AUTH_TOKEN, "
                "and that the address given to Twilio is DARKDIARIES_PUBLIC_URL followed by /hooks/twilio."
            )
            abort(Response(status=403))
        if not fields.get("MessageSid"):
            abort(Response(status=400))
        return fields

    @hooks.post("/twilio")
    def text() -> Response:
        arrival = reading.arrival(signed_fields())
        if reading.has_media(arrival):
            inbox.receive(arrival)
        else:
            inbox.receive_now(arrival)
        # Twilio would text any plain body back to the sender.
        return Response("<Response/>", mimetype="text/xml")

    @hooks.post("/twilio/status")
    def status() -> Response:
        fields = signed_fields()
        code = request.form.get("ErrorCode", type=int)
        outcome = codes.of_status(fields.get("MessageStatus", ""), code, fields["MessageSid"])
        # Callbacks come in any order, so the steps on the way are left out: they could only move a text backwards.
        if outcome.fate is not Fate.SENT and (outbox_id := request.args.get("id", type=int)) is not None:
            inbox.report(outbox_id, outcome)
        return Response(status=204)
