"""What `init` asks about a Twilio number."""

from collections.abc import Callable
from functools import partial

from service import settings
from service.channels.setup import Answers, InitQuestion, InitQuestions


def _as(field: str) -> Callable[[str], str]:
    return partial(settings.read_one, field)


def _settings(answers: Answers) -> dict[str, str]:
    return {
        "twilio_account_sid": answers["twilio-sid"],
        "twilio_auth_token": answers["twilio-token"],
        "sms_from": answers["sms-from"],
        "sms_number": "" if answers["sms-number"] == answers["sms-from"] else answers["sms-number"],
    }


def _afterwards(answers: Answers) -> str:
    hook = f"{answers['public-url']}/hooks/twilio#rc=3&rp=ct,rt,5xx"
    return f"In Twilio's console, set the number's \"A message comes in\" to {hook} (HTTP POST)."


QUESTIONS = InitQuestions(
    "a Twilio number and a public HTTPS address",
    (
        InitQuestion(
            "twilio-sid",
            "Twilio's Account SID",
            _as("twilio_account_sid"),
            advice=lambda _: "The SID and the token are on the first page of Twilio's console. A trial will not do.",
        ),
        InitQuestion("twilio-token", "Its Auth Token", secret=True),
        InitQuestion("sms-from", "The number to send from, or a Messaging Service SID", _as("sms_from")),
        InitQuestion(
            "sms-number",
            "The number that players text",
            _as("sms_number"),
            known=lambda answers: None if answers["sms-from"].startswith("MG") else answers["sms-from"],
        ),
    ),
    _settings,
    needs_public_url=True,
    afterwards=_afterwards,
)
