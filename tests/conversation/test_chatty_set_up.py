"""Making a character in one's own words. All are model-written."""

import pytest


def test_menus_say_what_they_took(room):
    jess = room.phone()
    jess.say("JOIN")
    jess.say("Jess")
    assert "What has helped" in jess.say("somewhere between 3 and 4 haha. 4 i guess")
    assert "Noted: Family." in jess.say("my wife lol")
    assert "Noted: Money worries." in jess.say("ok money i guess")
    jess.say("OK")
    assert (jess.diary["class"], jess.diary["rules"]["clubs avoid"]) == ("working", "highlight")


@pytest.mark.parametrize(
    ("texts", "zone"),
    [
        (["I'm not in Chicago I'm in Georgia. 7:30 after supper is fine"], "America/New_York"),
        (["im in pheonix. off at 7 so like 830", "nite"], "America/Phoenix"),
        (["8pm im in portland", "What in the world. We are the same as Seattle"], "America/Los_Angeles"),
    ],
)
def test_places_as_people_give_them(room, texts, zone):
    ray = room.phone("+13125550142")
    for text in ("JOIN", "Ray", "4", "1", "OK", *texts):
        ray.say(text)
    assert ray.export()["player"]["timezone"] == zone


def test_a_chatty_set_up(room):
    dennis = room.mailbox()
    dennis.say("JOIN")
    assert "Dennis it is" in dennis.say("Dennis will do fine. 38 years on the post so ive been called worse.")
    assert "Noted: Working" in dennis.say("Well daddy worked at the carpet mill in Dalton so I guess for")
    assert "Noted: Family" in dennis.say("Family I should say. And no criminal dealings thank you very much!")
    assert "Noted: Trouble with people" in dennis.say("ppl. i get yelled at all day dont care")
    dennis.say("OK")
    assert dennis.page["story"] is None


def test_a_place_that_we_do_not_know_is_asked_about(room):
    dez = room.phone()
    for text in ("JOIN", "Dez", "ah ok. the last one then, i never had nothing and i dont really care"):
        dez.say(text)
    assert "Noted: Family" in dez.say("3 is wild lmaooo. fam prolly")
    dez.say("OK")
    assert "Which large city" in dez.say("i get off at 10 so like 1030 at nite, im in sac")
    assert "10:30pm, Los Angeles" in dez.say("sacramento")


def test_correcting_the_last_set_up_answer(room):
    kim = room.phone()
    for text in ("JOIN", "Kim", "3", "1", "2"):
        kim.say(text)
    assert "Noted: Things breaking" in kim.say("no i meant the things breaking one! and 8.30pm, im in melbourne")
    assert (kim.diary["rules"]["spades avoid"], kim.export()["player"]["time"]) == ("highlight", "20:30")


def test_a_try_at_a_menu_stays_off_the_first_page(room):
    carol = room.phone()
    for text in ("JOIN", "Carol", "3", "1"):
        carol.say(text)
    carol.say("Well difficult people don't bother me one bit. It's when things break that I go to pieces, dear.")
    carol.say("2")
    assert "more than one time zone" in carol.say("im all over but make it 9 at nite idaho time")
    carol.say("boise")
    assert carol.page["story"] is None


def test_a_polite_set_up_by_mail(room):
    elspeth = room.mailbox()
    elspeth.say("JOIN")
    assert "Elspeth it is" in elspeth.say("Good afternoon,\n\nThank you for the prompt reply. Please call me Elspeth.")
    elspeth.say("3")
    elspeth.say("1")
    assert "Noted: My own" in elspeth.say(
        "After forty years of wrong notes in public it must surely be my own mistakes"
    )
    elspeth.say("im in virgina not chicago. 730 after supper")
    assert elspeth.export()["player"]["timezone"] == "America/New_York"
