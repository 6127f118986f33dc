import pytest

from tests.channels.mail.parse.post import mail


@pytest.mark.parametrize(
    ("subject", "body", "story", "positive"),
    [
        ("The cellar", "It rained.", "The cellar\n\nIt rained.", None),
        ("The cellar", "QS 7H It rained.", "The cellar\n\nIt rained.", "QS"),
        ("QS 7H", "It rained.", "It rained.", "QS"),
        ("Quick one", "SHEET", "", None),
        ("It rained", "It rained all day.", "It rained all day.", None),
        ("Join", "They asked me to.", "Join\n\nThey asked me to.", None),
        ("Hello", "It rained.", "It rained.", None),
        ("Re: Day 1", "It rained.", "It rained.", None),
    ],
)
def test_a_new_mails_subject_is_its_storys_first_line(room, subject, body, story, positive):
    player = room.mailbox().join()
    message = mail(body, From=player.address, To=player.received[-1]["reply_to"], Subject=subject)
    room.post("mail", data=bytes(message), content_type="message/rfc822")
    assert (player.page["story"] or "", player.page["positive"]) == (story, positive)
