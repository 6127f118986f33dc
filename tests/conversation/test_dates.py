"""Words and photos take the date of the prompt that they answer, and that date never moves."""

from datetime import timedelta

import pytest

from tests.dated import entries, new_mail
from tests.room import HAND, MONDAY, QUIET
from tests.web.support import Reader, Shown, a_photo, link_in, made


def plays(person):
    return [(page["date"][-2:], page["positive"]) for page in person.diary["pages"] if page["positive"]]


class TestMissedPrompts:
    @pytest.fixture
    def mara(self, room):
        mara = room.mailbox().join()
        mara.prompts = [mara.received[-1], *room.tomorrow(QUIET), *room.tomorrow(QUIET)]
        return mara

    @pytest.mark.parametrize("order", [(0, 1, 2), (2, 0, 1)])
    def test_three_answered_in_a_row_make_three_entries_and_one_play(self, mara, order):
        for day in order:
            mara.say(f"QS 7H Entry {day}.", to=mara.prompts[day])
        assert [entry[:2] for entry in entries(mara)] == [(3, "Entry 0."), (4, "Entry 1."), (5, "Entry 2.")]
        assert (plays(mara), mara.reserves) == ([("05", "QS")], "5/3 0/0 3/3 7/7")

    def test_one_answered_after_its_hand_has_closed_keeps_its_date_and_plays_nothing(self, room, mara):
        mara.say("QS 7H")
        room.tomorrow(QUIET)
        assert "4 Mar" in mara.say("1 2 Tuesday.", to=mara.prompts[1])
        mara.say("AUTO", to=mara.prompts[0])
        assert (entries(mara), plays(mara)) == ([(4, "1 2 Tuesday.", None)], [("05", "QS")])

    def test_the_digest_and_the_book_show_each_under_its_date(self, room, mara):
        for prompt, day in zip(mara.prompts, ("first", "second", "third"), strict=True):
            mara.say(f"The {day} entry.", to=prompt)
        digest = mara.say("DIGEST")
        book = Reader(room)
        book.get(link_in(mara.say("LINK")))
        downloaded = Shown(book, made(book, "/diary/book.md")).response
        for text in (digest, downloaded.text):
            rest = text[text.index("Day 1") :]
            marks = ("3 March", "The first", "4 March", "The second", "5 March", "The third")
            assert [rest.index(mark) for mark in marks] == sorted(rest.index(mark) for mark in marks)

    def test_striking_an_entry_leaves_no_blank_page(self, mara):
        mara.say("Tuesday.", to=mara.prompts[1])
        mara.say("STRIKE")
        assert [page["date"] for page in mara.diary["pages"]] == ["2031-03-05"]

    def test_a_photo_alone_goes_under_its_prompts_date(self, mara):
        mara.say("", to=mara.prompts[1], files=[a_photo()])
        assert [(page["date"][-2:], len(page["photos"])) for page in mara.diary["pages"]] == [("04", 1), ("05", 0)]

    def test_a_new_mail_to_an_old_reply_address_is_for_today(self, mara):
        new_mail(mara, mara.prompts[0], "QS 7H Just now.")
        assert entries(mara) == [(5, "Just now.", "QS")]


def test_a_photo_with_no_words_stays_while_its_hand_moves_on(room):
    mara = room.mailbox().join()
    mara.say("", files=[a_photo()])
    room.wait(days=2)
    pages = [(page["date"][-2:], len(page["photos"]), page["cards"]) for page in mara.diary["pages"]]
    assert pages == [("03", 1, []), ("05", 0, HAND.split())]


class TestYesterday:
    @pytest.mark.parametrize("way", ["phone", "mailbox"])
    @pytest.mark.parametrize("word", ["YESTERDAY: ", "Yesterday:", "YESTERDAY\n", "yesterday :\n"])
    def test_it_writes_under_a_day_that_was_missed(self, room, way, word):
        mara = getattr(room, way)().join()
        room.wait(days=2)
        assert "4 Mar" in mara.say(f"{word}Rain.\n\nMore rain.")
        assert entries(mara) == [(4, "Rain.\n\nMore rain.", None)]

    def test_it_adds_to_a_page_that_was_played_and_the_next_text_is_todays(self, room):
        mara = room.phone().join()
        mara.say("QS 7H Monday.")
        room.tomorrow(QUIET)
        mara.say("YESTERDAY: And one thing more.")
        mara.say("AS JH Tuesday.")
        assert entries(mara) == [(3, "Monday.\n\nAnd one thing more.", "QS"), (4, "Tuesday.", "AS")]

    def test_in_the_morning_it_is_last_nights_page_and_may_play_it(self, room):
        mara = room.phone().join()
        room.wait(hours=12)
        mara.say("YESTERDAY: QS 7H Monday.")
        assert entries(mara) == [(3, "Monday.", "QS")]

    def test_one_message_may_hold_both_days(self, room):
        mara = room.phone().join()
        room.tomorrow()
        mara.say("QS 7H Tuesday.\nYESTERDAY: Monday.")
        assert entries(mara) == [(3, "Monday.", None), (4, "Tuesday.", "QS")]

    def test_on_the_first_day(self, room):
        mara = room.phone().join()
        mara.say("YESTERDAY: Sunday.")
        mara.say("YESTERDAY: Still Sunday.")
        assert entries(mara) == [(2, "Sunday.\n\nStill Sunday.", None)]

    @pytest.mark.parametrize("first", ["QS 7H", "SHEET"])
    def test_during_a_rest(self, room, first):
        mara = room.phone().join()
        mara.say(f"{first}\nPAUSE")
        room.wait(days=5)
        mara.say("YESTERDAY: Friday.")
        mara.say("Saturday.")
        assert entries(mara) == [(7, "Friday.", None), (8, "Saturday.", None)]

    def test_strike_takes_it_back(self, room):
        mara = room.phone().join()
        room.tomorrow()
        for text in ("Tuesday.", "YESTERDAY: A mistake.", "STRIKE"):
            mara.say(text)
        assert entries(mara) == [(4, "Tuesday.", None)]

    @pytest.mark.parametrize(
        "story", ["Yesterday was worse.", "One thing about yesterday: it rained.", "It was yesterday"]
    )
    def test_the_word_in_a_story_is_story(self, room, story):
        mara = room.phone().join()
        mara.say(story)
        assert entries(mara) == [(3, story, None)]

    @pytest.mark.parametrize("text", ["YESTERDAY:", "YESTERDAY"])
    def test_with_no_words_it_says_how(self, room, text):
        mara = room.phone().join()
        assert "YESTERDAY: " in mara.say(text)
        assert entries(mara) == []


