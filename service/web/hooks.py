"""Where providers call us. Success is answered only once the desk has the message."""

import hmac
import logging

from flask import Blueprint, Response, abort, request
from twilio.request_validator import (
    SIGNATURE_HEADER,
    SIGNATURE_SETTINGS_HEADER,
    RequestValidator,
    get_signature_algorithm,
)
from werkzeug.exceptions import RequestEntityTooLarge

from service import limits
from service.channels.base import Desk, Fate, Unavailable
from service.channels.mail import posted
from service.channels.mail.intake import hand_in
from service.channels.sms import codes, reading
from service.settings import Settings

log = logging.getLogger(__name__)

TWILIO_BYTES = 100_000
POSTED_BYTES = 4 * limits.MAIL_BYTES
"""Providers escape a mail, and send its parts again beside it."""
STOP_MAILGUN, STOP_POSTMARK = 406, 403
"""The refusals that end a provider's retries. SendGrid has none."""


def blueprint(settings: Settings, desk: Desk) -> Blueprint:
    hooks = Blueprint("hooks", __name__, url_prefix="/hooks")
    hooks.register_error_handler(Unavailable, lambda _: Response(status=503, headers={"Retry-After": "5"}))
    if settings.twilio_auth_token:
        _twilio(hooks, settings, desk)
    if settings.mail_hook_secret:
        _mail(hooks, settings.mail_hook_secret, desk)
    return hooks


def _twilio(hooks: Blueprint, settings: Settings, desk: Desk) -> None:
    validator = RequestValidator(settings.twilio_auth_token)

    def signed_fields() -> dict[str, str]:
        request.max_content_length = TWILIO_BYTES
        if not (signature := request.headers.get(SIGNATURE_HEADER)):
            abort(Response(status=403))
        # Twilio signs the address that it called, which a proxy has changed by now.
        query = request.query_string.decode("latin-1")
        url = f"{settings.public_url}{request.path}{'?' if query else ''}{query}"
        fields = request.form.to_dict()
        algorithm = get_signature_algorithm(request.headers.get(SIGNATURE_SETTINGS_HEADER))
        if not validator.validate(url, fields, signature, algorithm):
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
        (desk.receive if reading.has_media(arrival) else desk.receive_now)(arrival)
        # Twilio would text any plain body back to the sender.
        return Response("<Response/>", mimetype="text/xml")

    @hooks.post("/twilio/status")
    def status() -> Response:
        fields = signed_fields()
        code = request.form.get("ErrorCode", type=int)
        outcome = codes.of_status(fields.get("MessageStatus", ""), code, fields["MessageSid"])
        # Callbacks come in any order, so the steps on the way are left out: they could only move a text backwards.
        if outcome.fate is not Fate.SENT and (outbox_id := request.args.get("id", type=int)) is not None:
            desk.report(outbox_id, outcome)
        return Response(status=204)


def _mail(hooks: Blueprint, secret: str, desk: Desk) -> None:
    def has_secret() -> bool:
        given = request.authorization
        return given is not None and hmac.compare_digest(
            (given.password or given.token or "").encode(), secret.encode()
        )

    def unauthorised() -> Response:
        # Providers retry after this, so mail survives a secret that is mended in time.
        return _answer(401, "Give DARKDIARIES_MAIL_HOOK_SECRET.", {"WWW-Authenticate": 'Basic realm="mail"'})

    # Mailgun posts the whole mail only to an address that ends in "mime".
    @hooks.post("/mail/mime")
    @hooks.post("/mail")
    def mail() -> Response:
        trusted, is_form = has_secret(), request.mimetype in posted.FORMS
        if not trusted and not is_form:
            return unauthorised()
        request.max_content_length = POSTED_BYTES if is_form or request.is_json else limits.MAIL_BYTES
        try:
            if is_form:
                fields = posted.form(request)
                if not trusted and not (trusted := posted.signed_by_mailgun(fields, secret)):
                    return unauthorised()
                found = posted.of_form(fields)
                if not has_secret() and not posted.claim_signature(desk, fields, found):
                    return _answer(STOP_MAILGUN, "This signature came with another mail.")
            else:
                found = posted.of_json(request.get_data()) if request.is_json else posted.of_raw(request.get_data())
        except RequestEntityTooLarge:
            status = STOP_MAILGUN if is_form else STOP_POSTMARK if request.is_json else 413
            return _answer(status, f"A mail may be at most {limits.MAIL_BYTES:,} bytes.")
        except (ValueError, RecursionError):
            if not trusted:
                return unauthorised()
            mend = (
                "/hooks/mail was not sent a whole mail. Post it as message/rfc822; or have Mailgun call "
                "/hooks/mail/mime, or switch on raw mail at SendGrid or Postmark."
            )
            log.warning(mend)
            return _answer(400, mend)
        hand_in(desk, found.raw, found.recipient, found.null_sender)
        return _answer(200, "Taken.")


def _answer(status: int, text: str, headers: dict[str, str] | None = None) -> Response:
    return Response(text + "\n", status, headers, mimetype="text/plain")
