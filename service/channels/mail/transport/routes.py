"""Where mail providers post to us. Success is answered only once the inbox has the mail."""

import hmac
import logging

from flask import Blueprint, Response, request
from werkzeug.exceptions import RequestEntityTooLarge

from service import limits
from service.channels.mail.transport import posted
from service.channels.mail.transport.intake import Intake

log = logging.getLogger(__name__)

STOP_MAILGUN = 406
STOP_POSTMARK = 403
"""The refusals that end a provider's retries. SendGrid has none."""


def add(hooks: Blueprint, secret: str, intake: Intake) -> None:
    def has_secret() -> bool:
        given = request.authorization
        return given is not None and hmac.compare_digest(
            (given.password or given.token or "").encode(), secret.encode()
        )

    def unauthorised() -> Response:
        # Providers retry after this, so mail survives a secret that is corrected in time.
        return _answer(401, "Give DARKDIARIES_MAIL_HOOK_SECRET.", {"WWW-Authenticate": 'Basic realm="mail"'})

    # Mailgun posts the whole mail only to an address that ends in "mime".
    @hooks.post("/mail/mime")
    @hooks.post("/mail")
    def mail() -> Response:
        trusted = has_secret()
        is_form = request.mimetype in posted.FORMS
        if not trusted and not is_form:
            return unauthorised()
        request.max_content_length = limits.POSTED_BYTES if is_form or request.is_json else limits.MAIL_BYTES
        try:
            if is_form:
                fields = posted.form(request)
                if not trusted and not (trusted := posted.signed_by_mailgun(fields, secret)):
                    return unauthorised()
                found = posted.of_form(fields)
                if not has_secret() and not posted.claim_signature(intake.inbox, fields, found):
                    return _answer(STOP_MAILGUN, "This signature came with another mail.")
            else:
                found = posted.of_json(request) if request.is_json else posted.of_raw(request.get_data())
        except RequestEntityTooLarge:
            status = STOP_MAILGUN if is_form else STOP_POSTMARK if request.is_json else 413
            return _answer(status, f"A mail may be at most {limits.MAIL_BYTES:,} bytes.")
        except (ValueError, RecursionError):
            if not trusted:
                return unauthorised()
            remedy = (
                "/hooks/mail was not sent a whole mail. Post it as message/rfc822; or have Mailgun call "
                "/hooks/mail/mime, or switch on raw mail at SendGrid or Postmark."
            )
            log.warning(remedy)
            return _answer(400, remedy)
        intake.store(found.raw, found.recipient, found.null_sender)
        return _answer(200, "Taken.")


def _answer(status: int, text: str, headers: dict[str, str] | None = None) -> Response:
    return Response(text + "\n", status, headers, mimetype="text/plain")