class TestAfterARest:
    @pytest.mark.parametrize("way", ["phone", "mailbox"])
    @pytest.mark.parametrize(("rest", "back"), [("PAUSE", "RESUME"), ("PAUSE", "CAST"), ("STOP", "START"), ("", "")])
    def test_a_play_is_todays_and_costs_what_it_should(self, room, way, rest, back):
        mara = getattr(room, way)().join()
        if rest:
            mara.say(rest)
        room.wait(days=10)
        if back:
            mara.say(back)
        mara.say("QS 7H Back.")
        assert (entries(mara), mara.reserves) == ([(13, "Back.", "QS")], "5/3 0/0 3/3 7/7")

    def test_so_is_auto(self, room):
        mara = room.phone().join()
        mara.say("PAUSE")
        room.wait(days=10)
        mara.say("RESUME\nAUTO")
        assert plays(mara) == [("13", "QS")]

    def test_and_one_from_the_web(self, room):
        mara = room.phone().join()
        mara.say("PAUSE")
        room.wait(days=10)
        today = Reader(room).get(link_in(mara.say("LINK")))
        today.press("Play and save", play="QS 7H", text="Back.")
        assert (entries(mara), mara.reserves) == ([(13, "Back.", "QS")], "5/3 0/0 3/3 7/7")

    def test_a_reply_to_the_old_prompt_keeps_its_date_but_its_cards_cost_from_today(self, room):
        mara = room.mailbox().join()
        prompt = mara.received[-1]
        mara.say("PAUSE")
        room.wait(days=10)
        mara.say("QS 7H Back then.", to=prompt)
        assert (entries(mara), plays(mara)) == ([(3, "Back then.", None)], [("13", "QS")])

    def test_words_go_under_each_day_and_reopen_no_play(self, room):
        mara = room.phone().join()
        mara.say("QS 7H Monday.\nPAUSE")
        room.wait(days=3)
        mara.say("Thursday.")
        assert all("DRAW" in mara.say(text) for text in ("UNDO", "1 2"))
        room.wait(days=1)
        mara.say("Friday.\nRESUME")
        room.tomorrow(QUIET)
        mara.say("AS JH Saturday.")
        assert entries(mara) == [
            (3, "Monday.", "QS"),
            (6, "Thursday.", None),
            (7, "Friday.", None),
            (8, "Saturday.", "AS"),
        ]

    def test_once_prompts_are_back_a_reply_after_midnight_is_the_evenings(self, room):
        mara = room.phone().join()
        mara.say("PAUSE")
        room.clock(MONDAY + timedelta(days=10, hours=-8))
        mara.say("RESUME\nCARDS")
        room.wait(hours=13)
        mara.say("QS 7H Late.")
        assert entries(mara) == [(13, "Late.", "QS")]

    def test_a_pause_that_has_skipped_nothing_is_no_rest(self, room):
        mara = room.phone().join()
        mara.say("PAUSE")
        room.wait(hours=5)
        mara.say("QS 7H Late.")
        assert entries(mara) == [(3, "Late.", "QS")]


@pytest.mark.parametrize("zone", ["Auckland", "Honolulu"])
def test_a_change_of_zone_moves_no_date(room, zone):
    mara = room.mailbox().join()
    monday = mara.received[-1]
    mara.say(f"TIME 8pm {zone}")
    prompts = room.wait(days=3)
    for prompt in (monday, *prompts):
        mara.say(prompt["subject"], to=prompt)
    assert len(entries(mara)) == len(prompts) + 1
    assert all(f" {day} March" in story for day, story, _ in entries(mara))
