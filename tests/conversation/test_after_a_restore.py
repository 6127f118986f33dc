"""Texts that Twilio still holds, from the days that a restore has lost."""

from datetime import timedelta

import pytest

from service.store import notes
from tests.dated import entries, held
from tests.room import MONDAY, QUIET


def at(days, hours=0):
    return MONDAY + timedelta(days=days, hours=hours)


def catch_up(room, now, *texts, restored=True):
    """The database is as it was on Monday evening. As in `serve`, missed texts are read before anything is dealt."""
    context, receiver = room.context, room.practice.receiver
    context.clock = now.timestamp
    if restored:
        context.write(lambda work: notes.put(work, notes.RESTORED, str(MONDAY.timestamp())))
    for text in texts:
        receiver.receive(text)
    while receiver.read_some():
        pass
    room.stack(QUIET)
    return room.clock(now, asleep=True)


@pytest.mark.parametrize("monday", ["QS 7H Monday.", "Monday."])
def test_each_goes_under_its_own_date_and_only_the_hand_that_was_kept_is_played(room, monday):
    mara = room.phone().join()
    texts = {monday: at(0, 1), "2 3 Tuesday.": at(1), "AUTO": at(1, 1), "Late on Wednesday.": at(2, 5)}
    texts |= {"DRAW": at(3), "2 3 Thursday.": at(3, 0.1)}
    answers = catch_up(room, at(3, 0.5), *(held(mara, *text) for text in texts.items()))
    found = [(day, story.removeprefix("2 3 ")) for day, story, _ in entries(mara)]
    assert found == [(3, "Monday."), (4, "Tuesday."), (5, "Late on Wednesday."), (6, "Thursday.")]
    assert [page["positive"] for page in mara.diary["pages"] if page["positive"]] == ["QS"] * ("QS" in monday)
    assert any("cards were lost" in answer["text"] for answer in answers)
    mara.say("1 2")
    assert mara.page["positive"] == mara.page["cards"][0]


def test_a_text_that_comes_after_the_restore_may_still_answer_a_lost_prompt(room):
    mara = room.phone().join()
    mara.say("Monday.")
    catch_up(room, at(2, 14))
    assert "cards were lost" in mara.say("2 3 Wednesday.")
    assert entries(mara) == [(3, "Monday.", None), (5, "Wednesday.", None)]
    mara.say("CARDS")
    mara.say("2 1")
    assert (mara.page["date"], mara.page["positive"]) == ("2031-03-06", "QS")


def test_a_draw_that_is_made_again_deals_other_cards_which_are_not_played(room):
    mara = room.phone().join()
    mara.say("QS 7H")
    catch_up(room, at(0, 1), held(mara, "DRAW", at(0, 0.1)), held(mara, "2 3 Again.", at(0, 0.2)))
    assert [page["positive"] for page in mara.diary["pages"]] == ["QS", None]
    assert entries(mara) == [(3, "2 3 Again.", "QS")]


def test_someone_who_joined_after_the_backup_gets_their_dates_back(room):
    mara = room.phone()
    texts = {
        "JOIN": at(1),
        "Mara": at(1, 0.1),
        "GO": at(1, 0.2),
        "2 3 Tuesday.": at(1, 0.3),
        "2 3 Wednesday.": at(2, 7),
    }
    room.stack(QUIET)
    catch_up(room, at(3, 12), *(held(mara, *text) for text in texts.items()))
    assert entries(mara) == [(4, "Tuesday.", None), (5, "Wednesday.", None)]


def test_mere_downtime_loses_no_prompt_so_a_missed_text_plays_the_last_one_sent(room):
    mara = room.phone().join()
    catch_up(room, at(2), held(mara, "2 1 Monday.", at(1, 1)), restored=False)
    assert entries(mara) == [(3, "Monday.", "QS")]


def test_a_missed_text_that_a_prompt_has_overtaken_goes_on_the_page_before(room):
    mara = room.phone().join()
    mara.say("QS 7H")
    room.tomorrow(QUIET)
    mara.say("Tuesday.")
    room.practice.receive(held(mara, "Monday.", at(1, -1)))
    assert entries(mara) == [(3, "Monday.", "QS"), (4, "Tuesday.", None)]
