"""Asking to block or report someone in one's own words."""

import pytest

from service.store.tables import heard_lines
from tests.conversation.insomnia.support import Party, scenes
from tests.conversation.test_safety import CRUEL, meet, reports


@pytest.fixture
def party(room):
    """Ilse has been cruel, and all that Mara writes is passed on."""
    party = Party(room)
    party.ilse.say(f"SAY: {CRUEL}")
    party.mara.say("TALK ON")
    return party


def answer_that_nobody_hears(party, text):
    before = len(party.ilse.received), len(party.gm.received)
    answer = party.mara.say(text)
    assert (len(party.ilse.received), len(party.gm.received)) == before, text
    return answer


def test_the_word_and_a_name_are_a_command_in_any_case(room, party):
    for text in (
        "REPORT: Ilse keeps sending me threats and I am scared",
        "block ilse",
        "Report Ilse for harassment",
        "REPORT Ilse he is abusive",
        "Please block Ilse, I have had enough",
        "report ilse\nIt goes on every night.",
        "She frightens me.\nBLOCK Ilse",
    ):
        assert "You will not hear from Ilse" in answer_that_nobody_hears(party, text), text
        assert "no longer blocked" in party.mara.say("unblock ilse")
    assert f"Ilse: {CRUEL}" in reports(room)
    assert "Reason given: keeps sending me threats and I am scared" in reports(room)
    assert "Reason given: It goes on every night." in reports(room)


def test_a_near_miss_or_a_wish_is_answered_and_not_passed_on(party):
    for text in (
        "I want to report Ilse",
        "Ilse scares me. Can she be blocked",
        "reprot ilse",
        "REPORT: she keeps sending me threats and I am scared",
        "block Isle",
        "I need to report someone",
    ):
        assert "send BLOCK" in answer_that_nobody_hears(party, text), text
    for story in ("Ilse and I walk round the block.", "Block after block of dark windows."):
        party.mara.say(story)
        assert story in party.ilse.last


@pytest.mark.parametrize("has_met", [False, True])
def test_a_title_that_begins_like_a_command_is_not_lost(room, has_met):
    mara = room.phone().join()
    if has_met:
        meet(room, mara, room.phone().join(name="Vic"))
    mara.say("Report: Missing")
    mara.say("Block Party")
    assert "reply KEEP" in mara.say("REPORT CARD DAY")
    mara.say("KEEP")
    assert mara.page["story"].split("\n\n") == ["Report: Missing", "Block Party", "REPORT CARD DAY"]


def forget_what_was_heard(room):
    """As in a database that has just been upgraded."""
    room.context.write(lambda work: work.connection.execute(heard_lines.delete()))


def test_a_meeting_from_before_the_record_of_lines(room):
    mara, vic = room.phone().join(), room.phone().join(name="Vic")
    meet(room, mara, vic)
    vic.say(f"SHARE: {CRUEL}")
    forget_what_was_heard(room)
    assert "You will not hear from Vic" in mara.say("report vic")
    assert CRUEL not in scenes(mara)
    assert f"Vic: {CRUEL}" in reports(room)


def test_a_table_from_before_the_record_of_lines(room, party):
    party.gm.say("PAIN 3 Mara: The stairs go on.")
    forget_what_was_heard(room)
    party.ilse.say("SAY: And again.")
    assert "Their 2 lines are off" in party.mara.say("REPORT")
    assert "stairs" not in reports(room)
    assert "you have left the table" in party.mara.say("REPORT the GM")
    assert "the GM: The stairs go on." in reports(room)
