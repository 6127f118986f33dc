"""What Twilio's statuses and error codes mean for a text. Twilio's own wording holds numbers, so it is never quoted."""

from service.channels.base import Fate, Outcome

TRIAL = "A Twilio trial account cannot run the game, since it sends only Twilio's own templates. Upgrade it"
_CLASSES = (
    ((20429, 30022), Fate.LATER, "Twilio asks us to slow down: see DARKDIARIES_SMS_PER_SECOND"),
    ((21611, 30001), Fate.LATER, "Twilio's queue for our number is full"),
    ((30003,), Fate.UNREACHABLE, "The phone is off or out of reach"),
    ((30008,), Fate.UNREACHABLE, "The carrier did not deliver the text, and gave no cause"),
    ((21610,), Fate.OPTED_OUT, "The number has opted out"),
    ((21211,), Fate.DEAD, "The number is not valid"),
    ((21614, 30006), Fate.DEAD, "The number cannot receive texts"),
    ((30004,), Fate.SUSPECT, "The number blocks our texts"),
    ((30005,), Fate.SUSPECT, "The carrier does not know the number"),
    ((30007,), Fate.REFUSED, "The carrier filtered the text as spam"),
    ((30450,), Fate.REFUSED, "Twilio blocked the text as suspected SMS pumping"),
    ((21617,), Fate.REFUSED, "The text is longer than Twilio allows"),
    ((21408,), Fate.BARRED, "Texts to this country are switched off in Twilio's geo permissions"),
    ((30032, 30034), Fate.OUR_FAULT, "DARKDIARIES_SMS_FROM needs 10DLC registration or toll-free verification"),
    ((21608, 572006), Fate.OUR_FAULT, TRIAL),
    ((63038,), Fate.OUR_FAULT, "The Twilio account has reached its daily limit on texts"),
    ((30023,), Fate.OUR_FAULT, "DARKDIARIES_SMS_FROM has reached a carrier's daily limit for its 10DLC registration"),
    ((21609,), Fate.OUR_FAULT, "Twilio cannot call back to DARKDIARIES_PUBLIC_URL"),
    ((20005, 30002), Fate.OUR_FAULT, "The Twilio account is suspended"),
    (
        (21212, 21603, 21606, 21659, 21660, 21701, 21703, 21704, 21705),
        Fate.OUR_FAULT,
        "This Twilio account cannot send from DARKDIARIES_SMS_FROM",
    ),
)
_CODES = {code: (fate, why) for codes, fate, why in _CLASSES for code in codes}


def _outcome(code: int | None, default: tuple[Fate, str], sid: str | None = None) -> Outcome:
    fate, why = _CODES.get(code or 0, default)
    return Outcome(fate, f"{why} (error {code})." if code else f"{why}.", sid)


def of_refusal(http_status: int, code: int | None) -> Outcome:
    """The meaning of an error from Twilio's API."""
    if http_status == 429:
        default = _CODES[20429]
    elif http_status >= 500:
        default = Fate.UNKNOWN, "Twilio had a fault of its own"
    elif http_status in {401, 403}:
        default = Fate.OUR_FAULT, "Twilio refused TWILIO_ACCOUNT_SID and TWILIO_AUTH_TOKEN"
    elif http_status in {404, 405} or http_status < 400:
        default = (
            Fate.OUR_FAULT,
            "Twilio found no such account or sender: check TWILIO_ACCOUNT_SID and DARKDIARIES_SMS_FROM",
        )
    else:
        default = Fate.REFUSED, "Twilio refused the request"
    return _outcome(code, default)


def of_status(status: str, code: int | None, sid: str) -> Outcome:
    """The meaning of a message's status, whether it comes in an answer, a listing or a callback."""
    if status in {"failed", "undelivered", "canceled"}:
        return _outcome(code, (Fate.REFUSED, "The text was not delivered"), sid)
    return Outcome(Fate.DELIVERED if status in {"delivered", "read"} else Fate.SENT, provider_id=sid)
