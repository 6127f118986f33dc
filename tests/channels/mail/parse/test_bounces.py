"""Model-written notices in the shapes that mail systems give them, sent to a player's real prompt."""

import pytest

from service.channels.base import Fate
from service.channels.mail.parse import bounces
from service.outbox import backoff
from tests.outbox.test_claims import Outbox

PLAYER = "mara@example.org"
DAEMON = "From: MAILER-DAEMON@example.net\nTo: diary@practice.test\nSubject: failure notice\n"
RETURNED = "Message-ID: <replaced@ses.example.net>\nReply-To: {reply_to}\n\nThe door does not exist. 550 5.1.1\n"
GMAIL_LIMIT = (
    "From: Mail Delivery Subsystem <mailer-daemon@googlemail.com>\nTo: diary@practice.test\n"
    "In-Reply-To: {message_id}\n\nYou have reached a limit for sending mail. Your message was not sent.\n"
)


def report(status, words="No.", action="failed", recipient=PLAYER):
    return (
        f"{DAEMON}Content-Type: multipart/report; report-type=delivery-status; boundary=b\n\n--b\n\nSorry.\n"
        "--b\nContent-Type: message/delivery-status\n\nReporting-MTA: dns; example.net\n\n"
        f"Final-Recipient: rfc822; {recipient}\nAction: {action}\nStatus: {status}\nDiagnostic-Code: smtp; {words}\n\n"
        f"--b\nContent-Type: message/rfc822\n\n{RETURNED}--b--\n"
    )


def qmail(words):
    return (
        f"{DAEMON}\nHi. This is the qmail-send program at example.net.\nI have given up.\n\n"
        f"<{PLAYER}>:\n{words}\n\n--- Below this line is a copy of the message.\n\n{RETURNED}"
    )


@pytest.mark.parametrize(
    ("notice", "fate"),
    [
        (report("5.1.1"), Fate.DEAD),
        (report("5.0.0", "550 5.1.1 Gone"), Fate.DEAD),
        (report("5.1.1", recipient="behind@example.com"), Fate.SUSPECT),
        (report("5.2.1", "550 5.2.1 The account is disabled"), Fate.DEAD),
        (report("5.2.1", "550 5.2.1 The user is receiving mail at a rate that prevents delivery"), Fate.UNREACHABLE),
        (report("5.2.1"), Fate.SUSPECT),
        (report("5.4.5", "550 5.4.5 Daily user sending quota exceeded"), Fate.OUR_FAULT),
        (report("5.7.1"), Fate.REFUSED),
        (report("4.4.1", action="delayed"), None),
        (report("4.4.5", "454 Daily message quota exceeded", action="delayed"), None),
        (qmail("Sorry, no such user here."), Fate.DEAD),
        (qmail("Host 10.5.1.1 closed the connection."), Fate.SUSPECT),
        (f"{DAEMON}X-Failed-Recipients: {PLAYER}\n\n552 5.2.2 Full\n\n{RETURNED}", Fate.SUSPECT),
        (f"{DAEMON}\nThe server said: 550 5.7.26 Unauthenticated\n\n{RETURNED}", Fate.REFUSED),
        (f"From: {PLAYER}\nAuto-Submitted: auto-replied\n\nAway until 5.1.1 is released.\n\n{RETURNED}", None),
        (GMAIL_LIMIT, Fate.OUR_FAULT),
    ],
    ids=range(16),
)
def test_what_a_notice_means(notice, fate):
    outcome = bounces.outcome(notice.encode(), PLAYER)
    assert (outcome and outcome.fate) == fate
    assert not outcome or "@" not in outcome.reason


def bounce(mara, notice):
    return mara.room.post("mail", data=notice.format(**mara.received[-1]), content_type="message/rfc822")


def test_a_bounce_is_matched_though_the_provider_replaced_our_message_id(room):
    mara = room.mailbox(PLAYER).join()
    assert bounce(mara, report("5.1.1")) == []
    assert mara.export()["player"]["status"] == "stopped"


def test_a_postmasters_notice_is_not_taken_for_a_person_but_a_postmaster_can_play(room):
    mara = room.mailbox(PLAYER).join()
    assert bounce(mara, "From: postmaster@example.net\nTo: {reply_to}\nSubject: Undeliverable Mail\n\nSorry.") == []
    ines = room.mailbox("postmaster@example.com").join()
    ines.say("The delivery failed to come.")
    assert ines.page["story"] == "The delivery failed to come."


def test_gmails_mailed_limit_rests_the_channel_and_the_mail_goes_again(room):
    mara = room.mailbox(PLAYER).join()
    out = Outbox(room)
    for _ in range(5):
        bounce(mara, f"Date: {room.now:%d %b %Y %H:%M} +0000\n{GMAIL_LIMIT}")
        with room.context.read() as work:
            assert "sending limit" in backoff.of(work, "email").reason
        assert out.claim("email") == []
        out.skip(minutes=15)
        assert len(out.attempt(Fate.SENT, "email")) == 1
    assert (out.last.state, mara.export()["player"]["status"]) == ("sent", "active")
