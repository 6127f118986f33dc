"""For tests of which page a message is for."""

from email.message import EmailMessage
from uuid import uuid4

from service.channels.registry import CHANNELS
from service.channels.sms import reading
from service.store import outbox
from service.store.outbox import LetterKind


class Queue:
    """Keeps prompts back in the practice room, as a slow pace or a provider that is down would."""

    def __init__(self, room, monkeypatch):
        self._room = room
        self._is_held = lambda entry: False
        due = outbox.due
        monkeypatch.setattr(outbox, "due", lambda *asked: [one for one in due(*asked) if not self._is_held(one)])

    def hold(self, channel=None, everything=False):
        """Prompts wait, and answers overtake them unless `everything` waits."""
        self._is_held = lambda entry: (
            channel in (None, entry.channel) and (everything or entry.kind is LetterKind.PROMPT)
        )

    def release(self):
        self._is_held = lambda entry: False
        for channel in CHANNELS:
            self._room.context.wake_ups[channel]()
        return self._room.wait(seconds=0)


def entries(person):
    """Each page that has words: its day of the month, its story and its good card."""
    return [
        (int(page["date"][-2:]), page["story"], page["positive"]) for page in person.diary["pages"] if page["story"]
    ]


def new_mail(person, old, text):
    """Write to an old mail's reply address, without replying to it."""
    mail = EmailMessage()
    mail["From"], mail["To"] = person.address, old["reply_to"]
    mail.set_content(text)
    person.room.post("mail", data=mail.as_bytes(), content_type="message/rfc822")


def held(phone, body, when):
    """A text whose webhook was missed, as the catch-up fetches it."""
    fields = {"MessageSid": f"SM{uuid4().hex}", "From": phone.address, "Body": body}
    return reading.arrival(fields | {reading.SENT_AT: str(when.timestamp())})
